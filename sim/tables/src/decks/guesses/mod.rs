//! Tables of what people guessed. They are read as a deck is.
//!
//! The plain form has a row for each person and food. A table in the form of a survey is brought into that form first.

mod columns;
mod survey;
mod truth;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use itertools::Itertools;
use salad_base::text::grouped;
use salad_base::{Error, Result, Subject, files, require};
use salad_engine::food::{Deck, Nutrient};

use self::columns::Choices;
use self::truth::Foods;
use super::columns::Layout;
use super::foods::{Conversions, nutrient_cells, usable_rows, value_columns};
use super::grid::Shape;
use super::header_row::Header;
use super::marks::Mark;
use super::number::{self, Cell};
use super::reading::{LeftOut, in_brief};
use super::table::Table;
use super::values::ValueColumn;
use super::{Decimal, DeckOptions, DeckReading, FIELDS, File, MAX_BYTES, quoted};

/// What one person said of one food.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// From 0, in the order of their names.
    pub person: usize,
    /// Its place in the deck.
    pub food: usize,
    pub value: f64,
}

pub struct Guesses {
    /// By nutrient, sorted by person and food, so that the order of the rows changes nothing.
    pub by_nutrient: [Vec<Guess>; 4],
    /// What was left out, converted or guessed.
    pub notices: Vec<String>,
}

/// A row's value for one nutrient.
struct Entry {
    row: u64,
    person: String,
    food: usize,
    value: f64,
}

impl Guesses {
    /// `nutrient` is the one that the user says was guessed, for a table whose headers name none.
    pub fn read(path: &Path, options: &DeckOptions, nutrient: Option<Nutrient>, deck: &Deck) -> Result<Self> {
        let bytes = files::read(path, "guesses", MAX_BYTES)?;
        Self::parse(&bytes, options, nutrient, deck).map_err(|error| error.within(path.display()).about(Subject::Deck))
    }

    pub fn parse(bytes: &[u8], options: &DeckOptions, nutrient: Option<Nutrient>, deck: &Deck) -> Result<Self> {
        let foods = Foods::new(deck);
        let choices = Choices::new(options, nutrient)?;
        let mut reading = DeckReading::default();
        let is_chosen = choices.all().next().is_some();
        let shape = Shape { best_row: &|grid| choices.best_row(grid, &foods), columns: 3, values: 1, is_chosen };
        let file = File::open(bytes, options, &shape, &mut reading)?;
        let table = Table::under(file.grid(), choices.header(file.grid(), &foods)?);
        require!(!table.rows().is_empty(), "it has a header, and no guesses below it");

        let entries = if let Some(survey) = survey::read(&table, &choices, &foods, &mut reading)? {
            let table = Table::under(&survey.grid, Header::at(&survey.grid, 0));
            entries(&table, &survey.layout, Some(survey::PERSON), &foods, options.decimal, &mut reading)?
        } else {
            let layout = columns::layout(&table, &choices, &foods, &mut reading.notes)?;
            let person = columns::person_column(&table, &choices, &layout, &foods, &mut reading.notes)?;
            file.check(&table, &layout, &mut reading.notes)?;
            entries(&table, &layout, person, &foods, options.decimal, &mut reading)?
        };

        let names = entries.iter().flatten().map(|entry| &entry.person).sorted().dedup();
        let persons: HashMap<&String, usize> = names.zip(0..).collect();
        let mut by_nutrient = <[Vec<Guess>; 4]>::default();
        for (guesses, entries) in by_nutrient.iter_mut().zip(&entries) {
            *guesses = one_each(entries, &persons, deck, &mut reading.left_out)?;
        }
        reading.left_out.sort_by_key(|out| out.row);
        let left_out = in_brief("left out", reading.left_out.iter().map(LeftOut::to_string), "");
        require!(
            by_nutrient.iter().any(|guesses| !guesses.is_empty()),
            "it has no usable guess{}",
            left_out.as_ref().map(|brief| format!("; {brief}")).unwrap_or_default()
        );
        Ok(Self { by_nutrient, notices: left_out.into_iter().chain(reading.notes).collect() })
    }
}

/// By nutrient. An empty cell is a question that was skipped.
fn entries(
    table: &Table<'_>,
    layout: &Layout,
    person_column: Option<usize>,
    foods: &Foods<'_>,
    decimal: Option<Decimal>,
    reading: &mut DeckReading,
) -> Result<[Vec<Entry>; 4]> {
    let rows = table.rows();
    let cells = rows.iter().map(|(_, row)| nutrient_cells(layout, row)).collect_vec();
    let places = (0..rows.len()).filter(|&place| rows[place].1 != table.header.cells).collect();
    let places = usable_rows(table, layout, places, reading)?;
    let mut columns = value_columns(table, layout, decimal, &cells, &places);
    let mut conversions = Conversions::default();
    let mut entries = <[Vec<Entry>; 4]>::default();
    // People write a name once, or merge its cells, above all of its rows.
    let persons = rows.iter().scan("", |person, (_, texts)| {
        *person = person_column.and_then(|column| texts.get(column)).filter(|name| !name.is_empty()).unwrap_or(person);
        Some(*person)
    });
    let persons = persons.collect_vec();
    for place in places {
        let (row, texts) = &rows[place];
        let person = persons[place].to_lowercase();
        let name = layout.cell(texts, 0);
        let mut leave_out = |reason: String| reading.left_out.push(LeftOut::new(*row, name, reason));
        let answered = (0..4).filter(|&nutrient| cells[place][nutrient] != Cell::Missing).collect_vec();
        let Some(food) = foods.find(name) else {
            answered.iter().take(1).for_each(|_| leave_out("the deck has no such food".to_owned()));
            continue;
        };
        for nutrient in answered {
            let text = layout.cell(texts, nutrient + 1);
            match columns[nutrient].read(cells[place][nutrient], text, *row) {
                Ok(value) => {
                    conversions.add(&columns[nutrient], cells[place][nutrient]);
                    entries[nutrient].push(Entry { row: *row, person: person.clone(), food, value });
                }
                Err(fault) => leave_out(format!("its {} is {}, {}", FIELDS[nutrient + 1], quoted(text), fault.words())),
            }
        }
    }
    columns.iter().try_for_each(|values| values.check(table, layout))?;
    reading.notes.extend(conversions.notes());
    Ok(entries)
}

/// One guess for each person and food. Nothing says which of two different ones is meant, so both are left out.
fn one_each(
    entries: &[Entry],
    persons: &HashMap<&String, usize>,
    deck: &Deck,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<Guess>> {
    let mut answers = BTreeMap::<(usize, usize), Vec<&Entry>>::new();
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

/// A guess as a person types it, in kcal or g, or why it is none.
pub fn typed_value(text: &str, nutrient: Nutrient) -> Result<f64, &'static str> {
    let cell = number::read(text);
    let mark = Mark::always(Some(Decimal::Point));
    let is_unclear = text.contains(',') && cell.number().is_some_and(|number| number.value(None).is_none());
    if is_unclear {
        return Err("which could be read in two ways");
    }
    ValueColumn::new(nutrient as usize + 1, None, mark, [cell].into_iter())
        .value(cell, text)
        .map_err(|fault| fault.words())
}
