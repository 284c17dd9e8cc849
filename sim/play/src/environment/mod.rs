//! Thousands of games for a learner to step together, on rayon, into arrays that the caller owns.

mod advance;
mod arrays;
pub mod batch;
mod episode;
mod shard;

use itertools::Itertools;
use rayon::prelude::*;
use salad_agents::{Agent, BATCH};
use salad_base::text::grouped;
use salad_base::{Error, Subject, require};
use salad_engine::food::Knowledge;
use salad_engine::{Encoded, Move, View};

use self::advance::MAX_SHARD;
use self::arrays::Shape;
pub use self::arrays::{Arrays, ArraysMut};
use self::episode::{Episode, Setup};
use self::shard::Shard;

/// About 2 GB of states.
const MAX_GAMES: usize = 1 << 20;

/// Games of one kind, each waiting for the caller's next action.
///
/// An episode is a whole game, and a finished one is replaced at once. After its first decision, an episode's
/// forced moves are made for the caller. Nothing depends on the number of threads, and a step does not allocate.
pub struct Environment<G: Encoded> {
    setup: Setup<G>,
    shape: Shape,
    /// Empty until the first reset.
    episodes: Vec<Episode<G>>,
    /// The caller's, once they have been checked.
    moves: Vec<Move>,
    /// A copy for each shard that there could be.
    opponents: Vec<Option<Box<dyn Agent<G>>>>,
    started: bool,
}

impl<G: Encoded> Environment<G> {
    /// `games` games in which the caller plays every seat.
    pub fn new(game: G, games: usize) -> Result<Self, Error> {
        check_count(games)?;
        let shape = Shape { games, players: game.players(), size: game.observation_size(), actions: game.actions() };
        Ok(Self {
            setup: Setup { game, knowledge: Knowledge::default(), seed: 0, games: games as u64 },
            shape,
            episodes: Vec::with_capacity(games),
            moves: vec![Move::default(); games],
            opponents: (0..games.div_ceil(BATCH)).map(|_| None).collect(),
            started: false,
        })
    }

    /// Leaves the caller one seat in each game, drawn with its deal, and gives the others to this agent.
    pub fn against<A: Agent<G> + 'static>(mut self, build: impl Fn(&G) -> A) -> Self {
        self.opponents.fill_with(|| Some(Box::new(build(&self.setup.game))));
        Self { started: false, ..self }
    }

    /// What every seat knows about food. By default, `people`.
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
        Some(self.episodes.get(game).filter(|_| self.started)?.view(&self.setup.game))
    }

    /// Arrays of the right shapes, for a caller that has none.
    pub fn arrays(&self) -> Arrays {
        Arrays::zeros(self.shape)
    }

    /// Starts every game afresh. Episode `e` of game `g` is deal `e * games + g` of a run with this seed.
    pub fn reset(&mut self, seed: u64, arrays: ArraysMut<'_>) -> Result<(), Error> {
        arrays.check(self.shape)?;
        self.setup.seed = seed;
        let episodes = spread(0..self.shape.games).map(|game| Episode::new(&self.setup, game as u64));
        episodes.collect_into_vec(&mut self.episodes);
        self.each_shard(arrays, |shard| shard.start())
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
        arrays.check(self.shape)?;
        let games = (self.episodes.par_chunks(BATCH), actions.par_chunks(BATCH), self.moves.par_chunks_mut(BATCH));
        let refusal = spread(games).enumerate().find_map_first(|(batch, (episodes, actions, moves))| {
            for (game, ((episode, &action), step)) in (batch * BATCH..).zip(episodes.iter().zip(actions).zip(moves)) {
                let view = episode.view(&self.setup.game);
                let Some(legal) = G::move_of(view, action) else { return Some(illegal(view, action, game)) };
                *step = legal;
            }
            None
        });
        refusal.map_or(Ok(()), Err)?;
        self.each_shard(arrays, |shard| shard.step())
    }

    /// Shares the games among the threads.
    fn each_shard(
        &mut self,
        arrays: ArraysMut<'_>,
        work: impl Fn(Shard<'_, G>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        // The more games a shard has, the more of them stand at the same point.
        let in_step = self.opponents[0].as_ref().is_some_and(Agent::decides_in_step);
        let batches = if in_step { self.opponents.len().div_ceil(rayon::current_num_threads()) } else { 1 };
        let setup = &self.setup;
        let size = MAX_SHARD.min(batches * BATCH);
        let opponents = self.opponents.par_chunks_mut(size / BATCH);
        let shards = (self.episodes.par_chunks_mut(size), self.moves.par_chunks(size), opponents, arrays.split(size));
        let done = spread(shards).try_for_each(|(episodes, moves, opponents, rows)| {
            work(Shard { setup, episodes, moves, opponent: opponents[0].as_mut(), rows })
        });
        // An opponent that fails leaves its games half moved.
        self.started = done.is_ok();
        done
    }
}

fn check_count(games: usize) -> Result<(), Error> {
    require!(
        (1..=MAX_GAMES).contains(&games),
        "an environment has 1 to {} games, not {games}",
        grouped(MAX_GAMES as u64)
    );
    Ok(())
}

/// Where rayon has one thread, the work stays on the caller's.
fn spread<I: IntoParallelIterator<Iter: IndexedParallelIterator>>(
    work: I,
) -> impl IndexedParallelIterator<Item = I::Item> {
    work.into_par_iter().with_min_len(if rayon::current_num_threads() == 1 { usize::MAX } else { 1 })
}

/// Each with the name of its move, for a message. `view` is of `state`.
pub(crate) fn legal_actions<G: Encoded>(view: View<'_, G>, state: &G::State) -> String {
    let name = |step| view.game().move_name(state, step).unwrap_or_default();
    view.legal().iter().map(|step| format!("{} ({})", G::action(view, step), name(step))).join(", ")
}

#[cold]
fn illegal<G: Encoded>(view: View<'_, G>, action: usize, game: usize) -> Error {
    let legal: Vec<usize> = view.legal().iter().map(|step| G::action(view, step)).collect();
    Error::bad_input(format!("action {action} is not legal in game {game}; the legal ones are {legal:?}"))
        .about(Subject::Move)
}
