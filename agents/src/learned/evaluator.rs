//! From a batch of views to a score for every legal action. The agent and the trainer share it.

use fearless_simd::Level;
use salad_engine::View;

use super::features::Decision;
use super::network::Output;
use super::packed::Scratch;
use super::{FeatureBatch, Featurize, Format, Model};

/// Gathers decisions, and runs each head once on all of its own.
pub struct BatchEvaluator<G: Featurize> {
    parts: G::Parts,
    /// The version of the observation, and that of the model.
    observed: u32,
    encoding: u32,
    format: Format,
    observation: Vec<f32>,
    mask: Vec<bool>,
    /// By head.
    batches: Vec<FeatureBatch>,
    outputs: Vec<Output>,
    scratch: Scratch,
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
    /// For this game, and models of this one's format and encoding.
    pub fn new(game: &G, model: &Model) -> Self {
        Self::of_format(game, model.format(), model.origin().encoding)
    }

    pub(super) fn of_format(game: &G, format: Format, encoding: u32) -> Self {
        let observed = game.observed();
        Self {
            parts: game.parts(),
            observed,
            encoding,
            format,
            observation: vec![0.0; game.layout_in(observed).iter().map(|(_, length)| length).sum()],
            mask: vec![false; G::ACTIONS_2],
            batches: vec![FeatureBatch::default(); G::HEADS.len()],
            outputs: vec![Output::default(); G::HEADS.len()],
            scratch: Scratch::default(),
            places: Vec::new(),
        }
    }

    /// Forgets the decisions read.
    pub fn clear(&mut self) {
        self.batches.iter_mut().for_each(FeatureBatch::clear);
        self.places.clear();
    }

    /// Adds a decision.
    pub fn read(&mut self, view: View<'_, G>) {
        let direct = match self.format {
            Format::Floats => None,
            format => G::read_view(view, &self.parts, format, self.encoding, &mut self.batches),
        };
        let head = direct.unwrap_or_else(|| self.read_observation(view));
        let batch = &mut self.batches[head];
        self.places.push((head, batch.ends.len()));
        batch.ends.push(batch.actions.len());
    }

    /// The head and the rows of one decision, in place of any others.
    pub(super) fn read_alone(&mut self, view: View<'_, G>) -> (usize, &FeatureBatch) {
        self.clear();
        self.read(view);
        let head = self.places[0].0;
        (head, &self.batches[head])
    }

    fn read_observation(&mut self, view: View<'_, G>) -> usize {
        G::encode_in(self.observed, view, &mut self.observation);
        G::mask(view, &mut self.mask);
        let decision = Decision {
            view,
            parts: &self.parts,
            observation: &self.observation,
            mask: &self.mask,
            format: self.format,
            encoding: self.encoding,
        };
        G::read(decision, &mut self.batches)
    }

    /// An evaluation of each decision, in the order read.
    pub fn evaluate(&mut self, model: &Model) -> impl Iterator<Item = Evaluation<'_>> + use<'_, G> {
        for (head, (batch, output)) in self.batches.iter().zip(&mut self.outputs).enumerate() {
            let network = &model.networks()[head];
            debug_assert_eq!(batch.features.len(), batch.actions.len() * network.inputs, "{}", G::HEADS[head].name);
            match model.packed().get(head) {
                Some(packed) => packed.run(Level::new(), batch, &mut self.scratch, output),
                None => network.run(batch, output),
            }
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
