//! Means and rates with 95% confidence intervals.
//!
//! A deal is one shuffle of the cards, which may be played several times with the agents in different seats. Those
//! games are not independent, so the deal is the unit of every interval.
//!
//! Three parameters recur. `figure` picks one of a [`Tally`]'s sums, such as the scores or the wins. `t` is the
//! interval's half-width in standard errors, from [`student`]. `claims` is how many intervals must hold together: each
//! is widened by Bonferroni's rule, so that all of them hold in 95% of runs.

use std::cmp::Ordering;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::function::beta::beta_reg;
use statrs::function::gamma::gamma_lr;

use super::outcome::WHOLE_WIN;
use super::summary::Interval;
use super::tally::{Extremes, FigureSums, Tally};

/// An *event* is one occurrence of the thing that is counted, such as a win. Up to this many events, a count gets an
/// exact interval. Beyond that, Wilson's approximation is as good.
const RARE: u64 = 200;

/// With fewer events than this of the rarer outcome, Wilson's interval too often misses the true rate.
const FEW: f64 = 30.0;

impl Tally {
    /// A figure's mean per game.
    pub fn mean(&self, figure: usize) -> Option<f64> {
        (self.n > 0).then(|| self.sums[figure].y as f64 / self.n as f64)
    }

    /// The variance of a figure's mean per game. Deals may differ in their number of games, so the mean is treated as a
    /// ratio of two sums over deals.
    pub fn variance(&self, figure: usize) -> Option<f64> {
        let FigureSums { y, yy, ny, .. } = (self.deals > 1).then(|| self.sums[figure])?;
        let n = i128::from(self.n);
        let nn = i128::from(self.nn);
        // The mean's whole part is subtracted in exact integers, so that no digits cancel in floating point.
        let whole = y / n;
        let fraction = (y % n) as f64 / n as f64;
        let squares = (yy - 2 * whole * ny + whole * whole * nn) as f64;
        let residual = squares - 2.0 * fraction * (ny - whole * nn) as f64 + fraction * fraction * nn as f64;
        let residual = if residual > 1e-14 * squares { residual } else { 0.0 };
        let deals = self.deals as f64;
        Some(residual * deals / (deals - 1.0) / (n as f64 * n as f64))
    }

    /// Student's interval of the mean. It is `None` if every deal gave the same result, since the spread is then
    /// unknown.
    pub fn mean_interval(&self, figure: usize, claims: usize) -> Option<Interval> {
        let (mean, variance) = self.mean_if_varied(figure)?;
        Some(symmetric(mean, variance, student(self.deals - 1, claims)))
    }

    /// A figure's mean and the variance of that mean, unless every deal gave the same result.
    fn mean_if_varied(&self, figure: usize) -> Option<(f64, f64)> {
        self.mean(figure).zip(self.variance(figure).filter(|&variance| variance > 0.0))
    }

    /// The interval of a mean score, or of a difference of scores. The scores may have varied by only a few events,
    /// such as the rare hands in which a strong agent takes points, so the interval allows for the skew of such events.
    pub fn score_interval(&self, figure: usize) -> Option<Interval> {
        let (mean, variance) = self.mean_if_varied(figure)?;
        let t = student(self.deals - 1, 1);
        let plain = symmetric(mean, variance, t);
        let skewed = skewed_interval(mean, variance, self.jump(figure), t);
        Some(hull(with_few_events(plain, mean, variance, self.n as f64, t), skewed))
    }

    /// A measure of skew: how far the highest deal pulls the mean up, minus how far the lowest deal pulls it down.
    /// Where a few large events make all the variance, this is the size of one event. Without skew it is near zero.
    fn jump(&self, figure: usize) -> f64 {
        let FigureSums { y, extremes: Extremes(least, most), .. } = self.sums[figure];
        let typical = y as f64 / self.deals as f64;
        if least < most { (least as f64 + most as f64 - 2.0 * typical) / self.n as f64 } else { 0.0 }
    }

    /// The share of games won or lost, for a figure in which one outright win or loss counts as [`WHOLE_WIN`]. Tied
    /// seats split that amount.
    pub fn rate(&self, figure: usize) -> Option<f64> {
        (self.n > 0).then(|| self.sums[figure].y as f64 / (self.n as f64 * WHOLE_WIN as f64))
    }

