//! All the randomness in a game. Each random stream is derived from the run's seed, the deal's number and a purpose,
//! such as shuffling. Drawing more numbers from one stream therefore never changes another.
//!
//! Tests hold this file's output to stored values, because a change here would change the games of every saved seed.

use fearless_simd::prelude::*;
use rand_pcg::{Pcg64Mcg, rand_core::Rng as _};

const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
const SPREAD: u64 = 0xD1B5_4A32_D192_ED03;

/// The two factors of the generator SplitMix64.
const MIXERS: [u64; 2] = [0xBF58_476D_1CE4_E5B9, 0x94D0_49BB_1331_11EB];

/// What [`Pcg64Mcg`] multiplies its state by, before each number that it gives.
const PCG_FACTOR: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;

/// A seed from which any number of independent random streams, or further keys, are derived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StreamKey(u64);

impl StreamKey {
    /// The child key with this number. It is output number `index` of the generator SplitMix64, seeded with this key.
    #[inline(always)]
    pub(crate) const fn branch(self, index: u64) -> Self {
        let mut z = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN_RATIO));
        z = (z ^ (z >> 30)).wrapping_mul(MIXERS[0]);
        z = (z ^ (z >> 27)).wrapping_mul(MIXERS[1]);
        Self(z ^ (z >> 31))
    }

    #[inline(always)]
    pub(crate) fn rng(self) -> Rng {
        Rng(Pcg64Mcg::new(self.0.into()))
    }

    /// The stream with this number. It is cheaper than `branch(index).rng()`, for streams that are made by the hundred,
    /// since one wide multiplication is all that mixes the seed.
    #[inline(always)]
    pub fn stream(self, index: u64) -> Rng {
        let seed = self.0.wrapping_add(index.wrapping_mul(GOLDEN_RATIO));
        Rng(Pcg64Mcg::new(u128::from(seed) * u128::from(seed ^ SPREAD)))
    }
}

/// The first number of [stream](StreamKey::stream) 0, 1, 2 and so on, for several keys at once: one in each lane of a
/// vector.
///
/// A stream's first state is `(seed * (seed ^ SPREAD) + 1) * PCG_FACTOR`, since the generator sets the lowest bit of a
/// product that is always even. The seeds rise in equal steps, so additions keep `seed * PCG_FACTOR` up to date, and
/// each number costs one wide multiplication and not two.
pub struct StreamLanes<S: Simd> {
    seed: S::u64s,
    /// The low and the high half of `seed * PCG_FACTOR`.
    scaled: [S::u64s; 2],
}

impl<S: Simd> StreamLanes<S> {
    /// Starts at stream 0 of the key that `key` gives for each lane.
    #[inline(always)]
    pub fn new(simd: S, key: impl Fn(usize) -> StreamKey) -> Self {
        let seed = S::u64s::from_fn(simd, |lane| key(lane).0);
        Self { seed, scaled: multiply_add::<S>(halves(simd, PCG_FACTOR), seed, 0) }
    }

    /// The first number of each lane's next stream.
    #[inline(always)]
    pub fn draw(&mut self) -> S::u64s {
        const STEP: u128 = PCG_FACTOR.wrapping_mul(GOLDEN_RATIO as u128);
        let state = multiply_add::<S>(self.scaled, self.seed ^ SPREAD, PCG_FACTOR);
        let [low, high] = &mut self.scaled;
        self.seed += GOLDEN_RATIO;
        *low += STEP as u64;
        *high += (STEP >> 64) as u64;
        *high = low.simd_lt(STEP as u64).select(*high + 1, *high);
        // A seed that wraps round has lost 2 to the 64th.
        *high = self.seed.simd_lt(GOLDEN_RATIO).select(*high - PCG_FACTOR as u64, *high);
        output::<S>(state)
    }

    /// The first two numbers of [`Rng::new`], for the seed in each lane.
    #[inline(always)]
    pub fn first_two(seed: S::u64s) -> [S::u64s; 2] {
        let mut z = seed + GOLDEN_RATIO.wrapping_mul(2);
        z = (z ^ (z >> 30)) * MIXERS[0];
        z = (z ^ (z >> 27)) * MIXERS[1];
        z = (z ^ (z >> 31)) | 1;
        let first = multiply_add::<S>(halves(z.token(), PCG_FACTOR), z, 0);
        let second = multiply_add::<S>(halves(z.token(), PCG_FACTOR.wrapping_mul(PCG_FACTOR)), z, 0);
        [output::<S>(first), output::<S>(second)]
    }
}

/// The low and the high half of a number, in every lane.
#[inline(always)]
fn halves<S: Simd>(simd: S, number: u128) -> [S::u64s; 2] {
    [S::u64s::splat(simd, number as u64), S::u64s::splat(simd, (number >> 64) as u64)]
}

/// A 128-bit number in each lane, times `factor`, plus `addend`. Vectors can only make a whole product of 32-bit numbers,
/// so this is long multiplication with digits of that size.
#[inline(always)]
fn multiply_add<S: Simd>([low, high]: [S::u64s; 2], factor: S::u64s, addend: u128) -> [S::u64s; 2] {
    const DIGIT: u64 = u32::MAX as u64;
    let first = (low & DIGIT) * (factor & DIGIT) + (addend as u64 & DIGIT);
    let partial = (low >> 32) * (factor & DIGIT) + (first >> 32) + (addend as u64 >> 32);
    let second = (low & DIGIT) * (factor >> 32) + (partial & DIGIT);
    let upper = (low >> 32) * (factor >> 32) + (partial >> 32) + (second >> 32);
    [second << 32 | (first & DIGIT), upper + high * factor + (addend >> 64) as u64]
}

