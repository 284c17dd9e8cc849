//! Reads guesses as survey tools export them: a row for each person and a column for each food, or the other way round.
//! They are rewritten in the plain form, which has a row for each guess.
//!
//! A `field` is a place in `FIELDS`: 0 is the food's name, and 1 to 4 are the nutrients.

use itertools::Itertools;
use salad_base::Result;
use salad_engine::food::Nutrient;

use super::columns::{self, GuessOptions, is_not_a_person, person_rank};
use super::truth::{FoodValue, KnownFoods};
use crate::decks::columns::table::HeadedGrid;
use crate::decks::columns::{ABSENT, FieldColumns};
use crate::decks::foods::usable_rows;
use crate::decks::grid::Grid;
use crate::decks::number::{self, Unit, rough_value};
use crate::decks::reading::{LeftOut, ReadingReport, in_brief};
use crate::decks::{FIELDS, headers};

/// A header that names at least this many foods belongs to a survey.
pub(super) const FEWEST_QUESTIONS: usize = 3;

/// The person's column in a [`Survey`]. It follows one column for each of `FIELDS`.
pub(super) const PERSON: usize = FIELDS.len();

/// A survey in the plain form, with a row for each guess. Each row keeps its number in the file.
pub(super) struct Survey {
    pub(super) grid: Grid,
    pub(super) layout: FieldColumns,
}

/// One cell of a survey.
struct Reply<'a> {
    row: u64,
    /// People are numbered in the order of their names.
    person: usize,
    food: usize,
    /// The nutrient's field, and the unit, if a header names them.
    field: Option<usize>,
    unit: Option<Unit>,
    cell: &'a str,
}

/// Rewrites a survey in the plain form. Returns `None` for a table that is in the plain form already.
pub(super) fn read(
    table: &HeadedGrid<'_>,
    choices: &GuessOptions,
    foods: &KnownFoods<'_>,
    report: &mut ReadingReport,
) -> Result<Option<Survey>> {
    if choices.fields[1..].iter().any(Option::is_some) {
        return Ok(None);
    }
    let mut questions =
        table.columns().filter_map(|column| Some((column, foods.asked_in(table.label(column))?))).collect_vec();
    // A survey asks about every food in the same words. That rule keeps the header "Sweet Potato" from counting as a
    // question about the deck's "Potato".
    let wordings = questions.iter().counts_by(|(_, (_, rest))| headers::words(rest));
    questions.retain(|(_, (_, rest))| rest.trim().is_empty() || wordings[&headers::words(rest)] >= FEWEST_QUESTIONS);
    let replies = if questions.len() >= FEWEST_QUESTIONS && choices.fields[0].is_none() {
        people_in_rows(table, choices, foods, &questions, report)?
    } else {
        people_in_columns(table, choices, foods, report)?
    };
    if replies.is_empty() {
        return Ok(None);
    }

    let unnamed = answers(replies.iter().filter(|reply| reply.field.is_none()));
    let unnamed = match choices.nutrient {
        None if unnamed.is_empty() => Nutrient::Calorie,
        None => foods.nutrient_of(&unnamed, &mut report.notes)?,
        Some(nutrient) => nutrient,
    };
    let mut grid = Grid::default();
    grid.push(table.header.row.unwrap_or(0), FIELDS.into_iter().chain(["person"]))?;
    let mut layout =
        FieldColumns { columns: [0, ABSENT, ABSENT, ABSENT, ABSENT], other_names: Vec::new(), units: choices.units };
    for reply in replies {
        let field = reply.field.unwrap_or(unnamed as usize + 1);
        if choices.nutrient.is_some_and(|only| only as usize + 1 != field) {
            continue;
        }
        layout.columns[field] = field;
        let unit = choices.units[field].or(reply.unit.filter(|unit| unit.suits(field)));
        layout.units[field] = layout.units[field].or(unit);
        // The plain form has one unit for each nutrient. A number from under a header with another unit names its own.
        let is_bare = || number::read(reply.cell).number().is_some_and(|number| number.unit.is_none());
        let cell = match unit.zip(layout.units[field]) {
            Some((own, usual)) if own.in_one() != usual.in_one() && is_bare() => {
                format!("{} {}", reply.cell, own.symbol())
            }
            _ => reply.cell.to_owned(),
        };
        // Leading zeros make the numbers sort as the people do.
        let person = format!("{:07}", reply.person);
        let mut cells = [foods.name(reply.food), "", "", "", "", &person];
        cells[field] = &cell;
        grid.push(reply.row, cells)?;
    }
    grid.favours_points = table.grid.favours_points;
    choices.check_nutrients(&layout)?;
    Ok(Some(Survey { grid, layout }))
}

