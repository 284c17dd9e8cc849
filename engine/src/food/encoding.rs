//! Foods for a network. Levels are measured against their own deck, so that a model can move to another.

use super::{Food, FoodTable, Nutrient, ShuffledDeck};
use crate::encoding::Fields;
use crate::tensors::{Bounds, UNIT};

/// No number of a food goes beyond this many standard deviations.
pub const LIMIT: f32 = 5.0;

/// The bounds of a level, of a sigma, and of a food's numbers.
pub(crate) const LEVEL: Bounds = [-LIMIT, LIMIT];
pub(crate) const NOISE: Bounds = [0.0, LIMIT];
pub(crate) const FOOD: [Bounds; 6] = [UNIT, UNIT, LEVEL, LEVEL, LEVEL, LEVEL];

/// Writes the true levels of some cards, a row each.
pub(crate) fn reveal(table: &FoodTable, shuffled: &ShuffledDeck, cards: &[Option<u8>], rows: &mut [f32]) {
    let standardizer = Standardizer::new(table);
    for (row, card) in rows.as_chunks_mut::<4>().0.iter_mut().zip(cards) {
        let levels = card.map(|card| shuffled.levels(table, card));
        *row = std::array::from_fn(|n| levels.map_or(0.0, |levels| standardizer.standardize(n, levels[n])));
    }
}

/// Turns levels into standard deviations from the deck's mean.
pub(crate) struct Standardizer {
    means: [f32; 4],
    /// 0 for a nutrient in which all foods are alike.
    scales: [f32; 4],
}

impl Standardizer {
    #[inline(always)]
    pub(crate) fn new(table: &FoodTable) -> Self {
        let mut means = [0.0; 4];
        let mut scales = [0.0; 4];
        for (n, &nutrient) in Nutrient::ALL.iter().enumerate() {
            let (mean, variance) = table.scale(nutrient).moments();
            means[n] = mean;
            scales[n] = if variance > 1e-12 { 1.0 / variance.sqrt() } else { 0.0 };
        }
        Self { means, scales }
    }

    #[inline(always)]
    pub(crate) fn standardize(&self, nutrient: usize, level: f32) -> f32 {
        ((level - self.means[nutrient]) * self.scales[nutrient]).clamp(-LIMIT, LIMIT)
    }

    /// Whether there is a food, whether it has been seen, and its four levels. A blind seat's guesses are 0.
    #[inline(always)]
    pub(crate) fn food(&self, fields: &mut impl Fields, name: &'static str, food: Option<Food<'_>>) {
        let numbers = fields.zeros(name, 6);
        let Some(food) = food else { return };
        numbers[0] = 1.0;
        numbers[1] = f32::from(food.is_seen());
        for (nutrient, level) in food.estimates().into_iter().flatten().enumerate() {
            numbers[2 + nutrient] = self.standardize(nutrient, level);
        }
    }

    /// How each nutrient is spread over the deck.
    #[inline(always)]
    pub(crate) fn deck(&self, fields: &mut impl Fields, table: &FoodTable) {
        for &nutrient in Nutrient::ALL {
            fields.numbers(
                "deck",
                table.scale(nutrient).quantiles.map(|level| self.standardize(nutrient as usize, level)),
            );
        }
    }

    /// The noise of the seat's guesses in each nutrient. A blind seat's is at the limit.
    #[inline(always)]
    pub(crate) fn noise(&self, fields: &mut impl Fields, sigmas: Option<[f32; 4]>) {
        let noise = |sigmas: [f32; 4]| std::array::from_fn(|n| (sigmas[n] * self.scales[n]).min(LIMIT));
        fields.numbers("noise", sigmas.map_or([LIMIT; 4], noise));
    }
}
