//! Playing cards, and sets of them as bitboards.
//!
//! A bitboard is a `u64` with one bit for each card. Each suit takes 16 bits, with its 2 in the lowest bit and its ace
//! in the thirteenth. So the 2 of clubs is bit 0, and the 2 of diamonds is bit 16.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};
use std::str::FromStr;

use crate::{Error, Move, Moves};

words! {
    /// A suit.
    Suit, "suit" {
        /// ♣
        Clubs = "clubs",
        /// ♦
        Diamonds = "diamonds",
        /// ♥
        Hearts = "hearts",
        /// ♠
        Spades = "spades",
    }
}

words! {
    /// A rank. Aces are high, and `as usize` counts from 0 for the 2.
    Rank, "rank" {
        /// 2
        Two = "twos",
        /// 3
        Three = "threes",
        /// 4
        Four = "fours",
        /// 5
        Five = "fives",
        /// 6
        Six = "sixes",
        /// 7
        Seven = "sevens",
        /// 8
        Eight = "eights",
        /// 9
        Nine = "nines",
        /// T
        Ten = "tens",
        /// J
        Jack = "jacks",
        /// Q
        Queen = "queens",
        /// K
        King = "kings",
        /// A
        Ace = "aces",
    }
}

impl Rank {
    /// The letter or digit that stands for the rank in a card's name, such as `7`, `T` or `K`.
    pub const fn letter(self) -> char {
        RANK_LETTERS[self as usize] as char
    }
}

const RANK_LETTERS: &[u8; 13] = b"23456789TJQKA";
const SUIT_LETTERS: &[u8; 4] = b"CDHS";
/// The bitboard of the four 2s. Multiplying by it copies a set of ranks into every suit.
const ONE_A_SUIT: u64 = 0x0001_0001_0001_0001;

/// A playing card, written `2C`, `TD`, `QH`, `AS`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// The card of a suit and a rank.
    pub const fn new(suit: Suit, rank: Rank) -> Self {
        Self(suit as u8 * 16 + rank as u8)
    }

    /// The card that a move of `tricks` stands for.
    pub const fn of(step: Move) -> Option<Self> {
        if step.index() < 64 && step.index() % 16 < 13 { Some(Self(step.index() as u8)) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn at(bit: usize) -> Self {
        Self((bit % 64) as u8)
    }

    /// The card's bit in [`Cards`], and its number as a move: 16 times the suit, plus the rank.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % 64
    }

    /// The card's rank.
    #[inline(always)]
    pub const fn rank(self) -> Rank {
        let rank = self.0 as usize % 16;
        Rank::ALL[if rank < Rank::ALL.len() { rank } else { 0 }]
    }

    /// The card's suit.
    #[inline(always)]
    pub const fn suit(self) -> Suit {
        match self.index() / 16 {
            0 => Suit::Clubs,
            1 => Suit::Diamonds,
            2 => Suit::Hearts,
            _ => Suit::Spades,
        }
    }
}

impl From<Card> for Move {
    #[inline(always)]
    fn from(card: Card) -> Self {
        Self::new(card.index())
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rank().letter(), char::from(SUIT_LETTERS[self.suit() as usize]))
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = Error;

    /// Takes either case, and `10` for `T`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let spelling = text.to_ascii_uppercase().replace("10", "T");
        let letters = |card: &Card| [RANK_LETTERS[card.rank() as usize], SUIT_LETTERS[card.suit() as usize]];
        Cards::DECK.iter().find(|card| letters(card) == spelling.as_bytes()).ok_or_else(|| {
            Error::value(format!(
                "{text:?} is not a card; write a rank (2-9, T, J, Q, K, A) and a suit (C, D, H, S), as in \"QH\""
            ))
        })
    }
}

stored_as_text!(Card);

/// A set of cards.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cards(pub(crate) u64);

impl Cards {
    /// No cards.
    pub const NONE: Self = Self(0);

    /// All 52.
    pub const DECK: Self = Self(0x1FFF * ONE_A_SUIT);

    /// The 13 cards of a suit.
    #[inline(always)]
    pub const fn of_suit(suit: Suit) -> Self {
        Self(0x1FFF << (16 * suit as u32))
    }

    /// The four cards of a rank.
    #[inline(always)]
    pub const fn of_rank(rank: Rank) -> Self {
        Self(ONE_A_SUIT << rank as u32)
    }

    /// The bitboard: see [`Card::index`].
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// How many cards there are.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set holds `card`.
    #[inline(always)]
    pub const fn contains(self, card: Card) -> bool {
        self.0 >> card.index() & 1 == 1
    }

    /// These cards without the `barred` ones, unless that would leave none.
    #[inline(always)]
    pub(super) fn avoiding(self, barred: Self) -> Self {
        let rest = self.0 & !barred.0;
        Self(std::hint::select_unpredictable(rest == 0, self.0, rest))
    }

    /// The cards by suit, low ranks first.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        crate::cpu::few_ones(self.0).map(Card::at)
    }
}

impl From<Card> for Cards {
    #[inline(always)]
    fn from(card: Card) -> Self {
        Self(1 << card.index())
    }
}

impl From<Cards> for Moves {
    #[inline(always)]
    fn from(cards: Cards) -> Self {
        Self::from_bits(cards.0.into())
    }
}

impl BitAnd for Cards {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cards {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Cards {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Not for Cards {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0 & Self::DECK.0)
    }
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
