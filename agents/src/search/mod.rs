//! Agents that look ahead. A search draws many **worlds**: guesses at the whole state that fit what the seat has seen.
//! It tries each move in those worlds, and then a **policy** (the heuristic or a network) plays each world to its end.
//! Each such ending is a **playout**.
//!
//! Budgets are counts, never times, so a search gives the same move on any machine.

mod appraisal;
mod goal;
mod playouts;
mod race;
mod searchable;
mod tree;

use std::sync::Arc;

use salad_engine::{Game, Move, Moves, Rng, View, Worlds};

pub use self::appraisal::Appraisal;
use self::appraisal::{MoveTotals, without_errors};
pub use self::goal::Goal;
pub(crate) use self::playouts::{Playouts, ROUND};
use self::race::Race;
pub(crate) use self::race::Trust;
pub(crate) use self::searchable::Searchable;
use self::tree::Tree;
use crate::agent::interrupt::check_interrupt;
use crate::per_game::{Decide, compiled_once};
use crate::{Agent, AgentError, Learned, Model, Playable, Sight, Turn};

/// How far a network's move is trusted. A network is seldom wrong, so a small lead over its move is mostly noise.
const NETWORK_TRUST: Trust = Trust { convincing: 2.0, hopeless: 0.5 };

/// When a network suggests the first move, another move is searched only if its score is within this of the best score.
const PLAUSIBLE: f32 = 5.0;

/// A searching agent: `mc`, `ismcts` or `cheater`.
pub struct Search<G: Playable> {
    budget: Budget,
    cheats: bool,
    /// The network whose move stands unless the search finds a better one. With `None`, the policy's move stands.
    starter: Option<Learned<G>>,
    pub(crate) playouts: Playouts<G>,
    race: Race,
    tree: Tree<G>,
    worlds: Vec<G::State>,
    values: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
enum Budget {
    /// The most worlds that any one move is tried in.
    Worlds(u32),
    /// The most playouts for all the moves together. Each playout starts by going down the search tree.
    Iterations(u32),
}

impl<G: Playable> Search<G> {
    /// The default budget of a [`flat`](Self::flat) search.
    pub const WORLDS: u32 = G::USUAL_WORLDS;

    /// The default budget of a [`tree`](Self::tree) search.
    pub const ITERATIONS: u32 = G::USUAL_ITERATIONS;

    /// Flat Monte Carlo search: tries each move in up to `worlds` guesses at the hidden state. Every move meets the
    /// same guesses.
    pub fn flat(game: &G, worlds: u32) -> Self {
        Self::new(game, Budget::Worlds(worlds.max(1)))
    }

    /// Information-set tree search: also learns the seat's own later moves, over `iterations` playouts a decision.
    pub fn tree(game: &G, iterations: u32) -> Self {
        Self::new(game, Budget::Iterations(iterations.max(1)))
    }

    /// [`flat`](Self::flat) search on the true state, which shows what hidden information is worth.
    pub fn cheater(game: &G, worlds: u32) -> Self {
        Self { cheats: true, ..Self::flat(game, worlds) }
    }

