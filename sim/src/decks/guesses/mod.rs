//! Tables of what people guessed, with a row for each person and food. They are read as a deck is.

mod columns;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use itertools::Itertools;
use salad_engine::food::{Deck, Nutrient};

use self::columns::{ABSENT, Choices};
use super::columns::Layout;
use super::foods::{Conversions, nutrient_cells, value_columns, without_shifted_rows};
use super::grid::Shape;
use super::header_row::Header;
use super::marks::Mark;
use super::number::{self, Cell};
use super::reading::{LeftOut, in_brief};
use super::table::Table;
use super::values::ValueColumn;
use super::{Decimal, DeckOptions, DeckReading, FIELDS, File, MAX_BYTES, quoted};
use crate::base::text::{from_cell, grouped};
use crate::base::{Error, Result, Subject, files, require};

/// What one person said of one food.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Guess {
    /// From 0, in the order of their names.
    pub(crate) person: usize,
    /// Its place in the deck.
    pub(crate) food: usize,
    pub(crate) value: f64,
}

pub(crate) struct Guesses {
    /// By nutrient, sorted by person and food, so that the order of the rows changes nothing.
    pub(crate) by_nutrient: [Vec<Guess>; 4],
    /// What was left out, converted or guessed.
    pub(crate) notices: Vec<String>,
}

/// Looks a deck's foods up by name.
struct Foods<'a> {
    exact: HashMap<&'a str, usize>,
    /// Without letter case or accents. A name that two foods would share is left out.
    plain: HashMap<String, usize>,
}

impl<'a> Foods<'a> {
    fn new(deck: &'a Deck) -> Self {
        let names = deck.foods().iter().map(|food| food.name.as_str()).zip(0..);
        let alike = names.clone().map(|(name, place)| (plain(name), place)).into_group_map();
        let plain = alike.into_iter().filter_map(|(name, places)| Some((name, places.into_iter().exactly_one().ok()?)));
        Self { exact: names.collect(), plain: plain.collect() }
    }

    fn find(&self, cell: &str) -> Option<usize> {
        let name = from_cell(cell);
        self.exact.get(name).or_else(|| self.plain.get(&plain(name))).copied()
    }
}

fn plain(name: &str) -> String {
    deunicode::deunicode(name).to_lowercase()
}

/// A row's value for one nutrient.
struct Entry {
    row: u64,
    person: String,
    food: usize,
    value: f64,
}

impl Guesses {
    pub(crate) fn read(path: &Path, options: &DeckOptions, deck: &Deck) -> Result<Self> {
        let bytes = files::read(path, "guesses", MAX_BYTES)?;
        Self::parse(&bytes, options, deck).map_err(|error| error.within(path.display()).about(Subject::Deck))
    }

    pub(crate) fn parse(bytes: &[u8], options: &DeckOptions, deck: &Deck) -> Result<Self> {
        let choices = Choices::new(options)?;
        let mut reading = DeckReading::default();
        let is_chosen = choices.all().next().is_some();
        let shape = Shape { best_row: &|grid| choices.best_row(grid), columns: 3, values: 1, is_chosen };
        let file = File::open(bytes, options, &shape, &mut reading)?;
        let best = choices.best_row(file.grid()).ok_or_else(|| Error::bad_input("it is empty"))?;
        let first = &file.grid().rows[best.place].1;
        let has_header = !first.iter().any(|cell| number::read(cell).is_value());
        let header = if has_header { Header::at(file.grid(), best.place) } else { Header::none(file.grid(), 0) };
        let table = Table::under(file.grid(), header);
        require!(!table.rows().is_empty(), "it has a header, and no guesses below it");

        let foods = Foods::new(deck);
        let layout = columns::layout(&table, &choices, &options.units()?, &foods)?;
        let person = columns::person_column(&table, &choices, &layout, &mut reading.notes)?;
        file.check(&table, &layout, &mut reading.notes)?;
        let entries = entries(&table, &layout, person, &foods, options.decimal, &mut reading)?;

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
    let places = without_shifted_rows(table, layout, places, reading)?;
    let mut columns = value_columns(table, layout, decimal, &cells, &places);
    let mut conversions = Conversions::default();
    let mut entries = <[Vec<Entry>; 4]>::default();
    let mut person = String::new();
    for place in places {
        let (row, texts) = &rows[place];
        // People write a name once, or merge its cells, above all of its rows.
        if let Some(name) = person_column.and_then(|column| texts.get(column)).filter(|name| !name.is_empty()) {
            person = name.to_lowercase();
        }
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
    let guessed = columns.iter().zip(&layout.columns[1..]).filter(|(_, column)| **column != ABSENT);
    guessed.map(|(values, _)| values).try_for_each(|values| values.check(table, layout))?;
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
pub(crate) fn typed_value(text: &str, nutrient: Nutrient) -> Result<f64, &'static str> {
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
