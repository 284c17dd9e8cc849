//! From finished games to totals, and from totals to figures with intervals.

pub(crate) mod balance;
pub(crate) mod catalogue;
pub(crate) mod duel;
pub(crate) mod interval;
pub(crate) mod outcome;
pub(crate) mod summarise;
pub mod summary;
mod tally;
pub(crate) mod tidy;
pub(crate) mod totals;
