//! A batch: many games, each of which is over or waits for the caller's next action.

use std::fmt::Display;
use std::sync::Arc;

use itertools::izip;
use rayon::ThreadPool;
use rayon::prelude::*;
use salad_agents::internal::{AnyRules, Tensor, TensorWriter};
use salad_agents::{Agent, BATCH, Playable};
use salad_base::text::grouped;
use salad_base::{Error, Result, Subject, require};
use salad_engine::food::Knowledge;
use salad_engine::{Encoded, Move, Seat, View};

use super::advance::MAX_SHARD;
use super::episode::{Autoreset, Episode, Slot, Terms};
use super::mix::{self, Opponent, OpponentMix};
use super::shard::{GameChange, GameShard, ShardTools, Threads, tensor_writer};
use super::{CallerHandicap, Handicaps, Outputs, RandomRules, check_tensor, legal_actions};
use crate::games::SimGame;

/// The most games in a batch. Their states take about 2 GB.
const MAX_GAMES: usize = 1 << 20;

/// How a batch is set up.
pub struct BatchOptions<G: Playable> {
    /// How many games the batch has.
    pub games: usize,
    /// How many threads will step the batch.
    pub threads: usize,
    /// The rule sets, if each episode is to have new rules. The batch's game must then be [`SimGame::widest`].
    pub random_rules: Option<RandomRules<G>>,
    /// What the seats know about food.
    pub knowledge: Knowledge,
    /// The agents for all seats but the caller's. With none, the caller plays every seat.
    pub opponents: Vec<Opponent<G>>,
    /// The handicaps of the caller's seats.
    pub handicap: CallerHandicap,
    /// The arrays that describe a position, such as the observation, which each step writes.
    pub tensors: Vec<Tensor>,
    /// Whether the only reward is a seat's share of the win.
    pub rewards_win: bool,
    /// When a finished game is replaced.
    pub autoreset: Autoreset,
    /// Whether the first legal action stands in for an illegal one.
    pub forgives: bool,
}

/// A game's seed, the number of its deal, and the actions that bring it back to where it stands.
pub type History = (u64, u64, Vec<u8>);

/// Many games, under the same rules or under random ones. Each has a seed of its own, and can be restarted apart from the others.
pub struct Batch<G: Encoded> {
    terms: Terms<G>,
    episodes: Vec<Episode<G>>,
    slots: Vec<Slot<G>>,
    /// The caller's moves in the current step. A game with `None` is changed in some other way, such as a restart.
    moves: Vec<Option<Move>>,
    /// One for each shard that there could be. A shard is the run of games that one thread steps at a time.
    tools: Vec<ShardTools<G>>,
    /// The length of one row of each tensor.
    tensor_sizes: Vec<usize>,
    /// The opponents, if there are several or one is a Python function. A lone built-in agent is in `tools` instead.
    mix: Option<OpponentMix<G>>,
    /// Whether the games have been reset, and no opponent has failed since.
    started: bool,
}

