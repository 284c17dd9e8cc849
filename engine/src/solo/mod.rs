//! Salad Master alone: build an ascending row from foods whose values you cannot see.
//!
//! The first move is a nutrient, by its index in [`Nutrient::ALL`], unless the rules fix one. After that, moves
//! alternate between a slot of the hand and a gap of the row.

#[cfg(test)]
mod conformance;
mod encoding;
pub(crate) mod known;
mod rules;
mod state;
mod tensors;
mod view;
mod worlds;

pub use rules::{Achievement, AllKeys, NutrientRule, Placement, Rules};
pub use state::{Phase, State};

use crate::error::require;
use crate::food::{Deck, FoodTable, Knowledge, Nutrient, Profile, Scale, food_game_methods};
use crate::{Deal, Encoded, Error, Game, Move, Moves, Rng, Seat};

/// How many foods the player holds under the default rules. See [`Rules::hand_size`].
const HAND: usize = 5;

/// The most foods that the player may hold.
pub const MAX_HAND: usize = 8;

const PLAYER: Seat = Seat::new(0);

/// The one-player game, under checked rules.
#[derive(Clone, Debug)]
pub struct Solo {
    rules: Rules,
    table: FoodTable,
    encoding: u32,
}

impl Solo {
    /// Checks that `rules` can be played with this deck.
    ///
    /// # Errors
    ///
    /// [`Rules`](crate::ErrorKind::Rules) or [`Deck`](crate::ErrorKind::Deck).
    pub fn new(rules: &Rules, deck: &Deck) -> Result<Self, Error> {
        let foods = deck.foods().len();
        let Rules { hand_size, ref titles, .. } = *rules;
        require!(
            rule "hand_size", (1..=MAX_HAND).contains(&hand_size),
            "hand_size: must be 1 to {MAX_HAND}, not {hand_size}"
        );
        let higher = Achievement::ALL.len() - 1;
        require!(
            rule "titles", titles.len() == higher,
            "titles: list {higher} scores, one for each title above the lowest, not {}", titles.len()
        );
        require!(
            rule "titles", titles[0] > 0 && titles.is_sorted_by(|low, high| low < high),
            "titles: each score must be above the one before, and the first above 0, but they are {titles:?}"
        );
        require!(
            Deck,
            foods > hand_size,
            "solo needs a deck of at least {} foods, but this one has {foods}",
            hand_size + 1
        );
        let mut game = Self { rules: rules.clone(), table: FoodTable::new(deck), encoding: 1 };
        game.encoding = game.least_encoding();
        Ok(game)
    }

    /// The title for a score under these rules.
    #[inline]
    pub fn achievement(&self, score: i32) -> Achievement {
        Achievement::ALL[self.rules.titles.iter().filter(|&&from| from <= score).count()]
    }

    food_game_methods!();
}

impl crate::game::sealed::Sealed for Solo {}

impl Game for Solo {
    type State = State;
    type Worlds = worlds::SoloWorlds;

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

    #[inline]
    fn restart(&self, state: &mut State, deal: Deal, knowledge: &[Knowledge]) {
        state.restart(self, deal, knowledge);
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
            Phase::Food => state.names().of(self.view(state, PLAYER).slot(step.index())?).to_owned(),
            Phase::Gap | Phase::Over => step.index().to_string(),
        })
    }
}
