//! The agent that plays the food games as a newcomer does.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use salad_engine::food::erfc_of_both_signs;

/// The standard deviation by which the agent expects a food's true log value to differ from its guess.
const SPREAD: f32 = 0.5;

/// An agent that takes its guesses at face value, and knows nothing of the deck's other values.
///
/// The agent plays `master` and `solo`. A seat with no guesses plays at random. In table talk the agent tells the
/// truth, and follows some of the advice that it gets: see [`trust`](Self::trust).
#[derive(Clone, Copy, Debug, Default)]
pub struct Naive;

/// In each lane (element) of a vector, where a log value cuts the normal curve around the guess for a food.
#[derive(Clone, Copy)]
pub(crate) struct Cut<S: Simd> {
    is_above_guess: mask32x16<S>,
    /// The chance that the food lies beyond the cut, as seen from the guess.
    beyond: f32x16<S>,
    /// The chance that the food lies below the cut.
    pub(crate) below: f32x16<S>,
}

impl<S: Simd> Cut<S> {
    /// The cuts that lie these `offsets` above the guesses. An offset may be infinite. Two cuts together take less time
    /// than one after the other.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn at<const N: usize>(offsets: [f32x16<S>; N]) -> [Self; N] {
        let mut distances = offsets;
        for distance in &mut distances {
            *distance = distance.abs() / (SPREAD * std::f32::consts::SQRT_2);
        }
        let mut cuts = [Self::at_end(offsets[0].simd, false); N];
        for (n, [beyond, within]) in erfc_of_both_signs(distances).into_iter().enumerate() {
            let is_above_guess = offsets[n].simd_gt(0.0);
            cuts[n] = Self { is_above_guess, beyond: beyond * 0.5, below: is_above_guess.select(within, beyond) * 0.5 };
        }
        cuts
    }

    /// Copies what a range's upper end needs into one lane, from the lane `from` of another cut.
    #[inline(always)]
    pub(crate) fn copy_upper_end(&mut self, lane: usize, other: &Self, from: usize) {
        self.beyond[lane] = other.beyond[from];
        self.below[lane] = other.below[from];
    }

    /// The cut at infinity if `is_top`, and otherwise at minus infinity.
    #[inline(always)]
    pub(crate) fn at_end(simd: S, is_top: bool) -> Self {
        let below = f32x16::splat(simd, f32::from(is_top));
        Self { is_above_guess: below.simd_gt(0.0), beyond: f32x16::splat(simd, 0.0), below }
    }

    /// The chance that the food lies between this cut and one that is no lower.
    #[inline(always)]
    pub(crate) fn chance_up_to(self, high: Self) -> f32x16<S> {
        // Subtracting the two smaller tails loses less precision than subtracting two numbers near 1.
        self.is_above_guess.select(self.beyond - high.beyond, high.below - self.beyond)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::lanes::every_cpu;

    #[test]
    fn chances_are_those_of_the_normal_curve() {
        for cpu in every_cpu() {
            dispatch!(cpu, simd => {
                let cut = |level: f32| Cut::at([f32x16::splat(simd, level - 2.0)])[0];
                assert!((cut(1.5).chance_up_to(cut(2.5))[0] - 0.682_689).abs() < 1e-5);
                assert!((cut(3.0).chance_up_to(Cut::at_end(simd, true))[0] - 0.022_750).abs() < 1e-5);
                assert_eq!(Cut::at_end(simd, false).chance_up_to(cut(f32::INFINITY))[0], 1.0);
            });
        }
    }
}
