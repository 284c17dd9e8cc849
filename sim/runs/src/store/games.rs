//! Reads one game back from `games.csv`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use salad_base::{Error, Result};

use super::GAMES;
use super::lines::{lines_of_game, read_line};
use super::resaved::ROUNDING;

/// Compares a replayed game's `rows`, which begin with a header, with the rows in `games.csv`. Returns a notice if the
/// file lacks any of them.
pub fn check(path: &Path, number: u64, rows: &[u8]) -> Result<Option<String>> {
    let saved = match saved_rows(path, number) {
        Ok(saved) => saved,
        Err(cause) => {
            let error = Error::cannot_read(path, cause);
            return Ok(Some(format!("the result of game {number} is not checked: {error}")));
        }
    };
    let mut notice = None;
    for (seat, now) in records(rows).iter().enumerate() {
        let own = |then: &&StoredRow| ["game", "seat"].iter().all(|&column| then.get(column) == now.get(column));
        let Some(then) = saved.iter().find(own) else {
            notice = Some(format!("game {number} is not whole in a {GAMES}, so its result is not checked"));
            continue;
        };
        // The score is compared first, since a difference in it tells the user most.
        let columns = ["score"].into_iter().chain(then.keys().map(String::as_str));
        let mut pairs = columns.filter_map(|column| Some((column, now.get(column)?, then.get(column)?)));
        if let Some((column, now, then)) = pairs.find(|(_, now, then)| !same(now, then)) {
            return Err(Error::failure(format!(
                "game {number} did not come out as {} has it: seat {seat} has {column} {now}, not {then}. The file has \
                 been changed, or an outside bot, or a model of format 1 on another kind of CPU, played it \
                 differently",
                path.display()
            )));
        }
    }
    Ok(notice)
}

/// Whether two fields agree, allowing that a spreadsheet may have rounded a share of a win.
fn same(now: &str, then: &str) -> bool {
    let numbers = now.parse::<f64>().ok().zip(then.parse::<f64>().ok());
    now == then || numbers.is_some_and(|(now, then)| (now - then).abs() <= ROUNDING)
}

/// The stored rows of one game. There are none in a run that has no `games.csv`.
fn saved_rows(path: &Path, number: u64) -> io::Result<Vec<StoredRow>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let mut header = Vec::new();
    read_line(&mut BufReader::new(File::open(path)?), &mut header)?;
    let rows = lines_of_game(path, header.len() as u64, number)?;
    Ok(records(&[header, rows].concat()))
}

/// A row's fields, by the names of their columns.
type StoredRow = BTreeMap<String, String>;

/// The rows below the header that can be read.
fn records(text: &[u8]) -> Vec<StoredRow> {
    csv::Reader::from_reader(text).deserialize().flatten().collect()
}
