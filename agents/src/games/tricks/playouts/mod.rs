//! Vector playouts: one hand of one-deck `tricks`, played out by the heuristic in a different world in each lane.
//!
//! The kernel is generic over the lanes, so one source serves AVX-512, AVX2 and the portable path. It gives
//! exactly the points of the plain engine.

mod hand;
mod rules;
mod suits;
#[cfg(test)]
mod tests;

use fearless_simd::{dispatch, prelude::*};
use salad_engine::tricks::{Card, Hand, Rank, State, Suit, Taken, Tricks};
use salad_engine::{Game, Seat};

use self::hand::HandLanes;
use crate::BATCH;
use crate::games::tricks::heuristic::Policy;
use crate::lanes::{Curve, Lanes, curve};

/// A hand's exact points, in a form that lanes can look up.
#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    /// By suit and rank: a card's points are 128 times the first, plus the second.
    cards: [[Curve; 4]; 2],
}

impl Scoring {
    /// `None` for rules that the lanes cannot play, and for points too large for a lane.
    pub(crate) fn new(game: &Tricks, hand: &Hand) -> Option<Self> {
        let cards: i32 = game.deck().iter().map(|card| hand.card_points(card).abs()).sum();
        let most = cards + (0..game.hand_size()).map(|trick| hand.points_of_trick(trick).abs()).sum::<i32>();
        let part = |split: fn(i32) -> i32| {
            let points = |suit: usize, rank: f32| {
                Rank::ALL.get(rank as usize).map_or(0, |&rank| hand.card_points(Card::new(Suit::ALL[suit], rank)))
            };
            std::array::from_fn(|suit| curve(|rank| split(points(suit, rank)) as f32))
        };
        (rules::can_play(game) && most < 128 * 128)
            .then(|| Self { cards: [part(|points| points >> 7), part(|points| points & 127)] })
    }
}

impl Policy {
    /// Whether [`play_out`](Self::play_out) can take this hand.
    pub(crate) fn fits_lanes(&self, hand: usize) -> bool {
        self.scorings.get(hand).is_some_and(Option::is_some)
    }

    /// Plays the current hand of each world to its end, once for each of `openings`: the card that the seat to
    /// move must start with, if any. Fills `taken` by opening, then world.
    ///
    /// The worlds must have made the same number of moves in the same hand, one that fits the lanes.
    pub fn play_out(&self, game: &Tricks, worlds: &[&State], openings: &[Option<Card>], taken: &mut [Taken]) {
        dispatch!(self.cpu, simd => self.play_out_natively(simd, game, worlds, openings, taken));
    }

    #[inline(always)]
    fn play_out_natively<S: Simd>(
        &self,
        simd: S,
        game: &Tricks,
        worlds: &[&State],
        openings: &[Option<Card>],
        taken: &mut [Taken],
    ) {
        self.play_out_in::<S, S::i16s>(simd, game, worlds, openings, taken);
    }

    #[inline(always)]
    fn play_out_in<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        game: &Tricks,
        worlds: &[&State],
        openings: &[Option<Card>],
        taken: &mut [Taken],
    ) {
        let Some(hand) = worlds.first().map(|world| game.view(world, Seat::new(0)).hand_index()) else { return };
        let Some(scoring) = &self.scorings[hand] else { return };
        for (chunk, lanes) in worlds.chunks(V::LEN).enumerate() {
            let start = HandLanes::<S, V>::load(simd, game, &self.plans[hand], scoring, lanes);
            for (&opening, taken) in openings.iter().zip(taken.chunks_mut(worlds.len())) {
                start.clone().finish(opening, &mut taken[chunk * V::LEN..][..lanes.len()]);
            }
        }
    }

    /// Plays whole hands of games in which the heuristic holds every seat, for as long as they fit the lanes.
    pub(crate) fn play_hands(&self, game: &Tricks, states: &mut [&mut State]) {
        let point = |state: &State| {
            let view = game.view(state, game.turn(state)?);
            Some((view.hand_index(), view.hand_number(), game.decisions(state)))
        };
        let mut taken = [Taken::default(); BATCH];
        for mut states in states.chunks_mut(BATCH) {
            while let Some(shared @ (hand, ..)) = states.iter().find_map(|state| point(state))
                && self.fits_lanes(hand)
            {
                // Under `end_at` some games end sooner than others, and the rest close up.
                let mut count = 0;
                for index in 0..states.len() {
                    if point(states[index]) == Some(shared) {
                        states.swap(count, index);
                        count += 1;
                    }
                }
                states = &mut states[..count];
                let worlds: arrayvec::ArrayVec<&State, BATCH> = states.iter().map(|state| &**state).collect();
                self.play_out(game, &worlds, &[None], &mut taken);
                drop(worlds);
                states.iter_mut().zip(&taken).for_each(|(state, taken)| state.settle_hand(game, taken));
            }
        }
    }
}
