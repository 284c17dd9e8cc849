//! Forecasts how a hand will go for its declarer, from the declarer's cards alone.
//!
//! The **declarer** is the first seat of a deal. A **contract** is a hand together with its trumps or its starting rank.
//! No formula fits every rule set, so the heuristic plays each contract against itself on the same trial deals, and fits
//! a linear model to the results. A result is a seat's points less the table's mean, so lower is better.

use std::iter::repeat;

use arrayvec::ArrayVec;
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Cards, MAX_HANDS, Suit, Tricks};
use salad_engine::{Deal, Game, Seat};

use super::{Policy, Weights};
use crate::table::play_trials;
use crate::{BATCH, Table};

/// The trials have about this many seats in all, and each seat's result is one sample.
const SAMPLES: usize = 8192;

/// The seed of the trial deals. No result depends on its being unlike a user's seed.
const SEED: u64 = u64::MAX - 1;

/// The fit goes through the features this many times. Each weight is pulled towards 0, as if so many more samples had
/// shown no effect, which keeps a rare feature from fitting noise.
const PASSES: usize = 4;
const CAUTION: f32 = 30.0;

/// Contracts are forecast in blocks of this many, which the CPU adds up at once. A game has at most four contracts for
/// each hand of tricks, and thirteen for solitaire.
const BLOCK: usize = 24;
const MOST_BLOCKS: usize = (4 * MAX_HANDS + 13).div_ceil(BLOCK);

/// A seat's features, as four sets of 64 flags. The first holds the length of each suit and the seat's position, and the
/// others the seat's cards, its lowest card of each suit, and its highest.
type Features = [u64; 4];
const FEATURES: usize = 4 * 64;

#[derive(Debug)]
pub(crate) struct Forecast {
    /// For each block of contracts, each feature's weight in each of those contracts.
    blocks: Vec<[[f32; BLOCK]; FEATURES]>,
}

impl Forecast {
    /// Plays the trials. Also returns the cards of every seat in them, as a sample of what a declarer may be dealt.
    pub(super) fn new(game: &Tricks) -> (Self, Vec<Cards>) {
        let players = game.players();
        let dealt: Vec<_> = (0..SAMPLES / players).map(|deal| game.start(Deal::new(SEED, deal as u64), &[])).collect();
        let seats = || game.declarer(0).round(players);
        let cards: Vec<Cards> = dealt.iter().flat_map(|state| seats().map(|seat| state.held(seat).cards())).collect();
        let samples: Vec<Features> =
            cards.iter().zip(0..).map(|(&cards, index)| features(cards, index % players)).collect();

        let contracts = game.contracts().count();
        let mut policy = Policy::for_cards(game, Weights::tuned());
        // For each sample, what the fit has yet to explain of its result in each contract.
        let mut errors = vec![0.0; samples.len() * contracts];
        // One batch of tables serves all the trials, and so stays in the CPU's cache.
        let mut tables = Vec::<Table<Tricks>>::new();
        for (first, contract) in (0..dealt.len()).step_by(BATCH).flat_map(|first| repeat(first).zip(0..contracts)) {
            tables.clear();
            tables.extend(dealt[first..].iter().take(BATCH).map(|state| Table::new(state.clone(), &[])));
            tables.iter_mut().for_each(|table| table.state.try_contract(game, contract));
            play_trials(game, &mut tables, &mut policy);
            for (table, errors) in tables.iter().zip(errors.chunks_mut(players * contracts).skip(first)) {
                let points = |seat: Seat| game.score(&table.state, seat) as f32;
                let mean = seats().map(points).sum::<f32>() / players as f32;
                for seat in seats() {
                    errors[seat.after(game.declarer(0), players) * contracts + contract] = points(seat) - mean;
                }
            }
        }

        let mut weights = vec![0.0; FEATURES * contracts];
        let mut having: Vec<Vec<usize>> = vec![Vec::new(); FEATURES];
        for (sample, &features) in samples.iter().enumerate() {
            each_feature(features, |feature| having[feature].push(sample * contracts));
        }
        for _ in 0..PASSES {
            for (weights, having) in weights.chunks_mut(contracts).zip(&having) {
                refit(weights, having, &mut errors);
            }
        }
        let mut blocks = vec![[[0.0; BLOCK]; FEATURES]; contracts.div_ceil(BLOCK)];
        for (index, &weight) in weights.iter().enumerate() {
            let (feature, contract) = (index / contracts, index % contracts);
            blocks[contract / BLOCK][feature][contract % BLOCK] = weight;
        }
        (Self { blocks }, cards)
    }

    /// The likely result in each contract, for a declarer that holds these `cards`. The list may go on with zeros.
    #[inline]
    pub(crate) fn results(&self, cards: Cards) -> ArrayVec<[f32; BLOCK], MOST_BLOCKS> {
        let features = features(cards, 0);
        let of_block = |weights: &[[f32; BLOCK]; FEATURES]| {
            let mut results = [0.0; BLOCK];
            each_feature(features, |feature| results = std::array::from_fn(|at| results[at] + weights[feature][at]));
            results
        };
        // `collect` would copy the whole list, with all its spare room.
        let mut results = ArrayVec::new();
        self.blocks.iter().for_each(|weights| results.push(of_block(weights)));
        results
    }
}

/// Moves one feature's `weights` to where they best fit the samples that have the feature, while the other features'
/// weights stay as they are. `having` holds the index in `errors` at which each such sample starts.
fn refit(weights: &mut [f32], having: &[usize], errors: &mut [f32]) {
    let mut changes: Vec<f32> = weights.iter().map(|weight| -CAUTION * weight).collect();
    for &start in having {
        changes.iter_mut().zip(&errors[start..]).for_each(|(change, error)| *change += error);
    }
    for (change, weight) in changes.iter_mut().zip(weights) {
        *change /= having.len() as f32 + CAUTION;
        *weight += *change;
    }
    for &start in having {
        errors[start..].iter_mut().zip(&changes).for_each(|(error, change)| *error -= change);
    }
}

/// The features of a seat that holds these `cards`, and sits so many places after the declarer.
#[inline]
fn features(cards: Cards, position: usize) -> Features {
    let mut features = [1 << (56 + position), cards.bits(), 0, 0];
    for (number, &suit) in Suit::ALL.iter().enumerate() {
        let held = (cards & Cards::of_suit(suit)).bits();
        features[0] |= 1 << (14 * number as u32 + held.count_ones());
        features[2] |= held & held.wrapping_neg();
        features[3] |= held.checked_ilog2().map_or(0, |highest| 1 << highest);
    }
    features
}

#[inline(always)]
fn each_feature(features: Features, mut visit: impl FnMut(usize)) {
    for (set, flags) in features.into_iter().enumerate() {
        few_ones(flags).for_each(|flag| visit(64 * set + flag % 64));
    }
}