/// The number that [`Pcg64Mcg`] gives for a state: its halves combined, and rotated right by its top six bits.
#[inline(always)]
fn output<S: Simd>([low, high]: [S::u64s; 2]) -> S::u64s {
    let turn = high >> 58;
    (low ^ high) >> turn | (low ^ high) << ((S::u64s::splat(low.token(), 0) - turn) & 63)
}

/// What a stream is for. The numbers must never change, since they decide the games of every saved seed.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Shuffle = 0,
    Decisions = 1,
    Guesses = 2,
    Objectives = 3,
    Reshuffle = 4,
    Seating = 5,
}

/// All the chance in one game: its shuffles, and the noise in each seat's guesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deal(StreamKey);

impl Deal {
    /// Deal number `number` of the run with this seed.
    #[inline]
    pub const fn new(seed: u64, number: u64) -> Self {
        Self(StreamKey(seed).branch(0).branch(number))
    }

    /// A stream for choosing where the players sit. The game itself never draws from it.
    #[doc(hidden)]
    #[inline]
    pub fn seating(self) -> Rng {
        self.key(Purpose::Seating).rng()
    }

    /// A deal that has nothing to do with any real one. A search uses it for a sampled world, which is a guess at the
    /// hidden state.
    #[inline]
    pub(crate) fn random(rng: &mut Rng) -> Self {
        Self(StreamKey(rng.next_u64()))
    }

    #[inline(always)]
    pub(crate) const fn key(self, purpose: Purpose) -> StreamKey {
        self.0.branch(purpose as u64)
    }
}

/// A random stream that gives the same numbers on every platform.
#[derive(Clone, Debug)]
pub struct Rng(Pcg64Mcg);

impl Rng {
    /// The stream of a seed.
    #[inline]
    pub fn new(seed: u64) -> Self {
        StreamKey(seed).branch(1).rng()
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 to `bound - 1`, or 0 when `bound` is 0. The bias is under `bound` in 2^64.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to, but never, 1.
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Puts `items` in a random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        let mut dice = Dice::new(self);
        for open in (2..=items.len()).rev() {
            items.swap(open - 1, if open <= Dice::MAX_SIDES { dice.roll(open) } else { dice.rng.below(open) });
        }
    }
}

/// Rolls small random numbers, four from each 64-bit draw. Each has a bias of under 2^-36.
pub(crate) struct Dice<'a> {
    rng: &'a mut Rng,
    draw: u64,
    rolls: usize,
}

impl<'a> Dice<'a> {
    const MAX_SIDES: usize = 128;
    pub(crate) const ROLLS: usize = 4;

    #[inline(always)]
    pub(crate) fn new(rng: &'a mut Rng) -> Self {
        Self { rng, draw: 0, rolls: 0 }
    }

    #[inline(always)]
    pub(crate) fn roll(&mut self, sides: usize) -> usize {
        if self.rolls.is_multiple_of(Self::ROLLS) {
            self.draw = self.rng.next_u64();
        }
        self.rolls += 1;
        let wide = u128::from(self.draw) * sides as u128;
        self.draw = wide as u64;
        (wide >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pearson's chi-squared statistic for outcomes that should be equally likely, in standard deviations above its
    /// mean.
    fn excess(counts: &[u32]) -> f64 {
        let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
        let statistic: f64 = counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum();
        let freedom = (counts.len() - 1) as f64;
        (statistic - freedom) / (2.0 * freedom).sqrt()
    }

    #[test]
    fn every_order_is_equally_likely_across_deals() {
        let mut counts = std::collections::BTreeMap::new();
        for number in 0..144_000 {
            let mut items = [0, 1, 2, 3, 4, 5];
            Deal::new(0, number).key(Purpose::Shuffle).rng().shuffle(&mut items);
            *counts.entry(items).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 720);
        assert!(excess(&counts.into_values().collect::<Vec<_>>()).abs() < 4.0);
    }

    #[test]
    fn lanes_draw_what_the_streams_do() {
        #[inline(always)]
        fn check<S: Simd>(simd: S) {
            let key = |lane: usize| [StreamKey(0), StreamKey(u64::MAX), StreamKey(9).branch(lane as u64)][lane.min(2)];
            let mut lanes = StreamLanes::new(simd, key);
            for index in 0..2000 {
                let draws = lanes.draw();
                let [first, second] = StreamLanes::<S>::first_two(draws);
                for lane in 0..S::u64s::LEN {
                    let draw = key(lane).stream(index).next_u64();
                    let mut rng = Rng::new(draw);
                    assert_eq!([draws[lane], first[lane], second[lane]], [draw, rng.next_u64(), rng.next_u64()]);
                }
            }
        }
        for level in [fearless_simd::Level::new(), fearless_simd::Level::baseline()] {
            fearless_simd::dispatch!(level, simd => check(simd));
        }
    }

    #[test]
    fn neighbouring_decisions_draw_independently() {
        let mut counts = [0; 13 * 13];
        let key = Deal::new(3, 0).key(Purpose::Decisions);
        for pair in 0..100_000 {
            let [first, second] = [0, 1].map(|step| key.stream(2 * pair + step).below(13));
            counts[first * 13 + second] += 1;
        }
        assert!(excess(&counts).abs() < 4.0);
    }
}
