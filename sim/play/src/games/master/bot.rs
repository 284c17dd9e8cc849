//! A seat's view of `master`, as the JSON that an outside bot is sent. `docs/reference/bots.md` lists the fields.

use salad_agents::Turn;
use salad_engine::food::{Food, Names};
use salad_engine::master::{self, Master};
use salad_engine::{Game, Seat, View};
use serde_json::{Value, json};

use super::records::round_json;
use crate::games::BotProtocol;
use crate::games::food_json::{by_nutrient, food_json, numbers_json, scale_json, short};

impl BotProtocol for Master {
    fn names(turn: &Turn<'_, Self>) -> Option<Names> {
        turn.names()
    }

    fn view_json(view: View<'_, Self>, names: Option<Names>) -> Value {
        let Some(names) = names else { return Value::Null };
        let game = view.game();
        let seats = Seat::all(game.players());
        let order = view.start().round(game.players());
        let food = |food: Food<'_>| food_json(food, names);
        let speaking =
            order.clone().position(|seat| Some(seat) == view.turn()).filter(|_| view.phase() == master::Phase::Claim);
        let claims = view
            .round()
            .map(|round| round_json(game, round, names, speaking.unwrap_or(game.players()))["claims"].take());
        let plays = order.filter_map(|seat| Some((seat.index(), food(view.round()?.play(seat)?))));
        let shown = view.finished_rounds().flat_map(|round| seats.clone().filter_map(move |seat| round.play(seat)));
        let mut fields = json!({
            "phase": view.phase(),
            "start": view.start().index(),
            "scores": seats.clone().map(|seat| view.score(seat)).collect::<Vec<_>>(),
            "hands": seats.clone().map(|seat| view.slots(seat).flatten().map(food).collect()).collect::<Vec<Value>>(),
            "offered": view.offered(),
            "objective": view.round().map(master::Round::objective),
            "claims": claims.filter(Value::is_array).unwrap_or_else(|| json!([])),
            "plays": plays.collect::<Vec<_>>(),
            "piles": view.tops().into_iter().zip(view.piles()).map(|(top, size)| json!({"top": food(top), "size": size})).collect::<Value>(),
            "rounds": view.finished_rounds().map(|round| round_json(game, round, names, game.players())).collect::<Value>(),
            "shown": shown.map(food).collect::<Value>(),
            "sigmas": seats.clone().map(|seat| view.sigma(seat).map(short)).collect::<Vec<_>>(),
            "scales": by_nutrient(|nutrient| scale_json(game.scale(nutrient))),
        });
        // Only a seat with a knowledge profile has a different noise for each nutrient.
        if names.estimates(view.tops()[0]).is_some() {
            fields["nutrient_sigmas"] = view.nutrient_sigmas(view.seat()).map(numbers_json).into();
        }
        fields
    }
}
