//! The input of the heuristic's decisions, and their result.
//!
//! `V` is a vector with one 16-bit **lane** for each of many games. A set of cards is four such vectors, one for each
//! suit, with a bit for each rank.

use fearless_simd::prelude::*;
use salad_engine::tricks::Card;

use crate::games::tricks::suits::of_suit;
use crate::lanes::{Lanes, SUIT};

/// All the cards that the heuristic looks at, by suit. The seat (player) that is to move can know each of these sets.
#[derive(Clone, Copy)]
pub(crate) struct Seen<V> {
    pub(crate) held: [V; 4],
    /// The cards that the other seats hold between them.
    pub(crate) elsewhere: [V; 4],
    /// The held cards that the rules allow the seat to play to a trick. The set may still include cards that the duty
    /// to follow suit forbids, so its reader must apply that duty.
    pub(crate) open: [V; 4],
}

/// The best card so far in each lane.
#[derive(Clone, Copy)]
pub(crate) struct CardChoice<V> {
    score: V,
    /// The low 13 bits have one bit set, for the card's rank. The next two hold its suit.
    card: V,
}

impl<V: Lanes> CardChoice<V> {
    #[inline(always)]
    pub(crate) fn none(like: V) -> Self {
        Self { score: like.all(i16::MIN), card: like.all(0) }
    }

    /// The same card in every lane.
    #[inline(always)]
    pub(crate) fn fixed(like: V, card: Card) -> Self {
        Self { card: like.all((card.suit() as i16) << 13 | 1 << card.rank() as u32), ..Self::none(like) }
    }

    /// A card for each lane.
    #[inline(always)]
    pub(crate) fn of(suit: V, bit: V) -> Self {
        Self { card: bit | (suit << 13), ..Self::none(bit) }
    }

    /// `yes` in the lanes of `mask`, and `no` in the others.
    #[inline(always)]
    pub(crate) fn either(mask: V::Mask, yes: Self, no: Self) -> Self {
        Self { card: mask.select(yes.card, no.card), ..no }
    }

    /// The card of a hand that has just one.
    #[inline(always)]
    pub(crate) fn only(held: &[V; 4]) -> Self {
        let mut choice = Self::none(held[0]);
        for (suit, &bit) in held.iter().enumerate() {
            choice.offer(bit.all(suit as i16), bit, bit.all(0));
        }
        choice
    }

    /// Makes this card the best in each lane where it scores higher than the best so far. A `bit` of 0 offers no card.
    #[inline(always)]
    pub(crate) fn offer(&mut self, suit: V, bit: V, score: V) {
        let score = bit.is_zero().select(bit.all(i16::MIN), score | 1);
        self.card = score.simd_gt(self.score).select(bit | (suit << 13), self.card);
        self.score = self.score.max(score);
    }

    #[inline(always)]
    pub(crate) fn suit(self) -> V {
        self.card >> 13
    }

    #[inline(always)]
    pub(crate) fn bit(self) -> V {
        self.card & SUIT
    }

    /// The number that the engine gives to the move of playing this card: `16 * suit + rank`, both counted from 0.
    #[inline(always)]
    pub(crate) fn index(self) -> V {
        (self.suit() << 4) + self.bit().rank()
    }

    /// The card as a set. It is empty in lanes that were offered none.
    #[inline(always)]
    pub(crate) fn by_suit(self) -> [V; 4] {
        of_suit([self.bit(); 4], self.suit())
    }
}
