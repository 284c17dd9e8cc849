//! Finds the header of a table of people's guesses, and the columns of the person, the food and the nutrients.
//!
//! A `field` is a place in `FIELDS`: 0 is the food's name, and 1 to 4 are the nutrients. In the lists of words below, a
//! final `*` matches any ending.

use csv::StringRecord;
use itertools::Itertools;
use salad_base::{Error, Result, require};
use salad_engine::food::Nutrient;

use super::survey::FEWEST_QUESTIONS;
use super::truth::{FoodValue, KnownFoods};
use crate::decks::columns::header_row::{BestRow, HEADER_ROWS, Header, same};
use crate::decks::columns::table::{HeadedGrid, SAMPLE_ROWS};
use crate::decks::columns::{ABSENT, FieldColumns, advice, chosen_column, chosen_columns};
use crate::decks::grid::Grid;
use crate::decks::headers::{self, HeaderFit, has};
use crate::decks::options::{ChosenColumns, DeckOptions, FieldUnits};
use crate::decks::{FIELDS, foods, number};

/// Words that head a column of people, in three groups from the surest to the least sure.
const PERSONS: [&str; 3] = [
    "person* people participant* subject* respondent* player* guesser* who user* student* pupil* member* teilnehmer*",
    "id pid vp email",
    "name",
];

/// Words that head a column of guesses, and words that head a column of true values.
const GUESSES: &str = "guess* estimat* answer* response* schatzung geschatzt*";
const TRUTHS: &str = "true truth actual real correct reference";

/// Words that head other numbers, such as an ID or a serving's weight, which are not guesses.
const IDS: &str = "id no nr code row index serving* portion* weight size";

/// What the user's flags (`--column`, `--unit` and `--nutrient`) say about a table of guesses.
pub(super) struct GuessOptions {
    pub(super) fields: ChosenColumns,
    pub(super) person: Option<String>,
    pub(super) units: FieldUnits,
    /// The only nutrient to read.
    pub(super) nutrient: Option<Nutrient>,
}

impl GuessOptions {
    pub(super) fn new(options: &DeckOptions, nutrient: Option<Nutrient>) -> Result<Self> {
        let mut others = DeckOptions::default();
        let mut person = None;
        for choice in &options.column {
            match choice.split_once('=').filter(|(field, _)| same(field, "person")) {
                Some((_, header)) => person = Some(header.trim().to_owned()),
                None => others.column.push(choice.clone()),
            }
        }
        let choices = Self { fields: others.columns()?, person, units: options.units()?, nutrient };
        if let Some(field) = (1..FIELDS.len()).find(|&field| choices.fields[field].is_some() && !choices.wants(field)) {
            return Err(Error::bad_input(format!("--column names the {}, which --nutrient leaves out", FIELDS[field])));
        }
        Ok(choices)
    }

    /// Every column that the user chose, as the user wrote it.
    pub(super) fn all(&self) -> impl Iterator<Item = &String> {
        self.fields.iter().chain([&self.person]).flatten()
    }

    /// The column of people that the user chose, if any.
    pub(super) fn chosen_person(&self, table: &HeadedGrid<'_>) -> Result<Option<usize>> {
        self.person.as_ref().map(|wanted| chosen_column(table, "person", wanted)).transpose()
    }

    fn wants(&self, field: usize) -> bool {
        self.nutrient.is_none_or(|only| only as usize + 1 == field)
    }

    /// Checks that the table has guesses of every nutrient that a flag names.
    pub(super) fn check_nutrients(&self, layout: &FieldColumns) -> Result<()> {
        for field in (1..FIELDS.len()).filter(|&field| layout.columns[field] == ABSENT) {
            let name = FIELDS[field];
            require!(self.units[field].is_none(), "--unit names the {name}, which has no column");
            require!(self.nutrient.is_none() || !self.wants(field), "--nutrient names the {name}, which has no column");
        }
        Ok(())
    }

    /// The row that is most like a header: the first of the rows that name the most columns.
    pub(super) fn best_row(&self, grid: &Grid, foods: &KnownFoods<'_>) -> Option<BestRow> {
        let rows = grid.rows.iter().take(HEADER_ROWS).enumerate();
        let rows = rows.map(|(place, (_, row))| BestRow { place, fields: self.columns_named(row, foods) });
        rows.rev().max_by_key(|best| best.fields)
    }

    pub(super) fn header(&self, grid: &Grid, foods: &KnownFoods<'_>) -> Result<Header> {
        let best = self.best_row(grid, foods).ok_or_else(|| Error::bad_input("it is empty"))?;
        if best.fields > 0 {
            return Ok(Header::at(grid, best.place));
        }
        // A header may have only unknown words, or people's numbers. Then it is the row right above the first food.
        let has_food = |row: &StringRecord| row.iter().any(|cell| foods.find(cell).is_some());
        let first = grid.rows.iter().take(HEADER_ROWS).position(|(_, row)| has_food(row)).unwrap_or(1);
        let above = first.checked_sub(1).filter(|&above| grid.rows[above].1.len() > 1 || first >= grid.rows.len());
        Ok(above.map_or_else(|| Header::none(grid, first), |above| Header::at(grid, above)))
    }

