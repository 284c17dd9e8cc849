//! A game of `solo` in progress, and how a move changes it. A card is a number: its position in the shuffle.
//!
//! The player builds a sorted row of foods, and a *gap* is a place in that row. The methods marked `#[doc(hidden)]`
//! serve the agents' vector playouts, which choose the moves of many games at once.

use arrayvec::ArrayVec;

use super::{MAX_HAND, PLAYER, Placement, Solo};
use crate::chance::{Purpose, StreamKey};
use crate::food::looks::TrueDeck;
use crate::food::{Knowledge, MAX_FOODS, Names, Nutrient, ShuffledDeck};
use crate::{Deal, Moves};

words! {
    /// What the player is choosing.
    #[non_exhaustive]
    Phase, "phase" {
        /// The nutrient that orders the row.
        Nutrient = "nutrient",
        /// A food from the hand.
        Food = "food",
        /// The gap for that food, 0 being the far left.
        Gap = "gap",
        /// Nothing: the game has ended.
        Over = "over",
    }
}

/// The card that starts the row. The hand comes next, and the rest are drawn in order.
pub(super) const START: u8 = 0;

/// A game of `solo` in progress, with every hidden value.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(super) phase: Phase,
    pub(super) nutrient: Option<Nutrient>,
    pub(super) hand: [Option<u8>; MAX_HAND],
    /// The slot whose food is waiting for a gap.
    pub(super) chosen: u8,
    /// How many cards have left the pile.
    pub(super) drawn: usize,
    pub(super) decisions: u32,
    /// The seed of the random numbers that an agent uses for each decision.
    pub(super) streams: StreamKey,
    pub(super) row: ArrayVec<u8, MAX_FOODS>,
    /// Each card put into the row, with its gap.
    pub(super) history: ArrayVec<(u8, u8), MAX_FOODS>,
    pub(super) shuffled: ShuffledDeck,
}

impl State {
    #[inline]
    pub(super) fn new(game: &Solo, deal: Deal, knowledge: &[Knowledge]) -> Self {
        let mut state = Self {
            phase: Phase::Over,
            nutrient: None,
            hand: [None; MAX_HAND],
            chosen: 0,
            drawn: 0,
            decisions: 0,
            streams: StreamKey::default(),
            row: ArrayVec::new(),
            history: ArrayVec::new(),
            shuffled: ShuffledDeck::blank(),
        };
        state.restart(game, deal, knowledge);
        state
    }

    pub(super) fn restart(&mut self, game: &Solo, deal: Deal, knowledge: &[Knowledge]) {
        let Self { phase, nutrient, hand, chosen, drawn, decisions, streams, row, history, shuffled } = self;
        let size = game.rules.hand_size;
        *nutrient = game.rules.nutrient.fixed();
        *phase = if nutrient.is_some() { Phase::Food } else { Phase::Nutrient };
        *hand = std::array::from_fn(|slot| (slot < size).then_some(slot as u8 + 1));
        *chosen = 0;
        *drawn = size + 1;
        *decisions = 0;
        *streams = deal.key(Purpose::Decisions);
        row.clear();
        row.push(START);
        history.clear();
        shuffled.shuffle(&game.table, deal, knowledge);
        shuffled.show(START, PLAYER);
    }

    /// Caches the player's guesses of the hand. This waits for the first move, or for a vector playout to hand the game
    /// back, since those playouts never need it.
    #[doc(hidden)]
    #[inline(never)]
    pub fn cache_hand(&mut self, game: &Solo) {
        for slot in 0..game.rules.hand_size {
            if let Some(card) = self.hand[slot] {
                self.shuffled.cache_guesses(&game.table, PLAYER, slot, card);
            }
        }
    }

    /// Looks up the foods' names.
    pub fn names(&self) -> Names {
        Names::new(&self.shuffled)
    }

    /// The true values of the cards.
    #[doc(hidden)]
    #[inline(always)]
    pub fn deck<'a>(&'a self, game: &'a Solo) -> TrueDeck<'a> {
        TrueDeck { table: &game.table, shuffled: &self.shuffled }
    }

