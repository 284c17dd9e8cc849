//! Places at the table.

use std::fmt;

/// The most seats that any game has.
pub const MAX_PLAYERS: usize = 8;

/// A place at the table, numbered clockwise from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    /// The seat with this number, which wraps at [`MAX_PLAYERS`].
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        Self((index % MAX_PLAYERS) as u8)
    }

    /// The seats of a table, from seat 0.
    #[inline]
    pub fn all(players: usize) -> impl Iterator<Item = Self> + Clone {
        (0..players).map(Self::new)
    }

    /// The seats of a table, clockwise from this one.
    #[inline]
    pub fn round(self, players: usize) -> impl Iterator<Item = Self> + Clone {
        let first = self.index();
        (first..first + players).map(move |index| Self::new(if index < players { index } else { index - players }))
    }

    /// The seat's number.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, and spares every array of seats its bounds check.
        self.0 as usize % MAX_PLAYERS
    }

    /// The next seat clockwise.
    #[inline(always)]
    pub const fn left(self, players: usize) -> Self {
        Self(if self.0 as usize + 1 == players { 0 } else { self.0 + 1 })
    }

    /// The seat that is `steps` places clockwise. `steps` must be at most `players`.
    #[inline(always)]
    pub const fn clockwise(self, steps: usize, players: usize) -> Self {
        let index = self.index() + steps;
        Self::new(if index < players { index } else { index - players })
    }

    /// How many seats clockwise from `first` this one is.
    #[inline(always)]
    pub const fn after(self, first: Self, players: usize) -> usize {
        self.index() + if self.0 < first.0 { players } else { 0 } - first.index()
    }

    /// The previous seat clockwise.
    #[inline(always)]
    pub const fn right(self, players: usize) -> Self {
        Self::new(if self.0 == 0 { players } else { self.0 as usize }.saturating_sub(1))
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
