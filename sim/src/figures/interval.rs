//! Means and rates with 95% intervals. The games of a deal are not independent, so the deal is the unit.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::outcome::WHOLE_WIN;
use super::summary::Interval;
use super::totals::{Sums, Tally};

impl Tally {
    /// The mean of a figure for each game.
    pub(super) fn mean(&self, figure: usize) -> Option<f64> {
        (self.n > 0).then(|| self.sums[figure].y as f64 / self.n as f64)
    }

    /// The variance of that mean, as a ratio of two sums over deals.
    fn variance(&self, figure: usize) -> Option<f64> {
        let Sums { y, yy, ny } = (self.deals > 1).then_some(self.sums[figure])?;
        let (n, nn) = (i128::from(self.n), i128::from(self.nn));
        // The whole part of the mean comes out in exact integers, so that nothing cancels in floating point.
        let (whole, fraction) = (y / n, (y % n) as f64 / n as f64);
        let squares = (yy - 2 * whole * ny + whole * whole * nn) as f64;
        let residual = squares - 2.0 * fraction * (ny - whole * nn) as f64 + fraction * fraction * nn as f64;
        let residual = if residual > 1e-14 * squares { residual } else { 0.0 };
        let deals = self.deals as f64;
        Some(residual * deals / (deals - 1.0) / (n as f64 * n as f64))
    }

    /// Student's interval. When every deal gave the same result, the sample says nothing of the spread.
    pub(super) fn mean_interval(&self, figure: usize) -> Option<Interval> {
        let variance = self.variance(figure).filter(|&variance| variance > 0.0)?;
        let (mean, reach) = (self.mean(figure)?, student(self.deals - 1) * variance.sqrt());
        Some([mean - reach, mean + reach])
    }

    /// The share of games won or lost.
    pub(super) fn rate(&self, figure: usize) -> Option<f64> {
        (self.n > 0).then(|| self.sums[figure].y as f64 / (self.n as f64 * WHOLE_WIN as f64))
    }

    /// Wilson's interval, at the number of independent games that would give the same variance.
    pub(super) fn rate_interval(&self, figure: usize) -> Option<Interval> {
        let (rate, variance) = (self.rate(figure)?, self.variance(figure)? / (WHOLE_WIN * WHOLE_WIN) as f64);
        // With no spread to go by, each deal counts as one game: no deal can vary more than that.
        let games = if variance > 0.0 { rate * (1.0 - rate) / variance } else { self.deals as f64 };
        let t = student(self.deals - 1);
        let pull = t * t / games;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let reach = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
        Some([(centre - reach).clamp(0.0, rate), (centre + reach).clamp(rate, 1.0)])
    }
}

/// The 97.5% point of Student's t. Rounded, so that no platform's last digit reaches a summary.
fn student(freedom: u64) -> f64 {
    const NORMAL: f64 = 1.959_963_984_540_054;
    let freedom = freedom as f64;
    let exact = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| freedom < 5000.0).map(|t| t.inverse_cdf(0.975));
    let point = exact.unwrap_or(NORMAL * (1.0 + (NORMAL * NORMAL + 1.0) / (4.0 * freedom)));
    (point * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(deals: &[(u64, i64)]) -> Tally {
        let mut tally = Tally::new(1);
        deals.iter().for_each(|&(n, y)| tally.add_deal(n, &[y]));
        tally
    }

    fn assert_close(found: Option<Interval>, expected: Interval) {
        assert!(found.unwrap().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
    }

    #[test]
    fn student_matches_scipy() {
        for (freedom, point) in
            [(1, 12.706205), (2, 4.302653), (30, 2.042272), (4999, 1.960439), (5000, 1.960439), (1 << 40, 1.959964)]
        {
            assert!((student(freedom) - point).abs() < 2e-6, "{freedom}");
        }
    }

    #[test]
    fn means_have_known_intervals() {
        assert_close(tally(&[(1, 5), (1, 5), (1, 8)]).mean_interval(0), [1.697347, 10.302653]);
        // Unequal deals: the mean is 3, and the residuals are -2, 4 and -2.
        assert_close(tally(&[(1, 1), (2, 10), (3, 7)]).mean_interval(0), [3.0 - 4.302653, 3.0 + 4.302653]);
        let far = 2_000_000_000;
        assert_close(
            tally(&[(1, far + 5), (1, far + 5), (1, far + 8)])
                .mean_interval(0)
                .map(|ends| ends.map(|end| end - far as f64)),
            [1.697347, 10.302653],
        );
    }

    #[test]
    fn no_interval_has_zero_width() {
        assert_eq!(tally(&[(4, 885)]).mean_interval(0), None);
        assert_eq!(tally(&[(3, 100), (6, 200), (3, 100)]).mean_interval(0), None);
        assert_eq!(tally(&[(4, 840)]).rate_interval(0), None);
        // Wilson's upper end for no wins is t^2 / (n + t^2).
        assert_close(tally(&[(4, 0); 31]).rate_interval(0), [0.0, 0.118589]);
    }
}
