//! Finds the header in a grid of cells. A title may come before the header, and a header may span several rows.
//!
//! A *field* is one of the five things that a deck needs: a food's name, calories, protein, carbohydrate or fiber. A
//! *value* is a cell that gives an amount: a number, a trace, or a bound such as "<0.1". A `place` is an index in the
//! grid's rows, which leave out the file's empty rows.

use std::collections::HashSet;

use csv::StringRecord;
use itertools::Itertools;
use salad_base::{Error, Result};

use crate::decks::grid::Grid;
use crate::decks::number::{self, CellValue, Unit};
use crate::decks::options::ChosenColumns;
use crate::decks::{FIELDS, headers, quoted};

/// The header must be within this many rows of the top.
pub(crate) const HEADER_ROWS: usize = 50;

pub(crate) struct Header {
    /// The header's row number in the file, or `None` if the table has no header.
    pub(crate) row: Option<u64>,
    /// The place in the grid of the first row of foods.
    pub(crate) first: usize,
    /// The header row's own cells, which are kept to recognise the header where a long table repeats it.
    pub(crate) cells: StringRecord,
    /// Each column's full header, including any group heading (such as "Per serving") from the row above and any unit
    /// from the row below.
    pub(crate) labels: Vec<String>,
    /// How many cells the header has, counting empty cells at its end.
    pub(crate) width: usize,
}

/// The row that is most like a header.
#[derive(Clone, Copy)]
pub(crate) struct BestRow {
    /// The row's place in the grid.
    pub(crate) place: usize,
    /// How many nutrients and user-chosen columns the row names.
    pub(crate) fields: usize,
}

/// Whether two headers are equal, apart from letter case and spacing.
pub(crate) fn same(header: &str, wanted: &str) -> bool {
    header.to_lowercase().split_whitespace().eq(wanted.to_lowercase().split_whitespace())
}

/// Whether a row has at least three values, as a food does.
fn has_values(row: &StringRecord) -> bool {
    row.iter().filter(|cell| number::read(cell).is_value()).take(3).count() == 3
}

/// How many fields a row would name if it were the header.
fn fields_named(row: &StringRecord, chosen: &ChosenColumns) -> usize {
    // A cell such as "41 kcal" is a value, and not a header.
    let words = row.iter().filter(|cell| !number::read(cell).is_value());
    let nutrients = words.filter_map(headers::nutrient);
    let is_here = |wanted: &String| wanted.parse::<usize>().is_err() && row.iter().any(|cell| same(cell, wanted));
    let chosen = chosen.iter().positions(|wanted| wanted.as_ref().is_some_and(is_here)).collect_vec();
    // A title may mention every nutrient, but has only one cell. So the count is capped at the row's number of cells
    // minus one, and a title names no fields.
    let fields = nutrients.chain(chosen.iter().copied()).unique().count().min(row.len() - 1);
    // A row of values is a food, even if the food is called "Protein bar".
    if fields < 3 && chosen.is_empty() && has_values(row) { 0 } else { fields }
}

/// The row that is most like a header: the first of the rows that name the most fields.
pub(crate) fn best_row(grid: &Grid, chosen: &ChosenColumns) -> Option<BestRow> {
    let rows = grid.rows.iter().take(HEADER_ROWS).enumerate();
    let rows = rows.map(|(place, (_, row))| BestRow { place, fields: fields_named(row, chosen) });
    rows.rev().max_by_key(|best| (best.fields, grid.rows[best.place].1.len() >= FIELDS.len()))
}

/// The place of the first row with a number, if the user chose every column by its number. Such a table needs no header
/// that can be understood.
fn first_numbered_food(grid: &Grid, chosen: &ChosenColumns) -> Option<usize> {
    let column = |choice: &Option<String>| choice.as_ref()?.parse::<usize>().ok()?.checked_sub(1);
    let columns: Vec<usize> = chosen.iter().map(column).collect::<Option<_>>()?;
    let is_food = |row: &StringRecord| {
        columns[1..].iter().filter_map(|&column| row.get(column)).any(|cell| number::read(cell).number().is_some())
    };
    grid.rows.iter().take(HEADER_ROWS).position(|(_, row)| is_food(row))
}

