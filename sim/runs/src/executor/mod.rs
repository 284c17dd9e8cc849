//! Playing a plan: threads claim chunks of it, and their results are written in order.
//!
//! A **unit** is one deal in one cell, with its rotations. Units are numbered by deal and then by cell, as games are.

pub mod pool;
mod queue;
pub mod rows;
pub(crate) mod worker;

pub(crate) use self::queue::Sink;
