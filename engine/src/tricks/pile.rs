//! Collections of cards from one deck or two. With two decks, the other copy of a card is called its twin.

use std::fmt;

use super::{Card, Cards};

/// Cards with up to two copies of each: a hand, a slough, or all that has been played.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pile {
    /// A bitboard of the cards with at least one copy.
    pub(crate) once: u64,
    /// A bitboard of the cards with two copies. Each is in `once` as well.
    pub(crate) twice: u64,
}

impl Pile {
    /// The cards with at least one copy here.
    #[inline(always)]
    pub const fn cards(self) -> Cards {
        Cards(self.once)
    }

    /// The cards with both copies here. Empty with one deck.
    #[inline(always)]
    pub const fn twins(self) -> Cards {
        Cards(self.twice)
    }

    /// How many cards there are, counting each copy.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.cards().len() + self.twins().len()
    }

    /// Whether there are none.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.once == 0
    }

    /// How many copies of `card` there are.
    #[inline]
    pub const fn copies(self, card: Card) -> usize {
        self.cards().contains(card) as usize + self.twins().contains(card) as usize
    }

    /// Every copy, by suit and then rank.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        self.cards().iter().flat_map(move |card| std::iter::repeat_n(card, self.copies(card)))
    }

    /// Both piles together.
    #[inline(always)]
    pub(crate) const fn plus(self, other: Self) -> Self {
        Self { once: self.once | other.once, twice: self.twice | other.twice | (self.once & other.once) }
    }

    /// This pile less one copy for each in `other`.
    #[inline(always)]
    pub(crate) const fn minus(self, other: Self) -> Self {
        Self { once: (self.once & !other.once) | (self.twice & !other.twice), twice: self.twice & !other.once }
    }
}

impl From<Cards> for Pile {
    #[inline(always)]
    fn from(cards: Cards) -> Self {
        Self { once: cards.0, twice: 0 }
    }
}

impl From<Card> for Pile {
    #[inline(always)]
    fn from(card: Card) -> Self {
        Cards::from(card).into()
    }
}

impl FromIterator<Card> for Pile {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::default(), |pile, card| pile.plus(card.into()))
    }
}

impl fmt::Debug for Pile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
