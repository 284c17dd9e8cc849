//! Rules of thumb for `solo`: play the likeliest food into its likeliest gap.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use salad_engine::food::{Food, MAX_FOODS, Nutrient, Scale};
use salad_engine::solo::{HAND, Placement, Solo};
use salad_engine::{Move, View};

use super::best;
use crate::{Agent, AgentError, Turn};

/// A sigma of 0 is treated as this, which still tells any two levels apart.
const SHARPEST: f32 = 1e-9;

/// How many pairs' worth of weight the whole deck gets beside the 15 pairs in sight, when choosing a nutrient.
const DECK_WEIGHT: f32 = 60.0;

/// The heuristic for `solo`.
#[derive(Clone, Debug)]
pub struct Policy {
    /// For each food in the hand, the total likelihood of the unseen values below each place.
    below: Box<[[f32; 8]; MAX_FOODS + 1]>,
    /// [`deck_confusion`] by nutrient, for the sigma last met.
    confusion: Option<(Option<f32>, [f32; 4])>,
}

impl Default for Policy {
    fn default() -> Self {
        Self { below: Box::new([[0.0; 8]; MAX_FOODS + 1]), confusion: None }
    }
}

impl Agent<Solo> for Policy {
    fn decide(&mut self, turns: &[Turn<'_, Solo>], moves: &mut [Move]) -> Result<(), AgentError> {
        dispatch!(Level::new(), simd => {
            for (turn, step) in turns.iter().zip(moves) {
                let view = turn.view();
                *step = Move::new(match view.nutrient() {
                    Some(nutrient) => self.food_or_gap(simd, view, nutrient),
                    None => self.nutrient(view),
                });
            }
        });
        Ok(())
    }
}

impl Policy {
    /// The chance that the chosen food fits `gap`.
    pub(crate) fn chance_of(&mut self, view: View<'_, Solo>, gap: usize) -> f32 {
        let Some(nutrient) = view.nutrient() else { return 0.0 };
        let total = dispatch!(Level::new(), simd => self.weigh(simd, view, nutrient)[0]);
        let neighbour = |index: Option<usize>| view.row().nth(index?)?.place(nutrient);
        let (from, to) = span(view, nutrient, neighbour(gap.checked_sub(1)), neighbour(Some(gap)));
        (self.below[to][0] - self.below[from][0]) / total.max(f32::MIN_POSITIVE)
    }

    #[inline(always)]
    fn food_or_gap<S: Simd>(&mut self, simd: S, view: View<'_, Solo>, nutrient: Nutrient) -> usize {
        let (chances, gaps) = self.likeliest_gaps(simd, view, nutrient);
        let hand = view.hand();
        match view.chosen() {
            Some(slot) => gaps[slot] as usize,
            None => best((0..HAND).map(|slot| if hand[slot].is_some() { chances[slot] } else { -1.0 })),
        }
    }

    /// By slot: the chance that the food fits its likeliest gap, and that gap. Each food takes one lane.
    #[inline(always)]
    fn likeliest_gaps<S: Simd>(&mut self, simd: S, view: View<'_, Solo>, nutrient: Nutrient) -> ([f32; 8], [f32; 8]) {
        let (rules, places) = (view.game().rules(), view.game().scale(nutrient).levels().len());
        let total = self.weigh(simd, view, nutrient).max(f32::MIN_POSITIVE);
        let mut row = view.row();
        let last = row.len();

        let (mut chances, mut gaps) = (f32x8::splat(simd, -1.0), f32x8::splat(simd, 0.0));
        let mut left = None;
        for gap in 0..=last {
            let right = row.next().and_then(|food| food.place(nutrient));
            let (from, to) = span(view, nutrient, left, right);
            if rules.placement != Placement::Ends || gap == 0 || gap == last {
                let mut chance = f32x8::from_slice(simd, &self.below[to]) - f32x8::from_slice(simd, &self.below[from]);
                if rules.placement == Placement::Ends {
                    chance -= self.room_lost(simd, from, to, gap == 0) / places as f32;
                }
                gaps = chance.simd_gt(chances).select(f32x8::splat(simd, gap as f32), gaps);
                chances = chances.max(chance);
            }
            left = right;
        }
        ((chances / total).to_array(), gaps.to_array())
    }

    /// Fills `below`, and returns each food's total.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, view: View<'_, Solo>, nutrient: Nutrient) -> f32x8<S> {
        let sharpness = view.sigma().map_or(0.0, |sigma| 1.0 / (128.0 * sigma.max(SHARPEST) * sigma.max(SHARPEST)));
        let (known, unseen, hand) = (view.game().scale(nutrient).levels(), view.unseen(nutrient), view.hand());
        let (places, below) = (known.len(), &mut self.below[1..]);
        let (mut levels, mut copies) = ([0.0; MAX_FOODS], [0.0; MAX_FOODS]);
        levels[..places].copy_from_slice(known);
        for (copies, unseen) in copies.iter_mut().zip(unseen) {
            *copies = f32::from(unseen);
        }

