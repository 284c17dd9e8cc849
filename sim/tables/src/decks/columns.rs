//! Finds the column of each field.

use std::cmp::Reverse;

use csv::StringRecord;
use itertools::Itertools;
use salad_base::{Result, require};

use super::header_row::same;
use super::headers::{self, Fit};
use super::number::{self, Unit};
use super::options::{Chosen, DeckOptions, Units};
use super::reading::Column;
use super::table::{SAMPLE_ROWS, Table};
use super::{FIELDS, advice};

/// Stands for the column of a nutrient that a table need not have.
pub(super) const ABSENT: usize = usize::MAX;

pub(super) struct Layout {
    /// By field.
    pub(super) columns: [usize; 5],
    /// The columns of names in other languages, for the foods that have no name in the first.
    pub(super) other_names: Vec<usize>,
    /// By field: the unit of cells that name none.
    pub(super) units: Units,
}

impl Layout {
    pub(super) fn find(table: &Table<'_>, options: &DeckOptions, notes: &mut Vec<String>) -> Result<Self> {
        let mut columns = chosen_columns(table, &options.columns()?)?;
        let mut unsettled = Vec::new();
        // The name comes last, since only the rows that have values show which column names them.
        for field in (1..FIELDS.len()).chain([0]) {
            if columns[field] == ABSENT {
                let taken = columns.into_iter().filter(|&column| column != ABSENT).collect_vec();
                match guess(table, field, &taken, notes) {
                    Ok(column) => columns[field] = column,
                    Err(rivals) => unsettled.extend(options.needs(field).then_some((field, rivals))),
                }
            }
        }
        if !unsettled.is_empty() {
            return Err(advice::unsettled(table, &unsettled, &columns));
        }
        let mut layout = Self::new(table, columns, &options.units()?)?;
        let energy = columns[1];
        let is_loose = table.meanings.get(energy) == Some(&Some((1, Fit::Loose)));
        if layout.units[1].or(table.cell_unit(energy)).is_none() && is_loose {
            notes.push(format!("{} has no unit, and is taken for kilocalories", table.header.name(energy)));
        }
        let is_other_name = |&column: &usize| {
            table.meanings[column].is_some_and(|(field, _)| field == 0)
                && headers::differ_by_language(table.label(column), table.label(columns[0]))
        };
        layout.other_names = table.columns().filter(is_other_name).collect();
        Ok(layout)
    }

    /// A unit that the user has `given` wins over the one in a column's header.
    pub(super) fn new(table: &Table<'_>, columns: [usize; 5], given: &Units) -> Result<Self> {
        if let Some(&column) = columns.iter().filter(|&&column| column != ABSENT).duplicates().next() {
            return Err(advice::taken_twice(table, column));
        }
        let in_header = |field: usize| headers::unit(table.label(columns[field])).filter(|unit| unit.suits(field));
        let units = std::array::from_fn(|field| given[field].or(in_header(field)));
        Ok(Self { columns, other_names: Vec::new(), units })
    }

    /// The cell that names a row's food, in the first language that has one.
    pub(super) fn name<'a>(&self, row: &'a StringRecord) -> &'a str {
        let mut names = self.columns[..1].iter().chain(&self.other_names).filter_map(|&column| row.get(column));
        names.find(|name| !name.is_empty()).unwrap_or_default()
    }

    pub(super) fn cell<'a>(&self, row: &'a StringRecord, field: usize) -> &'a str {
        row.get(self.columns[field]).unwrap_or_default()
    }

    /// What became of every column.
    pub(super) fn describe(&self, table: &Table<'_>) -> Vec<Column> {
        let describe = |column: usize| {
            let field = self.columns.iter().position(|&own| own == column);
            let became = field.or(self.other_names.contains(&column).then_some(0)).map(|field| FIELDS[field]);
            let passed_over = table.meanings[column].filter(|_| became.is_none()).map(|(field, fit)| match fit {
                Fit::LookAlike => format!("it only looks like the {}", FIELDS[field]),
                _ if self.columns[field] == ABSENT => format!("the {} is not needed", FIELDS[field]),
                _ => format!("{} is the {}", table.header.name(self.columns[field]), FIELDS[field]),
            });
            Column { column: column + 1, header: table.label(column).to_owned(), became, passed_over }
        };
        table.columns().map(describe).collect()
    }
}

/// By field: the column that the user chose, or else `ABSENT`.
pub(super) fn chosen_columns(table: &Table<'_>, chosen: &Chosen) -> Result<[usize; 5]> {
    let mut columns = [ABSENT; 5];
    for (field, wanted) in chosen.iter().enumerate() {
        if let Some(wanted) = wanted {
            columns[field] = chosen_column(table, FIELDS[field], wanted)?;
        }
    }
    Ok(columns)
}

