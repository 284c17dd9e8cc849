//! Jobs that are built on runs: tuning rules, describing a strategy, fitting people, recording and training.

pub mod experiment;
pub mod fit;
pub mod record;
pub mod strategy;
pub mod training;
pub mod tune;
