//! Reads tables of what people guessed about foods, such as "Ann thinks that kale has 30 kcal". The same code that
//! reads a deck finds the cells, the header and the numbers.
//!
//! The plain form has a row for each person and food. A survey has a column for each food or for each person, and is
//! brought into the plain form first.

mod columns;
mod survey;
mod truth;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use itertools::Itertools;
use salad_base::text::grouped;
use salad_base::{Error, Result, Subject, files, require};
use salad_engine::food::{Deck, Nutrient};

use self::columns::GuessOptions;
use self::truth::KnownFoods;
use super::columns::FieldColumns;
use super::columns::header_row::Header;
use super::columns::table::HeadedGrid;
use super::file::{MAX_BYTES, SoughtTable, TableFile};
use super::foods::marks::ColumnMark;
use super::foods::values::ValueColumn;
use super::foods::{Conversions, nutrient_cells, usable_rows, value_columns};
use super::number::{self, CellValue};
use super::reading::{LeftOut, in_brief};
use super::{Decimal, DeckOptions, ReadingReport};

/// What one person said of one food.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// The person's number. People are numbered from 0, in the order of their names.
    pub person: usize,
    /// The food's index in the deck.
    pub food: usize,
    /// The guess, in kcal or g.
    pub value: f64,
}

/// All the guesses in one file.
pub struct Guesses {
    /// The guesses of each nutrient. They are sorted by person and food, so the order of the rows changes nothing.
    pub by_nutrient: [Vec<Guess>; 4],
    /// Tells the user what was left out, converted or assumed while the file was read.
    pub notices: Vec<String>,
}

/// A row's value for one nutrient.
struct GuessEntry {
    row: u64,
    person: String,
    food: usize,
    value: f64,
}

impl Guesses {
    /// Reads a file of guesses about the foods of `deck`.
    ///
    /// `nutrient` is the one that the user says was guessed, for a table whose headers name no nutrient.
    pub fn read(path: &Path, options: &DeckOptions, nutrient: Option<Nutrient>, deck: &Deck) -> Result<Self> {
        let bytes = files::read(path, "guesses", MAX_BYTES)?;
        Self::parse(&bytes, options, nutrient, deck).map_err(|error| error.within(path.display()).about(Subject::Deck))
    }

    pub fn parse(bytes: &[u8], options: &DeckOptions, nutrient: Option<Nutrient>, deck: &Deck) -> Result<Self> {
        let foods = KnownFoods::new(deck);
        let choices = GuessOptions::new(options, nutrient)?;
        let mut report = ReadingReport::default();
        let is_chosen = choices.all().next().is_some();
        let sought = SoughtTable { best_row: &|grid| choices.best_row(grid, &foods), columns: 3, values: 1, is_chosen };
        let file = TableFile::open(bytes, options, &sought, &mut report)?;
        let table = HeadedGrid::new(file.grid(), choices.header(file.grid(), &foods)?);
        require!(!table.rows().is_empty(), "it has a header, and no guesses below it");

        let entries = if let Some(survey) = survey::read(&table, &choices, &foods, &mut report)? {
            let table = HeadedGrid::new(&survey.grid, Header::at(&survey.grid, 0));
            entries(&table, &survey.layout, Some(survey::PERSON), &foods, options.decimal, &mut report)?
        } else {
            let layout = columns::layout(&table, &choices, &foods, &mut report.notes)?;
            let person = columns::person_column(&table, &choices, &layout, &foods, &mut report.notes)?;
            file.check(&table, &layout, &mut report.notes)?;
            entries(&table, &layout, person, &foods, options.decimal, &mut report)?
        };

        let names = entries.iter().flatten().map(|entry| &entry.person).sorted().dedup();
        let persons: HashMap<&String, usize> = names.zip(0..).collect();
        let mut by_nutrient = <[Vec<Guess>; 4]>::default();
        for (guesses, entries) in by_nutrient.iter_mut().zip(&entries) {
            *guesses = one_each(entries, &persons, deck, &mut report.left_out)?;
        }
        report.left_out.sort_by_key(|out| out.row);
        let left_out = in_brief("left out", report.left_out.iter().map(LeftOut::to_string), "");
        require!(
            by_nutrient.iter().any(|guesses| !guesses.is_empty()),
            "it has no usable guess{}",
            left_out.as_ref().map(|brief| format!("; {brief}")).unwrap_or_default()
        );
        Ok(Self { by_nutrient, notices: left_out.into_iter().chain(report.notes).collect() })
    }
}

