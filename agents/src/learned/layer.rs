//! One layer of a network in 16-bit integers, and the vector code that runs it.
//!
//! A layer turns each row of inputs into a row of **units**, each of which is a weighted sum of the inputs plus a bias.
//! The first layer's inputs are the features: one row for each choice in a decision.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::FeatureBatch;

/// Numbers are in fixed point. A weight has `WEIGHT_BITS` bits after the binary point, and a feature or a unit has
/// `UNIT_BITS`.
pub(super) const WEIGHT_BITS: u32 = 10;
pub(super) const UNIT_BITS: u32 = 8;

/// Units are worked out this many at a time, and a layer is padded with zeros to match.
pub(super) const BLOCK: usize = 32;

/// The most rows that the inner loop takes at once. A batch is padded to a multiple of this.
pub(super) const ROWS: usize = 4;

/// The pairs of inputs that one turn of the inner loop takes.
const UNROLLED: usize = 4;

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

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Layer {
    pub(super) inputs: usize,
    /// Ordered by block of units, then by pair of inputs. A unit's two weights for a pair lie side by side.
    weights: Vec<[Units; 2]>,
    /// The biases of each block. Each includes an extra half, so that shifting a sum down rounds it to the nearest.
    biases: Vec<[i32; BLOCK]>,
}

/// A block of units, before they are rounded.
type Sums<S> = [i32x16<S>; 2];

/// The features at the start of a row, which are the same in all the rows of a decision. They are multiplied by their
/// weights only once for each decision.
#[derive(Clone, Debug, Default)]
pub(super) struct SharedFeatures {
    /// How many pairs of features they fill.
    pairs: usize,
    /// For each decision: the number of one of its rows, and the sums of the shared features for the current block.
    sums: Vec<(usize, [i32; BLOCK])>,
    /// The number of each row's decision.
    decisions: Vec<u32>,
}

impl SharedFeatures {
    #[inline(always)]
    pub(super) fn read(&mut self, batch: &FeatureBatch) {
        self.pairs = batch.shared / 2;
        self.sums.resize(batch.ends.len(), (0, [0; BLOCK]));
        self.decisions.clear();
        for (decision, ((row, _), &end)) in self.sums.iter_mut().zip(&batch.ends).enumerate() {
            *row = end - 1;
            self.decisions.resize(end, decision as u32);
        }
        self.decisions.resize(batch.actions.len().next_multiple_of(ROWS), 0);
    }
}

impl Layer {
    /// `weights` has `given` numbers for each unit. The rows that the layer will be applied to have `inputs` numbers,
    /// and any beyond `given` get a weight of 0.
    pub(super) fn new(weights: &[f32], biases: &[f32], given: usize, inputs: usize) -> Self {
        let lines: Vec<&[f32]> = weights.chunks(given).collect();
        let firsts = (0..lines.len()).step_by(BLOCK);
        let half = |first: usize, pair: usize| {
            Units(std::array::from_fn(|lane| lines.get(first + lane / 2).map_or(0, |line| at(line, pair + lane % 2))))
        };
        let block = |first| (0..inputs).step_by(2).map(move |pair| [half(first, pair), half(first + BLOCK / 2, pair)]);
        let bias = |unit: usize| (i32::from(at(biases, unit)) << UNIT_BITS) + (1 << (WEIGHT_BITS - 1));
        Self {
            inputs,
            weights: firsts.clone().flat_map(block).collect(),
            biases: firsts.map(|first| std::array::from_fn(|unit| bias(first + unit))).collect(),
        }
    }

