//! Sums over deals, from which a mean and its variance follow.

use serde::{Deserialize, Serialize};

/// The results of an agent, a seat, a card or a food, with the deal as the unit: each adds `n` games, and a sum `y` for each figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(super) deals: u64,
    pub(super) n: u64,
    pub(super) nn: u64,
    pub(super) sums: Vec<Sums>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sums {
    pub(super) y: i128,
    pub(super) yy: i128,
    pub(super) ny: i128,
}

impl Tally {
    #[inline]
    pub(super) fn add_deal(&mut self, n: u64, sums: &[i64]) {
        if self.sums.is_empty() {
            self.sums.resize(sums.len(), Sums::default());
        }
        self.deals = self.deals + 1;
        self.n = self.n + n;
        self.nn = self.nn + n * n;
        for (total, &y) in self.sums.iter_mut().zip(sums) {
            total.y += i128::from(y);
            total.yy += i128::from(y) * i128::from(y);
            total.ny += i128::from(y * n as i64);
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        self.sums.resize(self.sums.len().max(other.sums.len()), Sums::default());
        self.deals = self.deals + other.deals;
        self.n = self.n + other.n;
        self.nn = self.nn + other.nn;
        for (total, other) in self.sums.iter_mut().zip(&other.sums) {
            *total = Sums { y: total.y + other.y, yy: total.yy + other.yy, ny: total.ny + other.ny };
        }
    }
}
