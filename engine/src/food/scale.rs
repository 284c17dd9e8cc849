//! One nutrient's values across a deck.

use super::MAX_FOODS;
use super::encoding::LIMIT;

/// The sorted values of one nutrient. Every seat knows them, but not which food has which.
///
/// A **place** is an index into the distinct values. Seats guess a value's **log value**, `ln(value + floor)`, which
/// the methods call its `level`.
#[derive(Clone, Debug)]
pub struct Scale {
    values: Vec<f64>,
    pub(super) levels: [f32; MAX_FOODS],
    pub(super) copies: [u8; MAX_FOODS],
    z_quantiles: [f32; 16],
    floor: f64,
    mean: f32,
    variance: f32,
    /// One over the standard deviation of the log values, or 0 if all foods are alike.
    inverse_sd: f32,
}

/// The [`Scale::floor`] of these values, which are sorted.
pub fn floor_of(values: &[f64]) -> f64 {
    let positive = &values[values.partition_point(|&value| value <= 0.0)..];
    match positive.len() {
        0 => 1.0,
        count => (f64::midpoint(positive[(count - 1) / 2], positive[count / 2]) / 10.0).max(f64::MIN_POSITIVE),
    }
}

impl Scale {
    pub(super) fn new(mut all: Vec<f64>) -> Self {
        all.sort_by(f64::total_cmp);
        let floor = floor_of(&all);
        let level = |value: f64| libm::log(value + floor);
        let mean = all.iter().map(|&value| level(value)).sum::<f64>() / all.len() as f64;
        let variance =
            all.iter().map(|&value| (level(value) - mean) * (level(value) - mean)).sum::<f64>() / all.len() as f64;

        let mut values = Vec::new();
        let mut levels = Vec::<f32>::new();
        let mut copies = [0; MAX_FOODS];
        for (equals, copies) in all.chunk_by(|a, b| a == b).zip(&mut copies) {
            values.push(equals[0]);
            // Rounding could give two close values the same log value. They are kept apart, so that a seat with perfect
            // knowledge can order any two foods.
            let lowest = levels.last().map_or(f32::MIN, |last| last.next_up().max(last + 1e-7));
            levels.push((level(equals[0]) as f32).max(lowest));
            *copies = equals.len() as u8;
        }
        let levels = std::array::from_fn(|place| levels.get(place).copied().unwrap_or(0.0));
        let [mean, variance] = [mean as f32, variance as f32];
        let inverse_sd = if variance > 1e-12 { 1.0 / variance.sqrt() } else { 0.0 };
        let mut scale = Self { values, levels, copies, z_quantiles: [0.0; 16], floor, mean, variance, inverse_sd };
        let quantiles = std::array::from_fn(|part| all.get((2 * part + 1) * all.len() / 32));
        scale.z_quantiles = quantiles.map(|value| scale.z_score(value.map_or(0.0, |&value| level(value) as f32)));
        scale
    }

    pub(super) fn place(&self, value: f64) -> u8 {
        self.values.partition_point(|&other| other < value) as u8
    }

    /// The distinct values, ascending.
    #[inline(always)]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The log value of each distinct value.
    #[inline(always)]
    pub fn levels(&self) -> &[f32] {
        &self.levels[..self.values.len()]
    }

    /// How many foods have each value.
    #[inline(always)]
    pub fn copies(&self) -> &[u8] {
        &self.copies[..self.values.len()]
    }

    /// What is added to a value before its logarithm is taken, so that a value of 0 has a finite logarithm. It is a
    /// tenth of the median of the values above zero, or 1 if there are none.
    #[inline]
    pub fn floor(&self) -> f64 {
        self.floor
    }

    /// The mean and the variance of the foods' log values.
    #[inline(always)]
    pub fn moments(&self) -> (f32, f32) {
        (self.mean, self.variance)
    }

    /// A log value as networks see it: in standard deviations from the deck's mean, from -5 to 5.
    #[inline(always)]
    pub(crate) fn z_score(&self, level: f32) -> f32 {
        ((level - self.mean) * self.inverse_sd).clamp(-LIMIT, LIMIT)
    }

    /// The z-score of each place, repeated as often as `copies` says for that place.
    #[inline(always)]
    pub fn z_scores_of(&self, copies: &[u8]) -> impl Iterator<Item = f32> {
        let places = self.levels().iter().zip(copies);
        places.flat_map(|(&level, &copies)| std::iter::repeat_n(self.z_score(level), copies.into()))
    }

    /// The z-scores at the middles of sixteen equal parts of the sorted deck.
    #[inline(always)]
    pub fn z_quantiles(&self) -> &[f32; 16] {
        &self.z_quantiles
    }

    /// The error `sigma` of a seat's guesses in standard deviations of the deck, up to 5. A seat without guesses has 5.
    #[inline(always)]
    pub fn z_noise(&self, sigma: Option<f32>) -> f32 {
        sigma.map_or(LIMIT, |sigma| (sigma * self.inverse_sd).min(LIMIT))
    }
}