/// Reads a table in the plain form into one list for each nutrient. An empty cell is a question that was skipped.
fn entries(
    table: &HeadedGrid<'_>,
    layout: &FieldColumns,
    person_column: Option<usize>,
    foods: &KnownFoods<'_>,
    decimal: Option<Decimal>,
    report: &mut ReadingReport,
) -> Result<[Vec<GuessEntry>; 4]> {
    let rows = table.rows();
    let cells = rows.iter().map(|(_, row)| nutrient_cells(layout, row)).collect_vec();
    let places = (0..rows.len()).filter(|&place| rows[place].1 != table.header.cells).collect();
    let places = usable_rows(table, layout, places, report)?;
    let mut columns = value_columns(table, layout, decimal, &cells, &places);
    let mut conversions = Conversions::default();
    let mut entries = <[Vec<GuessEntry>; 4]>::default();
    // A person's name may stand only in the first of their rows, so an empty cell repeats the name above it.
    let persons = rows.iter().scan("", |person, (_, texts)| {
        *person = person_column.and_then(|column| texts.get(column)).filter(|name| !name.is_empty()).unwrap_or(person);
        Some(*person)
    });
    let persons = persons.collect_vec();
    for place in places {
        let (row, texts) = &rows[place];
        let person = persons[place].to_lowercase();
        let name = layout.cell(texts, 0);
        let mut leave_out = |reason: String| report.left_out.push(LeftOut::new(*row, name, reason));
        let answered = (0..4).filter(|&nutrient| cells[place][nutrient] != CellValue::Missing).collect_vec();
        let Some(food) = foods.find(name) else {
            answered.iter().take(1).for_each(|_| leave_out("the deck has no such food".to_owned()));
            continue;
        };
        for nutrient in answered {
            let text = layout.cell(texts, nutrient + 1);
            match columns[nutrient].read(cells[place][nutrient], text, *row) {
                Ok(value) => {
                    conversions.add(&columns[nutrient], cells[place][nutrient]);
                    entries[nutrient].push(GuessEntry { row: *row, person: person.clone(), food, value });
                }
                Err(fault) => leave_out(fault.reason(nutrient + 1, text)),
            }
        }
    }
    columns.iter().try_for_each(|values| values.check(table, layout))?;
    report.notes.extend(conversions.notes());
    Ok(entries)
}

/// Keeps one guess for each person and food. If a person has two different guesses for a food, nothing says which is
/// meant, so both are left out.
fn one_each(
    entries: &[GuessEntry],
    persons: &HashMap<&String, usize>,
    deck: &Deck,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<Guess>> {
    let mut answers = BTreeMap::<(usize, usize), Vec<&GuessEntry>>::new();
    for entry in entries {
        answers.entry((persons[&entry.person], entry.food)).or_default().push(entry);
    }
    let (sound, torn): (Vec<_>, Vec<_>) =
        answers.into_iter().partition(|(_, entries)| entries.iter().map(|entry| entry.value).all_equal());
    if let Some((_, entries)) = torn.first().filter(|_| torn.len() > sound.len()) {
        return Err(Error::bad_input(format!(
            "one person has several guesses for a food in {} cases, as in rows {} and {}; if those are different \
             people, say which column tells them apart, with --column person=HEADER",
            grouped(torn.len() as u64),
            entries[0].row,
            entries[1].row
        )));
    }
    for entry in torn.into_iter().flat_map(|(_, entries)| entries) {
        let reason = "the same person has another guess for it".to_owned();
        left_out.push(LeftOut::new(entry.row, &deck.foods()[entry.food].name, reason));
    }
    Ok(sound.into_iter().map(|((person, food), entries)| Guess { person, food, value: entries[0].value }).collect())
}

/// Reads a guess that a person typed, in kcal or g. The error is a clause such as "which is negative".
pub fn typed_value(text: &str, nutrient: Nutrient) -> Result<f64, &'static str> {
    let cell = number::read(text);
    let mark = ColumnMark::always(Some(Decimal::Point));
    let is_unclear = text.contains(',') && cell.number().is_some_and(|number| number.value(None).is_none());
    if is_unclear {
        return Err("which could be read in two ways");
    }
    ValueColumn::new(nutrient as usize + 1, None, mark, [cell].into_iter())
        .value(cell, text)
        .map_err(|fault| fault.words())
}
