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

#![warn(missing_docs)]

mod fuzz;

pub use ndarray;
pub use salad_agents as agents;
#[cfg(feature = "charts")]
pub use salad_app::report::report;
pub use salad_base::{Error, ErrorKind, Subject};
pub use salad_engine as engine;
/// # Example
///
/// ```
/// let mut rules = salad::engine::tricks::Rules::default();
/// rules.slough = 0;
/// salad::Run::new(salad::Config::tournament("tricks").rules(&rules)?)?;
/// # Ok::<(), salad::Error>(())
/// ```
pub use salad_runs::config::Config;
pub use salad_runs::config::Figures;
/// # Example
///
/// ```
/// use salad::engine::{Game, tricks::Tricks};
/// use salad::{Config, Replay, Run};
///
/// let run = tempfile::tempdir()?;
/// Run::new(Config::tournament("tricks").games(10).out(run.path()))?.play()?;
/// let replay = Replay::<Tricks>::open(&run, &Config::of_run(&run)?, 7)?;
/// let mut state = replay.start().clone();
/// for &step in replay.moves() {
///     replay.game().play(&mut state, step)?;
/// }
/// assert_eq!(replay.game().turn(&state), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub use salad_runs::run::replay::Replay;
pub use salad_runs::run::{Progress, Run};
pub use salad_stats::summary::{self, Summary};
/// # Example
///
/// ```
/// let reading = salad::DeckOptions::default().read("../configs/decks/foods-with-meat.csv")?;
/// let config = salad::Config::tournament("master").foods(&reading.deck()?);
/// # Ok::<(), salad::Error>(())
/// ```
pub use salad_tables::decks::DeckOptions;
pub use salad_tables::decks::{Decimal, DeckReading};
pub use serde_json;

/// Thousands of games for a learner to step together, on rayon, into arrays that the caller owns.
///
/// ```
/// use salad::engine::tricks::{Rules, Tricks};
/// use salad::environment::Environment;
///
/// let mut games = Environment::new(Tricks::new(&Rules::default(), 4)?, 256)?;
/// let mut arrays = games.arrays();
/// games.reset(7, arrays.view_mut())?;
/// for _ in 0..500 {
///     let first_legal = arrays.masks.rows().into_iter().map(|mask| mask.iter().take_while(|legal| !**legal).count());
///     games.step(&first_legal.collect::<Vec<_>>(), arrays.view_mut())?;
/// }
/// assert!(arrays.rewards.iter().any(|&reward| reward < 0.0));
/// # Ok::<(), salad::Error>(())
/// ```
pub mod environment {
    pub use salad_play::environment::{Arrays, ArraysMut, Environment};
}

/// For this project's own programs. Not part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::fuzz::fuzz;
    #[cfg(feature = "cli")]
    pub use salad_app::cli::{INTERRUPTED, Stop, bulk_config, exit_status, main, print, tell, train_plan};
    pub use salad_base::files::{Existing, write as write_file};
    pub use salad_base::panic_message;
    pub use salad_base::text::{from_cell, grouped, shell_line};
    pub use salad_play::environment::{Autoreset, Batch, BatchOptions, History, Opponent, Outputs, legal_actions};
    pub use salad_play::games::{Method, SimGame, for_game, names as game_names};
    pub use salad_play::session::asking::decide;
    pub use salad_runs::config::keywords::from_keywords;
    pub use salad_runs::config::training::{Decks, Device, PlayoutPolicy};
    pub use salad_runs::plan::entrant::{check_agent, named_model};
    pub use salad_runs::plan::env_spec::EnvSpec;
    pub use salad_runs::store::{check_free, setting};
    pub use salad_studies::competence::Competence;
    pub use salad_studies::record::record;
    pub use salad_studies::training::{Point, RoundStats, Store, TrainPlan};
}
