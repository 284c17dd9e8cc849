//! What people see: reports, the command line and the web table.

// Parts of a report have the web table as their only caller.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
pub mod cli;
pub mod report;
#[cfg(feature = "serve")]
mod serve;
