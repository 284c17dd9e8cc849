//! The games behind Python's environments. Each has a seed of its own, and can be started apart from the others.

mod outputs;
mod pool;
mod slot;

use fearless_simd::{Level, dispatch};
use itertools::izip;
use rayon::ThreadPool;
use rayon::prelude::*;
use salad_agents::internal::{Tensor, TensorWriter};
use salad_agents::{Agent, BATCH, Playable};
use salad_base::{Error, Result, Subject, require};
use salad_engine::food::Knowledge;
use salad_engine::{Move, Seat};

pub use self::outputs::Outputs;
pub use self::pool::Opponent;
use self::pool::Pool;
use self::slot::{Shared, Slot};
use super::advance::{MAX_SHARD, advance};
use super::episode::Episode;
use super::{check_count, legal_actions};

/// When a finished game is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Autoreset {
    /// In the step that ends it.
    SameStep,
    /// By the step after, whose action is not made.
    NextStep,
    /// Only by a reset.
    Disabled,
}

/// How a batch is set up.
pub struct BatchOptions<G: Playable> {
    /// How many games it has.
    pub games: usize,
    /// How many threads will step it.
    pub threads: usize,
    /// What the seats know about food.
    pub knowledge: Knowledge,
    /// With none, the caller plays every seat.
    pub opponents: Vec<Opponent<G>>,
    /// What each step writes.
    pub tensors: Vec<Tensor>,
    /// Whether the only reward is a seat's share of the win.
    pub rewards_win: bool,
    /// When a finished game is replaced.
    pub autoreset: Autoreset,
    /// Whether the first legal action stands in for an illegal one.
    pub forgives: bool,
}

/// A game's seed and deal, and the actions that bring it back to where it stands.
pub type History = (u64, u64, Vec<u8>);

/// Games of one kind, each over or waiting for the caller.
pub struct Batch<G: Playable> {
    shared: Shared<G>,
    episodes: Vec<Episode<G>>,
    slots: Vec<Slot<G>>,
    /// One for each shard.
    workers: Vec<Worker<G>>,
    shard: usize,
    /// Unless one built-in agent is the only opponent, or there is none.
    pool: Option<Pool<G>>,
    autoreset: Autoreset,
    forgives: bool,
    started: bool,
}

struct Worker<G: Playable> {
    opponent: Option<Box<dyn Agent<G>>>,
    writers: Vec<TensorWriter<G>>,
}

impl<G: Playable> Batch<G> {
    /// Games that still need a reset. `game` must be in encoding 2, as the arrays are.
    pub fn new(game: G, options: BatchOptions<G>) -> Result<Self> {
        let BatchOptions { games, threads, knowledge, opponents, tensors, rewards_win, autoreset, forgives } = options;
        check_count(games)?;
        require!(!rewards_win || game.players() > 1, "{} has no wins to reward", G::NAME);
        let (sole, pool) = match &opponents[..] {
            [] => (None, None),
            [sole] if !sole.takes_all => (Some(sole), None),
            _ => (None, Some(Pool::new(&game, &opponents, threads))),
        };
        // The more games a shard has, the more of them stand at the same point.
        let in_step = sole.is_some_and(|sole| (sole.build)(&game).decides_in_step());
        let shard = if in_step { games.div_ceil(threads).clamp(BATCH, MAX_SHARD) } else { BATCH };
        let worker = |_| Worker {
            opponent: sole.map(|sole| (sole.build)(&game)),
            writers: tensors.iter().map(|&tensor| TensorWriter::new(&game, tensor)).collect(),
        };
        Ok(Self {
            episodes: (0..games).map(|_| Episode::start(&game, knowledge, 0, 0)).collect(),
            slots: (0..games).map(|_| Slot::default()).collect(),
            workers: (0..games.div_ceil(shard)).map(worker).collect(),
            shared: Shared { game, knowledge, rewards_win, opposed: !opponents.is_empty() },
            shard,
            pool,
            autoreset,
            forgives,
            started: false,
        })
    }

    /// The game that is played.
    pub fn game(&self) -> &G {
        &self.shared.game
    }

