//! Finds formulas that were never calculated. A program that writes a workbook stores 0, or nothing, as the result of
//! each formula, and only a spreadsheet fills in the real results.

use std::collections::BTreeMap;

use calamine::DataRef;
use salad_base::{Result, require};

use super::{Book, damaged};
use crate::decks::columns::table::HeadedGrid;
use crate::decks::grid::MAX_COLUMNS;

/// How many of a column's formulas have each kind of stored result.
#[derive(Clone, Copy, Default)]
struct FormulaResults {
    missing: usize,
    zeros: usize,
    others: usize,
}

/// The stored results of a sheet's formulas, counted by column.
#[derive(Default)]
pub(super) struct Formulas(BTreeMap<usize, FormulaResults>);

impl Formulas {
    /// Reads the sheet again, since the library gives a cell's style or its formula, but not both.
    pub(super) fn read(book: &mut Book<'_>, sheet: &str) -> Result<Self> {
        let mut cells = book.worksheet_cells_reader(sheet).map_err(damaged)?;
        let mut columns = BTreeMap::<usize, FormulaResults>::new();
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let column = cell.pos.1 as usize;
            if cell.formula.is_some() && column < MAX_COLUMNS {
                let results = columns.entry(column).or_default();
                match cell.value {
                    DataRef::Empty => results.missing += 1,
                    DataRef::Int(0) | DataRef::Float(0.0) => results.zeros += 1,
                    _ => results.others += 1,
                }
            }
        }
        Ok(Self(columns))
    }

    /// Returns an error if most of a column is uncalculated formulas, and a notice if some of the column may be.
    pub(super) fn check(&self, table: &HeadedGrid<'_>, column: usize) -> Result<Option<String>> {
        let Some(own) = self.0.get(&column).filter(|own| own.others == 0) else { return Ok(None) };
        let name = table.header.name(column);
        let is_most = (own.missing + own.zeros) * 2 > table.rows().len();
        // A real result in another column shows that the sheet was calculated, so these zeros may be true.
        let may_be_true = own.missing == 0 && self.0.values().any(|column| column.others > 0);
        let way_out = "open the workbook in a spreadsheet, recalculate it and save it";
        require!(
            !is_most || may_be_true,
            "the formulas in {name} were never calculated, as every result is 0 or missing; {way_out}. \
             If they really are 0, paste them as values"
        );
        Ok((is_most || !may_be_true)
            .then(|| format!("the formulas in {name} all give 0 or nothing; if that is wrong, {way_out}")))
    }
}
