//! The `heuristic` agent of `solo`, one move at a time. The player must guess where each food of the hand fits in a row
//! that is sorted by one nutrient. The agent plays the food and the gap that are likeliest to fit. It chooses the
//! nutrient with the least *muddle*: the one whose foods it will least often put the wrong way round.
//!
//! A nutrient's distinct values are sorted into a scale, and a value's place is its index there. A `level` is a log
//! value, and a `sigma` is the standard deviation of the error in a guess. The formulas are in [`super::formulas`].

use fearless_simd::{Level, dispatch, f32x4, f32x8, prelude::*};
use salad_engine::food::{Food, MAX_FOODS, Nutrient, Scale};
use salad_engine::solo::{MAX_HAND, Placement, Solo};
use salad_engine::{Move, View};

use super::formulas::{Best, confusion, decay, muddle, sharpness, weight};
use crate::simple::heuristic::best;
use crate::simple::style::{Chooser, Style};
use crate::{Agent, AgentError, BATCH, Turn};

/// In a nutrient's muddle, the whole deck counts for as much as this many pairs of the foods in sight.
const DECK_WEIGHT: f32 = 60.0;

/// Each byte as a float. Filling a vector from this table takes one instruction, where converting would take several.
static COUNTS: [f32; 256] = {
    let mut counts = [0.0; 256];
    let mut count = 0;
    while count < 256 {
        counts[count] = count as f32;
        count += 1;
    }
    counts
};

type Sigmas = Option<[f32; 4]>;

/// The heuristic for `solo`.
#[derive(Clone, Debug)]
pub struct SoloPolicy {
    /// For each place and each food in the hand, the total weight of the unseen values below that place. A value's
    /// weight is how likely the food is to have it, given the player's guess.
    below: Box<[[f32; 8]; MAX_FOODS + 1]>,
    /// Choosing a food finds its gap too. The gap is kept here, by the game's position in its batch, for the next move.
    gaps: Box<[Option<(GapKey, usize)>; BATCH]>,
    /// The sigmas that were met last, with their [`deck_muddle`], which is slow to work out.
    muddle: Option<(Sigmas, [[f32; 4]; 2])>,
}

/// All that a food's likeliest gap depends on. The row is not needed, because the unseen values imply it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct GapKey {
    guess: f32,
    sigma: Option<f32>,
    nutrient: Nutrient,
    unseen: [u8; MAX_FOODS],
}

impl Default for SoloPolicy {
    fn default() -> Self {
        Self { below: Box::new([[0.0; 8]; MAX_FOODS + 1]), gaps: Box::new([None; BATCH]), muddle: None }
    }
}

impl Agent<Solo> for SoloPolicy {
    fn decide(&mut self, turns: &[Turn<'_, Solo>], moves: &mut [Move]) -> Result<(), AgentError> {
        dispatch!(Level::new(), simd => {
            for (index, (turn, step)) in turns.iter().zip(moves).enumerate() {
                *step = self.choose(simd, turn.view(), index);
            }
        });
        Ok(())
    }

    fn style(&mut self) -> Option<Style<'_, Solo>> {
        Some(Style::of(Chooser::Heuristic(self)))
    }
}

impl SoloPolicy {
    /// The move to make. `index` is the game's position in its batch.
    #[inline(always)]
    pub(super) fn choose<S: Simd>(&mut self, simd: S, view: View<'_, Solo>, index: usize) -> Move {
        Move::new(match view.nutrient() {
            Some(nutrient) => self.food_or_gap(simd, view, nutrient, index % BATCH),
            None => self.nutrient(simd, view),
        })
    }

    /// The chance that the chosen food fits `gap`.
    pub(crate) fn chance_of(&mut self, view: View<'_, Solo>, gap: usize) -> f32 {
        let (Some(nutrient), Some(slot)) = (view.nutrient(), view.chosen()) else { return 0.0 };
        let guesses = [guess(view.slot(slot), nutrient); 8];
        let unseen = view.unseen(nutrient);
        let total = dispatch!(Level::new(), simd => self.weigh(simd, view, nutrient, &guesses, &unseen)[0]);
        let neighbour = |index: Option<usize>| view.row().nth(index?)?.place(nutrient);
        let (from, to) = span(view, nutrient, neighbour(gap.checked_sub(1)), neighbour(Some(gap)));
        (self.below[to][0] - self.below[from][0]) / total.max(f32::MIN_POSITIVE)
    }

