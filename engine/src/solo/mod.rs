//! Salad Master alone: build an ascending row from foods whose values you cannot see.
//!
//! A move is a nutrient (by its place in [`Nutrient::ALL`]), then a slot of the hand and a gap of the row in turn.

#[cfg(test)]
mod conformance;
pub(crate) mod encoding;
mod rules;
mod state;
mod view;
mod worlds;

#[doc(hidden)]
pub use rules::AllKeys;
pub use rules::{Achievement, NutrientRule, Placement, Rules};
pub use state::{Phase, State};

use crate::error::require;
use crate::food::{Deck, FoodTable, Knowledge, Nutrient, Scale};
use crate::{Deal, Error, Game, Move, Moves, Rng, Seat};

/// How many foods the player holds.
pub const HAND: usize = 5;

const PLAYER: Seat = Seat::new(0);

/// The one-player game, under checked rules.
#[derive(Clone, Debug)]
pub struct Solo {
    rules: Rules,
    table: FoodTable,
}

impl Solo {
    /// Checks that the deck is large enough.
    ///
    /// # Errors
    ///
    /// [`Deck`](crate::ErrorKind::Deck).
    pub fn new(rules: &Rules, deck: &Deck) -> Result<Self, Error> {
        let foods = deck.foods().len();
        require!(Deck, foods > HAND, "solo needs a deck of at least {} foods, but this one has {foods}", HAND + 1);
        Ok(Self { rules: rules.clone(), table: FoodTable::new(deck) })
    }

    /// The rules as given.
    #[inline(always)]
    pub fn rules(&self) -> &Rules {
        &self.rules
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

impl crate::game::sealed::Sealed for Solo {}

impl Game for Solo {
    type State = State;
    type Worlds = worlds::Worlds;

    const NAME: &'static str = "solo";
    const LOWEST_WINS: bool = false;

    #[inline(always)]
    fn players(&self) -> usize {
        1
    }

    #[inline]
    fn start(&self, deal: Deal, knowledge: &[Knowledge]) -> State {
        State::new(self, deal, knowledge)
    }

    #[inline(always)]
    fn turn(&self, state: &State) -> Option<Seat> {
        (state.phase != Phase::Over).then_some(PLAYER)
    }

    #[inline(always)]
    fn legal(&self, state: &State) -> Moves {
        state.legal(self)
    }

    #[inline(always)]
    fn play_unchecked(&self, state: &mut State, step: Move) {
        state.play(self, step.index());
    }

    #[inline]
    fn score(&self, state: &State, _: Seat) -> i32 {
        state.row.len() as i32 - i32::from(!self.rules.count_start)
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
        Some(match state.phase {
            Phase::Nutrient => Nutrient::ALL[step.index()].to_string(),
            Phase::Food => state.names().of(self.view(state, PLAYER).hand()[step.index()]?).to_owned(),
            Phase::Gap | Phase::Over => step.index().to_string(),
        })
    }
}
