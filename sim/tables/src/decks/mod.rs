//! Reads decks of foods from the nutrition tables that people already have, as CSV, TSV or XLSX.
//!
//! `file` turns the bytes into a `grid` of text, `columns` finds the header and which column is which, and `foods`
//! turns each row into a card, with `headers` and `number` making sense of single cells. A [`DeckReading`] tells the
//! user whatever was left out, renamed, converted or guessed on the way. `guesses` reads tables of people's guesses by
//! the same steps.

mod columns;
mod file;
mod foods;
mod grid;
mod guesses;
mod headers;
mod number;
mod options;
mod reading;
mod saved;

use std::path::Path;

use salad_base::{Error, Result, Subject, require};

use self::columns::FieldColumns;
use self::columns::header_row::{self, Header};
use self::columns::table::HeadedGrid;
use self::file::{MAX_BYTES, SoughtTable, TableFile};
use self::foods::{doubles, energy, warnings};
pub use self::guesses::{Guess, Guesses, typed_value};
pub use self::options::{Decimal, DeckOptions};
pub use self::reading::{DeckReading, ReadingReport, Serving};
pub use self::saved::{fingerprint_bytes, foods_to_csv, to_csv};

/// The fewest foods that a deck may have. The smallest game, `solo`, needs this many.
pub const FEWEST_FOODS: usize = 6;

/// The five things that a deck needs from a table. Throughout this module, a `field` is an index in this list.
const FIELDS: [&str; 5] = ["name", "calorie", "protein", "carbohydrate", "fiber"];

impl DeckOptions {
    /// Reads a CSV, TSV or XLSX table of foods, as `salad deck` does.
    ///
    /// # Errors
    ///
    /// [`Subject::File`], or [`Subject::Deck`] for a table that is ambiguous or has too few usable foods.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<DeckReading, Error> {
        let path = path.as_ref();
        parse(&salad_base::files::read(path, "deck", MAX_BYTES)?, self).map_err(|error| error.within(path.display()))
    }
}

/// Reads a table of foods from the bytes of a file.
pub fn parse(bytes: &[u8], options: &DeckOptions) -> Result<DeckReading> {
    parse_table(bytes, options).map_err(|error| error.about(Subject::Deck))
}

fn parse_table(bytes: &[u8], options: &DeckOptions) -> Result<DeckReading> {
    let chosen = options.columns()?;
    let needed = (0..FIELDS.len()).filter(|&field| options.needs(field)).count();
    let mut report = ReadingReport::default();
    let sought = SoughtTable {
        best_row: &|grid| header_row::best_row(grid, &chosen),
        columns: needed.max(2),
        values: needed.saturating_sub(2).max(1),
        is_chosen: chosen.iter().any(Option::is_some),
    };
    let file = TableFile::open(bytes, options, &sought, &mut report)?;
    let table = HeadedGrid::new(file.grid(), Header::find(file.grid(), &chosen)?);
    let layout = FieldColumns::find(&table, options, &mut report.notes)?;
    file.check(&table, &layout, &mut report.notes)?;
    report.columns = layout.describe(&table);

    let foods = foods::read(&table, &layout, options, &mut report)?;
    if !options.any_values {
        let has_given_unit = options.units()?[1].is_some();
        report.notes.extend(energy::check(&foods, &table, &layout, has_given_unit)?);
    }
    report.notes.extend(warnings::about(&foods, &table, &layout));
    let foods = doubles::tell_apart(foods, &mut report);
    report.left_out.sort_by_key(|out| out.row);
    require!(
        foods.len() >= FEWEST_FOODS,
        "there are {} usable foods{}, and even solo needs at least {FEWEST_FOODS} foods{}",
        foods.len(),
        table.header.row.map(|row| format!(" after the header in row {row}")).unwrap_or_default(),
        report.left_out_in_brief().map(|brief| format!("; {brief}")).unwrap_or_default()
    );
    Ok(DeckReading { foods, report })
}

/// A cell in quotes for a message, cut to 60 characters.
fn quoted(cell: &str) -> String {
    let shown: String = cell.chars().take(60).collect();
    format!("{shown:?}{}", if shown.len() < cell.len() { "..." } else { "" })
}
