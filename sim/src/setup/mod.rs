//! From what the user asked for to a checked plan. Every bad input is caught here, before any work.

pub(crate) mod config;
pub(crate) mod count;
pub(crate) mod deck;
pub(crate) mod entrant;
pub(crate) mod file;
pub(crate) mod plan;
pub(crate) mod rules;
pub(crate) mod schedule;
pub(crate) mod spec;
