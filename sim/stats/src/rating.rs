//! Rates agents on the Elo scale, by fitting Bradley and Terry's model to how often each finished ahead of each other.
//!
//! A lead of 400 points means odds of ten to one of finishing ahead.

use std::f64::consts::LN_10;

use ndarray::Array2;

use super::linear::{Cholesky, dot};

/// Converts a natural logarithm of odds to Elo points.
const ELO: f64 = 400.0 / LN_10;

/// An *upset* is a game in which the weaker agent finishes ahead. A rating that rests on fewer upsets than this is less
/// certain than the scatter of the results suggests.
const FEW: f64 = 30.0;

pub struct Ratings {
    /// Each agent's strength in log odds. The strengths have a mean of 0.
    strengths: Vec<f64>,
    /// The Fisher information of the strengths, whose inverse is their covariance.
    information: Cholesky,
}

impl Ratings {
    /// `ahead[[a, b]]` counts how often `a` finished ahead of `b`. Returns `None` unless every agent has met another.
    pub fn fit(mut ahead: Array2<f64>) -> Option<Self> {
        let agents = ahead.nrows();
        (0..agents).all(|agent| ahead.row(agent).sum() + ahead.column(agent).sum() > 0.0).then_some(())?;
        // Each agent gets one imaginary tie, spread over its opponents. An agent that was never ahead then still has a
        // finite rating.
        ahead += 0.5 / (agents - 1) as f64;
        let mut strengths = vec![0.0; agents];
        // Newton's method, with steps of at most 1.
        for _ in 0..200 {
            let (slope, information) = derivatives(&ahead, &strengths);
            let step = information.solve(&slope);
            let longest = step.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
            strengths.iter_mut().zip(step).for_each(|(strength, step)| *strength += step / longest.max(1.0));
            if longest < 1e-9 {
                break;
            }
        }
        Some(Self { information: derivatives(&ahead, &strengths).1, strengths })
    }

    /// A weighted sum of the ratings, such as one agent's minus another's. The weights add up to 0.
    ///
    /// Also returns the smallest variance that the sum's interval may use, which is 0 unless the sum rests on few
    /// upsets.
    pub fn contrast(&self, weights: &[f64]) -> (f64, f64) {
        let variance = dot(weights, &self.information.solve(weights));
        (ELO * dot(weights, &self.strengths), if variance > 1.0 / FEW { ELO * ELO * variance } else { 0.0 })
    }
}

/// The gradient of the log likelihood, and its negative Hessian.
fn derivatives(ahead: &Array2<f64>, strengths: &[f64]) -> (Vec<f64>, Cholesky) {
    let mut slope = vec![0.0; strengths.len()];
    // Adding 1 to every entry holds the mean strength at 0. The likelihood alone leaves that mean free.
    let mut information = Array2::ones(ahead.dim());
    for ((own, other), &count) in ahead.indexed_iter().filter(|((own, other), _)| own != other) {
        let games = count + ahead[[other, own]];
        let chance = 1.0 / (1.0 + libm::exp(strengths[other] - strengths[own]));
        let weight = games * chance * (1.0 - chance);
        slope[own] += count - games * chance;
        information[[own, own]] += weight;
        information[[own, other]] -= weight;
    }
    (slope, Cholesky::new(information))
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn ten_to_one_is_four_hundred_points() {
        let ratings = Ratings::fit(array![[0.0, 1e7, 1e8], [1e6, 0.0, 1e7], [1e6, 1e6, 0.0]]).unwrap();
        let (gap, least_variance) = ratings.contrast(&[1.0, 0.0, -1.0]);
        assert!((gap - 800.0).abs() < 0.01 && least_variance == 0.0, "{gap}");
    }

    #[test]
    fn an_agent_that_is_never_ahead_is_far_behind_by_an_unsure_amount() {
        let ratings = Ratings::fit(array![[0.0, 500.0, 1e3], [500.0, 0.0, 1e3], [0.0, 0.0, 0.0]]).unwrap();
        let (gap, least_variance) = ratings.contrast(&[1.0, 0.0, -1.0]);
        assert!((1000.0..2000.0).contains(&gap) && least_variance > 200.0 * 200.0, "{gap} {least_variance}");
        assert!(Ratings::fit(array![[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 0.0]]).is_none());
    }
}
