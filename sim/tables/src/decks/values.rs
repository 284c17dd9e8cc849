//! One nutrient's column, as values in kilocalories or grams.

use salad_base::text::grouped;
use salad_base::{Error, Result};

use super::columns::{ABSENT, Layout};
use super::marks::Mark;
use super::number::{Cell, Number, Unit};
use super::table::Table;
use super::{FIELDS, advice, quoted};

/// A value that is given only as below a limit is a trace, if the limit is at most this. Food labels may show as zero
/// what is under 5 kcal, and as "<1 g" what is under a gram.
const TRACE_KILOCALORIES: f64 = 5.0;
const TRACE_GRAMS: f64 = 1.0;

/// Why a cell gives no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Text,
    Negative,
    OnlyALimit,
    WrongUnit,
    StrayPercentage,
    StrayAmount,
    UnclearMark,
}

impl Fault {
    /// Words to follow the cell.
    pub(super) fn words(self) -> &'static str {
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
}

/// The cells of a column that have one kind of fault.
struct Faults {
    count: usize,
    /// The first, in words.
    example: String,
}

pub(super) struct ValueColumn {
    field: usize,
    /// Of the cells that name none.
    unit: Option<Unit>,
    mark: Mark,
    in_percent: bool,
    cells_read: usize,
    /// Cells that `--decimal` would settle.
    unclear: Option<Faults>,
    unusable: Option<Faults>,
}

impl ValueColumn {
    /// `cells` are those of the rows that may be foods.
    pub(super) fn new(field: usize, unit: Option<Unit>, mark: Mark, cells: impl Iterator<Item = Cell> + Clone) -> Self {
        let numbers = cells.filter_map(Cell::number).filter(|number| !number.is_zero());
        let percentages = numbers.clone().filter(|number| number.unit.or(unit) == Some(Unit::Percent)).count();
        let in_percent = percentages * 2 > numbers.count();
        Self { field, unit, mark, in_percent, cells_read: 0, unclear: None, unusable: None }
    }

    pub(super) fn unit_of(&self, number: Number) -> Option<Unit> {
        number.unit.or(self.unit)
    }

    /// The value of a cell, whose text is `text`. A fault is counted for [`check`](Self::check).
    pub(super) fn read(&mut self, cell: Cell, text: &str, row: u64) -> Result<f64, Fault> {
        self.cells_read += 1;
        self.value(cell, text).inspect_err(|&fault| {
            let faults = if fault == Fault::UnclearMark { &mut self.unclear } else { &mut self.unusable };
            let example = || format!("row {row} has {}, {}", quoted(text), fault.words());
            faults.get_or_insert_with(|| Faults { count: 0, example: example() }).count += 1;
        })
    }

    pub(super) fn value(&self, cell: Cell, text: &str) -> Result<f64, Fault> {
        let number = match cell {
            Cell::Number(number) => number,
            Cell::Trace => return Ok(0.0),
            Cell::Below(limit) => return self.trace(limit, text),
            Cell::Text | Cell::Missing => return Err(Fault::Text),
        };
        let unit = self.unit_of(number);
        let is_percentage = unit == Some(Unit::Percent);
        if unit.is_some_and(|unit| !unit.suits(self.field)) {
            return Err(Fault::WrongUnit);
        }
        if is_percentage != self.in_percent && !number.is_zero() {
            return Err(if is_percentage { Fault::StrayPercentage } else { Fault::StrayAmount });
        }
        match number.value(self.mark.of(text)) {
            None => Err(Fault::UnclearMark),
            Some(value) if !value.is_finite() => Err(Fault::Text),
            Some(value) if value < 0.0 => Err(Fault::Negative),
            Some(value) => Ok(value / unit.map_or(1.0, Unit::in_one)),
        }
    }

    fn trace(&self, limit: Number, text: &str) -> Result<f64, Fault> {
        let most = if self.field == 1 { TRACE_KILOCALORIES } else { TRACE_GRAMS };
        let value = limit.value(self.mark.of(text)).ok_or(Fault::UnclearMark)?;
        let is_trace = value / self.unit_of(limit).map_or(1.0, Unit::in_one) <= most;
        if is_trace { Ok(0.0) } else { Err(Fault::OnlyALimit) }
    }

    /// A few odd cells only cost their rows. Many mean that the column is misread.
    pub(super) fn check(&self, table: &Table<'_>, layout: &Layout) -> Result<()> {
        if layout.columns[self.field] == ABSENT {
            return Ok(());
        }
        let column = table.header.name(layout.columns[self.field]);
        let share =
            |faults: &Faults| format!("{} of {} rows", grouped(faults.count as u64), grouped(self.cells_read as u64));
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
        // These are mostly the large values, so leaving many out would slant the deck.
        match self.unclear.as_ref().filter(|faults| faults.count > (self.cells_read / 100).max(1)) {
            Some(faults) => {
                Err(Error::bad_input(format!("{column} is unclear in {}: {}", share(faults), faults.example)))
            }
            None => Ok(()),
        }
    }
}
