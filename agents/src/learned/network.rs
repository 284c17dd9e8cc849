//! The network for one kind of decision, in floats. Its input is a row of features for each of the seat's choices.
//!
//! ```text
//! row   = relu(deepen(relu(enter(features))))     the same weights for every row
//! whole = pool(mean of a decision's rows)
//! score = score(relu(compare(row) + whole))
//! value = value(relu(whole))                      PPO's critic
//! ```
//!
//! The `value` estimates the reward still to come, and only training (by the method PPO) uses it. Nothing in the
//! network depends on the order of the rows, so what it learns of one suit, slot or food holds for all.

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2};

use super::FeatureBatch;

/// The weights of one network.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// How many features a row has.
    pub inputs: usize,
    /// How many units each hidden layer has.
    pub width: usize,
    /// The tensors of [`shapes`](Self::shapes), end to end.
    pub weights: Vec<f32>,
}

/// What a network made of a batch, and its scratch buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct Output {
    /// A score for each row.
    pub(super) scores: Vec<f32>,
    /// A value for each decision.
    pub(super) values: Vec<f32>,
    hidden: Vec<f32>,
    rows: Vec<f32>,
    means: Vec<f32>,
    wholes: Vec<f32>,
}

impl Network {
    /// Each tensor's name and shape. Matrices are `[out, in]`, as in PyTorch.
    pub fn shapes(inputs: usize, width: usize) -> [(&'static str, Vec<usize>); 10] {
        [
            ("enter.weight", vec![width, inputs]),
            ("enter.bias", vec![width]),
            ("deepen.weight", vec![width, width]),
            ("deepen.bias", vec![width]),
            ("pool.weight", vec![width, width]),
            ("pool.bias", vec![width]),
            ("compare.weight", vec![width, width]),
            ("score.weight", vec![1, width]),
            ("value.weight", vec![1, width]),
            ("value.bias", vec![1]),
        ]
    }

    /// The same network for rows with other features. `columns` gives the old position of each feature, or `None` for
    /// a new feature, which gets weights of 0.
    pub(super) fn with_columns(&self, columns: &[Option<usize>]) -> Self {
        let (enter, rest) = self.weights.split_at(self.width * self.inputs);
        let units = enter.chunks(self.inputs);
        let enter = units.flat_map(|unit| columns.iter().map(|column| column.map_or(0.0, |column| unit[column])));
        Self { inputs: columns.len(), width: self.width, weights: enter.chain(rest.iter().copied()).collect() }
    }

    /// The tensors, in the order of [`shapes`](Self::shapes).
    pub(super) fn tensors(&self) -> [&[f32]; 10] {
        let inputs = self.inputs;
        let width = self.width;
        let mut rest = &self.weights[..];
        let square = width * width;
        [width * inputs, width, square, width, square, width, square, width, width, 1]
            .map(|length| rest.split_off(..length).unwrap_or_default())
    }

    /// Scores every row of a batch. A row's score never depends on the batch's other decisions, because each sum runs
    /// over one row's terms in a fixed order.
    pub(super) fn run(&self, batch: &FeatureBatch, out: &mut Output) {
        let [enter, enter_bias, deepen, deepen_bias, pool, pool_bias, compare, score, value, value_bias] =
            self.tensors();
        let width = self.width;
        out.scores.clear();
        out.values.clear();
        if batch.ends.is_empty() {
            return;
        }
        out.rows.clear();
        batch.whole_rows().flatten().for_each(|features| out.rows.extend_from_slice(features));
        multiply(&out.rows, enter, width, &mut out.hidden);
        out.hidden.chunks_exact_mut(width).for_each(|row| activate(row, enter_bias));
        multiply(&out.hidden, deepen, width, &mut out.rows);
        out.rows.chunks_exact_mut(width).for_each(|row| activate(row, deepen_bias));

        out.means.clear();
        out.means.resize(batch.ends.len() * width, 0.0);
        for (decision, mean) in out.means.chunks_exact_mut(width).enumerate() {
            let rows = batch.rows(decision);
            let share = 1.0 / rows.len() as f32;
            for row in out.rows[rows.start * width..rows.end * width].chunks_exact(width) {
                mean.iter_mut().zip(row).for_each(|(mean, unit)| *mean += share * unit);
            }
        }
        multiply(&out.means, pool, width, &mut out.wholes);
        multiply(&out.rows, compare, width, &mut out.hidden);

        let dot = |a: &[f32], b: &[f32]| ArrayView1::from(a).dot(&ArrayView1::from(b));
        let mut hidden = out.hidden.chunks_exact_mut(width);
        for (decision, whole) in out.wholes.chunks_exact_mut(width).enumerate() {
            whole.iter_mut().zip(pool_bias).for_each(|(unit, bias)| *unit += bias);
            for row in hidden.by_ref().take(batch.rows(decision).len()) {
                activate(row, whole);
                out.scores.push(dot(row, score));
            }
            whole.iter_mut().for_each(|unit| *unit = unit.max(0.0));
            out.values.push(dot(whole, value) + value_bias[0]);
        }
    }
}

/// `out = rows * weights^T`, where each row of `out` has `width` numbers.
fn multiply(rows: &[f32], weights: &[f32], width: usize, out: &mut Vec<f32>) {
    let inputs = weights.len() / width;
    let count = rows.len() / inputs;
    out.resize(count * width, 0.0);
    let fits = "a model's shapes are checked when it is made";
    general_mat_mul(
        1.0,
        &ArrayView2::from_shape((count, inputs), rows).expect(fits),
        &ArrayView2::from_shape((width, inputs), weights).expect(fits).t(),
        0.0,
        &mut ArrayViewMut2::from_shape((count, width), &mut out[..]).expect(fits),
    );
}

#[inline]
fn activate(row: &mut [f32], bias: &[f32]) {
    for (unit, bias) in row.iter_mut().zip(bias) {
        let sum = *unit + bias;
        *unit = if sum > 0.0 { sum } else { 0.0 };
    }
}
