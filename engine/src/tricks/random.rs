//! A fast path for one-deck tables where everyone plays at random: whole hands in registers, with no history.

use std::hint::select_unpredictable;

use fearless_simd::{Level, Simd, dispatch};

use super::position::{playable, strength};
use super::{Card, Cards, Hand, HandRules, Penalty, Phase, Pile, Rules, State, Tricks};
use crate::chance::Key;
use crate::game::finish_step_by_step;
use crate::{MAX_PLAYERS, Seat, bits};

/// Whether this path can play the rules. It names every key, so that a new one cannot slip past it.
pub(super) fn can_play(rules: &Rules, deck: Pile) -> bool {
    let Rules {
        must_follow_suit,
        hands,
        // These reach it through each `Hand`.
        slough: _,
        slough_in_solitaire: _,
        last_trick_adds: _,
        points: _,
        places: _,
        // These two are settled by the deck.
        removed: _,
        twin_wins: _,
    } = rules;
    let can_score = |penalty: &Penalty| match penalty {
        Penalty::Trick | Penalty::Suit(_) | Penalty::Rank(_) | Penalty::Card(_) | Penalty::LastTrick => true,
    };
    let can_play_hand = |HandRules { name: _, counts }: &HandRules| counts.iter().all(can_score);
    *must_follow_suit && deck.twins().is_empty() && hands.iter().all(can_play_hand)
}

pub(super) fn finish(game: &Tricks, state: &mut State) {
    if !game.fits_registers || state.position.decisions != 0 {
        return finish_step_by_step(game, state);
    }
    dispatch!(Level::new(), simd => {
        while state.position.phase != Phase::Over {
            let at = &state.position;
            let hand = &game.hands[usize::from(at.hand)];
            let held = at.held.map(|pile| pile.once);
            let mut play = RandomHand { simd, players: game.players, held, streams: at.streams, decisions: 0 };
            play.slough(hand);
            let points = if hand.is_solitaire() { play.solitaire(hand) } else { play.tricks(hand, game.hand_size) };
            state.settle_hand(game, points);
        }
    });
}

struct RandomHand<S> {
    simd: S,
    players: usize,
    held: [u64; MAX_PLAYERS],
    streams: Key,
    decisions: u64,
}

impl<S: Simd> RandomHand<S> {
    /// Takes one of `legal` from the seat's hand, and returns its bit.
    #[inline(always)]
    fn take(&mut self, seat: Seat, legal: u64) -> u64 {
        let card = bits::pick(self.simd, legal.into(), &mut self.streams.stream(self.decisions)) as u64;
        self.held[seat.index()] ^= card;
        self.decisions += 1;
        card
    }

    #[inline(always)]
    fn slough(&mut self, hand: &Hand) {
        let mut received = [0; MAX_PLAYERS];
        for seat in hand.first.round(self.players) {
            for _ in 0..hand.slough {
                received[seat.left(self.players).index()] |= self.take(seat, self.held[seat.index()]);
            }
        }
        for (held, received) in self.held.iter_mut().zip(received) {
            *held |= received;
        }
    }

    #[inline(always)]
    fn tricks(&mut self, hand: &Hand, tricks: usize) -> [i32; MAX_PLAYERS] {
        let mut points = [0; MAX_PLAYERS];
        let mut seat = hand.first;
        for _ in 0..tricks {
            let card = Card::at(self.take(seat, self.held[seat.index()]).trailing_zeros() as usize);
            let led = Cards::of_suit(card.suit());
            let mut best = strength(card, led, 0, seat);
            let mut pot = hand.trick + hand.card_points(card);
            for _ in 1..self.players {
                seat = seat.left(self.players);
                let held = self.held[seat.index()];
                let legal = select_unpredictable(held & led.0 != 0, held & led.0, held);
                let card = Card::at(self.take(seat, legal).trailing_zeros() as usize);
                best = best.max(strength(card, led, 0, seat));
                pot += hand.card_points(card);
            }
            seat = Seat::new(best as usize);
            points[seat.index()] += pot;
        }
        points[seat.index()] += hand.last_trick - hand.trick;
        points
    }

    #[inline(always)]
    fn solitaire(&mut self, hand: &Hand) -> [i32; MAX_PLAYERS] {
        let mut points = [0; MAX_PLAYERS];
        let mut seat = hand.first;
        let mut layout = Cards::NONE;
        let mut out = 0;
        while out < self.players {
            let legal = self.held[seat.index()] & playable(layout.into()).0;
            if legal != 0 {
                layout |= Cards(self.take(seat, legal));
                if self.held[seat.index()] == 0 {
                    points[seat.index()] = hand.place_points(out);
                    out += 1;
                }
            }
            seat = seat.left(self.players);
        }
        points
    }
}
