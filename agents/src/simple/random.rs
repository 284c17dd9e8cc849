//! The agent that plays any legal move.

use fearless_simd::{Level, dispatch};
use salad_engine::{Game, Move, internal};

use super::style::{Chooser, Style};
use crate::per_game::compiled_once;
use crate::{Agent, AgentError, Turn};

/// Takes each legal move with equal chance. Two copies of the same card count as one move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<G: Game> Agent<G> for Random {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        compiled_once!(choose: fn(&[Turn<'_, G>], &mut [Move]))(turns, moves);
        Ok(())
    }

    fn style(&mut self) -> Option<Style<'_, G>> {
        Some(Style::of(Chooser::Random))
    }
}

fn choose<G: Game>(turns: &[Turn<'_, G>], moves: &mut [Move]) {
    dispatch!(Level::new(), simd => {
        for (turn, step) in turns.iter().zip(moves) {
            *step = Move::new(internal::pick(simd, turn.legal().bits(), &mut turn.rng()).trailing_zeros() as usize);
        }
    });
}
