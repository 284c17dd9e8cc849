//! The heuristic's model of the chance that a food wins an objective, in the game `master`.
//!
//! Each seat (player) shows one food card from its hand. An **objective** names a nutrient and an **aim**: the food
//! with the most, the least or the second most of that nutrient wins.
//!
//! All the arithmetic is on vectors, and each lane (element) may hold any food, objective and game. A `level` is a
//! food's log value, `ln(value + floor)`, where `value` is its amount of the nutrient and the small positive `floor`
//! keeps the logarithm of a zero amount finite. A seat that cannot see a food's value guesses its log value.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use salad_engine::master::Aim;

/// A seat that has yet to play is expected to show a blend of its highest, middle and lowest log value. These are the
/// three weights of that blend, and one of padding, for the aims "most", "least" and "second".
pub(crate) const FINDS: [[f32; 4]; Aim::ALL.len()] =
    [[0.72, 0.2, 0.08, 0.0], [0.08, 0.2, 0.72, 0.0], [0.3, 0.4, 0.3, 0.0]];

/// The standard deviation of the guessing error for a seat that makes no guesses about foods. It is so large that the
/// model ignores that seat's estimates, and uses the deck's mean.
pub(crate) const BLIND: f32 = 1e6;

/// The doubt (a kind of variance) about the log value that a seat will show is `RANGE_DOUBT` times the square of the
/// gap between the highest and the lowest log value in its hand, plus `LEAST_DOUBT`.
///
/// Without this doubt, a seat that knows its own foods would put every chance at 0 or 1, and have no way to choose.
const RANGE_DOUBT: f32 = 0.12;
const LEAST_DOUBT: f32 = 0.02;

/// Even a food that has been played leaves this much doubt, so that a wide lead counts for more than a narrow one.
const PLAYED_DOUBT: f32 = 0.002;

/// What a seat believes a food's log value to be.
#[derive(Clone, Copy)]
pub(crate) struct Belief<S: Simd> {
    pub(crate) centre: f32x16<S>,
    /// A kind of variance around `centre`. The food is taken to be 85% sure to lie below `centre + doubt.sqrt()`.
    pub(crate) doubt: f32x16<S>,
}

impl<S: Simd> Belief<S> {
    /// The food that a seat with these log values will show. `finds` are the weights from [`FINDS`].
    #[inline(always)]
    pub(crate) fn of_hand([high, middle, low]: [f32x16<S>; 3], finds: &[f32x16<S>; 3]) -> Self {
        let centre = high * finds[0] + middle * finds[1] + low * finds[2];
        Self { centre, doubt: (high - low) * (high - low) * RANGE_DOUBT + LEAST_DOUBT }
    }

    /// A food that has been played, whose log value is known.
    #[inline(always)]
    pub(crate) fn of_played(level: f32x16<S>) -> Self {
        Self { centre: level, doubt: f32x16::splat(level.simd, PLAYED_DOUBT) }
    }
}

/// Pulls a seat's estimates towards the deck's mean. The noisier the estimates, the further they are pulled.
#[derive(Clone, Copy)]
pub(crate) struct Shrinkage<S: Simd> {
    weight: f32x16<S>,
    pull: f32x16<S>,
    pub(crate) doubt: f32x16<S>,
}

impl<S: Simd> Shrinkage<S> {
    /// `mean` and `variance` are those of the deck's log values, and `noise` is the variance of an estimate's error.
    #[inline(always)]
    pub(crate) fn new(mean: f32x16<S>, variance: f32x16<S>, noise: f32x16<S>) -> Self {
        let variance = variance + 1e-12;
        let weight = variance / (variance + noise);
        let rest = f32x16::splat(mean.simd, 1.0) - weight;
        Self { weight, pull: rest * mean, doubt: rest * variance }
    }

    #[inline(always)]
    pub(crate) fn centre(&self, estimate: f32x16<S>) -> f32x16<S> {
        estimate * self.weight + self.pull
    }
}

/// The chance that no rival food ranks before a given food, and the chance that exactly one does. The rivals are the
/// other seats' foods, and `meet` adds them one at a time.
#[derive(Clone, Copy)]
pub(crate) struct RankChances<S: Simd> {
    none_ahead: f32x16<S>,
    one_ahead: f32x16<S>,
}

impl<S: Simd> RankChances<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { none_ahead: f32x16::splat(simd, 1.0), one_ahead: f32x16::splat(simd, 0.0) }
    }

    /// Takes one more rival into account. `sign` is -1 where the least value ranks first, and otherwise 1.
    #[inline(always)]
    pub(crate) fn meet(&mut self, own: Belief<S>, rival: Belief<S>, sign: f32x16<S>) {
        // The chance of beating the rival follows an S-curve like the normal one, but with longer tails.
        let margin = own.centre - rival.centre;
        let beaten = margin / (margin * margin + (own.doubt + rival.doubt)).sqrt() * (sign * 0.5) + 0.5;
        self.one_ahead = self.one_ahead * beaten + self.none_ahead * (f32x16::splat(sign.simd, 1.0) - beaten);
        self.none_ahead *= beaten;
    }

    /// The chance of taking the objective. A "second" objective needs exactly one rival ahead.
    #[inline(always)]
    pub(crate) fn chance(self, wants_second: mask32x16<S>) -> f32x16<S> {
        wants_second.select(self.one_ahead, self.none_ahead)
    }
}

/// The highest, the middle and the lowest of three log values.
#[inline(always)]
pub(crate) fn sorted<S: Simd, V: SimdFloat<S>>(a: V, b: V, c: V) -> [V; 3] {
    [a.max(b).max(c), a.min(b).max(a.max(b).min(c)), a.min(b).min(c)]
}
