//! The group of features `prospects`, which shows a network every rule: what is at stake, how likely each of the seat's
//! cards is to take a trick, and what that trick would be worth.
//!
//! Points are always given as shares of what is at stake, so multiplying all of a game's points changes no feature. To
//! **slough** is to pass cards on before play, and the **declarer** is the first seat of a deal. Trained models depend
//! on these exact numbers.

mod chances;
mod clues;
mod declarations;
mod hidden;
mod outlook;
mod solitaire;
mod stakes;
mod tables;
mod trick;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use salad_engine::tricks::{Card, Cards, Phase, Tricks};
use salad_engine::{Encoded, Move, View};

pub(super) use self::stakes::stake;
use self::stakes::{STANDINGS, Stakes};
use self::tables::HandTables;
use super::{DECLARE, LAY, SHED, head_of};
use crate::games::tricks::heuristic::Declarer;
use crate::learned::FeatureBatch;
use crate::learned::features::Series;

/// How many features a row has, for each head.
pub(super) const WIDTHS: [usize; 6] =
    [trick::WIDTHS[0], trick::WIDTHS[1], trick::WIDTHS[2], solitaire::WIDTH, solitaire::WIDTH, declarations::WIDTH];

/// No feature is further from 0 than this.
const LIMIT: f32 = 4.0;

/// What is worked out once for a game.
pub(super) struct Prospects {
    /// One for each contract, which is a hand together with its trumps or its starting rank.
    tables: Vec<HandTables>,
    stakes: Stakes,
    /// The heuristic's forecasts for a declarer, or `None` if the rules never ask a declarer to choose.
    declarer: Option<Declarer>,
    cpu: Level,
}

impl Prospects {
    pub(super) fn new(game: &Tricks) -> Self {
        Self {
            tables: game.contracts().map(|hand| HandTables::new(game, hand)).collect(),
            stakes: Stakes::new(game),
            declarer: game.has_declarations().then(|| Declarer::new(game)),
            cpu: Level::new(),
        }
    }

    /// Adds a decision's rows to the batch of its head, and returns the head's number.
    pub(super) fn write(&self, view: View<'_, Tricks>, batches: &mut [FeatureBatch]) -> usize {
        let head = head_of(view);
        let batch = &mut batches[head];
        if view.phase() != Phase::Slough || view.sloughed().is_empty() {
            self.write_rows(view, head, batch);
            return head;
        }
        // A later pick of a slough has the rows of the first pick, but a card that has been picked cannot be chosen.
        let first = batch.actions.len();
        view.before_its_slough(|view| self.write_rows(view, head, batch));
        for action in &mut batch.actions[first..] {
            *action = action.filter(|&action| Tricks::move_of(view, action.into()).is_some());
        }
        head
    }

    fn write_rows(&self, view: View<'_, Tricks>, head: usize, batch: &mut FeatureBatch) {
        let standings = &self.stakes.standings(view);
        let starts = [batch.shared.len(), batch.features.len()];
        match (head, &self.declarer) {
            (DECLARE, Some(declarer)) => declarations::write(view, declarer, standings, batch),
            (SHED | LAY, _) => dispatch!(self.cpu, simd => solitaire::write(simd, view, standings, batch)),
            _ => dispatch!(self.cpu, simd => trick::write(simd, view, self.tables(view), standings, head, batch)),
        }
        dispatch!(self.cpu, simd => {
            limit(simd, &mut batch.shared, starts[0]);
            limit(simd, &mut batch.features, starts[1]);
        });
    }

    fn tables(&self, view: View<'_, Tricks>) -> &HandTables {
        &self.tables[view.this_hand().contract()]
    }

    /// A legal card, if it cannot matter which one the seat plays.
    pub(super) fn indifferent(&self, view: View<'_, Tricks>) -> Option<Move> {
        let lowest = Card::of(view.legal().iter().next()?).filter(|_| view.phase() == Phase::Trick)?;
        let tables = self.tables(view);
        let are_equal = u128::from(tables.equals(view).of(lowest)) == view.legal().bits();
        (are_equal || tables.has_no_points_left(view)).then(|| lowest.into())
    }

    /// The card whose row stands for the legal move `step`: the lowest of the cards that are as good as that one.
    pub(super) fn stand_in(&self, view: View<'_, Tricks>, step: Move) -> Move {
        let same_suit = Card::of(step).filter(|_| view.phase() == Phase::Trick).map(|card| Cards::of_suit(card.suit()));
        let mut legal = same_suit.into_iter().flat_map(Cards::iter).filter(|&card| view.legal().contains(card.into()));
        legal.find(|&card| self.tables(view).equals(view).of(card) >> step.index() & 1 == 1).map_or(step, Move::from)
    }

    /// Where a decision stands among the picks of a slough, with all that the rows of those picks depend on.
    pub(super) fn series(&self, view: View<'_, Tricks>) -> Option<Series> {
        if view.phase() != Phase::Slough {
            return None;
        }
        let hand = view.this_hand();
        let [held, picked] = [view.held(), view.sloughed()];
        let mut key = [0; _];
        key[0] = (held.cards() | picked.cards()).bits();
        key[1] = (held.twins() | picked.twins() | (held.cards() & picked.cards())).bits();
        let seats = [view.seat(), hand.first(), hand.slough_to(view.seat())].map(|seat| seat.index());
        key[2] = seats.into_iter().chain([hand.slough(), hand.contract()]).fold(0, |key, part| key << 8 | part as u64);
        let standings: [f32; STANDINGS] = self.stakes.standings(view);
        for (index, feature) in standings.into_iter().enumerate() {
            key[3 + index / 2] |= u64::from(feature.to_bits()) << (32 * (index % 2));
        }
        Some(Series { key, is_first: picked.is_empty(), is_last: picked.len() + 1 == hand.slough() })
    }
}

/// Brings the features from `start` on within the [`LIMIT`]. There must be at least 16 of them.
#[inline(always)]
fn limit<S: Simd>(simd: S, features: &mut [f32], start: usize) {
    // The last vector may overlap the one before it.
    for first in (start..features.len()).step_by(16) {
        let first = first.min(features.len() - 16);
        let features = &mut features[first..][..16];
        f32x16::from_slice(simd, features).max(-LIMIT).min(LIMIT).store_slice(features);
    }
}

#[cfg(test)]
mod tests;
