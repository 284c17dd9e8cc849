//! From finished games to totals, and from totals to figures with intervals.

mod interval;
pub(crate) mod outcome;
pub(crate) mod summarise;
pub mod summary;
pub(crate) mod totals;