    pub fn rate_interval(&self, figure: usize, claims: usize) -> Option<Interval> {
        let rate = self.rate(figure)?;
        let variance = self.variance(figure)? / (WHOLE_WIN * WHOLE_WIN) as f64;
        Some(share_interval(rate, variance, self.n as f64, self.deals as f64, student(self.deals - 1, claims)))
    }
}

/// Student's interval, which reaches equally far on both sides.
fn symmetric(value: f64, variance: f64, t: f64) -> Interval {
    [value - t * variance.sqrt(), value + t * variance.sqrt()]
}

/// Student's interval, made longer on the side towards which the estimate is skewed.
///
/// A sample that has too few of some rare, large results also shows too little spread, so the plain interval falls
/// short on the side of those results. `jump` is how far one such result moves the estimate, with its sign. The longer
/// side reaches as far as the score-test (Wilson) interval for a Poisson count of such results.
pub fn skewed_interval(value: f64, variance: f64, jump: f64, t: f64) -> Interval {
    let reach = |jump: f64| t * (variance + t * t * jump * jump / 4.0).sqrt() + t * t * jump / 2.0;
    [value - reach((-jump).max(0.0)), value + reach(jump.max(0.0))]
}

/// The interval of a `rate`. `chances` is the number of trials, such as games or rounds, in which the event could have
/// happened, and `deals` is the number of independent deals that those trials came from.
///
/// It uses the effective sample size, as Korn and Graubard do: the number of independent games that would give the same
/// `variance`.
pub fn share_interval(rate: f64, variance: f64, chances: f64, deals: f64, t: f64) -> Interval {
    // If the sample shows no variance, each deal counts as one independent game. That is the cautious choice, since a
    // deal's rate cannot vary more than the result of a single game does.
    let games = if variance > 0.0 && rate > 0.0 && rate < 1.0 { rate * (1.0 - rate) / variance } else { deals };
    let rarer = rate.min(1.0 - rate).max(0.0);
    if rarer * games < FEW {
        let [low, high] = clopper_pearson(rarer, games.min(chances), t);
        // Events cluster within deals, and a sample with few events may have met only deals with small clusters. So the
        // upper end allows for deals that are full of events, but too rare to be in the sample. That allowance shrinks
        // to zero as the number of events nears `FEW`.
        let unseen = clopper_pearson(0.0, deals, t)[1] * (1.0 - rarer * games / FEW);
        let high = high.max(unseen);
        return if rate <= 0.5 { [low, high] } else { [1.0 - high, 1.0 - low] };
    }
    with_few_events(wilson(rate, games, t), rate, variance, chances, t).map(|end| end.clamp(0.0, 1.0))
}

/// Widens the interval of a total divided by `chances` (the number of trials), if the total varies by only a few
/// events. An example is the share of wins of an agent that nearly always wins. A count of so few events has a skewed
/// distribution, and the events may raise or lower the total, so both ends are widened.
fn with_few_events(interval: Interval, value: f64, variance: f64, chances: f64, t: f64) -> Interval {
    let events = variance * chances * chances;
    if events >= FEW {
        return interval;
    }
    let plain = t * events.sqrt();
    let [_, skewed] = skewed_interval(0.0, events, 1.0, t);
    // The skew fades as the number of events grows, so the half-width moves from `skewed` to `plain`.
    let reach = (skewed + (plain - skewed) * events / FEW) / chances;
    hull(interval, [value - reach, value + reach])
}

/// Orders intervals from the narrowest to the widest. A missing interval comes last.
pub fn by_width(one: Option<Interval>, other: Option<Interval>) -> Ordering {
    let width = |interval: Option<Interval>| interval.map_or(f64::MAX, |[low, high]| high - low);
    width(one).total_cmp(&width(other))
}

/// The shortest interval that contains both of these.
pub(crate) fn hull(one: Interval, other: Interval) -> Interval {
    [one[0].min(other[0]), one[1].max(other[1])]
}

