//! Error messages about a table's columns, which tell the user what to pass to `--column`.
//!
//! A field is one of the five things in `FIELDS` that a deck needs: the name, or a nutrient. A message suggests a
//! column for a field only because of its header, and never because of its position.

use itertools::Itertools;
use salad_base::Error;

use super::table::{HeadedGrid, SAMPLE_ROWS};
use crate::decks::{FIELDS, headers, quoted};

/// How many columns an error lists.
const LISTED: usize = 200;

/// The flag that chooses a field's column, such as `--column protein=COLUMN`.
pub(crate) fn flag_form(field: usize) -> String {
    format!("--column {}=COLUMN", FIELDS[field])
}

/// Every column with a sample of its values, as the last lines of a message.
pub(crate) fn all_columns(table: &HeadedGrid<'_>) -> String {
    let lines = table.columns().take(LISTED).map(|column| {
        let sample = table.cells(column, SAMPLE_ROWS).next();
        let sample = sample.map_or_else(|| "is empty".to_owned(), |cell| format!("has {}", quoted(cell)));
        format!("\n  {} {sample}", table.header.name(column))
    });
    let more = table.columns().skip(LISTED).count();
    let more = if more > 0 { format!("\n  and {more} more") } else { String::new() };
    let heading = match table.header.row {
        Some(row) => format!("These are the columns, with the header in row {row}:"),
        None => "These are the columns, which have no header:".to_owned(),
    };
    format!("{heading}{}{more}", lines.format(""))
}

/// One error for all the `fields` whose column could not be found. Each field comes with the columns that fit it
/// equally well: either none, or several. The `taken` columns belong to other fields, and are not suggested.
pub(crate) fn unsettled(table: &HeadedGrid<'_>, fields: &[(usize, Vec<usize>)], taken: &[usize]) -> Error {
    let fields = fields.iter().sorted().collect_vec();
    let missing = fields.iter().filter(|(_, rivals)| rivals.is_empty()).map(|&&(field, _)| field).collect_vec();
    let mut faults = Vec::new();
    if !missing.is_empty() {
        faults.push(format!("no column is the {}", missing.iter().map(|&field| FIELDS[field]).join(" or the ")));
    }
    for (field, rivals) in fields.iter().filter(|(_, rivals)| !rivals.is_empty()) {
        let rivals = rivals.iter().take(LISTED).map(|&column| table.header.name(column)).join(" and ");
        faults.push(format!("{rivals} could each be the {}", FIELDS[*field]));
    }
    for field in missing {
        let is_near = |&column: &usize| {
            let words = headers::words(table.label(column));
            !taken.contains(&column) && words.iter().any(|word| headers::is_misspelling(word, FIELDS[field]))
        };
        let near = table.columns().filter(|&column| table.meanings[column].is_none()).find(is_near);
        faults.extend(
            near.map(|column| format!("{} may be a misspelling of {}", table.header.name(column), FIELDS[field])),
        );
    }
    Error::bad_input(format!(
        "{}. Give {}, where COLUMN is a header or a number\n{}",
        faults.join("; "),
        fields.iter().map(|(field, _)| flag_form(*field)).join(" "),
        all_columns(table)
    ))
}

/// The error for a `--column` flag that asks for a column which the table does not have.
pub(crate) fn unknown_column(table: &HeadedGrid<'_>, field: &str, wanted: &str) -> Error {
    let near = table.columns().find(|&column| headers::is_misspelling(table.label(column), wanted));
    let way_out = near.map(|column| format!("; did you mean {}?", table.header.name(column))).unwrap_or_default();
    Error::bad_input(format!("--column {field}: there is no column {wanted:?}{way_out}\n{}", all_columns(table)))
}

/// The error for a column that was chosen for two fields.
pub(crate) fn taken_twice(table: &HeadedGrid<'_>, column: usize) -> Error {
    Error::bad_input(format!("{} cannot be used for two fields at once; check --column", table.header.name(column)))
}
