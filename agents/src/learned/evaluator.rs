//! From a batch of observations to a score for every legal action. The agent and the trainer share it.

use super::network::Output;
use super::{FeatureBatch, Featurize, Model};

/// Gathers decisions, and runs each head once on all of its own.
pub struct BatchEvaluator<G: Featurize> {
    parts: G::Parts,
    /// By head.
    batches: Vec<FeatureBatch>,
    outputs: Vec<Output>,
    /// For each decision read: its head, and its place in that head's batch.
    places: Vec<(usize, usize)>,
}

/// What the model made of one decision.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation<'a> {
    /// The head that scored it.
    pub head: usize,
    /// That head's batch.
    pub batch: &'a FeatureBatch,
    /// The decision's place in the batch.
    pub decision: usize,
    /// By row of the decision: the legal action that it stands for.
    pub actions: &'a [Option<u8>],
    /// By row of the decision: its logit.
    pub scores: &'a [f32],
    /// The critic's estimate.
    pub value: f32,
}

impl Evaluation<'_> {
    /// The first legal action with the highest score.
    pub fn best(&self) -> Option<usize> {
        let legal = self.actions.iter().zip(self.scores).filter_map(|(action, &score)| Some(((*action)?, score)));
        legal.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(action, _)| action.into())
    }
}

impl<G: Featurize> BatchEvaluator<G> {
    /// For observations of this game.
    pub fn new(game: &G) -> Self {
        let heads = G::HEADS.len();
        let batches = vec![FeatureBatch::default(); heads];
        let outputs = vec![Output::default(); heads];
        Self { parts: game.parts(), batches, outputs, places: Vec::new() }
    }

    /// Forgets the decisions read.
    pub fn clear(&mut self) {
        self.batches.iter_mut().for_each(FeatureBatch::clear);
        self.places.clear();
    }

    /// Adds a decision.
    pub fn read(&mut self, observation: &[f32], mask: &[bool]) {
        let head = G::read(&self.parts, observation, mask, &mut self.batches);
        let batch = &mut self.batches[head];
        debug_assert_eq!(batch.features.len(), batch.actions.len() * G::HEADS[head].inputs, "{}", G::HEADS[head].name);
        self.places.push((head, batch.ends.len()));
        batch.ends.push(batch.actions.len());
    }

    /// An evaluation of each decision, in the order read.
    pub fn evaluate(&mut self, model: &Model) -> impl Iterator<Item = Evaluation<'_>> + use<'_, G> {
        for ((network, batch), output) in model.networks().iter().zip(&self.batches).zip(&mut self.outputs) {
            network.run(batch, output);
        }
        self.places.iter().map(|&(head, decision)| {
            let batch = &self.batches[head];
            let output = &self.outputs[head];
            let actions = &batch.actions[batch.rows(decision)];
            let scores = &output.scores[batch.rows(decision)];
            Evaluation { head, batch, decision, actions, scores, value: output.values[decision] }
        })
    }
}
