//! The player's view of `solo`, as the JSON that an outside bot is sent. `docs/reference/bots.md` lists the fields.

use salad_agents::Turn;
use salad_engine::View;
use salad_engine::food::{Food, Names};
use salad_engine::solo::Solo;
use serde_json::{Value, json};

use crate::games::BotProtocol;
use crate::games::food_json::{by_nutrient, food_json, numbers_json, scale_json, short};

impl BotProtocol for Solo {
    fn names(turn: &Turn<'_, Self>) -> Option<Names> {
        turn.names()
    }

    fn view_json(view: View<'_, Self>, names: Option<Names>) -> Value {
        let Some(names) = names else { return Value::Null };
        let food = |food: Food<'_>| food_json(food, names);
        let mut fields = json!({
            "phase": view.phase(),
            "nutrient": view.nutrient(),
            "hand": view.slots().flatten().map(food).collect::<Value>(),
            "chosen": view.chosen().and_then(|slot| view.slot(slot)).map(food),
            "row": view.row().map(food).collect::<Value>(),
            "pile": view.pile(),
            "score": view.score(view.seat()),
            "sigma": view.sigma().map(short),
            "scales": by_nutrient(|nutrient| scale_json(view.game().scale(nutrient))),
        });
        // Only a player with a knowledge profile has a different noise for each nutrient.
        if names.estimates(view.starting_food()).is_some() {
            fields["nutrient_sigmas"] = view.nutrient_sigmas().map(numbers_json).into();
        }
        fields
    }
}
