//! Salad Master for 2 to 5 players: win objectives with foods whose values only the others can see.
//!
//! A move is a slot among the face-up objectives, in the left neighbour's hand (a claim, or [`SILENT`]) or in
//! the seat's own hand, or a pile.

#[cfg(test)]
mod conformance;
pub(crate) mod encoding;
mod piles;
mod rules;
mod state;
mod view;
mod worlds;

#[doc(hidden)]
pub use rules::AllKeys;
pub use rules::{Aim, Objective, Rules, Tie};
pub use state::{Phase, State};
pub use view::Round;

use crate::error::require;
use crate::food::{Deck, FoodTable, Knowledge, MAX_SEATS, Nutrient, Scale};
use crate::{Deal, Error, Game, Move, Moves, Rng, Seat};

/// How many foods a seat holds.
pub const HAND: usize = 3;

/// How many objectives lie face up.
pub const OFFERED: usize = 3;

/// The claim that names no food.
pub const SILENT: Move = Move::new(HAND);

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
}

impl Master {
    /// Checks that `rules` can be played by this many players with this deck.
    ///
    /// # Errors
    ///
    /// [`Rules`](crate::ErrorKind::Rules), [`Players`](crate::ErrorKind::Players) or [`Deck`](crate::ErrorKind::Deck).
    pub fn new(rules: &Rules, players: usize, deck: &Deck) -> Result<Self, Error> {
        require!(Players, (2..=MAX_SEATS).contains(&players), "master seats 2 to {MAX_SEATS} players, not {players}");
        let foods = deck.foods().len();
        let needed = HAND * players + 2;
        require!(
            Deck,
            foods >= needed,
            "{players} players need a deck of at least {needed} foods, but this one has {foods}"
        );
        let ambiguous = rules.talk && deck.foods().iter().any(|food| food.name == SILENCE);
        require!(rule "talk", !ambiguous, "talk: a food is named {SILENCE:?}, which is the word for making no claim; rename it");
        let listed = rules.objectives.len();
        require!(rule "objectives", (1..=MAX_OBJECTIVES).contains(&listed), "objectives: list 1 to {MAX_OBJECTIVES}, not {listed}");
        require!(
            rule "win_at", (1..=MAX_OBJECTIVES).contains(&rules.win_at),
            "win_at: must be 1 to {MAX_OBJECTIVES}, not {}",
            rules.win_at
        );
        let mut objectives = rules.objectives.clone();
        objectives.retain(|objective| players > 2 || objective.aim != Aim::Second);
        require!(
            rule "objectives", !objectives.is_empty(),
            "objectives: two players leave out the \"second\" ones, and no others are listed"
        );
        objectives.sort();
        Ok(Self { rules: rules.clone(), players, objectives, table: FoodTable::new(deck) })
    }

    /// The rules as given.
    #[inline(always)]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The objectives in play, sorted.
    pub fn objectives(&self) -> &[Objective] {
        &self.objectives
    }

    /// How many foods the deck has.
    #[inline(always)]
    pub fn foods(&self) -> usize {
        self.table.len()
    }

    /// A nutrient's values in the deck.
    #[inline(always)]
    pub fn scale(&self, nutrient: Nutrient) -> &Scale {
        self.table.scale(nutrient)
    }
}

impl crate::game::sealed::Sealed for Master {}

impl Game for Master {
    type State = State;
    type Worlds = worlds::Worlds;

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

    #[inline(always)]
    fn turn(&self, state: &State) -> Option<Seat> {
        (state.phase != Phase::Over).then_some(state.turn)
    }

    #[inline(always)]
    fn legal(&self, state: &State) -> Moves {
        Moves::first(match state.phase {
            Phase::Objective => state.offered.len(),
            Phase::Claim => HAND + 1,
            Phase::Play => HAND,
            Phase::Draw => 2,
            Phase::Over => 0,
        })
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, step: Move) {
        state.play(self, step.index());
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
        let food = |seat: Seat| Some(state.names().of(self.view(state, seat).hand(seat)[step.index()]?).to_owned());
        match state.phase {
            Phase::Objective => Some(state.offered[step.index()].to_string()),
            Phase::Claim if step == SILENT => Some(SILENCE.to_owned()),
            Phase::Claim => food(state.turn.left(self.players)),
            Phase::Play => food(state.turn),
            Phase::Draw | Phase::Over => Some(step.index().to_string()),
        }
    }
}
