//! Thousands of games that a learning program steps together, with the results written into arrays that it owns.
//!
//! [`Batch`] is the one implementation. [`Environment`] is its public face in Rust, which fixes most of its options
//! and takes `ndarray` arrays. The Python package uses `Batch` directly.
//!
//! Throughout this module the *caller* is the learning program, an *episode* is one whole game, an *action* is a
//! move's number as the caller sees it, and a *shard* is the run of games that one thread steps at a time.

mod advance;
mod arrays;
mod batch;
mod episode;
mod handicaps;
mod mix;
mod outputs;
mod random_rules;
mod shard;

use itertools::Itertools;
use salad_agents::Agent;
use salad_agents::internal::Tensor;
use salad_base::{Error, require};
use salad_engine::food::Knowledge;
use salad_engine::{Encoded, View};

use self::arrays::ArraySizes;
pub use self::arrays::{Arrays, ArraysMut};
pub use self::batch::{Batch, BatchOptions, History};
pub use self::episode::Autoreset;
pub use self::handicaps::{CallerHandicap, Handicaps};
pub use self::mix::Opponent;
pub use self::outputs::Outputs;
pub use self::random_rules::{LEAST_TRAINING_SEED, RandomRules};
use self::shard::Threads;
use crate::games::SimGame;

/// Many games under the same rules, each waiting for the caller's next action.
///
/// An episode is a whole game, and a finished one is replaced at once. A move is forced if it is the only legal one.
/// The environment makes the caller's forced moves, unless one is the caller's first move of an episode. No result
/// depends on the number of threads, and a step does not allocate.
pub struct Environment<G: Encoded> {
    batch: Batch<G>,
    sizes: ArraySizes,
}

impl<G: Encoded> Environment<G> {
    /// An environment of `games` games, in which the caller plays every seat.
    pub fn new(game: G, games: usize) -> Result<Self, Error> {
        let sizes = [games, game.players(), game.observation_size(), game.actions()];
        Ok(Self { batch: Batch::plain(game, games)?, sizes })
    }

    /// Leaves the caller one seat in each game, drawn with the deal, and gives the other seats to this agent.
    pub fn against<A: Agent<G> + 'static>(mut self, build: impl Fn(&G) -> A) -> Self {
        self.batch.set_opponent(&|game| Box::new(build(game)));
        self
    }

    /// Sets what every seat knows about food. The default is `people`.
    pub fn knowledge(mut self, knowledge: Knowledge) -> Self {
        self.batch.set_knowledge(knowledge);
        self
    }

    /// The game that is played.
    pub fn game(&self) -> &G {
        self.batch.game()
    }

    /// What the seat to move knows in one of the games. It is `None` past the last game, and before a reset.
    pub fn view(&self, game: usize) -> Option<View<'_, G>> {
        self.batch.view(game)
    }

    /// New arrays of the right shapes, for a caller that has none.
    pub fn arrays(&self) -> Arrays {
        Arrays::zeros(self.sizes)
    }

    /// Starts every game afresh. Episode `e` of game `g` is deal `e * games + g` of a run with this seed.
    pub fn reset(&mut self, seed: u64, arrays: ArraysMut<'_>) -> Result<(), Error> {
        let mut outputs = arrays.into_outputs(self.sizes)?;
        self.batch.restart_all(seed, outputs.reborrow(), Threads::Current)?;
        // An opponent may have finished a whole episode before the caller's first move. A reset does not report it.
        outputs.clear_results();
        Ok(())
    }

    /// Makes one action in each game, for the seat that the last call put in `seats`.
    ///
    /// An illegal action is an error that lists the legal ones, and changes nothing.
    pub fn step(&mut self, actions: &[usize], arrays: ArraysMut<'_>) -> Result<(), Error> {
        require!(self.view(0).is_some(), "the environment needs a reset before it can step");
        self.batch.step_on(actions, arrays.into_outputs(self.sizes)?, Threads::Current)
    }
}

impl<G: SimGame> Environment<G> {
    /// Starts the total of the caller's seat with `own` points in each game, and the total of every other seat with
    /// `others`. These handicaps count in the scores that observations show, and towards the rule `end_at`, but in no
    /// reward. Call [`against`](Self::against) first.
    ///
    /// Only `tricks` has handicaps, so any other game gives an error.
    pub fn handicaps(mut self, own: i32, others: i32) -> Result<Self, Error> {
        require!(self.batch.is_opposed(), "handicaps are for the caller and its opponent, so call `against` first");
        self.batch.set_handicaps(CallerHandicap::OwnSeat(own), &[(1.0, Some(others))])?;
        Ok(self)
    }
}

/// Refuses an array that cannot be written under the game's rules. The features of older models cannot show the rules
/// that need encoding 3.
pub fn check_tensor<G: Encoded>(game: &G, tensor: Tensor) -> Result<(), Error> {
    if !matches!(tensor, Tensor::Features2 | Tensor::Features1) {
        return Ok(());
    }
    let unseen = game.beyond_encoding_2().join(", ");
    require!(
        unseen.is_empty(),
        "the features of older models cannot show these rules (they set {unseen}); ask for the array \"features\" or \
         \"observation\" instead, which show every rule"
    );
    Ok(())
}

/// Lists the legal actions for an error message, as in "3 (5C), 17 (6D)". `view` must be a view of `state`.
pub fn legal_actions<G: Encoded>(view: View<'_, G>, state: &G::State) -> String {
    let name = |step| view.game().move_name(state, step).unwrap_or_default();
    view.legal().iter().map(|step| format!("{} ({})", G::action(view, step), name(step))).join(", ")
}
