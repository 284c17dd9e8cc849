//! The arithmetic of the `heuristic` agent of `solo`, for vectors of any width.
//!
//! The agent that makes one move at a time puts a food or a nutrient in each lane (element) of a vector. The vector
//! playouts put a game in each. Both call these functions, so both make the same moves.
//!
//! Foods are compared by their log values (`levels`), and `sigma` is the standard deviation of the error in a guess.

use fearless_simd::prelude::*;

/// A sigma of 0 is treated as this, which still tells any two log values apart.
const SHARPEST: f32 = 1e-9;

/// The highest score offered so far in each lane, and the number of the choice that had it. The first of equals stays.
#[derive(Clone, Copy)]
pub(super) struct Best<V> {
    pub(super) score: V,
    pub(super) choice: V,
}

impl<S: Simd, V: SimdFloat<S, Element = f32> + ExtractToken<S = S>> Best<V> {
    /// Choice 0 stands until a score above `least` is offered.
    #[inline(always)]
    pub(super) fn above(simd: S, least: f32) -> Self {
        Self { score: V::splat(simd, least), choice: V::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, score: V, choice: V) {
        self.choice = score.simd_gt(self.score).select(choice, self.choice);
        self.score = self.score.max(score);
    }

    /// For a food whose gaps have been offered, its best gap's share of the `total` weight. That is the chance that the
    /// food fits there.
    #[inline(always)]
    pub(super) fn share_of(self, total: V) -> V {
        self.score / total.max(f32::MIN_POSITIVE)
    }
}

/// How fast [`weight`] falls as the error grows. It does not fall at all for a player without guesses.
#[inline(always)]
pub(super) fn sharpness(sigma: Option<f32>) -> f32 {
    sigma.map_or(0.0, |sigma| 1.0 / (66.0 * sigma.max(SHARPEST) * sigma.max(SHARPEST)))
}

/// How likely a food is to have a value that lies `error` from its guess, when `unseen` unseen foods have that value.
///
/// This is the normal curve, with `(1 - x / 33)^32` for `exp(-x)`. The floor of 0.12 avoids slow subnormal numbers.
#[inline(always)]
pub(super) fn weight<S: Simd, V: SimdFloat<S, Element = f32>>(error: V, sharpness: V, unseen: V) -> V {
    let mut likelihood = (V::splat(error.token(), 1.0) - error * error * sharpness).max(0.12);
    for _ in 0..5 {
        likelihood *= likelihood;
    }
    likelihood * unseen
}

/// How fast [`confusion`] falls as two foods draw apart.
#[inline(always)]
pub(super) fn decay(sigma: f32) -> f32 {
    -1.0 / (3.5 * sigma.max(SHARPEST))
}

/// Roughly the chance of putting two foods the wrong way round, when their log values are this far apart.
#[inline(always)]
pub(super) fn confusion<S: Simd, V: SimdFloat<S, Element = f32>>(apart: V, decay: V) -> V {
    let closeness = (apart.abs() * decay + 1.0).max(0.0);
    closeness * closeness * 0.5
}

/// How hard a nutrient is to sort by: the `deck`'s part, plus the confusion of each pair of the foods in sight.
#[inline(always)]
pub(super) fn muddle<S: Simd, V: SimdFloat<S, Element = f32>>(deck: V, levels: &[V], decay: V) -> V {
    let mut muddle = deck;
    for (index, &first) in levels.iter().enumerate() {
        for &second in &levels[..index] {
            muddle += confusion(first - second, decay);
        }
    }
    muddle
}