    /// The slot of the food to play or, once a food is chosen, its gap.
    #[inline(always)]
    fn food_or_gap<S: Simd>(&mut self, simd: S, view: View<'_, Solo>, nutrient: Nutrient, index: usize) -> usize {
        let sigma = sigma(view, nutrient);
        let unseen = view.unseen(nutrient);
        if let (Some(slot), Some((key, gap))) = (view.chosen(), &self.gaps[index])
            && *key == (GapKey { guess: guess(view.slot(slot), nutrient), sigma, nutrient, unseen })
        {
            return *gap;
        }
        let mut guesses = [0.0; MAX_HAND];
        let mut held = [0.0; MAX_HAND];
        let size = view.slots().len().min(MAX_HAND);
        for (slot, food) in view.slots().take(size).enumerate() {
            guesses[slot] = guess(food, nutrient);
            held[slot] = if food.is_some() { 0.0 } else { f32::MIN };
        }
        let total = self.weigh(simd, view, nutrient, &guesses, &unseen);
        let likeliest = self.likeliest_gaps(simd, view, nutrient);
        let gaps = likeliest.choice;
        if let Some(slot) = view.chosen() {
            return gaps[slot] as usize;
        }
        let slot = best((likeliest.share_of(total) + f32x8::from_slice(simd, &held)).to_array().into_iter().take(size));
        self.gaps[index] = Some((GapKey { guess: guesses[slot], sigma, nutrient, unseen }, gaps[slot] as usize));
        slot
    }

    /// Fills `below`, and returns each food's total weight. Each food takes one lane (element) of the vectors.
    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        view: View<'_, Solo>,
        nutrient: Nutrient,
        guesses: &[f32; 8],
        unseen: &[u8; MAX_FOODS],
    ) -> f32x8<S> {
        let sharpness = f32x8::splat(simd, sharpness(sigma(view, nutrient)));
        let guesses = f32x8::from_slice(simd, guesses);
        let mut total = f32x8::splat(simd, 0.0);
        let levels = view.game().scale(nutrient).levels();
        for place in 0..levels.len().min(MAX_FOODS) {
            total += weight(guesses - levels[place], sharpness, f32x8::splat(simd, COUNTS[usize::from(unseen[place])]));
            total.store_slice(&mut self.below[place + 1]);
        }
        total
    }

    /// Each food's likeliest gap, with that gap's weight.
    #[inline(always)]
    fn likeliest_gaps<S: Simd>(&self, simd: S, view: View<'_, Solo>, nutrient: Nutrient) -> Best<f32x8<S>> {
        let ends = view.game().rules().placement == Placement::Ends;
        let places = view.game().scale(nutrient).levels().len();
        let mut row = view.row();
        let last = row.len();

        let mut likeliest = Best::above(simd, -1.0);
        let mut left = None;
        for gap in 0..=last {
            let right = row.next().and_then(|food| food.place(nutrient));
            let (from, to) = span(view, nutrient, left, right);
            if !ends || gap == 0 || gap == last {
                let mut chance = f32x8::from_slice(simd, &self.below[to]) - f32x8::from_slice(simd, &self.below[from]);
                if ends {
                    chance -= self.room_lost(simd, from, to, gap == 0) / places as f32;
                }
                likeliest.offer(chance, f32x8::splat(simd, COUNTS[gap % 256]));
            }
            left = right;
        }
        likeliest
    }

    /// Under the rule that foods may go only at the ends of the row, any value between a new food and its neighbour can
    /// never be played afterwards. This counts the places that would be jumped over, for each value that the food may
    /// have, times that value's weight.
    #[inline(always)]
    fn room_lost<S: Simd>(&self, simd: S, from: usize, to: usize, leftwards: bool) -> f32x8<S> {
        let edge = f32x8::from_slice(simd, &self.below[if leftwards { from } else { to }]);
        let mut lost = f32x8::splat(simd, 0.0);
        for below in self.below.get(from + 1..to).unwrap_or_default() {
            lost += (f32x8::from_slice(simd, below) - edge).abs();
        }
        lost
    }

    /// The [`deck_muddle`] of this view. It is worked out again only if the sigmas have changed.
    #[inline(always)]
    pub(super) fn cached_deck_muddle<S: Simd>(&mut self, simd: S, view: View<'_, Solo>) -> [[f32; 4]; 2] {
        let sigmas = view.nutrient_sigmas();
        if let Some((known, muddle)) = self.muddle
            && known == sigmas
        {
            return muddle;
        }
        self.muddle.insert((sigmas, deck_muddle(simd, view))).1
    }

    /// The nutrient in which foods are least often taken for each other.
    #[inline(always)]
    fn nutrient<S: Simd>(&mut self, simd: S, view: View<'_, Solo>) -> usize {
        best((-whole_muddle(simd, view, self.cached_deck_muddle(simd, view))).to_array())
    }
}

