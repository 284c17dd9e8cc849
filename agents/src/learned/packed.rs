//! A [`Network`] in 16-bit integers, laid out for vector instructions.
//!
//! Features are rounded once. All that follows is exact, so every CPU gives the same scores. A weight is within
//! 32 and a unit within 128. A sum past 8,192 would wrap, which it does alike everywhere.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};

use super::network::Output;
use super::{FeatureBatch, Network};

/// The bits after the point: in a weight, and in a feature or a unit.
const WEIGHT_BITS: u32 = 10;
const UNIT_BITS: u32 = 8;

/// Units are worked out this many at a time, and a layer is padded with zeros to match.
const BLOCK: usize = 32;

/// The most rows that a kernel takes at once. A batch is padded to match.
const ROWS: usize = 4;

pub(super) fn to_integer(weight: f32) -> i16 {
    libm::roundf(weight * (1 << WEIGHT_BITS) as f32) as i16
}

pub(super) fn to_float(weight: i16) -> f32 {
    f32::from(weight) / (1 << WEIGHT_BITS) as f32
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Packed {
    enter: Layer,
    deepen: Layer,
    pool: Layer,
    compare: Layer,
    score: Vec<Units>,
    value: Vec<Units>,
    value_bias: f32,
}

/// A block of units, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
struct Units([i16; BLOCK]);

#[derive(Clone, Debug, PartialEq)]
struct Layer {
    inputs: usize,
    /// By block of units, then by pair of inputs: both weights of each unit, side by side.
    weights: Vec<[Units; 2]>,
    /// By block, with the half that rounds a sum.
    biases: Vec<[i32; BLOCK]>,
}

/// By row, except where it says.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    features: Vec<i16>,
    hidden: Vec<i16>,
    rows: Vec<i16>,
    /// By decision.
    means: Vec<i16>,
    wholes: Vec<i16>,
}

impl Packed {
    pub(super) fn new(network: &Network) -> Self {
        let [enter, enter_bias, deepen, deepen_bias, pool, pool_bias, compare, score, value, value_bias] =
            network.tensors();
        let padded = network.width.next_multiple_of(BLOCK);
        let square = |weights, biases| Layer::new(weights, biases, network.width, padded);
        let blocks = |weights: &[f32]| {
            weights.chunks(BLOCK).map(|block| Units(std::array::from_fn(|unit| at(block, unit)))).collect()
        };
        Self {
            enter: Layer::new(enter, enter_bias, network.inputs, network.inputs),
            deepen: square(deepen, deepen_bias),
            pool: square(pool, pool_bias),
            compare: square(compare, &[]),
            score: blocks(score),
            value: blocks(value),
            value_bias: value_bias[0],
        }
    }

    pub(super) fn run(&self, cpu: Level, batch: &FeatureBatch, scratch: &mut Scratch, out: &mut Output) {
        out.scores.clear();
        out.values.clear();
        if !batch.ends.is_empty() {
            dispatch!(cpu, simd => self.run_on(simd, batch, scratch, out));
        }
    }

