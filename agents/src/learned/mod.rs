//! The agent that plays a trained network, with no need of libtorch.
//!
//! A seat's view is laid out as a row of numbers, called features, for each card, food, gap or objective in play. A
//! small network scores the rows, and the legal row with the best score is the move. Each kind of decision has a
//! network of its own, called a head.

mod batch;
mod error;
mod evaluator;
pub(crate) mod features;
mod groups;
mod layer;
mod migrate;
mod model;
mod network;
mod packed;
mod rankings;
mod rows;
mod tensors;

use std::sync::Arc;

use salad_engine::Move;

pub use self::batch::FeatureBatch;
pub use self::error::{ModelError, ModelErrorKind, check_format};
pub use self::evaluator::{BatchEvaluator, Evaluation};
pub use self::features::Featurize;
pub use self::groups::{Group, Groups};
pub use self::migrate::Format;
pub use self::model::{Model, Origin};
pub use self::network::Network;
use self::rankings::Rankings;
pub use self::tensors::{Tensor, TensorWriter};
use crate::per_game::{Decide, compiled_once};
use crate::{Agent, AgentError, Playable, Turn};

/// Plays a [`Model`]. Its moves do not depend on the size of a batch. A model with integer weights makes the same moves
/// on every CPU, and one of format 1, with floats, on every CPU of one kind.
pub struct Learned<G: Playable> {
    model: Arc<Model>,
    evaluator: BatchEvaluator<G>,
    rankings: Rankings,
    /// The indices of the turns that the network is asked about.
    asked: Vec<usize>,
}

impl<G: Playable> Learned<G> {
    /// A player for this game, if the model was trained for its number of players and its rules.
    pub fn new(game: &G, model: Arc<Model>) -> Result<Self, ModelError> {
        model.check(game)?;
        Ok(Self::unchecked(game, model))
    }

    /// A player that also takes on rules that the model was never trained for. It may play them worse than random.
    pub fn under_any_rules(game: &G, model: Arc<Model>) -> Result<Self, ModelError> {
        model.check_playable(game)?;
        Ok(Self::unchecked(game, model))
    }

    /// A player that skips the checks, for a model that was made for this game, however little it has learned.
    #[doc(hidden)]
    pub fn unchecked(game: &G, model: Arc<Model>) -> Self {
        Self { evaluator: BatchEvaluator::new(game, &model), model, rankings: Rankings::default(), asked: Vec::new() }
    }

    fn choose_all(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.evaluator.clear();
        self.rankings.begin_batch();
        self.asked.clear();
        for (index, (turn, step)) in turns.iter().zip(&mut *moves).enumerate() {
            let view = turn.view();
            let known = self.evaluator.settled(view);
            match known.or_else(|| self.rankings.recall(view, self.evaluator.series(view)?, index)) {
                Some(known) => *step = known,
                None => {
                    self.evaluator.read(view);
                    self.asked.push(index);
                }
            }
        }
        for (&index, evaluation) in self.asked.iter().zip(self.evaluator.evaluate(&self.model)) {
            let best = evaluation.best().and_then(|action| G::move_of(turns[index].view(), action));
            moves[index] = best.ok_or_else(|| AgentError::new(index, "there is no move to make"))?;
            self.rankings.learn(index, &evaluation);
        }
        Ok(())
    }
}

impl<G: Playable> Agent<G> for Learned<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        compiled_once!(Learned::choose_all: Decide<Learned<G>, G>)(self, turns, moves)
    }

    fn move_values(&mut self, turn: &Turn<'_, G>) -> Result<Option<Vec<(Move, f32)>>, AgentError> {
        self.evaluator.clear();
        let view = turn.view();
        self.evaluator.read(view);
        let rows: Vec<_> = view.legal().iter().map(|step| (step, self.evaluator.row_action(view, step))).collect();
        Ok(self.evaluator.evaluate(&self.model).next().map(|evaluation| {
            // The moves come in the order of their rows.
            let scores = evaluation.actions.iter().zip(evaluation.scores);
            let moves_of = |action: Option<u8>| rows.iter().filter(move |&&(_, own)| Some(own) == action);
            scores.flat_map(|(&action, &score)| moves_of(action).map(move |&(step, _)| (step, score))).collect()
        }))
    }
}
