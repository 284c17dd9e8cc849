//! A fast path for one-deck tables where everyone plays at random: whole hands in registers, with no history.

use std::hint::select_unpredictable;

use fearless_simd::{Level, Simd, dispatch};

use super::layout::Layout;
use super::position::strength;
use super::{Card, Cards, Hand, HandRules, Penalty, Phase, Pile, Rules, State, Taken, Tricks};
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
        slough_to: _,
        opening_lead: _,
        safe_first_trick: _,
        unbroken: _,
        broken_by: _,
        moon: _,
        groups: _,
        // These reach it through the game and the state.
        layout_start: _,
        end_at: _,
        // These are settled by the deck.
        deck_count: _,
        removed: _,
        twin_wins: _,
    } = rules;
    let can_score = |penalty: &Penalty| match penalty {
        Penalty::Trick | Penalty::Suit(_) | Penalty::Rank(_) | Penalty::Card(_) | Penalty::Group(_) => true,
        Penalty::FirstTrick | Penalty::SecondLastTrick | Penalty::LastTrick => true,
    };
    let can_play_hand = |hand: &HandRules| {
        let HandRules {
            counts,
            name: _,
            points: _,
            slough: _,
            opening_lead: _,
            safe_first_trick: _,
            unbroken: _,
            broken_by: _,
            moon: _,
        } = hand;
        counts.iter().all(can_score)
    };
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
            let taken = match hand.is_solitaire() {
                true => Taken { points: play.solitaire(hand, &game.layout), takers: 0 },
                false if hand.is_plain => play.tricks::<true>(hand, game.hand_size),
                false => play.tricks::<false>(hand, game.hand_size),
            };
            state.settle_hand(game, &taken);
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
                received[hand.slough_to(seat).index()] |= self.take(seat, self.held[seat.index()]);
            }
        }
        for (held, received) in self.held.iter_mut().zip(received) {
            *held |= received;
        }
    }

    /// In a `PLAIN` hand, the work for the other rules compiles away.
    #[inline(always)]
    fn tricks<const PLAIN: bool>(&mut self, hand: &Hand, tricks: usize) -> Taken {
        let mut taken = Taken::default();
        let mut seat = hand.first;
        let mut opening = hand.opening_lead;
        while !PLAIN && opening.is_some_and(|card| !Cards(self.held[seat.index()]).contains(card)) {
            seat = seat.left(self.players);
        }
        let mut unbroken = hand.unbroken;
        let mut unsafe_now = hand.unsafe_at_first;
        for number in 0..tricks {
            let mut legal = Cards(self.held[seat.index()]);
            if !PLAIN {
                legal = opening.take().map_or(legal.avoiding(unbroken).avoiding(unsafe_now), Cards::from);
            }
            let mut trick = self.take(seat, legal.0);
            let card = Card::at(trick.trailing_zeros() as usize);
            let led = Cards::of_suit(card.suit());
            let mut best = strength(card, led, 0, seat);
            let cost = if PLAIN { hand.trick } else { hand.points_of_trick(number) };
            let mut pot = cost + hand.card_points(card);
            for _ in 1..self.players {
                seat = seat.left(self.players);
                let held = self.held[seat.index()];
                let legal = Cards(select_unpredictable(held & led.0 != 0, held & led.0, held));
                let bit = self.take(seat, if PLAIN || number > 0 { legal } else { legal.avoiding(unsafe_now) }.0);
                let card = Card::at(bit.trailing_zeros() as usize);
                trick |= bit;
                best = best.max(strength(card, led, 0, seat));
                pot += hand.card_points(card);
            }
            seat = Seat::new(best as usize);
            taken.points[seat.index()] += pot;
            if !PLAIN {
                taken.takers |= u8::from((cost > 0) | (trick & hand.costly.0 != 0)) << seat.index();
                unbroken = select_unpredictable(trick & hand.breakers.0 == 0, unbroken, Cards::NONE);
                unsafe_now = Cards::NONE;
            }
        }
        if PLAIN {
            taken.points[seat.index()] += hand.last_trick - hand.trick;
        }
        taken
    }

    #[inline(always)]
    fn solitaire(&mut self, hand: &Hand, rows: &Layout) -> [i32; MAX_PLAYERS] {
        let mut points = [0; MAX_PLAYERS];
        let mut seat = hand.first;
        let mut layout = Cards::NONE;
        let mut out = 0;
        while out < self.players {
            let legal = self.held[seat.index()] & rows.playable(layout.into()).0;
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
