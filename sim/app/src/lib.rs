//! What people see: the results of a run as text or as a web page, the command line, and the table in a browser.

// Parts of `document` and `report` are called only by the command line or the web server.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
pub mod cli;
mod document;
pub mod report;
#[cfg(feature = "serve")]
mod serve;
