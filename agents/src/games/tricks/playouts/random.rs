//! The moves of the agent `random` for many games at once, one in each **lane** of a vector `V`. They are exactly the
//! moves that it makes one game at a time.
//!
//! Each decision has a 64-bit random number, its **draw**. The index of the chosen card is the draw times the number of
//! legal cards, divided by 2 to the 64th.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use salad_engine::Rng;
use salad_engine::internal::{StreamKey, StreamLanes, few_ones};

use super::Starts;
use crate::games::tricks::heuristic::CardChoice;
use crate::games::tricks::suits::Suits;
use crate::lanes::{Lanes, MAX_LANES};
use crate::simple::simplified::mistake_draws;

/// A hand has at most 208 decisions, when all cards of two decks are passed and then played. With room for 256, an
/// index that is a byte needs no bounds check.
const MOST_DECISIONS: usize = 256;

/// How many decisions the hand has had.
#[derive(Clone, Copy)]
pub(super) enum Progress<V> {
    /// Every lane has had this many.
    InStep(usize),
    /// Each lane has its own count, as in solitaire, where some seats pass.
    Apart(V),
}

impl<V: Lanes> Progress<V> {
    #[inline(always)]
    pub(super) fn decisions(self, simd: V::Cpu) -> V {
        match self {
            Self::InStep(decisions) => V::splat(simd, decisions as i16),
            Self::Apart(decisions) => decisions,
        }
    }
}

/// By decision, then lane: the top 16 bits of a draw, which nearly always settle the move.
#[repr(align(64))]
pub(super) struct Tops(pub(super) [[i16; MAX_LANES]; MOST_DECISIONS]);

impl Tops {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self([[0; _]; _])
    }

    /// The top of each lane's next draw.
    #[inline(always)]
    pub(super) fn at<V: Lanes>(&self, simd: V::Cpu, progress: Progress<V>) -> V {
        match progress {
            Progress::InStep(decision) => V::from_slice(simd, &self.0[decision][..V::LEN]),
            Progress::Apart(decisions) => {
                let mut tops = [0; MAX_LANES];
                for (lane, (top, &decision)) in tops.iter_mut().zip(decisions.as_slice()).enumerate() {
                    *top = self.0[usize::from(decision as u8)][lane];
                }
                V::from_slice(simd, &tops[..V::LEN])
            }
        }
    }

    /// Each 64-bit draw covers four lanes of a decision's row. This moves those lanes down by one, and puts the top of
    /// the draw in the last of them.
    #[inline(always)]
    fn push<S: Simd>(&mut self, decision: usize, draws: S::u64s) {
        let row = &mut self.0[decision % MOST_DECISIONS][..S::i16s::LEN];
        let earlier: S::u64s = S::i16s::from_slice(draws.token(), row).bitcast();
        (earlier >> 16 | (draws & (0xFFFF << 48))).bitcast::<S::i16s>().store_slice(row);
    }

    /// Gives each lane the tops of the lane that `sources` names for it.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, decisions: usize, sources: S::i16s) {
        let bytes = (sources * 0x0202 + 0x0100).to_bytes();
        for row in &mut self.0[..decisions] {
            let row = &mut row[..S::i16s::LEN];
            S::i16s::from_slice(sources.token(), row).swizzle_dyn(bytes).store_slice(row);
        }
    }
}

/// The random numbers of one hand.
pub(super) struct Draws {
    /// Each lane's key to its random numbers.
    streams: [StreamKey; MAX_LANES],
    pub(super) tops: Tops,
}

