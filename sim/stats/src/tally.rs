//! Running sums over deals, from which a mean and its variance follow. A deal is one shuffle of the cards, with all the
//! games played on it. The sums are integers, so the order in which deals are added changes nothing.

use serde::{Deserialize, Serialize};

/// The indexes in [`Tally::sums`] for an agent or a seat. An agent's tally goes on with one sum for each hand.
pub const SCORE: usize = 0;
pub const WIN: usize = 1;
pub const LOSS: usize = 2;
pub const FIRST_HAND: usize = 3;

/// The results of an agent, a seat, a card or a food, with the deal as the unit.
///
/// Each deal adds its number of games, `n`, and its total `y` of each figure, such as the score or the wins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub deals: u64,
    /// The sum of `n` over the deals. `nn` is the sum of its square.
    pub n: u64,
    pub(crate) nn: u64,
    pub sums: Vec<FigureSums>,
}

/// One figure's sums over the deals: of `y`, of `y * y`, and of `n * y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FigureSums {
    pub y: i128,
    pub(crate) yy: i128,
    pub(crate) ny: i128,
    /// A checkpoint from an earlier release lacks these, and gains them from the deals that are played after it.
    #[serde(default, skip_serializing_if = "Extremes::is_empty")]
    pub(crate) extremes: Extremes,
}

/// The least and the greatest `y` of any deal. They show to which side the deals are skewed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extremes(pub i64, pub i64);

impl Default for Extremes {
    fn default() -> Self {
        Self(i64::MAX, i64::MIN)
    }
}

impl Extremes {
    fn is_empty(&self) -> bool {
        self.0 > self.1
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

impl Tally {
    /// Adds one deal of `n` games, with its sum for each figure.
    #[inline(always)]
    pub fn add_deal(&mut self, n: u64, sums: &[i64]) {
        self.add::<true>(n, sums);
    }

    /// The same as [`add_deal`](Self::add_deal), but it keeps no extremes. That saves time in the tallies whose
    /// intervals do not use them, such as the many tallies of cards and foods.
    #[inline(always)]
    pub fn add_deal_without_extremes(&mut self, n: u64, sums: &[i64]) {
        self.add::<false>(n, sums);
    }

    #[inline(always)]
    fn add<const KEEPS_EXTREMES: bool>(&mut self, n: u64, sums: &[i64]) {
        if self.sums.is_empty() {
            self.sums.resize(sums.len(), FigureSums::default());
        }
        self.deals += 1;
        self.n += n;
        self.nn += n * n;
        for (total, &y) in self.sums.iter_mut().zip(sums) {
            total.y += i128::from(y);
            total.yy += i128::from(y) * i128::from(y);
            total.ny += i128::from(y * n as i64);
            if KEEPS_EXTREMES {
                total.extremes = total.extremes.with(Extremes(y, y));
            }
        }
    }

    /// Adds all the deals of another tally.
    pub fn absorb(&mut self, other: &Self) {
        self.sums.resize(self.sums.len().max(other.sums.len()), FigureSums::default());
        self.deals += other.deals;
        self.n += other.n;
        self.nn += other.nn;
        for (total, other) in self.sums.iter_mut().zip(&other.sums) {
            let extremes = total.extremes.with(other.extremes);
            *total = FigureSums { y: total.y + other.y, yy: total.yy + other.yy, ny: total.ny + other.ny, extremes };
        }
    }
}
