//! A [`Network`] in 16-bit integers, laid out for vector instructions.
//!
//! The features (a network's inputs) are rounded once. All the arithmetic after that is exact, so every CPU gives the
//! same scores. A weight is between -32 and 32, and a hidden unit between -128 and 128. A sum beyond 8,192 wraps round,
//! in the same way on every CPU.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, i32x16};

use super::layer::{Layer, StoredSums, Sums, UNIT_BITS, Units, WEIGHT_BITS, add_products, at, sweeps_for, to_units};
use super::network::Output;
use super::rows::{BLOCK, Rows, skips_zeros};
use super::{FeatureBatch, Network};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Packed {
    /// The blocks in a sweep, and the sweeps in a layer.
    sweeps: [usize; 2],
    enter: Layer,
    deepen: Layer,
    pool: Layer,
    compare: Layer,
    score: Vec<Units>,
    value: Vec<Units>,
    value_bias: f32,
}

/// Buffers for the layers' inputs.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// These have a row for each row of the batch. The features' memory is used again for the units of `deepen`.
    features: Rows,
    entered: Rows,
    /// A row for each decision: first its shared features, and later the mean of its rows.
    of_decisions: Rows,
    /// The blocks of the last row of features that was read.
    previous: Vec<Units>,
    /// The sums of each block that are carried from one row to the next.
    sums: Vec<StoredSums>,
    /// For each decision, the blocks of units of `pool`.
    wholes: Vec<Units>,
}

impl Packed {
    pub(super) fn new(network: &Network) -> Self {
        let [enter, enter_bias, deepen, deepen_bias, pool, pool_bias, compare, score, value, value_bias] =
            network.tensors();
        let sweeps = sweeps_for(network.width);
        let blocks = |weights: &[f32]| {
            let block = |block: usize| Units(std::array::from_fn(|unit| at(weights, BLOCK * block + unit)));
            (0..sweeps[0] * sweeps[1]).map(block).collect()
        };
        Self {
            sweeps,
            enter: Layer::new(enter, enter_bias, network.inputs),
            deepen: Layer::new(deepen, deepen_bias, network.width),
            pool: Layer::new(pool, pool_bias, network.width),
            compare: Layer::new(compare, &[], network.width),
            score: blocks(score),
            value: blocks(value),
            value_bias: value_bias[0],
        }
    }

    pub(super) fn run(&self, cpu: Level, batch: &FeatureBatch, scratch: &mut Scratch, out: &mut Output) {
        out.scores.clear();
        out.values.clear();
        // A layer that takes one sweep gets code of its own, with no loop over the sweeps.
        match self.sweeps {
            _ if batch.ends.is_empty() => {}
            [1, 1] => dispatch!(cpu, simd => self.run_on::<_, 1>(simd, 1, batch, scratch, out)),
            [2, 1] => dispatch!(cpu, simd => self.run_on::<_, 2>(simd, 1, batch, scratch, out)),
            [3, 1] => dispatch!(cpu, simd => self.run_on::<_, 3>(simd, 1, batch, scratch, out)),
            [_, sweeps] => dispatch!(cpu, simd => self.run_on::<_, 2>(simd, sweeps, batch, scratch, out)),
        }
    }

    /// Each layer takes the whole batch before the next one starts, so that its weights stay in the fastest cache.
    #[inline(always)]
    fn run_on<S: Simd, const SWEEP: usize>(
        &self,
        simd: S,
        sweeps: usize,
        batch: &FeatureBatch,
        scratch: &mut Scratch,
        out: &mut Output,
    ) {
        let Scratch { features, entered, of_decisions, previous, sums, wholes } = scratch;
        let [blocks, width] = [SWEEP * sweeps, BLOCK * SWEEP * sweeps];
        let [decisions, count] = [batch.ends.len(), batch.actions.len()];
        let [shared, own] = batch.widths();
        debug_assert!(shared % 2 == 0, "features are weighed in pairs");
        read::<S, SWEEP>(simd, &batch.shared, [decisions, shared], previous, of_decisions);
        read::<S, SWEEP>(simd, &batch.features, [count, own], previous, features);

        // Where zeros are skipped, each row of features has only its changes, and so starts from the last row's sums.
        sums.clone_from(&self.enter.biases);
        let sums = &mut sums[..blocks];
        let (mut rows, mut writer) = (features.iter(), entered.rewrite::<SWEEP>(count, width));
        for (decision, common) in of_decisions.iter().enumerate() {
            for (sweep, sums) in sums.chunks_exact_mut(SWEEP).enumerate() {
                let starts = if skips_zeros(SWEEP) { &*sums } else { &self.enter.biases };
                store(add_products::<S, SWEEP>(simd, starts, self.enter.weights(sweep, 0), common), sums);
            }
            for row in rows.by_ref().take(batch.rows(decision).len()) {
                for (sweep, sums) in sums.chunks_exact_mut(SWEEP).enumerate() {
                    let own = add_products::<S, SWEEP>(simd, sums, self.enter.weights(sweep, shared), row);
                    if skips_zeros(SWEEP) {
                        store(own, sums);
                    }
                    for (block, &own) in own.iter().enumerate() {
                        writer.add(to_units(own).max(0), BLOCK * (SWEEP * sweep + block), BLOCK);
                    }
                }
                writer.end_row();
            }
        }
        drop(rows);

        let deepened = features;
        let (mut rows, mut writer) = (entered.iter(), deepened.rewrite::<SWEEP>(count, width));
        let mut means = of_decisions.rewrite::<SWEEP>(decisions, width);
        for decision in 0..decisions {
            let count = batch.rows(decision).len();
            sums.fill(StoredSums::default());
            for row in rows.by_ref().take(count) {
                for (sweep, totals) in sums.chunks_exact_mut(SWEEP).enumerate() {
                    for (block, units) in self.deepen.units::<S, SWEEP>(simd, row, sweep).iter().enumerate() {
                        let units = units.max(0);
                        writer.add(units, BLOCK * (SWEEP * sweep + block), BLOCK);
                        let ((low, high), total) = (units.widen(), totals[block].load(simd));
                        totals[block] = StoredSums::new([total[0] + low, total[1] + high]);
                    }
                }
                writer.end_row();
            }
            let share = ((1 << 15) + count as i32 / 2) / count as i32;
            for (block, total) in sums.iter().enumerate() {
                let [low, high] = total.load(simd);
                let mean = ((low * share + (1 << 14)) >> 15).saturating_narrow((high * share + (1 << 14)) >> 15);
                means.add(mean, BLOCK * block, BLOCK);
            }
            means.end_row();
        }

        wholes.resize(decisions * blocks, Units::default());
        out.values.resize(decisions, 0.0);
        for ((mean, whole), value) in of_decisions.iter().zip(wholes.chunks_exact_mut(blocks)).zip(&mut out.values) {
            let mut sums = i32x16::splat(simd, 0);
            for sweep in 0..sweeps {
                for (block, units) in (SWEEP * sweep..).zip(&self.pool.units::<S, SWEEP>(simd, mean, sweep)) {
                    sums += weigh(*units, &self.value[block]);
                    whole[block] = Units(units.to_array());
                }
            }
            *value = total(sums) + self.value_bias;
        }

        out.scores.resize(count, 0.0);
        let mut rows = deepened.iter();
        for (decision, whole) in wholes.chunks_exact(blocks).enumerate() {
            for (score, row) in out.scores[batch.rows(decision)].iter_mut().zip(&mut rows) {
                let mut sums = i32x16::splat(simd, 0);
                for sweep in 0..sweeps {
                    for (block, units) in (SWEEP * sweep..).zip(&self.compare.units::<S, SWEEP>(simd, row, sweep)) {
                        sums += weigh(units.saturating_add(whole[block].load(simd)), &self.score[block]);
                    }
                }
                *score = total(sums);
            }
        }
    }
}