    /// Works out the units of `count` rows. A unit below `least` is set to `least`, so a `least` of 0 applies the
    /// function ReLU.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(
        &self,
        simd: S,
        rows: &[i16],
        count: usize,
        shared: Option<&mut SharedFeatures>,
        least: i16,
        out: &mut Vec<i16>,
    ) {
        grow(out, count * BLOCK * self.biases.len());
        // Takes as many rows at once as the CPU's registers have room for.
        match S::i16s::LEN {
            BLOCK => self.apply_by::<S, ROWS>(simd, rows, count, shared, least, out),
            _ => self.apply_by::<S, 2>(simd, rows, count, shared, least, out),
        }
    }

    #[inline(always)]
    fn apply_by<S: Simd, const N: usize>(
        &self,
        simd: S,
        rows: &[i16],
        count: usize,
        mut shared: Option<&mut SharedFeatures>,
        least: i16,
        out: &mut [i16],
    ) {
        let blocks = self.weights.chunks_exact(self.inputs.div_ceil(2)).zip(&self.biases);
        for (block, (weights, biases)) in blocks.enumerate() {
            let (common, own) = weights.split_at(shared.as_ref().map_or(0, |shared| shared.pairs));
            if let Some(shared) = &mut shared {
                for (row, sums) in &mut shared.sums {
                    let [[low, high]] = add_products([halves(simd, biases)], common, [&rows[*row * self.inputs..]]);
                    low.store_slice(&mut sums[..BLOCK / 2]);
                    high.store_slice(&mut sums[BLOCK / 2..]);
                }
            }
            for first in (0..count).step_by(N) {
                let mut inputs = [rows; N];
                let mut sums = [halves(simd, biases); N];
                for row in 0..N {
                    inputs[row] = &rows[(first + row) * self.inputs + 2 * common.len()..];
                    if let Some(shared) = &shared {
                        sums[row] = halves(simd, &shared.sums[shared.decisions[first + row] as usize].1);
                    }
                }
                for (row, [low, high]) in add_products(sums, own, inputs).into_iter().enumerate() {
                    let units = (low >> WEIGHT_BITS).saturating_narrow(high >> WEIGHT_BITS).max(least);
                    units.store_slice(&mut out[((first + row) * self.biases.len() + block) * BLOCK..][..BLOCK]);
                }
            }
        }
    }
}

/// Adds each row's first inputs, times the weights, to its sums.
#[inline(always)]
fn add_products<S: Simd, const N: usize>(
    mut sums: [Sums<S>; N],
    weights: &[[Units; 2]],
    rows: [&[i16]; N],
) -> [Sums<S>; N] {
    let mut inputs: [&[[i16; 2]]; N] = [&[]; N];
    for (inputs, row) in inputs.iter_mut().zip(rows) {
        *inputs = &row.as_chunks().0[..weights.len()];
    }
    let (runs, rest) = weights.as_chunks::<UNROLLED>();
    for (run, weights) in runs.iter().enumerate() {
        let mut pairs = [&[[0; 2]; UNROLLED]; N];
        for (pairs, inputs) in pairs.iter_mut().zip(inputs) {
            *pairs = &inputs.as_chunks().0[run];
        }
        for (pair, weights) in weights.iter().enumerate() {
            for (sums, pairs) in sums.iter_mut().zip(pairs) {
                add_pair(sums, weights, pairs[pair]);
            }
        }
    }
    for (pair, weights) in (UNROLLED * runs.len()..).zip(rest) {
        for (sums, inputs) in sums.iter_mut().zip(inputs) {
            add_pair(sums, weights, inputs[pair]);
        }
    }
    sums
}

#[inline(always)]
fn add_pair<S: Simd>(sums: &mut Sums<S>, [low, high]: &[Units; 2], [even, odd]: [i16; 2]) {
    let simd = sums[0].token();
    let both: i16x32<S> = i32x16::splat(simd, i32::from(even as u16) | i32::from(odd) << 16).bitcast();
    sums[0] += both.pairwise_dot_product(i16x32::load_array_ref(simd, &low.0));
    sums[1] += both.pairwise_dot_product(i16x32::load_array_ref(simd, &high.0));
}

#[inline(always)]
fn halves<S: Simd>(simd: S, sums: &[i32; BLOCK]) -> Sums<S> {
    [i32x16::from_slice(simd, &sums[..BLOCK / 2]), i32x16::from_slice(simd, &sums[BLOCK / 2..])]
}

/// A weight as an integer, or 0 past the end.
pub(super) fn at(weights: &[f32], index: usize) -> i16 {
    weights.get(index).copied().map_or(0, to_integer)
}

/// Lengthens a buffer if needed, without clearing it. Stale numbers past the rows in use affect only other unused rows.
#[inline(always)]
pub(super) fn grow(numbers: &mut Vec<i16>, length: usize) {
    if numbers.len() < length {
        numbers.resize(length, 0);
    }
}
