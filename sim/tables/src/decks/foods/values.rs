//! Turns the cells of one nutrient's column into kilocalories or grams, and notices when too many cells fail.

use salad_base::text::grouped;
use salad_base::{Error, Result};

use super::marks::ColumnMark;
use crate::decks::columns::table::HeadedGrid;
use crate::decks::columns::{ABSENT, FieldColumns, advice};
use crate::decks::number::{CellValue, Number, Unit};
use crate::decks::{FIELDS, quoted};

/// A cell such as `<1` counts as a trace, which is 0, if its limit is at most this. Food labels may show anything under
/// 5 kcal as zero, and anything under a gram as "<1 g".
const TRACE_KILOCALORIES: f64 = 5.0;
const TRACE_GRAMS: f64 = 1.0;

/// Why a cell gives no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CellFault {
    Text,
    Negative,
    OnlyALimit,
    WrongUnit,
    StrayPercentage,
    StrayAmount,
    UnclearMark,
}

impl CellFault {
    /// A clause that follows the quoted cell in a message.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Text => "which is not a finite number, with or without a known unit",
            Self::Negative => "which is negative",
            Self::OnlyALimit => "which is too high a limit to mean a trace, so the value is unknown",
            Self::WrongUnit => "which is in the wrong kind of unit",
            Self::StrayPercentage => "which is a percentage among amounts",
            Self::StrayAmount => "which is an amount among percentages",
            Self::UnclearMark => {
                "which may have a decimal mark or a thousands mark; give --decimal point or --decimal comma"
            }
        }
    }

    /// Why a row is left out, when its cell for this field has this fault.
    pub(crate) fn reason(self, field: usize, text: &str) -> String {
        format!("its {} is {}, {}", FIELDS[field], quoted(text), self.words())
    }
}

/// The cells of a column that have one kind of fault.
struct FaultCount {
    count: usize,
    /// A description of the first such cell.
    example: String,
}

/// Reads the cells of one column, and counts their faults.
pub(crate) struct ValueColumn {
    /// The column's nutrient, as its place in `FIELDS`. Field 1 is the energy.
    field: usize,
    /// The unit of the cells that do not state their own.
    unit: Option<Unit>,
    mark: ColumnMark,
    /// Whether most of the column's numbers are percentages.
    in_percent: bool,
    cells_read: usize,
    /// The cells whose decimal mark is unclear, which `--decimal` would settle.
    unclear: Option<FaultCount>,
    /// The cells with any other fault.
    unusable: Option<FaultCount>,
}

impl ValueColumn {
    /// `cells` are the column's cells in the rows that may be foods.
    pub(crate) fn new(
        field: usize,
        unit: Option<Unit>,
        mark: ColumnMark,
        cells: impl Iterator<Item = CellValue> + Clone,
    ) -> Self {
        let numbers = cells.filter_map(CellValue::number).filter(|number| !number.is_zero());
        let percentages = numbers.clone().filter(|number| number.unit.or(unit) == Some(Unit::Percent)).count();
        let in_percent = percentages * 2 > numbers.count();
        Self { field, unit, mark, in_percent, cells_read: 0, unclear: None, unusable: None }
    }

    pub(crate) fn unit_of(&self, number: Number) -> Option<Unit> {
        number.unit.or(self.unit)
    }

    /// The value of a cell, whose text is `text`. A fault is counted for [`check`](Self::check).
    pub(crate) fn read(&mut self, cell: CellValue, text: &str, row: u64) -> Result<f64, CellFault> {
        self.cells_read += 1;
        self.value(cell, text).inspect_err(|&fault| {
            let faults = if fault == CellFault::UnclearMark { &mut self.unclear } else { &mut self.unusable };
            let example = || format!("row {row} has {}, {}", quoted(text), fault.words());
            faults.get_or_insert_with(|| FaultCount { count: 0, example: example() }).count += 1;
        })
    }

    pub(crate) fn value(&self, cell: CellValue, text: &str) -> Result<f64, CellFault> {
        let number = match cell {
            CellValue::Number(number) => number,
            CellValue::Trace => return Ok(0.0),
            CellValue::Below(limit) => return self.trace(limit, text),
            CellValue::Text | CellValue::Missing => return Err(CellFault::Text),
        };
        let unit = self.unit_of(number);
        let is_percentage = unit == Some(Unit::Percent);
        if unit.is_some_and(|unit| !unit.suits(self.field)) {
            return Err(CellFault::WrongUnit);
        }
        if is_percentage != self.in_percent && !number.is_zero() {
            return Err(if is_percentage { CellFault::StrayPercentage } else { CellFault::StrayAmount });
        }
        match number.value(self.mark.of(text)) {
            None => Err(CellFault::UnclearMark),
            Some(value) if !value.is_finite() => Err(CellFault::Text),
            Some(value) if value < 0.0 => Err(CellFault::Negative),
            Some(value) => Ok(value / unit.map_or(1.0, Unit::in_one)),
        }
    }

    fn trace(&self, limit: Number, text: &str) -> Result<f64, CellFault> {
        let most = if self.field == 1 { TRACE_KILOCALORIES } else { TRACE_GRAMS };
        let value = limit.value(self.mark.of(text)).ok_or(CellFault::UnclearMark)?;
        let is_trace = value / self.unit_of(limit).map_or(1.0, Unit::in_one) <= most;
        if is_trace { Ok(0.0) } else { Err(CellFault::OnlyALimit) }
    }

    /// Refuses a column with many faults, which must have been misread. A few odd cells only cost their own rows.
    pub(crate) fn check(&self, table: &HeadedGrid<'_>, layout: &FieldColumns) -> Result<()> {
        if layout.columns[self.field] == ABSENT {
            return Ok(());
        }
        let column = table.header.name(layout.columns[self.field]);
        let share = |faults: &FaultCount| {
            format!("{} of {} rows", grouped(faults.count as u64), grouped(self.cells_read as u64))
        };
        if let Some(faults) = self.unusable.as_ref().filter(|faults| faults.count * 2 > self.cells_read) {
            return Err(Error::bad_input(format!(
                "{column} gives no {field} in {}: {}. Put numbers there, or choose another column with {}\n{}",
                share(faults),
                faults.example,
                advice::flag_form(self.field),
                advice::all_columns(table),
                field = FIELDS[self.field],
            )));
        }
        // Unclear numbers such as `1,234` are mostly the large values, so leaving many out would bias the deck.
        match self.unclear.as_ref().filter(|faults| faults.count > (self.cells_read / 100).max(1)) {
            Some(faults) => {
                Err(Error::bad_input(format!("{column} is unclear in {}: {}", share(faults), faults.example)))
            }
            None => Ok(()),
        }
    }
}
