//! The options that only `salad tune` takes, as the user wrote them.

use std::path::PathBuf;

use super::grid::Axis;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TuneOptions {
    pub target: Vec<String>,
    pub keep: Vec<String>,
    pub tolerance: Option<f64>,
    pub candidates: Option<u64>,
    /// How many of the table's foods make the deck.
    pub pick: Option<usize>,
    /// The settings that each candidate rule set is played in, such as several numbers of players.
    pub across: Vec<Axis>,
    /// The agents that play the best rules again at the end.
    pub check: Vec<String>,
    /// The config file that named those agents, if any.
    pub check_file: Option<PathBuf>,
    pub check_games: Option<u64>,
}

impl TuneOptions {
    pub(super) const KEYS: [&str; 8] =
        ["target", "keep", "tolerance", "candidates", "pick", "across", "check", "check_games"];
}
