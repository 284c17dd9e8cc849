//! The traits that each game implements, so that the rest of `salad` can run it without knowing which game it is.
//!
//! A hand is one scored part of a game: a game of `tricks` has several, and the food games have none. In the food
//! games, a seat's knowledge says how well its player guesses the foods' nutrients.

use std::sync::Arc;

use salad_agents::{Heuristic, Playable, Turn};
use salad_base::{Error, Result};
use salad_engine::food::{Deck, Knowledge, Names, Profile};
use salad_engine::solo::{Achievement, NutrientRule};
use salad_engine::{Game, Move, Rng, RuleSet, Seat, View};
use salad_stats::outcome::Outcome;
use serde_json::Value;

use super::choices::Choices;
use super::figures::BalanceFigures;
use super::habits::Habits;
use super::narration::{Narrate, title};
use super::{CsvRow, Facts, those_that};
use crate::spec::{Builder, OptionHelp, Spec};

/// A game that every part of `salad` can play.
pub trait SimGame:
    Playable + Setup + Records + BotProtocol + Positions + BalanceFigures + Narrate + Choices + Habits + Events
{
    /// The game's name, defaults and other constants.
    const FACTS: Facts;

    /// The part of the game that a decision is in, such as the number of the hand. No move changes the rewards of a
    /// later part, so training credits a move only with the rewards of its own part. A decision with `None` bears on
    /// all the rest of the game.
    fn reward_part(_: View<'_, Self>) -> Option<usize> {
        None
    }

    /// A game under rules that are drawn at random from this seed, if the game has a sampler of rules.
    fn sampled(_seed: u64) -> Option<Self> {
        None
    }

    /// A game whose arrays have room for every game that [`sampled`](Self::sampled) can give.
    fn widest() -> Option<Self> {
        None
    }

    /// How to play, for a web page. Each hand appears under its title, and not under the name that commands take.
    fn rules_with_titles(&self) -> Vec<String> {
        let hands = self.hand_names();
        let titled = |line: String| match hands.iter().find(|hand| line.starts_with(&format!("  {hand}  "))) {
            Some(hand) => line.replacen(hand, &title(hand), 1),
            None => line,
        };
        self.how_to_play().into_iter().map(titled).collect()
    }
}

/// The options other than the rules that are needed to set a game up.
pub struct SetupOptions<'a> {
    pub players: usize,
    /// The hands chosen with `--hand`.
    pub hands: &'a [String],
    pub deck: Option<&'a Deck>,
    /// The nutrient chosen with `--nutrient`.
    pub nutrient: NutrientRule,
}

/// Makes a game and its built-in agents from the user's options.
pub trait Setup: Playable {
    type Rules: RuleSet;

    fn set_up(rules: &Self::Rules, setting: &SetupOptions<'_>) -> Result<Self>;

    fn rules(&self) -> &Self::Rules;

    /// The same game with another deck of foods. A game without foods is unchanged.
    fn with_deck(&self, _: &Deck) -> Result<Self> {
        Ok(self.clone())
    }

    /// The same game, able to seat players who guess as this profile describes. A game without foods is unchanged.
    fn with_profile(self, _: &Profile) -> Result<Self> {
        Ok(self)
    }

    /// Puts a new person with this knowledge in a seat, and draws that person's guesses afresh.
    fn reseat(&self, _: &mut Self::State, _: Seat, _: Knowledge, _: &mut Rng) {}

    /// The same game, able to seat a player with a handicap of so many `points`. A game without handicaps refuses.
    fn with_handicap(self, _points: i32) -> Result<Self> {
        let games = those_that(Facts::lowest_wins);
        let instead =
            "In master, the rule head_start gives some seats objectives, as in --set \"head_start=[1,0,0,0]\"";
        Err(Error::bad_input(format!("a handicap is for {games}, and not {}. {instead}", Self::NAME)))
    }

    /// Adds `points` to a seat's total in a game that has just been dealt. Points that this game was not made able to
    /// seat, by [`with_handicap`](Self::with_handicap), are left out.
    fn give_handicap(&self, _: &mut Self::State, _: Seat, _points: i32) {}

    /// The options that `naive` has in this game.
    fn naive_options() -> Vec<OptionHelp> {
        Vec::new()
    }

    /// Builds the agent `naive`, a newcomer, from its options. Returns `None` if `naive` does not play this game.
    fn naive(_: &mut Spec<'_>) -> Result<Option<Builder<Self>>> {
        Ok(None)
    }

    /// Warnings about rules that can be played, but are probably not what the user meant.
    fn notices(&self) -> Vec<String> {
        Vec::new()
    }

    /// The options that `heuristic` has in this game.
    fn heuristic_options() -> Vec<OptionHelp> {
        Vec::new()
    }

    /// Builds the agent `heuristic` from its options.
    fn heuristic(_: &mut Spec<'_>) -> Result<Builder<Self>> {
        Ok(Arc::new(|game| Box::new(Heuristic::new(game))))
    }

    /// How often the heuristic has changed its play under these rules, but not under all rules of the game. The count is
    /// added to the behaviour version of each agent that relies on the heuristic, so other runs can still be resumed.
    fn heuristic_revisions(&self) -> u32 {
        0
    }

    /// The title that a score earns, in a game such as `solo` that awards titles.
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

/// A finished game, to be written to the log of moves.
pub struct GameToLog<'a, G: Game> {
    pub start: G::State,
    pub moves: &'a [Move],
    pub end: &'a G::State,
    /// The knowledge of seat 0.
    pub knowledge: Knowledge,
}

/// Writes a game down, in `games.csv` and in the log of moves, and reads the log back.
pub trait Records: Game {
    /// The names of the parts that a score is the sum of.
    fn hand_names(&self) -> Vec<String> {
        Vec::new()
    }

