//! A newcomer at `master`: the food that looks likeliest to win now. It tells the truth, and often takes advice.

use arrayvec::ArrayVec;
use salad_engine::food::Food;
use salad_engine::master::{self, Aim, MAX_HAND, Master, Objective, Phase};
use salad_engine::{Move, Seat, View};

use super::heuristic::talk;
use crate::heuristic::best;
use crate::naive::chance_between;
use crate::{Agent, AgentError, Naive, Turn};

impl Naive {
    /// The default chance that it plays the food that its neighbour named. No data lie behind this figure.
    pub const TRUST: f32 = 0.5;

    /// A newcomer at `master` with this chance, from 0 to 1, of playing the food that its neighbour named. Otherwise it
    /// goes by its own guesses.
    pub fn trust(self, trust: f32) -> impl Agent<Master> {
        Listener { trust }
    }
}

impl Agent<Master> for Naive {
    fn decide(&mut self, turns: &[Turn<'_, Master>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.trust(Self::TRUST).decide(turns, moves)
    }
}

struct Listener {
    trust: f32,
}

impl Agent<Master> for Listener {
    fn decide(&mut self, turns: &[Turn<'_, Master>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (turn, step) in turns.iter().zip(moves) {
            let view = turn.view();
            let mut rng = turn.rng();
            let own = match view.sigma(view.seat()) {
                _ if view.phase() == Phase::Claim => master::claim(talk::claim(view, Some(1.0), &mut rng)),
                Some(_) => Move::new(choose(view)),
                None => turn.legal().choose(&mut rng).unwrap_or_default(),
            };
            *step = advice(view).filter(|_| rng.unit() < f64::from(self.trust)).unwrap_or(own);
        }
        Ok(())
    }
}

/// The play that the right neighbour has advised, if the seat is about to play a food.
fn advice(view: View<'_, Master>) -> Option<Move> {
    let round = view.round().filter(|_| view.phase() == Phase::Play)?;
    let named = round.claim(view.seat().right(view.players()))?;
    view.slots(view.seat()).position(|food| food == Some(named)).map(Move::new)
}

fn choose(view: View<'_, Master>) -> usize {
    let held = view.slots(view.seat()).flatten();
    let offered = view.offered().iter().copied();
    match view.round() {
        Some(round) => best(held.map(|food| chance(view, round.objective(), food))),
        None if view.phase() == Phase::Draw => {
            best(view.tops().map(|top| offered.clone().map(|aim| chance(view, aim, top)).fold(0.0, f32::max)))
        }
        None => best(offered.map(|aim| held.clone().map(|food| chance(view, aim, food)).fold(0.0, f32::max))),
    }
}

/// The chance that a food takes the objective.
fn chance(view: View<'_, Master>, objective: Objective, food: Food<'_>) -> f32 {
    let mut lowest = f32::INFINITY;
    let mut highest = f32::NEG_INFINITY;
    let mut second = f32::NEG_INFINITY;
    for level in view.seat().round(view.players()).skip(1).filter_map(|seat| rival_level(view, objective, seat)) {
        lowest = lowest.min(level);
        second = second.max(highest.min(level));
        highest = highest.max(level);
    }
    let guess = food.level(objective.nutrient).unwrap_or(0.0);
    match objective.aim {
        Aim::Most => chance_between(guess, highest, f32::INFINITY),
        Aim::Least => chance_between(guess, f32::NEG_INFINITY, lowest),
        _ => chance_between(guess, second, highest),
    }
}

/// The level of the food that a seat has played, or else of its best for the objective.
fn rival_level(view: View<'_, Master>, objective: Objective, seat: Seat) -> Option<f32> {
    if let Some(played) = view.round().and_then(|round| round.play(seat)) {
        return played.level(objective.nutrient);
    }
    let mut levels: ArrayVec<f32, MAX_HAND> =
        view.slots(seat).flatten().filter_map(|food| food.level(objective.nutrient)).collect();
    levels.sort_unstable_by(f32::total_cmp);
    match objective.aim {
        Aim::Most => levels.last(),
        Aim::Least => levels.first(),
        _ => levels.get(levels.len() / 2),
    }
    .copied()
}
