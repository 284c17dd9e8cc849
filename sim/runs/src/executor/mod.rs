//! Plays the games that a run has planned. Each thread claims a *chunk* of consecutive units at a time, and the chunks'
//! results are written in order.
//!
//! A *cell* is one setting of a run, such as one combination of rules and number of players. A *unit* is one deal
//! (shuffle of the cards) in one cell, with a game for each rotation of the agents round the table. Units and games are
//! both numbered by deal and then by cell: deal 0 in every cell comes before deal 1 in any cell.

pub(crate) mod cells;
pub(crate) mod pool;
mod queue;
pub(crate) mod rows;
pub(crate) mod worker;