    /// How many cells of a row look like headers.
    fn columns_named(&self, row: &StringRecord, foods: &KnownFoods<'_>) -> usize {
        // A title may have the same words, but in long cells, and a row of guesses has numbers.
        let is_known = |cell: &str| {
            let is_short = headers::words(cell).len() <= 6;
            is_short && (headers::meaning(cell, None).is_some() || has(cell, GUESSES) || person_rank(cell).is_some())
        };
        let is_chosen = |cell: &str| self.all().any(|wanted| same(cell, wanted));
        if row.len() < 2 || row.iter().any(|cell| number::read(cell).is_value()) {
            return 0;
        }
        let questions = row.iter().filter(|cell| foods.asked_in(cell).is_some()).count();
        let questions = if questions >= FEWEST_QUESTIONS { questions } else { 0 };
        questions + row.iter().filter(|cell| is_known(cell) || is_chosen(cell)).count()
    }
}

/// How surely a header means a person, where 0 is the surest, or `None` if it does not.
pub(super) fn person_rank(header: &str) -> Option<usize> {
    PERSONS.iter().position(|list| has(header, list))
}

/// Whether a name such as "Actual" or "Average" marks true values or sums, and not a person's guesses.
pub(super) fn is_not_a_person(name: &str) -> bool {
    has(name, TRUTHS) || foods::is_sum(name)
}

/// Whether a header marks a column of IDs, row numbers or serving sizes.
pub(super) fn is_of_ids(header: &str) -> bool {
    header == "#"
        || (has(header, IDS)
            && headers::nutrient(header).is_none()
            && !header.contains(|letter: char| letter.is_ascii_digit()))
}

/// The numbers of one `column` in the first rows, each with its food. The foods' names are in the column `named`.
pub(super) fn answers(table: &HeadedGrid<'_>, named: usize, column: usize, foods: &KnownFoods<'_>) -> Vec<FoodValue> {
    let rows = table.rows().iter().take(SAMPLE_ROWS);
    rows.filter_map(|(_, row)| Some((foods.find(row.get(named)?)?, number::rough_value(row.get(column)?)?))).collect()
}

/// Finds the columns of the food and of each guessed nutrient. Each uncertain guess adds a line to `notes`.
pub(super) fn layout(
    table: &HeadedGrid<'_>,
    choices: &GuessOptions,
    foods: &KnownFoods<'_>,
    notes: &mut Vec<String>,
) -> Result<FieldColumns> {
    let mut columns = chosen_columns(table, &choices.fields)?;
    columns[0] = food_column(table, choices, foods)?;
    let person = choices.chosen_person(table)?;
    let left = table.columns().filter(|column| !columns.contains(column) && person != Some(*column));
    let left = left
        .map(|column| NumberColumn::new(table, column, answers(table, columns[0], column, foods), foods))
        .collect_vec();

    // A column that is headed only "guess" takes its nutrient from the header of the true values beside it, or else
    // from the size of its own numbers.
    let bare = left.iter().filter(|own| own.field.is_none() && own.says_guess && own.may_be_guesses()).collect_vec();
    let named = left.iter().filter_map(|own| own.field).unique().collect_vec();
    let has_guesses = columns[1..].iter().any(|&column| column != ABSENT)
        || left.iter().any(|own| own.field.is_some() && own.says_guess);
    if let (&[bare], false) = (&bare[..], has_guesses) {
        let field = match (choices.nutrient, &named[..]) {
            (None, &[field]) => field,
            (None, _) => foods.nutrient_of(&bare.answers, notes)? as usize + 1,
            (Some(nutrient), _) => nutrient as usize + 1,
        };
        columns[field] = bare.column;
        let name = table.header.name(bare.column);
        notes.push(format!("{name} is taken for the guesses of the {}; --column chooses another", FIELDS[field]));
    } else {
        for field in (1..FIELDS.len()).filter(|&field| choices.fields[field].is_none() && choices.wants(field)) {
            columns[field] = nutrient_column(table, field, &left, foods, notes)?;
        }
    }
    if columns[1..].iter().all(|&column| column == ABSENT) {
        let only = left.iter().filter(|own| own.field.is_none() && own.may_be_guesses()).exactly_one().ok();
        let Some((nutrient, only)) = choices.nutrient.zip(only) else {
            return Err(Error::bad_input(format!(
                "no column is headed as guesses of a nutrient; say which one is, as in --column calorie=COLUMN\n{}",
                advice::all_columns(table)
            )));
        };
        columns[nutrient as usize + 1] = only.column;
    }
    let layout = FieldColumns::new(table, columns, &choices.units)?;
    choices.check_nutrients(&layout)?;
    Ok(layout)
}

/// A column that may hold guesses or true values.
struct NumberColumn {
    column: usize,
    /// The nutrient that its header names, by its place in `FIELDS`.
    field: Option<usize>,
    /// Whether its header has a word for guesses, and whether it has a word for true values.
    says_guess: bool,
    says_true: bool,
    /// Whether its header says that it identifies people or rows.
    is_a_key: bool,
    /// Whether its numbers look like true values: they match the deck's, or they are the same for every person.
    looks_true: bool,
    answers: Vec<FoodValue>,
}

