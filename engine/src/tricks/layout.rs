//! How the rows of the solitaire hand grow. A card of the starting rank opens its suit's row, and the row then grows
//! one rank at a time in both directions.

use super::{Cards, Pile, Rank};

/// The starting rank, with bitboards of its four cards, of the cards up to it, and of the cards from it upwards.
#[derive(Clone, Copy, Debug)]
pub struct SolitaireRows {
    pub(super) rank: Rank,
    start: u64,
    up_to_start: u64,
    from_start: u64,
}

impl SolitaireRows {
    pub(super) fn new(rank: Rank) -> Self {
        let start = Cards::of_rank(rank).0;
        let up_to_start = start | (start - Cards::of_rank(Rank::Two).0);
        Self { rank, start, up_to_start, from_start: start | !up_to_start }
    }

    /// The cards that could join the rows: the starting rank, and each card with fewer copies laid than its neighbour
    /// towards the start.
    #[inline(always)]
    pub(super) fn playable(&self, laid: Pile) -> Cards {
        let beside = |laid: u64| ((laid & self.from_start) << 1 | (laid & self.up_to_start) >> 1) & !laid;
        Cards(self.start | beside(laid.once) | beside(laid.twice)) & Cards::DECK
    }
}