/// Rounds `count` rows of `width` features. If zeros are skipped, each row is written as its changes from the `previous`
/// row, because a card's row is much like its neighbour's.
#[inline(always)]
fn read<S: Simd, const SWEEP: usize>(
    simd: S,
    features: &[f32],
    [count, width]: [usize; 2],
    previous: &mut Vec<Units>,
    rows: &mut Rows,
) {
    previous.clear();
    previous.resize(width.div_ceil(BLOCK), Units::default());
    let mut writer = rows.rewrite::<SWEEP>(count, 2 * width);
    let mut padded = [0.0; BLOCK];
    for row in 0..count {
        for (block, previous) in previous.iter_mut().enumerate() {
            let (first, rest) = (BLOCK * block, &features[row * width + BLOCK * block..]);
            if rest.len() < BLOCK {
                padded[..rest.len()].copy_from_slice(rest);
            }
            let mut rounded = [0; BLOCK];
            for (rounded, &feature) in rounded.iter_mut().zip(rest.first_chunk().unwrap_or(&padded)) {
                *rounded = round(feature);
            }
            let (mut numbers, count) = (i16x32::load_array(simd, rounded), BLOCK.min(width - first));
            if skips_zeros(SWEEP) {
                let before = std::mem::replace(previous, Units(rounded)).load(simd);
                // A change that does not fit in 16 bits is written in two parts.
                let excess = numbers - before - numbers.saturating_sub(before);
                if !excess.simd_eq(0).all_true() {
                    writer.add(excess, first, count);
                }
                numbers = numbers.saturating_sub(before);
            }
            writer.add(numbers, first, count);
        }
        writer.end_row();
    }
}

#[inline(always)]
fn store<S: Simd, const SWEEP: usize>(sums: [Sums<S>; SWEEP], stored: &mut [StoredSums]) {
    for block in 0..SWEEP {
        stored[block] = StoredSums::new(sums[block]);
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
fn weigh<S: Simd>(units: i16x32<S>, weights: &Units) -> i32x16<S> {
    units.max(0).pairwise_dot_product(weights.load(units.simd))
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
        for (inputs, width) in [(56, 32), (13, 6), (1, 1), (73, 48), (20, 96), (64, 100), (7, 160)] {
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
        batch.shared = batch.features.split_off(batch.features.len() - batch.ends.len() * 18);
        batch.features.truncate(batch.actions.len() * 27);
        let features = batch.whole_rows().flatten().flatten().copied().collect();
        let whole = FeatureBatch { shared: Vec::new(), features, ..batch.clone() };
        let plain = run(&network, Level::new(), &whole, &mut Scratch::default());
        for cpu in every_cpu() {
            assert_eq!(run(&network, cpu, &batch, &mut Scratch::default()), plain, "{cpu:?}");
        }
    }

    #[test]
    fn every_cpu_gives_the_same_scores_even_where_sums_overflow() {
        let mut rng = Rng::new(2);
        for (width, size) in [(40, 0.25), (32, 4.0), (96, 4.0), (128, 100.0)] {
            let (network, batch) = made_up(45, width, size, &mut rng);
            let portable = run(&network, Level::baseline(), &batch, &mut Scratch::default());
            for cpu in every_cpu() {
                assert_eq!(run(&network, cpu, &batch, &mut Scratch::default()), portable, "{cpu:?}");
            }
        }
    }
}
