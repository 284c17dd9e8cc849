//! How the heuristic names a hand, the trumps or a starting rank, and what its pick leaves for the later deals.
//!
//! The **declarer** is the first seat of a deal. A **contract** is a hand together with its trumps or its starting rank.
//! A **result** is a seat's points less the table's mean, so lower is better. For trumps and ranks, the declarer takes
//! the contract with the best forecast. But a hand that is picked now is gone later, so a pick is judged by its forecast
//! less the result that the hand would bring if it were **kept**.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;
use libm::{logf, sqrtf};
use salad_engine::tricks::{Cards, Declaration, MAX_HANDS, MAX_PICKED, Phase, Quota, Tricks};
use salad_engine::{Game, Move, Moves, Seat, View};

use super::forecast::Forecast;
use crate::simple::heuristic::best;

/// A declarer that can wait for `n` deals picks a hand with cards that suit it by about this many standard deviations
/// times the logarithm of `n`. It is below the 0.55 of an unhindered wait, since the other hands compete for the turns.
const PATIENCE: f32 = 0.4;

/// How many times the rest of a game is simulated, to value each pick.
const FUTURES: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Declarer {
    pub(crate) study: Arc<HandStudy>,
    /// Whether a pick counts what it leaves for the later deals.
    pub(super) looks_ahead: bool,
}

/// What the heuristic has learned about a game's hands by playing them.
#[derive(Debug)]
pub(crate) struct HandStudy {
    pub(crate) forecast: Forecast,
    /// The numbers of each hand's contracts.
    contracts: Vec<Range<usize>>,
    /// For each of many deals, the declarer's forecast in each hand.
    samples: Vec<ByHand>,
    /// The mean and the standard deviation of each hand's forecasts.
    pub(crate) mean: ByHand,
    pub(crate) spread: ByHand,
    /// How many turns each seat has from each deal on, and what a wait of so many deals is worth in standard deviations.
    turns: Vec<[u8; salad_engine::MAX_PLAYERS]>,
    waits: [f32; MAX_PICKED + 1],
}

type ByHand = [f32; MAX_HANDS];

impl HandStudy {
    fn new(game: &Tricks) -> Self {
        let (forecast, cards) = Forecast::new(game);
        let contracts =
            game.hands().iter().map(|hand| hand.contract()..hand.contract() + hand.declarations().len().max(1));
        let deals = game.most_hands();
        let turns = (0..=deals).map(|from| {
            std::array::from_fn(|seat| (from..deals).filter(|&deal| game.declarer(deal).index() == seat).count() as u8)
        });
        let mut study = Self {
            forecast,
            contracts: contracts.collect(),
            samples: Vec::new(),
            mean: [0.0; _],
            spread: [0.0; _],
            turns: turns.collect(),
            waits: std::array::from_fn(|deals| PATIENCE * logf(deals.max(1) as f32)),
        };
        study.samples = cards.iter().map(|&cards| study.by_hand(cards)).collect();
        let average = |of: &dyn Fn(&ByHand) -> f32| study.samples.iter().map(of).sum::<f32>() / cards.len() as f32;
        let mean: ByHand = std::array::from_fn(|hand| average(&|results| results[hand]));
        let variance = |hand: usize| average(&|results| (results[hand] - mean[hand]) * (results[hand] - mean[hand]));
        Self { spread: std::array::from_fn(|hand| sqrtf(variance(hand))), mean, ..study }
    }

    /// The forecast for each hand, in the best of its contracts.
    #[inline]
    fn by_hand(&self, cards: Cards) -> ByHand {
        let results = self.forecast.results(cards);
        let mut by_hand = [0.0; MAX_HANDS];
        for (result, contracts) in by_hand.iter_mut().zip(&self.contracts) {
            let own = results.as_flattened()[contracts.clone()].iter();
            *result = own.fold(f32::MAX, |lowest, &result| if result < lowest { result } else { lowest });
        }
        by_hand
    }
}

impl Declarer {
    pub(crate) fn new(game: &Tricks) -> Self {
        Self { study: game.memo(|| HandStudy::new(game)), looks_ahead: true }
    }

