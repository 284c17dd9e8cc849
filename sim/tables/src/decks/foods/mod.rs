//! Turns the rows below a table's header into foods, and says why each other row is left out.
//!
//! A `field` is a place in `FIELDS`: 0 is the name, and 1 to 4 are the nutrients. A `nutrient` counts from 0, so it is
//! one less than its field. A `place` is a row's index below the header, and a `number` is its row in the file.

pub(super) mod doubles;
pub(super) mod energy;
pub(super) mod marks;
pub(super) mod values;
pub(super) mod warnings;

use csv::StringRecord;
use itertools::Itertools;
use salad_base::{Result, require};
use salad_engine::food::FoodCard;

use self::marks::ColumnMark;
use self::values::ValueColumn;
use super::columns::FieldColumns;
use super::columns::table::HeadedGrid;
use super::number::{self, CellValue, Unit};
use super::options::{Decimal, DeckOptions};
use super::reading::{LeftOut, ReadingReport};
use super::{FIELDS, saved};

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

/// A row that became a food: its number in the file, its cells, and the card made from them.
pub(super) struct FoodRow<'a> {
    pub(super) row: u64,
    pub(super) cells: &'a StringRecord,
    pub(super) card: FoodCard,
}

/// Reads every food of a table. Rows that are left out, and notes on conversions, go into `report`.
pub(super) fn read<'a>(
    table: &HeadedGrid<'a>,
    layout: &FieldColumns,
    options: &DeckOptions,
    report: &mut ReadingReport,
) -> Result<Vec<FoodRow<'a>>> {
    let rows = table.rows();
    let name = |row: &'a StringRecord| saved::name(layout.name(row), table.label(layout.columns[0]));
    let above = table.grid.rows[..table.header.first].iter().filter(|(number, _)| Some(*number) != table.header.row);
    for (number, row) in above.filter(|(_, row)| nutrient_cells(layout, row).iter().all(|cell| cell.is_value())) {
        report.left_out.push(LeftOut::new(*number, &name(row), "it is above the header".to_owned()));
    }

    let cells = rows.iter().map(|(_, row)| nutrient_cells(layout, row)).collect_vec();
    let mut places = Vec::new();
    for (place, (number, row)) in rows.iter().enumerate() {
        match not_a_food(table, row, &name(row), &cells[place], options) {
            Some(reason) => report.left_out.push(LeftOut::new(*number, &name(row), reason)),
            None => places.push(place),
        }
    }
    let places = usable_rows(table, layout, places, report)?;

    let mut columns = value_columns(table, layout, options.decimal, &cells, &places);
    let mut conversions = Conversions::default();
    let mut foods = Vec::new();
    for place in places {
        let (number, row) = &rows[place];
        let name = name(row);
        let values: [Result<f64, String>; 4] = std::array::from_fn(|nutrient| {
            let text = layout.cell(row, nutrient + 1);
            if !options.needs(nutrient + 1) {
                return Ok(columns[nutrient].value(cells[place][nutrient], text).unwrap_or(0.0));
            }
            let value = columns[nutrient].read(cells[place][nutrient], text, *number);
            value.map_err(|fault| fault.reason(nutrient + 1, text))
        });
        match card(&name, values) {
            Ok(card) => {
                columns.iter().zip(cells[place]).for_each(|(column, cell)| conversions.add(column, cell));
                foods.push(FoodRow { row: *number, cells: row, card });
            }
            Err(reason) => report.left_out.push(LeftOut::new(*number, &name, reason)),
        }
    }
    columns.iter().try_for_each(|column| column.check(table, layout))?;
    report.notes.extend(conversions.notes());
    let borrowed = foods.iter().filter(|food| layout.cell(food.cells, 0).is_empty()).count();
    report.notes.extend((borrowed > 0).then(|| {
        let first = table.header.name(layout.columns[0]);
        format!("foods with no name in {first} take one from another language's column ({borrowed} in all)")
    }));
    Ok(foods)
}

/// Whether a name is that of a row which sums the others up.
pub(super) fn is_sum(name: &str) -> bool {
    SUMS.contains(&name.to_lowercase().split([':', '(']).next().unwrap_or_default().trim())
}

/// A reader for each nutrient's column. `cells` has the four nutrient cells of every row, and `places` lists the usable
/// rows.
pub(super) fn value_columns(
    table: &HeadedGrid<'_>,
    layout: &FieldColumns,
    decimal: Option<Decimal>,
    cells: &[[CellValue; 4]],
    places: &[usize],
) -> [ValueColumn; 4] {
    let marks = ColumnMark::given_or_found(decimal, cells, table.grid.favours_points);
    std::array::from_fn(|nutrient| {
        let cells = places.iter().map(|&place| cells[place][nutrient]);
        ValueColumn::new(nutrient + 1, layout.units[nutrient + 1], marks[nutrient], cells)
    })
}

