//! Runs games of Salad and Salad Master in bulk, and makes sense of them.
//!
//! A [`Config`] says what to play. A [`Run`] checks it, plays it on every core and returns a [`Summary`].
//! The same seed gives the same results on any number of threads.
//!
//! ```
//! use salad::{Config, Run, Summary};
//!
//! let config = Config::tournament("tricks").agents(["heuristic", "random"]).games(400).seed(1);
//! let Summary::Tournament(results) = Run::new(config)?.play()? else { unreachable!() };
//! assert!(results.agents[0].standing.mean < results.agents[1].standing.mean);
//! # Ok::<(), salad::Error>(())
//! ```

mod bots;
mod cli;
mod decks;
pub mod environment;
mod error;
mod figures;
mod files;
mod folder;
mod games;
mod numbers;
mod play;
mod probe;
mod report;
mod run;
mod setup;
mod text;
mod told;
mod training;

pub use error::{Error, ErrorKind};
pub use figures::summary::{self, Summary};
pub use ndarray;
pub use report::report;
pub use run::{Progress, Run};
pub use salad_agents as agents;
pub use salad_engine as engine;
pub use serde_json;
pub use setup::config::{Config, Figures};

/// For this project's own programs. Not part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{INTERRUPTED, Stop, bulk_config, course, exit_status, main, print, tell};
    pub use crate::folder::check_free;
    pub use crate::probe::probe;
    pub use crate::setup::lessons::{Lesson, Lessons};
    pub use crate::text::{from_cell, grouped, shell_line};
    pub use crate::told::Shown;
    pub use crate::training::{Course, Decks, Device, Method, Point, Recipe, Store};
}