/// Newcombe's interval for one rate minus another. It combines each rate's own interval with their correlation, so it
/// stays valid for a rate whose events are too few to show its spread.
pub(crate) fn rate_difference(own: (f64, Interval), other: (f64, Interval), correlation: f64) -> Interval {
    let reach = |end: usize| {
        let [own, other] = [own.1[end] - own.0, other.1[1 - end] - other.0].map(f64::abs);
        (own * own + other * other - 2.0 * correlation * own * other).max(0.0).sqrt()
    };
    [own.0 - other.0 - reach(0), own.0 - other.0 + reach(1)]
}

/// Clopper and Pearson's exact interval, for a rate of at most a half. The count of events need not be a whole number.
fn clopper_pearson(rate: f64, games: f64, t: f64) -> Interval {
    let tail = Normal::standard().cdf(-t);
    let events = rate * games;
    // The probability of at least this many events. The library's beta function does not converge for very many games,
    // so the Poisson approximation takes over there.
    let at_least = |events: f64, chance: f64| match games > 10_000.0 {
        true => gamma_lr(events, games * chance),
        false => beta_reg(events, games - events + 1.0, chance),
    };
    let solve = |events: f64, share: f64, range: Interval| {
        let end = bisect(range, |chance| at_least(events, chance) < share);
        // Rounding hides the last digits, which differ between platforms.
        format!("{end:.7e}").parse().unwrap_or(end)
    };
    let low = if events > 0.0 { solve(events, tail, [0.0, rate]) } else { 0.0 };
    let most = ((events + 8.0 * events.sqrt() + 40.0) / games).min(1.0);
    let high = if events < games { solve(events + 1.0, 1.0 - tail, [rate, most]) } else { 1.0 };
    [low.min(rate), high.max(rate)]
}

/// The point in a range at which `holds` turns from true to false.
fn bisect(range: Interval, holds: impl Fn(f64) -> bool) -> f64 {
    let halve = |[low, high]: Interval, _| match f64::midpoint(low, high) {
        middle if holds(middle) => [middle, high],
        middle => [low, middle],
    };
    (0..60).fold(range, halve)[0]
}

/// Wilson's interval of a rate over this many independent games.
fn wilson(rate: f64, games: f64, t: f64) -> Interval {
    let pull = t * t / games;
    let centre = (rate + pull / 2.0) / (1.0 + pull);
    let reach = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
    [(centre - reach).clamp(0.0, rate), (centre + reach).clamp(rate, 1.0)]
}

/// The interval of the probability of something that happened in `count` of this many independent games. It is Clopper
/// and Pearson's exact interval, which holds however rare the event is, or Wilson's for a large count.
pub fn count_interval(count: u64, games: u64, claims: usize) -> Option<Interval> {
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
        return Some(wilson(k / n, n, student(u64::MAX, claims)));
    }
    // The binomial terms are few, and their sum stays exact at a trillion games, where the library's beta function does
    // not converge.
    let at_most = |events: u64, chance: f64| {
        let none = libm::exp(n * libm::log1p(-chance));
        let next = |term: f64, seen: u64| term * (n - seen as f64) / (seen + 1) as f64 * chance / (1.0 - chance);
        (0..events).fold((none, none), |(sum, term), seen| (sum + next(term, seen), next(term, seen))).0
    };
    let solve = |events: u64, share: f64| {
        bisect([0.0, ((k + 8.0 * k.sqrt() + 30.0) / n).min(1.0)], |chance| at_most(events, chance) > share)
    };
    Some([count.checked_sub(1).map_or(0.0, |fewer| solve(fewer, 1.0 - tail)), solve(count, tail)])
}

