//! Salad Master for 2 to 5 players: win objectives, such as "most fiber", with foods whose values only the others can
//! see.
//!
//! In a round, one seat chooses an objective, each seat plays a food, and each draws a new one. With table talk, each
//! seat first makes a *claim*: it names the food that its left neighbour should play. A *slot* is a position in a hand
//! or among the face-up objectives. A move is a small number, whose meaning depends on the [`Phase`]: the slot of a
//! face-up objective, a [`claim`] that names a slot of the left neighbour's hand (or [`SILENT`]), a slot of the seat's
//! own hand, or a pile.

mod checks;
#[cfg(test)]
mod conformance;
mod encoding;
mod encoding_2;
pub(crate) mod known;
mod piles;
mod rules;
mod state;
mod tensors;
mod view;
mod worlds;

pub use rules::{Aim, AllKeys, NextStart, Objective, Rules, Tie};
pub use state::{Contents, Phase, State};
pub use view::Round;

use crate::food::{Deck, FoodTable, Knowledge, Nutrient, Profile, Scale, food_game_methods};
use crate::{Deal, Encoded, Error, Game, MAX_PLAYERS, Move, Moves, Rng, Seat};

/// How many foods a seat holds under the default rules. See [`Master::hand_size`].
pub const HAND: usize = 3;

/// The most foods that a seat may hold.
pub const MAX_HAND: usize = 5;

/// How many objectives lie face up under the default rules. See [`Rules::offered`].
pub const OFFERED: usize = 3;

/// The most objectives that may lie face up.
pub const MAX_OFFERED: usize = 6;

/// The claim that names no food.
pub const SILENT: Move = Move::new(HAND);

/// The claim that names the food in a slot. Slots 0 to 2 are moves 0 to 2, and later slots come after [`SILENT`].
#[inline]
pub const fn claim(slot: usize) -> Move {
    Move::new(if slot < HAND { slot } else { slot + 1 })
}

/// The slot that a claim names, unless it is [`SILENT`].
fn claimed_slot(step: usize) -> Option<usize> {
    (step != HAND).then(|| step - usize::from(step > HAND))
}

const SILENCE: &str = "silent";

/// The most objectives that a game may have.
const MAX_OBJECTIVES: usize = 48;

/// The game of Salad Master, under checked rules.
#[derive(Clone, Debug)]
pub struct Master {
    rules: Rules,
    players: usize,
    objectives: Vec<Objective>,
    table: FoodTable,
    /// Each seat's number of foods, and the objectives that each seat starts with.
    hand_sizes: [u8; MAX_PLAYERS],
    head_start: [u8; MAX_PLAYERS],
    encoding: u32,
}

impl Master {
    /// Checks that `rules` can be played by this many players with this deck.
    ///
    /// # Errors
    ///
    /// [`Rules`](crate::ErrorKind::Rules), [`Players`](crate::ErrorKind::Players) or [`Deck`](crate::ErrorKind::Deck).
    pub fn new(rules: &Rules, players: usize, deck: &Deck) -> Result<Self, Error> {
        let hand_sizes = checks::hand_sizes(rules, players)?;
        checks::check_deck(rules, players, &hand_sizes, deck)?;
        let objectives = checks::objectives(rules, players)?;
        let head_start = checks::head_start(rules, players)?;
        let table = FoodTable::new(deck);
        let mut game = Self { rules: rules.clone(), players, objectives, table, hand_sizes, head_start, encoding: 1 };
        game.encoding = game.least_encoding();
        Ok(game)
    }

    food_game_methods!();

    /// How many foods a seat holds.
    #[inline(always)]
    pub fn hand_size(&self, seat: Seat) -> usize {
        usize::from(self.hand_sizes[seat.index()]).min(MAX_HAND)
    }

    /// How many of the [`objectives`](Self::objectives) each game uses.
    #[inline]
    pub fn objectives_used(&self) -> usize {
        self.rules.objectives_used.unwrap_or(self.objectives.len())
    }

    /// The objectives that a game draws from, sorted.
    pub fn objectives(&self) -> &[Objective] {
        &self.objectives
    }
}

impl crate::game::sealed::Sealed for Master {}

impl Game for Master {
    type State = State;
    type Worlds = worlds::MasterWorlds;

    const NAME: &'static str = "master";
    const LOWEST_WINS: bool = false;

    #[inline(always)]
    fn players(&self) -> usize {
        self.players
    }

    #[inline]
    fn start(&self, deal: Deal, knowledge: &[Knowledge]) -> State {
        State::new(self, deal, knowledge)
    }

    #[inline]
    fn restart(&self, state: &mut State, deal: Deal, knowledge: &[Knowledge]) {
        state.restart(self, deal, knowledge);
    }

    #[inline(always)]
    fn turn(&self, state: &State) -> Option<Seat> {
        (state.phase != Phase::Over).then_some(state.turn)
    }

    #[inline(always)]
    fn legal(&self, state: &State) -> Moves {
        let first = |count: usize| (1_u32 << count) - 1;
        let moves = match state.phase {
            Phase::Objective => first(state.offered.len()),
            Phase::Claim => match self.hand_size(state.turn.left(self.players)) {
                size @ ..HAND => first(size) | 1 << SILENT.index(),
                size => first(size + 1),
            },
            Phase::Play => first(self.hand_size(state.turn)),
            Phase::Draw => first(2),
            Phase::Over => 0,
        };
        Moves::from_bits(moves.into())
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, step: Move) {
        state.play::<true>(self, step.index());
    }

    #[inline]
    fn score(&self, state: &State, seat: Seat) -> i32 {
        state.scores[seat.index()].into()
    }

    #[inline]
    fn decisions(&self, state: &State) -> u32 {
        state.decisions
    }

    #[inline(always)]
    fn stream(&self, state: &State) -> Rng {
        state.streams.stream(state.decisions.into())
    }

    fn move_name(&self, state: &State, step: Move) -> Option<String> {
        self.legal(state).contains(step).then_some(())?;
        let food =
            |seat: Seat, slot: usize| Some(state.names().of(self.view(state, seat).slots(seat).nth(slot)??).to_owned());
        match state.phase {
            Phase::Objective => Some(state.offered[step.index()].to_string()),
            Phase::Claim if step == SILENT => Some(SILENCE.to_owned()),
            Phase::Claim => food(state.turn.left(self.players), claimed_slot(step.index())?),
            Phase::Play => food(state.turn, step.index()),
            Phase::Draw | Phase::Over => Some(step.index().to_string()),
        }
    }
}
