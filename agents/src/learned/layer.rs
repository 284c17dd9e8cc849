//! One layer of a network in 16-bit integers, and the vector code that runs it.
//!
//! A layer turns each row of inputs into a row of **units**, each of which is a weighted sum of the inputs plus a bias.
//! The first layer's inputs are the features: one row for each choice in a decision. Units are worked out in **blocks**
//! of 32, and a layer is padded with zeros to match. One **sweep** over a row's inputs works out up to three blocks.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::rows::{BLOCK, Row, quarters, skips_zeros};

/// Numbers are in fixed point. A weight has `WEIGHT_BITS` bits after the binary point, and a feature or a unit has
/// `UNIT_BITS`.
pub(super) const WEIGHT_BITS: u32 = 10;
pub(super) const UNIT_BITS: u32 = 8;

pub(super) fn to_integer(weight: f32) -> i16 {
    libm::roundf(weight * (1 << WEIGHT_BITS) as f32) as i16
}

pub(super) fn to_float(weight: i16) -> f32 {
    f32::from(weight) / (1 << WEIGHT_BITS) as f32
}

/// A block of units, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Units(pub(super) [i16; BLOCK]);

/// A block of units before they are rounded, in memory and in registers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct StoredSums(pub(super) [[i32; BLOCK / 2]; 2]);
pub(super) type Sums<S> = [i32x16<S>; 2];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layer {
    /// How many inputs a row has, rounded up to whole pairs.
    inputs: usize,
    /// If zeros are skipped, the weights are ordered by sweep, then by input, then by block. If not, each pair of inputs
    /// has two entries, for half of the units each, and a unit's two weights for the pair lie side by side.
    weights: Vec<Units>,
    /// The biases of each block. Each includes an extra half, so that shifting a sum down rounds it to the nearest.
    pub(super) biases: Vec<StoredSums>,
}

/// How many blocks a sweep works out, and how many sweeps a row takes, in a layer with this many units. The registers of
/// AVX2 have room for the sums of three blocks.
pub(super) fn sweeps_for(units: usize) -> [usize; 2] {
    if units <= 3 * BLOCK { [units.div_ceil(BLOCK), 1] } else { [2, units.div_ceil(2 * BLOCK)] }
}

impl Layer {
    /// `weights` has `given` numbers for each unit.
    pub(super) fn new(weights: &[f32], biases: &[f32], given: usize) -> Self {
        let [sweep, sweeps] = sweeps_for(weights.len() / given);
        let inputs = given.next_multiple_of(2);
        let weight = |index: usize, lane: usize| {
            let (block, input) = (index / (inputs * sweep) * sweep + index % sweep, index / sweep % inputs);
            let (unit, input) = if skips_zeros(sweep) {
                // The units are in the order that `zip_quarters` turns into the usual one.
                (BLOCK * block + lane / 4 % 2 * 16 + lane / 8 * 4 + lane % 4, input)
            } else {
                (input % 2 * 16 + lane / 2, input / 2 * 2 + lane % 2)
            };
            if input < given { at(weights, unit * given + input) } else { 0 }
        };
        let bias = |unit: usize| (i32::from(at(biases, unit)) << UNIT_BITS) + (1 << (WEIGHT_BITS - 1));
        let half = |first: usize| from_fn(|lane| bias(first + lane));
        let blocks = sweep * sweeps;
        Self {
            inputs,
            weights: (0..blocks * inputs).map(|index| Units(from_fn(|lane| weight(index, lane)))).collect(),
            biases: (0..blocks).map(|block| StoredSums([half(BLOCK * block), half(BLOCK * block + 16)])).collect(),
        }
    }

    /// The weights of one sweep, by input, from the input `first` on. `first` must be even.
    #[inline(always)]
    pub(super) fn weights<const SWEEP: usize>(&self, sweep: usize, first: usize) -> &[[Units; SWEEP]] {
        self.weights[SWEEP * (sweep * self.inputs + first)..SWEEP * (sweep + 1) * self.inputs].as_chunks().0
    }

