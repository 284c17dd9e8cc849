//! Reads one game back from `games.csv`.

use std::collections::BTreeMap;
use std::path::Path;

use super::GAMES;
use super::stream::lines_of_game;
use crate::base::{Error, Result};

/// Holds a game's rows, under their header, against those of `games.csv`. Gives a notice if it lacks any.
pub(crate) fn check(path: &Path, number: u64, rows: &[u8]) -> Result<Option<String>> {
    let saved = || {
        let mut reader = csv::Reader::from_path(path).ok()?;
        let header = reader.headers().ok()?.clone();
        let start = reader.position().byte();
        Some(records(Some(header), &lines_of_game(path, start, number).ok()?))
    };
    let saved = path.is_file().then(saved).flatten().unwrap_or_default();
    let mut notice = None;
    for (seat, now) in records(None, rows).iter().enumerate() {
        let own = |then: &&Row| ["game", "seat"].iter().all(|&column| then.get(column) == now.get(column));
        let Some(then) = saved.iter().find(own) else {
            notice = Some(format!("game {number} is not whole in a {GAMES}, so its result is not checked"));
            continue;
        };
        // The score first, since it says most.
        let columns = ["score"].into_iter().chain(then.keys().map(String::as_str));
        let mut pairs = columns.filter_map(|column| Some((column, now.get(column)?, then.get(column)?)));
        if let Some((column, now, then)) = pairs.find(|(_, now, then)| now != then) {
            return Err(Error::failure(format!(
                "game {number} did not come out as {} has it: seat {seat} has {column} {now}, not {then}. The file has \
                 been changed, or an outside bot, or `learned` on another kind of CPU, played it differently",
                path.display()
            )));
        }
    }
    Ok(notice)
}

/// By column.
type Row = BTreeMap<String, String>;

/// The rows that can be read. Without a `header`, the first row is that.
fn records(header: Option<csv::StringRecord>, text: &[u8]) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(text);
    if let Some(header) = header {
        reader.set_headers(header);
    }
    reader.deserialize().flatten().collect()
}
