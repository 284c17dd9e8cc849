//! The moves of `random`, a lane for each game: exactly those that it makes one at a time.

use fearless_simd::prelude::*;
use salad_engine::internal::{Key, few_ones};
use salad_engine::tricks::State;

use super::suits::Suits;
use crate::games::tricks::heuristic::Choice;
use crate::lanes::{Lanes, MAX_LANES};

/// Two decks, and every card sloughed. A lane that has finished stands one further.
const MOST_DECISIONS: usize = 2 * 104 + 1;

/// The random numbers of one hand. The rotations of a deal have the same ones, which are drawn once.
pub(super) struct Draws {
    streams: [Key; MAX_LANES],
    /// By lane: which of the streams it has.
    places: [u8; MAX_LANES],
    /// The same, as the indices of a shuffle of bytes.
    shuffle: [u8; 2 * MAX_LANES],
    /// By decision, then stream: the top 16 bits of its draw, which nearly always settle the move.
    tops: [[i16; MAX_LANES]; MOST_DECISIONS],
}

impl Draws {
    pub(super) fn new() -> Self {
        Self {
            streams: [Key::default(); MAX_LANES],
            places: [0; MAX_LANES],
            shuffle: [0; 2 * MAX_LANES],
            tops: [[0; MAX_LANES]; MOST_DECISIONS],
        }
    }

    /// Draws for the first `decisions` of each world's hand.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, worlds: &[&State], decisions: usize) {
        let mut count = 0;
        for lane in 0..MAX_LANES {
            let streams = worlds[lane.min(worlds.len() - 1)].streams();
            if count == 0 || self.streams[count - 1] != streams {
                self.streams[count] = streams;
                count += 1;
            }
            self.places[lane] = count as u8 - 1;
            self.shuffle[2 * lane..][..2].copy_from_slice(&[2 * count as u8 - 2, 2 * count as u8 - 1]);
        }
        for (group, keys) in self.streams.as_chunks().0.iter().enumerate().take(count.div_ceil(8)) {
            for (decision, tops) in self.tops[..decisions].iter_mut().enumerate() {
                let draws = Key::first_draws(simd, keys, decision as u64) >> 48;
                for (top, draw) in tops[8 * group..][..8].iter_mut().zip(draws.to_array()) {
                    *top = draw as i16;
                }
            }
        }
    }

    /// One of the `legal` cards, where every lane has made as many decisions.
    #[inline(always)]
    pub(super) fn in_step<S: Simd, V: Lanes<S>>(&self, decision: usize, legal: &Suits<V>) -> Choice<S, V> {
        let simd = legal[0].token();
        let by_stream = V::from_slice(simd, &self.tops[decision][..V::LEN]);
        let tops = by_stream.swizzle_dyn(V::ByteVector::from_slice(simd, &self.shuffle[..2 * V::LEN]));
        self.choose(tops, tops.all(decision as i16), legal)
    }

    /// The same, where each lane has its own count of decisions.
    #[inline(always)]
    pub(super) fn apart<S: Simd, V: Lanes<S>>(&self, decisions: V, legal: &Suits<V>) -> Choice<S, V> {
        let mut tops = [0; MAX_LANES];
        for ((top, &decision), &place) in tops.iter_mut().zip(decisions.as_slice()).zip(&self.places) {
            *top = self.tops[(decision as usize).min(MOST_DECISIONS - 1)][usize::from(place) % MAX_LANES];
        }
        self.choose(V::from_slice(decisions.token(), &tops[..V::LEN]), decisions, legal)
    }

    #[inline(always)]
    fn choose<S: Simd, V: Lanes<S>>(&self, tops: V, decisions: V, legal: &Suits<V>) -> Choice<S, V> {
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
        for half in [0x00FF, 0x0F0F, 0x3333, 0x5555] {
            let lower = cards & half;
            let within = left.simd_lt(lower.count_ones());
            left = within.select(left, left - lower.count_ones());
            cards = within.select(lower, cards ^ lower);
        }
        Choice::of(suit, cards)
    }

    #[cold]
    fn draw_whole(&self, lanes: u64, decisions: &[i16], counts: &[i16], indices: &mut [i16]) {
        for lane in few_ones(lanes) {
            let streams = self.streams[usize::from(self.places[lane])];
            indices[lane] = streams.stream(decisions[lane] as u64).below(counts[lane] as usize) as i16;
        }
    }
}