    fn new(game: &G, budget: Budget) -> Self {
        let playouts = Playouts::new(game);
        let tree = Tree::default();
        Self {
            budget,
            cheats: false,
            starter: None,
            playouts,
            race: Race::default(),
            tree,
            worlds: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Sets what the seat plays for in `tricks`. In `master`, [`Goal::Win`] counts the win alone, and not the
    /// objectives taken. The food games ignore any other goal.
    pub fn goal(mut self, game: &G, goal: Goal) -> Self {
        self.playouts.utility = game.utility(goal);
        self
    }

    /// Uses models in place of the heuristic: `starts` suggests the move to beat, and `plays_on` plays the worlds out.
    /// Both must have been made for this game.
    #[doc(hidden)]
    pub fn with_models(mut self, game: &G, starts: Arc<Model>, plays_on: Arc<Model>) -> Self {
        self.starter = Some(Learned::unchecked(game, starts));
        self.playouts.network = Some(Learned::unchecked(game, plays_on));
        self
    }

    /// What each legal move is worth to the seat, on average over the whole budget of worlds. Only the view is used,
    /// and the list is empty for a seat that is not to move.
    ///
    /// Under the default goal, a value in `tricks` is minus the points that the seat takes in this hand, leaving out
    /// what a moon (one seat taking every penalty) adds to the table's mean. For the pick of a hand, it is minus the
    /// seat's points above the table's mean, in this deal and in the later deals that the pick affects. In `master` it
    /// is the seat's share of the win plus its share of the objectives needed to win. In `solo` it is the score.
    #[doc(alias = "action values")]
    pub fn appraise(&mut self, view: View<'_, G>, rng: &mut Rng) -> Result<Vec<(Move, f32)>, AgentError> {
        self.appraise_with_errors(view, rng).map(without_errors)
    }

    /// Like [`appraise`](Self::appraise), but with the standard error of each value.
    #[doc(hidden)]
    pub fn appraise_with_errors(&mut self, view: View<'_, G>, rng: &mut Rng) -> Result<Vec<Appraisal>, AgentError> {
        self.appraise_in(view, None, rng)
    }

    /// Appraises each legal move. If the true state is given as `truth`, every world is a copy of it.
    fn appraise_in(
        &mut self,
        view: View<'_, G>,
        truth: Option<G::State>,
        rng: &mut Rng,
    ) -> Result<Vec<Appraisal>, AgentError> {
        type State<G> = <G as Game>::State;
        compiled_once!(
            Search::try_every_move:
            fn(&mut Search<G>, View<'_, G>, Option<State<G>>, &mut Rng) -> Result<Vec<Appraisal>, AgentError>
        )(self, view, truth, rng)
    }

    fn try_every_move(
        &mut self,
        view: View<'_, G>,
        truth: Option<G::State>,
        rng: &mut Rng,
    ) -> Result<Vec<Appraisal>, AgentError> {
        let Some(mut sampler) = view.worlds(rng) else { return Ok(Vec::new()) };
        let (Budget::Worlds(worlds) | Budget::Iterations(worlds)) = self.budget;
        let distinct: Vec<Move> =
            G::distinct_moves(view, view.legal().iter().next().unwrap_or_default()).iter().collect();
        let mut sums = vec![MoveTotals::default(); distinct.len()];
        G::start_decision(&mut self.playouts, view);
        for done in (0..worlds as usize).step_by(ROUND) {
            check_interrupt()?;
            let count = ROUND.min(worlds as usize - done);
            for index in 0..count {
                keep(&mut self.worlds, index, truth.as_ref().unwrap_or_else(|| sampler.draw(rng)));
            }
            self.values.resize(count * distinct.len(), 0.0);
            let worlds = &self.worlds[..count];
            match truth {
                None => self.playouts.weigh(view, worlds, &distinct, &mut self.values)?,
                Some(_) => self.playouts.weigh_with_slips(view, worlds, &distinct, &mut self.values, rng)?,
            }
            for (sum, values) in sums.iter_mut().zip(self.values.chunks(count)) {
                sum.add(values);
            }
        }
        // Moves that are equivalent have neighbouring numbers, and only the lowest of them was tried.
        let stand_in = |step: Move| distinct.partition_point(|&other| other <= step) - 1;
        Ok(view.legal().iter().map(|step| sums[stand_in(step)].of(step)).collect())
    }

    /// The true state if this search cheats, cut off where a sampled world would end.
    fn truth(&self, turn: &Turn<'_, G>) -> Option<G::State> {
        turn.true_state().filter(|_| self.cheats).map(|state| G::horizon(state.clone()))
    }

    /// The moves that are worth trying, which always include the `usual` one.
    fn candidates(&mut self, turn: &Turn<'_, G>, usual: Move) -> Result<Moves, AgentError> {
        let distinct = G::distinct_moves(turn.view(), usual);
        let Some(starter) = self.starter.as_mut().filter(|_| distinct.len() > 1) else { return Ok(distinct) };
        let scores = starter.move_values(turn)?.unwrap_or_default();
        let best = scores.iter().map(|&(_, score)| score).fold(f32::MIN, f32::max);
        let plausible = scores.iter().filter(|&&(_, score)| score >= best - PLAUSIBLE);
        let stand_in = |&(step, _): &(Move, f32)| distinct.iter().filter(|&other| other <= step).last();
        Ok(plausible.filter_map(stand_in).chain([usual]).collect())
    }

    fn choose_all(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        match &mut self.starter {
            Some(starter) => starter.decide(turns, moves)?,
            None => self.playouts.player().decide(turns, moves)?,
        }
        for (index, (turn, step)) in turns.iter().zip(moves).enumerate() {
            *step = self.choose(turn, *step).map_err(|error| AgentError { turn: index, ..error })?;
        }
        Ok(())
    }

    /// Searches one decision. `usual` is the move that the seat would make without a search.
    fn choose(&mut self, turn: &Turn<'_, G>, usual: Move) -> Result<Move, AgentError> {
        let view = turn.view();
        let mut rng = turn.rng();
        let moves = self.candidates(turn, usual)?;
        if moves.len() < 2 {
            return Ok(usual);
        }
        let truth = self.truth(turn);
        let mut sampler = if truth.is_none() { view.worlds(&mut rng) } else { None };
        // With a larger budget, the search tries more worlds before it drops any move.
        let patience = match self.budget {
            Budget::Worlds(worlds) => worlds / 12,
            Budget::Iterations(iterations) => iterations / 64,
        };
        let trust = if self.starter.is_some() { NETWORK_TRUST } else { G::TRUST };
        self.race.start(usual, moves, trust, patience);
        self.tree.clear();
        G::start_decision(&mut self.playouts, view);

        let mut spent = 0;
        while self.race.candidates().len() > 1 {
            check_interrupt()?;
            let left = match self.budget {
                Budget::Worlds(worlds) => worlds.saturating_sub(self.race.worlds()),
                Budget::Iterations(iterations) => {
                    iterations.saturating_sub(spent).div_ceil(self.race.candidates().len() as u32)
                }
            };
            // The first rounds have half as many worlds, since most moves are dropped after the first round.
            let count = (left as usize).min(if self.race.worlds() < ROUND as u32 { ROUND / 2 } else { ROUND });
            if count == 0 {
                break;
            }
            for index in 0..count {
                let Some(world) = sampler.as_mut().map(|sampler| sampler.draw(&mut rng)).or(truth.as_ref()) else {
                    return Ok(usual);
                };
                keep(&mut self.worlds, index, world);
            }
            let worlds = &self.worlds[..count];
            let candidates = self.race.candidates();
            self.values.resize(count * candidates.len(), 0.0);
            match self.budget {
                Budget::Worlds(_) if truth.is_none() => {
                    self.playouts.weigh(view, worlds, candidates, &mut self.values)?
                }
                Budget::Worlds(_) => {
                    self.playouts.weigh_with_slips(view, worlds, candidates, &mut self.values, &mut rng)?
                }
                Budget::Iterations(_) => {
                    self.tree.explore(&mut self.playouts, view, worlds, candidates, &mut self.values)?
                }
            }
            spent += self.values.len() as u32;
            self.race.record(&self.values);
        }
        Ok(self.race.winner())
    }
}

/// Stores a world at `index`, over an earlier world if there is one.
fn keep<S: Clone>(worlds: &mut Vec<S>, index: usize, world: &S) {
    match worlds.get_mut(index) {
        Some(slot) => slot.clone_from(world),
        None => worlds.push(world.clone()),
    }
}

impl<G: Playable> Agent<G> for Search<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        compiled_once!(Search::choose_all: Decide<Search<G>, G>)(self, turns, moves)
    }

    fn move_values(&mut self, turn: &Turn<'_, G>) -> Result<Option<Vec<(Move, f32)>>, AgentError> {
        self.appraise_in(turn.view(), self.truth(turn), &mut turn.rng()).map(without_errors).map(Some)
    }

    fn sight(&self) -> Sight {
        if self.cheats { Sight::Everything } else { Sight::View }
    }
}
