//! Reads and writes decks as CSV.

use std::path::Path;

use salad_engine::food::{Deck, FoodCard, Nutrient};
use salad_engine::internal::nearest;

use crate::error::{Result, require};
use crate::{Error, text};

const MAX_DECK_BYTES: u64 = 16 << 20;

const COLUMNS: [&str; 5] = ["name", "calorie", "protein", "carbohydrate", "fiber"];

/// Reads a CSV file that has the five columns, in any order and among any others.
pub(crate) fn read(path: &Path) -> Result<Deck> {
    parse(&super::file::read(path, "deck", MAX_DECK_BYTES)?).map_err(|error| error.within(path.display()))
}

fn parse(bytes: &[u8]) -> Result<Deck> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    require!(!damaged, "the file is not UTF-8 text; save it as CSV in UTF-8");
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let headers: Vec<String> = reader.headers().map_err(Error::bad_input)?.iter().map(str::to_lowercase).collect();
    let columns = COLUMNS.iter().map(|wanted| column(&headers, wanted)).collect::<Result<Vec<usize>>>()?;

    let mut foods: Vec<FoodCard> = Vec::new();
    for row in reader.records() {
        let row = row.map_err(Error::bad_input)?;
        if row.iter().any(|cell| !cell.is_empty()) {
            let line = row.position().map_or(0, csv::Position::line);
            require!(
                row.len() == headers.len(),
                "line {line} has {} cells, but the first line has {}",
                row.len(),
                headers.len()
            );
            foods.push(food(&row, &columns).map_err(|error| error.within(format!("line {line}")))?);
        }
    }
    Ok(Deck::new(foods)?)
}

fn column(headers: &[String], wanted: &str) -> Result<usize> {
    require!(headers.iter().filter(|header| *header == wanted).count() < 2, "two columns are named {wanted:?}");
    headers.iter().position(|header| header == wanted).ok_or_else(|| {
        let others: Vec<&String> = headers.iter().filter(|header| !COLUMNS.contains(&header.as_str())).collect();
        let close = nearest(wanted, &others).map(|header| format!(" (did you mean {header:?} to be it?)")).unwrap_or_default();
        Error::bad_input(format!(
            "there is no {wanted:?} column{close}. A deck's first line names the columns {}, with commas between; this one has {headers:?}",
            COLUMNS.join(", ")
        ))
    })
}

fn food(row: &csv::StringRecord, columns: &[usize]) -> Result<FoodCard> {
    let name = text::from_cell(&row[columns[0]]);
    let mut values = [0.0; 4];
    for ((value, &column), nutrient) in values.iter_mut().zip(&columns[1..]).zip(Nutrient::ALL) {
        let cell = &row[column];
        *value = cell
            .parse()
            .map_err(|_| Error::bad_input(format!("the {nutrient} of {name:?} is {cell:?}, which is not a number")))?;
    }
    Ok(FoodCard::new(name, values)?)
}

/// The deck as a file that [`read`] gives back exactly.
pub(crate) fn to_csv(deck: &Deck) -> Vec<u8> {
    let rows = deck.foods().iter().map(|food| {
        let values = Nutrient::ALL.iter().map(|&nutrient| food.value(nutrient).to_string());
        text::csv_fields([food.name.clone()].into_iter().chain(values))
    });
    [text::csv_fields(COLUMNS)].into_iter().chain(rows).flat_map(|row| row.into_iter().chain(*b"\n")).collect()
}
