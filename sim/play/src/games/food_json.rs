//! Foods, and the sorted values of a deck's nutrients, as the JSON that outside bots are sent.

use salad_engine::food::{Food, Names, Nutrient, Scale};
use serde_json::{Value, json};

pub(super) fn food_json(food: Food<'_>, names: Names) -> Value {
    let mut fields = json!({"name": names.of(food)});
    if food.is_seen() {
        fields["values"] = by_nutrient(|nutrient| json!(food.value(nutrient)));
    }
    fields["guesses"] = names.guesses(food).map(numbers_json).into();
    if let Some(estimates) = names.estimates(food) {
        fields["estimates"] = numbers_json(estimates);
    }
    fields
}

/// An object with a number for each nutrient.
pub(super) fn numbers_json(numbers: [f32; 4]) -> Value {
    by_nutrient(|nutrient| json!(short(numbers[nutrient as usize])))
}

pub(super) fn scale_json(scale: &Scale) -> Value {
    let sorted = scale
        .values()
        .iter()
        .zip(scale.copies())
        .flat_map(|(value, &copies)| std::iter::repeat_n(value, copies.into()));
    json!({"floor": scale.floor(), "sorted": sorted.collect::<Vec<_>>()})
}

pub(super) fn by_nutrient(field: impl Fn(Nutrient) -> Value) -> Value {
    Nutrient::ALL.iter().map(|&nutrient| (nutrient.name(), field(nutrient))).collect()
}

/// Widens a number by way of its shortest decimal form, so that 0.1 is not sent as 0.10000000149011612.
pub(super) fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}
