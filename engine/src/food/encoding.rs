//! Writes foods into an observation: the row of numbers that a network sees.
//!
//! Each value is given as a z-score: its logarithm, in standard deviations from the mean of its own deck. So a model
//! that was trained on one deck can play with another.

use super::{Food, FoodTable, ShuffledDeck};
use crate::encoding::Fields;
use crate::encoding::tensors::{Bounds, UNIT};

/// No z-score goes beyond this many standard deviations. Nor does a seat's *noise*, which is the typical error of its
/// guesses on the same scale.
pub const LIMIT: f32 = 5.0;

/// The bounds of a z-score, of a seat's noise, and of the six numbers of [`write_food`].
pub(crate) const Z_SCORE: Bounds = [-LIMIT, LIMIT];
pub(crate) const NOISE: Bounds = [0.0, LIMIT];
pub(crate) const FOOD: [Bounds; 6] = [UNIT, UNIT, Z_SCORE, Z_SCORE, Z_SCORE, Z_SCORE];

/// Writes the four true z-scores of each card, whoever has seen them. A missing card gets zeros.
pub(crate) fn reveal(table: &FoodTable, shuffled: &ShuffledDeck, cards: &[Option<u8>], rows: &mut [f32]) {
    for (row, card) in rows.as_chunks_mut::<4>().0.iter_mut().zip(cards) {
        let levels = card.map(|card| shuffled.levels(table, card));
        *row = std::array::from_fn(|n| levels.map_or(0.0, |levels| table.scales[n].z_score(levels[n])));
    }
}

/// Writes whether there is a food, whether the seat has seen its values, and its four z-scores as the seat knows them.
#[inline(always)]
pub(crate) fn write_food(fields: &mut impl Fields, name: &'static str, food: Option<Food<'_>>) {
    let numbers = fields.zeros(name, 6);
    let Some(food) = food else { return };
    numbers[0] = 1.0;
    numbers[1] = f32::from(food.is_seen());
    numbers[2..].copy_from_slice(&food.z_scores());
}

/// Writes how each nutrient is spread over the deck, as sixteen quantiles.
#[inline(always)]
pub(crate) fn write_deck(fields: &mut impl Fields, table: &FoodTable) {
    for scale in &table.scales {
        fields.numbers("deck", *scale.z_quantiles());
    }
}

/// Writes the error in a seat's guesses of each nutrient. `sigmas` is `None` for a seat without guesses.
#[inline(always)]
pub(crate) fn write_noise(fields: &mut impl Fields, table: &FoodTable, sigmas: Option<[f32; 4]>) {
    for (n, number) in fields.part("noise", 4).iter_mut().enumerate() {
        *number = table.scales[n].z_noise(sigmas.map(|sigmas| sigmas[n]));
    }
}
