//! A [`Profile`], the model of how a group of people guess about foods, prepared for one deck. Each deal puts a random
//! person from that group in each seat, and this file works out that person's guesses.
//!
//! [`Guessing`] explains the model. A `level` is a log value, `ln(value + floor)`. An estimate is a guess with the
//! typical person's slope and bias taken out, and a sigma is the standard deviation of an estimate's error.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use fearless_simd::{Level, dispatch, f32x4, f32x16, i32x16, prelude::*};

use super::{Guessing, Nutrient, Profile, Scale, maths, noise};
use crate::Rng;
use crate::chance::StreamKey;

/// Each random quantity has a numbered stream of its own. The streams of the errors that everyone shares about a food
/// start at `SHARED_STREAMS`, and those of each person's slope, bias and spread at `PERSON_STREAMS`. The seats' own
/// errors use lower numbers.
const SHARED_STREAMS: u64 = 0x10 << 8;
const PERSON_STREAMS: u64 = 0x20 << 8;

/// A person's bias grows as their sigma to the power `BIAS_POWER`, but by a factor of at most `exp(STEEPEST)` for each
/// standard deviation by which their sigma is above the typical one.
const BIAS_POWER: f32 = 2.0;
const STEEPEST: f32 = 1.0;

/// A number for each nutrient.
pub(super) type ByNutrient = [f32; 4];

/// The figures that all the people of a profile have in common: the centre, the slope, the bias, the spread, and the
/// standard deviation of a shared error.
pub(super) type Typical<N> = [N; 5];

/// How the people of a profile differ: `slope_sd`, `bias_sd` and `spread_sd`, as in a [`Guessing`], and then `sigma_sd`,
/// which is roughly the standard deviation of the logarithm of their sigmas.
pub(super) type Variation<N> = [N; 4];

/// What sets one person apart: how far their slope and their bias are from the typical ones, and the factor on the size
/// of their errors.
pub(super) type Person<N> = [N; 3];

/// Stands for a shared error that the profile does not list, and that each deal therefore draws.
pub(super) const UNLISTED: ByNutrient = [f32::NAN; 4];

#[derive(Clone)]
pub(super) struct Population {
    pub(super) profile: Profile,
    /// The typical figures, first for a real game, and then for one whose cards stand for no food in particular.
    typical: [Typical<ByNutrient>; 2],
    pub(super) variation: Variation<ByNutrient>,
    /// The shared errors that the profile lists, by food, or NaN where it lists none.
    listed: Vec<ByNutrient>,
    /// The standard deviation of an estimate's error, over people and foods.
    pub(super) sigmas: ByNutrient,
}

impl Population {
    pub(super) fn new(profile: Profile, names: &[String], scales: &[Scale; 4]) -> Self {
        let guessing = |n: usize| profile.nutrient(Nutrient::ALL[n]);
        let figure = |of: fn(&Guessing) -> f64| from_fn(|n| of(guessing(n)) as f32);
        let square = |number: f32| number * number;
        let centre: ByNutrient = from_fn(|n| {
            guessing(n).centre.map_or(scales[n].moments().0, |value| libm::log(value + scales[n].floor()) as f32)
        });
        let [slope, bias, spread] = [figure(|own| own.slope), figure(|own| own.bias), figure(|own| own.spread)];
        let variation @ [slope_sd, bias_sd, spread_sd, _] = [
            figure(|own| own.slope_sd),
            figure(|own| own.bias_sd),
            figure(|own| own.spread_sd),
            figure(|own| libm::hypot(own.spread_sd, own.slope_sd / own.slope).max(1e-6)),
        ];

        let errors: [Vec<Option<f64>>; 4] = from_fn(|n| guessing(n).errors_about(names.iter()));
        let listed = (0..names.len()).map(|food| from_fn(|n| errors[n][food].map_or(f32::NAN, |error| error as f32)));
        // The root mean square of the shared errors over the whole deck, with the listed errors among them.
        let shared_in_deck: ByNutrient = from_fn(|n| {
            let squares = errors[n].iter().map(|error| square(error.unwrap_or(guessing(n).shared) as f32));
            (squares.sum::<f32>() / names.len() as f32).sqrt()
        });
        let sigmas = from_fn(|n| {
            let (mean, variance) = scales[n].moments();
            let line = square(bias_sd[n]) + square(slope_sd[n]) * (variance + square(mean - centre[n]));
            let errors = (square(spread[n]) + square(shared_in_deck[n])) * libm::expf(2.0 * square(spread_sd[n]));
            (line + errors).sqrt() / slope[n]
        });
        let typical = [figure(|own| own.shared), shared_in_deck].map(|shared| [centre, slope, bias, spread, shared]);
        Self { profile, typical, variation, listed: listed.collect(), sigmas }
    }

