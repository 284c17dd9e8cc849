//! Draws the row and the hand of `solo` as HTML. Each legal move is a button that submits the move's number.

use maud::{Markup, html};
use salad_engine::food::Nutrient;
use salad_engine::solo::{Phase, Solo, State};
use salad_engine::{Game, Move};
use salad_play::games::narration::{Narrate, Voice, counted};

use crate::serve::board::{Board, FoodFace, Viewer, food_card};

impl Board for Solo {
    fn board(&self, state: &State, viewer: Viewer<'_>) -> Markup {
        let view = self.view(state, viewer.seat);
        let names = state.names();
        let nutrient = view.nutrient();
        let does = |phase: Phase| viewer.may_move && view.phase() == phase;
        let gap = |place: usize| {
            let step = Move::new(place);
            html! {
                @if does(Phase::Gap) && view.legal().contains(step) {
                    button.slot.legal name="move" value=(place) aria-label=(self.option(state, step, Voice::default())) { "+" }
                }
            }
        };
        let last = view.moves().last().map(|(food, _)| food);
        let misfit = last.filter(|&last| view.row().all(|food| food != last));
        let score = view.score(viewer.seat);
        html! {
            header.stakes {
                h2 { "Score " (score) " " small { (self.achievement(score)) } }
                p { (counted(view.pile(), "food")) " left to draw." }
            }
            div.felt {
                h2 { "The row" @if let Some(nutrient) = nutrient { ", by " (nutrient) " from least to most" } }
                div.cards.brief[nutrient.is_some()] {
                    @for (place, food) in view.row().enumerate() {
                        (gap(place))
                        @let tags = Vec::from_iter((last == Some(food)).then(|| "it fits".to_owned()));
                        (food_card(food, names, &FoodFace { nutrient, is_brief: true, tags, control: None }))
                    }
                    (gap(view.row().len()))
                }
                @if let Some(food) = misfit {
                    h2 { "This one did not fit" }
                    div.cards.brief { (food_card(food, names, &FoodFace { nutrient, is_brief: true, ..FoodFace::default() })) }
                }
                section.seat.own {
                    h3 { "Your hand" }
                    div.cards { @for (slot, food) in view.slots().enumerate().filter_map(|(slot, food)| Some((slot, food?))) {
                        @let tags = Vec::from_iter((view.chosen() == Some(slot)).then(|| "to place".to_owned()));
                        @let control = does(Phase::Food).then_some((Move::new(slot), "Choose"));
                        (food_card(food, names, &FoodFace { tags, control, ..FoodFace::default() }))
                    } }
                }
            }
            p.actions {
                @for &nutrient in Nutrient::ALL.iter().filter(|_| does(Phase::Nutrient)) {
                    button.primary.legal name="move" value=(nutrient as usize) { (nutrient) }
                }
                @if does(Phase::Gap) && self.may_go_back(state) { button name="back" value="" { "Choose another food" } }
            }
        }
    }

    fn guide(&self, state: &State, viewer: Viewer<'_>) -> String {
        match self.view(state, viewer.seat).phase() {
            Phase::Nutrient => "You will build a row of foods, from the least of that nutrient to the most.",
            Phase::Gap => "Tap the + where you think it belongs. If the row is then out of order, the game ends.",
            _ => "Tap the food in your hand whose place in the row you are surest of. A longer row scores more.",
        }
        .to_owned()
    }

    fn pause(&self, _: &State) -> u32 {
        0
    }
}
