//! What a search makes of a decision: the value of each move, and which decisions of a game were costly.
//!
//! The search tries each move in many *worlds*. A world is a guess at the hidden cards that fits all that the seat to
//! move has seen. The search uses only that seat's view, and random numbers that owe nothing to the deal.

use itertools::Itertools;
use salad_agents::Search;
use salad_base::{Error, Result};
use salad_engine::{Move, Rng};
use statrs::statistics::Statistics;

use super::judge::Judge;
use crate::games::SimGame;
use crate::games::narration::mover;

/// A review takes a second look at this many of the decisions that seem costliest.
const CANDIDATES: usize = 12;

/// The second look uses this many fresh samples of worlds. A cost counts if it is `CLEAR` standard errors above zero.
const SAMPLES: u64 = 8;
const CLEAR: f64 = 3.0;

pub(super) struct Coach<'a, G: SimGame> {
    game: &'a G,
    search: Search<G>,
}

/// The moves that a player chose together (one card to play, or three to pass), and the state before them.
#[derive(Clone)]
pub struct Decision<G: SimGame> {
    pub state: G::State,
    pub steps: Vec<Move>,
}

/// A decision in which other moves would have been better.
pub(super) struct Costly {
    /// The decision's index among those that were reviewed.
    pub(super) place: usize,
    pub(super) better: Vec<Move>,
    /// How much more the better moves are worth.
    pub(super) cost: f32,
}

impl<'a, G: SimGame> Coach<'a, G> {
    pub(super) fn new(game: &'a G, judge: &Judge) -> Self {
        Self { game, search: judge.search(game) }
    }

    /// Each legal move with its value, the best first. Each number for `sample` gives another sample of worlds.
    pub(super) fn values(&mut self, state: &G::State, sample: u64) -> Result<Vec<(Move, f32)>> {
        let mut rng = Rng::new(sample << 32 | u64::from(self.game.decisions(state)));
        let mut values = self.search.appraise(mover(self.game, state), &mut rng).map_err(Error::failed)?;
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(values)
    }

    /// The moves that the search would have made in place of the decision's.
    fn advice(&mut self, Decision { state, steps }: &Decision<G>) -> Result<Vec<Move>> {
        let mut advice = Vec::new();
        while advice.len() < steps.len() {
            advice.push(self.values(&self.after(state, &advice)?, 0)?[0].0);
        }
        Ok(advice)
    }

    fn after(&self, state: &G::State, steps: &[Move]) -> Result<G::State> {
        let mut state = state.clone();
        steps.iter().try_for_each(|&step| self.game.play(&mut state, step))?;
        Ok(state)
    }

    /// How much more the `better` steps are worth than those taken, in one sample of worlds.
    fn cost(&mut self, Decision { state, steps }: &Decision<G>, better: &[Move], sample: u64) -> Result<f32> {
        if steps == better {
            return Ok(0.0);
        }
        let [own, better] = [steps, better].map(|steps| steps.iter().copied().sorted().collect_vec());
        let last = own.len() - 1;
        let owns = self.values(&self.after(state, &own[..last])?, sample)?;
        // One search values both decisions, unless they differ before their last move.
        let apart = own[..last] != better[..last];
        let betters = apart.then(|| self.values(&self.after(state, &better[..last])?, sample)).transpose()?;
        Ok(worth(betters.as_ref().unwrap_or(&owns), better[last]) - worth(&owns, own[last]))
    }

    /// The costliest decisions. The worst of many noisy costs is mostly noise, so each candidate is measured again
    /// on fresh worlds, and only the second measurement is reported.
    pub(super) fn costly(&mut self, decisions: &[Decision<G>]) -> Result<Vec<Costly>> {
        let mut candidates = Vec::new();
        for (place, decision) in decisions.iter().enumerate() {
            let better = self.advice(decision)?;
            candidates.push(Costly { place, cost: self.cost(decision, &better, 0)?, better });
        }
        let mut clear = Vec::new();
        for candidate in costliest::<G>(candidates).take(CANDIDATES) {
            let decision = &decisions[candidate.place];
            let costs = (1..=SAMPLES).map(|sample| self.cost(decision, &candidate.better, sample).map(f64::from));
            let costs: Vec<f64> = costs.collect::<Result<_>>()?;
            let cost = costs.iter().mean();
            let error = costs.iter().std_dev() / (SAMPLES as f64).sqrt();
            clear.extend((cost > CLEAR * error).then_some(Costly { cost: cost as f32, ..candidate }));
        }
        Ok(costliest::<G>(clear).collect())
    }
}

/// The value of one move among those that were valued.
pub(super) fn worth(values: &[(Move, f32)], step: Move) -> f32 {
    values.iter().find(|(own, _)| *own == step).map_or(0.0, |found| found.1)
}

fn costliest<G: SimGame>(decisions: Vec<Costly>) -> impl Iterator<Item = Costly> {
    let costly = decisions.into_iter().filter(|decision| decision.cost >= G::MOVE_VALUE.negligible);
    costly.sorted_by(|a, b| b.cost.total_cmp(&a.cost))
}
