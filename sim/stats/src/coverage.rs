//! For tests: how often the intervals of many seeded runs hold the true value.
//!
//! `--nocapture` prints each share, and `SALAD_TIMES=10` makes ten times as many runs.

use super::summary::Interval;

/// The seeds of a test that usually makes so many runs.
pub fn seeds(runs: u64) -> std::ops::Range<u64> {
    0..runs * std::env::var("SALAD_TIMES").map_or(1, |times| times.parse().unwrap())
}

/// Each sample is a true value and its interval. A missing interval claims nothing, but most samples must have one.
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

/// Replaces each of the unbiased estimates by the mean of them all, which stands for the true value.
pub fn with_their_mean(estimates: &[(f64, Option<Interval>)]) -> Vec<(f64, Option<Interval>)> {
    let mean = estimates.iter().map(|(estimate, _)| estimate).sum::<f64>() / estimates.len() as f64;
    estimates.iter().map(|&(_, interval)| (mean, interval)).collect()
}