fn answers<'a>(replies: impl IntoIterator<Item = &'a Reply<'a>>) -> Vec<FoodValue> {
    replies.into_iter().filter_map(|reply| Some((reply.food, rough_value(reply.cell)?))).collect()
}

/// The indexes of the rows that are neither hidden in a workbook nor shifted by a stray comma. Messages name a row by
/// its cell in the column `named`.
fn sound_rows(table: &HeadedGrid<'_>, named: usize, report: &mut ReadingReport) -> Result<Vec<usize>> {
    let layout = FieldColumns::new(table, [named, ABSENT, ABSENT, ABSENT, ABSENT], &[None; 5])?;
    usable_rows(table, &layout, (0..table.rows().len()).collect(), report)
}

/// Reads a survey with a row for each person. Each of the `questions` is a column that asks about a food, with that
/// food and the other words of its header.
fn people_in_rows<'a>(
    table: &HeadedGrid<'a>,
    choices: &GuessOptions,
    foods: &KnownFoods<'_>,
    questions: &[(usize, (usize, String))],
    report: &mut ReadingReport,
) -> Result<Vec<Reply<'a>>> {
    let others = table.columns().filter(|&column| questions.iter().all(|question| question.0 != column)).collect_vec();
    let ranked = others.iter().filter_map(|&column| Some((person_rank(table.label(column))?, column))).min();
    let chosen = choices.chosen_person(table)?;
    let named = chosen.or(ranked.map(|(_, column)| column)).or(others.first().copied()).unwrap_or(ABSENT);
    let unused = others.iter().filter(|&&column| column != named && table.holds_values_of(column, 1));
    let unused = unused.map(|&column| table.header.name(column)).collect_vec();
    report.notes.extend(in_brief("not used, since they name no food of the deck", unused.into_iter(), ""));

    let questions =
        questions.iter().map(|(column, (food, rest))| (*column, *food, headers::nutrient(rest), headers::unit(rest)));
    let questions = questions.collect_vec();
    // Each row is one person, even if another has the same name. Only an exact copy of a row counts once.
    let rows = sound_rows(table, named, report)?.into_iter().map(|place| &table.rows()[place]);
    let rows = rows.sorted_by_cached_key(|(_, row)| (row.get(named).map(str::to_lowercase), row.iter().collect_vec()));
    let mut replies = Vec::new();
    for (person, (number, row)) in rows.dedup_by(|a, b| a.1 == b.1).enumerate() {
        let name = row.get(named).unwrap_or_default();
        // A person may have a row for each nutrient.
        let of_row = others.iter().filter_map(|&column| row.get(column)).find(|cell| names_only_a_nutrient(cell));
        let own = questions.iter().filter_map(|&(column, food, field, unit)| {
            let cell = row.get(column).filter(|cell| !cell.is_empty())?;
            let (field, unit) = (field.or(of_row.and_then(headers::nutrient)), unit.or(of_row.and_then(headers::unit)));
            Some(Reply { row: *number, person, food, field, unit, cell })
        });
        let own = own.collect_vec();
        if is_not_a_person(name) || foods.are_true(&answers(&own)) {
            report.left_out.push(LeftOut::new(*number, name, "it has true values or sums, and no guesses".to_owned()));
        // Some tools put more rows of text under the header, so a row counts only if it has a number.
        } else if own.iter().any(|reply| number::read(reply.cell).is_value()) {
            replies.extend(own);
        }
    }
    salad_base::require!(!replies.is_empty(), "it has a column for each food, but no row of guesses");
    Ok(replies)
}

