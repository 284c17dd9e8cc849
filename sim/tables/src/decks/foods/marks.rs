//! Works out whether a table's numbers have a decimal point or a decimal comma.
//!
//! A number such as `1,234` can be read either way. Other numbers, such as `1,5`, can be read only one way, and they
//! settle the doubtful ones.

use crate::decks::number::{CellValue, Number};
use crate::decks::options::Decimal;

/// The decimal mark with which to read one column's doubtful numbers, or `None` where it is not known.
#[derive(Clone, Copy)]
pub(crate) struct ColumnMark {
    /// The mark for a number that has a point, such as `1.234`.
    at_point: Option<Decimal>,
    /// The mark for a number that has a comma, such as `1,234`.
    at_comma: Option<Decimal>,
}

/// Counts the numbers that can be read only with a decimal point, and those that can be read only with a comma.
#[derive(Clone, Copy, Default, PartialEq)]
struct MarkCounts {
    points: usize,
    commas: usize,
}

impl MarkCounts {
    fn add(&mut self, mark: Decimal) {
        match mark {
            Decimal::Point => self.points += 1,
            Decimal::Comma => self.commas += 1,
        }
    }

    /// The mark that nearly all the numbers show. A stray number with the other mark does not put the rest in doubt.
    fn mark(self) -> Option<Decimal> {
        let points = (self.points > 20 * self.commas).then_some(Decimal::Point);
        points.or((self.commas > 20 * self.points).then_some(Decimal::Comma))
    }
}

impl ColumnMark {
    pub(crate) fn always(mark: Option<Decimal>) -> Self {
        Self { at_point: mark, at_comma: mark }
    }

    /// The mark of each nutrient's column. It is the mark that the user gave, or else the mark that the column's own
    /// numbers show, or else the mark that the whole table shows. If no number shows a mark, `favours_points` says
    /// whether `1.234` has a decimal point.
    pub(crate) fn given_or_found(given: Option<Decimal>, rows: &[[CellValue; 4]], favours_points: bool) -> [Self; 4] {
        if given.is_some() {
            return [Self::always(given); 4];
        }
        let mut columns = [MarkCounts::default(); 4];
        let mut table = MarkCounts::default();
        for (nutrient, cell) in rows.iter().flat_map(|cells| cells.iter().enumerate()) {
            if let Some(mark) = cell.number().and_then(Number::shows) {
                columns[nutrient].add(mark);
                table.add(mark);
            }
        }
        columns.map(|column| match [column, table].into_iter().find(|shown| *shown != MarkCounts::default()) {
            Some(shown) => Self::always(shown.mark()),
            None => Self { at_point: favours_points.then_some(Decimal::Point), at_comma: None },
        })
    }

    /// The mark with which to read this cell.
    pub(crate) fn of(self, cell: &str) -> Option<Decimal> {
        if cell.contains(',') { self.at_comma } else { self.at_point }
    }
}
