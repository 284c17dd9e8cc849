//! XLSX workbooks, read cell by cell, so that a small file cannot ask for much memory.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};
use itertools::Itertools;
use salad_engine::internal::unknown;

use super::columns::{HEADER_ROWS, best_header};
use super::grid::{Grid, MAX_COLUMNS};
use super::options::{Chosen, DeckOptions};
use super::{DeckReading, FIELDS};
use crate::base::{Error, Result, require};

const MAX_UNPACKED: u64 = 256 << 20;
const MAX_SHEETS: usize = 200;

/// While looking for the deck, a sheet gets this many cells, empty ones too, to show its header.
const GLANCE: usize = 100_000;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::bad_input(format!("it is not an XLSX workbook that can be read ({cause}); save it again as XLSX or CSV"))
        .because(cause)
}

pub(super) fn read(bytes: &[u8], options: &DeckOptions, chosen: &Chosen, reading: &mut DeckReading) -> Result<Grid> {
    check_size(bytes)?;
    let mut book = Book::new(Cursor::new(bytes)).map_err(damaged)?;
    let names = book.sheet_names();
    require!((1..=MAX_SHEETS).contains(&names.len()), "a workbook has 1 to {MAX_SHEETS} sheets, not {}", names.len());
    let name = match &options.sheet {
        Some(wanted) => {
            let found = names
                .iter()
                .find(|name| *name == wanted)
                .or(names.iter().find(|name| name.trim().eq_ignore_ascii_case(wanted.trim())));
            found.ok_or_else(|| Error::bad_input(unknown("sheet", wanted, &names)))?
        }
        None => {
            let mut merit = |name: &String| {
                sheet(&mut book, name, HEADER_ROWS)
                    .ok()
                    .and_then(|grid| best_header(&grid, chosen))
                    .map_or(0, |(_, fields)| fields.min(FIELDS.len() - 1))
            };
            let merits = names.iter().map(|name| (name, merit(name))).max_set_by_key(|(_, merit)| *merit);
            require!(
                merits.len() == 1 || merits[0].1 == 0,
                "the sheets {} could each be the deck; choose one with --sheet",
                merits.iter().map(|(name, _)| format!("{name:?}")).join(", ")
            );
            merits[0].0
        }
    };
    reading.form = format!("sheet {name:?} of a workbook");
    if names.len() > 1 && options.sheet.is_none() {
        reading.notes.push(format!("of its {} sheets, {name:?} is read; --sheet chooses another", names.len()));
    }
    sheet(&mut book, name, usize::MAX)
}

/// Unpacks everything once and counts it, since the sizes that a zip file states may be false.
fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = MAX_UNPACKED;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = if part.size() > left {
            part.size()
        } else {
            io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(damaged)?
        };
        require!(size <= left, "it unpacks to over {} MB, which is the limit", MAX_UNPACKED >> 20);
        left -= size;
    }
    Ok(())
}

/// The first `rows` rows of a sheet.
fn sheet(book: &mut Book<'_>, name: &str, rows: usize) -> Result<Grid> {
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut grid = Grid::default();
    let mut number = 0;
    let mut row = Vec::<String>::new();
    let mut read = 0;
    while let Some(cell) =
        cells.next_cell().map_err(damaged)?.filter(|_| grid.rows.len() < rows && (rows > HEADER_ROWS || read < GLANCE))
    {
        read += 1;
        let (line, column) = cell.get_position();
        if u64::from(line) + 1 != number {
            grid.push(std::mem::replace(&mut number, u64::from(line) + 1), row.drain(..))?;
        }
        let text = text(cell.get_value());
        if !text.trim().is_empty() {
            require!(
                (column as usize) < MAX_COLUMNS,
                "row {number} has over {MAX_COLUMNS} columns, which is the limit"
            );
            row.resize(row.len().max(column as usize + 1), String::new());
            row[column as usize] = text;
        }
    }
    grid.push(number, row)?;
    Ok(grid)
}

fn text(value: &DataRef<'_>) -> String {
    // No name or header is this long, and one shared string can stand in any number of cells.
    let brief = |text: &str| text.chars().take(400).collect();
    match value {
        DataRef::Int(number) => number.to_string(),
        // A fourth decimal shows that the point is no thousands mark.
        DataRef::Float(number) => {
            let text = number.to_string();
            if text.rfind('.').is_some_and(|point| point + 4 == text.len()) { text + "0" } else { text }
        }
        DataRef::String(text) => brief(text),
        DataRef::SharedString(text) => brief(text),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
        _ => "a date".to_owned(),
    }
}
