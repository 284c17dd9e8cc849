//! Finds the header of a table of guesses, and the columns of the person, the food and the nutrients.

use csv::StringRecord;
use itertools::Itertools;

use super::Foods;
use crate::base::{Error, Result, require};
use crate::decks::columns::{Layout, chosen_column};
use crate::decks::grid::Grid;
use crate::decks::header_row::{BestRow, HEADER_ROWS, same};
use crate::decks::headers::{self, Fit, among};
use crate::decks::options::{Chosen, DeckOptions, Units};
use crate::decks::table::{SAMPLE_ROWS, Table};
use crate::decks::{FIELDS, advice, number};

/// Stands for the column of a nutrient that was not guessed.
pub(super) const ABSENT: usize = usize::MAX;

/// The words for a person, the surest first.
const PERSONS: [&str; 3] = [
    "person* people participant* subject* respondent* player* guesser* who user* student* pupil* member* teilnehmer*",
    "id pid vp email",
    "name",
];

const GUESSES: &str = "guess* estimat* answer* response* schatzung geschatzt*";
const TRUTHS: &str = "true truth actual real correct reference";

const LAYOUT: &str = "A table of guesses has a row for each guess: the person, the food's name, and its nutrients";

/// The columns that the user chose.
pub(super) struct Choices {
    pub(super) fields: Chosen,
    person: Option<String>,
}

