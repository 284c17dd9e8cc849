//! Adds finished games up into totals, and turns the totals into a summary.

mod balance;
mod habits;
mod pair_counts;
pub(crate) mod summarise;
pub(crate) mod totals;
