//! One game in words, for a person who plays it or reads it over.
//!
//! Every line is made from views (what one seat may know) and the names of foods. A person at the table is told only
//! what comes from their own seat's view, so nothing hidden can leak.

pub mod food;
pub mod menu;
mod voice;

use salad_agents::{Sight, Turn};
pub use salad_base::text::counted;
use salad_engine::{Game, Move, Seat, View};

pub use self::voice::{Voice, capital, title};

pub type Lines = Vec<String>;

/// How to write the value that a search gives a move.
pub struct MoveValue {
    /// What the numbers are called when they are shown to a person.
    pub name: &'static str,
    /// What the raw value measures, with its sign.
    pub unit: &'static str,
    /// Writes a raw value for a person.
    pub shown: fn(f32) -> String,
    /// Writes what the better of two moves gains, given the difference of their values.
    pub cost: fn(f32) -> String,
    /// Writes a difference of values, as in "12.5 points".
    pub amount: fn(f32) -> String,
    /// A review ignores a difference in value that is smaller than this.
    pub(crate) negligible: f32,
}

/// The words for one kind of game.
pub trait Narrate: Game {
    const MOVE_VALUE: MoveValue;

    /// How many moves fit a line of 80 columns.
    const MOVES_A_LINE: usize = 1;

    /// How to play under these rules.
    fn how_to_play(&self) -> Lines;

    /// What the values of the moves that are now legal are called.
    fn value_name(&self, _: &Self::State) -> &'static str {
        Self::MOVE_VALUE.name
    }

    /// The unit of the values of all moves under these rules, for a data set.
    fn value_unit(&self) -> &'static str {
        Self::MOVE_VALUE.unit
    }

    /// How to type the move that is due.
    fn how_to_answer(&self, _: &Self::State) -> &'static str {
        menu::HOW_TO_ANSWER
    }

    /// Whether one letter can be a whole answer, as `h` is for hearts. Such a letter is then not taken for a command.
    fn takes_letters(&self, _: &Self::State) -> bool {
        false
    }

    /// The legal moves, as a list to choose from.
    fn menu(&self, state: &Self::State, voice: Voice) -> Lines {
        menu::lines(self, state, voice)
    }

    /// Why the seat to move has so few legal moves, if a newcomer could not tell. The sentence is addressed to that seat.
    fn why_limited(&self, _: &Self::State, _: Voice) -> Option<String> {
        None
    }

    /// Whether the seats now choose in secret, so that the order of their choices does not matter.
    fn is_simultaneous(&self, _: &Self::State) -> bool {
        false
    }

    /// What `seat` sees.
    fn table(&self, state: &Self::State, seat: Seat, voice: Voice) -> Lines;

    /// What the seat to move has to do, as in "lead".
    fn task(&self, state: &Self::State, voice: Voice) -> String;

    /// Where the game stands, in enough words to call the decision to mind.
    fn moment(&self, state: &Self::State, voice: Voice) -> String;

    /// The values of the foods that a decision was about, seen or not. It is only for after the game.
    fn true_values(&self, _: &Self::State) -> String {
        String::new()
    }

    /// Whether the next move is part of the same decision as the last, as when a player passes three cards.
    fn goes_on(&self, _: &Self::State) -> bool {
        false
    }

    /// Whether the seat's last decision has shown it nothing yet, so that it may make it again.
    fn may_go_back(&self, state: &Self::State) -> bool {
        self.goes_on(state)
    }

    /// The name of a legal move, as a menu lists it.
    fn option(&self, state: &Self::State, step: Move, voice: Voice) -> String;

    /// The moves that a person means by a typed line, or a sentence that says why the line means none.
    fn understand(&self, state: &Self::State, typed: &str, voice: Voice) -> Result<Vec<Move>, String> {
        menu::by_name(self, state, typed, voice).map(|step| vec![step])
    }

    /// What happens by itself before the next move: a deal, a pass, a new round.
    fn scene(&self, state: &Self::State, voice: Voice) -> Lines;

    /// What a move did.
    fn story(&self, before: &Self::State, step: Move, after: &Self::State, voice: Voice) -> Lines;

    fn score_sheet(&self, state: &Self::State, voice: Voice) -> String;

    /// Who won a game that is over.
    fn ending(&self, state: &Self::State, voice: Voice) -> String;

    /// What `seat` may know, and whose turn it is.
    fn render(&self, state: &Self::State, seat: Seat) -> String {
        let voice = Voice::default();
        let mut lines = self.table(state, seat, voice);
        lines.push(match self.turn(state) {
            Some(mover) if mover == seat => format!("Seat {seat} is to {}.", self.task(state, voice)),
            Some(mover) => format!("Seat {mover} is to move."),
            None => "The game is over.".to_owned(),
        });
        lines.join("\n")
    }

    /// Tells of a move, and of all that follows before the next.
    fn narrate(&self, before: &Self::State, step: Move, state: &Self::State, voice: Voice) -> Lines {
        let mut lines = self.story(before, step, state, voice);
        match self.turn(state) {
            Some(_) => lines.extend(self.scene(state, voice)),
            None => lines.extend([String::new(), self.ending(state, voice)]),
        }
        lines
    }
}

/// The view of the seat to move, or of seat 0 once the game is over.
pub fn mover<'a, G: Game>(game: &'a G, state: &'a G::State) -> View<'a, G> {
    Turn::new(game, state, Sight::View).view()
}
