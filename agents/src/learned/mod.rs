//! The agent that plays a trained network, on ndarray alone.
//!
//! An observation is laid out as a row of features for each card, food, gap or objective in play. A small network
//! scores the rows, and the best legal one is the move. Each kind of decision has a network of its own, its head.

mod features;
mod model;
mod network;
mod sheet;
mod thinker;

use std::sync::Arc;

use salad_engine::Move;

pub use self::features::Readable;
pub use self::model::{Model, ModelError, Origin, check_format};
pub use self::network::Network;
pub use self::sheet::Sheet;
pub use self::thinker::{Thinker, Verdict};
use crate::{Agent, AgentError, Playable, Turn};

/// Plays a [`Model`]. On one kind of CPU, its moves are the same in batches of any size.
pub struct Learned<G: Playable> {
    model: Arc<Model>,
    thinker: Thinker<G>,
    observation: Vec<f32>,
    mask: Vec<bool>,
}

impl<G: Playable> Learned<G> {
    /// Rises whenever the agent would play the same model differently.
    #[doc(hidden)]
    pub const VERSION: u32 = 1;

    /// A player for this game, if the model fits it.
    pub fn new(game: &G, model: Arc<Model>) -> Result<Self, ModelError> {
        model.check(game)?;
        Ok(Self::unchecked(game, model))
    }

    /// A player of a model that was made for this game, however little it has learned.
    #[doc(hidden)]
    pub fn unchecked(game: &G, model: Arc<Model>) -> Self {
        let observation = vec![0.0; game.observation_size()];
        let mask = vec![false; G::ACTIONS];
        Self { model, thinker: Thinker::new(game), observation, mask }
    }
}

impl<G: Playable> Agent<G> for Learned<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.thinker.clear();
        for turn in turns.iter().filter(|turn| turn.legal().forced().is_none()) {
            G::encode(turn.view(), &mut self.observation);
            G::mask(turn.view(), &mut self.mask);
            self.thinker.read(&self.observation, &self.mask);
        }
        let mut verdicts = self.thinker.think(&self.model);
        for (index, (turn, step)) in turns.iter().zip(moves).enumerate() {
            let chosen = turn.legal().forced().or_else(|| G::move_of(turn.view(), verdicts.next()?.best()?));
            *step = chosen.ok_or_else(|| AgentError::new(index, "there is no move to make"))?;
        }
        Ok(())
    }
}
