//! Decks of foods, from the nutrition tables that people have.
//!
//! A file becomes a grid of text, the grid's header says which column is which, and each cell becomes a number.
//! Whatever is left out, converted or guessed on the way is told to the user.

mod columns;
mod foods;
mod grid;
mod headers;
mod number;
mod options;
#[cfg(feature = "spreadsheets")]
mod workbook;

use std::path::Path;

use itertools::Itertools;
use salad_engine::Rng;
use salad_engine::food::{Deck, FoodCard, MAX_FOODS, Nutrient};
use serde::Serialize;

use self::columns::Layout;
pub use self::options::{Decimal, DeckOptions};
use crate::base::{Error, Result, Subject, require, text};

const MAX_BYTES: u64 = 64 << 20;

/// How a zip file begins, and how the older binary workbooks do.
const ZIP: &[u8] = b"PK\x03\x04";
const BINARY: &[u8] = b"\xD0\xCF\x11\xE0";

/// The smallest game, `solo`, needs this many.
const FEWEST_FOODS: usize = 6;

/// What a deck needs of a table, in this order.
const FIELDS: [&str; 5] = ["name", "calorie", "protein", "carbohydrate", "fiber"];

/// A table of foods as it was read. [`DeckOptions::read`] makes one.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DeckReading {
    /// Every usable row, in the file's order.
    pub(crate) foods: Vec<FoodCard>,
    /// The kind of file.
    pub(crate) form: String,
    pub(crate) columns: Vec<Column>,
    pub(crate) left_out: Vec<LeftOut>,
    /// What was converted or guessed.
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Column {
    /// From 1.
    pub(crate) column: usize,
    pub(crate) header: String,
    /// The field that it became, if any.
    pub(crate) became: Option<&'static str>,
    /// Why not, for one that looks like a field.
    pub(crate) passed_over: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct LeftOut {
    pub(crate) row: u64,
    pub(crate) name: String,
    pub(crate) reason: String,
}

impl DeckOptions {
    /// Reads a CSV, TSV or XLSX table of foods, as `salad deck` does.
    ///
    /// ```
    /// let reading = salad::DeckOptions::default().read("../configs/decks/foods-with-meat.csv")?;
    /// let config = salad::Config::tournament("master").foods(&reading.deck()?);
    /// # Ok::<(), salad::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Subject::File`], or [`Subject::Deck`] for a table that is ambiguous or has too few usable foods.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<DeckReading, Error> {
        let path = path.as_ref();
        parse(&crate::base::files::read(path, "deck", MAX_BYTES)?, self).map_err(|error| error.within(path.display()))
    }
}

pub(crate) fn parse(bytes: &[u8], options: &DeckOptions) -> Result<DeckReading> {
    parse_table(bytes, options).map_err(|error| error.about(Subject::Deck))
}

fn parse_table(bytes: &[u8], options: &DeckOptions) -> Result<DeckReading> {
    require!(bytes.len() as u64 <= MAX_BYTES, "it is over the limit of {} MB", MAX_BYTES >> 20);
    let chosen = options.columns()?;
    let mut reading = DeckReading::default();
    require!(!bytes.starts_with(BINARY), "it is an old .xls workbook, or one with a password; save it as XLSX or CSV");
    let grid = if bytes.starts_with(ZIP) {
        #[cfg(not(feature = "spreadsheets"))]
        return Err(Error::bad_input("it is a workbook, and salad was built without `spreadsheets`; save it as CSV"));
        #[cfg(feature = "spreadsheets")]
        workbook::read(bytes, options, &chosen, &mut reading)?
    } else {
        require!(options.sheet.is_none(), "--sheet is for workbooks, and this is a text file");
        grid::from_text(bytes, options, &chosen, &mut reading)?
    };
    let layout = Layout::find(&grid, &chosen, &mut reading)?;
    foods::read(&grid, &layout, options.decimal, &mut reading)?;
    require!(
        reading.foods.len() >= FEWEST_FOODS,
        "there are {} usable foods after the header in row {}, and even solo needs at least {FEWEST_FOODS} foods{}",
        reading.foods.len(),
        layout.row,
        reading.left_out_in_brief().map(|brief| format!("; {brief}")).unwrap_or_default()
    );
    Ok(reading)
}

impl DeckReading {
    /// Every usable row, in the file's order.
    pub fn foods(&self) -> &[FoodCard] {
        &self.foods
    }

    /// What was left out, converted or guessed.
    pub fn notices(&self) -> Vec<String> {
        self.left_out_in_brief().into_iter().chain(self.notes.iter().cloned()).collect()
    }

    /// Its foods as a deck.
    ///
    /// # Errors
    ///
    /// [`Subject::Deck`], if they are more than a game can hold. [`sample`](Self::sample) them first.
    pub fn deck(&self) -> Result<Deck, Error> {
        match self.too_large() {
            Some(fault) => Err(Error::bad_input(fault).about(Subject::Deck)),
            None => Ok(Deck::new(self.foods.clone())?),
        }
    }

    /// Keeps so many foods at random. Which depends on the seed and the names, and not on the order of the rows.
    ///
    /// # Errors
    ///
    /// If `size` is more than there are, or is no size for a deck.
    pub fn sample(&mut self, size: usize, seed: u64) -> Result<(), Error> {
        require!((FEWEST_FOODS..=MAX_FOODS).contains(&size), "--sample must be from {FEWEST_FOODS} to {MAX_FOODS}");
        require!(size <= self.foods.len(), "--sample {size} is more than the table's {} foods", self.foods.len());
        let mut places = (0..self.foods.len()).sorted_by_key(|&place| &self.foods[place].name).collect_vec();
        Rng::new(seed).shuffle(&mut places);
        self.notes
            .push(format!("{size} of its {} foods are drawn with seed {seed}", text::grouped(places.len() as u64)));
        self.foods = places[..size].iter().sorted().map(|&place| self.foods[place].clone()).collect();
        Ok(())
    }

    /// What stands between these foods and a game, if anything does.
    pub(crate) fn too_large(&self) -> Option<String> {
        let foods = text::grouped(self.foods.len() as u64);
        (self.foods.len() > MAX_FOODS).then(|| {
            format!("the table has {foods} foods, and the limit is {MAX_FOODS}; play some of them with --sample 60")
        })
    }

    pub(crate) fn left_out_in_brief(&self) -> Option<String> {
        let rows = self.left_out.iter().take(3).map(|out| format!("row {} {:?} ({})", out.row, out.name, out.reason));
        let more = if self.left_out.len() > 3 {
            format!(", and {} more that `salad deck` lists", self.left_out.len() - 3)
        } else {
            String::new()
        };
        (!self.left_out.is_empty()).then(|| format!("left out: {}{more}", rows.format(", ")))
    }
}

/// The deck as a file that [`parse`] gives back exactly.
pub(crate) fn to_csv(deck: &Deck) -> Vec<u8> {
    let rows = deck.foods().iter().map(|food| {
        let values = Nutrient::ALL.iter().map(|&nutrient| food.value(nutrient).to_string());
        text::csv_fields([food.name.clone()].into_iter().chain(values))
    });
    [text::csv_fields(FIELDS)].into_iter().chain(rows).flat_map(|row| row.into_iter().chain(*b"\n")).collect()
}

/// A cell as a message quotes it.
fn quoted(cell: &str) -> String {
    let shown: String = cell.chars().take(60).collect();
    format!("{shown:?}{}", if shown.len() < cell.len() { "..." } else { "" })
}
