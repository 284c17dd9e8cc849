//! What the declarer may be asked to name before a hand is played: which hand the deal is, the trumps, or the rank that
//! starts the rows of solitaire. The **declarer** is the first seat of a deal.

use super::{Rank, Suit};
use crate::Move;

/// Cards are the moves below 64. The hands come next, then the four suits, and then the thirteen ranks.
pub(super) const FIRST_MOVE: usize = 64;
const FIRST_SUIT: usize = super::MAX_HANDS;
const FIRST_RANK: usize = FIRST_SUIT + Suit::ALL.len();

/// A move of the declarer that is not a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Declaration {
    /// The hand that this deal is to be, by its place in [`Tricks::hands`](super::Tricks::hands).
    Hand(usize),
    /// The suit of trumps.
    Trumps(Suit),
    /// The rank that starts a row in solitaire.
    LayoutStart(Rank),
}

impl Declaration {
    /// How many different declarations there are.
    pub(super) const COUNT: usize = FIRST_RANK + Rank::ALL.len();

    /// The declaration that a move of `tricks` stands for, or `None` for a card.
    #[inline]
    pub fn of(step: Move) -> Option<Self> {
        match step.index().checked_sub(FIRST_MOVE)? {
            place @ ..FIRST_SUIT => Some(Self::Hand(place)),
            suit @ ..FIRST_RANK => Some(Self::Trumps(Suit::ALL[suit - FIRST_SUIT])),
            rank => Rank::ALL.get(rank - FIRST_RANK).copied().map(Self::LayoutStart),
        }
    }
}

impl From<Declaration> for Move {
    #[inline]
    fn from(declaration: Declaration) -> Self {
        match declaration {
            Declaration::Hand(place) if place < FIRST_SUIT => Self::new(FIRST_MOVE + place),
            // No game has so many hands, so this is a move that is never legal.
            Declaration::Hand(_) => Self::new(usize::MAX),
            Declaration::Trumps(suit) => Self::new(FIRST_MOVE + FIRST_SUIT + suit as usize),
            Declaration::LayoutStart(rank) => Self::new(FIRST_MOVE + FIRST_RANK + rank as usize),
        }
    }
}
