//! What the player may know of a game of `solo`.
//!
//! The player puts foods from the hand into *gaps* of a sorted row, and only guesses a food's values until it is
//! played. A *profile* is a model of how real people guess.

use std::fmt;

use super::state::START;
use super::{PLAYER, Phase, Solo};
use crate::View;
use crate::food::{Food, MAX_FOODS, Nutrient};

impl<'a> View<'a, Solo> {
    #[inline(always)]
    fn food(self, card: u8) -> Food<'a> {
        Food { table: &self.game.table, shuffled: &self.state.shuffled, seat: PLAYER, card }
    }

    /// What the player is choosing.
    #[inline(always)]
    pub fn phase(&self) -> Phase {
        self.state.phase
    }

    /// The nutrient that orders the row, once it is settled.
    #[inline(always)]
    pub fn nutrient(&self) -> Option<Nutrient> {
        self.state.nutrient
    }

    /// The standard deviation of the error in the player's guesses, or `None` if the player has no guesses. For a
    /// player with a profile, this is the typical person's sigma.
    #[inline(always)]
    pub fn sigma(&self) -> Option<f32> {
        self.state.shuffled.sigma(PLAYER)
    }

    /// The standard deviation of the error in the player's [estimates](Food::estimate) of each nutrient. For a player
    /// without a profile, all four equal the [`sigma`](Self::sigma).
    #[inline(always)]
    pub fn nutrient_sigmas(&self) -> Option<[f32; 4]> {
        self.state.shuffled.nutrient_sigmas(&self.game.table, PLAYER)
    }

    /// The foods in the hand, by slot.
    #[inline(always)]
    pub fn slots(&self) -> impl ExactSizeIterator<Item = Option<Food<'a>>> + Clone + use<'a> {
        let view = *self;
        (0..self.game.rules.hand_size).map(move |slot| view.slot(slot))
    }

    /// The food in one slot of the hand.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> Option<Food<'a>> {
        Some(self.food((*self.state.hand.get(slot)?)?))
    }

    /// The slot whose food is waiting for a gap.
    #[inline(always)]
    pub fn chosen(&self) -> Option<usize> {
        (self.phase() == Phase::Gap).then_some(self.state.chosen.into())
    }

    /// The row, from the left.
    #[inline(always)]
    pub fn row(&self) -> impl ExactSizeIterator<Item = Food<'a>> + Clone + 'a {
        let view = *self;
        self.state.row.iter().map(move |&card| view.food(card))
    }

    /// The food that started the row.
    #[inline]
    pub fn starting_food(&self) -> Food<'a> {
        self.food(START)
    }

    /// Each food played so far, with its gap. A wrong move ends the game, so only the last move can be wrong.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = (Food<'a>, usize)> + 'a {
        let view = *self;
        self.state.history.iter().map(move |&(card, gap)| (view.food(card), gap.into()))
    }

    /// How many foods are left to draw.
    #[inline(always)]
    pub fn pile(&self) -> usize {
        self.game.foods() - self.state.drawn
    }

    /// How many of the foods that the player has not seen have each of the nutrient's sorted, distinct values.
    #[inline(always)]
    pub fn unseen(&self, nutrient: Nutrient) -> [u8; MAX_FOODS] {
        self.state.shuffled.unseen(&self.game.table, PLAYER, nutrient, self.state.drawn)
    }
}

/// Shows all that the view holds: tests compare this text to show that nothing hidden gets in.
impl fmt::Debug for View<'_, Solo> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("turn", &(self.phase(), self.nutrient(), self.chosen(), self.legal(), self.score(PLAYER)))
            .field("hand", &(self.slots().collect::<Vec<_>>(), self.sigma(), self.pile()))
            .field("row", &self.row().collect::<Vec<_>>())
            .field("moves", &(self.starting_food(), self.moves().collect::<Vec<_>>()))
            .field("unseen", &Nutrient::ALL.iter().map(|&nutrient| self.unseen(nutrient)).collect::<Vec<_>>())
            .finish()
    }
}
