//! A seat's view as text for a person. It is made from the view and the names of foods, so nothing hidden is in it.

use itertools::Itertools;
use salad_engine::food::{Food, Names, Nutrient};
use salad_engine::master::{self, Master};
use salad_engine::solo::{self, Solo};
use salad_engine::tricks::{self, Phase, Pile, Suit, Tricks};
use salad_engine::{Game, Seat, View};

use crate::text::printable;

/// A game that can be shown to a person.
pub trait Shown: Game {
    /// What `seat` may know, on a few lines.
    fn show(&self, state: &Self::State, seat: Seat) -> String;
}

fn scores<G: Game>(view: View<'_, G>, unit: &str) -> String {
    let scores = Seat::all(view.players()).map(|seat| format!("seat {seat} {}", view.score(seat))).join(", ");
    format!("{unit}: {scores}")
}

fn to_move<G: Game>(view: View<'_, G>, task: &str) -> String {
    view.turn().map_or_else(|| "The game is over.".to_owned(), |seat| format!("Seat {seat} is to {task}."))
}

fn by_suit(pile: Pile) -> String {
    let suits = Suit::ALL.iter().map(|&suit| pile.iter().filter(|card| card.suit() == suit).join(" "));
    Some(suits.filter(|cards| !cards.is_empty()).join("   "))
        .filter(|cards| !cards.is_empty())
        .unwrap_or_else(|| "none".to_owned())
}

impl Shown for Tricks {
    fn show(&self, state: &tricks::State, seat: Seat) -> String {
        let view = self.view(state, seat);
        let plays =
            |plays: &[tricks::Play]| plays.iter().map(|play| format!("seat {} {}", play.seat, play.card)).join(", ");
        let mut lines = vec![
            format!("Hand {} of {}: {}", view.hand_index() + 1, self.hands().len(), view.hand().name()),
            scores(view, "Points"),
        ];
        let task = match view.phase() {
            Phase::Slough => {
                lines.push(format!("Chosen to slough: {}", by_suit(view.sloughed())));
                "slough a card"
            }
            Phase::Trick => {
                let earlier = &view.plays()[..view.plays().len() - view.trick().len()];
                lines.extend(earlier.rchunks(self.players()).next().map(|last| format!("Last trick: {}", plays(last))));
                lines.extend((!view.trick().is_empty()).then(|| format!("Trick: {}", plays(view.trick()))));
                if view.trick().is_empty() { "lead" } else { "play" }
            }
            Phase::Solitaire => {
                lines.push(format!("Layout: {}", by_suit(view.played())));
                lines
                    .push(format!("Cards left: {}", Seat::all(self.players()).map(|seat| view.count(seat)).join(", ")));
                "lay a card"
            }
            _ => "",
        };
        lines.extend([format!("Seat {seat} holds: {}", by_suit(view.held())), to_move(view, task)]);
        printable(&lines.join("\n"))
    }
}

/// A name, with its values if the seat has seen them.
fn food(food: Food<'_>, names: Names, nutrients: &[Nutrient]) -> String {
    let values =
        nutrients.iter().filter_map(|&nutrient| Some(format!("{nutrient} {}", food.value(nutrient)?))).join(", ");
    if values.is_empty() { names.of(food).to_owned() } else { format!("{} ({values})", names.of(food)) }
}

impl Shown for Master {
    fn show(&self, state: &master::State, seat: Seat) -> String {
        let (view, names) = (self.view(state, seat), state.names());
        let food = |shown: Food<'_>| food(shown, names, Nutrient::ALL);
        let mut lines = vec![scores(view, "Objectives"), format!("Face up: {}", view.offered().iter().join(", "))];
        lines.extend(view.round().map(|round| format!("Playing for: {}", round.objective())));
        for seat in view.start().round(self.players()) {
            lines.push(format!("Seat {seat} holds:"));
            lines.extend(view.hand(seat).into_iter().flatten().map(|held| format!("  {}", food(held))));
            let Some(round) = view.round() else { continue };
            lines.extend(
                round
                    .claim(seat)
                    .map(|named| format!("  and names {} for seat {}", names.of(named), seat.left(self.players()))),
            );
            lines.extend(round.play(seat).map(|played| format!("  and has played {}", food(played))));
        }
        lines.push(format!("Piles: {}", view.tops().map(food).join("; ")));
        let task = match view.phase() {
            master::Phase::Objective => "choose an objective",
            master::Phase::Claim => "name a food of its left neighbour, or stay silent",
            master::Phase::Play => "play a food",
            _ => "draw",
        };
        lines.push(to_move(view, task));
        printable(&lines.join("\n"))
    }
}

impl Shown for Solo {
    fn show(&self, state: &solo::State, seat: Seat) -> String {
        let (view, names) = (self.view(state, seat), state.names());
        let nutrient = view.nutrient();
        let food = |shown: Food<'_>| {
            food(shown, names, Some(nutrient.as_slice()).filter(|one| !one.is_empty()).unwrap_or(Nutrient::ALL))
        };
        let task = match view.chosen().and_then(|slot| view.hand()[slot]) {
            Some(chosen) => format!("choose a gap for {}, from 0 at the far left", names.of(chosen)),
            None if nutrient.is_some() => "choose a food".to_owned(),
            None => "choose a nutrient".to_owned(),
        };
        let lines = [
            format!("Row: {}", view.row().map(food).join(" | ")),
            format!("Hand: {}", view.hand().into_iter().flatten().map(food).join("; ")),
            format!("Score {}, with {} left to draw", view.score(seat), view.pile()),
            to_move(view, &task),
        ];
        printable(&lines.join("\n"))
    }
}
