//! Finds a grid's header, and the column of each field.

use itertools::Itertools;

use super::grid::Grid;
use super::headers::{self, Fit};
use super::number::{self, Cell, Unit};
use super::options::Chosen;
use super::{Column, DeckReading, FIELDS, quoted};
use crate::base::{Error, Result, require};

/// The header is among this many rows from the top.
pub(super) const HEADER_ROWS: usize = 50;

pub(super) struct Layout {
    /// The header's row in the file.
    pub(super) row: u64,
    /// The first row of foods, in the grid.
    pub(super) first: usize,
    /// The header row's own cells, to know it again where a long table repeats it.
    pub(super) header: csv::StringRecord,
    pub(super) width: usize,
    /// By field: its column, and the unit of cells that name none.
    pub(super) columns: [(usize, Option<Unit>); 5],
}

fn same(header: &str, wanted: &str) -> bool {
    header.to_lowercase().split_whitespace().eq(wanted.to_lowercase().split_whitespace())
}

/// The first of the rows that name most nutrients, and how many it names. A column that the user chose counts too.
pub(super) fn best_header(grid: &Grid, chosen: &Chosen) -> Option<(usize, usize)> {
    let fields = |row: &csv::StringRecord| {
        let named = row
            .iter()
            .filter_map(|cell| headers::meaning(cell, None))
            .map(|(field, _)| field)
            .filter(|&field| field > 0);
        let chosen = (0..FIELDS.len()).filter(|&field| {
            chosen[field]
                .as_ref()
                .filter(|wanted| wanted.parse::<usize>().is_err())
                .is_some_and(|wanted| row.iter().any(|cell| same(cell, wanted)))
        });
        // A title may mention every nutrient, but in one cell.
        named.chain(chosen).unique().count().min(row.len() - 1)
    };
    let rows =
        grid.rows.iter().take(HEADER_ROWS).map(|(_, row)| (fields(row), row.len() >= FIELDS.len())).enumerate().rev();
    rows.max_by_key(|&(_, merit)| merit).map(|(row, (fields, _))| (row, fields))
}

impl Layout {
    pub(super) fn find(grid: &Grid, chosen: &Chosen, reading: &mut DeckReading) -> Result<Self> {
        let (top, _) = best_header(grid, chosen).ok_or_else(|| Error::bad_input("it is empty"))?;
        // With every column chosen by number, no header need be known, and there may be none.
        let numbers: Option<Vec<usize>> =
            chosen.iter().map(|choice| choice.as_ref()?.parse::<usize>().ok()?.checked_sub(1)).collect();
        let first_food = numbers.and_then(|columns| {
            let has_value = |row: &csv::StringRecord, column: usize| {
                row.get(column).is_some_and(|cell| number::read(cell).number().is_some())
            };
            grid.rows
                .iter()
                .take(HEADER_ROWS)
                .position(|(_, row)| columns[1..].iter().any(|&column| has_value(row, column)))
        });
        let top = first_food.map_or(top, |first| first.saturating_sub(1));
        let (row, header) = &grid.rows[top];
        let (mut headers, first) = if first_food == Some(0) { (Vec::new(), 0) } else { with_units(grid, top) };
        headers.resize(headers.len().max(first_food.map_or(0, |first| grid.rows[first].1.len())), String::new());
        let header = if first_food == Some(0) { &csv::StringRecord::new() } else { header };
        let below = &grid.rows[first..grid.rows.len().min(first + HEADER_ROWS)];
        let cells =
            |column: usize| below.iter().filter_map(move |(_, row)| row.get(column).filter(|cell| !cell.is_empty()));
        let cell_unit = |column: usize| cells(column).find_map(|cell| number::read(cell).number()?.unit);
        let meanings = headers
            .iter()
            .enumerate()
            .map(|(column, header)| headers::meaning(header, cell_unit(column)))
            .collect_vec();
        let table = Headers { row: *row, headers: &headers };

        let mut columns = [(0, None); 5];
        let picked: Vec<Option<usize>> = chosen
            .iter()
            .map(|choice| choice.as_ref().map(|choice| table.chosen(choice, header)).transpose())
            .try_collect()?;
        for field in (1..FIELDS.len()).chain([0]) {
            let fits = meanings.iter().enumerate().filter(|(column, _)| !picked.contains(&Some(*column)));
            let fits = fits.filter_map(|(column, meaning)| {
                meaning.filter(|&(own, fit)| own == field && fit < Fit::LookAlike).map(|(_, fit)| (column, fit))
            });
            // A column of numbers headed "Item" only counts the rows.
            let is_text = |column: usize| {
                cells(column).filter(|cell| matches!(number::read(cell), Cell::Text)).count() * 2
                    > cells(column).count()
            };
            let mut best = fits
                .filter(|&(column, fit)| field > 0 || fit == Fit::Exact || is_text(column))
                .min_set_by_key(|&(_, fit)| fit);
            if best.is_empty() && field == 0 {
                best = (0..headers.len())
                    .filter(|&column| is_text(column) && cells(column).unique().count() * 2 > cells(column).count())
                    .map(|column| (column, Fit::Doubtful))
                    .collect();
            }
            let column = match (picked[field], &best[..]) {
                (Some(column), _) => column,
                (None, &[(column, fit)]) => {
                    let guess = || {
                        format!("{} is taken for the {}; --column chooses another", table.name(column), FIELDS[field])
                    };
                    reading.notes.extend((fit == Fit::Doubtful).then(guess));
                    column
                }
                _ => return Err(table.unsure(field, &best)),
            };
            columns[field] = (column, headers::unit(&headers[column]).filter(|unit| unit.suits(field)));
            if field == 1
                && columns[field].1.or(cell_unit(column)).is_none()
                && meanings[column] == Some((1, Fit::Loose))
            {
                reading.notes.push(format!("{} has no unit, and is taken for kilocalories", table.name(column)));
            }
        }
        if let Some(column) = columns.iter().map(|(column, _)| column).duplicates().next() {
            return Err(Error::bad_input(format!(
                "{} would be two things at once; check --column",
                table.name(*column)
            )));
        }

        let described = headers.iter().zip(&meanings).enumerate().map(|(column, (header, meaning))| {
            let became = columns.iter().position(|&(own, _)| own == column).map(|field| FIELDS[field]);
            let passed_over = meaning.filter(|_| became.is_none()).map(|(field, fit)| match fit {
                Fit::LookAlike => format!("it only looks like the {}", FIELDS[field]),
                _ => format!("{} is the {}", table.name(columns[field].0), FIELDS[field]),
            });
            Column { column: column + 1, header: header.clone(), became, passed_over }
        });
        reading.columns = described.collect();
        Ok(Self { row: *row, first, header: header.clone(), width: headers.len().max(grid.widths[top]), columns })
    }
}