impl Draws {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { streams: [StreamKey::default(); MAX_LANES], tops: Tops::new() }
    }

    /// The random numbers of one decision in one lane.
    pub(super) fn stream(&self, lane: usize, decision: i16) -> Rng {
        self.streams[lane].stream(decision as u64)
    }

    /// Draws for the first `decisions` of each world's hand. If `mistakes` is given, it gets the two further draws of
    /// each decision that [`mistake_draws`] makes.
    #[inline(never)]
    pub(super) fn fill<S: Simd>(
        &mut self,
        simd: S,
        worlds: Starts<'_>,
        decisions: usize,
        mistakes: Option<&mut [Tops; 2]>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || self.fill_in(simd, worlds, decisions, mistakes),
        );
    }

    #[inline(always)]
    fn fill_in<S: Simd>(
        &mut self,
        simd: S,
        worlds: Starts<'_>,
        decisions: usize,
        mut mistakes: Option<&mut [Tops; 2]>,
    ) {
        // A deal is replayed with the agents in different seats. Those games share their numbers, which are drawn once.
        let mut keys = ArrayVec::<StreamKey, MAX_LANES>::new();
        let mut key_of_lane = [0; MAX_LANES];
        for (lane, key) in self.streams[..S::i16s::LEN].iter_mut().enumerate() {
            *key = worlds.streams(lane.min(worlds.len() - 1));
            if keys.last() != Some(key) {
                keys.push(*key);
            }
            key_of_lane[lane] = keys.len() as i16 - 1;
        }
        let mut sources = S::i16s::from_slice(simd, &key_of_lane[..S::i16s::LEN]);

        if S::u64s::LEN < 4 {
            // With so few draws in a vector, scalar multiplications are faster.
            let top = |rng: &mut Rng| (rng.next_u64() >> 48) as i16;
            for (lane, key) in keys.iter().enumerate() {
                for decision in 0..decisions {
                    self.tops.0[decision][lane] = top(&mut key.stream(decision as u64));
                    if let Some([lucks, picks]) = &mut mistakes {
                        let (luck, mut rng) = mistake_draws(key.stream(decision as u64));
                        lucks.0[decision][lane] = (luck * 65_536.0) as u16 as i16;
                        picks.0[decision][lane] = top(&mut rng);
                    }
                }
            }
        } else {
            let passes = keys.len().div_ceil(S::u64s::LEN);
            for keys in keys.chunks(S::u64s::LEN) {
                let mut streams = StreamLanes::new(simd, |lane| keys[lane.min(keys.len() - 1)]);
                for decision in 0..decisions {
                    let draws = streams.draw();
                    self.tops.push::<S>(decision, draws);
                    if let Some([lucks, picks]) = &mut mistakes {
                        let [luck, pick] = StreamLanes::<S>::first_two(draws);
                        lucks.push::<S>(decision, luck);
                        picks.push::<S>(decision, pick);
                    }
                }
            }
            // Each key's tops have ended among the four lanes of its draw, and the later passes in the later lanes.
            let pass = sources >> S::u64s::LEN.ilog2();
            sources = ((sources & (S::u64s::LEN as i16 - 1)) << 2) + pass + (4 - passes as i16);
        }
        self.tops.spread::<S>(decisions, sources);
        for tops in mistakes.into_iter().flatten() {
            tops.spread::<S>(decisions, sources);
        }
    }

    /// The `legal` card that a draw with these `tops` picks. In the lanes of `mistakes`, the draw is a mistake's.
    #[inline(always)]
    pub(super) fn choose<V: Lanes>(
        &self,
        tops: V,
        progress: Progress<V>,
        mistakes: V::Mask,
        legal: &Suits<V>,
    ) -> CardChoice<V> {
        let counts = [legal[0].count_ones(), legal[1].count_ones(), legal[2].count_ones(), legal[3].count_ones()];
        let minor = counts[0] + counts[1];
        let count = minor + counts[2] + counts[3];
        // The top of the draw times the count, a byte at a time.
        let low = (tops & 0xFF) * count;
        let high = ((tops >> 8) & 0xFF) * count + (low >> 8);
        let mut index = high >> 8;
        // The rest of the draw adds less than the count to the product's lower 16 bits.
        let fraction = tops * count;
        let could_carry = (fraction & !(fraction + count)).simd_lt(0);
        if could_carry.any_true() {
            let mut exact = [0; MAX_LANES];
            index.store_slice(&mut exact[..V::LEN]);
            let (lanes, decisions) = (could_carry.to_bitmask(), progress.decisions(tops.token()));
            self.draw_whole(lanes, mistakes.to_bitmask(), decisions.as_slice(), count.as_slice(), &mut exact);
            index = V::from_slice(index.token(), &exact[..V::LEN]);
        }

        // The search narrows to two suits, to one suit, and to the ranks from the two, the six or the ten upwards.
        let zero = index.all(0);
        let is_minor = index.simd_lt(minor);
        index -= is_minor.select(zero, minor);
        let in_first = is_minor.select(counts[0], counts[2]);
        let is_first = index.simd_lt(in_first);
        index -= is_first.select(zero, in_first);
        let suit = is_minor.select(zero, zero.all(2)) | is_first.select(zero, zero.all(1));
        let mut cards = is_first.select(is_minor.select(legal[0], legal[2]), is_minor.select(legal[1], legal[3]));
        let below_six = cards.count_low_bits();
        let below_ten = below_six + (cards >> 4).count_low_bits();
        let [is_low, is_middle] = [index.simd_lt(below_six), index.simd_lt(below_ten)];
        index -= is_low.select(zero, below_six).max(is_middle.select(zero, below_ten));
        cards &= !(is_low.select(zero, zero.all(0xF)) | is_middle.select(zero, zero.all(0xFF)));
        // Each step drops the lowest card, for as long as the index lies past it.
        for passed in 0..4 {
            cards &= cards + index.simd_gt(passed).select(zero.all(-1), zero);
        }
        CardChoice::of(suit, cards.lowest())
    }

    /// Uses all 64 bits of the draw, in the rare `lanes` where its top 16 bits may not settle the index.
    #[cold]
    fn draw_whole(&self, lanes: u64, mistakes: u64, decisions: &[i16], counts: &[i16], indices: &mut [i16]) {
        for lane in few_ones(lanes) {
            let stream = self.stream(lane, decisions[lane]);
            let mut rng = if mistakes >> lane & 1 == 1 { mistake_draws(stream).1 } else { stream };
            indices[lane] = rng.below(counts[lane] as usize) as i16;
        }
    }
}
