//! Sums over deals, from which a mean and its variance follow.

use serde::{Deserialize, Serialize};

/// The sums that the tally of an agent or a seat has, by place. An agent's tally has one more for each hand.
pub const SCORE: usize = 0;
pub const WIN: usize = 1;
pub const LOSS: usize = 2;
pub const FIRST_HAND: usize = 3;

/// The results of an agent, a seat, a card or a food, with the deal as the unit.
///
/// Each deal adds `n` games, and a sum `y` for each figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub deals: u64,
    pub n: u64,
    pub(crate) nn: u64,
    pub sums: Vec<Sums>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sums {
    pub y: i128,
    pub(crate) yy: i128,
    pub(crate) ny: i128,
    /// The checkpoint of an earlier release has none, and gains them from the deals that are played after it.
    #[serde(default)]
    pub extremes: Extremes,
}

/// The least and the greatest `y` of any deal. They show to which side the deals are skewed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extremes(pub i64, pub i64);

impl Default for Extremes {
    fn default() -> Self {
        Self(i64::MAX, i64::MIN)
    }
}

impl Extremes {
    #[inline]
    fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

impl Tally {
    #[inline]
    pub fn add_deal(&mut self, n: u64, sums: &[i64]) {
        if self.sums.is_empty() {
            self.sums.resize(sums.len(), Sums::default());
        }
        self.deals += 1;
        self.n += n;
        self.nn += n * n;
        for (total, &y) in self.sums.iter_mut().zip(sums) {
            total.y += i128::from(y);
            total.yy += i128::from(y) * i128::from(y);
            total.ny += i128::from(y * n as i64);
            total.extremes = total.extremes.with(Extremes(y, y));
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.sums.resize(self.sums.len().max(other.sums.len()), Sums::default());
        self.deals += other.deals;
        self.n += other.n;
        self.nn += other.nn;
        for (total, other) in self.sums.iter_mut().zip(&other.sums) {
            let extremes = total.extremes.with(other.extremes);
            *total = Sums { y: total.y + other.y, yy: total.yy + other.yy, ny: total.ny + other.ny, extremes };
        }
    }
}