/// The headers, joined with the row below if that one holds units. Also returns the first row after them.
fn with_units(grid: &Grid, top: usize) -> (Vec<String>, usize) {
    let header = &grid.rows[top].1;
    let is_units = |row: &&csv::StringRecord| {
        let nutrients =
            header.iter().positions(|cell| headers::meaning(cell, None).is_some_and(|(field, _)| field > 0));
        let cells = nutrients.filter_map(|column| row.get(column)).collect_vec();
        cells.iter().any(|cell| headers::unit(cell).is_some())
            && cells.iter().all(|cell| !matches!(number::read(cell), Cell::Number(_) | Cell::Trace))
    };
    let Some(units) = grid.rows.get(top + 1).map(|(_, row)| row).filter(is_units) else {
        return (header.iter().map(str::to_owned).collect(), top + 1);
    };
    let mut above = "";
    let joined = (0..header.len().max(units.len())).map(|column| {
        let own = header.get(column).unwrap_or_default();
        let unit = units.get(column).unwrap_or_default();
        // A merged cell, such as "Energy" over "kJ" and "kcal", has its text in the first column only.
        above = if own.is_empty() && !unit.is_empty() { above } else { own };
        match headers::unit(unit) {
            Some(_) => format!("{above} {unit}").trim().to_owned(),
            None => if own.is_empty() { unit } else { own }.to_owned(),
        }
    });
    (joined.collect(), top + 2)
}

struct Headers<'a> {
    row: u64,
    headers: &'a [String],
}

impl Headers<'_> {
    fn name(&self, column: usize) -> String {
        format!("column {} {}", column + 1, quoted(&self.headers[column]))
    }

    fn all(&self) -> String {
        let more = if self.headers.len() > 60 { " and more" } else { "" };
        format!("row {} has {}{more}", self.row, self.headers.iter().take(60).map(|header| quoted(header)).join(", "))
    }

    /// A header as it stands with its unit or without, or a column's number.
    fn chosen(&self, wanted: &str, bare: &csv::StringRecord) -> Result<usize> {
        let found = (0..self.headers.len())
            .filter(|&column| {
                same(&self.headers[column], wanted) || bare.get(column).is_some_and(|cell| same(cell, wanted))
            })
            .collect_vec();
        require!(
            found.len() < 2,
            "columns {} are all {wanted:?}; give --column the number of one",
            found.iter().map(|column| column + 1).join(" and ")
        );
        let numbered = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < self.headers.len());
        found
            .first()
            .copied()
            .or_else(numbered)
            .ok_or_else(|| Error::bad_input(format!("--column: there is no column {wanted:?}; {}", self.all())))
    }

    fn unsure(&self, field: usize, rivals: &[(usize, Fit)]) -> Error {
        let field = FIELDS[field];
        Error::bad_input(match rivals.first() {
            Some((first, _)) => format!(
                "{} could each be the {field}; choose one, as in --column {field}={}",
                rivals.iter().take(8).map(|(column, _)| self.name(*column)).join(" and "),
                first + 1
            ),
            None => format!(
                "no column is the {field}; name it with --column {field}=HEADER, or by its number. The header in {}",
                self.all()
            ),
        })
    }
}