impl<G: SimGame> Batch<G> {
    /// A batch that keeps the history of its games, and still needs a reset. `game` must be in its
    /// [full encoding](Encoded::full_encoding), as the tensors are.
    pub fn new(game: G, options: BatchOptions<G>) -> Result<Self> {
        let BatchOptions { games, threads, random_rules, mut opponents, handicap, tensors, .. } = options;
        let BatchOptions { knowledge, rewards_win, autoreset, forgives, .. } = options;
        tensors.iter().try_for_each(|&tensor| check_tensor(&game, tensor))?;
        let mut batch = Self::plain(game, games)?;
        let handicaps: Vec<_> = opponents.iter().map(|opponent| (opponent.weight, opponent.handicap)).collect();
        batch.set_handicaps(handicap, &handicaps)?;
        let game = batch.game().clone();
        if let Some(rules) = &random_rules {
            let is_level = batch.terms.handicaps.is_none();
            require!(is_level, "random rules take no handicaps, since the scale of their points varies");
            // An agent that takes all its turns at once has to deal with their different rules itself.
            for opponent in opponents.iter_mut().filter(|opponent| !opponent.takes_all) {
                let (build, example) = (opponent.build.clone(), rules.get(0));
                opponent.build = Arc::new(move |_| Box::new(AnyRules::new(&*example, build.clone())));
            }
        }
        require!(!rewards_win || game.players() > 1, "{} has no wins to reward", G::NAME);
        match &opponents[..] {
            [] => {}
            [sole] if !sole.takes_all => batch.set_opponent(&*sole.build),
            _ => batch.mix = Some(OpponentMix::new(&game, &opponents, threads)),
        }
        for tools in &mut batch.tools {
            tools.writers = tensors.iter().map(|&tensor| tensor_writer(&game, tensor)).collect();
        }
        batch.tensor_sizes = tensors.iter().map(|&tensor| TensorWriter::new(&game, tensor).size()).collect();
        batch.terms = Terms {
            random_rules,
            knowledge,
            deal_stride: 1,
            autoreset,
            rewards_win,
            forgives,
            opposed: !opponents.is_empty(),
            keeps_history: true,
            ..batch.terms
        };
        Ok(batch)
    }

    /// The arguments are those of [`Handicaps::new`].
    pub(super) fn set_handicaps(&mut self, caller: CallerHandicap, opponents: &[(f64, Option<i32>)]) -> Result<()> {
        (self.terms.game, self.terms.handicaps) = Handicaps::new(self.game().clone(), caller, opponents)?;
        self.started = false;
        Ok(())
    }
}

impl<G: Encoded> Batch<G> {
    /// A batch with no opponents, tensors or history, whose games take turns at the deals of one seed.
    pub(super) fn plain(game: G, games: usize) -> Result<Self> {
        let most = grouped(MAX_GAMES as u64);
        require!((1..=MAX_GAMES).contains(&games), "an environment has 1 to {most} games, not {games}");
        let terms = Terms {
            game,
            random_rules: None,
            knowledge: Knowledge::default(),
            handicaps: None,
            deal_stride: games as u64,
            autoreset: Autoreset::SameStep,
            rewards_win: false,
            forgives: false,
            opposed: false,
            keeps_history: false,
        };
        Ok(Self {
            episodes: vec![Episode::start(&terms, None, 0, 0); games],
            slots: (0..games).map(|number| Slot { number, seed: 0, actions: Vec::new(), ended: None }).collect(),
            moves: vec![None; games],
            tools: (0..games.div_ceil(BATCH)).map(|_| ShardTools { opponent: None, writers: Vec::new() }).collect(),
            tensor_sizes: Vec::new(),
            mix: None,
            started: false,
            terms,
        })
    }

    pub(super) fn set_opponent(&mut self, build: &dyn Fn(&G) -> Box<dyn Agent<G>>) {
        self.tools.iter_mut().for_each(|tools| tools.opponent = Some(build(&self.terms.game)));
        self.terms.opposed = true;
        self.started = false;
    }

    pub(super) fn is_opposed(&self) -> bool {
        self.terms.opposed
    }

    pub(super) fn set_knowledge(&mut self, knowledge: Knowledge) {
        self.terms.knowledge = knowledge;
        self.started = false;
    }

    /// The game that is played, or under random rules the game that stands for them all.
    pub fn game(&self) -> &G {
        &self.terms.game
    }

