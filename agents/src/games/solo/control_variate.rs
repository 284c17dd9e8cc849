//! Takes the luck out of a `solo` playout's score.
//!
//! Nearly all of the noise in a score is whether each gamble came off. The player knew the odds of each, so the
//! surprise (what happened, less those odds) averages zero, and can be taken off at the going price of survival.
//! This is a control variate: it leaves the mean alone, and a search needs fewer worlds.

use salad_engine::food::MAX_FOODS;
use salad_engine::solo::{Phase, Solo, State};
use salad_engine::{Game, Move, Seat};

use super::heuristic::SoloPolicy;

/// Before any playout has ended, a surviving move is taken to be worth this much, as if seen once.
const FIRST_PRICE: f32 = 3.0;

/// By length of the row: how many of this decision's playouts got past it, and how much further they went in all.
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
