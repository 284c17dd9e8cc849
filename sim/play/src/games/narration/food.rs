//! Foods in words, for people. Only `revealed` shows a value that the seat has not seen.

use itertools::Itertools;
use salad_base::text::printable;
use salad_engine::food::{Food, Names, Nutrient};

/// Stands for a value that the seat has not seen.
pub const UNSEEN: &str = "?";

pub fn name(food: Food<'_>, names: Names) -> String {
    printable(names.of(food))
}

pub fn unit(nutrient: Nutrient) -> &'static str {
    if nutrient == Nutrient::Calorie { "kcal" } else { "g" }
}

/// A value with its unit, such as "3.6 g", rounded to six digits. Otherwise a value that was converted from kilojoules
/// would show sixteen.
pub fn amount(value: f64, nutrient: Nutrient) -> String {
    format!("{} {}", format!("{value:.5e}").parse().unwrap_or(value), unit(nutrient))
}

pub fn value(food: Food<'_>, nutrient: Nutrient) -> Option<String> {
    Some(amount(food.value(nutrient)?, nutrient))
}

/// A food with one value, as in "Kale (3.6 g)", or with all four if there is no `nutrient`. It is just "Kale" if the seat
/// has not seen its values.
pub(crate) fn as_seen(food: Food<'_>, names: Names, nutrient: Option<Nutrient>) -> String {
    if food.is_seen() { revealed(food, names, nutrient) } else { name(food, names) }
}

/// A food with one value or all four, whether or not the seat has seen them.
pub(crate) fn revealed(food: Food<'_>, names: Names, nutrient: Option<Nutrient>) -> String {
    let amount = |nutrient: Nutrient| amount(names.value(food, nutrient), nutrient);
    let all = || Nutrient::ALL.iter().map(|&nutrient| format!("{nutrient} {}", amount(nutrient))).join(", ");
    format!("{} ({})", name(food, names), nutrient.map_or_else(all, amount))
}

/// The size of a hand, as in "three foods".
pub fn foods(count: usize) -> String {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"];
    let number = words.get(count).map_or_else(|| count.to_string(), ToString::to_string);
    format!("{number} food{}", if count == 1 { "" } else { "s" })
}

/// Joins foods with semicolons, because names such as "Beans, snap, raw" have commas of their own.
pub fn list(mut foods: impl Iterator<Item = String>) -> String {
    foods.join("; ")
}
