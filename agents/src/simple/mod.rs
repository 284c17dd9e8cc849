//! The agents that neither search nor learn.

pub(crate) mod heuristic;
pub(crate) mod naive;
mod random;
pub(crate) mod simplified;
pub(crate) mod style;

pub use self::heuristic::Heuristic;
pub use self::naive::Naive;
pub use self::random::Random;
