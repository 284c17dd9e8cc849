//! What every layer needs: errors, text, files, counts and the constants of stored formats.

pub mod count;
mod error;
pub mod files;
pub mod text;
pub mod toml;

pub use self::error::{Cause, Result};
pub use self::error::{Error, ErrorKind, Subject, panic_message};

/// The version of `run.toml`. It rises when an older program could no longer read it.
pub const FORMAT: u32 = 1;

/// Where a run goes unless told otherwise.
pub const RUNS: &str = "results/runs";

/// A run's own copy of its deck.
pub const DECK: &str = "deck.csv";

/// The file in which a run keeps its options.
pub const OPTIONS: &str = "run.toml";

/// Refuses a stored file whose format is newer than the `known` one.
pub fn check_format(format: i64, known: u32) -> Result<()> {
    require!(format >= 1, "{format} is not a format version");
    salad_agents::internal::check_format(format as u64, known.into()).map_err(Error::bad_input)
}

/// Below 2^53, so that it survives JSON readers and spreadsheets that hold numbers as floats.
pub fn fresh_seed() -> Result<u64> {
    let refuse = |cause| Error::failure(format!("cannot draw a seed ({cause}); give --seed")).because(cause);
    Ok(getrandom::u64().map_err(refuse)? >> 11)
}
