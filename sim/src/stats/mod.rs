//! Sums, intervals and summaries. Nothing here knows which game it is of.

pub(crate) mod caveat;
pub(crate) mod duel;
pub(crate) mod interval;
pub(crate) mod jackknife;
pub(crate) mod numbers;
pub(crate) mod outcome;
pub mod summary;
pub(crate) mod tally;
