//! The options that only `salad tune` takes, as the user wrote them.

use std::path::PathBuf;

use super::grid::Axis;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TuneOptions {
    pub(crate) target: Vec<String>,
    pub(crate) keep: Vec<String>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) candidates: Option<u64>,
    /// How many of the table's foods make the deck.
    pub(crate) pick: Option<usize>,
    /// The settings that each candidate is played in.
    pub(crate) across: Vec<Axis>,
    /// The agents that play the pick again, and the file that named them.
    pub(crate) check: Vec<String>,
    pub(crate) check_file: Option<PathBuf>,
    pub(crate) check_games: Option<u64>,
}

impl TuneOptions {
    pub(super) const KEYS: [&str; 8] =
        ["target", "keep", "tolerance", "candidates", "pick", "across", "check", "check_games"];
}
