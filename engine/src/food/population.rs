//! A [`Profile`], the model of how a group of people guess about foods, prepared for one deck. Each deal puts a random
//! person from that group in each seat, and this file works out that person's guesses.
//!
//! [`Guessing`] explains the model. A `level` is a log value, `ln(value + floor)`. An estimate is a guess with the
//! typical person's slope and bias taken out, and a sigma is the standard deviation of an estimate's error.

use super::{Guessing, Nutrient, Profile, Scale, noise};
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

#[derive(Clone)]
pub(super) struct Population {
    pub(super) profile: Profile,
    nutrients: [NutrientModel; 4],
    /// The shared errors that the profile lists, by food and then by nutrient.
    listed: Vec<[Option<f32>; 4]>,
    /// The standard deviation of an estimate's error, over people and foods.
    pub(super) sigmas: [f32; 4],
}

/// One nutrient's [`Guessing`] in single precision, with the centre as a log value.
#[derive(Clone, Copy)]
struct NutrientModel {
    centre: f32,
    slope: f32,
    bias: f32,
    spread: f32,
    shared: f32,
    /// The root mean square of the shared errors over the whole deck, with the listed errors among them.
    shared_in_deck: f32,
    slope_sd: f32,
    bias_sd: f32,
    spread_sd: f32,
    /// The standard deviation of the logarithm of people's sigmas, roughly.
    sigma_sd: f32,
}

/// One person looking at one card.
pub(super) struct Look {
    pub(super) noise: StreamKey,
    pub(super) seat: usize,
    pub(super) card: u8,
    /// The index of the card's food among the deck's sorted names, or `None` in a state that a search has made up,
    /// where a card stands for no particular food.
    pub(super) food: Option<u8>,
    pub(super) levels: [f32; 4],
    /// The person's own errors, in standard deviations.
    pub(super) errors: [f32; 4],
}

impl Population {
    pub(super) fn new(profile: Profile, names: &[String], scales: &[Scale; 4]) -> Self {
        let guessing = |n: usize| profile.nutrient(Nutrient::ALL[n]);
        let errors: [Vec<Option<f64>>; 4] = std::array::from_fn(|n| guessing(n).errors_about(names.iter()));
        let of_food = |food: usize| std::array::from_fn(|n| errors[n][food].map(|error| error as f32));
        let listed: Vec<[Option<f32>; 4]> = (0..names.len()).map(of_food).collect();
        let nutrients: [NutrientModel; 4] =
            std::array::from_fn(|n| NutrientModel::new(guessing(n), &scales[n], listed.iter().map(|errors| errors[n])));
        let sigmas = std::array::from_fn(|n| nutrients[n].sigma(&scales[n]));
        Self { profile, nutrients, listed, sigmas }
    }

    /// The person's guesses, with the typical person's slope and bias taken out.
    #[inline(never)]
    pub(super) fn estimates(&self, look: &Look) -> [f32; 4] {
        let person = PERSON_STREAMS + ((look.seat as u64) << 8);
        let stream = |index: u64| look.noise.stream(index);
        let of_card = stream(SHARED_STREAMS + u64::from(look.card));
        let [slopes, biases, spreads, shared] =
            noise::four_errors([stream(person), stream(person + 1), stream(person + 2), of_card]);
        let listed = look.food.and_then(|food| self.listed.get(usize::from(food)));
        std::array::from_fn(|n| {
            let model = self.nutrients[n];
            let shared = match listed {
                Some(listed) => listed[n].unwrap_or(model.shared * shared[n]),
                None => model.shared_in_deck * shared[n],
            };
            let slope = model.slope_sd * slopes[n];
            let log_spread = model.spread_sd * spreads[n];
            let bias = model.bias_sd * biases[n] * model.bias_factor(log_spread - slope / model.slope);
            let error = libm::expf(log_spread) * (shared + model.spread * look.errors[n]);
            look.levels[n] + (bias + slope * (look.levels[n] - model.centre) + error) / model.slope
        })
    }

    /// The guesses that these estimates come from.
    pub(super) fn guesses(&self, estimates: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|n| {
            let NutrientModel { centre, slope, bias, .. } = self.nutrients[n];
            centre + bias + slope * (estimates[n] - centre)
        })
    }
}

impl NutrientModel {
    fn new(guessing: &Guessing, scale: &Scale, listed: impl ExactSizeIterator<Item = Option<f32>>) -> Self {
        let shared = guessing.shared as f32;
        let foods = listed.len() as f32;
        let squares: f32 = listed.map(|error| error.unwrap_or(shared)).map(|error| error * error).sum();
        Self {
            centre: guessing.centre.map_or(scale.moments().0, |value| libm::log(value + scale.floor()) as f32),
            slope: guessing.slope as f32,
            bias: guessing.bias as f32,
            spread: guessing.spread as f32,
            shared,
            shared_in_deck: (squares / foods).sqrt(),
            slope_sd: guessing.slope_sd as f32,
            bias_sd: guessing.bias_sd as f32,
            spread_sd: guessing.spread_sd as f32,
            sigma_sd: libm::hypot(guessing.spread_sd, guessing.slope_sd / guessing.slope).max(1e-6) as f32,
        }
    }

    /// The factor on a person's bias. `log_sigma` is the logarithm of their sigma divided by the typical sigma.
    ///
    /// Most real people have little bias, and those who guess worst have much. The factor's mean square is 1.
    fn bias_factor(&self, log_sigma: f32) -> f32 {
        let steepness = (BIAS_POWER * self.sigma_sd).min(STEEPEST);
        libm::expf(steepness * (log_sigma / self.sigma_sd - steepness))
    }

    fn sigma(&self, scale: &Scale) -> f32 {
        let square = |number: f32| number * number;
        let (mean, variance) = scale.moments();
        let line = square(self.bias_sd) + square(self.slope_sd) * (variance + square(mean - self.centre));
        let errors = (square(self.spread) + square(self.shared_in_deck)) * libm::expf(2.0 * square(self.spread_sd));
        (line + errors).sqrt() / self.slope
    }
}
