//! The agent that plays any legal move.

use fearless_simd::{Level, dispatch};
use salad_engine::{Game, Move, internal};

use crate::agent::Style;
use crate::per_game::compiled_once;
use crate::{Agent, AgentError, Alone, Turn};

/// Takes each legal move with equal chance. Two copies of the same card count as one move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<G: Game> Agent<G> for Random {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        compiled_once!(choose: fn(&[Turn<'_, G>], &mut [Move]))(turns, moves);
        Ok(())
    }

    fn play_alone(&mut self, alone: Alone<'_, '_, G>) {
        compiled_once!(finish: fn(Alone<'_, '_, G>))(alone);
    }

    fn is_random(&self) -> bool {
        true
    }

    fn style(&self) -> Option<Style<'_>> {
        Some(Style::default())
    }
}

fn choose<G: Game>(turns: &[Turn<'_, G>], moves: &mut [Move]) {
    dispatch!(Level::new(), simd => {
        for (turn, step) in turns.iter().zip(moves) {
            *step = Move::new(internal::pick(simd, turn.legal().bits(), &mut turn.rng()).trailing_zeros() as usize);
        }
    });
}

/// Plays games to their ends, with `random` in every seat.
fn finish<G: Game>(alone: Alone<'_, '_, G>) {
    alone.tables.iter_mut().for_each(|table| alone.game.finish_at_random(table.state));
}