/// `wanted` is a header as it stands with its unit or without, or a column's number.
pub(super) fn chosen_column(table: &Table<'_>, field: &str, wanted: &str) -> Result<usize> {
    let is_wanted = |&column: &usize| {
        same(table.label(column), wanted) || table.header.cells.get(column).is_some_and(|cell| same(cell, wanted))
    };
    let found = table.columns().filter(is_wanted).collect_vec();
    require!(
        found.len() < 2,
        "columns {} are all {wanted:?}; choose one by its number, with --column {field}=NUMBER",
        found.iter().map(|column| column + 1).join(" and "),
    );
    let numbered = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|column| table.columns().contains(column));
    found.first().copied().or_else(numbered).ok_or_else(|| advice::unknown_column(table, field, wanted))
}

/// A column that may be a field.
#[derive(Clone, Copy)]
struct Candidate {
    column: usize,
    fit: Fit,
}

/// The column of a field. The error has the columns that fit it equally well, which are none or several.
fn guess(table: &Table<'_>, field: usize, taken: &[usize], notes: &mut Vec<String>) -> Result<usize, Vec<usize>> {
    let candidate = |column: usize| {
        let (own, fit) = table.meanings[column]?;
        (own == field && fit < Fit::LookAlike && !taken.contains(&column)).then_some(Candidate { column, fit })
    };
    let mut candidates = table.columns().filter_map(candidate).collect_vec();
    if field == 0 {
        candidates = name_candidates(table, candidates);
    }
    let by_header = best_fitting(&candidates);
    let best = if field == 0 { best_names(table, &candidates, taken) } else { best_values(table, field, &by_header) };
    match best[..] {
        [column] => {
            let is_sure = by_header == best && candidates.iter().any(|own| own.fit < Fit::Doubtful);
            let name = table.header.name(column);
            notes.extend(
                (!is_sure).then(|| format!("{name} is taken for the {}; --column chooses another", FIELDS[field])),
            );
            Ok(column)
        }
        _ => Err(best),
    }
}

/// The columns of text that are headed like names, or else any that could be names.
fn name_candidates(table: &Table<'_>, headed: Vec<Candidate>) -> Vec<Candidate> {
    // A column of numbers headed "Item" only counts the rows.
    let (mut candidates, others): (Vec<_>, Vec<_>) =
        headed.into_iter().partition(|own| own.fit == Fit::Exact || table.holds_text(own.column));
    if candidates.is_empty() {
        let columns = table.columns().filter(|&column| table.holds_names(column));
        candidates.extend(columns.map(|column| Candidate { column, fit: Fit::Doubtful }));
    }
    // Then the fault is that the names are missing, and not their column.
    if candidates.is_empty() {
        candidates.extend(others.into_iter().filter(|own| table.variety(own.column) == 0));
    }
    candidates
}

fn best_fitting(candidates: &[Candidate]) -> Vec<usize> {
    candidates.iter().min_set_by_key(|own| own.fit).iter().map(|own| own.column).collect()
}

/// Those that pass a test, or all if none does.
fn preferring<T: Copy>(all: &[T], passes: impl Fn(T) -> bool) -> Vec<T> {
    if all.len() < 2 {
        return all.to_vec();
    }
    let passed = all.iter().copied().filter(|&one| passes(one)).collect_vec();
    if passed.is_empty() { all.to_vec() } else { passed }
}

/// A column of food groups may be headed like one of names, but it repeats itself.
fn best_names(table: &Table<'_>, candidates: &[Candidate], nutrients: &[usize]) -> Vec<usize> {
    let is_food = |row: &&StringRecord| {
        nutrients.iter().all(|&column| row.get(column).is_some_and(|cell| number::read(cell).is_value()))
    };
    let foods = table.rows().iter().take(SAMPLE_ROWS).map(|(_, row)| row).filter(is_food).collect_vec();
    let names = |column: usize| foods.iter().filter_map(move |row| row.get(column)).filter(|name| !name.is_empty());
    let variety = |column: usize| names(column).unique().count();
    let varied = preferring(candidates, |own| variety(own.column) * 2 > names(own.column).count());
    let mut best = best_fitting(&varied);
    best.sort_by_cached_key(|&column| Reverse(variety(column)));
    let most = best.first().map_or(0, |&column| variety(column));
    let mut best = preferring(&best, |column| variety(column) * 4 > most * 3);
    // The same names in several languages are no rivals.
    if best.iter().skip(1).all(|&other| headers::differ_by_language(table.label(best[0]), table.label(other))) {
        best.truncate(1);
    }
    best
}

/// Official tables give one nutrient by several methods. Any of them will do, so the first is taken.
fn best_values(table: &Table<'_>, field: usize, rivals: &[usize]) -> Vec<usize> {
    let rivals = preferring(rivals, |column| table.holds_values_of(column, field));
    let label = |column: usize| table.label(column);
    let official = rivals.iter().copied().filter(|&column| headers::names_a_method(label(column))).collect_vec();
    let same_basis = rivals.iter().map(|&column| headers::is_per_serving(label(column))).all_equal();
    if !same_basis {
        return rivals;
    }
    if official.is_empty() {
        return preferring(&rivals, |column| headers::unit(label(column)) == Some(Unit::Kilocalories));
    }
    let unconverted = preferring(&official, |column| headers::unit(label(column)).is_none_or(Unit::is_usual));
    let whole = preferring(&unconverted, |column| !headers::leaves_a_part_out(label(column)));
    whole[..1].to_vec()
}
