//! Decks of foods, from the nutrition tables that people have.
//!
//! A file becomes a grid of text, the grid's header says which column is which, and each cell becomes a number.
//! Whatever is left out, renamed, converted or guessed on the way is told to the user.

mod advice;
mod columns;
mod doubles;
mod energy;
mod foods;
mod grid;
mod guesses;
mod header_row;
mod headers;
mod marks;
mod number;
mod options;
mod reading;
mod saved;
mod table;
mod values;
mod warnings;
#[cfg(feature = "spreadsheets")]
mod workbook;

use std::path::Path;

use salad_base::{Error, Result, Subject, require};

use self::columns::Layout;
use self::grid::{Grid, Shape};
pub use self::guesses::{Guess, Guesses, typed_value};
pub use self::options::{Decimal, DeckOptions};
pub use self::reading::DeckReading;
pub use self::reading::{DRAWN, Serving};
pub use self::saved::{fingerprint_bytes, foods_to_csv, to_csv};
use self::table::Table;

const MAX_BYTES: u64 = 64 << 20;

/// How a zip file begins, and how the older binary workbooks do.
const ZIP: &[u8] = b"PK\x03\x04";
const BINARY: &[u8] = b"\xD0\xCF\x11\xE0";

/// The smallest game, `solo`, needs this many.
pub const FEWEST_FOODS: usize = 6;

/// What a deck needs of a table, in this order.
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

pub fn parse(bytes: &[u8], options: &DeckOptions) -> Result<DeckReading> {
    parse_table(bytes, options).map_err(|error| error.about(Subject::Deck))
}

fn parse_table(bytes: &[u8], options: &DeckOptions) -> Result<DeckReading> {
    let chosen = options.columns()?;
    let needed = (0..FIELDS.len()).filter(|&field| options.needs(field)).count();
    let mut reading = DeckReading::default();
    let shape = Shape {
        best_row: &|grid| header_row::best_row(grid, &chosen),
        columns: needed.max(2),
        values: needed.saturating_sub(2).max(1),
        is_chosen: chosen.iter().any(Option::is_some),
    };
    let file = File::open(bytes, options, &shape, &mut reading)?;
    let table = Table::new(file.grid(), &chosen)?;
    let layout = Layout::find(&table, options, &mut reading.notes)?;
    file.check(&table, &layout, &mut reading.notes)?;
    with_foods(reading, &table, &layout, options)
}

/// The cells of a file of either kind.
enum File {
    Text(Grid),
    #[cfg(feature = "spreadsheets")]
    Sheet(workbook::Sheet),
}

impl File {
    fn open(bytes: &[u8], options: &DeckOptions, shape: &Shape<'_>, reading: &mut DeckReading) -> Result<Self> {
        require!(bytes.len() as u64 <= MAX_BYTES, "it is over the limit of {} MB", MAX_BYTES >> 20);
        require!(
            !bytes.starts_with(BINARY),
            "it is an old .xls workbook, or one with a password; save it as XLSX or CSV"
        );
        if bytes.starts_with(ZIP) {
            #[cfg(not(feature = "spreadsheets"))]
            return Err(Error::bad_input(
                "it is a workbook, and salad was built without `spreadsheets`; save it as CSV",
            ));
            #[cfg(feature = "spreadsheets")]
            return workbook::read(bytes, options, shape, reading).map(Self::Sheet);
        }
        require!(options.sheet.is_none(), "--sheet is for workbooks, and this is a text file");
        grid::from_text(bytes, options, shape, reading).map(Self::Text)
    }

    fn grid(&self) -> &Grid {
        match self {
            Self::Text(grid) => grid,
            #[cfg(feature = "spreadsheets")]
            Self::Sheet(sheet) => &sheet.grid,
        }
    }

    /// Checks the columns that are taken, for what only a workbook can get wrong.
    #[cfg_attr(not(feature = "spreadsheets"), expect(unused_variables, clippy::ptr_arg))]
    fn check(&self, table: &Table<'_>, layout: &Layout, notes: &mut Vec<String>) -> Result<()> {
        match self {
            Self::Text(_) => Ok(()),
            #[cfg(feature = "spreadsheets")]
            Self::Sheet(sheet) => sheet.check(table, layout, notes),
        }
    }
}

fn with_foods(
    mut reading: DeckReading,
    table: &Table<'_>,
    layout: &Layout,
    options: &DeckOptions,
) -> Result<DeckReading> {
    reading.columns = layout.describe(table);
    let foods = foods::read(table, layout, options, &mut reading)?;
    if !options.any_values {
        let has_given_unit = options.units()?[1].is_some();
        reading.notes.extend(energy::check(&foods, table, layout, has_given_unit)?);
    }
    reading.notes.extend(warnings::about(&foods, table, layout));
    reading.foods = doubles::tell_apart(foods, &mut reading);
    reading.left_out.sort_by_key(|out| out.row);
    require!(
        reading.foods.len() >= FEWEST_FOODS,
        "there are {} usable foods{}, and even solo needs at least {FEWEST_FOODS} foods{}",
        reading.foods.len(),
        table.header.row.map(|row| format!(" after the header in row {row}")).unwrap_or_default(),
        reading.left_out_in_brief().map(|brief| format!("; {brief}")).unwrap_or_default()
    );
    Ok(reading)
}

/// A cell as a message quotes it.
fn quoted(cell: &str) -> String {
    let shown: String = cell.chars().take(60).collect();
    format!("{shown:?}{}", if shown.len() < cell.len() { "..." } else { "" })
}
