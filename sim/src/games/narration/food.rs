//! Foods in words. A value is there only if the seat whose view it came from has seen it.

use itertools::Itertools;
use salad_engine::food::{Food, Names, Nutrient};

use crate::base::text::printable;

/// Stands for a value that the seat has not seen.
pub(crate) const UNSEEN: &str = "?";

pub(crate) fn name(food: Food<'_>, names: Names) -> String {
    printable(names.of(food))
}

/// Six digits at most: a value that was converted from kilojoules has sixteen.
pub(crate) fn value(food: Food<'_>, nutrient: Nutrient) -> Option<String> {
    let rounded: f64 = format!("{:.5e}", food.value(nutrient)?).parse().ok()?;
    Some(rounded.to_string())
}

/// "Kale (3.6)", or just "Kale".
pub(crate) fn with_value(food: Food<'_>, names: Names, nutrient: Nutrient) -> String {
    value(food, nutrient).map_or_else(|| name(food, names), |value| format!("{} ({value})", name(food, names)))
}

/// "Kale (calorie 49, protein 4.28, ...)", or just "Kale".
pub(crate) fn with_values(food: Food<'_>, names: Names) -> String {
    let values = Nutrient::ALL.iter().filter_map(|&nutrient| Some(format!("{nutrient} {}", value(food, nutrient)?)));
    if food.is_seen() { format!("{} ({})", name(food, names), values.format(", ")) } else { name(food, names) }
}

/// The size of a hand, as in "three foods".
pub(crate) fn foods(count: usize) -> String {
    let words = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight"];
    format!(
        "{} food{}",
        words.get(count).map_or_else(|| count.to_string(), ToString::to_string),
        if count == 1 { "" } else { "s" }
    )
}

/// Names in USDA style have commas of their own.
pub(crate) fn list(mut foods: impl Iterator<Item = String>) -> String {
    foods.join("; ")
}