        let mut total = f32x8::splat(simd, 0.0);
        if let Some(slot) = view.chosen() {
            // One food is left to weigh, so the lanes take eight values at a time.
            let guess = f32x8::splat(simd, guess(hand[slot], nutrient));
            for (levels, copies) in levels.chunks_exact(8).zip(copies.chunks_exact_mut(8)).take(places.div_ceil(8)) {
                (likelihood(guess - f32x8::from_slice(simd, levels), sharpness) * f32x8::from_slice(simd, copies))
                    .store_slice(copies);
            }
            for place in 0..places {
                total += copies[place];
                total.store_slice(&mut below[place]);
            }
        } else {
            let mut guesses = [0.0; 8];
            for (slot, food) in hand.into_iter().enumerate() {
                guesses[slot] = guess(food, nutrient);
            }
            let guesses = f32x8::from_slice(simd, &guesses);
            for place in 0..places {
                total += likelihood(guesses - levels[place], sharpness) * copies[place];
                total.store_slice(&mut below[place]);
            }
        }
        total
    }

    /// With only the ends open, every value that a food jumps over is lost for good: how many, times the likelihood.
    #[inline(always)]
    fn room_lost<S: Simd>(&self, simd: S, from: usize, to: usize, leftwards: bool) -> f32x8<S> {
        let edge = f32x8::from_slice(simd, &self.below[if leftwards { from } else { to }]);
        let mut lost = f32x8::splat(simd, 0.0);
        for below in self.below.get(from + 1..to).unwrap_or_default() {
            lost += (f32x8::from_slice(simd, below) - edge).abs();
        }
        lost
    }

    /// The nutrient in which foods are least often taken for each other, in the deck and among those in sight.
    #[inline(always)]
    fn nutrient(&mut self, view: View<'_, Solo>) -> usize {
        let (game, sigma) = (view.game(), view.sigma());
        let deck = match self.confusion {
            Some((known, deck)) if known == sigma => deck,
            _ => std::array::from_fn(|n| deck_confusion(game.scale(Nutrient::ALL[n]), sigma, game.rules().allow_equal)),
        };
        self.confusion = Some((sigma, deck));

        let mut levels = [view.start().seen_levels().unwrap_or_default(); HAND + 1];
        for (levels, food) in levels.iter_mut().zip(view.hand()) {
            if let Some(food) = food {
                *levels = food.levels().unwrap_or_default();
            }
        }
        let mut muddle = deck.map(|confusion| DECK_WEIGHT * confusion);
        for (index, first) in levels.iter().enumerate() {
            for second in &levels[..index] {
                for n in 0..4 {
                    muddle[n] += confusion(first[n] - second[n], sigma);
                }
            }
        }
        best(muddle.map(|muddle| -muddle))
    }
}

/// The places that fit between two neighbours, from the first up to but not including the second.
#[inline(always)]
fn span(view: View<'_, Solo>, nutrient: Nutrient, left: Option<usize>, right: Option<usize>) -> (usize, usize) {
    let equal = usize::from(view.game().rules().allow_equal);
    let from = left.map_or(0, |place| place + 1 - equal);
    (from, right.map_or(view.game().scale(nutrient).levels().len(), |place| place + equal).max(from))
}

#[inline(always)]
fn guess(food: Option<Food<'_>>, nutrient: Nutrient) -> f32 {
    match food {
        Some(food) => food.level(nutrient).unwrap_or(0.0),
        None => 0.0,
    }
}

/// The normal curve, with (1 - x / 64)^64 for exp(-x). The floor keeps it clear of slow subnormal numbers.
#[inline(always)]
fn likelihood<S: Simd>(error: f32x8<S>, sharpness: f32) -> f32x8<S> {
    let mut likelihood = (f32x8::splat(error.simd, 1.0) - error * error * sharpness).max(0.35);
    for _ in 0..6 {
        likelihood *= likelihood;
    }
    likelihood
}

/// Roughly the chance of putting two foods the wrong way round, when their levels are this far apart.
#[inline(always)]
fn confusion(apart: f32, sigma: Option<f32>) -> f32 {
    let distance = sigma.map_or(0.0, |sigma| apart.abs() / sigma.max(SHARPEST));
    let closeness = (1.0 - distance / 3.5).max(0.0);
    0.5 * closeness * closeness
}

/// The mean [`confusion`] of two foods of the deck. Equal values are safe or fatal, as the rules say.
fn deck_confusion(scale: &Scale, sigma: Option<f32>, allow_equal: bool) -> f32 {
    let values = scale.levels().iter().zip(scale.copies().iter().map(|&copies| f32::from(copies)));
    let foods: f32 = values.clone().map(|(_, copies)| copies).sum();
    let mut total = 0.0;
    for (place, (level, copies)) in values.clone().enumerate() {
        total += if allow_equal { 0.0 } else { copies * (copies - 1.0) };
        for (other, others) in values.clone().take(place) {
            total += 2.0 * copies * others * confusion(level - other, sigma);
        }
    }
    total / (foods * (foods - 1.0))
}
