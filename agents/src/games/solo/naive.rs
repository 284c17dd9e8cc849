//! A newcomer at `solo`, who must guess where each food fits in a row that is sorted by one nutrient. The agent plays
//! the food and the gap in the row that look likeliest to fit.
//!
//! A `level` is a food's log value, `ln(value + floor)`: the scale on which the player guesses.

use arrayvec::ArrayVec;
use salad_engine::food::{Food, MAX_FOODS, Nutrient};
use salad_engine::solo::{MAX_HAND, Placement, Solo};
use salad_engine::{Move, View};

use crate::simple::heuristic::best;
use crate::simple::naive::chance_between;
use crate::{Agent, AgentError, Naive, Turn};

impl Agent<Solo> for Naive {
    fn decide(&mut self, turns: &[Turn<'_, Solo>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            *step = match turn.view().sigma() {
                Some(_) => Move::new(choose(turn.view())),
                None => turn.legal().choose(&mut turn.rng()).unwrap_or_default(),
            };
        }
        Ok(())
    }
}

/// The number of the nutrient, the slot of the food or the gap to choose.
fn choose(view: View<'_, Solo>) -> usize {
    let Some(nutrient) = view.nutrient() else {
        // A guess takes long to work out, so each food is looked at once for all four nutrients.
        let held: ArrayVec<[f32; 4], MAX_HAND> = view.slots().flatten().filter_map(Food::levels).collect();
        let first_move = |&nutrient: &Nutrient| {
            let row = RowEdges::new(view, nutrient);
            held.iter().flat_map(|levels| row.chances_of(levels[nutrient as usize])).fold(0.0, f32::max)
        };
        return best(Nutrient::ALL.iter().map(first_move));
    };
    let row = RowEdges::new(view, nutrient);
    match view.chosen().and_then(|slot| view.slot(slot)) {
        Some(food) => best(row.chances_by_gap(food)),
        None => best(row.chances_by_slot()),
    }
}

struct RowEdges<'a> {
    view: View<'a, Solo>,
    nutrient: Nutrient,
    /// The row's log values, with minus infinity before them and infinity after, so that each gap lies between two.
    edges: ArrayVec<f32, { MAX_FOODS + 2 }>,
}

impl<'a> RowEdges<'a> {
    fn new(view: View<'a, Solo>, nutrient: Nutrient) -> Self {
        let levels = view.row().filter_map(|food| food.level(nutrient));
        Self { view, nutrient, edges: [f32::NEG_INFINITY].into_iter().chain(levels).chain([f32::INFINITY]).collect() }
    }

    /// The chance that a food fits each gap. It is below 0 for a gap that the rules close.
    fn chances_by_gap(&self, food: Food<'_>) -> impl Iterator<Item = f32> {
        self.chances_of(food.level(self.nutrient).unwrap_or(0.0))
    }

    fn chances_of(&self, guess: f32) -> impl Iterator<Item = f32> {
        let only_ends = self.view.game().rules().placement == Placement::Ends;
        self.edges.windows(2).map(move |gap| {
            let is_closed = only_ends && gap[0].is_finite() && gap[1].is_finite();
            if is_closed { -1.0 } else { chance_between(guess, gap[0], gap[1]) }
        })
    }

    /// The chance that each food fits its likeliest gap. It is below 0 for an empty slot.
    fn chances_by_slot(&self) -> impl Iterator<Item = f32> {
        self.view.slots().map(|food| food.map_or(-1.0, |food| self.chances_by_gap(food).fold(0.0, f32::max)))
    }
}
