//! Errors about columns. Each offers only columns that can be played, and a flag to copy.

use std::cmp::Reverse;

use itertools::Itertools;

use super::table::Table;
use super::{FIELDS, headers, quoted};
use crate::base::Error;

/// How many columns are offered.
const OFFERED: usize = 6;

/// How many headers are listed.
const LISTED: usize = 30;

fn offer(table: &Table<'_>, columns: &[usize]) -> String {
    columns.iter().take(OFFERED).map(|&column| table.header.name(column)).join(" and ")
}

fn flag(field: usize, column: usize) -> String {
    format!("--column {}={}", FIELDS[field], column + 1)
}

pub(super) fn all_headers(table: &Table<'_>) -> String {
    let Some(row) = table.header.row else { return "The table has no header".to_owned() };
    let labels = &table.header.labels;
    let more = if labels.len() > LISTED { " and more" } else { "" };
    format!("The header in row {row} has {}{more}", labels.iter().take(LISTED).map(|label| quoted(label)).join(", "))
}

/// The columns that could be played as a field, in the table's order.
fn playable(table: &Table<'_>, field: usize, taken: &[usize]) -> Vec<usize> {
    let fits = |&column: &usize| match field {
        0 => table.holds_text(column),
        _ => table.holds_values_of(column, field),
    };
    table.columns().filter(|column| !taken.contains(column)).filter(fits).collect()
}

/// The same without those that are something else by their header, the likeliest first.
fn nearest(table: &Table<'_>, field: usize, taken: &[usize]) -> Vec<usize> {
    let mut columns = playable(table, field, taken);
    if field == 0 {
        columns.sort_by_cached_key(|&column| Reverse(table.variety(column)));
    } else {
        columns.retain(|&column| table.meanings[column].is_none_or(|(own, _)| own == field || own == 0));
        columns.sort_by_cached_key(|&column| {
            let label = table.label(column);
            let unit = table.cell_unit(column).or(headers::unit(label));
            Reverse((headers::likeness(label, field), unit.map_or(1, |unit| 2 * u8::from(unit.suits(field)))))
        });
    }
    columns
}

/// The columns to try for a field, as the end of a message.
pub(super) fn other_columns(table: &Table<'_>, field: usize, taken: &[usize]) -> Option<String> {
    let columns = nearest(table, field, taken);
    let flag = flag(field, *columns.first()?);
    Some(match columns.len() {
        1 => format!("the nearest is {}; if that is it, give {flag}", offer(table, &columns)),
        _ => format!("the nearest are {}; choose one, as in {flag}", offer(table, &columns)),
    })
}

pub(super) fn no_column(table: &Table<'_>, field: usize, taken: &[usize]) -> Error {
    let kind = if field == 0 { "text" } else { "numbers" };
    let way_out = other_columns(table, field, taken)
        .unwrap_or_else(|| format!("no column of {kind} is left for it, so the table needs one more"));
    Error::bad_input(format!("no column is the {}; {way_out}. {}", FIELDS[field], all_headers(table)))
}

/// `rivals` are two or more, the likeliest first.
pub(super) fn several_columns(table: &Table<'_>, field: usize, rivals: &[usize]) -> Error {
    let flag = flag(field, rivals[0]);
    Error::bad_input(format!("{} could each be the {}; choose one, as in {flag}", offer(table, rivals), FIELDS[field]))
}

/// For a `--column` that names none.
pub(super) fn unknown_column(table: &Table<'_>, field: usize, wanted: &str) -> Error {
    let spelling = |column: usize| headers::spelling_likeness(table.label(column), wanted);
    let mut columns = playable(table, field, &[]);
    columns.sort_by_cached_key(|&column| Reverse(spelling(column)));
    columns.retain(|&column| spelling(column) > 0);
    let way_out = match columns.first() {
        Some(&first) => Some(format!("did you mean {}? Then give {}", table.header.name(first), flag(field, first))),
        None => other_columns(table, field, &[]),
    };
    let way_out = way_out.map(|way_out| format!("; {way_out}")).unwrap_or_default();
    Error::bad_input(format!("--column: there is no column {wanted:?}{way_out}. {}", all_headers(table)))
}
