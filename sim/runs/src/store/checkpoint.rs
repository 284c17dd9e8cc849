//! `checkpoint.json`: a point that a run can go on from.
//!
//! A *cell* is one setting of the run. A *unit* is one deal in one cell, numbered by deal and then by cell.

use salad_base::text::sha256;
use salad_base::{Cause, Error, Result, check_format};
use serde::{Deserialize, Serialize};

use super::inspect::ExpectedLines;
use crate::aggregate::totals::Totals;

/// Format 1 has its balance counters by position, and no hashes of the run's files.
const FORMAT: u32 = 2;

/// The run's files begin with this content, and play goes on from `next_cell` of `next_deal`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    format: u32,
    /// The hash of the file with this field empty. If it matches, the totals' lists have the lengths that the run gave
    /// them, and are safe to index.
    sha256: String,
    /// The [fingerprint](super::options::fingerprint) of the run.
    pub options: String,
    pub(crate) next_deal: u64,
    #[serde(default)]
    next_cell: u64,
    pub(crate) games_csv_bytes: Option<u64>,
    pub(crate) games_csv_crc32: Option<u32>,
    /// Only a complete run has this.
    pub(crate) figures_csv_crc32: Option<u32>,
    pub log: Option<LogMark>,
    /// Whether the log names each hand's declarer, trumps and starting rank. A log that an earlier release began goes on
    /// without them, so that all its lines are alike and any that are lost can be written again to the byte.
    #[serde(default)]
    pub(crate) logs_declarations: bool,
    /// The totals of each cell.
    pub(crate) totals: Vec<Totals>,
}

/// What a checkpoint records of the move log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogMark {
    pub path: String,
    pub bytes: u64,
    pub(crate) crc32: Option<u32>,
    /// The hash of the log's first line, by which the log can be recognised without reading all of it.
    pub(crate) first_line: Option<String>,
    /// For a log outside the run's folder, where that folder was. A copy of the folder leaves the log alone.
    pub owner: Option<String>,
}

impl Checkpoint {
    pub fn new(options: String, next_deal: u64, totals: Vec<Totals>) -> Self {
        Self { options, next_deal, totals, logs_declarations: true, ..Self::default() }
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
    pub(crate) fn expected_games<'a>(&self, first_game: u64, header: &'a [u8]) -> ExpectedLines<'a> {
        let bytes = self.games_csv_bytes.unwrap_or(header.len() as u64);
        ExpectedLines { header: Some(header), ..self.expected(first_game, bytes, self.games_csv_crc32) }
    }

    pub(crate) fn expected_log(&self, first_game: u64, mark: &LogMark) -> ExpectedLines<'static> {
        self.expected(first_game, mark.bytes, mark.crc32)
    }

    fn expected(&self, first_game: u64, bytes: u64, crc32: Option<u32>) -> ExpectedLines<'static> {
        ExpectedLines {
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
