//! What a game's folder provides.

use std::sync::Arc;

use salad_agents::{Heuristic, Playable, Turn};
use salad_base::Result;
use salad_engine::food::{Deck, Knowledge, Names, Profile};
use salad_engine::solo::{Achievement, NutrientRule};
use salad_engine::{Game, Move, Rng, RuleSet, Seat, View};
use salad_stats::outcome::Outcome;
use serde_json::Value;

use super::choices::Choices;
use super::figures::BalanceFigures;
use super::habits::Habits;
use super::narration::{Narrate, title};
use super::{Facts, Row};
use crate::spec::{Builder, OptionHelp, Spec};

/// A game that every part of `salad` can play.
pub trait SimGame:
    Playable + Setup + Records + BotProtocol + Positions + BalanceFigures + Narrate + Choices + Habits + Events
{
    /// Its facts.
    const FACTS: Facts;

    /// The part of the game that a decision is in. No move changes the rewards of a later part.
    fn reward_part(_: View<'_, Self>) -> usize {
        0
    }

    /// How to play, for a page: hands have their titles, and not the names that commands take.
    fn rules_with_titles(&self) -> Vec<String> {
        let hands = self.hand_names();
        let titled = |line: String| match hands.iter().find(|hand| line.starts_with(&format!("  {hand}  "))) {
            Some(hand) => line.replacen(hand, &title(hand), 1),
            None => line,
        };
        self.how_to_play().into_iter().map(titled).collect()
    }
}

/// The options, beside the rules, that make a game.
pub struct Setting<'a> {
    pub players: usize,
    pub hands: &'a [String],
    pub deck: Option<&'a Deck>,
    pub nutrient: NutrientRule,
}

/// Making the game and its agents from what the user wrote.
pub trait Setup: Playable {
    type Rules: RuleSet;

    fn set_up(rules: &Self::Rules, setting: &Setting<'_>) -> Result<Self>;

    fn rules(&self) -> &Self::Rules;

    /// The same game with other foods, if it has any.
    fn with_deck(&self, _: &Deck) -> Result<Self> {
        Ok(self.clone())
    }

    /// The same game, able to seat the people of a profile, if it has food.
    fn with_profile(self, _: &Profile) -> Result<Self> {
        Ok(self)
    }

    /// Puts another person in a seat, with guesses of their own.
    fn reseat(&self, _: &mut Self::State, _: Seat, _: Knowledge, _: &mut Rng) {}

    /// The options that `naive` has in this game.
    fn naive_options() -> Vec<OptionHelp> {
        Vec::new()
    }

    /// The agent `naive` with those options, if it plays this game.
    fn naive(_: &mut Spec<'_>) -> Result<Option<Builder<Self>>> {
        Ok(None)
    }

    /// What is odd about rules that can be played.
    fn notices(&self) -> Vec<String> {
        Vec::new()
    }

    /// The options that `heuristic` has in this game.
    fn heuristic_options() -> Vec<OptionHelp> {
        Vec::new()
    }

    /// `heuristic`, with those options.
    fn heuristic(_: &mut Spec<'_>) -> Result<Builder<Self>> {
        Ok(Arc::new(|game| Box::new(Heuristic::new(game))))
    }

    /// The title for a score, in a game that has titles.
    fn achievement(&self, _score: i32) -> Option<Achievement> {
        None
    }

    /// The lowest score that earns each title, from the lowest title. Empty in a game without titles.
    fn title_starts(&self) -> Vec<i32> {
        Vec::new()
    }

    /// The nutrient that the game is set to, if it takes one.
    fn nutrient(&self) -> Option<NutrientRule> {
        None
    }
}

/// A finished game, for the log.
pub struct Record<'a, G: Game> {
    pub start: G::State,
    pub moves: &'a [Move],
    pub end: &'a G::State,
    /// Of seat 0.
    pub knowledge: Knowledge,
}

/// Writing a game down, in `games.csv` and the log, and reading it back.
pub trait Records: Game {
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

    /// Whether games differ in how many hands they have, so that a column counts them.
    fn repeats_hands(&self) -> bool {
        false
    }

    fn hands_played(_: &Self::State) -> usize {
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

    /// The legal moves of this name.
    fn moves_named<'a>(&'a self, state: &'a Self::State, name: &'a str) -> impl Iterator<Item = Move> + 'a {
        self.legal(state).iter().filter(move |&step| self.move_name(state, step).is_some_and(|own| own == name))
    }
}

/// What an outside bot is sent. It is built from the view alone, and the names of foods.
pub trait BotProtocol: Game {
    fn view_json(view: View<'_, Self>, names: Option<Names>) -> Value;

    fn names(_: &Turn<'_, Self>) -> Option<Names> {
        None
    }

    /// A legal move's entry in `legal`.
    fn word(turn: &Turn<'_, Self>, step: Move) -> Option<String> {
        turn.move_name(step)
    }
}

/// Reading a position that a person has written down.
pub trait Positions: Game {
    /// A state that agrees with the game's own keys of a position, and the game that it belongs to.
    fn load(&self, keys: toml::Value, knowledge: Knowledge, rng: &mut Rng) -> Result<(Self, Self::State)>;
}

/// What can befall a seat in a playout, as reasons for and against a move.
pub trait Events: Game {
    /// Tells `happened` of each event for the seat to move in `world`, when the game goes on with these moves.
    ///
    /// An event is a phrase, such as "takes this trick", and roughly what it costs: below 0 for a good one.
    fn events(&self, world: &Self::State, moves: &[Move], happened: &mut dyn FnMut(String, f32));
}
