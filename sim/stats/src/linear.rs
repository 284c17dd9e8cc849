//! Solves small systems of linear equations. Sums are added in a fixed order, so every machine gets the same digits.

use ndarray::Array2;

/// A symmetric, positive definite matrix, factored by Cholesky's method.
pub struct Cholesky(Array2<f64>);

impl Cholesky {
    pub fn new(mut matrix: Array2<f64>) -> Self {
        for row in 0..matrix.nrows() {
            for column in 0..=row {
                let known: f64 = (0..column).map(|k| matrix[[row, k]] * matrix[[column, k]]).sum();
                let rest = matrix[[row, column]] - known;
                matrix[[row, column]] = if row == column { rest.sqrt() } else { rest / matrix[[column, column]] };
            }
        }
        Self(matrix)
    }

    /// Solves `matrix * x = right` for `x`.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let lower = &self.0;
        let size = right.len();
        let mut found = right.to_vec();
        for row in 0..size {
            let known: f64 = (0..row).map(|k| lower[[row, k]] * found[k]).sum();
            found[row] = (found[row] - known) / lower[[row, row]];
        }
        for row in (0..size).rev() {
            let known: f64 = (row + 1..size).map(|k| lower[[k, row]] * found[k]).sum();
            found[row] = (found[row] - known) / lower[[row, row]];
        }
        found
    }
}

pub fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