/// The critical value of Student's t for a two-sided 95% interval, with these degrees of `freedom`. Rounding hides the
/// last digits, which differ between platforms.
pub fn student(freedom: u64, claims: usize) -> f64 {
    let freedom = freedom as f64;
    let quantile = 1.0 - 0.025 / claims.max(1) as f64;
    let normal = Normal::standard().inverse_cdf(quantile);
    let exact = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| freedom < 5000.0).map(|t| t.inverse_cdf(quantile));
    let point = exact.unwrap_or(normal * (1.0 + (normal * normal + 1.0) / (4.0 * freedom)));
    (point * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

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

    /// The exact probability that the interval contains the true rate. Each deal has `seats` games, and scores `base`,
    /// plus `step` with this `chance`.
    fn coverage(deals: u64, chance: f64, base: i64, step: i64, seats: u64) -> f64 {
        let truth = (base as f64 + step as f64 * chance) / (seats as f64 * WHOLE_WIN as f64);
        let covers = |&events: &u64| {
            let deal = |deal: u64| (seats, base + if deal < events { step } else { 0 });
            let [low, high] = tally(&(0..deals).map(deal).collect::<Vec<_>>()).rate_interval(0, 1).unwrap();
            (low..=high).contains(&truth)
        };
        (0..=deals).filter(covers).map(|events| Binomial::new(chance, deals).unwrap().pmf(events)).sum()
    }

    #[test]
    fn rare_and_common_rates_are_covered() {
        for events in [0.05, 0.11, 0.17, 0.5, 1.0, 2.0, 3.0, 5.0, 9.0, 20.0, 30.0, 40.0, 70.0, 100.0] {
            let chance = events / 200.0;
            // The cases are a rare event, which a deal otherwise never scores, and a rare shortfall from a fixed total.
            for (base, step, seats) in [(0, 840, 1), (0, 840, 4), (3360, -840, 4), (3360, -840, 12)] {
                let covered = coverage(200, chance, base, step, seats);
                assert!(covered > 0.935, "{covered} for {events} events of {step} on {base}, in {seats} seats");
                assert!(events < 40.0 || covered < 0.975, "{covered} for {events} events");
            }
        }
    }

    /// The exact share of intervals that hold the truth over 100 deals, where a deal has a small or a large result
    /// with the given chances.
    fn coverage_of_two_sizes(sizes: [(f64, i64); 2], covers: impl Fn(&[i64], f64) -> bool) -> f64 {
        let [(small_chance, small), (large_chance, large)] = sizes;
        let truth = small_chance * small as f64 + large_chance * large as f64;
        let weights = itertools::iproduct!(0..30, 0..30).map(|(smalls, larges)| {
            let mut results = [vec![small; smalls], vec![large; larges]].concat();
            results.resize(100, 0);
            let of_larges = Binomial::new(large_chance, 100).unwrap().pmf(larges as u64);
            let of_smalls = Binomial::new(small_chance / (1.0 - large_chance), 100 - larges as u64).unwrap();
            of_larges * of_smalls.pmf(smalls as u64) * f64::from(covers(&results, truth))
        });
        weights.sum()
    }

    #[test]
    fn rare_events_that_come_in_clusters_are_covered() {
        // The event is a tied round, and a deal has 40 rounds. Most deals with any tie have one tie, and a few have
        // ten.
        let covered = coverage_of_two_sizes([(0.035, 1), (0.015, 10)], |results, truth| {
            let deals: Vec<_> = results.iter().map(|ties| (40, ties * WHOLE_WIN)).collect();
            tally(&deals).rate_interval(0, 1).is_some_and(|[low, high]| (low..=high).contains(&(truth / 40.0)))
        });
        assert!(covered > 0.95, "{covered}");
    }

    #[test]
    fn a_mean_that_rests_on_a_few_events_is_covered() {
        for chance in [0.01, 0.015, 0.025, 0.05] {
            let covered = coverage_of_two_sizes([(chance, 25), (chance, 50)], |results, truth| {
                let deals: Vec<_> = results.iter().map(|&points| (1, points)).collect();
                // A sample with no event gets no interval, and so claims nothing.
                tally(&deals).score_interval(0).is_none_or(|[low, high]| (low..=high).contains(&truth))
            });
            assert!(covered > 0.95, "{covered} at a chance of {chance}");
        }
    }

    #[test]
    fn a_score_that_seldom_falls_short_is_covered() {
        let covered = coverage_of_two_sizes([(0.03, -1), (0.01, -2)], |results, truth| {
            let deals: Vec<_> = results.iter().map(|&shortfall| (1, 3 + shortfall)).collect();
            tally(&deals).score_interval(0).is_none_or(|[low, high]| (low..=high).contains(&(3.0 + truth)))
        });
        assert!(covered > 0.95, "{covered}");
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
        // With no wins in 31 deals, the upper end is the win rate p at which (1 - p)^31 equals 0.020563, the normal
        // tail beyond Student's t. So p = 1 - 0.020563^(1/31).
        assert_close(tally(&[(4, 0); 31]).rate_interval(0, 1), [0.0, 0.117768]);
    }
}
