//! What a run needs to know about each game: how to set it up, and how to write it down.

mod master;
mod solo;
mod tricks;

use std::sync::Arc;

use salad_agents::{Heuristic, Playable};
use salad_engine::food::{Deck, Knowledge};
use salad_engine::internal::unknown;
use salad_engine::solo::NutrientRule;
use salad_engine::{Move, Seat};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::master::round_json;
use crate::Error;
use crate::bots::request::Spoken;
use crate::error::Result;
use crate::figures::balance::Balanced;
use crate::figures::outcome::Outcome;
use crate::play::rows::Row;
use crate::setup::entrant::Builder;
use crate::setup::lessons::{Lesson, Lessons};
use crate::setup::rules::to_table;
use crate::setup::spec::Spec;

/// The games' names.
pub(crate) const NAMES: [&str; 3] = ["tricks", "master", "solo"];

/// Evaluates the expression with `G` as the game that a config names.
macro_rules! for_game {
    ($config:expr, $game:ident => $body:expr) => {
        match $config.game.as_deref() {
            Some("tricks") => for_game!(@as $game = salad_engine::tricks::Tricks, $body),
            Some("master") => for_game!(@as $game = salad_engine::master::Master, $body),
            Some("solo") => for_game!(@as $game = salad_engine::solo::Solo, $body),
            other => Err($crate::games::no_such_game(other)),
        }
    };
    (@as $game:ident = $type:ty, $body:expr) => {{
        type $game = $type;
        $body
    }};
}

pub(crate) use for_game;

pub(crate) fn no_such_game(name: Option<&str>) -> Error {
    Error::bad_input(
        name.map_or_else(|| format!("name a game: {}", NAMES.join(", ")), |name| unknown("game", name, &NAMES)),
    )
}

/// The options, beside the rules, that make a game.
pub(crate) struct Setting<'a> {
    pub(crate) players: usize,
    pub(crate) hands: &'a [String],
    pub(crate) deck: Option<&'a Deck>,
    pub(crate) nutrient: NutrientRule,
}

/// A finished game, for the log.
pub(crate) struct Record<'a, G: Played> {
    pub(crate) start: G::State,
    pub(crate) moves: &'a [Move],
    pub(crate) end: &'a G::State,
    /// Of seat 0.
    pub(crate) knowledge: Knowledge,
}

pub(crate) trait Played: Playable + Balanced + Spoken {
    type Rules: Default + Serialize + DeserializeOwned;

    const USUAL_PLAYERS: usize = 4;
    const HAS_FOOD: bool;

    fn set_up(rules: &Self::Rules, setting: &Setting<'_>) -> Result<Self>;

    /// The same game with other foods, if it has any.
    fn with_deck(&self, _: &Deck) -> Result<Self> {
        Ok(self.clone())
    }

    fn lessons(lessons: Vec<Lesson<Self>>) -> Lessons;

    /// What is odd about rules that can be played.
    fn notices(_: &Self::Rules) -> Vec<String> {
        Vec::new()
    }

    /// `heuristic`, with the options that it has in this game.
    fn heuristic(_: &mut Spec<'_>) -> Result<Builder<Self>> {
        Ok(Arc::new(|game| Box::new(Heuristic::new(game))))
    }

    /// Any agent, with the options that all have in this game.
    fn handicap(_: &mut Spec<'_>, build: Builder<Self>) -> Result<Builder<Self>> {
        Ok(build)
    }

    /// The names of the parts that a score is the sum of.
    fn hand_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn hand_count(&self) -> usize {
        0
    }

    fn hand_points(_: &Self::State, _hand: usize, _: Seat) -> i32 {
        0
    }

    /// Roughly what a seat adds to `games.csv` and to the log, beside the game's number and the agent's label.
    fn bytes_a_seat(&self) -> [usize; 2];

    /// The game's own columns of `games.csv`, before those of its hands.
    fn columns(&self) -> Vec<String>;

    /// Adds those columns to a seat's row. `knowledge` is that seat's, as text.
    fn fill_row(&self, row: &mut Row<'_>, state: &Self::State, outcome: &Outcome, seat: Seat, knowledge: &[u8]);

    /// The game's own fields of a line of the log.
    fn log(&self, record: Record<'_, Self>) -> Value;

    /// The move that a line of the log has at this point of its game.
    fn logged_move(&self, state: &Self::State, line: &Value) -> Option<Move>;

    /// In `solo`, the nutrient that the game is set to.
    fn nutrient(&self) -> Option<NutrientRule> {
        None
    }
}

/// The legal moves of this name.
fn moves_named<'a, G: Played>(game: &'a G, state: &'a G::State, name: &'a str) -> impl Iterator<Item = Move> + 'a {
    game.legal(state).iter().filter(move |&step| game.move_name(state, step).is_some_and(|own| own == name))
}

pub(crate) fn default_rules(game: &str) -> toml::Table {
    use salad_engine::{master, solo, tricks};
    match game {
        "tricks" => to_table(&tricks::Rules::default()),
        "master" => to_table(&master::Rules::default()),
        _ => to_table(&solo::Rules::default()),
    }
}

/// The rules that are not the defaults.
pub(crate) fn house_rules<'a>(game: &str, rules: &'a toml::Table) -> Vec<(&'a String, &'a toml::Value)> {
    let usual = default_rules(game);
    rules.iter().filter(|(key, value)| usual.get(*key) != Some(value)).collect()
}

/// Whether any game has this rule key.
pub(crate) fn is_rule_key(key: &str) -> bool {
    NAMES.iter().any(|game| default_rules(game).contains_key(key))
}
