//! Vector playouts: one hand of one-deck `tricks`, played out by the heuristic in a different world in each lane.
//!
//! The kernel is generic over the lanes, so one source serves AVX-512, AVX2 and the portable path. It gives
//! exactly the points of the plain engine.

mod hand;
mod rules;
#[cfg(test)]
mod tests;

use fearless_simd::{dispatch, prelude::*};
use salad_engine::tricks::{Card, Hand, Rank, State, Suit, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use self::hand::HandLanes;
use crate::games::tricks::heuristic::Policy;
use crate::lanes::{Curve, Lanes, MAX_LANES, curve};

/// Each seat's points in the hand, for one world.
pub type Points = [i32; MAX_PLAYERS];

/// A hand's exact points, in a form that lanes can look up.
#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    /// By suit and rank: a card's points are 128 times the first, plus the second.
    cards: [[Curve; 4]; 2],
    trick: i16,
    last_trick: i16,
}

impl Scoring {
    /// `None` for rules that the lanes cannot play, and for points too large for a lane.
    pub(crate) fn new(game: &Tricks, hand: &Hand) -> Option<Self> {
        let cards: i32 = game.deck().iter().map(|card| hand.card_points(card).abs()).sum();
        let most = cards + hand.trick_points().abs() * game.hand_size() as i32 + hand.last_trick_points().abs();
        let part = |split: fn(i32) -> i32| {
            let points = |suit: usize, rank: f32| {
                Rank::ALL.get(rank as usize).map_or(0, |&rank| hand.card_points(Card::new(Suit::ALL[suit], rank)))
            };
            std::array::from_fn(|suit| curve(|rank| split(points(suit, rank)) as f32))
        };
        (rules::can_play(game) && most < 128 * 128).then(|| Self {
            cards: [part(|points| points >> 7), part(|points| points & 127)],
            trick: hand.trick_points() as i16,
            last_trick: hand.last_trick_points() as i16,
        })
    }
}

impl Policy {
    /// Whether [`play_out`](Self::play_out) can take this hand.
    pub(crate) fn fits_lanes(&self, hand: usize) -> bool {
        self.scorings.get(hand).is_some_and(Option::is_some)
    }

    /// Plays the current hand of each world to its end, once for each of `openings`: the card that the seat to
    /// move must start with, if any. Fills `points` by opening, then world.
    ///
    /// The worlds must have made the same number of moves in a hand that fits the lanes.
    pub fn play_out(&self, game: &Tricks, worlds: &[&State], openings: &[Option<Card>], points: &mut [Points]) {
        dispatch!(self.cpu, simd => self.play_out_natively(simd, game, worlds, openings, points));
    }

    #[inline(always)]
    fn play_out_natively<S: Simd>(
        &self,
        simd: S,
        game: &Tricks,
        worlds: &[&State],
        openings: &[Option<Card>],
        points: &mut [Points],
    ) {
        self.play_out_in::<S, S::i16s>(simd, game, worlds, openings, points);
    }

    #[inline(always)]
    fn play_out_in<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        game: &Tricks,
        worlds: &[&State],
        openings: &[Option<Card>],
        points: &mut [Points],
    ) {
        let Some(hand) = worlds.first().map(|world| game.view(world, Seat::new(0)).hand_index()) else { return };
        let Some(scoring) = &self.scorings[hand] else { return };
        for (chunk, lanes) in worlds.chunks(V::LEN).enumerate() {
            let start = HandLanes::<S, V>::load(simd, game, &self.plans[hand], scoring, lanes);
            for (&opening, points) in openings.iter().zip(points.chunks_mut(worlds.len())) {
                start.clone().finish(opening, &mut points[chunk * V::LEN..][..lanes.len()]);
            }
        }
    }

    /// Plays whole hands of games in which the heuristic holds every seat, for as long as they fit the lanes.
    pub(crate) fn play_hands(&self, game: &Tricks, states: &mut [&mut State]) {
        let point = |state: &State| {
            game.turn(state).map(|seat| (game.view(state, seat).hand_index(), game.decisions(state), seat))
        };
        for states in states.chunks_mut(MAX_LANES) {
            while let Some(shared @ (hand, ..)) = point(states[0])
                && self.fits_lanes(hand)
                && states.iter().all(|state| point(state) == Some(shared))
            {
                let mut points = [Points::default(); MAX_LANES];
                let worlds: arrayvec::ArrayVec<&State, MAX_LANES> = states.iter().map(|state| &**state).collect();
                self.play_out(game, &worlds, &[None], &mut points);
                drop(worlds);
                states.iter_mut().zip(points).for_each(|(state, points)| state.settle_hand(game, points));
            }
        }
    }
}