    /// The units of one sweep for a row, before ReLU.
    #[inline(always)]
    pub(super) fn units<S: Simd, const SWEEP: usize>(&self, simd: S, row: Row<'_>, sweep: usize) -> [i16x32<S>; SWEEP] {
        let sums = add_products::<S, SWEEP>(simd, &self.biases[SWEEP * sweep..], self.weights(sweep, 0), row);
        let mut units = [i16x32::splat(simd, 0); SWEEP];
        for block in 0..SWEEP {
            units[block] = to_units(sums[block]);
        }
        units
    }
}

/// Adds a row's inputs, times their weights, to the first of the sums in `starts`.
#[inline(always)]
pub(super) fn add_products<S: Simd, const SWEEP: usize>(
    simd: S,
    starts: &[StoredSums],
    weights: &[[Units; SWEEP]],
    (numbers, places): Row<'_>,
) -> [Sums<S>; SWEEP] {
    let zero = [i32x16::splat(simd, 0); 2];
    let mut sums = [zero; SWEEP];
    for (sums, start) in sums.iter_mut().zip(&starts[..SWEEP]) {
        *sums = start.load(simd);
    }
    if skips_zeros(SWEEP) {
        for (&numbers, &[first, second]) in numbers.iter().zip(places) {
            let [first, second] = [&weights[usize::from(first)], &weights[usize::from(second)]];
            for block in 0..SWEEP {
                add_pair(&mut sums[block], numbers, zip_quarters(first[block].load(simd), second[block].load(simd)));
            }
        }
        return sums;
    }
    // The pairs take turns between two sums, so that an addition need not wait for the one before it.
    let mut turns = [sums[0], zero];
    let weights = weights.as_flattened().as_chunks::<2>().0;
    // A row of units is padded to a whole block, and the padding has no weights.
    let pairs = numbers.len().min(weights.len());
    let (weights, last_weights) = weights[..pairs].as_chunks::<4>();
    let (numbers, last_numbers) = numbers[..pairs].as_chunks::<4>();
    for (numbers, weights) in numbers.iter().zip(weights) {
        for (pair, [low, high]) in weights.iter().enumerate() {
            add_pair(&mut turns[pair % 2], numbers[pair], [low.load(simd), high.load(simd)]);
        }
    }
    for (&numbers, [low, high]) in last_numbers.iter().zip(last_weights) {
        add_pair(&mut turns[0], numbers, [low.load(simd), high.load(simd)]);
    }
    [[turns[0][0] + turns[1][0], turns[0][1] + turns[1][1]]; SWEEP]
}

#[inline(always)]
fn add_pair<S: Simd>(sums: &mut Sums<S>, [first, second]: [i16; 2], [low, high]: [i16x32<S>; 2]) {
    let both: i16x32<S> = i32x16::splat(low.simd, i32::from(first as u16) | i32::from(second) << 16).bitcast();
    sums[0] += both.pairwise_dot_product(low);
    sums[1] += both.pairwise_dot_product(high);
}

impl Units {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::load_array_ref(simd, &self.0)
    }
}

impl StoredSums {
    #[inline(always)]
    pub(super) fn new<S: Simd>([low, high]: Sums<S>) -> Self {
        Self([low.to_array(), high.to_array()])
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Sums<S> {
        [i32x16::load_array_ref(simd, &self.0[0]), i32x16::load_array_ref(simd, &self.0[1])]
    }
}

/// Rounds a block of sums to units.
#[inline(always)]
pub(super) fn to_units<S: Simd>([low, high]: Sums<S>) -> i16x32<S> {
    (low >> WEIGHT_BITS).saturating_narrow(high >> WEIGHT_BITS)
}

/// Puts the lanes of two vectors side by side: first the lower four lanes of each quarter, and then the upper four. CPUs
/// are quickest at shuffles that stay within a quarter.
#[inline(always)]
fn zip_quarters<S: Simd>(first: i16x32<S>, second: i16x32<S>) -> [i16x32<S>; 2] {
    let ([a, b, c, d], [e, f, g, h]) = (quarters(first), quarters(second));
    [
        a.zip_low(e).combine(b.zip_low(f)).combine(c.zip_low(g).combine(d.zip_low(h))),
        a.zip_high(e).combine(b.zip_high(f)).combine(c.zip_high(g).combine(d.zip_high(h))),
    ]
}

/// A weight as an integer, or 0 past the end.
pub(super) fn at(weights: &[f32], index: usize) -> i16 {
    weights.get(index).copied().map_or(0, to_integer)
}
