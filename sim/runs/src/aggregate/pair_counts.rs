//! Counts how often each pair of foods ended a solo game by being put the wrong way round.

use serde::{Deserialize, Serialize};

use super::totals::{absorb, count};

/// Pairs are only listed until this many have come up. A table of every pair is large, and a run may have a thousand
/// settings with few games each.
const MOST_LISTED: usize = 4096;

/// A pair is a number: one food's place times the size of the deck, plus the other's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(u16, u64)>", into = "Vec<(u16, u64)>")]
pub(super) struct PairCounts {
    /// The pairs that are not in `counts` yet.
    listed: Vec<u16>,
    counts: Vec<u64>,
}

impl PairCounts {
    #[inline]
    pub(super) fn add(&mut self, pair: u16) {
        self.listed.push(pair);
        if self.listed.len() >= MOST_LISTED {
            self.count_listed();
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        absorb(&mut self.counts, &other.counts, |count, other| *count += other);
        self.listed.extend(&other.listed);
        if self.listed.len() >= MOST_LISTED {
            self.count_listed();
        }
    }

    fn count_listed(&mut self) {
        self.listed.drain(..).for_each(|pair| count(&mut self.counts, pair.into()));
    }
}

/// Each pair that came up, in order, with its count.
impl From<PairCounts> for Vec<(u16, u64)> {
    fn from(mut pairs: PairCounts) -> Self {
        pairs.count_listed();
        (0..=u16::MAX).zip(pairs.counts).filter(|&(_, count)| count > 0).collect()
    }
}

impl From<Vec<(u16, u64)>> for PairCounts {
    fn from(stored: Vec<(u16, u64)>) -> Self {
        let mut counts = vec![0; stored.iter().map(|&(pair, _)| usize::from(pair) + 1).max().unwrap_or(0)];
        stored.into_iter().for_each(|(pair, count)| counts[usize::from(pair)] = count);
        Self { listed: Vec::new(), counts }
    }
}
