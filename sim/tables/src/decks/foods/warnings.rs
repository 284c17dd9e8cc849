//! Warns about a table that can be played, but may not be what its user thinks: its rows may be for different serving
//! sizes, or one of them may be a total.

use itertools::Itertools;
use salad_engine::food::FoodCard;

use super::FoodRow;
use super::energy::MOST_KILOCALORIES;
use crate::decks::columns::FieldColumns;
use crate::decks::columns::table::{HeadedGrid, SAMPLE_ROWS};
use crate::decks::number::{self, Unit};
use crate::decks::{headers, quoted};

/// Words in the header of a column that gives each row's amount of food. A final `*` matches any ending.
const SIZES: &str = "serving* portion* porcion* porzion* measure mesure weight poids gewicht menge quantity qty \
    amount grams bezugseinheit";

/// Words that may stand beside the `SIZES` in such a header.
const BESIDE_SIZES: &str = "size g gr ml oz in per of de la taille household common description desc";

/// Words for an amount of food in a name.
const MEASURES: &str = "g ml oz lb cup cups tbsp tsp slice slices piece pieces serving servings small medium large";

/// All the warnings about these foods.
pub(crate) fn about(foods: &[FoodRow<'_>], table: &HeadedGrid<'_>, layout: &FieldColumns) -> Vec<String> {
    let servings = sizes_in_a_column(foods, table, layout)
        .or_else(|| sizes_in_names(foods))
        .or_else(|| more_than_100_grams(foods))
        .map(|sign| format!("the rows seem to mix serving sizes, as {sign}; values are played as they stand"));
    servings.into_iter().chain(possible_sums(foods)).collect()
}

fn possible_sums<'a>(foods: &'a [FoodRow<'_>]) -> impl Iterator<Item = String> + 'a {
    let sums = foods.iter().filter(|food| food.card.name.to_lowercase().split_whitespace().any(|word| word == "total"));
    sums.take(10).map(|food| {
        format!("row {} {} is kept as a food; remove it if it sums up others", food.row, quoted(&food.card.name))
    })
}

/// A lower bound on a food's weight in grams. The fiber is left out, since the carbohydrate may include it.
fn grams(card: &FoodCard) -> f64 {
    card.protein + card.carbohydrate
}

/// Finds a column of serving sizes whose sizes differ, and describes it.
fn sizes_in_a_column(foods: &[FoodRow<'_>], table: &HeadedGrid<'_>, layout: &FieldColumns) -> Option<String> {
    if layout.columns[1..].iter().any(|&column| table.label(column).contains("100")) {
        return None;
    }
    let foods = &foods[..foods.len().min(SAMPLE_ROWS)];
    let is_of_sizes = |&column: &usize| {
        let words = headers::words(table.label(column));
        words.iter().any(|word| headers::among(SIZES, word))
            && words.iter().all(|word| headers::among(SIZES, word) || headers::among(BESIDE_SIZES, word))
    };
    let columns = table.columns().filter(|column| !layout.columns.contains(column)).filter(is_of_sizes).collect_vec();
    // A table per 100 g often gives the weight of a usual serving too. Such a column gives itself away: some foods have
    // more grams of nutrients than their serving weighs.
    let outweighs = |food: &FoodRow<'_>, column: usize| {
        let is_weight = headers::unit(table.label(column)).or(table.cell_unit(column)) == Some(Unit::Grams);
        let weight = food.cells.get(column).and_then(number::rough_value);
        is_weight && weight.is_some_and(|weight| weight > 0.0 && grams(&food.card) > weight * 1.1 + 1.0)
    };
    let too_small = |&column: &usize| foods.iter().filter(|food| outweighs(food, column)).count() * 20 > foods.len();
    if columns.iter().any(too_small) {
        return None;
    }
    columns.into_iter().find_map(|column| {
        let sizes = foods.iter().filter_map(|food| food.cells.get(column)).filter(|size| !size.is_empty());
        let (one, other) = two_sizes(sizes)?;
        Some(format!("{} has {} and {}", table.header.name(column), quoted(one), quoted(other)))
    })
}

/// The first two sizes that differ. 100 g and 100 ml count as the same.
fn two_sizes<S: AsRef<str>>(sizes: impl Iterator<Item = S>) -> Option<(S, S)> {
    let key = |size: &str| {
        let is_100 = size.split(|letter: char| !letter.is_ascii_digit()).any(|digits| digits == "100");
        if is_100 { "100".to_owned() } else { size.to_lowercase().replace(' ', "") }
    };
    sizes.unique_by(|size| key(size.as_ref())).next_tuple()
}

/// The serving size in a food's name, such as "1 cup" in "Rice (1 cup)".
fn size_in(name: &str) -> Option<String> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let name = name.to_lowercase();
    let runs = name.chars().chunk_by(|&letter| (is_digit(letter), letter.is_alphabetic()));
    let words = runs.into_iter().map(|(_, run)| run.collect::<String>()).filter(|word| word != " ");
    let is_size = |(count, word): &(String, String)| count.starts_with(is_digit) && headers::among(MEASURES, word);
    words.tuple_windows().find(is_size).map(|(count, word)| format!("{count} {word}"))
}

fn sizes_in_names(foods: &[FoodRow<'_>]) -> Option<String> {
    let foods = &foods[..foods.len().min(SAMPLE_ROWS)];
    let sizes = foods.iter().filter_map(|food| size_in(&food.card.name)).collect_vec();
    let (one, other) = two_sizes(sizes.iter()).filter(|_| sizes.len() * 3 >= foods.len())?;
    Some(format!("the names have {} and {}", quoted(one), quoted(other)))
}

fn more_than_100_grams(foods: &[FoodRow<'_>]) -> Option<String> {
    let is_over = |food: &&FoodRow<'_>| grams(&food.card) > 105.0 || food.card.calorie > MOST_KILOCALORIES;
    let over = foods.iter().filter(is_over).collect_vec();
    let first = over.first().filter(|_| over.len() < foods.len())?;
    Some(format!("row {} {} has values too high for 100 g of any food", first.row, quoted(&first.card.name)))
}
