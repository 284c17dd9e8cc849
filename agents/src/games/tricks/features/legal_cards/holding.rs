//! Quick counts and sums of points over the cards of one suit, kept as a bit for each rank.

use fearless_simd::{i32x16, prelude::*};
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Card, Cards, Hand, Pile, Rank, Suit};

/// A set of ranks, a bit for each.
pub(crate) type Ranks = u32;

pub(crate) const ALL: Ranks = 0x1FFF;

/// One suit of a pile. The low 16 bits are the ranks with at least one copy, and the high 16 the ranks with two.
#[derive(Clone, Copy)]
pub(crate) struct Holding(u32);

impl Holding {
    #[inline(always)]
    pub(crate) fn of(pile: Pile, suit: usize) -> Self {
        Self(ranks(pile.cards(), suit) | ranks(pile.twins(), suit) << 16)
    }

    #[inline(always)]
    pub(crate) fn ranks(self) -> Ranks {
        self.0 & ALL
    }

    /// The rank of each card, lowest first.
    #[inline(always)]
    pub(crate) fn each_copy(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let rank = (self.ranks() != 0).then(|| self.0.trailing_zeros() as usize % 16)?;
            let twin = self.0 & 0x1_0000 << rank;
            self.0 ^= std::hint::select_unpredictable(twin == 0, 1 << rank, twin);
            Some(rank)
        })
    }

    /// How many of its cards have these ranks.
    #[inline(always)]
    pub(crate) fn count(self, ranks: Ranks) -> usize {
        (self.0 & (ranks | ranks << 16)).count_ones() as usize
    }

    /// The same count for each lane's ranks.
    #[inline(always)]
    pub(crate) fn counts<S: Simd>(self, ranks: i32x16<S>) -> i32x16<S> {
        ((ranks | ranks << 16) & self.0 as i32).count_ones()
    }

    /// The [`count`](Self::count), as a float.
    #[inline(always)]
    pub(crate) fn among(self, ranks: Ranks) -> f32 {
        number(self.count(ranks))
    }
}

#[inline(always)]
pub(crate) fn ranks(cards: Cards, suit: usize) -> Ranks {
    (cards.bits() >> (16 * suit)) as u32 & ALL
}

/// The suits in which a bitboard has any card. A loop over these has one branch for the CPU to guess, and not four.
#[inline(always)]
pub(crate) fn suits_of(cards: u64) -> impl Iterator<Item = usize> {
    // Adding this to a suit's ranks carries into the suit's top bit, unless there are none.
    const CARRIES: u64 = 0x7FFF_7FFF_7FFF_7FFF;
    few_ones((cards + CARRIES) & !CARRIES).map(|bit| bit / 16)
}

/// The lowest of some ranks, alone. 0 for none.
#[inline(always)]
pub(crate) fn lowest(ranks: Ranks) -> Ranks {
    ranks & ranks.wrapping_neg()
}

/// The highest of some ranks, and all below it.
#[inline(always)]
pub(crate) fn up_to_highest(ranks: Ranks) -> Ranks {
    (1 << (32 - ranks.leading_zeros())) - 1
}

/// All the ranks below the lowest of these.
#[inline(always)]
pub(crate) fn under(ranks: Ranks) -> Ranks {
    lowest(ranks).wrapping_sub(1) & ALL
}

/// A count as a float. It goes through `i32`, because most CPUs convert a signed integer much faster.
#[inline(always)]
pub(crate) fn number(count: usize) -> f32 {
    count as i32 as f32
}

/// A hand's card points, summed beforehand for any ranks of a suit.
pub(crate) struct PointSums {
    pub(crate) signed: [SuitSums; 4],
    /// The same sums over the points' absolute values.
    pub(crate) sizes: [SuitSums; 4],
}

/// The points of every set of a suit's seven low ranks, and of every set of its six high ranks.
pub(crate) struct SuitSums([i32; 128], [i32; 64]);

impl PointSums {
    pub(crate) fn new(hand: &Hand) -> Self {
        let sums = |size: fn(i32) -> i32| {
            std::array::from_fn(|suit| {
                let sum = |ranks: usize| {
                    let chosen = Rank::ALL.iter().filter(|&&rank| ranks >> rank as usize & 1 == 1);
                    chosen.map(|&rank| size(hand.card_points(Card::new(Suit::ALL[suit], rank)))).sum()
                };
                SuitSums(std::array::from_fn(sum), std::array::from_fn(|high| sum(high << 7)))
            })
        };
        Self { signed: sums(|points| points), sizes: sums(i32::abs) }
    }
}

impl SuitSums {
    #[inline(always)]
    pub(crate) fn of_ranks(&self, ranks: Ranks) -> i32 {
        self.0[ranks as usize % 128] + self.1[(ranks as usize >> 7) % 64]
    }

    /// The points of the cards of a holding that have these ranks.
    #[inline(always)]
    pub(crate) fn of(&self, holding: Holding, ranks: Ranks) -> i32 {
        let twins = holding.0 >> 16;
        self.of_ranks(holding.0 & ranks) + if twins == 0 { 0 } else { self.of_ranks(twins & ranks) }
    }
}
