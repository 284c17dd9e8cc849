//! One step of a shard, which is a run of a batch's games that one thread steps together.

use fearless_simd::{Level, dispatch};
use itertools::izip;
use rayon::ThreadPool;
use salad_agents::internal::{Tensor, TensorWriter};
use salad_agents::{Agent, Playable};
use salad_base::Result;
use salad_engine::{Encoded, Move};

use super::Outputs;
use super::advance::advance;
use super::episode::{Autoreset, Episode, Slot, Terms, prefetch_after};

/// Which threads step the shards.
#[derive(Clone, Copy)]
pub(super) enum Threads<'a> {
    /// Only the calling thread. Rayon is not touched, since its global threads do not survive a fork in Python.
    Caller,
    Given(&'a ThreadPool),
    /// The rayon pool that the calling thread belongs to, or else the global pool.
    Current,
}

impl<'a> Threads<'a> {
    pub(super) fn of(pool: Option<&'a ThreadPool>) -> Self {
        pool.map_or(Self::Caller, Self::Given)
    }

    pub(super) fn count(self) -> usize {
        match self {
            Self::Caller => 1,
            Self::Given(pool) => pool.current_num_threads(),
            Self::Current => rayon::current_num_threads(),
        }
    }
}

/// The agent and the scratch space that one shard has to itself.
pub(super) struct ShardTools<G: Encoded> {
    pub(super) opponent: Option<Box<dyn Agent<G>>>,
    /// One for each array of [`Outputs::tensors`].
    pub(super) writers: Vec<WriteTensor<G>>,
}

/// Writes one tensor's rows for a whole shard.
type WriteTensor<G> = Box<dyn FnMut(&G, &[Episode<G>], &mut [f32]) + Send>;

pub(super) fn tensor_writer<G: Playable>(game: &G, tensor: Tensor) -> WriteTensor<G> {
    let mut writer = TensorWriter::new(game, tensor);
    Box::new(move |game, episodes, rows| {
        let size = rows.len() / episodes.len();
        dispatch!(Level::new(), _ => {
            for (index, (episode, row)) in episodes.iter().zip(rows.chunks_exact_mut(size)).enumerate() {
                prefetch_after(episodes, index);
                writer.write(episode.game(game), &episode.state, episode.viewer(game), row);
            }
        });
    })
}

/// What is done to a game in which the caller makes no move, such as a restart. It gets the game's number.
pub(super) type GameChange<'a, G> = dyn Fn(&Terms<G>, usize, &mut Episode<G>, &mut Slot<G>) -> Result<()> + Sync + 'a;

/// Some consecutive games of a batch, and their rows of the outputs.
pub(super) struct GameShard<'a, 'o, G: Encoded> {
    pub(super) terms: &'a Terms<G>,
    /// The number in the batch of the first of these games.
    pub(super) first: usize,
    pub(super) episodes: &'a mut [Episode<G>],
    pub(super) slots: &'a mut [Slot<G>],
    /// The caller's move in each game, already checked.
    pub(super) moves: &'a mut [Option<Move>],
    /// At least one for each shard that these games will be cut into.
    pub(super) tools: &'a mut [ShardTools<G>],
    pub(super) rows: Outputs<'o>,
}

impl<G: Encoded> GameShard<'_, '_, G> {
    /// Cuts these games into shards of `size` games, and does `work` on each. It halves them again and again, because
    /// a list of the shards would allocate.
    pub(super) fn spread(
        mut self,
        size: usize,
        threads: Threads<'_>,
        work: &(impl Fn(&mut Self) -> Result<()> + Sync),
    ) -> Result<()> {
        let shards = self.episodes.len().div_ceil(size) / 2;
        if shards == 0 {
            return work(&mut self);
        }
        let games = shards * size;
        let front = Self {
            terms: self.terms,
            first: self.first,
            episodes: self.episodes.split_off_mut(..games).unwrap_or_default(),
            slots: self.slots.split_off_mut(..games).unwrap_or_default(),
            moves: self.moves.split_off_mut(..games).unwrap_or_default(),
            tools: self.tools.split_off_mut(..shards).unwrap_or_default(),
            rows: self.rows.take_first(games),
        };
        self.first += games;
        let half = |half: Self| move || half.spread(size, Threads::Current, work);
        let (front, back) = match threads {
            Threads::Caller => (front.spread(size, threads, work), self.spread(size, threads, work)),
            Threads::Given(pool) => pool.join(half(front), half(self)),
            Threads::Current => rayon::join(half(front), half(self)),
        };
        front.and(back)
    }

    /// Makes the caller's moves, plays on until every game is over or waits for the caller, and writes the outputs.
    /// With no `change`, the games have been played on already, and only the outputs remain.
    pub(super) fn step(&mut self, change: Option<&GameChange<'_, G>>) -> Result<()> {
        dispatch!(Level::new(), _ => {
            if let Some(change) = change {
                self.begin(change)?;
                self.play_on()?;
            }
            self.observe();
            Ok(())
        })
    }

    /// Makes the caller's move in each game that has one, and applies `change` to the other games.
    #[inline(always)]
    pub(super) fn begin(&mut self, change: &GameChange<'_, G>) -> Result<()> {
        let terms = self.terms;
        self.rows.clear_results();
        for (game, episode, slot, step) in izip!(self.first.., &mut *self.episodes, &mut *self.slots, &*self.moves) {
            match *step {
                Some(step) if terms.keeps_history => terms.play_and_note(episode, slot, step),
                Some(step) => {
                    episode.play(&terms.game, step);
                    episode.begun = true;
                }
                None => change(terms, game, episode, slot)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn play_on(&mut self) -> Result<()> {
        let Self { terms, episodes, slots, tools, rows, .. } = self;
        let replaces = terms.autoreset == Autoreset::SameStep;
        let mut first = 0;
        while first < episodes.len() {
            // Games advance together only if they share their rules, so under random rules they go one at a time.
            let drawn = episodes[first].drawn.clone();
            let last = if drawn.is_some() { first } else { episodes.len() - 1 };
            let game = drawn.as_deref().unwrap_or(&terms.game);
            let mut has_new_rules = false;
            advance(game, &mut episodes[first..=last], tools[0].opponent.as_mut(), |episode, index| {
                if replaces {
                    terms.replace(episode, &mut slots[first + index], first + index, rows);
                    has_new_rules = drawn.is_some();
                }
                replaces && !has_new_rules
            })?;
            if !has_new_rules {
                first = last + 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn observe(&mut self) {
        let Self { terms, episodes, tools, rows, .. } = self;
        let game = &terms.game;
        let actions = game.actions();
        let size = rows.observations.len() / episodes.len();
        for index in 0..episodes.len() {
            if size > 0 {
                prefetch_after(episodes, index);
            }
            let episode = &mut episodes[index];
            // The row of a new episode keeps the last rewards of the episode that it replaced.
            if episode.begun {
                terms.pay(episode, index, rows.rewards);
            }
            let view = episode.view(game);
            if size > 0 {
                G::encode(view, &mut rows.observations[index * size..][..size]);
            }
            G::mask(view, &mut rows.masks[index * actions..][..actions]);
            rows.seats[index] = view.seat().index() as u8;
            if episode.turn(game).is_none() {
                rows.done[index] = true;
            }
        }
        for (write, tensor) in tools[0].writers.iter_mut().zip(&mut rows.tensors) {
            write(game, episodes, tensor);
        }
    }
}