    /// A game's state, and the seat that the caller sees it from. With `ended`, those of the episode that the last
    /// step replaced.
    pub fn position(&self, game: usize, ended: bool) -> Result<(&G::State, Seat)> {
        self.check_started()?;
        let episode =
            if ended { self.slots.get(game).and_then(|slot| slot.ended.as_deref()) } else { self.episodes.get(game) };
        let episode = episode.ok_or_else(|| Error::bad_input(format!("there is no game {game}")))?;
        Ok((&episode.state, self.shared.viewer(episode)))
    }

    /// What [`restore`](Self::restore) needs, once there has been a reset.
    pub fn history(&self) -> Option<Vec<History>> {
        let of_game = |(episode, slot): (&Episode<G>, &Slot<G>)| (slot.seed, episode.deal, slot.actions.clone());
        self.started.then(|| self.episodes.iter().zip(&self.slots).map(of_game).collect())
    }

    /// Starts the `chosen` games: each at a seed and a deal, or else at its next episode.
    pub fn reset(
        &mut self,
        chosen: &[bool],
        starts: &[Option<(u64, u64)>],
        outputs: Outputs<'_>,
        threads: Option<&ThreadPool>,
    ) -> Result<()> {
        require!([chosen.len(), starts.len()] == [self.slots.len(); 2], "a reset needs an entry for each game");
        if chosen.contains(&false) {
            self.check_started()?;
        }
        self.run(outputs, threads, &[], &|shared, game, episode, slot| {
            if chosen[game] {
                shared.restart(episode, slot, starts[game]);
            }
            Ok(())
        })
    }

    /// Puts every game back where it stood.
    pub fn restore(
        &mut self,
        history: &[History],
        mut outputs: Outputs<'_>,
        threads: Option<&ThreadPool>,
    ) -> Result<()> {
        require!(history.len() == self.slots.len(), "the history is not of these games");
        let pooled = self.pool.is_some();
        self.run(outputs.without_tensors(), threads, &[], &|shared, game, episode, slot| {
            let (seed, deal, actions) = &history[game];
            shared.restart(episode, slot, Some((*seed, *deal)));
            // A pool's policies may not repeat their moves, so the history has those too.
            actions.iter().filter(|_| pooled).try_for_each(|&action| {
                pool::play_forced(&shared.game, episode);
                shared.replay(episode, slot, action)
            })
        })?;
        for turn in (0..history.iter().map(|(.., actions)| actions.len()).max().unwrap_or(0)).filter(|_| !pooled) {
            self.run(outputs.without_tensors(), threads, &[], &|shared, game, episode, slot| {
                history[game].2.get(turn).map_or(Ok(()), |&action| shared.replay(episode, slot, action))
            })?;
        }
        self.run(outputs, threads, &[], &|_, _, _, _| Ok(()))
    }

    /// Makes one action in each game. An illegal one is an error that lists the legal ones, and changes nothing.
    pub fn step(&mut self, actions: &[i64], outputs: Outputs<'_>, threads: Option<&ThreadPool>) -> Result<()> {
        self.check_started()?;
        require!(
            actions.len() == self.slots.len(),
            "there are {} games, but {} actions",
            self.slots.len(),
            actions.len()
        );
        let mut moves = Vec::with_capacity(actions.len());
        for (game, &action) in actions.iter().enumerate() {
            moves.push(self.move_of(game, action)?);
        }
        self.run(outputs, threads, &moves, &|shared, _, episode, slot| {
            shared.restart(episode, slot, None);
            Ok(())
        })
    }

    fn check_started(&self) -> Result<()> {
        if self.started { Ok(()) } else { Err(Error::failure("the environment needs a reset first")) }
    }

    /// `None` for a game that this step replaces.
    #[inline(always)]
    fn move_of(&self, game: usize, action: i64) -> Result<Option<Move>> {
        let view = self.episodes[game].view(&self.shared.game);
        match usize::try_from(action).ok().and_then(|action| G::move_of(view, action)) {
            Some(step) => Ok(Some(step)),
            None => self.instead_of(game, action),
        }
    }

