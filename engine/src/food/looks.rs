//! Works out seats' estimates of sixteen foods at once, one in each lane (element) of a vector.
//!
//! An estimate is a seat's guess at a food's nutrient, corrected for any known bias. The agents' vector playouts, which
//! simulate sixteen games at once, use this file. They act as the engine for those games, so they may read true values
//! too. A `level` is a log value, `ln(value + floor)`: the scale on which seats guess.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::{FoodTable, Nutrient, ShuffledDeck, noise};
use crate::Seat;

/// How many foods are looked at together.
pub const LOOKS: usize = 16;

/// The cards of one game, with every true value. Only a state gives this out, and never a view.
#[derive(Clone, Copy)]
pub struct TrueDeck<'a> {
    pub(crate) table: &'a FoodTable,
    pub(crate) shuffled: &'a ShuffledDeck,
}

impl TrueDeck<'_> {
    /// A card's true log value.
    #[inline(always)]
    pub fn level(self, card: u8, nutrient: Nutrient) -> f32 {
        self.shuffled.level(self.table, card, nutrient)
    }

    /// The index of a card's value among the nutrient's sorted, distinct values.
    #[inline(always)]
    pub fn place(self, card: u8, nutrient: Nutrient) -> u8 {
        self.shuffled.place(card, nutrient)
    }
}

/// In each lane, a seat that looks at a card whose values it has not seen. Arrays are by nutrient and then by lane.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Looks {
    levels: [[f32; LOOKS]; 4],
    /// The random bits from which the error of each guess is made.
    bits: [[i32; LOOKS]; 4],
    /// Estimates that are not simply the true value plus normal noise, and so were worked out one at a time. They
    /// belong to a seat that makes no guesses or that guesses as real people do, or come from the state's cache.
    given: [[f32; LOOKS]; 4],
    /// The standard deviation of the errors in each lane, or a negative number where `given` has the estimates.
    sigmas: [f32; LOOKS],
}

impl Looks {
    /// Has `seat` look at `card` in one lane. The other lanes stay as they are.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, deck: TrueDeck<'_>, seat: Seat, card: u8) {
        let lane = lane % LOOKS;
        for (levels, level) in self.levels.iter_mut().zip(deck.shuffled.levels(deck.table, card)) {
            levels[lane] = level;
        }
        match deck.shuffled.plain_noise(seat, card) {
            Some((sigma, rng)) => {
                self.sigmas[lane] = sigma;
                for (bits, drawn) in self.bits.iter_mut().zip(noise::random_bits(rng)) {
                    bits[lane] = drawn;
                }
            }
            None => {
                self.sigmas[lane] = -1.0;
                let estimates = deck.shuffled.estimates(deck.table, seat, card).unwrap_or_default();
                for (given, estimate) in self.given.iter_mut().zip(estimates) {
                    given[lane] = estimate;
                }
            }
        }
    }

    /// The cards' true log values.
    #[inline(always)]
    pub fn levels<S: Simd>(&self, simd: S, nutrient: usize) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.levels[nutrient])
    }

    /// What [`Food::estimate`](super::Food::estimate) gives, or 0 for a blind seat.
    #[inline(always)]
    pub fn estimates<S: Simd>(&self, simd: S, nutrient: usize) -> f32x16<S> {
        let bits = i32x16::load_array_ref(simd, &self.bits[nutrient]);
        self.estimate(self.levels(simd, nutrient), bits, f32x16::load_array_ref(simd, &self.given[nutrient]))
    }

    /// The [`estimates`](Self::estimates), where each lane has a nutrient of its own.
    #[inline(always)]
    pub fn estimates_by_lane<S: Simd>(&self, nutrients: i32x16<S>) -> f32x16<S> {
        let simd = nutrients.simd;
        let mut levels = self.levels(simd, 0);
        let mut bits = i32x16::load_array_ref(simd, &self.bits[0]);
        let mut given = f32x16::load_array_ref(simd, &self.given[0]);
        for nutrient in 1..4 {
            let wanted = nutrients.simd_eq(nutrient as i32);
            levels = wanted.select(self.levels(simd, nutrient), levels);
            bits = wanted.select(i32x16::load_array_ref(simd, &self.bits[nutrient]), bits);
            given = wanted.select(f32x16::load_array_ref(simd, &self.given[nutrient]), given);
        }
        self.estimate(levels, bits, given)
    }

    #[inline(always)]
    fn estimate<S: Simd>(&self, levels: f32x16<S>, bits: i32x16<S>, given: f32x16<S>) -> f32x16<S> {
        let sigmas = f32x16::load_array_ref(levels.simd, &self.sigmas);
        sigmas.simd_lt(0.0).select(given, levels + sigmas * noise::normal_x16(bits))
    }
}
