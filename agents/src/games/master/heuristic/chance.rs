//! The chance that a food takes an objective. A lane may hold any food, objective and game.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use salad_engine::master::Aim;

/// By aim: a seat that has yet to play is expected to show this blend of its highest, middle and lowest level.
pub(crate) const FINDS: [[f32; 4]; Aim::ALL.len()] =
    [[0.72, 0.2, 0.08, 0.0], [0.08, 0.2, 0.72, 0.0], [0.3, 0.4, 0.3, 0.0]];

/// Stands for the noise of a seat that has no guesses.
pub(crate) const BLIND: f32 = 1e6;

/// The doubt about which food a seat will show: this share of its range of levels, squared, and a little more.
///
/// Without it, a seat that knows its own foods would put every chance at 0 or 1, and be left with no way to choose.
const RANGE_DOUBT: f32 = 0.12;
const LEAST_DOUBT: f32 = 0.02;

/// Even a food on the table leaves this much, so that a wide lead counts for more than a narrow one.
const PLAYED_DOUBT: f32 = 0.002;

/// A level, give or take.
#[derive(Clone, Copy)]
pub(crate) struct Belief<S: Simd> {
    pub(crate) centre: f32x16<S>,
    /// How far from the centre a level must be for the food to be 85% sure to lie on one side of it, squared.
    pub(crate) doubt: f32x16<S>,
}

impl<S: Simd> Belief<S> {
    /// What a seat with these levels will show.
    #[inline(always)]
    pub(crate) fn of_hand([high, middle, low]: [f32x16<S>; 3], finds: &[f32x16<S>; 3]) -> Self {
        let centre = high * finds[0] + middle * finds[1] + low * finds[2];
        Self { centre, doubt: (high - low) * (high - low) * RANGE_DOUBT + LEAST_DOUBT }
    }

    #[inline(always)]
    pub(crate) fn of_played(level: f32x16<S>) -> Self {
        Self { centre: level, doubt: f32x16::splat(level.simd, PLAYED_DOUBT) }
    }
}

/// How far a seat trusts its estimates: each is pulled towards the deck's mean.
#[derive(Clone, Copy)]
pub(crate) struct Shrinkage<S: Simd> {
    weight: f32x16<S>,
    pull: f32x16<S>,
    pub(crate) doubt: f32x16<S>,
}

impl<S: Simd> Shrinkage<S> {
    /// `noise` is the variance of an estimate, and the others are the deck's.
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

/// The chances that none of the rivals so far ranks before a food, and that just one does.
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

    /// `sign` is -1 where the least ranks first.
    #[inline(always)]
    pub(crate) fn meet(&mut self, own: Belief<S>, rival: Belief<S>, sign: f32x16<S>) {
        // A curve with the shape of the normal one, and longer tails.
        let margin = own.centre - rival.centre;
        let beaten = margin / (margin * margin + (own.doubt + rival.doubt)).sqrt() * (sign * 0.5) + 0.5;
        self.one_ahead = self.one_ahead * beaten + self.none_ahead * (f32x16::splat(sign.simd, 1.0) - beaten);
        self.none_ahead *= beaten;
    }

    #[inline(always)]
    pub(crate) fn chance(self, wants_second: mask32x16<S>) -> f32x16<S> {
        wants_second.select(self.one_ahead, self.none_ahead)
    }
}

/// The highest, the middle and the lowest of three levels.
#[inline(always)]
pub(crate) fn sorted<S: Simd, V: SimdFloat<S>>(a: V, b: V, c: V) -> [V; 3] {
    [a.max(b).max(c), a.min(b).max(a.max(b).min(c)), a.min(b).min(c)]
}
