//! `checkpoint.json`: a point that a run can go on from.

use salad_base::text::sha256;
use salad_base::{Cause, Error, Result, check_format};
use salad_engine::food::Deck;
use serde::{Deserialize, Serialize};
use toml::Table;

use super::inspect::Expected;
use crate::aggregate::totals::Totals;

/// Format 1 has its balance counters by position, and no hashes of the run's files.
const FORMAT: u32 = 2;

/// The run's files begin with this content, and play goes on from `next_cell` of `next_deal`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    format: u32,
    /// Of the file with this field empty. Totals that pass it have the shapes that the run gave them.
    sha256: String,
    /// The [`fingerprint`] of the run.
    pub options: String,
    pub(crate) next_deal: u64,
    #[serde(default)]
    next_cell: u64,
    pub(crate) games_csv_bytes: Option<u64>,
    pub(crate) games_csv_crc32: Option<u32>,
    /// Once the run is complete.
    pub(crate) figures_csv_crc32: Option<u32>,
    pub log: Option<LogMark>,
    /// By cell.
    pub(crate) totals: Vec<Totals>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogMark {
    pub path: String,
    pub bytes: u64,
    pub(crate) crc32: Option<u32>,
    /// The hash by which it is known at a glance, once it has a line.
    pub(crate) first_line: Option<String>,
    /// For a log outside the run's folder, where that folder was. A copy of the folder leaves the log alone.
    pub owner: Option<String>,
}

impl Checkpoint {
    pub fn new(options: String, next_deal: u64, totals: Vec<Totals>) -> Self {
        Self { options, next_deal, totals, ..Self::default() }
    }

    pub fn cells(&self) -> u64 {
        self.totals.len() as u64
    }

    pub(crate) fn next_unit(&self) -> u64 {
        self.next_deal * self.cells() + self.next_cell
    }

    pub(super) fn set_next_unit(&mut self, unit: u64) {
        self.next_deal = unit / self.cells();
        self.next_cell = unit % self.cells();
    }

    /// What `games.csv` should hold, in a run that starts at this game.
    pub(crate) fn expected_games<'a>(&self, first_game: u64, header: &'a [u8]) -> Expected<'a> {
        let bytes = self.games_csv_bytes.unwrap_or(header.len() as u64);
        Expected { header: Some(header), ..self.expected(first_game, bytes, self.games_csv_crc32) }
    }

    pub(crate) fn expected_log(&self, first_game: u64, mark: &LogMark) -> Expected<'static> {
        self.expected(first_game, mark.bytes, mark.crc32)
    }

    fn expected(&self, first_game: u64, bytes: u64, crc32: Option<u32>) -> Expected<'static> {
        Expected {
            header: None,
            bytes,
            crc32,
            games: first_game..first_game + self.games(),
            rows: self.totals.iter().map(Totals::seats_filled).sum(),
            scores: self.totals.iter().map(Totals::sum_of_scores).sum(),
        }
    }

    pub fn games(&self) -> u64 {
        self.totals.iter().map(|totals| totals.games).sum()
    }

    pub(super) fn into_text(mut self) -> Result<String> {
        self.format = FORMAT;
        self.sha256.clear();
        let text = serde_json::to_string(&self).map_err(Error::failed)?;
        Ok(text.replacen("\"\"", &format!("\"{}\"", sha256(text.as_bytes())), 1))
    }

    pub(super) fn from_text(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        #[derive(Deserialize)]
        struct Versioned {
            format: i64,
        }
        check_format(serde_json::from_str::<Versioned>(text).map_err(damaged)?.format, FORMAT)?;
        let checkpoint: Self = serde_json::from_str(text).map_err(damaged)?;
        if sha256(text.trim_end().replacen(&checkpoint.sha256, "", 1).as_bytes()) != checkpoint.sha256 {
            return Err(damaged("it does not match its checksum"));
        }
        Ok(checkpoint)
    }
}

fn damaged(cause: impl Into<Cause>) -> Error {
    let cause = cause.into();
    Error::bad_input(format!("it is damaged ({cause}). Delete it and resume, to play the run again from its start"))
        .because(cause)
}

/// The options that decide which games are played: not the threads, the notices, or the names of the user's files.
pub(crate) fn essentials(options: &Table) -> Table {
    let mut options = options.clone();
    options.retain(|key, _| !["threads", "notices", "deck_name"].contains(&key));
    let models = options.get_mut("versions").and_then(|versions| versions.get_mut("models")?.as_table_mut());
    for model in models.into_iter().flat_map(|models| models.iter_mut().filter_map(|(_, model)| model.as_table_mut())) {
        model.remove("path");
    }
    options
}

/// Ties a checkpoint to its run's options and decks. A run can grow without changing it, but a shard cannot.
pub fn fingerprint(options: &Table, decks: &[(String, Deck)]) -> String {
    let mut options = essentials(options);
    if !options.contains_key("shard") {
        options.remove("games");
    }
    let mut options = serde_json::json!(options);
    options.sort_all_objects();
    let decks = decks.iter().flat_map(|(_, deck)| salad_tables::decks::fingerprint_bytes(deck));
    sha256(&options.to_string().bytes().chain(decks).collect::<Vec<_>>())
}
