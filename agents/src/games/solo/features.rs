//! The inputs of a network that plays `solo`: a row of features for each nutrient, food or gap on offer.
//!
//! Each kind of decision has a network of its own, called a head. The features give the chance that a move is right,
//! and how many unseen values would still fit beside it. A `level` here is a z-score: a food's log value, in standard
//! deviations from the deck's mean. Trained models depend on the exact value of every feature, so no formula here may
//! change.
//!
//! In `solo`, the player chooses a nutrient, and then keeps putting foods from the hand into a row that is sorted by
//! that nutrient. A *gap* is a place in the row, between two foods or at an end. A food's true value shows only once it
//! is played.

use std::ops::Range;

use arrayvec::ArrayVec;
use salad_engine::food::{MAX_FOODS, Nutrient};
use salad_engine::solo::{MAX_HAND, NutrientRule, Placement, Solo};
use salad_engine::{Encoded, Move, View};

use super::heuristic::muddles;
use crate::learned::features::{Embedded, Featurize, Head, flag, highest, model_file};
use crate::learned::{FeatureBatch, Group, Groups};

// The positions of the heads in `HEADS`.
const NUTRIENT: usize = 0;
const FOOD: usize = 1;
const GAP: usize = 2;

// The groups of features that a model can read, each with its width for each head.
const ESTIMATES: Group = Group { name: "estimates", widths: &[13, 20, 12], extends: &[] };
const RANKING: Group = Group { name: "ranking", widths: &[2, 0, 0], extends: &[ESTIMATES.name] };

/// The noise of a player that has no guesses.
const BLIND: f32 = salad_engine::internal::FOOD_LIMIT;

impl Featurize for Solo {
    const HEADS: &'static [Head] = &[
        Head { name: "nutrient", task: "choose the nutrient" },
        Head { name: "food", task: "choose a food" },
        Head { name: "gap", task: "choose a gap" },
    ];

    const GROUPS: &'static [Group] = &[ESTIMATES, RANKING];

    /// One model is both the strongest and small enough for millions of games.
    const EMBEDDED: Embedded = Embedded {
        large: model_file!("solo-large"),
        small: model_file!("solo-large"),
        retired: &[model_file!("solo"), model_file!("solo-small-1"), model_file!("solo-large-1")],
    };

    /// Whether rows have the group `ranking`.
    type Prepared = bool;

    fn prepare(&self, groups: &Groups) -> bool {
        groups.has(&RANKING)
    }

    fn write_rows(view: View<'_, Self>, has_ranking: &mut bool, batches: &mut [FeatureBatch]) -> usize {
        let Some(nutrient) = view.nutrient() else {
            nutrients(view, *has_ranking, &mut batches[NUTRIENT]);
            return NUTRIENT;
        };
        let features = RowFeatures::new(view, nutrient);
        let Some(slot) = view.chosen() else {
            features.foods(&mut batches[FOOD]);
            return FOOD;
        };
        features.gaps(slot, &mut batches[GAP]);
        GAP
    }

    fn keys_unlike(&self, trained: &serde_json::Value) -> Vec<String> {
        crate::learned::features::keys_unlike(self.rules(), trained)
    }

    fn needs(&self, head: usize) -> bool {
        match head {
            NUTRIENT => self.rules().nutrient == NutrientRule::Choose,
            FOOD => self.rules().hand_size > 1,
            _ => true,
        }
    }
}

/// Adds the row of the move with this number.
fn add_row(batch: &mut FeatureBatch, view: View<'_, Solo>, step: usize, parts: [&[f32]; 3]) {
    let step = Move::new(step);
    parts.iter().for_each(|part| batch.features.extend_from_slice(part));
    batch.actions.push(view.legal().contains(step).then_some(Solo::action(view, step) as u8));
}

/// Whether equal values may lie side by side, and whether foods may go only at the ends, each as 0 or 1.
fn rule_flags(view: View<'_, Solo>) -> [f32; 2] {
    let rules = view.game().rules();
    [flag(rules.allow_equal), flag(rules.placement == Placement::Ends)]
}

/// The error in the player's guesses of a nutrient, in standard deviations of the deck.
fn noise(view: View<'_, Solo>, nutrient: Nutrient) -> f32 {
    view.game().scale(nutrient).z_noise(view.nutrient_sigmas().map(|sigmas| sigmas[nutrient as usize]))
}

/// How easily two levels are confused: 1 if they are equal, down to 0 if a guess with this noise tells them apart.
fn closeness(a: f32, b: f32, noise: f32) -> f32 {
    let near = (1.0 - (a - b).abs() / (3.5 * noise).max(1e-6)).max(0.0);
    near * near
}

