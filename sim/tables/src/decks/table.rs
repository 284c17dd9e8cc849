//! A grid under its header, and what each column seems to hold.

use csv::StringRecord;
use itertools::Itertools;
use salad_base::Result;

use super::grid::Grid;
use super::header_row::{HEADER_ROWS, Header};
use super::headers::{self, Fit};
use super::number::{self, Cell, Unit};
use super::options::Chosen;

/// How many rows settle a doubt about a column. The first few may all be of one kind of food.
pub(super) const SAMPLE_ROWS: usize = 1000;

pub(super) struct Table<'a> {
    pub(super) grid: &'a Grid,
    pub(super) header: Header,
    /// By column: the field that its header speaks of.
    pub(super) meanings: Vec<Option<(usize, Fit)>>,
}

impl<'a> Table<'a> {
    pub(super) fn new(grid: &'a Grid, chosen: &Chosen) -> Result<Self> {
        Ok(Self::under(grid, Header::find(grid, chosen)?))
    }

    pub(super) fn under(grid: &'a Grid, header: Header) -> Self {
        let mut table = Self { grid, header, meanings: Vec::new() };
        table.meanings =
            table.columns().map(|column| headers::meaning(table.label(column), table.cell_unit(column))).collect();
        table
    }

    /// The rows below the header.
    pub(super) fn rows(&self) -> &'a [(u64, StringRecord)] {
        &self.grid.rows[self.header.first..]
    }

    pub(super) fn columns(&self) -> std::ops::Range<usize> {
        0..self.header.labels.len()
    }

    /// The label is empty for a column that the table does not have.
    pub(super) fn label(&self, column: usize) -> &str {
        self.header.labels.get(column).map_or("", String::as_str)
    }

    /// The first of a column's cells that is not empty.
    pub(super) fn sample(&self, column: usize) -> Option<&'a str> {
        self.cells(column, SAMPLE_ROWS).next()
    }

    /// A column's cells in the first rows, without the empty ones.
    fn cells(&self, column: usize, rows: usize) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.rows().iter().take(rows).filter_map(move |(_, row)| row.get(column).filter(|cell| !cell.is_empty()))
    }

    /// The unit that a column's cells name.
    pub(super) fn cell_unit(&self, column: usize) -> Option<Unit> {
        self.cells(column, HEADER_ROWS).find_map(|cell| number::read(cell).number()?.unit)
    }

    pub(super) fn holds_text(&self, column: usize) -> bool {
        let cells = self.cells(column, HEADER_ROWS);
        cells.clone().filter(|cell| number::read(cell) == Cell::Text).count() * 2 > cells.count()
    }

    /// Whether it has text that is mostly different from row to row.
    pub(super) fn holds_names(&self, column: usize) -> bool {
        let cells = self.cells(column, HEADER_ROWS);
        self.holds_text(column) && cells.clone().unique().count() * 2 > cells.count()
    }

    /// Whether it could be played as a nutrient.
    pub(super) fn holds_values_of(&self, column: usize, field: usize) -> bool {
        let cells = self.cells(column, SAMPLE_ROWS).map(number::read).filter(|cell| *cell != Cell::Missing);
        let suits = |cell: &Cell| cell.is_value() && cell.number().and_then(|n| n.unit).is_none_or(|u| u.suits(field));
        let counts = cells.counts_by(|cell| suits(&cell));
        counts.get(&true) > counts.get(&false)
    }

    /// How many different cells it has.
    pub(super) fn variety(&self, column: usize) -> usize {
        self.cells(column, SAMPLE_ROWS).unique().count()
    }
}