    #[inline(always)]
    fn run_on<S: Simd>(&self, simd: S, batch: &FeatureBatch, scratch: &mut Scratch, out: &mut Output) {
        let Scratch { features, hidden, rows, means, wholes } = scratch;
        let width = BLOCK * self.score.len();
        let count = batch.actions.len().next_multiple_of(ROWS);
        let decisions = batch.ends.len().next_multiple_of(ROWS);
        // An odd row's last pair reaches one number into the next, which its zero weight ignores.
        grow(features, count * self.enter.inputs + 1);
        for (rounded, &feature) in features.iter_mut().zip(&batch.features) {
            *rounded = round(feature);
        }
        self.enter.apply(simd, features, count, 0, hidden);
        self.deepen.apply(simd, hidden, count, 0, rows);

        grow(means, decisions * width);
        for decision in 0..batch.ends.len() {
            let own = batch.rows(decision);
            let share = ((1 << 15) + own.len() as i32 / 2) / own.len() as i32;
            for block in (0..width).step_by(BLOCK) {
                let mut sums = [i32x16::splat(simd, 0); 2];
                for row in own.clone() {
                    let (low, high) = load(simd, rows, row * width + block).widen();
                    sums = [sums[0] + low, sums[1] + high];
                }
                let mean = ((sums[0] * share + (1 << 14)) >> 15).saturating_narrow((sums[1] * share + (1 << 14)) >> 15);
                mean.store_slice(&mut means[decision * width + block..][..BLOCK]);
            }
        }
        self.pool.apply(simd, means, decisions, i16::MIN, wholes);
        self.compare.apply(simd, rows, count, i16::MIN, hidden);

        for decision in 0..batch.ends.len() {
            let whole = &wholes[decision * width..][..width];
            for row in batch.rows(decision) {
                let mut sums = i32x16::splat(simd, 0);
                for (block, weights) in self.score.iter().enumerate() {
                    let units = load(simd, hidden, row * width + block * BLOCK);
                    sums += weigh(units.saturating_add(load(simd, whole, block * BLOCK)), weights);
                }
                out.scores.push(total(sums));
            }
            let mut sums = i32x16::splat(simd, 0);
            for (block, weights) in self.value.iter().enumerate() {
                sums += weigh(load(simd, whole, block * BLOCK), weights);
            }
            out.values.push(total(sums) + self.value_bias);
        }
    }
}

impl Layer {
    /// `weights` has a line of `given` numbers for each unit, and the rows that it will meet have `inputs`.
    fn new(weights: &[f32], biases: &[f32], given: usize, inputs: usize) -> Self {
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

    /// Works out the units of `count` rows, and holds them at `least` or more.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, rows: &[i16], count: usize, least: i16, out: &mut Vec<i16>) {
        grow(out, count * BLOCK * self.biases.len());
        // As many sums at once as the registers hold.
        match S::i16s::LEN {
            BLOCK => self.apply_by::<S, ROWS>(simd, rows, count, least, out),
            _ => self.apply_by::<S, 2>(simd, rows, count, least, out),
        }
    }

    #[inline(always)]
    fn apply_by<S: Simd, const N: usize>(&self, simd: S, rows: &[i16], count: usize, least: i16, out: &mut [i16]) {
        let pairs = self.inputs.div_ceil(2);
        let width = BLOCK * self.biases.len();
        for (block, (weights, biases)) in self.weights.chunks_exact(pairs).zip(&self.biases).enumerate() {
            let biases = [i32x16::from_slice(simd, &biases[..16]), i32x16::from_slice(simd, &biases[16..])];
            for first in (0..count).step_by(N) {
                let mut inputs: [&[[i16; 2]]; N] = [&[]; N];
                for (row, inputs) in inputs.iter_mut().enumerate() {
                    *inputs = &rows[(first + row) * self.inputs..].as_chunks().0[..pairs];
                }
                let mut sums = [biases; N];
                for (pair, [low, high]) in weights[..pairs].iter().enumerate() {
                    let weights = [i16x32::load_array_ref(simd, &low.0), i16x32::load_array_ref(simd, &high.0)];
                    for (sums, inputs) in sums.iter_mut().zip(inputs) {
                        let [even, odd] = inputs[pair];
                        let both: i16x32<S> =
                            i32x16::splat(simd, i32::from(even as u16) | i32::from(odd) << 16).bitcast();
                        sums[0] += both.pairwise_dot_product(weights[0]);
                        sums[1] += both.pairwise_dot_product(weights[1]);
                    }
                }
                for (row, [low, high]) in sums.into_iter().enumerate() {
                    let units = (low >> WEIGHT_BITS).saturating_narrow(high >> WEIGHT_BITS).max(least);
                    units.store_slice(&mut out[(first + row) * width + block * BLOCK..][..BLOCK]);
                }
            }
        }
    }
}