fn mean_over_pairs(levels: &[f32], measure: impl Fn(f32, f32) -> f32) -> f32 {
    let pairs = levels.iter().enumerate().flat_map(|(index, &a)| levels[..index].iter().map(move |&b| (a, b)));
    2.0 * pairs.map(|(a, b)| measure(a, b)).sum::<f32>() / (levels.len() * (levels.len() - 1)) as f32
}

/// Two features for each nutrient: how much more often its foods are confused than those of the clearest nutrient, and
/// whether it is the clearest.
fn ranking(view: View<'_, Solo>) -> [[f32; RANKING.widths[NUTRIENT]]; 4] {
    let muddles = muddles(view).map(|muddle| muddle + 1e-3);
    let least = muddles.into_iter().fold(f32::MAX, f32::min);
    muddles.map(|muddle| [(4.0 * libm::logf(muddle / least)).min(4.0), flag(muddle == least)])
}

/// Writes a row for each nutrient that the player could choose.
fn nutrients(view: View<'_, Solo>, has_ranking: bool, batch: &mut FeatureBatch) {
    let ranking = has_ranking.then(|| ranking(view));
    let rules = rule_flags(view);
    let foods = [view.starting_food()].into_iter().chain(view.slots().flatten());
    let foods: ArrayVec<[f32; 4], { MAX_HAND + 1 }> = foods.map(|food| food.z_scores()).collect();
    let hand = &foods[1..];
    for &nutrient in Nutrient::ALL {
        let deck = view.game().scale(nutrient).z_quantiles();
        let noise = noise(view, nutrient);
        let nutrient = nutrient as usize;
        let levels: ArrayVec<f32, { MAX_HAND + 1 }> = foods.iter().map(|food| food[nutrient]).collect();
        let close = |a: f32, b: f32| closeness(a, b, noise);
        let ties = mean_over_pairs(deck, |a, b| flag(a == b));
        let to_start = levels[1..].iter().map(|&level| close(level, levels[0]));
        let crowd = |level: f32| deck.iter().map(|&other| close(level, other)).sum::<f32>() / 16.0;
        let features = [
            noise.min(2.0),
            libm::logf(noise + 0.02) / 2.0,
            4.0 * mean_over_pairs(deck, close),
            libm::logf(mean_over_pairs(deck, close) - ties * rules[0] + 0.01),
            4.0 * ties,
            4.0 * mean_over_pairs(&levels, close),
            2.0 * mean_over_pairs(&levels, |a, b| closeness(a, b, 2.0 * noise)),
            2.0 * to_start.sum::<f32>() / hand.len() as f32,
            4.0 * crowd(levels[0]),
            4.0 * levels[1..].iter().map(|&level| crowd(level)).sum::<f32>() / hand.len() as f32,
            levels[0].abs(),
        ];
        let ranking = ranking.as_ref().map_or(&[][..], |ranking| &ranking[nutrient]);
        add_row(batch, view, nutrient, [&rules, &features, ranking]);
    }
}

/// What the features of foods and gaps are worked out from, once the nutrient is settled.
struct RowFeatures<'a> {
    view: View<'a, Solo>,
    /// The player's estimate of the food in each slot.
    guesses: [Option<f32>; MAX_HAND],
    /// The levels of the foods on the table, from the left.
    row: ArrayVec<f32, MAX_FOODS>,
    /// The level of every value that the player has not seen, ascending.
    unseen: ArrayVec<f32, MAX_FOODS>,
    /// Each gap that the rules leave open, with the part of `unseen` that fits it.
    gaps: ArrayVec<(usize, Range<usize>), { MAX_FOODS + 1 }>,
    noise: f32,
    /// The features that every move of the decision has in common.
    shared: [f32; 6],
}

impl<'a> RowFeatures<'a> {
    fn new(view: View<'a, Solo>, nutrient: Nutrient) -> Self {
        let scale = view.game().scale(nutrient);
        let guesses = std::array::from_fn(|slot| view.slot(slot).map(|food| food.z_scores()[nutrient as usize]));
        let held = guesses.iter().flatten().count();
        let row: ArrayVec<f32, MAX_FOODS> = view.row().map(|food| food.z_scores()[nutrient as usize]).collect();
        let unseen: ArrayVec<f32, MAX_FOODS> = scale.z_scores_of(&view.unseen(nutrient)).collect();
        let (length, pile) = (row.len(), view.pile());
        let [equal, ends] = rule_flags(view);
        let noise = noise(view, nutrient);
        let edge = |level: f32, past: bool| unseen.partition_point(|&other| other < level || (past && other == level));
        let gaps = (0..=length).filter(|&gap| ends == 0.0 || gap == 0 || gap == length).map(|gap| {
            let from = row[..gap].last().map_or(0, |&left| edge(left, equal == 0.0));
            (gap, from..row.get(gap).map_or(unseen.len(), |&right| edge(right, equal > 0.0)).max(from))
        });
        let sizes = [length as f32 / 10.0, pile as f32 / 30.0].map(|size| size.min(2.0));
        let shared = [equal, ends, noise.min(2.0), sizes[0], sizes[1], held as f32 / view.slots().len() as f32];
        Self { gaps: gaps.collect(), view, guesses, row, unseen, noise, shared }
    }