/// Whether a cell such as "Protein" says which nutrient its row is about.
fn names_only_a_nutrient(cell: &str) -> bool {
    // "Cal" is also somebody's name.
    cell.len() > 3
        && !number::read(cell).is_value()
        && headers::meaning(cell, None).is_some_and(|(field, fit)| field > 0 && fit < headers::HeaderFit::Doubtful)
}

/// Reads a survey with a column for each person. Returns no replies unless the foods mostly have one row each, and
/// several columns hold guesses of the same nutrient.
fn people_in_columns<'a>(
    table: &HeadedGrid<'a>,
    choices: &GuessOptions,
    foods: &KnownFoods<'_>,
    report: &mut ReadingReport,
) -> Result<Vec<Reply<'a>>> {
    let named = columns::food_column(table, choices, foods)?;
    let known = table.rows().iter().filter_map(|(_, row)| foods.find(row.get(named)?)).collect_vec();
    if choices.person.is_some() || known.iter().unique().count() * 3 < known.len() * 2 {
        return Ok(Vec::new());
    }
    let numbers = table
        .columns()
        .filter(|&column| column != named && table.holds_values_of(column, 1) | table.holds_values_of(column, 2));
    let (others, mut people): (Vec<_>, Vec<_>) = numbers.partition(|&column| {
        let label = table.label(column);
        is_not_a_person(label)
            || columns::is_of_ids(label)
            || foods.are_true(&columns::answers(table, named, column, foods))
    });
    // If each nutrient is named by at most one column, this is one person's table with a column for each nutrient, and
    // not a survey.
    let fields = people.iter().map(|&column| headers::nutrient(table.label(column))).collect_vec();
    let is_one_person = fields.iter().flatten().all_unique() && fields.iter().any(Option::is_some);
    if people.len() < 2 || is_one_person {
        return Ok(Vec::new());
    }
    if fields.iter().any(Option::is_some) {
        people.retain(|&column| headers::nutrient(table.label(column)).is_some());
    }
    let unused = others.iter().map(|&column| table.header.name(column)).collect_vec();
    report.notes.extend(in_brief("not used, since they hold no person's guesses", unused.into_iter(), ""));

    people.sort_by_cached_key(|&column| table.label(column).to_lowercase());
    let people = people
        .iter()
        .map(|&column| (column, headers::nutrient(table.label(column)), headers::unit(table.label(column))));
    let people = people.collect_vec();
    let mut replies = Vec::new();
    for (number, row) in sound_rows(table, named, report)?.into_iter().map(|place| &table.rows()[place]) {
        let name = row.get(named).unwrap_or_default();
        let Some(food) = foods.find(name) else {
            report.left_out.push(LeftOut::new(*number, name, "the deck has no such food".to_owned()));
            continue;
        };
        replies.extend(people.iter().enumerate().filter_map(|(person, &(column, field, unit))| {
            let cell = row.get(column).filter(|cell| !cell.is_empty())?;
            Some(Reply { row: *number, person, food, field, unit, cell })
        }));
    }
    Ok(replies)
}

#[cfg(test)]
mod tests {
    use salad_engine::food::Deck;

    use crate::decks::{DeckOptions, Guesses};

    #[test]
    fn each_column_of_a_survey_keeps_the_unit_of_its_header() {
        let survey = "food,Ann (kcal),Bob (kJ)\nKale,100,418.4\nApple,200,836.8\nPear,300,300 kcal\n";
        let guesses = Guesses::parse(survey.as_bytes(), &DeckOptions::default(), None, &Deck::default()).unwrap();
        let values: Vec<f64> = guesses.by_nutrient[0].iter().map(|guess| guess.value.round()).collect();
        assert!(values.len() == 6 && values[..3] == values[3..], "{values:?}");
    }
}