    /// The declaration of the seat to move.
    pub(super) fn declare(&self, view: View<'_, Tricks>) -> Move {
        let legal = view.legal();
        if let Some(step) = legal.forced() {
            return step;
        }
        let cards = view.held().cards();
        if view.phase() == Phase::ChooseHand {
            return Declaration::Hand(self.pick(view.game(), view.picks(), legal, &self.study.by_hand(cards))).into();
        }
        let results = self.study.forecast.results(cards);
        let own = &results.as_flattened()[self.study.contracts[view.hand_index()].clone()];
        legal.iter().nth(best(own.iter().map(|result| -result))).unwrap_or_default()
    }

    /// The place of the hand to pick among the `open` ones, after the earlier deals had these `picks`.
    #[inline]
    fn pick(&self, game: &Tricks, picks: &[u8], open: Moves, results: &ByHand) -> usize {
        let HandStudy { mean, spread, turns, waits, .. } = &*self.study;
        let declarer = game.declarer(picks.len());
        let later = &turns[picks.len() + 1];
        let own_turns = usize::from(later[declarer.index()]);
        // The CPU could not predict which hands are open, so every hand is weighed, with no branch on that.
        let is_open = |place: usize| open.contains(Declaration::Hand(place).into());
        let quotas = || game.quotas().iter().enumerate();
        // The result of a hand that the declarer picks itself, when its cards suit the hand. With several copies to place,
        // each copy has fewer turns to wait for.
        let if_kept = |place: usize, copies: usize| mean[place] - spread[place] * waits[own_turns.div_ceil(copies)];

        // A shared hand that is left may go to anyone, and another seat's gain is the declarer's loss in part. So `share`
        // is the part of such a hand's result that comes back to the declarer. The turn that is saved by not picking a
        // shared hand now must go to one later, and `typical` is the result of that later pick.
        let later_deals = (game.most_hands() - picks.len() - 1).max(1) as f32;
        let others_turns = later_deals - own_turns as f32;
        let share = (own_turns as f32 - others_turns / (game.players() - 1) as f32) / later_deals;
        let (sum, count) = quotas().fold((0.0, 0), |(sum, count), (place, quota)| {
            let counts = is_open(place) & matches!(quota, Quota::Shared(_));
            (sum + select_unpredictable(counts, if_kept(place, 1), 0.0), count + i32::from(counts))
        });
        let typical = sum / count.max(1) as f32;

        let gain = |place: usize, quota: Quota| match quota {
            _ if !self.looks_ahead => -results[place],
            Quota::Each(times) => if_kept(place, times.max(1)) - results[place],
            _ => typical + share * (if_kept(place, 1) - typical) - results[place],
        };
        best(
            quotas().map(|(place, &quota)| select_unpredictable(is_open(place), gain(place, quota), f32::NEG_INFINITY)),
        )
    }

    /// For each hand that the seat may pick now, its total result in all the later deals if it does so. The heuristic picks
    /// for every later declarer, and forecasts stand in for play. Each pick meets the same later deals.
    pub(crate) fn later_results(&self, view: View<'_, Tricks>) -> ByHand {
        let game = view.game();
        let samples = &self.study.samples;
        // If no hand is shared, the other seats' picks do not depend on this one.
        let is_shared = game.quotas().iter().any(|quota| matches!(quota, Quota::Shared(_)));
        let counts = |deal: &usize| is_shared || game.declarer(*deal) == view.seat();
        let last = (view.hand_number()..game.most_hands()).rfind(counts).unwrap_or(0);
        let share_of = |declarer: Seat| if declarer == view.seat() { 1.0 } else { -1.0 / (game.players() - 1) as f32 };
        let mut totals = [0.0; MAX_HANDS];
        for place in view.legal().iter().filter_map(place_of).filter(|_| self.looks_ahead) {
            for future in 0..FUTURES {
                let mut picks: ArrayVec<u8, MAX_PICKED> = view.picks().iter().copied().chain([place as u8]).collect();
                for deal in picks.len()..=last {
                    let results = &samples[(deal * FUTURES + future) % samples.len()];
                    let pick = self.pick(game, &picks, game.open_hands(&picks), results);
                    picks.push(pick as u8);
                    totals[place] += share_of(game.declarer(deal)) * results[pick] / FUTURES as f32;
                }
            }
        }
        totals
    }
}

/// The place of the hand that a move picks.
#[inline]
fn place_of(step: Move) -> Option<usize> {
    if let Some(Declaration::Hand(place)) = Declaration::of(step) { Some(place) } else { None }
}
