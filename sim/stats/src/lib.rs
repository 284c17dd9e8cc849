//! The statistics of simulated games: sums, confidence intervals and summaries. Nothing here knows any game's rules.

pub mod coverage;
pub mod duel;
pub mod evidence;
pub mod interval;
pub mod jackknife;
pub mod linear;
pub mod numbers;
pub mod outcome;
pub mod rating;
pub mod summary;
pub mod tally;