impl NumberColumn {
    fn new(table: &HeadedGrid<'_>, column: usize, answers: Vec<FoodValue>, foods: &KnownFoods<'_>) -> Self {
        let label = table.label(column);
        let by_food = answers.iter().copied().into_group_map();
        let repeated = by_food.values().filter(|values| values.len() > 1).collect_vec();
        let all_agree = repeated.len() >= 3 && repeated.iter().all(|values| values.iter().all_equal());
        Self {
            column,
            field: table.meanings[column]
                .filter(|&(field, fit)| field > 0 && fit < HeaderFit::LookAlike)
                .map(|(field, _)| field),
            says_guess: has(label, GUESSES) && !has(label, "time date seconds"),
            says_true: has(label, TRUTHS),
            is_a_key: is_of_ids(label) || person_rank(label).is_some_and(|_| !has(label, GUESSES)),
            looks_true: all_agree || foods.are_true(&answers),
            answers,
        }
    }

    fn may_be_guesses(&self) -> bool {
        !self.answers.is_empty() && !self.says_true && !self.looks_true && !self.is_a_key
    }
}

/// The column of the foods' names: the user's choice, or else the column that names the most foods of the deck.
pub(super) fn food_column(table: &HeadedGrid<'_>, choices: &GuessOptions, foods: &KnownFoods<'_>) -> Result<usize> {
    if let Some(wanted) = &choices.fields[0] {
        return chosen_column(table, FIELDS[0], wanted);
    }
    let known = |column: usize| {
        let cells = table.rows().iter().take(SAMPLE_ROWS).filter_map(|(_, row)| row.get(column));
        cells.filter(|cell| foods.find(cell).is_some()).count()
    };
    let best = table.columns().rev().map(|column| (column, known(column))).max_by_key(|&(_, known)| known);
    best.filter(|&(_, known)| known > 0).map(|(column, _)| column).ok_or_else(|| {
        Error::bad_input(format!(
            "no column names any of the deck's foods; --deck gives the table of their true values\n{}",
            advice::all_columns(table)
        ))
    })
}

/// The column with the guesses of one nutrient, or `ABSENT`. The true values may stand beside the guesses.
fn nutrient_column(
    table: &HeadedGrid<'_>,
    field: usize,
    columns: &[NumberColumn],
    foods: &KnownFoods<'_>,
    notes: &mut Vec<String>,
) -> Result<usize> {
    let headed = columns.iter().filter(|own| own.field == Some(field) && !own.says_true);
    let mut rivals = headed.max_set_by_key(|own| (own.says_guess, !own.looks_true));
    if let [own] = rivals[..]
        && !own.says_guess
    {
        // The header names the nutrient but does not say "guess", so the column may hold true values from some other
        // source. With one row for each food, the numbers alone cannot tell. So any other column with numbers of about
        // the right size becomes a rival, and the user must choose.
        let has_one_row_each = own.answers.iter().map(|(food, _)| food).all_unique();
        let is_alike =
            |other: &NumberColumn| has_one_row_each && foods.miss(&other.answers, Nutrient::ALL[field - 1]) < 0.5;
        let others = columns.iter().filter(|other| other.field.is_none() && other.may_be_guesses());
        rivals.extend(others.filter(|other| own.looks_true || is_alike(other)));
        let name = table.header.name(own.column);
        if own.looks_true && columns.iter().any(|other| other.field.is_some() && other.may_be_guesses()) {
            notes.push(format!("{name} seems to hold true values, and is not used"));
            return Ok(ABSENT);
        }
        if own.looks_true {
            notes.push(format!("{name} seems to hold true values, but no other column could be the guesses"));
        }
    }
    match rivals[..] {
        [] => Ok(ABSENT),
        [own] => Ok(own.column),
        _ => Err(advice::unsettled(table, &[(field, rivals.iter().map(|own| own.column).collect())], &[])),
    }
}

/// The column that says who made each guess. `None` means that one person made all the guesses.
pub(super) fn person_column(
    table: &HeadedGrid<'_>,
    choices: &GuessOptions,
    layout: &FieldColumns,
    foods: &KnownFoods<'_>,
    notes: &mut Vec<String>,
) -> Result<Option<usize>> {
    if let Some(column) = choices.chosen_person(table)? {
        return if layout.columns.contains(&column) {
            Err(advice::taken_twice(table, column))
        } else {
            Ok(Some(column))
        };
    }
    let is_of_values = |column: usize| {
        let label = table.label(column);
        headers::nutrient(label).is_some()
            || has(label, TRUTHS)
            || foods.are_true(&answers(table, layout.columns[0], column, foods))
    };
    let left = table.columns().filter(|column| !layout.columns.contains(column) && table.variety(*column) > 0);
    let left = left.filter(|&column| !is_of_values(column));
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
            "{} and {} could each be the person; choose one with --column person=COLUMN",
            table.header.name(first),
            table.header.name(second),
        ))),
    }
}
