//! A seat's whole view as JSON. It is built from the view alone, and the names of foods.

use salad_agents::Turn;
use salad_engine::food::{Food, Names, Nutrient, Scale};
use salad_engine::master::{self, Master};
use salad_engine::solo::Solo;
use salad_engine::tricks::{Card, Hand, Pile, Play, Tricks};
use salad_engine::{Game, Move, Seat};
use serde_json::{Value, json};

use crate::games::round_json;

/// A game that outside bots can play.
pub(crate) trait Spoken: Game {
    fn rules_json(&self) -> Value;

    fn view_json(turn: &Turn<'_, Self>) -> Value;

    /// A legal move's entry in `legal`.
    fn word(turn: &Turn<'_, Self>, step: Move) -> Option<String> {
        turn.move_name(step)
    }
}

impl Spoken for Tricks {
    fn rules_json(&self) -> Value {
        json!(self.rules())
    }

    fn view_json(turn: &Turn<'_, Self>) -> Value {
        let view = turn.view();
        let seats = Seat::all(turn.view().players());
        let pile = |pile: Pile| pile.iter().collect::<Vec<_>>();
        let cards = |plays: &[Play]| plays.iter().map(|play| play.card).collect::<Vec<_>>();
        let points = |hand: usize| seats.clone().map(|seat| view.hand_points(hand, seat)).collect::<Vec<_>>();
        json!({
            "hand": view.this_hand().name(),
            "phase": view.phase(),
            "cards": pile(view.held()),
            "played": cards(view.plays()),
            "trick": cards(view.trick()),
            "plays": view.plays().iter().map(|play| (play.seat.index(), play.card)).collect::<Vec<_>>(),
            "sloughed": pile(view.sloughed()),
            "received": pile(view.received()),
            "passes": view.passes().map(|(seat, laid)| (seat.index(), laid)).collect::<Vec<_>>(),
            "first": view.this_hand().first().index(),
            "counts": seats.clone().map(|seat| view.count(seat)).collect::<Vec<_>>(),
            "scores": seats.clone().map(|seat| view.score(seat)).collect::<Vec<_>>(),
            "hands": view.game().hands().iter().map(Hand::name).collect::<Vec<_>>(),
            "points": (0..=view.hand_index()).map(points).collect::<Vec<_>>(),
        })
    }

    fn word(_: &Turn<'_, Self>, step: Move) -> Option<String> {
        Card::of(step).map(|card| card.to_string())
    }
}

impl Spoken for Master {
    fn rules_json(&self) -> Value {
        json!(self.rules())
    }

    fn view_json(turn: &Turn<'_, Self>) -> Value {
        let Some(names) = turn.names() else { return Value::Null };
        let view = turn.view();
        let game = turn.view().game();
        let seats = Seat::all(game.players());
        let order = view.start().round(game.players());
        let food = |food: Food<'_>| food_json(food, names);
        let speaking =
            order.clone().position(|seat| seat == view.seat()).filter(|_| view.phase() == master::Phase::Claim);
        let claims = view
            .round()
            .map(|round| round_json(game, round, names, speaking.unwrap_or(game.players()))["claims"].take());
        let plays = order.filter_map(|seat| Some((seat.index(), food(view.round()?.play(seat)?))));
        let finished = view.rounds().take(view.rounds().len() - usize::from(view.round().is_some()));
        let finished: Vec<master::Round<'_>> = finished.collect();
        let shown = finished.iter().flat_map(|round| seats.clone().filter_map(|seat| round.play(seat)));
        json!({
            "phase": view.phase(),
            "start": view.start().index(),
            "scores": seats.clone().map(|seat| view.score(seat)).collect::<Vec<_>>(),
            "hands": seats.clone().map(|seat| view.hand(seat).into_iter().flatten().map(food).collect()).collect::<Vec<Value>>(),
            "offered": view.offered(),
            "objective": view.round().map(master::Round::objective),
            "claims": claims.filter(Value::is_array).unwrap_or_else(|| json!([])),
            "plays": plays.collect::<Vec<_>>(),
            "piles": view.tops().into_iter().zip(view.piles()).map(|(top, size)| json!({"top": food(top), "size": size})).collect::<Value>(),
            "rounds": finished.iter().map(|&round| round_json(game, round, names, game.players())).collect::<Value>(),
            "shown": shown.map(food).collect::<Value>(),
            "sigmas": seats.clone().map(|seat| view.sigma(seat).map(short)).collect::<Vec<_>>(),
            "scales": by_nutrient(|nutrient| scale_json(game.scale(nutrient))),
        })
    }
}

impl Spoken for Solo {
    fn rules_json(&self) -> Value {
        json!(self.rules())
    }

    fn view_json(turn: &Turn<'_, Self>) -> Value {
        let (view, Some(names)) = (turn.view(), turn.names()) else { return Value::Null };
        let food = |food: Food<'_>| food_json(food, names);
        json!({
            "phase": view.phase(),
            "nutrient": view.nutrient(),
            "hand": view.hand().into_iter().flatten().map(food).collect::<Value>(),
            "chosen": view.chosen().and_then(|slot| view.hand()[slot]).map(food),
            "row": view.row().map(food).collect::<Value>(),
            "pile": view.pile(),
            "score": view.score(view.seat()),
            "sigma": view.sigma().map(short),
            "scales": by_nutrient(|nutrient| scale_json(view.game().scale(nutrient))),
        })
    }
}

fn food_json(food: Food<'_>, names: Names) -> Value {
    let mut fields = json!({"name": names.of(food)});
    if food.is_seen() {
        fields["values"] = by_nutrient(|nutrient| json!(food.value(nutrient)));
    }
    fields["guesses"] =
        names.guesses(food).map(|guesses| by_nutrient(|nutrient| json!(short(guesses[nutrient as usize])))).into();
    fields
}

fn scale_json(scale: &Scale) -> Value {
    let sorted = scale
        .values()
        .iter()
        .zip(scale.copies())
        .flat_map(|(value, &copies)| std::iter::repeat_n(value, copies.into()));
    json!({"floor": scale.floor(), "sorted": sorted.collect::<Vec<_>>()})
}

fn by_nutrient(field: impl Fn(Nutrient) -> Value) -> Value {
    Nutrient::ALL.iter().map(|&nutrient| (nutrient.name(), field(nutrient))).collect()
}

/// The number as it reads, so that 0.1 is not sent as 0.10000000149011612.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}
