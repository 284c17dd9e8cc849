//! The rows below the header, as foods.

use std::collections::HashMap;

use csv::StringRecord;
use itertools::Itertools;
use salad_engine::food::FoodCard;

use super::columns::Layout;
use super::grid::Grid;
use super::number::{self, Cell, Unit};
use super::options::Decimal;
use super::{DeckReading, FIELDS, LeftOut, quoted};
use crate::base::{Error, Result, require, text};

/// The names of rows that sum the others up.
const SUMS: [&str; 17] = [
    "total",
    "totals",
    "grand total",
    "daily total",
    "overall",
    "averages",
    "subtotal",
    "sum",
    "average",
    "mean",
    "median",
    "gesamt",
    "summe",
    "mittelwert",
    "somme",
    "moyenne",
    "totale",
];

pub(super) fn read(grid: &Grid, layout: &Layout, decimal: Option<Decimal>, reading: &mut DeckReading) -> Result<()> {
    let rows = &grid.rows[layout.first..];
    let cells = |row: &StringRecord| [1, 2, 3, 4].map(|field| number::read(layout.cell(row, field)));
    let marks = decimal.map_or_else(
        || marks(rows.iter().map(|(_, row)| cells(row)), grid.favours_points),
        |mark| [[Some(mark); 2]; 4],
    );
    let mut seen = HashMap::new();
    let mut traces = 0;
    let mut kilojoules = false;
    let mut milligrams = false;
    // Some programs end every row but the header with a separator.
    let widths = &grid.widths[layout.first..];
    let usual = widths.iter().counts().into_iter().max_by_key(|&(width, rows)| (rows, std::cmp::Reverse(width)));
    let widest = usual.map_or(0, |(&width, _)| width).max(layout.width);
    let mut units = [[false; 2]; 4];
    for ((number, row), &width) in rows.iter().zip(widths) {
        let name = text::from_cell(layout.cell(row, 0));
        let cells = cells(row);
        if let Some(reason) = layout.not_a_food(row, name, &cells) {
            reading.left_out.push(LeftOut { row: *number, name: name.chars().take(80).collect(), reason });
            continue;
        }
        let in_row = |error: Error| error.within(format!("row {number}"));
        require!(
            (row.len() <= layout.width && width <= widest) || !grid.favours_points,
            "row {number} has {width} cells, but the header has {}; a name or a number with a comma in it needs quotes",
            layout.width
        );
        let mut values = [0.0; 4];
        for (nutrient, (value, cell)) in values.iter_mut().zip(cells).enumerate() {
            let field = nutrient + 1;
            let text = layout.cell(row, nutrient + 1);
            let fault = |fault: &str| {
                in_row(Error::bad_input(format!(
                    "the {} of {} is {}, {fault}",
                    FIELDS[field],
                    quoted(name),
                    quoted(text)
                )))
            };
            let Cell::Number(number) = cell else {
                traces += usize::from(cell == Cell::Trace);
                if cell == Cell::Text {
                    return Err(fault("which is not a finite number, with or without a known unit"));
                } else {
                    continue;
                }
            };
            let unit = number.unit.or(layout.columns[field].1);
            if unit.is_some_and(|unit| !unit.suits(field)) {
                return Err(fault("which is in the wrong kind of unit; check --column"));
            }
            units[nutrient][usize::from(unit == Some(Unit::Percent))] = true;
            if units[nutrient] == [true; 2] {
                return Err(fault("but its column has both percentages and amounts"));
            }
            let unsure =
                || fault("which may have a decimal mark or a thousands mark; give --decimal point or --decimal comma");
            *value = number.value(marks[nutrient][usize::from(text.contains(','))]).ok_or_else(unsure)?
                / unit.map_or(1.0, Unit::in_one);
            kilojoules |= unit == Some(Unit::Kilojoules);
            milligrams |= unit == Some(Unit::Milligrams);
        }
        if name.to_lowercase().split_whitespace().any(|word| word == "total") && reading.notes.len() < 10 {
            reading
                .notes
                .push(format!("row {number} {} is kept as a food; remove it if it sums up others", quoted(name)));
        }
        if let Some(first) = seen.insert(name, number) {
            return Err(Error::bad_input(format!(
                "rows {first} and {number} are both named {}; rename or remove one, or choose other names with --column name=HEADER",
                quoted(name)
            )));
        }
        reading.foods.push(FoodCard::new(name, values).map_err(|error| in_row(error.into()))?);
    }
    let notes = [
        (kilojoules, "kilojoules are converted to kilocalories".to_owned()),
        (milligrams, "milligrams are converted to grams".to_owned()),
        (
            units.iter().any(|[_, percent]| *percent),
            "percentages count as grams in 100 g; if they are daily values, choose another --column".to_owned(),
        ),
        (traces > 0, format!("traces count as 0 ({traces} in all)")),
    ];
    reading.notes.extend(notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)));
    Ok(())
}

/// By nutrient, the decimal mark for the likes of `1.234` and then for those of `1,234`: the one that the column's
/// other numbers show, or else the table's.
fn marks(rows: impl Iterator<Item = [Cell; 4]>, favours_points: bool) -> [[Option<Decimal>; 2]; 4] {
    let mut shown = [[false; 2]; 4];
    for (nutrient, cell) in rows.flat_map(|cells| cells.into_iter().enumerate()) {
        if let Some(mark) = cell.number().and_then(number::Number::shows) {
            shown[nutrient][mark as usize] = true;
        }
    }
    let table = [0, 1].map(|mark| shown.iter().any(|column| column[mark]));
    shown.map(|column| match if column == [false; 2] { table } else { column } {
        [true, false] => [Some(Decimal::Point); 2],
        [false, true] => [Some(Decimal::Comma); 2],
        [true, true] => [None; 2],
        [false, false] => [favours_points.then_some(Decimal::Point), None],
    })
}

impl Layout {
    fn cell<'a>(&self, row: &'a StringRecord, field: usize) -> &'a str {
        row.get(self.columns[field].0).unwrap_or_default()
    }

    /// Why a row is left out, if it is.
    fn not_a_food(&self, row: &StringRecord, name: &str, cells: &[Cell; 4]) -> Option<String> {
        let missing =
            cells.iter().positions(|cell| *cell == Cell::Missing).map(|nutrient| FIELDS[nutrient + 1]).collect_vec();
        let no_numbers = cells.iter().all(|cell| matches!(cell, Cell::Missing | Cell::Text));
        Some(match missing[..] {
            _ if *row == self.header => "it repeats the header".to_owned(),
            _ if no_numbers => "it has no values".to_owned(),
            _ if SUMS.contains(&name.to_lowercase().split([':', '(']).next().unwrap_or_default().trim()) => {
                "it sums up other rows".to_owned()
            }
            _ if name.is_empty() => "it has no name".to_owned(),
            [] => return None,
            _ => format!("it has no {}", missing.join(", ")),
        })
    }
}
