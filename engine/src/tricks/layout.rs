//! How the solitaire rows grow.

use super::{Cards, Pile, Rank};

/// The ranks of every suit, on each side of the one that starts a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    start: u64,
    up_to_start: u64,
    from_start: u64,
}

impl Layout {
    pub(super) fn new(start: Rank) -> Self {
        let start = Cards::of_rank(start).0;
        let up_to_start = start | (start - Cards::of_rank(Rank::Two).0);
        Self { start, up_to_start, from_start: start | !up_to_start }
    }

    /// The cards that could join the rows: those with fewer copies laid than their inner neighbour.
    #[inline(always)]
    pub(super) fn playable(&self, laid: Pile) -> Cards {
        let beside = |laid: u64| ((laid & self.from_start) << 1 | (laid & self.up_to_start) >> 1) & !laid;
        Cards(self.start | beside(laid.once) | beside(laid.twice)) & Cards::DECK
    }
}
