//! Says why each of a game's clearly costly decisions was costly: an error, a gap in knowledge, or bad luck.
//!
//! In Salad a loss already allows for every way in which the hidden cards could lie, so a clear loss is an error. In the
//! food games, nobody knows what a person believed about the foods. So the decision is put to simulated players, to see
//! who would have made the same move: *peers*, who know food as well as the person does, and *strangers*, who may
//! believe anything about each food. Only a move that no belief explains is called an error.

use salad_base::Result;
use salad_engine::food::Knowledge;
use salad_engine::{Move, Rng, Worlds};

use super::coach::{Coach, reseated, worth};
use super::judge::Judge;
use super::review::{Decision, JudgedDecision};
use crate::games::SimGame;
use crate::games::narration::mover;

/// How many simulated players of each kind are asked.
const PEERS: u64 = 32;
const STRANGERS: u64 = 64;

/// A simulated player searches a quarter as many worlds (guesses at the hidden cards) as the judge, but at least 32.
const SHARE_OF_WORLDS: u32 = 4;
const FEWEST_WORLDS: u32 = 32;

/// The shares of players that count as many, and as hardly any.
const MANY: f32 = 0.25;
const HARDLY_ANY: f32 = 0.04;

/// A decision that was clearly costly.
pub struct Lesson<G: SimGame> {
    pub decision: Decision<G>,
    pub better: Vec<Move>,
    /// How much more the better moves are worth.
    pub loss: f32,
    pub is_hinted: bool,
    pub cause: Diagnosis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Diagnosis {
    /// Nothing that was hidden from the person makes the decision right.
    Strategy,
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
}

struct Reviewer<'a, G: SimGame> {
    game: &'a G,
    coach: Coach<'a, G>,
    /// What the person is taken to know.
    knowledge: Knowledge,
}

pub(super) fn lesson<G: SimGame>(
    game: &G,
    decision: Decision<G>,
    judged: &JudgedDecision,
    knowledge: Knowledge,
    judge: &Judge,
) -> Result<Lesson<G>> {
    let cause = if G::FACTS.has_food {
        let coach = Coach::new(game, &judge.with_worlds((judge.worlds() / SHARE_OF_WORLDS).max(FEWEST_WORLDS)));
        Reviewer { game, coach, knowledge }.diagnose(&decision)?
    } else {
        Diagnosis::Strategy
    };
    let better = judged.best.iter().copied().map(Move::new).collect();
    Ok(Lesson { decision, better, loss: judged.loss, is_hinted: judged.is_hinted, cause })
}

impl<G: SimGame> Reviewer<'_, G> {
    fn diagnose(&mut self, Decision { state, steps }: &Decision<G>) -> Result<Diagnosis> {
        let negligible = G::MOVE_VALUE.negligible;
        let share = self.peers(state)?.share_for(steps[0], negligible);
        Ok(if share >= MANY {
            Diagnosis::Luck { share }
        } else if share <= HARDLY_ANY && self.strangers(state)?.share_for(steps[0], negligible) <= HARDLY_ANY {
            Diagnosis::Strategy
        } else {
            Diagnosis::Knowledge
        })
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
