//! Plays a plan: threads claim chunks of it, and their results are written in order.
//!
//! A *cell* is one setting of a run. A *unit* is one deal in one cell, with a game for each rotation of the agents
//! round the table. Units are numbered by deal and then by cell, as games are.

pub(crate) mod pool;
mod queue;
pub(crate) mod rows;
pub(crate) mod worker;

pub(crate) use self::queue::Sink;
