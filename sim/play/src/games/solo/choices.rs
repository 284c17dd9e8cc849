//! The kinds of decision in `solo`, and the simple rules that an agent can be told to follow, as in `random:gap=guess`.
//!
//! A rule gives each legal move a merit, and the move with the highest merit is made.

use salad_engine::food::{Food, Nutrient};
use salad_engine::solo::{Phase, Solo};
use salad_engine::{Move, View};

use crate::games::choices::{Choice, Choices, SimpleRule};

type Rule = SimpleRule<Solo>;

const NUTRIENTS: &[Rule] = &[
    Rule::new("calorie", "always calories", |_, step| is(step, Nutrient::Calorie)),
    Rule::new("protein", "always protein", |_, step| is(step, Nutrient::Protein)),
    Rule::new("carbohydrate", "always carbohydrate", |_, step| is(step, Nutrient::Carbohydrate)),
    Rule::new("fiber", "always fiber", |_, step| is(step, Nutrient::Fiber)),
];

const FOODS: &[Rule] = &[
    Rule::new("low", "the food that seems to have least", |view, step| -held(view, step)),
    Rule::new("high", "the food that seems to have most", held),
    Rule::new("far", "the food that seems furthest from any in the row", distance),
];

const GAPS: &[Rule] = &[Rule::new("guess", "where your guess puts it", fit)];

impl Choices for Solo {
    const CHOICES: &'static [Choice<Self>] = &[
        Choice { name: "nutrient", title: "which nutrient to choose", rules: NUTRIENTS },
        Choice { name: "food", title: "which food to play", rules: FOODS },
        Choice { name: "gap", title: "where to put it", rules: GAPS },
    ];

    fn choice(view: View<'_, Self>) -> usize {
        match view.phase() {
            Phase::Nutrient => 0,
            Phase::Food => 1,
            _ => 2,
        }
    }
}

fn is(step: Move, nutrient: Nutrient) -> f32 {
    f32::from(step.index() == nutrient as usize)
}

/// The log value that a food seems to have, in the nutrient that orders the row.
fn level(view: View<'_, Solo>, food: Food<'_>) -> f32 {
    view.nutrient().and_then(|nutrient| food.estimate(nutrient)).unwrap_or(0.0)
}

/// The log value that the food in this slot seems to have.
pub(super) fn held(view: View<'_, Solo>, slot: Move) -> f32 {
    view.slot(slot.index()).map_or(0.0, |food| level(view, food))
}

/// How far the food in this slot seems to lie from the nearest food of the row.
pub(super) fn distance(view: View<'_, Solo>, slot: Move) -> f32 {
    view.row().map(|food| (level(view, food) - held(view, slot)).abs()).fold(f32::MAX, f32::min)
}

/// How far inside this gap the chosen food seems to lie. The result is below 0 if the food seems to lie outside.
pub(super) fn fit(view: View<'_, Solo>, gap: Move) -> f32 {
    let guess = held(view, Move::new(view.chosen().unwrap_or(0)));
    let edge = |place: usize| view.row().nth(place).map(|food| level(view, food));
    let above_left = gap.index().checked_sub(1).and_then(edge).map_or(f32::MAX, |left| guess - left);
    above_left.min(edge(gap.index()).map_or(f32::MAX, |right| right - guess))
}
