//! Sets of cards for many games at once. A set is one vector `V` for each suit, in which each game has a 16-bit
//! **lane** with a bit for each rank. With two decks, the other copy of a card is its **twin**.

use fearless_simd::prelude::*;
use salad_engine::tricks::{Cards, Pile};

use crate::lanes::Lanes;

pub(super) type Suits<V> = [V; 4];

/// One suit of a set.
#[inline(always)]
pub(super) fn ranks(cards: Cards, suit: usize) -> i16 {
    (cards.bits() >> (16 * suit)) as i16
}

/// The same `cards` in every lane. `like` only supplies the type of vector.
#[inline(always)]
pub(super) fn in_every_lane<V: Lanes>(like: V, cards: Cards) -> Suits<V> {
    among([like.all(-1); 4], cards)
}

#[inline(always)]
pub(super) fn any<V: Lanes>([c, d, h, s]: Suits<V>) -> V {
    c | d | h | s
}

/// The lanes with one card at most.
#[inline(always)]
pub(super) fn at_most_one<V: Lanes>([c, d, h, s]: Suits<V>) -> V::Mask {
    let ranks = c | d | h | s;
    let shared_ranks = (c + d + h + s) ^ ranks;
    ((ranks & (ranks - 1)) | shared_ranks).is_zero()
}

/// `cards` in the lanes that have any, and `other` in the rest.
#[inline(always)]
pub(super) fn or_else<V: Lanes>(mut cards: Suits<V>, other: Suits<V>) -> Suits<V> {
    let none = any(cards).is_zero();
    for (cards, other) in cards.iter_mut().zip(other) {
        *cards = none.select(other, *cards);
    }
    cards
}

/// The `cards` that are also in `set`.
#[inline(always)]
pub(super) fn among<V: Lanes>(mut cards: Suits<V>, set: Cards) -> Suits<V> {
    for (suit, cards) in cards.iter_mut().enumerate() {
        *cards &= ranks(set, suit);
    }
    cards
}

/// `cards` without the `barred` ones, unless that would leave none.
#[inline(always)]
pub(super) fn avoiding<V: Lanes>(cards: Suits<V>, barred: Cards) -> Suits<V> {
    or_else(among(cards, !barred), cards)
}

/// The `cards` of each lane's `suit`.
#[inline(always)]
pub(super) fn of_suit<V: Lanes>(mut cards: Suits<V>, suit: V) -> Suits<V> {
    for (index, cards) in cards.iter_mut().enumerate() {
        *cards = suit.simd_eq(index as i16).select(*cards, suit.all(0));
    }
    cards
}

/// The cards that a seat may play if it must follow suit: those of the suit `led`, or all of `cards` if it has none.
#[inline(always)]
pub(super) fn following<V: Lanes>(cards: Suits<V>, led: V) -> Suits<V> {
    or_else(of_suit(cards, led), cards)
}

/// Cards with up to two copies of each. Unless a method is told that there are `twins`, it leaves `twice` alone.
#[derive(Clone, Copy)]
pub(super) struct SuitPiles<V> {
    pub(super) once: Suits<V>,
    pub(super) twice: Suits<V>,
}

impl<V: Lanes> SuitPiles<V> {
    /// The same `pile` in every lane. `like` only supplies the type of vector.
    #[inline(always)]
    pub(super) fn in_every_lane(like: V, pile: Pile) -> Self {
        Self { once: in_every_lane(like, pile.cards()), twice: in_every_lane(like, pile.twins()) }
    }

    /// One of the eight vectors. Numbers 0 to 3 are the suits of `once`, and 4 to 7 the suits of `twice`.
    #[inline(always)]
    pub(super) fn register(&mut self, number: usize) -> &mut V {
        if number < 4 { &mut self.once[number] } else { &mut self.twice[number % 4] }
    }

    #[inline(always)]
    pub(super) fn set_lane(&mut self, lane: usize, pile: Pile, twins: bool) {
        for (suit, once) in self.once.iter_mut().enumerate() {
            once[lane] = ranks(pile.cards(), suit);
        }
        if twins {
            for (suit, twice) in self.twice.iter_mut().enumerate() {
                twice[lane] = ranks(pile.twins(), suit);
            }
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, cards: Suits<V>, twins: bool) {
        for (suit, cards) in cards.into_iter().enumerate() {
            if twins {
                self.twice[suit] |= self.once[suit] & cards;
            }
            self.once[suit] |= cards;
        }
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, cards: Suits<V>, twins: bool) {
        for (suit, cards) in cards.into_iter().enumerate() {
            self.once[suit] &= !cards;
            if twins {
                self.once[suit] |= self.twice[suit];
                self.twice[suit] &= !cards;
            }
        }
    }

    /// The cards of which this pile has more copies than `other`.
    #[inline(always)]
    pub(super) fn beyond(&self, other: &Self, twins: bool) -> Suits<V> {
        let mut cards = self.once;
        for (suit, cards) in cards.iter_mut().enumerate() {
            *cards &= !other.once[suit];
            if twins {
                *cards |= self.twice[suit] & !other.twice[suit];
            }
        }
        cards
    }
}
