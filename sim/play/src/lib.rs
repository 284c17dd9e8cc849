//! Plays the three games, one at a time or in batches.
//!
//! `games` has what the rest of the program needs to know about each game. `roster`, `spec` and `bots` build agents
//! from the text that users write. `session` plays one game a move at a time, and `environment` steps many for a
//! learner.

pub mod bots;
pub mod environment;
pub mod games;
pub mod roster;
pub mod session;
pub mod spec;