    /// For each open gap, the chance that a food with this guess fits it.
    fn chances(&self, guess: f32) -> ArrayVec<f32, { MAX_FOODS + 1 }> {
        let sharpness = if self.noise < BLIND { 0.5 / (self.noise * self.noise).max(1e-14) } else { 0.0 };
        let misfits = self.unseen.iter().map(|level| (level - guess) * (level - guess) * sharpness);
        let least = misfits.clone().fold(f32::MAX, f32::min);
        let mut below = [0.0; MAX_FOODS + 1];
        for (index, misfit) in misfits.enumerate() {
            below[index + 1] = below[index] + if misfit - least < 20.0 { libm::expf(least - misfit) } else { 0.0 };
        }
        self.gaps.iter().map(|(_, fit)| (below[fit.end] - below[fit.start]) / below[self.unseen.len()]).collect()
    }

    /// Three features of an open gap: the share of the unseen values that fit it, whether it is an end, and the share
    /// that would lie between a food put there and its nearer neighbour.
    fn gap_features(&self, open: usize, guess: f32) -> [f32; 3] {
        let (gap, fit) = &self.gaps[open];
        let under = self.unseen[fit.clone()].partition_point(|&level| level < guess);
        let left = *gap == 0;
        let right = *gap == self.row.len();
        let passed = match (left, right) {
            (true, _) => fit.len() - under,
            (_, true) => under,
            _ => under.min(fit.len() - under),
        };
        let share = |count: usize| 2.0 * count as f32 / self.unseen.len() as f32;
        [share(fit.len()), flag(left || right), share(passed)]
    }

    /// Writes the features of each food in the hand.
    fn foods(&self, batch: &mut FeatureBatch) {
        let likeliest = self.guesses.map(|guess| {
            let chances = self.chances(guess?).into_iter().enumerate();
            chances.reduce(|best, next| if next.1 > best.1 { next } else { best })
        });
        let safest = highest(likeliest.iter().flatten().map(|&(_, chance)| chance));
        for slot in 0..MAX_HAND {
            let (Some(guess), Some((open, chance))) = (self.guesses[slot], likeliest[slot]) else { continue };
            let others = (0..MAX_HAND)
                .filter(|&other| other != slot)
                .filter_map(|other| Some((closeness(guess, self.guesses[other]?, self.noise), likeliest[other]?.1)));
            let crowd = |noise: f32| {
                self.unseen.iter().map(|&level| closeness(guess, level, noise)).sum::<f32>() / self.unseen.len() as f32
            };
            let features = [
                2.0 * chance - 1.0,
                libm::logf((1.0 - chance).max(0.0) + 0.005) / 2.0,
                (8.0 * (chance - safest)).max(-3.0),
                flag(chance == safest),
                others.clone().map(|(close, _)| close).sum(),
                others.clone().map(|(close, chance)| close * chance).sum(),
                highest(others.map(|(close, _)| close)),
                4.0 * crowd(self.noise),
                4.0 * crowd(self.noise / 2.0),
                highest(self.row.iter().map(|&level| closeness(guess, level, self.noise))),
                guess.abs() / 2.0,
            ];
            add_row(batch, self.view, slot, [&self.shared, &features, &self.gap_features(open, guess)]);
        }
    }

    /// Writes the features of each open gap, for the food in this slot.
    fn gaps(&self, slot: usize, batch: &mut FeatureBatch) {
        let guess = self.guesses[slot].unwrap_or(0.0);
        let chances = self.chances(guess);
        let likeliest = highest(chances.iter().copied());
        for (open, (&(gap, _), &chance)) in self.gaps.iter().zip(&chances).enumerate() {
            let features = [2.0 * chance, (8.0 * (chance - likeliest)).max(-3.0), flag(chance == likeliest)];
            add_row(batch, self.view, gap, [&self.shared, &features, &self.gap_features(open, guess)]);
        }
    }
}
