//! Thousands of games for a learner to step together, on rayon, into arrays that the caller owns.
//!
//! ```
//! use salad::engine::tricks::{Rules, Tricks};
//! use salad::environment::Environment;
//!
//! let mut games = Environment::new(Tricks::new(&Rules::default(), 4)?, 256)?;
//! let mut arrays = games.arrays();
//! games.reset(7, arrays.view_mut())?;
//! for _ in 0..500 {
//!     let first_legal = arrays.masks.rows().into_iter().map(|mask| mask.iter().take_while(|legal| !**legal).count());
//!     games.step(&first_legal.collect::<Vec<_>>(), arrays.view_mut())?;
//! }
//! assert!(arrays.rewards.iter().any(|&reward| reward < 0.0));
//! # Ok::<(), salad::Error>(())
//! ```

mod arrays;
mod shard;

use rayon::prelude::*;
use salad_agents::{Agent, BATCH};
use salad_engine::food::Knowledge;
use salad_engine::{Encoded, View};

use self::arrays::Shape;
pub use self::arrays::{Arrays, ArraysMut};
use self::shard::{Setup, Shard};
use crate::Error;
use crate::error::require;
use crate::text::grouped;

/// About 2 GB of states.
const MAX_GAMES: usize = 1 << 20;

/// Games of one kind, each waiting for the caller's next action.
///
/// An episode is a whole game, and a finished one is replaced at once. After its first decision, an episode's
/// forced moves are made for the caller. Nothing depends on the number of threads, and a step does not allocate.
pub struct Environment<G: Encoded> {
    setup: Setup<G>,
    shape: Shape,
    shards: Vec<Shard<G>>,
    started: bool,
}

impl<G: Encoded> Environment<G> {
    /// `games` games in which the caller plays every seat.
    pub fn new(game: G, games: usize) -> Result<Self, Error> {
        require!(
            (1..=MAX_GAMES).contains(&games),
            "an environment has 1 to {} games, not {games}",
            grouped(MAX_GAMES as u64)
        );
        let shape = Shape { games, players: game.players(), size: game.observation_size(), actions: G::ACTIONS };
        let shards = (0..games).step_by(BATCH).map(|first| Shard::new(first..games.min(first + BATCH))).collect();
        Ok(Self {
            setup: Setup { game, knowledge: Knowledge::default(), seed: 0, games: games as u64 },
            shape,
            shards,
            started: false,
        })
    }

    /// Leaves the caller one seat in each game, drawn with its deal, and gives the others to this agent.
    pub fn against<A: Agent<G> + 'static>(mut self, build: impl Fn(&G) -> A) -> Self {
        self.shards.iter_mut().for_each(|shard| shard.opponent = Some(Box::new(build(&self.setup.game))));
        Self { started: false, ..self }
    }

    /// What every seat knows about food. By default, `casual`.
    pub fn knowledge(mut self, knowledge: Knowledge) -> Self {
        self.setup.knowledge = knowledge;
        Self { started: false, ..self }
    }

    /// The game that is played.
    pub fn game(&self) -> &G {
        &self.setup.game
    }

    /// What the seat to move knows in one of the games. `None` past the last game, and before a reset.
    pub fn view(&self, game: usize) -> Option<View<'_, G>> {
        self.shards.get(game / BATCH).filter(|_| self.started)?.view(&self.setup.game, game % BATCH)
    }

    /// Arrays of the right shapes, for a caller that has none.
    pub fn arrays(&self) -> Arrays {
        Arrays::zeros(self.shape)
    }

    /// Starts every game afresh. Episode `e` of game `g` is deal `e * games + g` of a run with this seed.
    pub fn reset(&mut self, seed: u64, arrays: ArraysMut<'_>) -> Result<(), Error> {
        self.restore(seed, &[], arrays)
    }

    /// Puts each game back at an episode of this seed, after the caller's actions so far in that episode. Games
    /// past the end of `history` start afresh.
    #[doc(hidden)]
    pub fn restore(&mut self, seed: u64, history: &[(u64, Vec<u8>)], arrays: ArraysMut<'_>) -> Result<(), Error> {
        let rows = arrays.split(self.shape)?;
        self.setup.seed = seed;
        let (setup, shards) = (&self.setup, self.shards.par_iter_mut());
        let started = shards.zip(rows).try_for_each(|(shard, rows)| shard.restore(setup, history, rows));
        self.started = started.is_ok();
        started
    }

    /// Makes one action in each game, for the seat that the last call put in `seats`.
    ///
    /// An illegal action is an error that lists the legal ones, and changes nothing.
    pub fn step(&mut self, actions: &[usize], arrays: ArraysMut<'_>) -> Result<(), Error> {
        require!(self.started, "the environment needs a reset before it can step");
        require!(
            actions.len() == self.shape.games,
            "there are {} games, but {} actions",
            self.shape.games,
            actions.len()
        );
        let (rows, setup) = (arrays.split(self.shape)?, &self.setup);
        let refusal = self
            .shards
            .par_iter_mut()
            .zip(actions.par_chunks(BATCH))
            .find_map_first(|(shard, actions)| shard.accept(setup, actions).err());
        refusal.map_or(Ok(()), Err)?;
        // An opponent that fails leaves its games half moved.
        let stepped = self.shards.par_iter_mut().zip(rows).try_for_each(|(shard, rows)| shard.step(setup, rows));
        self.started = stepped.is_ok();
        stepped
    }
}
