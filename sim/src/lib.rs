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

// Much of the library has the command as its only caller.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

mod aggregate;
mod base;
mod bots;
#[cfg(feature = "cli")]
mod cli;
mod config;
mod decks;
pub mod environment;
mod executor;
mod experiment;
mod fit;
mod fuzz;
mod games;
mod migrate;
mod plan;
mod profiles;
mod record;
#[cfg(feature = "charts")]
mod report;
mod roster;
mod run;
#[cfg(feature = "serve")]
mod serve;
mod session;
mod spec;
mod stats;
mod store;
mod strategy;
mod training;
mod tune;

pub use base::{Error, ErrorKind, Subject};
pub use config::{Config, Figures};
pub use decks::{Decimal, DeckOptions, DeckReading};
pub use ndarray;
#[cfg(feature = "charts")]
pub use report::report;
pub use run::replay::Replay;
pub use run::{Progress, Run};
pub use salad_agents as agents;
pub use salad_engine as engine;
pub use serde_json;
pub use stats::summary::{self, Summary};

/// For this project's own programs. Not part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::base::files::{Existing, write as write_file};
    pub use crate::base::panic_message;
    pub use crate::base::text::{from_cell, grouped, shell_line};
    #[cfg(feature = "cli")]
    pub use crate::cli::{INTERRUPTED, Stop, bulk_config, exit_status, main, print, tell, train_plan};
    pub use crate::config::training::{Decks, Device, Playouts, Recipe};
    pub use crate::environment::batch::{Autoreset, Batch, BatchOptions, History, Opponent, Outputs};
    pub use crate::fuzz::fuzz;
    pub use crate::games::{Method, SimGame, for_game, names as game_names, no_such_game};
    pub use crate::plan::entrant::{check_agent, named_model};
    pub use crate::plan::env_spec::EnvSpec;
    pub use crate::record::record;
    pub use crate::session::state::{GameState, render};
    pub use crate::store::{check_free, setting};
    pub use crate::training::{Point, Round, Store, TrainPlan};
}
