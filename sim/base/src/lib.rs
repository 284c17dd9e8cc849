//! What every crate of `salad` needs: errors, text, safe file writing, and the names of a run's files.
//!
//! A run is one batch of simulated games, stored in a folder of its own.

pub mod count;
mod error;
pub mod files;
pub mod text;
pub mod toml;

pub use self::error::{Cause, Error, ErrorKind, Result, Subject, panic_message};

/// The format version of `run.toml`. Raise it when an older program could no longer read the file.
pub const FORMAT: u32 = 1;

/// The default folder in which runs are stored.
pub const RUNS: &str = "results/runs";

/// The file in which a run keeps its own copy of its deck.
pub const DECK: &str = "deck.csv";

/// The file in which a run keeps its options.
pub const OPTIONS: &str = "run.toml";

/// Refuses a stored file whose format is newer than the `known` one.
pub fn check_format(format: i64, known: u32) -> Result<()> {
    require!(format >= 1, "{format} is not a format version");
    salad_agents::internal::check_format(format as u64, known.into()).map_err(Error::bad_input)
}

/// A random seed. It is below 2^53, so that it survives JSON readers and spreadsheets that hold numbers as floats.
pub fn fresh_seed() -> Result<u64> {
    let refuse = |cause| Error::failure(format!("cannot draw a seed ({cause}); give --seed")).because(cause);
    Ok(getrandom::u64().map_err(refuse)? >> 11)
}
