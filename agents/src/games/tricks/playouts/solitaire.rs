//! The solitaire hand for many games at once, one in each **lane** of a vector `V`.
//!
//! Each suit is laid in a row, outwards from a starting rank. A **position** is a seat, counted from the seat to move.

use fearless_simd::prelude::*;
use salad_engine::MAX_PLAYERS;
use salad_engine::tricks::Card;

use super::card_rules::Decision;
use super::departures::Due;
use super::hand::HandLanes;
use super::random::Progress;
use crate::games::tricks::heuristic::{CardChoice, solitaire};
use crate::games::tricks::suits::{Suits, any};
use crate::lanes::Lanes;

impl<V: Lanes> HandLanes<'_, V> {
    /// Plays the hand out. Returns each position's finishing place, or -1 for a seat that was out already.
    #[inline(always)]
    pub(super) fn solitaire(&mut self, mut opening: Option<Card>) -> [V; MAX_PLAYERS] {
        let zero = self.leader.all(0);
        let mut places = [zero; MAX_PLAYERS];
        let mut out = zero;
        for (place, held) in places.iter_mut().zip(&self.held[..self.players]) {
            *place = any(held.once).is_zero().select(zero.all(-1), zero.all(self.players as i16 - 1));
            out += any(held.once).is_zero().select(zero.all(1), zero);
        }
        // Every lane offers each position its turn, and those with no card to lay pass. The last seat left
        // need not play on, since its place is settled.
        let mut position = 0;
        let mut decisions = zero.all(self.decisions as i16);
        while out.simd_lt(self.players as i16 - 1).any_true() {
            let legal = self.legal_to_lay(position);
            let heuristic = match (opening.take(), self.plan) {
                (Some(card), _) => Some(CardChoice::fixed(zero, card)),
                (_, Some(plan)) => Some(solitaire::lay(plan, &self.seen(position), &legal)),
                (_, None) => None,
            };
            let due = Due { kind: Decision::Lay, position, progress: Progress::Apart(decisions), legal };
            let choice = self.of_holder(due, heuristic);
            self.lay(position, choice);
            decisions += zero.all(1).if_any(choice.bit());
            let goes_out = any(self.held[position].once).is_zero() & !choice.bit().is_zero();
            places[position] = goes_out.select(out, places[position]);
            out += goes_out.select(zero.all(1), zero);
            position = if position + 1 < self.players { position + 1 } else { 0 };
        }
        places
    }

    #[inline(always)]
    pub(super) fn lay(&mut self, position: usize, choice: CardChoice<V>) {
        let card = choice.by_suit();
        self.held[position].remove(card, self.twins);
        self.unplayed.remove(card, self.twins);
        self.layout.add(card, self.twins);
    }

    /// Makes position 0 the next one that can lay a card, in each lane.
    #[inline(always)]
    pub(super) fn pass_until_playable(&mut self) {
        self.taker = self.taker.all(0);
        for position in (1..self.players).rev() {
            let passes = any(self.legal_to_lay(position)).is_zero();
            self.taker = passes.select(self.taker, self.taker.all(position as i16));
        }
        self.turn_to_taker();
    }

    /// The position's cards that start a row, or have fewer copies laid than their neighbour towards the start.
    #[inline(always)]
    pub(super) fn legal_to_lay(&self, position: usize) -> Suits<V> {
        let start: i16 = 1 << self.hand.layout_start() as u32;
        let mut legal = self.held[position].once;
        for (suit, legal) in legal.iter_mut().enumerate() {
            let once = self.layout.once[suit];
            let twice = self.layout.twice[suit];
            *legal &= if self.twins { (beside(once) & !once) | beside(twice) } else { beside(once) } | start;
        }
        legal
    }
}

/// A row has no gaps, so its neighbours are itself and the rank past each end.
#[inline(always)]
fn beside<V: Lanes>(row: V) -> V {
    (row << 1) | (row >> 1)
}
