//! Jobs that are built from many simulated games: checking and tuning rules, scoring an agent on the benchmark, describing an
//! agent's strategy, fitting a model to people's guesses about foods, recording data sets, and planning a network's training.

pub mod benchmark;
pub mod check;
pub mod competence;
pub mod experiment;
pub mod fit;
pub mod record;
pub mod strategy;
pub mod training;
pub mod tune;
