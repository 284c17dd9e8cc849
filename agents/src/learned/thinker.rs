//! From a batch of observations to a score for every legal action. The agent and the trainer share it.

use super::network::Output;
use super::{Model, Readable, Sheet};

/// Gathers decisions, and runs each head once on all of its own.
pub struct Thinker<G: Readable> {
    parts: G::Parts,
    /// By head.
    sheets: Vec<Sheet>,
    outputs: Vec<Output>,
    /// For each decision read: its head, and its place in that head's sheet.
    places: Vec<(usize, usize)>,
}

/// What the model made of one decision.
#[derive(Clone, Copy, Debug)]
pub struct Verdict<'a> {
    /// The head that judged it.
    pub head: usize,
    /// That head's sheet.
    pub sheet: &'a Sheet,
    /// The decision's place in the sheet.
    pub decision: usize,
    /// By row of the decision: the legal action that it stands for.
    pub actions: &'a [Option<u8>],
    /// By row of the decision: its logit.
    pub scores: &'a [f32],
    /// The critic's estimate.
    pub value: f32,
}

impl Verdict<'_> {
    /// The first legal action with the highest score.
    pub fn best(&self) -> Option<usize> {
        let legal = self.actions.iter().zip(self.scores).filter_map(|(action, &score)| Some(((*action)?, score)));
        legal.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(action, _)| action.into())
    }
}

impl<G: Readable> Thinker<G> {
    /// For observations of this game.
    pub fn new(game: &G) -> Self {
        let heads = G::HEADS.len();
        let sheets = vec![Sheet::default(); heads];
        let outputs = vec![Output::default(); heads];
        Self { parts: game.parts(), sheets, outputs, places: Vec::new() }
    }

    /// Starts a new batch.
    pub fn clear(&mut self) {
        self.sheets.iter_mut().for_each(Sheet::clear);
        self.places.clear();
    }

    /// Adds a decision to the batch.
    pub fn read(&mut self, observation: &[f32], mask: &[bool]) {
        let head = G::read(&self.parts, observation, mask, &mut self.sheets);
        let sheet = &mut self.sheets[head];
        debug_assert_eq!(sheet.features.len(), sheet.actions.len() * G::HEADS[head].inputs, "{}", G::HEADS[head].name);
        self.places.push((head, sheet.ends.len()));
        sheet.ends.push(sheet.actions.len());
    }

    /// A verdict on each decision, in the order read.
    pub fn think(&mut self, model: &Model) -> impl Iterator<Item = Verdict<'_>> + use<'_, G> {
        for ((network, sheet), output) in model.networks().iter().zip(&self.sheets).zip(&mut self.outputs) {
            network.run(sheet, output);
        }
        self.places.iter().map(|&(head, decision)| {
            let sheet = &self.sheets[head];
            let output = &self.outputs[head];
            let actions = &sheet.actions[sheet.rows(decision)];
            let scores = &output.scores[sheet.rows(decision)];
            Verdict { head, sheet, decision, actions, scores, value: output.values[decision] }
        })
    }
}
