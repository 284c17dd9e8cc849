//! Turns a batch of views into a score for every legal action. The agent and the trainer share this code.
//!
//! Each choice in a decision becomes a row of features. A model scores the rows with a **head**, which is its network
//! for that kind of decision.

use salad_engine::{Move, View};

use super::features::Series;
use super::network::Output;
use super::packed::Scratch;
use super::{FeatureBatch, Featurize, Groups, Model};

/// Gathers many decisions, and then runs each head once on all the decisions of its kind.
pub struct BatchEvaluator<G: Featurize> {
    prepared: G::Prepared,
    /// One batch and one output for each head.
    batches: Vec<FeatureBatch>,
    outputs: Vec<Output>,
    scratch: Scratch,
    /// For each decision that has been read: its head, its position in that head's batch, and whether it repeats rows.
    places: Vec<(usize, usize, bool)>,
}

/// What the model made of one decision.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation<'a> {
    /// The position of the head that scored the decision.
    pub head: usize,
    /// That head's batch.
    pub batch: &'a FeatureBatch,
    /// The decision's place in the batch.
    pub decision: usize,
    /// For each of the decision's rows, the legal action that it stands for, if any.
    pub actions: &'a [Option<u8>],
    /// Each row's score, which is a logit: the softmax of the legal rows' scores gives the chance of each action.
    pub scores: &'a [f32],
    /// The network's estimate of the reward still to come, which only training uses.
    pub value: f32,
    /// Whether the rows, and so the scores and the value, are those of the seat's previous decision. Only the `actions`
    /// differ. That is so for each card after the first that a seat passes on before a hand of `tricks`.
    pub repeats: bool,
}

impl Evaluation<'_> {
    /// The first legal action with the highest score.
    pub fn best(&self) -> Option<usize> {
        let legal = self.actions.iter().zip(self.scores).filter_map(|(action, &score)| Some(((*action)?, score)));
        legal.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(action, _)| action.into())
    }
}

impl<G: Featurize> BatchEvaluator<G> {
    /// An evaluator for this game, and for any model that reads the same groups of features as this one.
    pub fn new(game: &G, model: &Model) -> Self {
        Self::of_groups(game, &model.groups::<G>())
    }

    pub(super) fn of_groups(game: &G, groups: &Groups) -> Self {
        Self {
            prepared: game.prepare(groups),
            batches: vec![FeatureBatch::default(); groups.heads()],
            outputs: vec![Output::default(); groups.heads()],
            scratch: Scratch::default(),
            places: Vec::new(),
        }
    }

    /// Forgets the decisions read.
    pub fn clear(&mut self) {
        self.batches.iter_mut().for_each(FeatureBatch::clear);
        self.places.clear();
    }

    /// The move of a decision that cannot matter, such as a forced one. Such a decision need not be read.
    pub fn settled(&self, view: View<'_, G>) -> Option<Move> {
        view.legal().forced().or_else(|| G::indifferent(view, &self.prepared))
    }

    /// The action of the row that stands for the legal move `step`. Moves that are equally good may share a row.
    pub fn row_action(&self, view: View<'_, G>, step: Move) -> u8 {
        G::action(view, G::stand_in(view, &self.prepared, step)) as u8
    }

    pub(super) fn series(&self, view: View<'_, G>) -> Option<Series> {
        G::series(view, &self.prepared)
    }

    /// Adds a decision.
    pub fn read(&mut self, view: View<'_, G>) {
        let repeats = self.series(view).is_some_and(|series| !series.is_first);
        let head = G::write_rows(view, &mut self.prepared, &mut self.batches);
        let batch = &mut self.batches[head];
        self.places.push((head, batch.ends.len(), repeats));
        batch.ends.push(batch.actions.len());
    }

    /// The head of the first decision that was read, and the batch that holds its rows.
    pub(super) fn first_read(&self) -> (usize, &FeatureBatch) {
        let head = self.places[0].0;
        (head, &self.batches[head])
    }

    /// An evaluation of each decision, in the order read.
    pub fn evaluate(&mut self, model: &Model) -> impl Iterator<Item = Evaluation<'_>> + use<'_, G> {
        for (head, (batch, output)) in self.batches.iter().zip(&mut self.outputs).enumerate() {
            model.run(head, batch, &mut self.scratch, output);
        }
        self.places.iter().map(|&(head, decision, repeats)| {
            let batch = &self.batches[head];
            let output = &self.outputs[head];
            let actions = &batch.actions[batch.rows(decision)];
            let scores = &output.scores[batch.rows(decision)];
            Evaluation { head, batch, decision, actions, scores, value: output.values[decision], repeats }
        })
    }
}
