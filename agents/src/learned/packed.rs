//! A [`Network`] in 16-bit integers, laid out for vector instructions.
//!
//! The features (a network's inputs) are rounded once. All the arithmetic after that is exact, so every CPU gives the
//! same scores. A weight is between -32 and 32, and a hidden unit between -128 and 128. A sum beyond 8,192 wraps round,
//! in the same way on every CPU.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};

use super::layer::{BLOCK, Layer, ROWS, SharedFeatures, UNIT_BITS, Units, WEIGHT_BITS, at, grow};
use super::network::Output;
use super::{FeatureBatch, Network};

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

/// Buffers for the layers' results. Each has an entry for each row of features, unless its comment says otherwise.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    features: Vec<i16>,
    hidden: Vec<i16>,
    rows: Vec<i16>,
    /// These two have an entry for each decision.
    means: Vec<i16>,
    wholes: Vec<i16>,
    shared: SharedFeatures,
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
        let Scratch { features, hidden, rows, means, wholes, shared } = scratch;
        let width = BLOCK * self.score.len();
        let count = batch.actions.len().next_multiple_of(ROWS);
        let decisions = batch.ends.len().next_multiple_of(ROWS);
        // Inputs are read in pairs. If a row's length is odd, its last pair takes one number from the next row, and
        // gives that number a weight of 0.
        grow(features, count * self.enter.inputs + 1);
        for (rounded, &feature) in features.iter_mut().zip(&batch.features) {
            *rounded = round(feature);
        }
        shared.read(batch);
        self.enter.apply(simd, features, count, Some(shared), 0, hidden);
        self.deepen.apply(simd, hidden, count, None, 0, rows);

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
        self.pool.apply(simd, means, decisions, None, i16::MIN, wholes);
        self.compare.apply(simd, rows, count, None, i16::MIN, hidden);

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

/// Rounds a feature to fixed point. Adding `SHIFTER` leaves the rounded number in the float's low bits, which
/// vectorises better than a conversion.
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
    fn weighing_shared_features_once_changes_no_score() {
        let (network, mut batch) = made_up(45, 40, 0.25, &mut Rng::new(3));
        for rows in (0..batch.ends.len()).map(|decision| batch.rows(decision)).collect::<Vec<_>>() {
            for row in rows.clone() {
                batch.features.copy_within(rows.start * 45..rows.start * 45 + 19, row * 45);
            }
        }
        let plain = run(&network, Level::new(), &batch, &mut Scratch::default());
        batch.shared = 19;
        for cpu in every_cpu() {
            assert_eq!(run(&network, cpu, &batch, &mut Scratch::default()), plain, "{cpu:?}");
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