/// The muddle of each nutrient: how often foods are taken for each other, in the deck and among those in sight.
pub(super) fn muddles(view: View<'_, Solo>) -> [f32; 4] {
    dispatch!(Level::new(), simd => whole_muddle(simd, view, deck_muddle(simd, view)).to_array())
}

/// Two numbers for each nutrient: how fast confusion falls with distance, and the deck's part of the muddle.
#[inline(always)]
fn deck_muddle<S: Simd>(simd: S, view: View<'_, Solo>) -> [[f32; 4]; 2] {
    let game = view.game();
    let sigmas = view.nutrient_sigmas();
    let deck = std::array::from_fn(|n| {
        let sigma = sigmas.map(|sigmas| sigmas[n]);
        deck_confusion(simd, game.scale(Nutrient::ALL[n]), sigma, game.rules().allow_equal) * DECK_WEIGHT
    });
    [sigmas.map_or([0.0; 4], |sigmas| sigmas.map(decay)), deck]
}

/// Adds the pairs among the starting food and the hand to the deck's part of the muddle.
#[inline(always)]
fn whole_muddle<S: Simd>(simd: S, view: View<'_, Solo>, [decay, deck]: [[f32; 4]; 2]) -> f32x4<S> {
    let start = f32x4::load_array(simd, view.starting_food().seen_levels().unwrap_or_default());
    let mut levels = [start; MAX_HAND + 1];
    let levels = &mut levels[..=view.slots().len()];
    for (levels, food) in levels.iter_mut().zip(view.slots()) {
        if let Some(food) = food {
            *levels = f32x4::load_array(simd, food.estimates().unwrap_or_default());
        }
    }
    muddle(f32x4::load_array(simd, deck), levels, f32x4::load_array(simd, decay))
}

/// The places of the scale that fit between two neighbours in the row: from the first result up to but not including
/// the second. `None` stands for the end of the row.
#[inline(always)]
fn span(view: View<'_, Solo>, nutrient: Nutrient, left: Option<usize>, right: Option<usize>) -> (usize, usize) {
    let equal = usize::from(view.game().rules().allow_equal);
    let from = left.map_or(0, |place| place + 1 - equal);
    (from, right.map_or(view.game().scale(nutrient).levels().len(), |place| place + equal).max(from))
}

#[inline(always)]
fn guess(food: Option<Food<'_>>, nutrient: Nutrient) -> f32 {
    match food {
        Some(food) => food.estimate(nutrient).unwrap_or(0.0),
        None => 0.0,
    }
}

#[inline(always)]
pub(super) fn sigma(view: View<'_, Solo>, nutrient: Nutrient) -> Option<f32> {
    Some(view.nutrient_sigmas()?[nutrient as usize])
}

/// The mean [`confusion`] of two foods of the deck. Equal values count as 0 under `allow_equal`, and otherwise as 1.
fn deck_confusion<S: Simd>(simd: S, scale: &Scale, sigma: Option<f32>, allow_equal: bool) -> f32 {
    let values = scale.levels().iter().zip(scale.copies().iter().map(|&copies| f32::from(copies)));
    let foods: f32 = values.clone().map(|(_, copies)| copies).sum();
    let decay = f32x4::splat(simd, sigma.map_or(0.0, decay));
    let mut total = 0.0;
    for (place, (level, copies)) in values.clone().enumerate() {
        total += if allow_equal { 0.0 } else { copies * (copies - 1.0) };
        for (other, others) in values.clone().take(place) {
            total += 2.0 * copies * others * confusion(f32x4::splat(simd, level - other), decay)[0];
        }
    }
    total / (foods * (foods - 1.0))
}
