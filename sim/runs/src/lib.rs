//! A run of many games, from the options that the user wrote to the files in its folder.

pub(crate) mod aggregate;
pub mod config;
pub(crate) mod executor;
pub mod migrate;
pub mod plan;
pub mod run;
pub mod store;