impl Header {
    pub(crate) fn find(grid: &Grid, chosen: &ChosenColumns) -> Result<Self> {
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

    /// The header of a table that has none, whose foods begin at the place `first`.
    pub(crate) fn none(grid: &Grid, first: usize) -> Self {
        let labels = vec![String::new(); grid.rows[first].1.len()];
        Self { row: None, first, cells: StringRecord::new(), labels, width: grid.widths[first] }
    }

    /// The header at this place, joined with the rows above and below it where they belong to it.
    pub(crate) fn at(grid: &Grid, place: usize) -> Self {
        let (row, cells) = &grid.rows[place];
        let own = texts(cells);
        let above = place.checked_sub(1).map(|above| &grid.rows[above]).filter(|(number, _)| number + 1 == *row);
        let grouped = above.filter(|(_, above)| is_of_words(above)).map(|(_, above)| joined(&texts(above), &own));
        let mut labels = grouped.filter(|grouped| says_more(grouped, &own)).unwrap_or(own);
        let below = grid.rows.get(place + 1).map(|(_, row)| row).filter(|below| goes_on(&labels, below));
        if let Some(below) = below {
            labels = joined(&labels, &texts(below));
        }
        Self {
            row: Some(*row),
            first: place + 1 + usize::from(below.is_some()),
            cells: cells.clone(),
            width: labels.len().max(grid.widths[place]),
            labels,
        }
    }

    /// A column as messages name it, such as `column 3 "Protein"`.
    pub(crate) fn name(&self, column: usize) -> String {
        match self.labels[column].as_str() {
            "" => format!("column {}", column + 1),
            label => format!("column {} {}", column + 1, quoted(label)),
        }
    }
}

fn texts(row: &StringRecord) -> Vec<String> {
    row.iter().map(str::to_owned).collect()
}

/// Whether a row could be a part of a header: the row has no values, and fills at least two cells, whereas a title
/// fills only one.
fn is_of_words(row: &StringRecord) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).count() > 1 && !row.iter().any(|cell| number::read(cell).is_value())
}

/// Whether the `joined` labels of two rows are better than the `own` labels of one row: they name more fields, or they
/// tell apart columns whose own labels are equal.
fn says_more(joined: &[String], own: &[String]) -> bool {
    let known = |labels: &[String]| {
        let known = labels.iter().filter_map(|label| Some((headers::meaning(label, None)?.0, label.clone())));
        let known = known.collect_vec();
        (known.iter().map(|(field, _)| field).unique().count(), known.iter().duplicates().count())
    };
    let ((fields, doubles), (own_fields, own_doubles)) = (known(joined), known(own));
    fields > own_fields || (fields == own_fields && doubles < own_doubles)
}

/// Whether a header continues in the `row` below its `labels`. That row may have units, or the members of a group, such
/// as "Protein" and "Fat" under "Macronutrients".
fn goes_on(labels: &[String], row: &StringRecord) -> bool {
    let nutrients = labels.iter().positions(|label| headers::nutrient(label).is_some());
    let cells = nutrients.filter_map(|column| row.get(column)).collect_vec();
    // "(100 g)" under a header is part of the header, although it reads as an estimate in brackets.
    let is_value = |cell: &str| match number::read(cell) {
        CellValue::Number(number) => !number.is_estimate,
        other => other.is_value(),
    };
    let has_units = cells.iter().any(|cell| headers::unit(cell).is_some());
    let is_merged = |column: usize| labels.get(column).is_none_or(String::is_empty) && !row[column].is_empty();
    let has_members = is_of_words(row)
        && cells.iter().any(|cell| number::read(cell) == CellValue::Text)
        && ((1..row.len()).any(is_merged) || says_more(&joined(labels, &texts(row)), labels));
    (has_units || has_members) && !cells.into_iter().any(is_value)
}

/// The labels of a header that spans two rows. For example, "Energy" over "kJ" becomes "Energy kJ".
fn joined(upper: &[String], lower: &[String]) -> Vec<String> {
    let doubles: HashSet<&String> = lower.iter().duplicates().collect();
    let mut group = "";
    let labels = (0..upper.len().max(lower.len())).map(|column| {
        let above = upper.get(column).map_or("", String::as_str);
        let Some(own) = lower.get(column).filter(|own| !own.is_empty()) else {
            group = above;
            return above.to_owned();
        };
        // A merged cell, such as "Energy" over "kJ" and "kcal", has its text in the first column only.
        group = if above.is_empty() { group } else { above };
        let is_only_a_unit = headers::words(own).iter().all(|word| Unit::named(word).is_some());
        let stands_alone = headers::meaning(own, None).is_some() && !is_only_a_unit && !doubles.contains(own);
        // A group such as "Macronutrients" adds nothing to "Protein", but "Per serving" and "% daily value" do.
        let group_matters = headers::is_per_serving(group) || group.contains('%') || group.contains("100");
        let is_nutrient = headers::nutrient(own).is_some();
        if stands_alone && !(group_matters && is_nutrient) {
            own.clone()
        } else {
            format!("{group} {own}").trim().to_owned()
        }
    });
    labels.collect()
}
