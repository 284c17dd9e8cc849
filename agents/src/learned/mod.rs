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
pub use self::tensors::{Tensor, TensorWriter};
use crate::per_game::{Decide, compiled_once};
use crate::{Agent, AgentError, Playable, Turn};

/// Plays a [`Model`]. Its moves do not depend on the size of a batch. A model with integer weights makes the same moves
/// on every CPU, and one of format 1, with floats, on every CPU of one kind.
pub struct Learned<G: Playable> {
    model: Arc<Model>,
    evaluator: BatchEvaluator<G>,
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
        Self { evaluator: BatchEvaluator::new(game, &model), model }
    }

    fn choose_all(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.evaluator.clear();
        for turn in turns.iter().filter(|turn| turn.legal().forced().is_none()) {
            self.evaluator.read(turn.view());
        }
        let mut evaluations = self.evaluator.evaluate(&self.model);
        for (index, (turn, step)) in turns.iter().zip(moves).enumerate() {
            let chosen = turn.legal().forced().or_else(|| G::move_of(turn.view(), evaluations.next()?.best()?));
            *step = chosen.ok_or_else(|| AgentError::new(index, "there is no move to make"))?;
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
        self.evaluator.read(turn.view());
        Ok(self.evaluator.evaluate(&self.model).next().map(|evaluation| {
            let rows = evaluation.actions.iter().zip(evaluation.scores);
            rows.filter_map(|(action, &score)| Some((G::move_of(turn.view(), (*action)?.into())?, score))).collect()
        }))
    }
}
