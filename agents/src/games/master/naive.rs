//! A newcomer at `master`, who plays the food that looks likeliest to win now, tells the truth, and often takes advice.
//!
//! A `level` is a food's log value, `ln(value + floor)`: the scale on which seats guess.
//!
//! Each round has an *objective*, such as "most fiber", and a seat must guess the values of its own foods. With table
//! talk, each seat's right neighbour names a food for it to play.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use salad_engine::food::Food;
use salad_engine::master::{self, Aim, MAX_HAND, MAX_OFFERED, Master, Objective, Phase, Round};
use salad_engine::{MAX_PLAYERS, Move, Seat, View};

use super::heuristic::talk;
use super::playouts::LANES;
use crate::simple::heuristic::best;
use crate::simple::naive::Cut;
use crate::simple::style::{Chooser, Style};
use crate::{Agent, AgentError, Naive, Turn};

impl Naive {
    /// The default chance that the agent plays the food that its neighbour named. No data lie behind this figure.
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

    fn style(&mut self) -> Option<Style<'_, Master>> {
        Some(Style::of(Chooser::Naive { trust: Self::TRUST }))
    }
}

/// The newcomer, with its chance of following advice.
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

    fn style(&mut self) -> Option<Style<'_, Master>> {
        Some(Style::of(Chooser::Naive { trust: self.trust }))
    }
}

/// The play that the right neighbour has advised, if the seat is about to play a food.
fn advice(view: View<'_, Master>) -> Option<Move> {
    view.round().filter(|_| view.phase() == Phase::Play)?.advised_slot(view.seat()).map(Move::new)
}

/// A food's log value for each nutrient, as the seat guesses or knows it.
type Levels = [f32; 4];

type GuessedHand = ArrayVec<Levels, MAX_HAND>;

/// The slot of the food to play or of the objective to choose, or the pile to draw from.
fn choose(view: View<'_, Master>) -> usize {
    // A guess takes long to work out, so each food is looked at once.
    let levels = |food: Food<'_>| food.levels().unwrap_or_default();
    let hand = |seat: Seat| -> GuessedHand {
        match view.round().and_then(|round| round.play(seat)) {
            Some(played) => [levels(played)].into_iter().collect(),
            None => view.slots(seat).flatten().map(levels).collect(),
        }
    };
    let rivals: ArrayVec<GuessedHand, MAX_PLAYERS> = view.seat().round(view.players()).skip(1).map(hand).collect();
    let is_draw = view.phase() == Phase::Draw;
    let foods: GuessedHand = match is_draw {
        true => view.tops().into_iter().map(levels).collect(),
        false => view.slots(view.seat()).flatten().map(levels).collect(),
    };
    let current = view.round().map(Round::objective);
    let objectives = current.as_ref().map_or(view.offered(), std::slice::from_ref);
    let chances = chances(&foods, objectives, &rivals);
    let chance = |objective: usize, food: usize| chances[objective * foods.len() + food];
    let [all_foods, all_objectives] = [0..foods.len(), 0..objectives.len()];
    match current {
        Some(_) => best(all_foods.map(|food| chance(0, food))),
        None if is_draw => best(
            all_foods.map(|top| all_objectives.clone().map(|objective| chance(objective, top)).fold(0.0, f32::max)),
        ),
        None => best(
            all_objectives.map(|objective| all_foods.clone().map(|food| chance(objective, food)).fold(0.0, f32::max)),
        ),
    }
}

/// Room for each pair of a food and an objective, in whole vectors.
const PAIRS: usize = (MAX_HAND * MAX_OFFERED).next_multiple_of(LANES);

/// The chance that each food takes each objective, by objective and then by food.
fn chances(foods: &[Levels], objectives: &[Objective], rivals: &[GuessedHand]) -> [f32; PAIRS] {
    let [mut guesses, mut lows, mut highs, mut chances] = [[0.0; PAIRS]; 4];
    let mut pairs = 0;
    for range in objectives.iter().map(|&objective| WinningRange::new(objective, rivals)) {
        for food in foods {
            [guesses[pairs], lows[pairs], highs[pairs]] = [food[range.nutrient], range.low, range.high];
            pairs += 1;
        }
    }
    dispatch!(Level::new(), simd => {
        for first in (0..pairs).step_by(LANES) {
            let guesses = f32x16::from_slice(simd, &guesses[first..][..LANES]);
            let low = f32x16::from_slice(simd, &lows[first..][..LANES]);
            let [low, high] = Cut::at([low - guesses, f32x16::from_slice(simd, &highs[first..][..LANES]) - guesses]);
            low.chance_up_to(high).store_slice(&mut chances[first..][..LANES]);
        }
    });
    chances
}

/// The log values between which a food takes an objective, if every rival plays its best food.
struct WinningRange {
    nutrient: usize,
    low: f32,
    high: f32,
}

impl WinningRange {
    /// Each of the `rivals` is the one food that a seat has played, or else that seat's whole hand.
    fn new(Objective { aim, nutrient }: Objective, rivals: &[GuessedHand]) -> Self {
        let nutrient = nutrient as usize;
        let mut lowest = f32::INFINITY;
        let mut highest = f32::NEG_INFINITY;
        let mut second = f32::NEG_INFINITY;
        for level in rivals.iter().filter_map(|hand| best_level(hand, aim, nutrient)) {
            lowest = lowest.min(level);
            second = second.max(highest.min(level));
            highest = highest.max(level);
        }
        let (low, high) = match aim {
            Aim::Most => (highest, f32::INFINITY),
            Aim::Least => (f32::NEG_INFINITY, lowest),
            _ => (second, highest),
        };
        Self { nutrient, low, high }
    }
}

/// The log value of a hand's best food for an objective. For a "second" objective, the best food is the middle one.
fn best_level(hand: &GuessedHand, aim: Aim, nutrient: usize) -> Option<f32> {
    let levels = hand.iter().map(|food| food[nutrient]);
    match aim {
        Aim::Most => levels.reduce(f32::max),
        Aim::Least => levels.reduce(f32::min),
        _ => {
            let mut levels: ArrayVec<f32, MAX_HAND> = levels.collect();
            levels.sort_unstable_by(f32::total_cmp);
            levels.get(levels.len() / 2).copied()
        }
    }
}
