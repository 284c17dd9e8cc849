//! From finished games to totals, and from totals to a summary.

mod balance;
mod habits;
mod pair_counts;
pub(crate) mod summarise;
pub(crate) mod totals;
