//! A grid of cells whose header has been found, with tests of what each column seems to hold.
//!
//! A field is one of the five things that a deck needs, numbered by its place in `FIELDS`: the name, then the
//! nutrients.

use csv::StringRecord;
use itertools::Itertools;

use super::header_row::{HEADER_ROWS, Header};
use crate::decks::grid::Grid;
use crate::decks::headers::{self, HeaderFit};
use crate::decks::number::{self, CellValue, Unit};

/// How many rows are looked at to settle a doubt about a column. The first few may all be one kind of food.
pub(crate) const SAMPLE_ROWS: usize = 1000;

pub(crate) struct HeadedGrid<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) header: Header,
    /// For each column, the field that its header refers to, and how well the header fits.
    pub(crate) meanings: Vec<Option<(usize, HeaderFit)>>,
}

impl<'a> HeadedGrid<'a> {
    pub(crate) fn new(grid: &'a Grid, header: Header) -> Self {
        let mut table = Self { grid, header, meanings: Vec::new() };
        table.meanings =
            table.columns().map(|column| headers::meaning(table.label(column), table.cell_unit(column))).collect();
        table
    }

    /// The rows below the header, each with its row number in the file.
    pub(crate) fn rows(&self) -> &'a [(u64, StringRecord)] {
        &self.grid.rows[self.header.first..]
    }

    pub(crate) fn columns(&self) -> std::ops::Range<usize> {
        0..self.header.labels.len()
    }

    /// A column's full header. It is empty for a column that the table does not have.
    pub(crate) fn label(&self, column: usize) -> &str {
        self.header.labels.get(column).map_or("", String::as_str)
    }

    /// A column's cells in the first rows, without the empty ones.
    pub(crate) fn cells(&self, column: usize, rows: usize) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.rows().iter().take(rows).filter_map(move |(_, row)| row.get(column).filter(|cell| !cell.is_empty()))
    }

    /// The unit that a column's cells name.
    pub(crate) fn cell_unit(&self, column: usize) -> Option<Unit> {
        self.cells(column, HEADER_ROWS).find_map(|cell| number::read(cell).number()?.unit)
    }

    pub(crate) fn holds_text(&self, column: usize) -> bool {
        let cells = self.cells(column, HEADER_ROWS);
        cells.clone().filter(|cell| number::read(cell) == CellValue::Text).count() * 2 > cells.count()
    }

    /// Whether a column has text that mostly differs from row to row.
    pub(crate) fn holds_names(&self, column: usize) -> bool {
        let cells = self.cells(column, HEADER_ROWS);
        self.holds_text(column) && cells.clone().unique().count() * 2 > cells.count()
    }

    /// Whether most of a column's cells are values, in a unit that suits this field.
    pub(crate) fn holds_values_of(&self, column: usize, field: usize) -> bool {
        let cells = self.cells(column, SAMPLE_ROWS).map(number::read).filter(|cell| *cell != CellValue::Missing);
        let suits =
            |cell: &CellValue| cell.is_value() && cell.number().and_then(|n| n.unit).is_none_or(|u| u.suits(field));
        let counts = cells.counts_by(|cell| suits(&cell));
        counts.get(&true) > counts.get(&false)
    }

    /// How many different cells a column has.
    pub(crate) fn variety(&self, column: usize) -> usize {
        self.cells(column, SAMPLE_ROWS).unique().count()
    }
}
