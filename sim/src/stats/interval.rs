//! Means and rates with 95% intervals. The games of a deal are not independent, so the deal is the unit.
//!
//! `claims` is how many intervals must hold together. Each is widened by Bonferroni's rule, so that all do in 95%
//! of runs.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::outcome::WHOLE_WIN;
use super::summary::Interval;
use super::tally::{Sums, Tally};

/// Up to this many events, a count's interval is exact. Beyond, Wilson's is as good.
const RARE: u64 = 200;

impl Tally {
    /// The mean of a figure for each game.
    pub(crate) fn mean(&self, figure: usize) -> Option<f64> {
        (self.n > 0).then(|| self.sums[figure].y as f64 / self.n as f64)
    }

    /// The variance of that mean, as a ratio of two sums over deals.
    pub(crate) fn variance(&self, figure: usize) -> Option<f64> {
        let Sums { y, yy, ny } = (self.deals > 1).then(|| self.sums[figure])?;
        let n = i128::from(self.n);
        let nn = i128::from(self.nn);
        // The whole part of the mean comes out in exact integers, so that nothing cancels in floating point.
        let whole = y / n;
        let fraction = (y % n) as f64 / n as f64;
        let squares = (yy - 2 * whole * ny + whole * whole * nn) as f64;
        let residual = squares - 2.0 * fraction * (ny - whole * nn) as f64 + fraction * fraction * nn as f64;
        let residual = if residual > 1e-14 * squares { residual } else { 0.0 };
        let deals = self.deals as f64;
        Some(residual * deals / (deals - 1.0) / (n as f64 * n as f64))
    }

    /// Student's interval. When every deal gave the same result, the sample says nothing of the spread.
    pub(crate) fn mean_interval(&self, figure: usize, claims: usize) -> Option<Interval> {
        let variance = self.variance(figure).filter(|&variance| variance > 0.0)?;
        let mean = self.mean(figure)?;
        let reach = student(self.deals - 1, claims) * variance.sqrt();
        Some([mean - reach, mean + reach])
    }

    /// The share of games won or lost.
    pub(crate) fn rate(&self, figure: usize) -> Option<f64> {
        (self.n > 0).then(|| self.sums[figure].y as f64 / (self.n as f64 * WHOLE_WIN as f64))
    }

    pub(crate) fn rate_interval(&self, figure: usize, claims: usize) -> Option<Interval> {
        let rate = self.rate(figure)?;
        let variance = self.variance(figure)? / (WHOLE_WIN * WHOLE_WIN) as f64;
        Some(wilson(rate, variance, self.deals as f64, student(self.deals - 1, claims)))
    }
}

/// Wilson's interval, at the number of independent games that would give the same variance.
pub(crate) fn wilson(rate: f64, variance: f64, deals: f64, t: f64) -> Interval {
    // With no spread to go by, each deal counts as one game: no deal can vary more than that.
    let games = if variance > 0.0 && rate > 0.0 && rate < 1.0 { rate * (1.0 - rate) / variance } else { deals };
    let pull = t * t / games;
    let centre = (rate + pull / 2.0) / (1.0 + pull);
    let reach = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
    [(centre - reach).clamp(0.0, rate), (centre + reach).clamp(rate, 1.0)]
}

/// The interval of the chance of something that happened in `count` of so many independent games: Clopper and
/// Pearson's, which holds however rare it is.
pub(crate) fn count_interval(count: u64, games: u64, claims: usize) -> Option<Interval> {
    if games < 2 {
        return None;
    }
    if count > games / 2 {
        return count_interval(games - count, games, claims).map(|[low, high]| [1.0 - high, 1.0 - low]);
    }
    let k = count as f64;
    let n = games as f64;
    let tail = 0.025 / claims as f64;
    if count > RARE {
        return Some(wilson(k / n, 0.0, n, student(u64::MAX, claims)));
    }
    // A sum of so few terms stays exact at a trillion games, where the library's beta function does not converge.
    let at_most = |events: u64, chance: f64| {
        let none = libm::exp(n * libm::log1p(-chance));
        let next = |term: f64, seen: u64| term * (n - seen as f64) / (seen + 1) as f64 * chance / (1.0 - chance);
        (0..events).fold((none, none), |(sum, term), seen| (sum + next(term, seen), next(term, seen))).0
    };
    let solve = |events: u64, share: f64| {
        let halve = |[low, high]: Interval, _| match f64::midpoint(low, high) {
            middle if at_most(events, middle) > share => [middle, high],
            middle => [low, middle],
        };
        (0..60).fold([0.0, ((k + 8.0 * k.sqrt() + 30.0) / n).min(1.0)], halve)[0]
    };
    Some([count.checked_sub(1).map_or(0.0, |fewer| solve(fewer, 1.0 - tail)), solve(count, tail)])
}

