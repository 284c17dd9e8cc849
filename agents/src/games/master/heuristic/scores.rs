//! The rules of thumb of `master`, which turn each food's chance of winning an objective (such as "most fiber") into a
//! score for each move. One objective is being played for, and others lie face up for later rounds.
//!
//! The move with the highest score is made. The agent that makes one move at a time calls these functions with plain
//! numbers. The vector playouts call them with vectors, which hold a different game in each lane (element).

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{f32x16, prelude::*};
use salad_engine::master::Master;

/// How much a chance at a face-up objective is worth, beside the same chance at the objective being played for.
pub(crate) const LATER: f32 = 0.35;

/// A pile's score includes its top food's own chance, times this weight. That decides between the two piles when
/// neither top food would improve the hand.
const OWN_SHARE: f32 = 0.1;

/// A chance or a score, in one game or in sixteen.
pub(crate) trait LaneNumber:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Mul<f32, Output = Self>
{
    /// The same `number` in every game. `self` only supplies the type.
    fn all(self, number: f32) -> Self;

    /// The lesser of two numbers, neither of which may be NaN.
    fn lesser(self, other: Self) -> Self;

    /// The greater of two numbers. This is quicker than `f32::max`, because neither may be NaN.
    fn greater(self, other: Self) -> Self;
}

impl LaneNumber for f32 {
    #[inline(always)]
    fn all(self, number: f32) -> Self {
        number
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
}

impl<S: Simd> LaneNumber for f32x16<S> {
    #[inline(always)]
    fn all(self, number: f32) -> Self {
        Self::splat(self.simd, number)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.max(other)
    }
}

/// A seat with this many objectives wins by taking one more, so it saves no food for a later round.
#[inline(always)]
pub(crate) fn match_point(game: &Master) -> i32 {
    game.rules().win_at as i32 - 1
}

/// The chance of a hand at an objective, which is that of its best food. This is the score of choosing the objective.
#[inline(always)]
pub(crate) fn hand_chance<N: LaneNumber>(first: N, others: &[N]) -> N {
    let mut best = first;
    for &chance in others {
        best = best.greater(chance);
    }
    best
}

/// Rewards a play for what it leaves in the hand. `hand` has each food's chance at one face-up objective. Each food's
/// score gains the best chance among the other foods, times `weight`. The scores start as the foods' chances at the
/// objective being played for.
#[inline(always)]
pub(crate) fn add_to_plays<N: LaneNumber>(scores: &mut [N], hand: &[N], weight: N) {
    for (slot, score) in scores.iter_mut().enumerate() {
        let kept = match (&hand[..slot], &hand[slot + 1..]) {
            (&[first, ref before @ ..], after) => hand_chance(hand_chance(first, before), after),
            ([], &[first, ref after @ ..]) => hand_chance(first, after),
            ([], []) => continue,
        };
        *score = *score + weight * kept;
    }
}

/// Adds to the score of drawing from each pile the chance that the hand would then have at one face-up objective.
#[inline(always)]
pub(crate) fn add_to_draws<N: LaneNumber>(scores: &mut [N; 2], hand: &[N], tops: [N; 2]) {
    for (score, top) in scores.iter_mut().zip(tops) {
        *score = *score + (hand_chance(top, hand) + top * OWN_SHARE);
    }
}
