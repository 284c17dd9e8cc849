//! The review after a game: which decisions were costly, and why.
//!
//! In the food games, nobody knows what a person believed about the foods. So a move counts as costly only if it is
//! costly by the foods' true values. The decision is then put to simulated players, to see who would have made the same
//! move: *peers*, who know food as well as the person does, and *strangers*, who may believe anything about each food.

use salad_base::Result;
use salad_engine::food::Knowledge;
use salad_engine::{Move, Rng, Worlds};

use super::coach::{Coach, Costly, Decision, worth};
use super::judge::Judge;
use crate::games::SimGame;
use crate::games::narration::mover;

/// How many decisions a review names.
const NAMED: usize = 5;

/// How many simulated players of each kind are asked.
const PEERS: u64 = 32;
const STRANGERS: u64 = 64;

/// A simulated player searches a quarter as many worlds (guesses at the hidden cards) as the judge, but at least 32.
const SHARE_OF_WORLDS: u32 = 4;
const FEWEST_WORLDS: u32 = 32;

/// The shares of players that count as many, and as hardly any.
const MANY: f32 = 0.25;
const HARDLY_ANY: f32 = 0.04;

pub struct Review<G: SimGame> {
    /// How many decisions were looked at.
    pub decisions: usize,
    /// The costliest first.
    pub mistakes: Vec<Mistake<G>>,
}

pub struct Mistake<G: SimGame> {
    pub decision: Decision<G>,
    pub better: Vec<Move>,
    pub cause: Diagnosis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Diagnosis {
    /// No belief about the foods makes the decision right. The better moves are worth `cost` more.
    Strategy { cost: f32 },
    /// The decision suited what the person seems to have believed, but few peers would have believed that.
    Knowledge,
    /// This share of players with the person's knowledge would have done the same.
    Luck { share: f32 },
}

/// The values that each of some players gives the moves of one decision, the best first.
struct Opinions(Vec<Vec<(Move, f32)>>);

impl Opinions {
    /// The share of the players who find this move as good as any other.
    fn share_for(&self, step: Move, negligible: f32) -> f32 {
        let content = self.0.iter().filter(|values| values[0].1 - worth(values, step) < negligible);
        content.count() as f32 / self.0.len() as f32
    }

    fn mean(&self, step: Move) -> f32 {
        self.0.iter().map(|values| worth(values, step)).sum::<f32>() / self.0.len() as f32
    }
}

struct Reviewer<'a, G: SimGame> {
    game: &'a G,
    coach: Coach<'a, G>,
    /// What the person is taken to know.
    knowledge: Knowledge,
}

pub(super) fn review<G: SimGame>(
    game: &G,
    decisions: &[Decision<G>],
    knowledge: Knowledge,
    judge: &Judge,
) -> Result<Review<G>> {
    let informed = |decision: &Decision<G>| Decision {
        state: reseated(game, &decision.state, Knowledge::PERFECT, &mut Rng::new(0)),
        steps: decision.steps.clone(),
    };
    let costly = Coach::new(game, judge).costly(&decisions.iter().map(informed).collect::<Vec<_>>())?;
    let coach = Coach::new(game, &judge.with_worlds((judge.worlds() / SHARE_OF_WORLDS).max(FEWEST_WORLDS)));
    let mut reviewer = Reviewer { game, coach, knowledge };
    let mistakes = costly.into_iter().take(NAMED).map(|costly| reviewer.explain(decisions, costly));
    Ok(Review { decisions: decisions.len(), mistakes: mistakes.collect::<Result<_>>()? })
}

/// The same position, but the seat to move has a new player with this `knowledge`, and so new guesses about the foods.
fn reseated<G: SimGame>(game: &G, state: &G::State, knowledge: Knowledge, rng: &mut Rng) -> G::State {
    let mut reseated = state.clone();
    game.reseat(&mut reseated, mover(game, state).seat(), knowledge, rng);
    reseated
}

impl<G: SimGame> Reviewer<'_, G> {
    fn explain(&mut self, decisions: &[Decision<G>], Costly { place, better, cost }: Costly) -> Result<Mistake<G>> {
        let decision = decisions[place].clone();
        if !G::FACTS.has_food {
            return Ok(Mistake { decision, better, cause: Diagnosis::Strategy { cost } });
        }
        let negligible = G::MOVE_VALUE.negligible;
        let own = decision.steps[0];
        let peers = self.peers(&decision.state)?;
        let share = peers.share_for(own, negligible);
        if share >= MANY {
            // In solo, a player picks a food and then a gap in the row for it. Even if the gap was a fair guess, the
            // food may have been a needless risk.
            let before = place.checked_sub(1).filter(|_| self.game.may_go_back(&decision.state));
            let risk = before.map(|before| self.needless_risk(&decisions[before])).transpose()?.flatten();
            return Ok(risk.unwrap_or(Mistake { decision, better, cause: Diagnosis::Luck { share } }));
        }
        let cost = peers.mean(better[0]) - peers.mean(own);
        let is_strategy = share <= HARDLY_ANY
            && cost >= negligible
            && self.strangers(&decision.state)?.share_for(own, negligible) <= HARDLY_ANY;
        Ok(Mistake {
            decision,
            better,
            cause: if is_strategy { Diagnosis::Strategy { cost } } else { Diagnosis::Knowledge },
        })
    }

    /// The decision as a mistake, if hardly any player of the person's knowledge would make it.
    fn needless_risk(&mut self, decision: &Decision<G>) -> Result<Option<Mistake<G>>> {
        let own = decision.steps[0];
        let peers = self.peers(&decision.state)?;
        let moves = self.game.legal(&decision.state).iter();
        let better = moves.max_by(|&a, &b| peers.mean(a).total_cmp(&peers.mean(b))).unwrap_or(own);
        let cost = peers.mean(better) - peers.mean(own);
        let negligible = G::MOVE_VALUE.negligible;
        let is_needless = cost >= negligible && peers.share_for(own, negligible) <= HARDLY_ANY;
        let cause = Diagnosis::Strategy { cost };
        Ok(is_needless.then(|| Mistake { decision: decision.clone(), better: vec![better], cause }))
    }

    /// Players with the person's knowledge, each with guesses of their own about the real foods.
    fn peers(&mut self, state: &G::State) -> Result<Opinions> {
        let opinions = (1..=PEERS)
            .map(|peer| self.coach.values(&reseated(self.game, state, self.knowledge, &mut Rng::new(peer)), peer));
        opinions.collect::<Result<_>>().map(Opinions)
    }

    /// Players who are as sure of their guesses as the peers, but for whom each unseen food is swapped for a random
    /// one.
    fn strangers(&mut self, state: &G::State) -> Result<Opinions> {
        let mut rng = Rng::new(0);
        let blind = reseated(self.game, state, Knowledge::BLIND, &mut rng);
        let Some(mut worlds) = mover(self.game, &blind).worlds(&mut rng) else { return self.peers(state) };
        let opinions = (1..=STRANGERS).map(|stranger| {
            let world = worlds.draw(&mut rng);
            self.coach.values(&reseated(self.game, world, self.knowledge, &mut rng), stranger)
        });
        opinions.collect::<Result<_>>().map(Opinions)
    }
}
