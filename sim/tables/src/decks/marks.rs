//! Which decimal mark a table's numbers have.

use super::number::{Cell, Number};
use super::options::Decimal;

/// The decimal mark of one column's doubtful numbers, where it is known.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// For the likes of `1.234`.
    at_point: Option<Decimal>,
    /// For the likes of `1,234`.
    at_comma: Option<Decimal>,
}

/// How many numbers can have only one mark.
#[derive(Clone, Copy, Default, PartialEq)]
struct Shown {
    points: usize,
    commas: usize,
}

impl Shown {
    fn add(&mut self, mark: Decimal) {
        match mark {
            Decimal::Point => self.points += 1,
            Decimal::Comma => self.commas += 1,
        }
    }

    /// A stray number with the other mark does not put the rest in doubt.
    fn mark(self) -> Option<Decimal> {
        let points = (self.points > 20 * self.commas).then_some(Decimal::Point);
        points.or((self.commas > 20 * self.points).then_some(Decimal::Comma))
    }
}

impl Mark {
    pub(super) fn always(mark: Option<Decimal>) -> Self {
        Self { at_point: mark, at_comma: mark }
    }

    /// By nutrient: the mark that the user gave, or else the one that the numbers show.
    pub(super) fn given_or_found(given: Option<Decimal>, rows: &[[Cell; 4]], favours_points: bool) -> [Self; 4] {
        if given.is_some() { [Self::always(given); 4] } else { Self::find(rows, favours_points) }
    }

    /// By nutrient: the mark that the column's other numbers show, or else the table's.
    fn find(rows: &[[Cell; 4]], favours_points: bool) -> [Self; 4] {
        let mut columns = [Shown::default(); 4];
        let mut table = Shown::default();
        for (nutrient, cell) in rows.iter().flat_map(|cells| cells.iter().enumerate()) {
            if let Some(mark) = cell.number().and_then(Number::shows) {
                columns[nutrient].add(mark);
                table.add(mark);
            }
        }
        columns.map(|column| match [column, table].into_iter().find(|shown| *shown != Shown::default()) {
            Some(shown) => Self::always(shown.mark()),
            None => Self { at_point: favours_points.then_some(Decimal::Point), at_comma: None },
        })
    }

    pub(super) fn of(self, cell: &str) -> Option<Decimal> {
        if cell.contains(',') { self.at_comma } else { self.at_point }
    }
}