impl Choices {
    pub(super) fn new(options: &DeckOptions) -> Result<Self> {
        let mut others = DeckOptions::default();
        let mut person = None;
        for choice in &options.column {
            match choice.split_once('=').filter(|(field, _)| same(field, "person")) {
                Some((_, header)) => person = Some(header.trim().to_owned()),
                None => others.column.push(choice.clone()),
            }
        }
        Ok(Self { fields: others.columns()?, person })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &String> {
        self.fields.iter().chain([&self.person]).flatten()
    }

    /// The first of the rows that name most columns.
    pub(super) fn best_row(&self, grid: &Grid) -> Option<BestRow> {
        let rows = grid.rows.iter().take(HEADER_ROWS).enumerate();
        let rows = rows.map(|(place, (_, row))| BestRow { place, fields: self.columns_named(row) });
        rows.rev().max_by_key(|best| best.fields)
    }

    fn columns_named(&self, row: &StringRecord) -> usize {
        // A title may have the same words, but in long cells, and a row of guesses has numbers.
        let is_known = |cell: &str| {
            let is_short = headers::words(cell).len() <= 6;
            is_short && (headers::meaning(cell, None).is_some() || has(cell, GUESSES) || person_rank(cell).is_some())
        };
        let is_chosen = |cell: &str| self.all().any(|wanted| same(cell, wanted));
        if row.len() < 2 || row.iter().any(|cell| number::read(cell).is_value()) {
            return 0;
        }
        row.iter().filter(|cell| is_known(cell) || is_chosen(cell)).count()
    }
}

fn has(header: &str, list: &str) -> bool {
    headers::words(header).iter().any(|word| among(list, word))
}

fn person_rank(header: &str) -> Option<usize> {
    PERSONS.iter().position(|list| has(header, list))
}

/// The columns of the food and the nutrients.
pub(super) fn layout(table: &Table<'_>, choices: &Choices, given: &Units, foods: &Foods<'_>) -> Result<Layout> {
    let mut columns = [ABSENT; 5];
    for (field, wanted) in choices.fields.iter().enumerate() {
        if let Some(wanted) = wanted {
            columns[field] = chosen_column(table, field, wanted)?;
        }
    }
    let foods_across = table.columns().filter(|&column| foods.find(table.label(column)).is_some()).count();
    require!(foods_across < 3, "it has a column for each food. {LAYOUT}");
    if columns[0] == ABSENT {
        columns[0] = food_column(table, foods)?;
    }
    for field in 1..FIELDS.len() {
        if columns[field] == ABSENT {
            columns[field] = nutrient_column(table, field, &columns)?;
        }
        let name = FIELDS[field];
        require!(given[field].is_none() || columns[field] != ABSENT, "--unit names the {name}, which has no column");
    }
    require!(
        columns[1..].iter().any(|&column| column != ABSENT),
        "no column is a nutrient; say which one was guessed, as in --column calorie={}. {}. {LAYOUT}",
        table.columns().rev().find(|&column| table.holds_values_of(column, 1)).map_or(3, |column| column + 1),
        advice::all_headers(table)
    );
    if let Some(&column) = columns.iter().filter(|&&column| column != ABSENT).duplicates().next() {
        return Err(twice(table, column));
    }
    let in_header =
        |field: usize| headers::unit(table.header.labels.get(columns[field])?).filter(|unit| unit.suits(field));
    Ok(Layout { columns, units: std::array::from_fn(|field| given[field].or(in_header(field))) })
}

fn twice(table: &Table<'_>, column: usize) -> Error {
    Error::bad_input(format!("{} would be two things at once; check --column", table.header.name(column)))
}

/// The column that names most of the deck's foods.
fn food_column(table: &Table<'_>, foods: &Foods<'_>) -> Result<usize> {
    let known = |column: usize| {
        let cells = table.rows().iter().take(SAMPLE_ROWS).filter_map(|(_, row)| row.get(column));
        cells.filter(|cell| foods.find(cell).is_some()).count()
    };
    let best = table.columns().rev().map(|column| (column, known(column))).max_by_key(|&(_, known)| known);
    best.filter(|&(_, known)| known > 0).map(|(column, _)| column).ok_or_else(|| {
        Error::bad_input(format!(
            "no column names any of the deck's foods; --deck gives the table of their true values. {}",
            advice::all_headers(table)
        ))
    })
}

fn nutrient_column(table: &Table<'_>, field: usize, taken: &[usize]) -> Result<usize> {
    let fits = |column: usize| table.meanings[column].is_some_and(|(own, fit)| own == field && fit < Fit::LookAlike);
    let columns = table.columns().filter(|&column| fits(column) && !taken.contains(&column));
    // The true values may stand beside the guesses.
    let columns = columns.filter(|&column| !has(table.label(column), TRUTHS));
    match columns.max_set_by_key(|&column| has(table.label(column), GUESSES))[..] {
        [] => Ok(ABSENT),
        [column] => Ok(column),
        ref rivals => Err(advice::several_columns(table, field, rivals)),
    }
}

/// The person's column. With none, the guesses are all one person's.
pub(super) fn person_column(
    table: &Table<'_>,
    choices: &Choices,
    layout: &Layout,
    notes: &mut Vec<String>,
) -> Result<Option<usize>> {
    if let Some(wanted) = &choices.person {
        let numbered =
            || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|column| table.columns().contains(column));
        let found = table.columns().find(|&column| same(table.label(column), wanted)).or_else(numbered);
        let unknown = || format!("--column: there is no column {wanted:?}. {}", advice::all_headers(table));
        let column = found.ok_or_else(|| Error::bad_input(unknown()))?;
        return if layout.columns.contains(&column) { Err(twice(table, column)) } else { Ok(Some(column)) };
    }
    let left = table.columns().filter(|column| !layout.columns.contains(column) && table.variety(*column) > 0);
    let left = left.filter(|&column| headers::nutrient(table.label(column)).is_none());
    let ranked = left.min_set_by_key(|&column| person_rank(table.label(column)).unwrap_or(PERSONS.len()));
    match ranked[..] {
        [] => Ok(None),
        [column] => {
            if person_rank(table.label(column)) != Some(0) {
                notes.push(format!("{} is taken for the person; --column chooses another", table.header.name(column)));
            }
            Ok(Some(column))
        }
        [first, second, ..] => Err(Error::bad_input(format!(
            "{} and {} could each be the person; choose one, as in --column person={}",
            table.header.name(first),
            table.header.name(second),
            first + 1
        ))),
    }
}