    /// The card in a slot of the hand.
    #[doc(hidden)]
    #[inline(always)]
    pub fn card(&self, slot: usize) -> Option<u8> {
        self.hand[slot]
    }

    /// Makes the first move, without caching any guesses.
    #[doc(hidden)]
    #[inline(always)]
    pub fn choose_nutrient(&mut self, nutrient: Nutrient) {
        self.decisions += 1;
        self.nutrient = Some(nutrient);
        self.phase = Phase::Food;
    }

    /// Makes two moves, which must be legal: a food and its gap. No guesses are cached.
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_both(&mut self, game: &Solo, nutrient: Nutrient, slot: usize, gap: usize) {
        self.decisions += 2;
        self.chosen = slot as u8;
        self.phase = self.place::<false>(game, nutrient, gap);
    }

    #[inline(always)]
    pub(super) fn legal(&self, game: &Solo) -> Moves {
        match self.phase {
            Phase::Nutrient => Moves::first(Nutrient::ALL.len()),
            // A slot stays empty only once the pile has run out.
            Phase::Food if self.drawn < game.table.len() => Moves::first(game.rules.hand_size),
            Phase::Food => Moves::from_bits(
                self.hand.iter().rev().fold(0, |slots, card| slots << 1 | u32::from(card.is_some())).into(),
            ),
            Phase::Gap if game.rules.placement == Placement::Ends => Moves::from_bits(1 | 1 << self.row.len()),
            Phase::Gap => Moves::first(self.row.len() + 1),
            Phase::Over => Moves::default(),
        }
    }

    #[inline(always)]
    pub(super) fn play(&mut self, game: &Solo, step: usize) {
        if self.decisions == 0 {
            self.cache_hand(game);
        }
        self.decisions += 1;
        self.phase = match (self.phase, self.nutrient) {
            (Phase::Food, _) => {
                self.chosen = step as u8;
                Phase::Gap
            }
            (Phase::Gap, Some(nutrient)) => self.place::<true>(game, nutrient, step),
            (Phase::Nutrient, _) => {
                self.nutrient = Some(Nutrient::ALL[step]);
                Phase::Food
            }
            _ => Phase::Over,
        };
    }

    /// Whether the card `low` may lie directly to the left of the card `high`.
    #[inline(always)]
    pub(super) fn ascends(&self, game: &Solo, nutrient: Nutrient, low: u8, high: u8) -> bool {
        let low = self.shuffled.place(low, nutrient);
        let high = self.shuffled.place(high, nutrient);
        low < high || (low == high && game.rules.allow_equal)
    }

    /// Puts the chosen food in a gap and, if it fits, draws another. Returns the phase that follows. `CACHE` says
    /// whether to cache the guesses for the card that is drawn, which changes only the speed.
    #[inline(always)]
    fn place<const CACHE: bool>(&mut self, game: &Solo, nutrient: Nutrient, gap: usize) -> Phase {
        let Some(card) = self.hand[usize::from(self.chosen)].take() else { return Phase::Over };
        self.shuffled.show(card, PLAYER);
        self.history.push((card, gap as u8));

        let ascends = |low: u8, high: u8| self.ascends(game, nutrient, low, high);
        let (before, after) = self.row.split_at(gap);
        if before.last().is_some_and(|&low| !ascends(low, card))
            || after.first().is_some_and(|&high| !ascends(card, high))
        {
            return Phase::Over;
        }
        self.row.insert(gap, card);
        if self.drawn < game.table.len() {
            self.hand[usize::from(self.chosen)] = Some(self.drawn as u8);
            if CACHE {
                self.shuffled.cache_guesses(&game.table, PLAYER, self.chosen.into(), self.drawn as u8);
            }
            self.drawn += 1;
        }
        if self.row.len() == game.table.len() { Phase::Over } else { Phase::Food }
    }
}
