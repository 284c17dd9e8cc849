//! Works out whether a table's numbers have a decimal point or a decimal comma.
//!
//! A number such as `1,234` can be read either way. Other numbers, such as `1,5`, can be read only one way, and they
//! settle the doubtful ones.

use crate::decks::number::CellValue;
use crate::decks::options::Decimal;

/// The decimal mark with which to read one column's doubtful numbers, or `None` where it is not known.
#[derive(Clone, Copy)]
pub(crate) struct ColumnMark {
    /// The mark for a number that has a point, such as `1.234`.
    at_point: Option<Decimal>,
    /// The mark for a number that has a comma, such as `1,234`.
    at_comma: Option<Decimal>,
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
        let favoured = Self { at_point: favours_points.then_some(Decimal::Point), at_comma: None };
        let of_table = Self::shown_by(rows.iter().flatten()).unwrap_or(favoured);
        std::array::from_fn(|nutrient| Self::shown_by(rows.iter().map(|cells| &cells[nutrient])).unwrap_or(of_table))
    }

    /// What the numbers among these cells say of the mark, or `None` if each can be read with both marks. Nearly all
    /// must agree, but a stray number with the other mark does not put the rest in doubt.
    fn shown_by<'a>(cells: impl Iterator<Item = &'a CellValue>) -> Option<Self> {
        let marks: Vec<Decimal> = cells.filter_map(|cell| cell.number()?.shows()).collect();
        let prevails = |mark: &Decimal| {
            let count = marks.iter().filter(|&own| own == mark).count();
            count > 20 * (marks.len() - count)
        };
        (!marks.is_empty()).then(|| Self::always([Decimal::Point, Decimal::Comma].into_iter().find(prevails)))
    }

    /// The mark with which to read this cell.
    pub(crate) fn of(self, cell: &str) -> Option<Decimal> {
        if cell.contains(',') { self.at_comma } else { self.at_point }
    }
}
