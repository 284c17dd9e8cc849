//! A newcomer at `solo`, who must guess where each food fits in a row that is sorted by one nutrient. The agent plays
//! the food and the gap in the row that look likeliest to fit.
//!
//! A `level` is a food's log value, `ln(value + floor)`: the scale on which the player guesses. One move at a time,
//! each lane (element) of a vector holds a food of the hand. In the vector [`playouts`](super::playouts), each holds a game.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use salad_engine::food::{Food, MAX_FOODS, Nutrient};
use salad_engine::solo::{MAX_HAND, Placement, Solo};
use salad_engine::{Move, View};

use super::formulas::Best;
use crate::simple::heuristic::best;
use crate::simple::naive::Cut;
use crate::simple::style::{Chooser, Style};
use crate::{Agent, AgentError, Naive, Turn};

impl Agent<Solo> for Naive {
    fn decide(&mut self, turns: &[Turn<'_, Solo>], moves: &mut [Move]) -> Result<(), AgentError> {
        dispatch!(Level::new(), simd => {
            for (turn, step) in turns.iter().zip(moves) {
                *step = match turn.view().sigma() {
                    Some(_) => Move::new(choose(simd, turn.view())),
                    None => turn.legal().choose(&mut turn.rng()).unwrap_or_default(),
                };
            }
        });
        Ok(())
    }

    fn style(&mut self) -> Option<Style<'_, Solo>> {
        Some(Style::of(Chooser::Naive { trust: 0.0 }))
    }
}

/// The number of the nutrient, the slot of the food or the gap to choose.
#[inline(always)]
fn choose<S: Simd>(simd: S, view: View<'_, Solo>) -> usize {
    // A guess takes long to work out, so each food is looked at once for all four nutrients.
    let held: ArrayVec<Option<[f32; 4]>, MAX_HAND> = view.slots().map(|food| food.and_then(Food::levels)).collect();
    let mut chances = [-1.0; 4];
    for &nutrient in view.nutrient().as_ref().map_or(Nutrient::ALL, std::slice::from_ref) {
        let mut guesses = f32x16::splat(simd, 0.0);
        for (guess, levels) in guesses.iter_mut().zip(&held) {
            *guess = levels.map_or(0.0, |levels| levels[nutrient as usize]);
        }
        let mut row = ArrayVec::<_, MAX_FOODS>::new();
        for food in view.row() {
            row.push(f32x16::splat(simd, food.level(nutrient).unwrap_or(0.0)));
        }
        let likeliest = likeliest_gap(view.game(), guesses, &row);
        let slot =
            best(held.iter().zip(likeliest.score.to_array()).map(|(food, chance)| food.map_or(-1.0, |_| chance)));
        if view.nutrient().is_some() {
            return view.chosen().map_or(slot, |chosen| likeliest.choice[chosen] as usize);
        }
        chances[nutrient as usize] = likeliest.score[slot];
    }
    best(chances)
}

/// In each lane, the gap that a food with this guess is likeliest to fit, and the chance that it fits there. `row` has
/// the row's log values from the left. A lane whose row is shorter than the others has infinity after its end.
#[cfg_attr(optimised, inline(always))]
pub(super) fn likeliest_gap<S: Simd>(game: &Solo, guesses: f32x16<S>, row: &[f32x16<S>]) -> Best<f32x16<S>> {
    let simd = guesses.simd;
    let only_ends = game.rules().placement == Placement::Ends;
    let mut likeliest = Best::above(simd, f32::NEG_INFINITY);
    let mut left = Cut::at_end(simd, false);
    let mut gap = f32x16::splat(simd, 0.0);
    for (index, &level) in row.iter().enumerate() {
        let [right] = Cut::at([level - guesses]);
        let mut chance = left.chance_up_to(right);
        if only_ends && index > 0 {
            chance = level.simd_lt(f32::INFINITY).select(f32x16::splat(simd, -1.0), chance);
        }
        likeliest.offer(chance, gap);
        left = right;
        gap += 1.0;
    }
    likeliest.offer(left.chance_up_to(Cut::at_end(simd, true)), gap);
    likeliest
}
