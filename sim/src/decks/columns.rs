//! Finds the column of each field.

use std::cmp::Reverse;

use csv::StringRecord;
use itertools::Itertools;

use super::header_row::same;
use super::headers::{self, Fit};
use super::number::{self, Unit};
use super::options::{Chosen, Units};
use super::reading::Column;
use super::table::{SAMPLE_ROWS, Table};
use super::{FIELDS, advice};
use crate::base::{Error, Result, require};

pub(super) struct Layout {
    /// By field.
    pub(super) columns: [usize; 5],
    /// By field: the unit of cells that name none.
    pub(super) units: Units,
}

impl Layout {
    pub(super) fn find(table: &Table<'_>, chosen: &Chosen, given: &Units, notes: &mut Vec<String>) -> Result<Self> {
        let mut found = [None; 5];
        for (field, wanted) in chosen.iter().enumerate() {
            found[field] = wanted.as_ref().map(|wanted| chosen_column(table, field, wanted)).transpose()?;
        }
        // The name comes last, since only the rows that have values show which column names them.
        for field in (1..FIELDS.len()).chain([0]) {
            if found[field].is_none() {
                let taken = found.iter().flatten().copied().collect_vec();
                found[field] = Some(guess(table, field, &taken, notes)?);
            }
        }
        let columns = found.map(Option::unwrap_or_default);
        if let Some(&column) = columns.iter().duplicates().next() {
            let column = table.header.name(column);
            return Err(Error::bad_input(format!("{column} would be two things at once; check --column")));
        }
        let in_header = |field: usize| headers::unit(table.label(columns[field])).filter(|unit| unit.suits(field));
        let units: [Option<Unit>; 5] = std::array::from_fn(|field| given[field].or(in_header(field)));
        let energy = columns[1];
        if units[1].or(table.cell_unit(energy)).is_none() && table.meanings[energy] == Some((1, Fit::Loose)) {
            notes.push(format!("{} has no unit, and is taken for kilocalories", table.header.name(energy)));
        }
        Ok(Self { columns, units })
    }

    pub(super) fn cell<'a>(&self, row: &'a StringRecord, field: usize) -> &'a str {
        row.get(self.columns[field]).unwrap_or_default()
    }

    /// What became of every column.
    pub(super) fn describe(&self, table: &Table<'_>) -> Vec<Column> {
        let describe = |column: usize| {
            let became = self.columns.iter().position(|&own| own == column).map(|field| FIELDS[field]);
            let passed_over = table.meanings[column].filter(|_| became.is_none()).map(|(field, fit)| match fit {
                Fit::LookAlike => format!("it only looks like the {}", FIELDS[field]),
                _ => format!("{} is the {}", table.header.name(self.columns[field]), FIELDS[field]),
            });
            Column { column: column + 1, header: table.label(column).to_owned(), became, passed_over }
        };
        table.columns().map(describe).collect()
    }
}

/// A header as it stands with its unit or without, or a column's number.
pub(super) fn chosen_column(table: &Table<'_>, field: usize, wanted: &str) -> Result<usize> {
    let is_wanted = |&column: &usize| {
        same(table.label(column), wanted) || table.header.cells.get(column).is_some_and(|cell| same(cell, wanted))
    };
    let found = table.columns().filter(is_wanted).collect_vec();
    require!(
        found.len() < 2,
        "columns {} are all {wanted:?}; choose one, as in --column {}={}",
        found.iter().map(|column| column + 1).join(" and "),
        FIELDS[field],
        found[0] + 1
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

fn guess(table: &Table<'_>, field: usize, taken: &[usize], notes: &mut Vec<String>) -> Result<usize> {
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
        [] => Err(advice::no_column(table, field, taken)),
        [column] => {
            let is_sure = by_header == best && candidates.iter().any(|own| own.fit < Fit::Doubtful);
            let name = table.header.name(column);
            notes.extend(
                (!is_sure).then(|| format!("{name} is taken for the {}; --column chooses another", FIELDS[field])),
            );
            Ok(column)
        }
        _ => Err(advice::several_columns(table, field, &best)),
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
    preferring(&best, |column| variety(column) * 4 > most * 3)
}

/// Official tables give one nutrient by several methods. Any of them will do, so the first is taken.
fn best_values(table: &Table<'_>, field: usize, rivals: &[usize]) -> Vec<usize> {
    let rivals = preferring(rivals, |column| table.holds_values_of(column, field));
    let label = |column: usize| table.label(column);
    let official = rivals.iter().copied().filter(|&column| headers::names_a_method(label(column))).collect_vec();
    let same_basis = rivals.iter().map(|&column| headers::is_per_serving(label(column))).all_equal();
    if official.is_empty() || !same_basis {
        return rivals;
    }
    let unconverted = preferring(&official, |column| headers::unit(label(column)).is_none_or(Unit::is_usual));
    let whole = preferring(&unconverted, |column| !headers::leaves_a_part_out(label(column)));
    whole[..1].to_vec()
}
