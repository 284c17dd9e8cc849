//! All the randomness in a game. Each random stream is derived from the run's seed, the deal's number and a purpose,
//! such as shuffling. Drawing more numbers from one stream therefore never changes another.
//!
//! Tests hold this file's output to stored values, because a change here would change the games of every saved seed.

use rand_pcg::{Pcg64Mcg, rand_core::Rng as _};

const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
const SPREAD: u64 = 0xD1B5_4A32_D192_ED03;

/// A seed from which any number of independent random streams, or further keys, are derived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StreamKey(u64);

impl StreamKey {
    /// The child key with this number. It is output number `index` of the generator SplitMix64, seeded with this key.
    #[inline(always)]
    pub(crate) const fn branch(self, index: u64) -> Self {
        let mut z = self.0.wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN_RATIO));
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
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
