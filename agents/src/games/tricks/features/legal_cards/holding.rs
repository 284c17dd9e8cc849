//! Quick counts and sums of points over the cards of one suit, kept as a bit for each rank.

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

    /// How many of its cards have these ranks.
    #[inline(always)]
    pub(crate) fn count(self, ranks: Ranks) -> usize {
        (self.0 & (ranks | ranks << 16)).count_ones() as usize
    }

    /// The same count, as a float.
    #[inline(always)]
    pub(crate) fn among(self, ranks: Ranks) -> f32 {
        number(self.count(ranks))
    }
}

#[inline(always)]
pub(crate) fn ranks(cards: Cards, suit: usize) -> Ranks {
    (cards.bits() >> (16 * suit)) as u32 & ALL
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
        self.of_ranks(holding.0 & ranks) + self.of_ranks(holding.0 >> 16 & ranks)
    }
}
