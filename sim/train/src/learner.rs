//! Trains one head of a model with the Adam optimiser. A head is the network for one kind of decision.
//!
//! Adam is written out here because tch's own optimiser does not expose its moments, and a checkpoint needs them.

use salad::agents::internal::Network;
use salad::engine::Rng;
use salad::internal::Method;
use tch::{Device, Kind, Tensor};

use crate::dead_units;
use crate::decks::normal;
use crate::loss::{forward, loss};
use crate::samples::Samples;

/// The most decisions in one gradient update. A long run uses more: see [`Pace::length`].
const BATCH: f64 = 256.0;

/// The decay rates of Adam's two moments, usually called beta 1 and beta 2.
const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.995;

/// A gradient is scaled down if its norm is above this.
const MAX_GRADIENT: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Learner {
    pub(crate) network: Network,
    /// The running means of the gradient and of its square.
    pub(crate) moments: [Vec<f32>; 2],
    /// The number of gradient updates so far.
    pub(crate) updates: u64,
    /// The number of decisions that the head has learned from. Training's budget counts these steps.
    pub(crate) steps: u64,
}

/// The settings for all the updates of one round of training.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub(crate) method: Method,
    pub(crate) device: Device,
    pub(crate) learning_rate: f64,
    /// The weight of the entropy bonus, which keeps the policy exploring.
    pub(crate) entropy: f64,
    /// How long the run has become: the steps so far divided by `training::LONG`, and at least 1. The batch grows with
    /// the square root of this number. Once it is above 1, hidden units that have stopped learning get new weights.
    pub(crate) length: f64,
}

impl Learner {
    /// A new network with He's initialisation. Its scores start near 0, so that it first plays at random.
    pub(crate) fn new(inputs: usize, width: usize, rng: &mut Rng) -> Self {
        let mut weights = Vec::new();
        for (name, shape) in Network::shapes(inputs, width) {
            let size = match (name, &shape[..]) {
                ("score.weight", _) => 0.01,
                ("value.weight", _) | (_, [_]) => 0.0,
                _ => (2.0 / shape[1] as f64).sqrt(),
            };
            weights.extend((0..shape.iter().product()).map(|_| (size * normal(rng)) as f32));
        }
        Self::of(Network { inputs, width, weights })
    }

    pub(crate) fn of(network: Network) -> Self {
        Self { moments: [(); 2].map(|()| vec![0.0; network.weights.len()]), network, updates: 0, steps: 0 }
    }

    /// Learns from each sample once, in a random order. Returns the four statistics of [`loss`], summed over decisions.
    pub(crate) fn learn(&mut self, samples: &[&Samples], pace: Pace, rng: &mut Rng) -> [f64; 4] {
        let all =
            samples.iter().flat_map(|&samples| (0..samples.choices.len()).map(move |decision| (samples, decision)));
        let mut order: Vec<_> = all.collect();
        let Network { inputs, width, .. } = self.network;
        let [mut weights, mut mean, mut square] = [&self.network.weights, &self.moments[0], &self.moments[1]]
            .map(|numbers| Tensor::from_slice(numbers).to(pace.device));
        let mut batch = Samples::default();
        let mut sums = Tensor::zeros([4], (Kind::Double, pace.device));
        rng.shuffle(&mut order);
        // As play improves, the gradient gets fainter beside its noise, so a long run needs larger batches.
        let most = (BATCH * pace.length.sqrt()) as usize;
        // The batches are of equal size, so that no update rests on a few leftover decisions.
        let size = order.len().div_ceil(order.len().div_ceil(most).max(1)).max(1);
        for decisions in order.chunks(size) {
            batch.clear();
            decisions.iter().for_each(|&(samples, decision)| batch.copy_from(samples, decision));
            let tracked = weights.detach().set_requires_grad(true);
            let (loss, watched) =
                loss(pace.method, forward(&tracked, inputs, width, &batch.inputs), &batch, pace.entropy);
            loss.backward();
            sums += watched * decisions.len() as f64;

            // The 1e-15 keeps the moments of unused weights from decaying into subnormal numbers, which are slow.
            let gradient = tracked.grad();
            let gradient = &gradient / (gradient.norm() / MAX_GRADIENT).clamp_min(1.0) + 1e-15;
            self.updates += 1;
            let filled = |decay: f64| 1.0 - libm::pow(decay, self.updates as f64);
            mean = mean.lerp(&gradient, 1.0 - MEAN_DECAY);
            square = square.lerp(&gradient.square(), 1.0 - SQUARE_DECAY);
            let step = pace.learning_rate * filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY);
            weights -= &mean / (square.sqrt() + 1e-8) * step;
        }
        let [first, second] = &mut self.moments;
        for (tensor, numbers) in [(weights, &mut self.network.weights), (mean, first), (square, second)] {
            let length = numbers.len();
            tensor.copy_data(numbers, length);
        }
        self.steps += order.len() as u64;
        if pace.length > 1.0 {
            dead_units::reset(&mut self.network, &mut self.moments, rng);
        }
        std::array::from_fn(|place| sums.double_value(&[place as i64]))
    }
}
