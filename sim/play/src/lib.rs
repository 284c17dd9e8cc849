//! Plays the three games: what is known of each game, the agents that fill its seats, one game a move at a time, and
//! many games in step for a learner.

pub mod bots;
pub mod environment;
pub mod games;
pub mod roster;
pub mod session;
pub mod spec;