    /// The typical figures. In a `nameless` game, the cards stand for no food in particular, so no error is listed.
    #[inline(always)]
    pub(super) fn typical(&self, nameless: bool) -> &Typical<ByNutrient> {
        &self.typical[usize::from(nameless)]
    }

    /// The listed errors about the food with this index among the deck's sorted names.
    #[inline(always)]
    pub(super) fn listed(&self, food: u8) -> ByNutrient {
        self.listed.get(usize::from(food)).copied().unwrap_or(UNLISTED)
    }

    /// Draws the person who sits in a seat. `noise` is the seed of all the errors in a deal's guesses.
    #[inline(never)]
    pub(super) fn person(&self, noise: StreamKey, seat: usize) -> Person<ByNutrient> {
        let [slopes, biases, spreads] = person_bits(noise, seat);
        let bits = [slopes, biases, spreads, [0; 4]];
        let [_, typical_slope, ..] = self.typical[0];
        dispatch!(Level::new(), simd => {
            let [normal] = noise::normal_x16([i32x16::from_slice(simd, bits.as_flattened())]);
            let [slopes, biases, spreads, _] = quarters(normal);
            let variation = quarters(f32x16::from_slice(simd, self.variation.as_flattened()));
            let [slope, bias, log_error_factor, log_bias_factor] =
                traits(variation, f32x4::load_array(simd, typical_slope), [slopes, biases, spreads]);
            let logs = log_error_factor.combine(log_bias_factor);
            let [error_factor, bias_factor, ..] = quarters(maths::exp(logs.combine(logs)));
            [slope.to_array(), (bias * bias_factor).to_array(), error_factor.to_array()]
        })
    }
}

/// The random bits behind the slopes, the biases and the spreads of the person in a seat.
#[inline(always)]
pub(super) fn person_bits(noise: StreamKey, seat: usize) -> [[i32; 4]; 3] {
    let mut bits = [[0; 4]; 3];
    for (stream, bits) in (PERSON_STREAMS + ((seat as u64) << 8)..).zip(&mut bits) {
        *bits = noise::random_bits(noise.stream(stream));
    }
    bits
}

/// Turns three standard normal numbers into a person's slope and bias, and the logarithms of the factors on their errors
/// and on that bias.
///
/// Most real people have little bias, and those who guess worst have much. So the factor on the bias grows with the
/// person's sigma. The factor's mean square is 1.
#[inline(always)]
pub(super) fn traits<S: Simd, V: SimdFloat<S, Element = f32>>(
    [slope_sd, bias_sd, spread_sd, sigma_sd]: Variation<V>,
    typical_slope: V,
    [slope, bias, spread]: [V; 3],
) -> [V; 4] {
    let [slope, log_spread] = [slope_sd * slope, spread_sd * spread];
    let log_sigma = log_spread - slope / typical_slope;
    let steepness = (sigma_sd * BIAS_POWER).min(STEEPEST);
    [slope, bias_sd * bias, log_spread, steepness * (log_sigma / sigma_sd - steepness)]
}

/// The generator of the errors that everyone shares about a card.
#[inline(always)]
pub(super) fn shared_stream(noise: StreamKey, card: u8) -> Rng {
    noise.stream(SHARED_STREAMS + u64::from(card))
}

/// A person's estimates of foods with these true `levels`. Each lane may hold any person, food and nutrient.
///
/// The person's own errors and the shared errors are standard normal numbers. A `listed` error replaces a shared one.
#[inline(always)]
pub(super) fn estimate<S: Simd, V: SimdFloat<S, Element = f32>>(
    [centre, typical_slope, _, spread, shared_sd]: Typical<V>,
    [slope, bias, error_factor]: Person<V>,
    levels: V,
    [own, shared, listed]: [V; 3],
) -> V {
    let shared = listed.is_nan().select(shared_sd * shared, listed);
    let error = error_factor * (shared + spread * own);
    levels + (bias + slope * (levels - centre) + error) / typical_slope
}

/// The guess that an estimate comes from.
#[inline(always)]
pub(super) fn guess<N: Copy + Add<Output = N> + Sub<Output = N> + Mul<Output = N>>(
    [centre, slope, bias]: [N; 3],
    estimate: N,
) -> N {
    centre + bias + slope * (estimate - centre)
}

#[inline(always)]
fn quarters<S: Simd>(all: f32x16<S>) -> [f32x4<S>; 4] {
    let (low, high) = all.split();
    let ((first, second), (third, fourth)) = (low.split(), high.split());
    [first, second, third, fourth]
}
