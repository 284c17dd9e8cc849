//! The agent that plays any legal move.

use fearless_simd::{Level, dispatch};
use salad_engine::{Game, Move, internal};

use crate::{Agent, AgentError, Alone, Turn};

/// Takes each legal move with equal chance. Twin cards count as one move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<G: Game> Agent<G> for Random {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        dispatch!(Level::new(), simd => {
            for (turn, step) in turns.iter().zip(moves) {
                *step = Move::new(internal::pick(simd, turn.legal().bits(), &mut turn.rng()).trailing_zeros() as usize);
            }
        });
        Ok(())
    }

    fn play_alone(&mut self, alone: Alone<'_, '_, G>) {
        alone.states.iter_mut().for_each(|state| alone.game.finish_at_random(state));
    }
}