/// The two-sided 95% point of Student's t. Rounded, so that no platform's last digit reaches a summary.
pub(crate) fn student(freedom: u64, claims: usize) -> f64 {
    let freedom = freedom as f64;
    let level = 1.0 - 0.025 / claims.max(1) as f64;
    let normal = Normal::standard().inverse_cdf(level);
    let exact = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| freedom < 5000.0).map(|t| t.inverse_cdf(level));
    let point = exact.unwrap_or(normal * (1.0 + (normal * normal + 1.0) / (4.0 * freedom)));
    (point * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(deals: &[(u64, i64)]) -> Tally {
        let mut tally = Tally::default();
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
            assert!((student(freedom, 1) - point).abs() < 2e-6, "{freedom}");
        }
    }

    #[test]
    fn simultaneous_points_match_scipy() {
        for (freedom, claims, point) in [(40, 8, 2.886672), (100_000, 364, 3.813018)] {
            assert!((student(freedom, claims) - point).abs() < 2e-6, "{freedom}");
        }
    }

    #[test]
    fn rare_counts_match_scipy() {
        for (count, games, claims, ends) in [
            (0, 200_000, 1, [0.0, 1.8444227e-05]),
            (4, 200_000, 1, [5.4493529e-06, 5.1207144e-05]),
            (3, 10, 1, [6.6739511e-02, 6.5245285e-01]),
            (10, 10, 1, [6.9150289e-01, 1.0]),
            (200, 5_000, 60, [3.1356241e-02, 5.0094870e-02]),
            (201, 100_000, 1, [1.7419415e-03, 2.3075666e-03]),
            (7, 1_000_000_000_000, 1, [2.8143631e-12, 1.4422675e-11]),
        ] {
            let found = count_interval(count, games, claims).unwrap();
            let near = |(found, wanted): (&f64, f64)| {
                (found - wanted).abs() <= wanted * if count == 201 { 1e-2 } else { 1e-6 }
            };
            assert!(found.iter().zip(ends).all(near), "{count} of {games}: {found:?}");
        }
    }

    #[test]
    fn means_have_known_intervals() {
        assert_close(tally(&[(1, 5), (1, 5), (1, 8)]).mean_interval(0, 1), [1.697347, 10.302653]);
        // Unequal deals: the mean is 3, and the residuals are -2, 4 and -2.
        assert_close(tally(&[(1, 1), (2, 10), (3, 7)]).mean_interval(0, 1), [3.0 - 4.302653, 3.0 + 4.302653]);
        let far = 2_000_000_000;
        assert_close(
            tally(&[(1, far + 5), (1, far + 5), (1, far + 8)])
                .mean_interval(0, 1)
                .map(|ends| ends.map(|end| end - far as f64)),
            [1.697347, 10.302653],
        );
    }

    #[test]
    fn no_interval_has_zero_width() {
        assert_eq!(tally(&[(4, 885)]).mean_interval(0, 1), None);
        assert_eq!(tally(&[(3, 100), (6, 200), (3, 100)]).mean_interval(0, 1), None);
        assert_eq!(tally(&[(4, 840)]).rate_interval(0, 1), None);
        // Wilson's upper end for no wins is t^2 / (n + t^2).
        assert_close(tally(&[(4, 0); 31]).rate_interval(0, 1), [0.0, 0.118589]);
    }
}
