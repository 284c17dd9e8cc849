//! The moves of the agent `random` for many games at once, one in each **lane** of a vector `V`. They are exactly the
//! moves that it makes one game at a time.
//!
//! Each decision has a 64-bit random number, its **draw**. The index of the chosen card is the draw times the number of
//! legal cards, divided by 2 to the 64th.

use fearless_simd::prelude::*;
use salad_engine::MAX_PLAYERS;
use salad_engine::internal::{StreamKey, few_ones};

use super::Starts;
use crate::games::tricks::heuristic::CardChoice;
use crate::games::tricks::suits::Suits;
use crate::lanes::{Lanes, MAX_LANES};

/// A hand has at most 208 decisions, when all cards of two decks are passed and then played. With room for 256, an
/// index that is a byte needs no bounds check.
const MOST_DECISIONS: usize = 256;

/// The seven lowest ranks of a suit.
const LOWER_RANKS: i16 = 0x7F;

/// The random numbers of one hand.
pub(super) struct Draws {
    /// Each lane's key to its random numbers.
    streams: [StreamKey; MAX_LANES],
    /// By decision, then lane: the top 16 bits of its draw, which nearly always settle the move.
    tops: [[i16; MAX_LANES + MAX_PLAYERS]; MOST_DECISIONS],
}

impl Draws {
    pub(super) fn new() -> Self {
        Self { streams: [StreamKey::default(); MAX_LANES], tops: [[0; _]; _] }
    }

    /// Draws for the first `decisions` of each world's hand. Scalar multiplications do this faster than lanes.
    #[inline(always)]
    pub(super) fn fill(&mut self, worlds: Starts<'_>, decisions: usize) {
        for (lane, streams) in self.streams.iter_mut().enumerate() {
            *streams = worlds.streams(lane.min(worlds.len() - 1));
        }
        // A deal is replayed with the agents in different seats. Those games share their numbers, which are drawn once.
        let runs = self.streams[..worlds.len()].chunk_by(StreamKey::eq).flat_map(|run| run.chunks(MAX_PLAYERS));
        let mut first = 0;
        for run in runs {
            let lane = first % MAX_LANES;
            let rows = self.tops[..decisions].iter_mut().zip(0..);
            let top = |decision| (run[0].stream(decision).next_u64() >> 48) as i16;
            match run.len() {
                1 => rows.for_each(|(tops, decision)| tops[lane] = top(decision)),
                // This may fill more lanes than the run has. Later runs write over them.
                _ => rows.for_each(|(tops, decision)| tops[lane..][..MAX_PLAYERS].fill(top(decision))),
            }
            first += run.len();
        }
    }

    /// One of the `legal` cards, where every lane has made as many decisions.
    #[inline(always)]
    pub(super) fn in_step<S: Simd, V: Lanes<S>>(&self, decision: usize, legal: &Suits<V>) -> CardChoice<S, V> {
        let tops = V::from_slice(legal[0].token(), &self.tops[decision][..V::LEN]);
        self.choose(tops, tops.all(decision as i16), legal)
    }

    /// One of the `legal` cards, where each lane has its own count of decisions.
    #[inline(always)]
    pub(super) fn apart<S: Simd, V: Lanes<S>>(&self, decisions: V, legal: &Suits<V>) -> CardChoice<S, V> {
        let mut tops = [0; MAX_LANES];
        for (lane, (top, &decision)) in tops.iter_mut().zip(decisions.as_slice()).enumerate() {
            *top = self.tops[usize::from(decision as u8)][lane];
        }
        self.choose(V::from_slice(decisions.token(), &tops[..V::LEN]), decisions, legal)
    }

    #[inline(always)]
    fn choose<S: Simd, V: Lanes<S>>(&self, tops: V, decisions: V, legal: &Suits<V>) -> CardChoice<S, V> {
        let counts = [legal[0].count_ones(), legal[1].count_ones(), legal[2].count_ones(), legal[3].count_ones()];
        let count = counts[0] + counts[1] + counts[2] + counts[3];
        // The top of the draw times the count, a byte at a time.
        let low = (tops & 0xFF) * count;
        let high = ((tops >> 8) & 0xFF) * count + (low >> 8);
        let mut index = high >> 8;
        let could_carry = (high & 0xFF).simd_eq(0xFF) & ((low & 0xFF) + count).simd_gt(0x100);
        if could_carry.any_true() {
            let mut exact = [0; MAX_LANES];
            index.store_slice(&mut exact[..V::LEN]);
            self.draw_whole(could_carry.to_bitmask(), decisions.as_slice(), count.as_slice(), &mut exact);
            index = V::from_slice(index.token(), &exact[..V::LEN]);
        }

        let mut suit = index.all(0);
        let mut cards = legal[0];
        let mut before = index.all(0);
        let mut left = index;
        for next in 1..4 {
            before += counts[next - 1];
            let reaches = index.simd_ge(before);
            suit = reaches.select(suit.all(next as i16), suit);
            cards = reaches.select(legal[next], cards);
            left = reaches.select(index - before, left);
        }
        let lower = cards & LOWER_RANKS;
        let within = left.simd_lt(lower.count_ones());
        left = within.select(left, left - lower.count_ones());
        cards = within.select(lower, cards ^ lower);
        // Each step drops the lowest card, for as long as the index lies past it.
        for passed in 0..LOWER_RANKS.count_ones() as i16 - 1 {
            cards &= cards + ((left.all(passed) - left) >> 15);
        }
        CardChoice::of(suit, cards.lowest())
    }

    /// Uses all 64 bits of the draw, in the rare `lanes` where its top 16 bits may not settle the index.
    #[cold]
    fn draw_whole(&self, lanes: u64, decisions: &[i16], counts: &[i16], indices: &mut [i16]) {
        for lane in few_ones(lanes) {
            indices[lane] = self.streams[lane].stream(decisions[lane] as u64).below(counts[lane] as usize) as i16;
        }
    }
}
