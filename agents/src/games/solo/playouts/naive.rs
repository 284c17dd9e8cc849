//! The choices of the `naive` agent in sixteen games of `solo` at once. A `level` is a log value.

use arrayvec::ArrayVec;
use fearless_simd::{f32x16, mask32x16, prelude::*};
use salad_engine::View;
use salad_engine::food::{MAX_FOODS, Nutrient};
use salad_engine::solo::{MAX_HAND, Solo, State};

use super::{LANES, LanePlayer};
use crate::games::solo::formulas::Best;
use crate::games::solo::naive::likeliest_gap;

/// The rows of the games in play.
pub(super) struct NaiveLanes<'a, S: Simd> {
    simd: S,
    game: &'a Solo,
    /// The log values of each row from the left, and then infinity up to the length of the longest row.
    rows: ArrayVec<f32x16<S>, { MAX_FOODS + 1 }>,
    /// The log value of the food that has just joined each row.
    added: [f32; LANES],
}

impl<'a, S: Simd> NaiveLanes<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, game: &'a Solo) -> Self {
        Self { simd, game, rows: ArrayVec::new(), added: [0.0; LANES] }
    }
}

impl<S: Simd> LanePlayer<S> for NaiveLanes<'_, S> {
    const FEWEST: usize = 1;
    const AT_FACE_VALUE: bool = true;

    #[inline(always)]
    fn rate_nutrients(&mut self, _: &[&mut State], foods: &[[f32x16<S>; MAX_HAND + 1]; 4]) -> [f32x16<S>; 4] {
        let mut scores = [f32x16::splat(self.simd, 0.0); 4];
        for (score, foods) in scores.iter_mut().zip(foods) {
            for &guesses in &foods[1..=self.game.rules().hand_size] {
                *score = score.max(likeliest_gap(self.game, guesses, &foods[..1]).score);
            }
        }
        scores
    }

    #[inline(always)]
    fn load(&mut self, lane: usize, view: View<'_, Solo>, nutrient: Nutrient) {
        for (index, food) in view.row().enumerate() {
            if index == self.rows.len() {
                self.rows.push(f32x16::splat(self.simd, f32::INFINITY));
            }
            self.rows[index][lane] = food.level(nutrient).unwrap_or(0.0);
        }
    }

    #[inline(always)]
    fn likeliest_gap(&self, guesses: f32x16<S>) -> Best<f32x16<S>> {
        likeliest_gap(self.game, guesses, &self.rows)
    }

    #[inline(always)]
    fn add_to_row(&mut self, lane: usize, nutrient: Nutrient, place: usize) {
        self.added[lane] = self.game.scale(nutrient).levels()[place];
    }

    #[inline(always)]
    fn end_move(&mut self, live: u64) {
        let infinity = f32x16::splat(self.simd, f32::INFINITY);
        let live = mask32x16::from_bitmask(self.simd, live);
        // The new food sinks into each row: a position keeps the lower of two values, and passes the higher one on.
        let mut passed = f32x16::load_array_ref(self.simd, &self.added);
        self.rows.push(infinity);
        let mut length = 0;
        for levels in &mut self.rows {
            (*levels, passed) = (live.select(levels.min(passed), infinity), levels.max(passed));
            length += usize::from(levels.simd_lt(infinity).any_true());
        }
        self.rows.truncate(length);
    }
}
