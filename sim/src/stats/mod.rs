//! Sums, intervals and summaries. Nothing here knows which game it is of.

pub(crate) mod caveat;
#[cfg(test)]
pub(crate) mod coverage;
pub(crate) mod duel;
pub(crate) mod evidence;
pub(crate) mod habit;
pub(crate) mod interval;
pub(crate) mod jackknife;
pub(crate) mod linear;
pub(crate) mod numbers;
pub(crate) mod outcome;
pub(crate) mod rating;
pub mod summary;
pub(crate) mod tally;
mod titles;
