//! The chance that a food takes an objective.

use fearless_simd::{f32x8, prelude::*};
use salad_engine::food::{Food, Nutrient};
use salad_engine::master::{Aim, HAND, Master, Objective, Round, Tie};
use salad_engine::{Seat, View};

/// Eight equally likely values of a standard normal variable.
const QUANTILES: [f32; 8] = [-1.65, -0.89, -0.49, -0.16, 0.16, 0.49, 0.89, 1.65];

/// How often a seat that has yet to play is taken to find its best, middle and worst food.
const FINDS: [f32; HAND] = [0.72, 0.2, 0.08];

/// Levels this close count as equal, and twice this far apart as certainly different.
const HAIR: f32 = 1e-4;

/// What the other seats may play for one objective. Levels are signed, so that higher always ranks first.
pub(super) struct Field {
    nutrient: Nutrient,
    sign: f32,
    second: bool,
    /// For each rival, three levels and how likely each is.
    rivals: [([f32; HAND], [f32; HAND]); 4],
    count: usize,
    /// An unseen food's level is believed to be normal: `weight * guess + shift`, give or take `spread`.
    weight: f32,
    shift: f32,
    spread: f32,
}

impl Field {
    /// `round` is the round being played for this objective, if any: the plays made in it are certain.
    #[inline(always)]
    pub(super) fn new(view: View<'_, Master>, objective: Objective, round: Option<Round<'_>>) -> Self {
        let Objective { aim, nutrient } = objective;
        let (mean, variance) = view.game().scale(nutrient).moments();
        let weight =
            view.sigma(view.seat()).map_or(0.0, |sigma| (variance + 1e-12) / (variance + 1e-12 + sigma * sigma));
        let mut field = Self {
            nutrient,
            sign: if aim == Aim::Least { -1.0 } else { 1.0 },
            second: aim == Aim::Second,
            rivals: Default::default(),
            count: view.players() - 1,
            weight,
            shift: (1.0 - weight) * mean,
            spread: ((1.0 - weight) * variance).sqrt(),
        };
        let mut seat = view.seat();
        for index in 0..field.count {
            seat = seat.left(view.players());
            field.rivals[index] = field.rival(view, seat, round.and_then(|round| round.play(seat)), mean);
        }
        field
    }

    #[inline(always)]
    fn rival(
        &self,
        view: View<'_, Master>,
        seat: Seat,
        played: Option<Food<'_>>,
        mean: f32,
    ) -> ([f32; HAND], [f32; HAND]) {
        let level =
            |food: Option<Food<'_>>| self.sign * food.and_then(|food| food.level(self.nutrient)).unwrap_or(mean);
        if played.is_some() {
            // The tie rule decides which side of an equal food the earlier one falls.
            let edge = if view.game().rules().tie == Tie::Latest { -HAIR } else { HAIR };
            return ([level(played) + edge; HAND], [1.0, 0.0, 0.0]);
        }
        let hand = view.hand(seat);
        let (a, b, c) = (level(hand[0]), level(hand[1]), level(hand[2]));
        let sorted = [high(high(a, b), c), high(low(a, b), low(high(a, b), c)), low(low(a, b), c)];
        let guessing = self.second || view.sigma(seat).is_none();
        (sorted, if guessing { [1.0 / 3.0; HAND] } else { FINDS })
    }

    #[inline(always)]
    pub(super) fn chance<S: Simd>(&self, simd: S, food: Food<'_>) -> f32 {
        let level = food.level(self.nutrient).unwrap_or(0.0);
        let (centre, spread) =
            if food.is_seen() { (level, 0.0) } else { (self.weight * level + self.shift, self.spread) };
        let mine = f32x8::from_slice(simd, &QUANTILES) * spread + self.sign * centre;
        // Each quantile stands for a band of values, so a rival's level is crossed gradually.
        let slope = 1.0 / (spread + 2.0 * HAIR);

        let (mut none_above, mut one_above) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
        for (levels, weights) in &self.rivals[..self.count] {
            let mut below = f32x8::splat(simd, 0.0);
            for (&level, &weight) in levels.iter().zip(weights) {
                below += ((mine - level) * slope + 0.5).max(0.0).min(1.0) * weight;
            }
            one_above = one_above * below + none_above * (f32x8::splat(simd, 1.0) - below);
            none_above *= below;
        }
        // Summed in a fixed order, so that every CPU gets the same result.
        let p = if self.second { one_above } else { none_above }.to_array();
        (((p[0] + p[4]) + (p[2] + p[6])) + ((p[1] + p[5]) + (p[3] + p[7]))) / 8.0
    }
}

/// `f32::max` without its care for NaN, which no level is.
#[inline(always)]
fn high(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn low(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
