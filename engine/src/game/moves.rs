//! Moves, and sets of them.

use crate::{Rng, cpu};

/// One step of a game: a card or a declaration in `tricks`; a slot, pile, nutrient or gap in the food games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u8);

impl Move {
    /// The move with this number. Numbers from 128 up are never legal.
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        Self(if index < u8::MAX as usize { index as u8 } else { u8::MAX })
    }

    /// The move's number.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moves(u128);

impl Moves {
    /// The set with move `i` for each set bit `i`.
    #[inline(always)]
    pub const fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    /// Moves 0 to `count - 1`.
    #[inline(always)]
    pub(crate) const fn first(count: usize) -> Self {
        Self(if count < 128 { (1 << count) - 1 } else { u128::MAX })
    }

    /// Bit `i` is set when move `i` is in the set.
    #[inline(always)]
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// How many moves there are.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set holds `step`.
    #[inline(always)]
    pub const fn contains(self, step: Move) -> bool {
        let half = if step.0 < 64 { self.0 as u64 } else { (self.0 >> 64) as u64 };
        step.0 < 128 && half >> (step.0 % 64) & 1 == 1
    }

    /// The move, when there is exactly one.
    #[inline(always)]
    pub const fn forced(self) -> Option<Move> {
        if self.0.is_power_of_two() { Some(Move(self.0.trailing_zeros() as u8)) } else { None }
    }

    /// The moves, lowest number first.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Move> + Clone {
        cpu::ones(self.0).map(Move::new)
    }

    /// One of the moves, each as likely as any other. `None` for the empty set.
    #[inline]
    pub fn choose(self, rng: &mut Rng) -> Option<Move> {
        self.iter().nth(rng.below(self.len()))
    }
}

impl FromIterator<Move> for Moves {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().fold(0, |set, step| set | 1_u128.checked_shl(step.0.into()).unwrap_or(0)))
    }
}
