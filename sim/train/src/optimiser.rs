//! Turns a gradient into a change of the weights: by Muon for the hidden layers' matrices, and by Adam for the rest.
//!
//! Muon takes the running mean of a matrix's gradient, and stretches that mean until all its directions are equally
//! strong. Faint patterns are then learned as fast as obvious ones. Both methods are written out here, because tch has no
//! Muon, and its Adam does not expose the running means that a checkpoint needs.

use salad::agents::internal::Network;
use tch::{Device, Tensor};

use crate::network::{Parts, numbers};

/// The decay rates of the running means of the gradient and of its square, usually called beta 1 and beta 2.
const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.995;

/// A gradient is scaled down if its norm is above this.
const MAX_GRADIENT: f64 = 1.0;

/// Muon changes a typical weight by this many times the learning rate.
const MUON_STEP: f64 = 0.8;

/// Each update also shrinks a matrix by this many times the learning rate. Without that, the weights of a long run would
/// grow past what a model's integers can hold.
const WEIGHT_DECAY: f64 = 0.15;

/// A network's numbers, as flat tensors on the device that works out the gradients.
pub(crate) struct Optimiser {
    weights: Tensor,
    gradient: Tensor,
    mean: Tensor,
    square: Tensor,
    /// The direction of the next update.
    step: Tensor,
    /// The same memory as `weights`, `gradient`, `mean` and `step`, split by layer.
    parts: [Parts; 4],
}

impl Optimiser {
    /// `moments` has the running means of the gradient and of its square.
    pub(crate) fn new(network: &Network, moments: &[Vec<f32>; 2], device: Device) -> Self {
        let [weights, mean, square] =
            [&network.weights, &moments[0], &moments[1]].map(|numbers| Tensor::from_slice(numbers).to(device));
        let [gradient, step] = [(); 2].map(|()| weights.zeros_like());
        let parts = [&weights, &gradient, &mean, &step].map(|flat| Parts::of(flat, network));
        Self { weights, gradient, mean, square, step, parts }
    }

    /// The weights, and the sum of the gradients since the last update.
    pub(crate) fn parts(&mut self) -> (&Parts, &mut Parts) {
        let [weights, gradient, ..] = &mut self.parts;
        (weights, gradient)
    }

    /// Changes the weights by the gradient, which is a sum over this many `moves`. `updates` counts this update too.
    pub(crate) fn update(&mut self, moves: f64, learning_rate: f64, updates: u64) {
        let gradient = &mut self.gradient;
        *gradient /= (gradient.norm() / MAX_GRADIENT).clamp_min(moves);
        // This keeps the moments of unused weights from decaying into subnormal numbers, which are slow.
        *gradient += 1e-15;
        let _ = self.mean.lerp_(gradient, 1.0 - MEAN_DECAY);
        let _ = self.square.lerp_(&gradient.square_(), 1.0 - SQUARE_DECAY);
        let _ = gradient.zero_();

        let filled = |decay: f64| 1.0 - libm::pow(decay, updates as f64);
        let _ = self.mean.div_out(&self.step, &(self.square.sqrt() + 1e-8));
        self.step *= filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY);
        let [weights, _, means, steps] = &mut self.parts;
        for ((weights, mean), step) in weights.0.iter().zip(&means.0).zip(&mut steps.0) {
            if let [rows @ 2..=i64::MAX, columns] = step.size()[..] {
                let size = MUON_STEP * (rows.max(columns) as f64).sqrt();
                step.copy_(&(evened(mean) * size + weights * WEIGHT_DECAY));
            }
        }
        self.step *= learning_rate;
        self.weights -= &self.step;
    }

    /// The weights and the two moments.
    pub(crate) fn into_numbers(self) -> (Vec<f32>, [Vec<f32>; 2]) {
        (numbers(&self.weights), [&self.mean, &self.square].map(numbers))
    }
}

/// The matrix with the same singular vectors, and with each singular value near 1. This is the Newton-Schulz iteration,
/// with the coefficients that Keller Jordan published for Muon.
fn evened(matrix: &Tensor) -> Tensor {
    let mut matrix = (matrix / (matrix.norm() + 1e-12)).unsqueeze(0);
    for _ in 0..5 {
        let square = matrix.bmm(&matrix.transpose(1, 2));
        matrix = matrix.baddbmm(&square.baddbmm(&square, &square, -4.775, 2.0315), &matrix, 3.4445, 1.0);
    }
    matrix.squeeze_dim(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strong_and_faint_directions_come_out_alike_and_keep_their_signs() {
        let matrix = Tensor::from_slice(&[0.0_f32, 50.0, 0.0, -1.0, 0.0, 0.0]).view([2, 3]);
        let [zero, strong, _, faint, ..] = numbers(&evened(&matrix))[..] else { unreachable!() };
        assert!(zero == 0.0 && (0.6..1.3).contains(&strong) && (0.6..1.3).contains(&-faint), "{strong} {faint}");
    }
}
