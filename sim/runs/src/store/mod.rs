//! The files of a run: its options, its games, its checkpoint and its results.

pub(crate) mod checkpoint;
pub mod figures_csv;
mod folder;
pub(crate) mod games;
pub(crate) mod inspect;
pub mod journal;
pub(crate) mod lines;
pub(crate) mod lock;
pub(crate) mod moves;
mod options;
mod resaved;
pub(crate) mod stream;
pub(crate) mod writer;

use std::path::Path;

pub use salad_base::OPTIONS;
use salad_base::Result;

use self::folder::check_unused;
pub use self::folder::{Folder, NewRun};
use self::lock::Lock;
pub use self::options::{changed_option, fingerprint, saved_options};
use crate::migrate;
use crate::plan::description::describe;

pub const GAMES: &str = "games.csv";
pub const SUMMARY: &str = "summary.json";
pub const FIGURES: &str = "figures.csv";
pub const CHECKPOINT: &str = "checkpoint.json";
pub const REPORT: &str = "report.html";

/// A file that a run starts from and keeps a copy of, such as a deck: its path in the run's folder, and its content.
pub type InputFile = (String, Vec<u8>);

/// One line that says who played in a stored run, what they knew, the deck and the changed rules.
pub fn setting(folder: &Path) -> Result<String> {
    let mut options = saved_options(folder)?;
    migrate::name_deck(&mut options, folder);
    Ok(describe(&options))
}

/// Refuses a folder and a log that a new run would refuse, for a caller that would learn of it only much later.
pub fn check_free(folder: Option<&Path>, log: Option<&Path>) -> Result<()> {
    folder.map_or(Ok(()), |folder| check_unused(folder, &[])).and(log.map_or(Ok(()), stream::check_new_log))
}

/// Whether a process was killed here before it had set its run up. What it wrote is then of no use.
pub(crate) fn is_unfinished(folder: &Path) -> bool {
    Lock::marks_a_start(folder) && !folder.join(OPTIONS).exists()
}

/// Whether a folder holds a run that has played all of its games.
pub fn is_complete(folder: &Path) -> bool {
    folder.join(SUMMARY).exists()
}

/// A name for a new run: the time, and the game.
pub fn stamp(game: &str) -> String {
    format!("{}-{game}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S"))
}