    /// The points that a seat started the game with. They are part of its score, and of no hand's points.
    fn handicap(_: &Self::State, _: Seat) -> i32 {
        0
    }

    fn hand_count(&self) -> usize {
        0
    }

    fn hand_points(_: &Self::State, _hand: usize, _: Seat) -> i32 {
        0
    }

    /// Whether the number of hands varies from game to game. If so, `games.csv` has a column that counts them.
    fn repeats_hands(&self) -> bool {
        false
    }

    fn hands_played(_: &Self::State) -> usize {
        0
    }

    /// Roughly how many bytes a seat adds to `games.csv` and to the log, without the game's number and the agent's
    /// label.
    fn bytes_a_seat(&self) -> [usize; 2];

    /// The names of this game's own columns in `games.csv`. They come before the columns of its hands.
    fn columns(&self) -> Vec<String>;

    /// Adds the values of those columns to a seat's row. `knowledge` is that seat's knowledge, as text.
    fn fill_row(&self, row: &mut CsvRow<'_>, state: &Self::State, outcome: &Outcome, seat: Seat, knowledge: &[u8]);

    /// This game's own fields in a line of the log.
    fn log(&self, record: GameToLog<'_, Self>) -> Value;

    /// The next move in `state`, according to this line of the log.
    fn logged_move(&self, state: &Self::State, line: &Value) -> Option<Move>;

    /// The legal moves that have this name.
    fn moves_named<'a>(&'a self, state: &'a Self::State, name: &'a str) -> impl Iterator<Item = Move> + 'a {
        self.legal(state).iter().filter(move |&step| self.move_name(state, step).is_some_and(|own| own == name))
    }
}

/// What an outside bot, which is another program, is sent. It is built only from the seat's view and the names of the
/// foods, so no hidden card can leak.
pub trait BotProtocol: Game {
    fn view_json(view: View<'_, Self>, names: Option<Names>) -> Value;

    fn names(_: &Turn<'_, Self>) -> Option<Names> {
        None
    }

    /// The word for a legal move in the message's list `legal`.
    fn word(turn: &Turn<'_, Self>, step: Move) -> Option<String> {
        turn.move_name(step)
    }
}

/// Reads a position that a person has written down.
pub trait Positions: Game {
    /// Builds a state that agrees with the position's `keys`, drawing what they leave open at random. Returns the game
    /// that the state belongs to, and the state.
    fn load(&self, keys: toml::Value, knowledge: Knowledge, rng: &mut Rng) -> Result<(Self, Self::State)>;
}

/// What can happen to a seat in a playout, which is a simulated ending of the game. Advice gives these events as the
/// reasons for and against a move.
pub trait Events: Game {
    /// Plays `moves` from `world`, a state with every hidden card filled in. Calls `happened` for each event of the
    /// seat that is to move in `world`.
    ///
    /// An event is a phrase, such as "takes this trick", and roughly what it costs. A good event costs less than 0.
    fn events(&self, world: &Self::State, moves: &[Move], happened: &mut dyn FnMut(String, f32));
}
