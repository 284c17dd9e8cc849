//! Says why each of a game's clearly costly decisions was costly: an error, a gap in knowledge, or bad luck.
//!
//! In Salad a loss already allows for every way in which the hidden cards could lie, so a clear loss is an error. In the
//! food games, nobody knows what a person believed about the foods. So the decision is put to simulated players, to see
//! who would have made the same move: *peers*, who know food as well as the person does, and *strangers*, who may
//! believe anything about each food. Only a move that no belief explains is called an error.

use salad_base::Result;
use salad_engine::food::Knowledge;
use salad_engine::{Move, Rng, Worlds};

use super::asking::game_over;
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

pub(super) fn lesson<G: SimGame>(
    game: &G,
    decision: Decision<G>,
    judged: &JudgedDecision,
    knowledge: Knowledge,
    judge: &Judge,
) -> Result<Lesson<G>> {
    let cause = if G::FACTS.has_food { diagnose(game, &decision, knowledge, judge)? } else { Diagnosis::Strategy };
    let better = judged.best.iter().copied().map(Move::new).collect();
    Ok(Lesson { decision, better, loss: judged.loss, is_hinted: judged.is_hinted, cause })
}

/// Puts a decision in a food game to simulated players. `knowledge` is what the person is taken to know.
fn diagnose<G: SimGame>(game: &G, decision: &Decision<G>, knowledge: Knowledge, judge: &Judge) -> Result<Diagnosis> {
    let Decision { state, steps } = decision;
    let mut coach = Coach::new(game, &judge.with_worlds((judge.worlds() / SHARE_OF_WORLDS).max(FEWEST_WORLDS)));
    // Seats a new player in this world, and counts 1 if that player finds the person's move as good as any other.
    let mut agrees = |world: &G::State, rng: &mut Rng, sample: u64| -> Result<f32> {
        let values = coach.values(&reseated(game, world, knowledge, rng), sample)?;
        Ok(f32::from(values[0].1 - worth(&values, steps[0]) < G::MOVE_VALUE.negligible))
    };

    // Each peer has guesses of its own about the real foods.
    let peers = (1..=PEERS).map(|peer| agrees(state, &mut Rng::new(peer), peer));
    let share = peers.sum::<Result<f32>>()? / PEERS as f32;
    if share > HARDLY_ANY {
        return Ok(if share >= MANY { Diagnosis::Luck { share } } else { Diagnosis::Knowledge });
    }

    // A stranger is as sure of its guesses as a peer, but each unseen food is swapped for a random one.
    let mut rng = Rng::new(0);
    let blind = reseated(game, state, Knowledge::BLIND, &mut rng);
    let mut worlds = mover(game, &blind).worlds(&mut rng).ok_or_else(game_over)?;
    let strangers = (1..=STRANGERS).map(|stranger| agrees(worlds.draw(&mut rng), &mut rng, stranger));
    let share = strangers.sum::<Result<f32>>()? / STRANGERS as f32;
    Ok(if share <= HARDLY_ANY { Diagnosis::Strategy } else { Diagnosis::Knowledge })
}
