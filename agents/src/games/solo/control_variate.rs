//! Takes the luck out of the score of a playout: a game of `solo` that a search has played to its end.
//!
//! In `solo`, the player adds foods to a sorted row by guessing their values, and the first wrong move ends the game.
//! Nearly all of the noise in a score comes from whether each risky move turned out right. The player knew the odds of
//! each move, so the move's *surprise* (1 if it was right and 0 if not, minus its chance of being right) averages zero.
//! Each surprise is multiplied by the number of foods that earlier playouts went on to add from a row of that length,
//! and the product is subtracted from the score. This is a control variate: it leaves the mean alone, and a search
//! needs fewer playouts.

use salad_engine::food::MAX_FOODS;
use salad_engine::solo::{Phase, Solo, State};
use salad_engine::{Game, Move, Seat};

use super::heuristic::SoloPolicy;

/// Before any playout has ended, a right move is taken to be worth this many foods, as if one playout had shown so.
const FIRST_PRICE: f32 = 3.0;

/// For each length of the row: how many of this decision's playouts got past it, and how much further they went in all.
#[derive(Clone, Debug)]
pub struct ControlVariate([(f32, f32); MAX_FOODS + 1]);

impl Default for ControlVariate {
    fn default() -> Self {
        Self([(1.0, FIRST_PRICE); MAX_FOODS + 1])
    }
}

impl ControlVariate {
    /// The luck in a playout that went from `start` to `end`.
    pub(super) fn of(&mut self, game: &Solo, policy: &mut SoloPolicy, start: &State, end: &State) -> f32 {
        let player = Seat::new(0);
        let mut state = start.clone();
        let mut luck = 0.0;
        let end = game.view(end, player);
        let reached = end.row().len();
        if let (Phase::Nutrient, Some(nutrient)) = (game.view(&state, player).phase(), end.nutrient()) {
            game.play_unchecked(&mut state, Move::new(nutrient as usize));
        }
        for (food, gap) in end.moves().skip(game.view(start, player).row().len() - 1) {
            let view = game.view(&state, player);
            let slot = view.slots().position(|held| held == Some(food));
            if let (None, Some(slot)) = (view.chosen(), slot) {
                game.play_unchecked(&mut state, Move::new(slot));
            }
            let view = game.view(&state, player);
            let length = view.row().len();
            let odds = policy.chance_of(view, gap);
            let (passed, further) = &mut self.0[length];
            luck += (f32::from(reached > length) - odds) * *further / *passed;
            if reached > length {
                *passed += 1.0;
                *further += (reached - length) as f32;
            }
            game.play_unchecked(&mut state, Move::new(gap));
        }
        luck
    }
}
