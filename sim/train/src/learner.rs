//! Trains one head of a model. A head is the network for one kind of decision.

use salad::agents::internal::{FeatureBatch, Network};
use salad::engine::Rng;
use salad::internal::Method;
use tch::Device;

use crate::dead_units;
use crate::decks::normal;
use crate::lessons::{self, Lesson};
use crate::loss::Losses;
use crate::network::{Pass, numbers};
use crate::optimiser::Optimiser;
use crate::samples::Samples;

/// The most decisions in one gradient update. A long run uses more: see [`Pace::length`].
const BATCH: f64 = 256.0;

/// The CPU works out a gradient for this many decisions at a time, so that their units stay in its cache.
const CPU_PASS: usize = 192;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Learner {
    pub(crate) network: Network,
    /// The running means of the gradient and of its square.
    pub(crate) moments: [Vec<f32>; 2],
    /// The number of gradient updates so far.
    pub(crate) updates: u64,
    /// The number of decisions that the head has made in training. Training's budget counts these steps.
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

    /// Learns from the samples of one round.
    pub(crate) fn learn(&mut self, samples: &[&Samples], pace: Pace, rng: &mut Rng) -> Losses {
        let lessons = lessons::draw(samples, pace.method, rng);
        let mut optimiser = Optimiser::new(&self.network, &self.moments, pace.device);
        let mut inputs = FeatureBatch::default();
        let mut losses = Losses::default();
        // As play improves, the gradient gets fainter beside its noise, so a long run needs larger batches.
        let most = (BATCH * pace.length.sqrt()) as usize;
        for batch in equal_parts(&lessons, most) {
            let before = losses.moves;
            for lessons in equal_parts(batch, if pace.device.is_cuda() { most } else { CPU_PASS }) {
                add_gradient(&mut optimiser, lessons, pace, &mut inputs, &mut losses);
            }
            self.updates += 1;
            optimiser.update(losses.moves - before, pace.learning_rate, self.updates);
        }
        (self.network.weights, self.moments) = optimiser.into_numbers();
        self.steps += samples.iter().map(|samples| samples.choices.len() as u64).sum::<u64>();
        if pace.length > 1.0 && !lessons.is_empty() {
            dead_units::reset(&mut self.network, &mut self.moments, rng);
        }
        losses
    }
}

/// Splits a list into parts of equal size, none longer than `most`, so that no part is a few leftovers.
fn equal_parts<T>(items: &[T], most: usize) -> std::slice::Chunks<'_, T> {
    items.chunks(items.len().div_ceil(items.len().div_ceil(most).max(1)).max(1))
}

/// Adds the gradient of some lessons' loss to the optimiser's. `inputs` is only scratch space.
fn add_gradient(
    optimiser: &mut Optimiser,
    lessons: &[Lesson<'_>],
    pace: Pace,
    inputs: &mut FeatureBatch,
    losses: &mut Losses,
) {
    inputs.clear();
    lessons.iter().for_each(|lesson| _ = inputs.copy_from(&lesson.samples.inputs, lesson.choices[0].decision));
    let (weights, gradient) = optimiser.parts();
    let pass = Pass::new(weights, inputs);
    let [scores, values] = [&pass.scores, &pass.values].map(numbers);
    let mut of_scores = vec![0.0; scores.len()];
    let of_values = lessons.iter().enumerate().map(|(decision, &lesson)| {
        let rows = inputs.rows(decision);
        let outputs = (&scores[rows.clone()], values[decision]);
        losses.add((pace.method, pace.entropy as f32), lesson, outputs, &mut of_scores[rows])
    });
    let of_values: Vec<f32> = of_values.collect();
    pass.backward(weights, &of_scores, &of_values, gradient);
}
