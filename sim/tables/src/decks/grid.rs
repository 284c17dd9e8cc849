//! The cells of a CSV file or of a workbook's sheet, as rows of text, within limits that bound the memory used.

use std::collections::HashSet;

use csv::StringRecord;
use itertools::Itertools;
use salad_base::text::grouped;
use salad_base::{Result, require};

const MAX_ROWS: usize = 500_000;
pub(super) const MAX_COLUMNS: usize = 1000;
const MAX_CELLS: usize = 20_000_000;
const MAX_TEXT: usize = 128 << 20;

/// A file's rows of text.
#[derive(Debug, Default)]
pub(super) struct Grid {
    /// The rows that are not empty, each with its row number in the file.
    pub(super) rows: Vec<(u64, StringRecord)>,
    /// How many cells each row had in the file, counting the empty cells at its end.
    pub(super) widths: Vec<usize>,
    /// Whether to assume a decimal point when no number shows the decimal mark. It is true where commas separate cells.
    pub(super) favours_points: bool,
    /// The numbers of the rows that a workbook hides or filters out.
    pub(super) hidden: HashSet<u64>,
    /// The cells and the bytes of text so far, which count towards the limits.
    cells: usize,
    text: usize,
}

impl Grid {
    /// Adds a row, without its trailing empty cells and with each run of white space as one space.
    pub(super) fn push<S: AsRef<str>>(&mut self, number: u64, cells: impl IntoIterator<Item = S>) -> Result<()> {
        let mut row = StringRecord::new();
        let mut filled = 0;
        let mut width = 0;
        for (index, cell) in cells.into_iter().enumerate() {
            let mut words = cell
                .as_ref()
                .split(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
                .filter(|word| !word.is_empty());
            let cell = words.join(" ");
            width = index + 1;
            if !cell.is_empty() {
                check_column(number, index)?;
                (filled..index).for_each(|_| row.push_field(""));
                row.push_field(&cell);
                filled = index + 1;
            }
        }
        if filled > 0 {
            self.cells += filled;
            self.text += row.as_slice().len();
            require!(
                self.rows.len() < MAX_ROWS,
                "the table has over {} rows, which is the limit",
                grouped(MAX_ROWS as u64)
            );
            require!(
                self.cells <= MAX_CELLS && self.text <= MAX_TEXT,
                "the table has over {} cells or {} MB of text, which are the limits",
                grouped(MAX_CELLS as u64),
                MAX_TEXT >> 20
            );
            self.widths.push(width);
            self.rows.push((number, row));
        }
        Ok(())
    }
}

pub(super) fn check_column(row: u64, column: usize) -> Result<()> {
    require!(
        column < MAX_COLUMNS,
        "row {row} has over {} columns, which is the limit; remove some that the deck does not need",
        grouped(MAX_COLUMNS as u64)
    );
    Ok(())
}
