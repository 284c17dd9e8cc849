//! A game as one seat sees it in a browser. It is made only from that seat's view and the names of foods.

mod master;
mod solo;
mod tricks;

use maud::{Markup, html};
use salad_engine::food::{Food, Names, Nutrient};
use salad_engine::{Game, Move, Seat};
use salad_play::games::narration::Voice;
use salad_play::games::narration::food::{UNSEEN, name, value};

pub(crate) trait Board: Game {
    /// The HTML of the card table. The HTML goes inside a form, and its buttons send the field `move` to make a move,
    /// or `back` to undo a choice, such as the choice of a food in solo.
    fn board(&self, state: &Self::State, viewer: Viewer<'_>) -> Markup;

    /// Tells someone who has never met the game how to make the move that is due, and what follows from it.
    fn guide(&self, state: &Self::State, viewer: Viewer<'_>) -> String;

    /// The HTML of the table just after the given move, if the next state no longer shows that table. For example, the
    /// next state no longer shows the last trick of a hand.
    fn last_look(&self, _before: &Self::State, _: Move, _: Viewer<'_>) -> Option<Markup> {
        None
    }

    /// For how many milliseconds the table stays on the screen after the move that is made in `before`.
    fn pause(&self, before: &Self::State) -> u32;

    /// The scores, if the table has no room for them.
    fn sheet(&self, _: &Self::State, _: Viewer<'_>) -> Markup {
        html! {}
    }
}

/// The seat that a table is drawn for, and what the table asks of the people at this moment.
#[derive(Clone, Copy)]
pub(crate) struct Viewer<'a> {
    pub(crate) seat: Seat,
    /// The name of the player in each seat.
    pub(crate) names: &'a [String],
    pub(crate) voice: Voice,
    /// Whether the seat may move.
    pub(crate) may_move: bool,
    /// The people who have a decision to take. There can be several when the seats choose in secret.
    pub(crate) awaited: &'a [Seat],
    /// The moves that the seat has chosen in secret, if the engine has yet to take them.
    pub(crate) chosen: &'a [Move],
}

impl Viewer<'_> {
    pub(crate) fn name(&self, seat: Seat) -> &str {
        &self.names[seat.index()]
    }

    /// A seat's name, with a mark if it is to move.
    pub(crate) fn name_plate(&self, seat: Seat, turn: Option<Seat>) -> Markup {
        let is_to_move = if self.awaited.is_empty() { turn == Some(seat) } else { self.awaited.contains(&seat) };
        html! {
            span.name.to-move[is_to_move] {
                (self.name(seat))
                @if is_to_move { span.unseen { ", to move" } }
            }
        }
    }
}

/// How a food's card is shown.
#[derive(Default)]
pub(crate) struct FoodFace {
    /// The nutrient by which foods are now compared. The card highlights that nutrient's value.
    pub(crate) nutrient: Option<Nutrient>,
    /// Whether the card leaves out the values of all nutrients but `nutrient`, if `nutrient` is set.
    pub(crate) is_brief: bool,
    pub(crate) tags: Vec<String>,
    /// If the card is a button: the move that it makes, and the verb that a screen reader says for the move.
    pub(crate) control: Option<(Move, &'static str)>,
}

/// A food's card with its nutrient values, or with only the food's name while the seat has not seen the values.
pub(crate) fn food_card(food: Food<'_>, names: Names, face: &FoodFace) -> Markup {
    let shown = Nutrient::ALL.iter().filter(|&&own| !face.is_brief || face.nutrient.is_none_or(|counts| counts == own));
    let content = html! {
        span.food-name { (name(food, names)) }
        @if food.is_seen() {
            @for &nutrient in shown {
                span.value.counts[face.nutrient == Some(nutrient)] {
                    span { (short_name(nutrient)) } " "
                    span { (value(food, nutrient).unwrap_or_default()) }
                }
            }
        } @else {
            span.unknown aria-hidden="true" { (UNSEEN) }
        }
        @for tag in &face.tags { span.tag { (tag) } }
    };
    html! {
        @if let Some((step, verb)) = face.control {
            button.food.legal.face-down[!food.is_seen()] name="move" value=(step.index()) { span.unseen { (verb) " " } (content) }
        } @else {
            div.food.face-down[!food.is_seen()] { (content) }
        }
    }
}

/// A nutrient's name, short enough for three cards to fit across a phone.
fn short_name(nutrient: Nutrient) -> &'static str {
    match nutrient {
        Nutrient::Calorie => "cal.",
        Nutrient::Carbohydrate => "carbs",
        _ => nutrient.name(),
    }
}