pub(super) fn nutrient_cells(layout: &FieldColumns, row: &StringRecord) -> [CellValue; 4] {
    [1, 2, 3, 4].map(|field| number::read(layout.cell(row, field)))
}

/// The food, or why its row is left out.
fn card(name: &str, values: [Result<f64, String>; 4]) -> Result<FoodCard, String> {
    let [calorie, protein, carbohydrate, fiber] = values;
    FoodCard::new(name, [calorie?, protein?, carbohydrate?, fiber?]).map_err(|error| error.to_string())
}

/// The reason why a row is not a food, or `None` if the row may be one.
fn not_a_food(
    table: &HeadedGrid<'_>,
    row: &StringRecord,
    name: &str,
    cells: &[CellValue; 4],
    options: &DeckOptions,
) -> Option<String> {
    let missing = (1..FIELDS.len()).filter(|&field| cells[field - 1] == CellValue::Missing && options.needs(field));
    let missing = missing.map(|field| FIELDS[field]).collect_vec();
    let in_brackets = |cell: &CellValue| cell.number().is_some_and(|number| number.is_estimate);
    Some(match missing[..] {
        _ if *row == table.header.cells => "it repeats the header".to_owned(),
        _ if !cells.iter().any(|cell| cell.is_value()) => "it has no values".to_owned(),
        _ if cells.iter().all(in_brackets) && in_brackets(&number::read(name)) => "it numbers the columns".to_owned(),
        _ if is_sum(name) => "it sums up other rows".to_owned(),
        _ if name.is_empty() => "it has no name".to_owned(),
        [] => return None,
        _ => format!("it has no {}", missing.join(", ")),
    })
}

/// Keeps the `places` of the rows that can be used. It leaves out the rows that a workbook hides, and the rows in which
/// a comma without quotes has pushed the later cells into the wrong columns.
pub(super) fn usable_rows(
    table: &HeadedGrid<'_>,
    layout: &FieldColumns,
    mut places: Vec<usize>,
    report: &mut ReadingReport,
) -> Result<Vec<usize>> {
    for place in places.extract_if(.., |place| table.grid.hidden.contains(&table.rows()[*place].0)) {
        let (number, row) = &table.rows()[place];
        report.left_out.push(LeftOut::new(*number, layout.name(row), "the workbook hides or filters it".to_owned()));
    }
    let header = table.header.width;
    // Some programs end every row but the header with a separator.
    let widths = &table.grid.widths[table.header.first..];
    let usual = widths.iter().counts().into_iter().max_by_key(|&(width, rows)| (rows, std::cmp::Reverse(width)));
    let widest = usual.map_or(0, |(&width, _)| width).max(header);
    let is_shifted =
        |&place: &usize| table.grid.favours_points && (table.rows()[place].1.len() > header || widths[place] > widest);
    let (shifted, sound): (Vec<usize>, Vec<usize>) = places.into_iter().partition(is_shifted);
    for &place in &shifted {
        let (number, row) = &table.rows()[place];
        let fault = format!(
            "has {} cells, but the header has {header}; a name or a number with a comma in it needs quotes",
            widths[place]
        );
        require!(shifted.len() <= sound.len(), "row {number} {fault}");
        report.left_out.push(LeftOut::new(*number, layout.cell(row, 0), format!("it {fault}")));
    }
    Ok(sound)
}

/// Counts how cells were converted (other units, traces and estimates), so that the user can be told.
#[derive(Default)]
pub(super) struct Conversions {
    units: Vec<Unit>,
    traces: usize,
    estimates: usize,
}

impl Conversions {
    pub(super) fn add(&mut self, column: &ValueColumn, cell: CellValue) {
        self.traces += usize::from(matches!(cell, CellValue::Trace | CellValue::Below(_)));
        if let Some(number) = cell.number() {
            self.estimates += usize::from(number.is_estimate);
            let new = column.unit_of(number).filter(|unit| !self.units.contains(unit));
            self.units.extend(new);
        }
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let units = [
            (Unit::Kilojoules, "kilojoules are converted to kilocalories"),
            (Unit::Milligrams, "milligrams are converted to grams"),
            (Unit::Micrograms, "micrograms are converted to grams"),
            (Unit::Percent, "percentages count as grams in 100 g; if they are daily values, choose another --column"),
        ];
        let units = units.into_iter().filter(|(unit, _)| self.units.contains(unit)).map(|(_, note)| note.to_owned());
        let traces = (self.traces > 0).then(|| format!("traces count as 0 ({} in all)", self.traces));
        let estimates = (self.estimates > 0)
            .then(|| format!("estimates in brackets count as their number ({} in all)", self.estimates));
        units.chain(traces).chain(estimates).collect()
    }
}
