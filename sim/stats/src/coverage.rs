//! Helps tests to measure coverage: how often the 95% intervals of many seeded runs contain the true value.
//!
//! `--nocapture` prints each share, and `SALAD_TIMES=10` makes ten times as many runs.

use super::summary::Interval;

/// The seeds for a test that makes this many `runs`, or a multiple of them if `SALAD_TIMES` is set.
pub fn seeds(runs: u64) -> std::ops::Range<u64> {
    0..runs * std::env::var("SALAD_TIMES").map_or(1, |times| times.parse().unwrap())
}

/// Asserts that about 95% of the intervals, or more, contain their true value. Each sample is a true value and its
/// interval. A missing interval claims nothing, but at least half of the samples must have one.
pub fn assert_covers(name: &str, samples: &[(f64, Option<Interval>)]) {
    let holds =
        |&(truth, interval): &(f64, Option<Interval>)| interval.map(|[low, high]| (low..=high).contains(&truth));
    let verdicts: Vec<bool> = samples.iter().filter_map(holds).collect();
    let (covered, given) = (verdicts.iter().filter(|&&holds| holds).count(), verdicts.len());
    println!("coverage, {name}: {covered} of {given}");
    // Intervals that cover exactly 95% fall this far short about once in 700 tests.
    let least = 0.95 - 3.0 * (0.95 * 0.05 / given as f64).sqrt();
    assert!(2 * given >= samples.len() && covered as f64 >= least * given as f64, "{name}: {covered} of {given}");
}

/// Makes samples for [`assert_covers`] from estimates whose true value is unknown. The estimates are unbiased, so their
/// mean stands in for the true value.
pub fn with_their_mean(estimates: &[(f64, Option<Interval>)]) -> Vec<(f64, Option<Interval>)> {
    let mean = estimates.iter().map(|(estimate, _)| estimate).sum::<f64>() / estimates.len() as f64;
    estimates.iter().map(|&(_, interval)| (mean, interval)).collect()
}
