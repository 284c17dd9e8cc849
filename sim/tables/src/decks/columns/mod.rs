//! Finds the header of a table, and then the column of each field.
//!
//! A field is one of the five things that a deck needs, numbered by its place in `FIELDS`: 0 is the food's name, 1 is
//! its energy, and 2 to 4 are protein, carbohydrate and fiber. The user can choose a field's column with `--column`.
//! Otherwise the headers decide, and the cells break ties.

pub(super) mod advice;
pub(super) mod header_row;
pub(super) mod table;

use std::cmp::Reverse;

use csv::StringRecord;
use itertools::Itertools;
use salad_base::{Result, require};

use self::header_row::same;
use self::table::{HeadedGrid, SAMPLE_ROWS};
use super::FIELDS;
use super::headers::{self, HeaderFit};
use super::number::{self, Unit};
use super::options::{ChosenColumns, DeckOptions, FieldUnits};
use super::reading::ColumnReport;

/// The column number of a field that has no column, such as an optional nutrient that the table lacks.
pub(super) const ABSENT: usize = usize::MAX;

/// Where each field is in a table.
pub(super) struct FieldColumns {
    /// The column of each field, or [`ABSENT`].
    pub(super) columns: [usize; 5],
    /// Columns that name the foods in other languages. They are used where the main column of names has an empty cell.
    pub(super) other_names: Vec<usize>,
    /// The unit of each field, for the cells that do not state their own.
    pub(super) units: FieldUnits,
}

impl FieldColumns {
    /// Finds the column of every field. Each uncertain guess adds a line to `notes`, for the user to check.
    pub(super) fn find(table: &HeadedGrid<'_>, options: &DeckOptions, notes: &mut Vec<String>) -> Result<Self> {
        let mut columns = chosen_columns(table, &options.columns()?)?;
        let mut unsettled = Vec::new();
        // The column of names is found last. The nutrients' columns show which rows are foods, and only those rows can
        // show which column holds the foods' names.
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
        let is_loose = table.meanings.get(energy) == Some(&Some((1, HeaderFit::Loose)));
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

    /// The layout with these columns. A unit that the user has `given` wins over the unit in a column's header.
    pub(super) fn new(table: &HeadedGrid<'_>, columns: [usize; 5], given: &FieldUnits) -> Result<Self> {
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

    /// Reports which field each column became, and why a column that looked like a field was passed over.
    pub(super) fn describe(&self, table: &HeadedGrid<'_>) -> Vec<ColumnReport> {
        let describe = |column: usize| {
            let field = self.columns.iter().position(|&own| own == column);
            let became = field.or(self.other_names.contains(&column).then_some(0)).map(|field| FIELDS[field]);
            let passed_over = table.meanings[column].filter(|_| became.is_none()).map(|(field, fit)| match fit {
                HeaderFit::LookAlike => format!("it only looks like the {}", FIELDS[field]),
                _ if self.columns[field] == ABSENT => format!("the {} is not needed", FIELDS[field]),
                _ => format!("{} is the {}", table.header.name(self.columns[field]), FIELDS[field]),
            });
            ColumnReport { column: column + 1, header: table.label(column).to_owned(), became, passed_over }
        };
        table.columns().map(describe).collect()
    }
}

/// The column that the user chose for each field, or [`ABSENT`] where the user chose none.
pub(super) fn chosen_columns(table: &HeadedGrid<'_>, chosen: &ChosenColumns) -> Result<[usize; 5]> {
    let mut columns = [ABSENT; 5];
    for (field, wanted) in chosen.iter().enumerate() {
        if let Some(wanted) = wanted {
            columns[field] = chosen_column(table, FIELDS[field], wanted)?;
        }
    }
    Ok(columns)
}

/// The column that the user means by `wanted`, which is a header (with or without its unit) or a number from 1.
pub(super) fn chosen_column(table: &HeadedGrid<'_>, field: &str, wanted: &str) -> Result<usize> {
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

/// A column that may hold a field, and how well its header fits that field.
#[derive(Clone, Copy)]
struct FieldCandidate {
    column: usize,
    fit: HeaderFit,
}

/// Guesses the column of a field. If no single column is best, the error lists the tied columns, and may be empty.
fn guess(table: &HeadedGrid<'_>, field: usize, taken: &[usize], notes: &mut Vec<String>) -> Result<usize, Vec<usize>> {
    let candidate = |column: usize| {
        let (own, fit) = table.meanings[column]?;
        (own == field && fit < HeaderFit::LookAlike && !taken.contains(&column))
            .then_some(FieldCandidate { column, fit })
    };
    let mut candidates = table.columns().filter_map(candidate).collect_vec();
    if field == 0 {
        candidates = name_candidates(table, candidates);
    }
    let by_header = best_fitting(&candidates);
    let best = if field == 0 { best_names(table, &candidates, taken) } else { best_values(table, field, &by_header) };
    match best[..] {
        [column] => {
            let is_sure = by_header == best && candidates.iter().any(|own| own.fit < HeaderFit::Doubtful);
            let name = table.header.name(column);
            notes.extend(
                (!is_sure).then(|| format!("{name} is taken for the {}; --column chooses another", FIELDS[field])),
            );
            Ok(column)
        }
        _ => Err(best),
    }
}

/// Keeps the `headed` columns, whose headers suggest names, if they also hold text. If none is left, any column of
/// varied text is a candidate.
fn name_candidates(table: &HeadedGrid<'_>, headed: Vec<FieldCandidate>) -> Vec<FieldCandidate> {
    // A column headed "Item" that holds numbers is just numbering the rows, and has no names.
    let (mut candidates, others): (Vec<_>, Vec<_>) =
        headed.into_iter().partition(|own| own.fit == HeaderFit::Exact || table.holds_text(own.column));
    if candidates.is_empty() {
        let columns = table.columns().filter(|&column| table.holds_names(column));
        candidates.extend(columns.map(|column| FieldCandidate { column, fit: HeaderFit::Doubtful }));
    }
    // Failing that, take an empty column with a fitting header. The user then hears that the rows have no names, and
    // not that a column is missing.
    if candidates.is_empty() {
        candidates.extend(others.into_iter().filter(|own| table.variety(own.column) == 0));
    }
    candidates
}

fn best_fitting(candidates: &[FieldCandidate]) -> Vec<usize> {
    candidates.iter().min_set_by_key(|own| own.fit).iter().map(|own| own.column).collect()
}

/// The items that pass a test, or all the items if none passes.
fn preferring<T: Copy>(all: &[T], passes: impl Fn(T) -> bool) -> Vec<T> {
    if all.len() < 2 {
        return all.to_vec();
    }
    let passed = all.iter().copied().filter(|&one| passes(one)).collect_vec();
    if passed.is_empty() { all.to_vec() } else { passed }
}

/// The candidates most likely to hold the foods' names. A column of food groups may have a similar header, but its
/// cells repeat, so the columns with the most different cells win.
fn best_names(table: &HeadedGrid<'_>, candidates: &[FieldCandidate], nutrients: &[usize]) -> Vec<usize> {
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
    // Columns such as `name_en` and `name_nl` are the same names in several languages, so the first will do.
    if best.iter().skip(1).all(|&other| headers::differ_by_language(table.label(best[0]), table.label(other))) {
        best.truncate(1);
    }
    best
}

/// Narrows down the `rivals`, whose headers fit a nutrient equally well. Official tables often give one nutrient as
/// measured by several methods. Any of those columns will do, so the first is taken.
fn best_values(table: &HeadedGrid<'_>, field: usize, rivals: &[usize]) -> Vec<usize> {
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