    pub(super) fn view(&self, game: usize) -> Option<View<'_, G>> {
        Some(self.episodes.get(game).filter(|_| self.started)?.view(self.game()))
    }

    /// A game's rules, its state, and the seat that the caller sees it from. `ended` asks for the game's last replaced episode
    /// instead of its current one.
    pub fn position(&self, game: usize, ended: bool) -> Result<(&G, &G::State, Seat)> {
        self.check_started()?;
        let episode =
            if ended { self.slots.get(game).and_then(|slot| slot.ended.as_deref()) } else { self.episodes.get(game) };
        let episode = episode.ok_or_else(|| Error::bad_input(format!("there is no game {game}")))?;
        Ok((episode.game(self.game()), &episode.state, episode.viewer(self.game())))
    }

    /// What [`restore`](Self::restore) needs, or `None` before the first reset.
    pub fn history(&self) -> Option<Vec<History>> {
        let of_game = |(episode, slot): (&Episode<G>, &Slot<G>)| (slot.seed, episode.deal, slot.actions.clone());
        self.started.then(|| self.episodes.iter().zip(&self.slots).map(of_game).collect())
    }

    /// Restarts every game, so that game `g` has deal `g` of this seed.
    pub(super) fn restart_all(&mut self, seed: u64, outputs: Outputs<'_>, threads: Threads<'_>) -> Result<()> {
        self.change_all(outputs, threads, &|terms, game, episode, slot| {
            terms.restart(episode, slot, Some((seed, game as u64)));
            Ok(())
        })
    }

    /// Restarts the `chosen` games. `starts` has a seed and a deal for each game, or `None` for its next deal.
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
        self.change_all(outputs, Threads::of(threads), &|terms, game, episode, slot| {
            if chosen[game] {
                terms.restart(episode, slot, starts[game]);
            }
            Ok(())
        })
    }

    /// Puts every game back where it stood when the `history` was taken.
    pub fn restore(
        &mut self,
        history: &[History],
        mut outputs: Outputs<'_>,
        threads: Option<&ThreadPool>,
    ) -> Result<()> {
        require!(history.len() == self.slots.len(), "the history is not of these games");
        let threads = Threads::of(threads);
        let is_mixed = self.mix.is_some();
        self.change_all(outputs.reborrow(), threads, &|terms, game, episode, slot| {
            let (seed, deal, actions) = &history[game];
            terms.restart(episode, slot, Some((*seed, *deal)));
            // A Python function may not repeat its moves, so with mixed opponents the history has their moves too.
            actions.iter().filter(|_| is_mixed).try_for_each(|&action| {
                mix::play_forced(&terms.game, episode);
                terms.replay(episode, slot, action)
            })
        })?;
        // Otherwise it has only the caller's actions, and the opponent answers each of them as it did before.
        for turn in (0..history.iter().map(|(.., actions)| actions.len()).max().unwrap_or(0)).filter(|_| !is_mixed) {
            self.change_all(outputs.reborrow(), threads, &|terms, game, episode, slot| {
                history[game].2.get(turn).map_or(Ok(()), |&action| terms.replay(episode, slot, action))
            })?;
        }
        // Only this last pass writes the tensors.
        self.change_all(outputs, threads, &|_, _, _, _| Ok(()))
    }

    /// Makes one action in each game. An illegal one is an error that lists the legal ones, and changes nothing.
    pub fn step(&mut self, actions: &[i64], outputs: Outputs<'_>, threads: Option<&ThreadPool>) -> Result<()> {
        self.step_on(actions, outputs, Threads::of(threads))
    }

    pub(super) fn step_on<A>(&mut self, actions: &[A], outputs: Outputs<'_>, threads: Threads<'_>) -> Result<()>
    where
        A: Copy + Display + Sync + TryInto<usize>,
    {
        self.check_started()?;
        let Self { terms, episodes, moves, .. } = self;
        let games = episodes.len();
        require!(actions.len() == games, "there are {games} games, but {} actions", actions.len());
        // Every action is checked before any is made. `first` is the number of the first game of a part.
        let check = |first: usize, episodes: &[Episode<G>], moves: &mut [Option<Move>]| -> Result<()> {
            for (game, episode, &action, step) in izip!(first.., episodes, &actions[first..], moves) {
                *step = action.try_into().ok().and_then(|action| G::move_of(episode.view(&terms.game), action));
                if step.is_none() {
                    *step = instead_of(terms, episode, &action, (games > 1).then_some(game))?;
                }
            }
            Ok(())
        };
        if matches!(threads, Threads::Current) && threads.count() > 1 {
            let parts = episodes.par_chunks(BATCH).zip(moves.par_chunks_mut(BATCH)).enumerate();
            let refusal = parts.find_map_first(|(part, (episodes, moves))| check(part * BATCH, episodes, moves).err());
            refusal.map_or(Ok(()), Err)?;
        } else {
            check(0, episodes, moves)?;
        }
        self.run(outputs, threads, &|terms, _, episode, slot| {
            terms.restart(episode, slot, None);
            Ok(())
        })
    }

    fn check_started(&self) -> Result<()> {
        if self.started { Ok(()) } else { Err(Error::failure("the environment needs a reset first")) }
    }

    /// Applies `change` to every game, in place of a move of the caller's.
    fn change_all(&mut self, outputs: Outputs<'_>, threads: Threads<'_>, change: &GameChange<'_, G>) -> Result<()> {
        self.moves.fill(None);
        self.run(outputs, threads, change)
    }

    /// Makes each game's move, or applies `change` to a game that has none. Then plays on until every game is over or
    /// waits for the caller, and writes the outputs.
    fn run(&mut self, rows: Outputs<'_>, threads: Threads<'_>, change: &GameChange<'_, G>) -> Result<()> {
        let Self { terms, episodes, slots, moves, tools, tensor_sizes, mix, started } = self;
        rows.check(&terms.game, episodes.len(), tensor_sizes)?;
        // An opponent that fails leaves its games half moved, and they then need a reset.
        *started = false;
        // Some agents are fastest on many games that stand at the same move, and a larger shard has more such games.
        // Under random rules each shard prepares for each rule set, so fewer shards prepare less often.
        let is_large = terms.random_rules.is_some() || tools[0].opponent.as_ref().is_some_and(Agent::decides_in_step);
        let size = if is_large { episodes.len().div_ceil(threads.count()).clamp(BATCH, MAX_SHARD) } else { BATCH };
        let threads = if threads.count() == 1 { Threads::Caller } else { threads };
        let mut all = GameShard { terms, first: 0, episodes, slots, moves, tools, rows };
        if let Some(mix) = mix {
            all.begin(change)?;
            mix.play_on(&mut all, threads)?;
        }
        let change = mix.is_none().then_some(change);
        all.spread(size, threads, &|shard| shard.step(change))?;
        if let Some(rules) = &mut terms.random_rules {
            let games = episodes.iter().zip(&*slots);
            rules.tidy(games.map(|(episode, slot)| RandomRules::<G>::number(slot.number, slot.seed, episode.deal)));
        }
        *started = true;
        Ok(())
    }
}

/// The move to make in place of an action that is not legal, or `None` if the step should replace a finished game.
/// `game` is the game's number, unless the batch has only one.
#[cold]
fn instead_of<G: Encoded>(
    terms: &Terms<G>,
    episode: &Episode<G>,
    action: &dyn Display,
    game: Option<usize>,
) -> Result<Option<Move>> {
    let view = episode.view(&terms.game);
    match view.legal().iter().next() {
        None if terms.autoreset == Autoreset::NextStep => Ok(None),
        None => {
            let which = game.map_or("the game".to_owned(), |game| format!("game {game}"));
            Err(Error::failure(format!("{which} is over; reset the environment")))
        }
        Some(first) if terms.forgives => Ok(Some(first)),
        Some(_) => {
            let within = game.map(|game| format!(" in game {game}")).unwrap_or_default();
            let legal = legal_actions(view, &episode.state);
            let message = format!("action {action}{within} is not legal; the legal ones are {legal}");
            Err(Error::bad_input(message).about(Subject::Move))
        }
    }
}
