//! Opens a file of text or an XLSX workbook as a grid of cells. The first bytes tell which kind of file it is.

mod text;
#[cfg(feature = "spreadsheets")]
mod workbook;

use salad_base::{Result, require};

use super::columns::FieldColumns;
use super::columns::header_row::BestRow;
use super::columns::table::HeadedGrid;
use super::grid::Grid;
use super::{DeckOptions, ReadingReport};

pub(super) const MAX_BYTES: u64 = 64 << 20;

/// The first bytes of a zip file, which an XLSX workbook is, and of an old binary workbook.
const ZIP: &[u8] = b"PK\x03\x04";
const BINARY: &[u8] = b"\xD0\xCF\x11\xE0";

/// Describes the table to look for, so that the right separator or the right sheet can be chosen.
pub(super) struct SoughtTable<'a> {
    /// Finds the row of a grid that is most like the header of such a table.
    pub(super) best_row: &'a dyn Fn(&Grid) -> Option<BestRow>,
    /// How many columns the table needs.
    pub(super) columns: usize,
    /// A line with at least this many numbers looks like a row of the table.
    pub(super) values: usize,
    /// Whether the user chose any column with `--column`.
    #[cfg_attr(not(feature = "spreadsheets"), expect(dead_code))]
    pub(super) is_chosen: bool,
}

/// An opened file: either text, or one sheet of a workbook.
pub(super) enum TableFile {
    Text(Grid),
    #[cfg(feature = "spreadsheets")]
    Sheet(workbook::Sheet),
}

impl TableFile {
    pub(super) fn open(
        bytes: &[u8],
        options: &DeckOptions,
        sought: &SoughtTable<'_>,
        report: &mut ReadingReport,
    ) -> Result<Self> {
        require!(bytes.len() as u64 <= MAX_BYTES, "it is over the limit of {} MB", MAX_BYTES >> 20);
        require!(
            !bytes.starts_with(BINARY),
            "it is an old .xls workbook, or one with a password; save it as XLSX or CSV"
        );
        if bytes.starts_with(ZIP) {
            #[cfg(not(feature = "spreadsheets"))]
            return Err(salad_base::Error::bad_input(
                "it is a workbook, and salad was built without `spreadsheets`; save it as CSV",
            ));
            #[cfg(feature = "spreadsheets")]
            return workbook::read(bytes, options, sought, report).map(Self::Sheet);
        }
        require!(options.sheet.is_none(), "--sheet is for workbooks, and this is a text file");
        text::read(bytes, options, sought, report).map(Self::Text)
    }

    pub(super) fn grid(&self) -> &Grid {
        match self {
            Self::Text(grid) => grid,
            #[cfg(feature = "spreadsheets")]
            Self::Sheet(sheet) => &sheet.grid,
        }
    }

    /// Checks the columns in use for faults that only a workbook can have, such as formulas that were never calculated.
    #[cfg_attr(not(feature = "spreadsheets"), expect(unused_variables, clippy::ptr_arg))]
    pub(super) fn check(&self, table: &HeadedGrid<'_>, layout: &FieldColumns, notes: &mut Vec<String>) -> Result<()> {
        match self {
            Self::Text(_) => Ok(()),
            #[cfg(feature = "spreadsheets")]
            Self::Sheet(sheet) => sheet.check(table, layout, notes),
        }
    }
}
