//! The agent that plays any legal move.

use std::any::Any;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use salad_engine::tricks::Tricks;
use salad_engine::{Game, Move, internal};

use crate::agent::Seated;
use crate::games::tricks::playouts::play_hands;
use crate::per_game::compiled_once;
use crate::{Agent, AgentError, Alone, BATCH, Turn};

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
    // Only `tricks` has vector code for this. `G` may be any game, so its type is the only way to tell.
    if let Some(tricks) = (alone.game as &dyn Any).downcast_ref::<Tricks>() {
        let tables = alone.tables.iter_mut().filter_map(|table| {
            Some(Seated { state: (table.state as &mut dyn Any).downcast_mut()?, random: table.random })
        });
        play_hands(tricks, None, &mut tables.collect::<ArrayVec<_, BATCH>>());
    }
    alone.tables.iter_mut().for_each(|table| alone.game.finish_at_random(table.state));
}
