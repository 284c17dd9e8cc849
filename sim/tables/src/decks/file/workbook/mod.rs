//! Reads a sheet of an XLSX workbook into a grid. It goes cell by cell, so a small file cannot demand much memory.

mod format;
mod formulas;
mod hidden;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use itertools::Itertools;
use salad_base::{Error, Result, require};
use salad_engine::internal::unknown;
use zip::CompressionMethod::{Deflated, Stored};

use self::format::ShownCell;
use self::formulas::Formulas;
use super::SoughtTable;
use crate::decks::columns::FieldColumns;
use crate::decks::columns::header_row::HEADER_ROWS;
use crate::decks::columns::table::HeadedGrid;
use crate::decks::grid::{Grid, check_column};
use crate::decks::options::DeckOptions;
use crate::decks::{ReadingReport, quoted};

const MAX_UNPACKED: u64 = 256 << 20;
const MAX_SHEETS: usize = 200;

/// While looking for the sheet that holds the deck, at most this many cells of each sheet are read, empty ones
/// included.
const GLANCE: usize = 100_000;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::bad_input(format!("it is not an XLSX workbook that can be read ({cause}); save it again as XLSX or CSV"))
        .because(cause)
}

/// A sheet's cells as the user sees them, with the facts about the sheet that a grid of text cannot hold.
#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) grid: Grid,
    formulas: Formulas,
    /// For each column, the first text in its number formats that is not a known unit.
    unknown_units: BTreeMap<usize, String>,
}

impl Sheet {
    /// Checks the columns that the deck uses, for uncalculated formulas and unknown units.
    pub(super) fn check(&self, table: &HeadedGrid<'_>, layout: &FieldColumns, notes: &mut Vec<String>) -> Result<()> {
        for &column in &layout.columns {
            notes.extend(self.formulas.check(table, column)?);
        }
        for &column in &layout.columns[1..] {
            notes.extend(self.unknown_units.get(&column).map(|unit| {
                let column = table.header.name(column);
                format!("{column} shows {} with its numbers, which is not a known unit and is ignored", quoted(unit))
            }));
        }
        Ok(())
    }
}

/// Reads the sheet that the user chose, or else the sheet that looks most like the table.
pub(super) fn read(
    bytes: &[u8],
    options: &DeckOptions,
    sought: &SoughtTable<'_>,
    report: &mut ReadingReport,
) -> Result<Sheet> {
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
            found.ok_or_else(|| Error::bad_input(unknown("sheet", wanted, &names)))?.clone()
        }
        None => best_sheet(&mut book, sought)?,
    };
    report.form = format!("sheet {name:?} of a workbook");
    if names.len() > 1 && options.sheet.is_none() {
        report.notes.push(format!("of its {} sheets, {name:?} is read; --sheet chooses another", names.len()));
    }
    let mut sheet = sheet(&mut book, &name, usize::MAX)?;
    sheet.grid.hidden = hidden::rows(bytes, names.iter().position(|own| *own == name).unwrap_or_default())?;
    Ok(Sheet { formulas: Formulas::read(&mut book, &name)?, ..sheet })
}

/// The visible sheet with the best header.
fn best_sheet(book: &mut Book<'_>, sought: &SoughtTable<'_>) -> Result<String> {
    let sheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let (visible, hidden): (Vec<_>, Vec<_>) = sheets.cloned().partition(|sheet| sheet.visible == SheetVisible::Visible);
    let mut fault = None;
    let mut fields = |name: &str| match sheet(book, name, HEADER_ROWS) {
        Ok(sheet) => (sought.best_row)(&sheet.grid).map(|best| best.fields.min(sought.columns - 1)),
        Err(error) => {
            fault.get_or_insert(error.within(format!("sheet {name:?}")));
            None
        }
    };
    let best = visible.iter().map(|sheet| (&sheet.name, fields(&sheet.name))).max_set_by_key(|&(_, fields)| fields);
    let most = best.first().and_then(|&(_, fields)| fields);
    // The deck may be on the sheet that could not be read.
    if let Some(fault) = fault.filter(|_| most.is_none() || (most < Some(sought.values) && !sought.is_chosen)) {
        return Err(fault);
    }
    let Some(most) = most else {
        let way_out =
            hidden.first().map(|sheet| format!("; a hidden sheet can be read, as with --sheet {:?}", sheet.name));
        return Err(Error::bad_input(format!("it is empty{}", way_out.unwrap_or_default())));
    };
    require!(
        best.len() == 1 || most == 0,
        "the sheets {} could each be the table; choose one with --sheet",
        best.iter().map(|(name, _)| format!("{name:?}")).join(", ")
    );
    Ok(best[0].0.clone())
}

/// Unpacks everything once and counts it, since the sizes that a zip file states may be false.
fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = MAX_UNPACKED;
    for index in 0..archive.len() {
        // XLSX allows only these two methods. Some builds of `zip` know others, which may demand much memory.
        let is_usual = matches!(archive.by_index_raw(index).map_err(damaged)?.compression(), Stored | Deflated);
        require!(is_usual, "it is compressed in a way that XLSX does not allow; save it again as XLSX or CSV");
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
fn sheet(book: &mut Book<'_>, name: &str, rows: usize) -> Result<Sheet> {
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let mut sheet = Sheet::default();
    let mut number = 0;
    let mut row = Vec::<String>::new();
    let mut read = 0;
    while sheet.grid.rows.len() < rows && (rows > HEADER_ROWS || read < GLANCE) {
        let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? else { break };
        read += 1;
        let (line, column) = cell.get_position();
        let column = column as usize;
        if u64::from(line) + 1 != number {
            sheet.grid.push(std::mem::replace(&mut number, u64::from(line) + 1), row.drain(..))?;
        }
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let ShownCell { text, unknown_unit } = shown(cell.get_value(), format.map_or("", |format| &format.format_code));
        if !text.trim().is_empty() {
            check_column(number, column)?;
            row.resize(row.len().max(column + 1), String::new());
            row[column] = text;
            if let Some(unit) = unknown_unit {
                sheet.unknown_units.entry(column).or_insert(unit);
            }
        }
    }
    sheet.grid.push(number, row)?;
    Ok(sheet)
}

/// The text of one cell, which has this number `format`.
fn shown(value: &DataRef<'_>, format: &str) -> ShownCell {
    // Text is cut short to save memory, since one shared string can fill any number of cells. No name is this long.
    let brief = |text: &str| text.chars().take(400).collect();
    let text = match value {
        DataRef::Int(number) => return format::show(*number as f64, format),
        DataRef::Float(number) => return format::show(*number, format),
        // The library takes the `g` of the format `0.0 g` for the era of a date, and reports the number as a date.
        DataRef::DateTime(date) if format::has_unit(format) => return format::show(date.as_f64(), format),
        DataRef::String(text) => brief(text),
        DataRef::SharedString(text) => brief(text),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
        _ => "a date".to_owned(),
    };
    ShownCell { text, unknown_unit: None }
}
