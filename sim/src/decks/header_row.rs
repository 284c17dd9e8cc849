//! Finds the row of a grid that is its header.

use csv::StringRecord;
use itertools::Itertools;

use super::grid::Grid;
use super::number::{self, Cell};
use super::options::Chosen;
use super::{FIELDS, headers, quoted};
use crate::base::{Error, Result};

/// The header is among this many rows from the top.
pub(super) const HEADER_ROWS: usize = 50;

pub(super) struct Header {
    /// Its row in the file, if the table has a header.
    pub(super) row: Option<u64>,
    /// The first row of foods, in the grid.
    pub(super) first: usize,
    /// The row's own cells, to know it again where a long table repeats it.
    pub(super) cells: StringRecord,
    /// By column: its header, with any unit from the row below.
    pub(super) labels: Vec<String>,
    pub(super) width: usize,
}

/// The row that is most like a header.
#[derive(Clone, Copy)]
pub(super) struct BestRow {
    /// Its place in the grid.
    pub(super) place: usize,
    /// How many nutrients and chosen columns it names.
    pub(super) fields: usize,
}

pub(super) fn same(header: &str, wanted: &str) -> bool {
    header.to_lowercase().split_whitespace().eq(wanted.to_lowercase().split_whitespace())
}

fn has_values(row: &StringRecord) -> bool {
    row.iter().filter(|cell| number::read(cell).is_value()).take(3).count() == 3
}

fn fields_named(row: &StringRecord, chosen: &Chosen) -> usize {
    // "41 kcal" is a value, and no header.
    let words = row.iter().filter(|cell| !number::read(cell).is_value());
    let nutrients = words.filter_map(headers::nutrient);
    let is_here = |wanted: &String| wanted.parse::<usize>().is_err() && row.iter().any(|cell| same(cell, wanted));
    let chosen = chosen.iter().positions(|wanted| wanted.as_ref().is_some_and(is_here)).collect_vec();
    // A title may mention every nutrient, but in one cell.
    let fields = nutrients.chain(chosen.iter().copied()).unique().count().min(row.len() - 1);
    // A food may be called "Protein bar".
    if fields < 3 && chosen.is_empty() && has_values(row) { 0 } else { fields }
}

/// The first of the rows that name most fields.
pub(super) fn best_row(grid: &Grid, chosen: &Chosen) -> Option<BestRow> {
    let rows = grid.rows.iter().take(HEADER_ROWS).enumerate();
    let rows = rows.map(|(place, (_, row))| BestRow { place, fields: fields_named(row, chosen) });
    rows.rev().max_by_key(|best| (best.fields, grid.rows[best.place].1.len() >= FIELDS.len()))
}

/// With every column chosen by number, no header need be known, and the first row with a value is a food.
fn first_numbered_food(grid: &Grid, chosen: &Chosen) -> Option<usize> {
    let column = |choice: &Option<String>| choice.as_ref()?.parse::<usize>().ok()?.checked_sub(1);
    let columns: Vec<usize> = chosen.iter().map(column).collect::<Option<_>>()?;
    let is_food = |row: &StringRecord| {
        columns[1..].iter().filter_map(|&column| row.get(column)).any(|cell| number::read(cell).number().is_some())
    };
    grid.rows.iter().take(HEADER_ROWS).position(|(_, row)| is_food(row))
}

impl Header {
    pub(super) fn find(grid: &Grid, chosen: &Chosen) -> Result<Self> {
        let best = best_row(grid, chosen).ok_or_else(|| Error::bad_input("it is empty"))?;
        let Some(food) = first_numbered_food(grid, chosen) else {
            let row = &grid.rows[best.place].1;
            // Headers may be numbers, such as the codes of nutrients.
            let chooses_a_code = chosen.iter().flatten().any(|wanted| {
                wanted.parse::<usize>().is_ok_and(|code| code > row.len()) && row.iter().any(|cell| cell == wanted)
            });
            let is_food = best.fields == 0 && has_values(row) && !chooses_a_code;
            return Ok(if is_food { Self::none(grid, best.place) } else { Self::at(grid, best.place) });
        };
        let mut header = match food.checked_sub(1) {
            None => Self::none(grid, 0),
            Some(_) if best.place < food && best.fields > 0 => Self::at(grid, best.place),
            Some(above) => Self::at(grid, above),
        };
        header.labels.resize(header.labels.len().max(grid.rows[food].1.len()), String::new());
        header.width = header.width.max(header.labels.len());
        Ok(header)
    }

    pub(super) fn none(grid: &Grid, first: usize) -> Self {
        let labels = vec![String::new(); grid.rows[first].1.len()];
        Self { row: None, first, cells: StringRecord::new(), labels, width: grid.widths[first] }
    }

    pub(super) fn at(grid: &Grid, place: usize) -> Self {
        let (row, cells) = &grid.rows[place];
        let units = grid.rows.get(place + 1).map(|(_, row)| row).filter(|below| holds_units(cells, below));
        let labels = units.map_or_else(|| cells.iter().map(str::to_owned).collect(), |units| joined(cells, units));
        Self {
            row: Some(*row),
            first: place + 1 + usize::from(units.is_some()),
            cells: cells.clone(),
            width: labels.len().max(grid.widths[place]),
            labels,
        }
    }

    /// A column as a message names it.
    pub(super) fn name(&self, column: usize) -> String {
        match self.labels[column].as_str() {
            "" => format!("column {}", column + 1),
            label => format!("column {} {}", column + 1, quoted(label)),
        }
    }
}

fn holds_units(header: &StringRecord, row: &StringRecord) -> bool {
    let nutrients = header.iter().positions(|cell| headers::nutrient(cell).is_some());
    let cells = nutrients.filter_map(|column| row.get(column)).collect_vec();
    // "(100 g)" under a header is no estimate.
    let is_value = |cell: &str| match number::read(cell) {
        Cell::Number(number) => !number.is_estimate,
        other => other == Cell::Trace,
    };
    cells.iter().any(|cell| headers::unit(cell).is_some()) && !cells.into_iter().any(is_value)
}

fn joined(header: &StringRecord, units: &StringRecord) -> Vec<String> {
    let mut above = "";
    let labels = (0..header.len().max(units.len())).map(|column| {
        let own = header.get(column).unwrap_or_default();
        let unit = units.get(column).unwrap_or_default();
        // A merged cell, such as "Energy" over "kJ" and "kcal", has its text in the first column only.
        above = if own.is_empty() && !unit.is_empty() { above } else { own };
        match headers::unit(unit) {
            Some(_) => format!("{above} {unit}").trim().to_owned(),
            None => if own.is_empty() { unit } else { own }.to_owned(),
        }
    });
    labels.collect()
}
