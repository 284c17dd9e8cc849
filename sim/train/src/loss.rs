//! The loss that training minimises, and its slope in each of the network's outputs.
//!
//! The network gives each row of a decision a score, and the softmax of the legal rows' scores is the policy. It also
//! gives each decision a value, which is the critic's estimate of the rewards to come.

use salad::internal::Method;

use crate::lessons::Lesson;

/// PPO's clip: the loss gives no credit for changing a move's probability by more than this share.
const CLIP: f32 = 0.2;

/// The weight of the critic's squared error.
const CRITIC: f32 = 8.0;

/// The parts of the loss, each summed over moves with the weights of their lessons.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    /// The sum of the weights.
    pub(crate) moves: f64,
    pub(crate) policy: f64,
    /// The critic's squared error.
    pub(crate) critic: f64,
    pub(crate) entropy: f64,
    /// The Kullback-Leibler divergence from the policy that played. It is only reported.
    pub(crate) divergence: f64,
}

impl Losses {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            moves: self.moves + other.moves,
            policy: self.policy + other.policy,
            critic: self.critic + other.critic,
            entropy: self.entropy + other.entropy,
            divergence: self.divergence + other.divergence,
        }
    }

    /// Adds the loss of one lesson, for which the network gave these `scores` and this `value`. Adds the slope of that
    /// loss in each score to `slopes`, and returns its slope in the value. `bonus` is the weight of the entropy.
    pub(crate) fn add(
        &mut self,
        (method, bonus): (Method, f32),
        Lesson { samples, choices, weight }: Lesson<'_>,
        (scores, value): (&[f32], f32),
        slopes: &mut [f32],
    ) -> f32 {
        let mut value_slope = 0.0;
        for choice in choices {
            let legal = &samples.legal[choice.first..][..scores.len()];
            let policy = softmax(scores, legal);
            let entropy: f32 = policy.iter().map(|&(_, chance, log_chance)| -chance * log_chance).sum();
            let own = policy.iter().find(|&&(row, ..)| row == choice.row);
            let log_ratio = own.map_or(0.0, |&(.., log_chance)| log_chance - choice.log_chance);
            let ratio = libm::expf(log_ratio);
            for &(row, chance, log_chance) in &policy {
                slopes[row] += weight * bonus * chance * (log_chance + entropy);
            }
            let gain = match method {
                // A search has estimated each move's worth by playouts, which are simulated endings of the game. The
                // policy's expected worth is linear in those estimates, so their noise averages out however few the
                // playouts are.
                Method::Search => {
                    let worths = &samples.worths[choice.first..];
                    let expected: f32 = policy.iter().map(|&(row, chance, _)| chance * worths[row]).sum();
                    policy
                        .iter()
                        .for_each(|&(row, chance, _)| slopes[row] -= weight * chance * (worths[row] - expected));
                    expected
                }
                Method::Ppo => {
                    let [free, clipped] =
                        [ratio, ratio.clamp(1.0 - CLIP, 1.0 + CLIP)].map(|ratio| ratio * choice.advantage);
                    for &(row, chance, _) in policy.iter().filter(|_| free <= clipped) {
                        slopes[row] -= weight * free * (f32::from(row == choice.row) - chance);
                    }
                    let error = value - choice.outcome;
                    value_slope += weight * 2.0 * CRITIC * error;
                    self.critic += f64::from(weight * error * error);
                    free.min(clipped)
                }
            };
            self.moves += f64::from(weight);
            self.policy -= f64::from(weight * gain);
            self.entropy += f64::from(weight * entropy);
            // This estimate needs only the move that was made. It is unbiased, and never negative.
            self.divergence += f64::from(weight * (ratio - log_ratio - 1.0));
        }
        value_slope
    }
}

/// Each legal row, with its probability and the logarithm of its probability.
pub(crate) fn softmax(scores: &[f32], legal: &[bool]) -> Vec<(usize, f32, f32)> {
    let rows = (0..scores.len()).filter(|&row| legal[row]);
    let top = rows.clone().map(|row| scores[row]).fold(f32::MIN, f32::max);
    let mut policy = Vec::with_capacity(scores.len());
    for row in rows {
        // The floor keeps the probabilities clear of subnormal numbers, which are slow.
        let gap = (scores[row] - top).max(-30.0);
        policy.push((row, libm::expf(gap), gap));
    }
    let total: f32 = policy.iter().map(|&(_, odds, _)| odds).sum();
    let log_total = libm::logf(total);
    for (_, chance, log_chance) in &mut policy {
        *chance /= total;
        *log_chance -= log_total;
    }
    policy
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{ChosenMove, Samples};

    #[test]
    fn the_slopes_are_those_of_the_loss() {
        let choice = |first, row, log_chance, advantage| ChosenMove {
            decision: 0,
            first,
            row,
            log_chance,
            advantage,
            outcome: 0.7,
        };
        // The first move is within PPO's clip, and the second is past it.
        let choices = [choice(0, 2, -0.8, -1.5), choice(4, 0, -2.0, 0.5)];
        let legal = vec![true, false, true, true, true, false, false, true];
        let samples = Samples { legal, worths: vec![1.0, 0.0, -2.0, 1.0, 0.5, 0.0, 0.0, -0.5], ..Samples::default() };
        let lesson = Lesson { samples: &samples, choices: &choices, weight: 2.0 };
        for method in [Method::Ppo, Method::Search] {
            // The outputs are four scores and the value.
            let loss = |outputs: [f32; 5]| {
                let (mut losses, mut slopes) = (Losses::default(), [0.0; 5]);
                slopes[4] = losses.add((method, 0.3), lesson, (&outputs[..4], outputs[4]), &mut slopes[..4]);
                (losses.policy + f64::from(CRITIC) * losses.critic - 0.3 * losses.entropy, slopes)
            };
            let outputs = [0.3, 5.0, 0.6, -0.4, 0.2];
            for (place, slope) in loss(outputs).1.into_iter().enumerate() {
                let moved = |by: f32| loss(std::array::from_fn(|own| outputs[own] + by * f32::from(own == place))).0;
                let measured = (moved(0.01) - moved(-0.01)) / 0.02;
                assert!((measured - f64::from(slope)).abs() < 0.002, "{method:?} {place}: {measured} {slope}");
            }
        }
    }
}