/// A weight as an integer, or 0 past the end.
fn at(weights: &[f32], index: usize) -> i16 {
    weights.get(index).copied().map_or(0, to_integer)
}

/// What lies past the rows in use is stale, and only reaches other such rows.
#[inline(always)]
fn grow(numbers: &mut Vec<i16>, length: usize) {
    if numbers.len() < length {
        numbers.resize(length, 0);
    }
}

/// Adding this constant leaves the nearest multiple of a unit's last bit in the low bits, and it vectorises well.
#[inline(always)]
fn round(feature: f32) -> i16 {
    const SHIFTER: f32 = (3 << (22 - UNIT_BITS)) as f32;
    (feature.clamp(-127.0, 127.0) + SHIFTER).to_bits() as i16
}

#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &[i16], start: usize) -> i16x32<S> {
    i16x32::from_slice(simd, &numbers[start..][..BLOCK])
}

#[inline(always)]
fn weigh<S: Simd>(units: i16x32<S>, weights: &Units) -> i32x16<S> {
    units.max(0).pairwise_dot_product(i16x32::load_array_ref(units.token(), &weights.0))
}

#[inline(always)]
fn total<S: Simd>(sums: i32x16<S>) -> f32 {
    sums.reduce_sum() as f32 / (1 << (WEIGHT_BITS + UNIT_BITS)) as f32
}

#[cfg(test)]
mod tests {
    use salad_engine::Rng;

    use super::*;
    use crate::lanes::every_cpu;

    fn made_up(inputs: usize, width: usize, size: f32, rng: &mut Rng) -> (Network, FeatureBatch) {
        let length = Network::shapes(inputs, width).iter().map(|(_, shape)| shape.iter().product::<usize>()).sum();
        let mut batch = FeatureBatch::default();
        for _ in 0..21 {
            batch.actions.resize(batch.actions.len() + 1 + rng.below(13), Some(0));
            batch.ends.push(batch.actions.len());
        }
        let mut numbers =
            |count: usize, size: f32| (0..count).map(|_| size * (2.0 * rng.unit() as f32 - 1.0)).collect();
        batch.features = numbers(batch.actions.len() * inputs, 8.0 * size);
        (Network { inputs, width, weights: numbers(length, size) }, batch)
    }

    fn run(network: &Network, cpu: Level, batch: &FeatureBatch, scratch: &mut Scratch) -> Vec<f32> {
        let mut out = Output::default();
        Packed::new(network).run(cpu, batch, scratch, &mut out);
        [out.scores, out.values].concat()
    }

    #[test]
    fn integers_stay_close_to_floats() {
        let mut rng = Rng::new(1);
        let mut scratch = Scratch::default();
        for (inputs, width) in [(56, 32), (13, 6), (1, 1), (73, 48), (20, 96)] {
            let (network, batch) = made_up(inputs, width, 0.25, &mut rng);
            let mut floats = Output::default();
            network.run(&batch, &mut floats);
            let floats = [floats.scores, floats.values].concat();
            let integers = run(&network, Level::new(), &batch, &mut scratch);
            assert_eq!(integers.len(), floats.len());
            for (integer, float) in integers.iter().zip(&floats) {
                assert!((integer - float).abs() < 0.02, "{inputs} by {width}: {integer} against {float}");
            }
        }
    }

    #[test]
    fn every_cpu_gives_the_same_scores_even_where_sums_overflow() {
        let mut rng = Rng::new(2);
        for size in [0.25, 4.0, 100.0] {
            let (network, batch) = made_up(45, 40, size, &mut rng);
            let portable = run(&network, Level::baseline(), &batch, &mut Scratch::default());
            for cpu in every_cpu() {
                assert_eq!(run(&network, cpu, &batch, &mut Scratch::default()), portable, "{cpu:?}");
            }
        }
    }
}