    #[cold]
    fn instead_of(&self, game: usize, action: i64) -> Result<Option<Move>> {
        let episode = &self.episodes[game];
        let view = episode.view(&self.shared.game);
        let (which, within) = match self.slots.len() {
            1 => ("the game".to_owned(), String::new()),
            _ => (format!("game {game}"), format!(" in game {game}")),
        };
        match view.legal().iter().next() {
            None if self.autoreset == Autoreset::NextStep => Ok(None),
            None => Err(Error::failure(format!("{which} is over; reset the environment"))),
            Some(first) if self.forgives => Ok(Some(first)),
            Some(_) => {
                let legal = legal_actions(view, &episode.state);
                let message = format!("action {action}{within} is not legal; the legal ones are {legal}");
                Err(Error::bad_input(message).about(Subject::Move))
            }
        }
    }

    /// Makes each game's move, or does `otherwise` to it. Then plays on until each waits for the caller, and writes
    /// the outputs.
    fn run(
        &mut self,
        mut outputs: Outputs<'_>,
        threads: Option<&ThreadPool>,
        moves: &[Option<Move>],
        otherwise: &Change<'_, G>,
    ) -> Result<()> {
        let Self { shared, episodes, slots, workers, shard, pool, autoreset, started, .. } = self;
        let (shared, shard) = (&*shared, *shard);
        outputs.check(&shared.game, slots.len(), &workers[0].writers)?;
        // An opponent that fails leaves its games half moved.
        *started = false;
        outputs.rewards.fill(0.0);
        outputs.done.fill(false);
        let replaces = *autoreset == Autoreset::SameStep;
        if let Some(pool) = pool {
            begin(shared, 0, episodes, slots, moves, otherwise)?;
            pool.play(shared, episodes, slots, threads)?;
            for (game, episode, slot) in izip!(0.., &mut *episodes, &mut *slots) {
                if replaces && shared.game.turn(&episode.state).is_none() {
                    shared.replace(episode, slot, game, &mut outputs);
                }
            }
            pool.play(shared, episodes, slots, threads)?;
        }
        let pooled = pool.is_some();
        let shards = izip!(
            (0..).step_by(shard),
            episodes.chunks_mut(shard),
            slots.chunks_mut(shard),
            workers,
            outputs.split(shard)
        );
        spread(threads, shards.collect(), |(start, episodes, slots, worker, mut rows)| {
            dispatch!(Level::new(), _ => {
                if !pooled {
                    begin(shared, start, episodes, slots, moves, otherwise)?;
                    advance(&shared.game, episodes, worker.opponent.as_mut(), |episode, game| {
                        if replaces {
                            shared.replace(episode, &mut slots[game], game, &mut rows);
                        }
                        replaces
                    })?;
                }
                shared.observe(episodes, &mut worker.writers, &mut rows);
                Ok(())
            })
        })?;
        *started = true;
        Ok(())
    }
}

/// What is done to a game, by its number.
type Change<'a, G> = dyn Fn(&Shared<G>, usize, &mut Episode<G>, &mut Slot<G>) -> Result<()> + Sync + 'a;

/// The first part of a run, for the games from `start` on.
#[inline(always)]
fn begin<G: Playable>(
    shared: &Shared<G>,
    start: usize,
    episodes: &mut [Episode<G>],
    slots: &mut [Slot<G>],
    moves: &[Option<Move>],
    otherwise: &Change<'_, G>,
) -> Result<()> {
    for (game, episode, slot) in izip!(start.., episodes, slots) {
        match moves.get(game) {
            Some(&Some(step)) => shared.play(episode, slot, step),
            _ => otherwise(shared, game, episode, slot)?,
        }
    }
    Ok(())
}

/// Shares the work among the threads. Without any, it stays on the caller's.
fn spread<T: Send>(threads: Option<&ThreadPool>, items: Vec<T>, work: impl Fn(T) -> Result<()> + Sync) -> Result<()> {
    match threads.filter(|_| items.len() > 1) {
        Some(threads) => threads.install(|| items.into_par_iter().try_for_each(&work)),
        None => items.into_iter().try_for_each(work),
    }
}
