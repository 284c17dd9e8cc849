//! Sets of cards in lanes: a register for each suit.

use fearless_simd::prelude::*;
use salad_engine::tricks::Cards;

use crate::lanes::Lanes;

pub(super) type Suits<V> = [V; 4];

/// One suit of a set.
#[inline(always)]
pub(super) fn ranks(cards: Cards, suit: usize) -> i16 {
    (cards.bits() >> (16 * suit)) as i16
}

#[inline(always)]
pub(super) fn toggle<S: Simd, V: Lanes<S>>(cards: &mut Suits<V>, change: Suits<V>) {
    for (cards, change) in cards.iter_mut().zip(change) {
        *cards ^= change;
    }
}

#[inline(always)]
pub(super) fn any<S: Simd, V: Lanes<S>>([c, d, h, s]: Suits<V>) -> V {
    c | d | h | s
}

/// `cards` in the lanes that have any, and `other` in the rest.
#[inline(always)]
pub(super) fn or_else<S: Simd, V: Lanes<S>>(mut cards: Suits<V>, other: Suits<V>) -> Suits<V> {
    let none = any(cards).is_zero();
    for (cards, other) in cards.iter_mut().zip(other) {
        *cards = none.select(other, *cards);
    }
    cards
}

/// `cards` without the `barred` ones, unless that would leave none.
#[inline(always)]
pub(super) fn avoiding<S: Simd, V: Lanes<S>>(cards: Suits<V>, barred: Cards) -> Suits<V> {
    let mut rest = cards;
    for (suit, rest) in rest.iter_mut().enumerate() {
        *rest &= !ranks(barred, suit);
    }
    or_else(rest, cards)
}
