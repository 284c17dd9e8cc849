//! From what the user wrote to a run that is ready to play.

pub(crate) mod cell;
mod checks;
pub(crate) mod config;
pub(crate) mod count;
pub(crate) mod entrant;
pub(crate) mod file;
pub(crate) mod grid;
pub(crate) mod handicap;
mod keywords;
pub(crate) mod lessons;
pub(crate) mod plan;
pub(crate) mod resolved;
pub(crate) mod rules;
pub(crate) mod schedule;
pub(crate) mod shard;
mod shelf;
pub(crate) mod spec;
pub(crate) mod versions;
