//! The rules of a hand, a lane for each world.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use salad_engine::tricks::{Card, Hand, Phase, State, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use super::{Points, Scoring};
use crate::games::tricks::heuristic::trick::{self, Trick};
use crate::games::tricks::heuristic::{Choice, Plan, Seen, by_suit, solitaire};
use crate::lanes::{Lanes, MAX_LANES};

type Suits<V> = [V; 4];

/// The same moment of one hand in many worlds.
///
/// Different seats lead in different worlds, so seats are kept by **position**, counted from the one that leads.
/// Each step of a trick then reads one fixed register.
#[derive(Clone)]
pub(super) struct HandLanes<'a, S, V> {
    hand: &'a Hand,
    plan: &'a Plan,
    scoring: &'a Scoring,
    players: usize,
    /// The position to move, and how many cards it holds.
    mover: usize,
    cards: usize,
    /// By position, how many cards are still to be sloughed.
    to_slough: [usize; MAX_PLAYERS],
    /// The seat at position 0.
    leader: V,
    held: [Suits<V>; MAX_PLAYERS],
    /// By position, the cards that have been sloughed to it and not yet passed. Scratch space after that.
    coming: [Suits<V>; MAX_PLAYERS],
    unplayed: Suits<V>,
    layout: Suits<V>,
    trick: Trick<V>,
    /// The position that is taking the trick.
    taker: V,
    worlds: &'a [&'a State],
    game: &'a Tricks,
    cpu: PhantomData<S>,
}

impl<'a, S: Simd, V: Lanes<S>> HandLanes<'a, S, V> {
    /// Lanes past the last world repeat it.
    #[inline(always)]
    pub(super) fn load(
        simd: S,
        game: &'a Tricks,
        plan: &'a Plan,
        scoring: &'a Scoring,
        worlds: &'a [&'a State],
    ) -> Self {
        let players = game.players();
        let first = game.view(worlds[0], game.turn(worlds[0]).unwrap_or_default());
        let sloughing = first.phase() == Phase::Slough;
        let in_trick = first.trick().len();
        let mut held = [[0; MAX_LANES]; MAX_PLAYERS];
        let mut played = [0; MAX_LANES];
        let [mut leaders, mut winning, mut takers, mut pots] = [[0; MAX_LANES]; 4];
        for lane in 0..V::LEN {
            let world = worlds[lane.min(worlds.len() - 1)];
            let view = game.view(world, game.turn(world).unwrap_or_default());
            let leader = if sloughing {
                first.this_hand().first()
            } else {
                view.trick().first().map_or(view.seat(), |play| play.seat)
            };
            for (held, seat) in held.iter_mut().zip(leader.round(players)) {
                held[lane] = world.held(seat).cards().bits();
            }
            played[lane] = view.played().cards().bits();
            leaders[lane] = leader.index() as i16;
            pots[lane] = view.pot() as i16;
            if let Some(play) = view.winning() {
                winning[lane] = play.card.index() as i16;
                takers[lane] = play.seat.after(leader, players) as i16;
            }
        }

        let zero = V::splat(simd, 0);
        let winning = V::from_slice(simd, &winning[..V::LEN]);
        let mut lanes = Self {
            hand: first.this_hand(),
            plan,
            scoring,
            players,
            mover: if sloughing { first.seat().after(first.this_hand().first(), players) } else { in_trick },
            cards: if sloughing { game.hand_size() } else { first.held().len() },
            to_slough: [0; MAX_PLAYERS],
            leader: V::from_slice(simd, &leaders[..V::LEN]),
            held: [[zero; 4]; MAX_PLAYERS],
            coming: [[zero; 4]; MAX_PLAYERS],
            unplayed: [zero; 4],
            layout: by_suit(simd, &played),
            trick: Trick {
                led: winning >> 4,
                under: (zero.all(1) << (winning & 15)) - 1,
                pot: V::from_slice(simd, &pots[..V::LEN]),
            },
            taker: V::from_slice(simd, &takers[..V::LEN]),
            worlds,
            game,
            cpu: PhantomData,
        };
        for suit in 0..4 {
            lanes.unplayed[suit] = !lanes.layout[suit] & (game.deck().cards().bits() >> (16 * suit)) as i16;
        }
        for (position, seat) in first.this_hand().first().round(players).enumerate() {
            lanes.held[position] = by_suit(simd, &held[position]);
            if sloughing {
                lanes.to_slough[position] = first.this_hand().slough() - worlds[0].sloughed(seat).len();
                let mut sloughed = [0; MAX_LANES];
                for (lane, sloughed) in sloughed[..V::LEN].iter_mut().enumerate() {
                    *sloughed = worlds[lane.min(worlds.len() - 1)].sloughed(seat).cards().bits();
                }
                lanes.coming[(position + 1) % players] = by_suit(simd, &sloughed);
            }
        }
        lanes
    }

    /// Plays to the end of the hand, and writes each world's points for the whole of it.
    #[inline(always)]
    pub(super) fn finish(&mut self, mut opening: Option<Card>, points: &mut [Points]) {
        if self.to_slough != [0; MAX_PLAYERS] {
            self.slough(opening.take());
        }
        for (points, world) in points.iter_mut().zip(self.worlds) {
            *points = self.game.view(world, Seat::new(0)).points();
        }
        if self.hand.is_solitaire() {
            let places = self.solitaire(opening);
            for (lane, points) in points.iter_mut().enumerate() {
                for (seat, places) in Seat::new(self.leader[lane] as usize).round(self.players).zip(&places) {
                    points[seat.index()] += self.hand.place_points(places[lane] as usize);
                }
            }
        } else {
            let taken = self.tricks(opening);
            for (lane, points) in points.iter_mut().enumerate() {
                for (points, taken) in points.iter_mut().zip(&taken[..self.players]) {
                    *points += i32::from(taken[lane]);
                }
            }
        }
    }

    #[inline(always)]
    fn seen(&self, position: usize) -> Seen<V> {
        let [c, d, h, s] = self.held[position];
        let all = self.unplayed;
        Seen { held: [c, d, h, s], elsewhere: [all[0] & !c, all[1] & !d, all[2] & !h, all[3] & !s] }
    }

    #[inline(always)]
    fn slough(&mut self, mut opening: Option<Card>) {
        for step in 0..self.players {
            let position = (self.mover + step) % self.players;
            for _ in 0..self.to_slough[position] {
                let choice = match opening.take() {
                    Some(card) => Choice::fixed(self.leader, card),
                    None if self.hand.is_solitaire() => solitaire::slough(self.plan, &self.seen(position)),
                    None => trick::slough(self.plan, &self.seen(position)),
                };
                let card = choice.by_suit();
                toggle(&mut self.held[position], card);
                toggle(&mut self.coming[(position + 1) % self.players], card);
            }
        }
        for (held, coming) in self.held.iter_mut().zip(self.coming).take(self.players) {
            toggle(held, coming);
        }
        self.mover = 0;
    }

    /// Returns the points taken, by seat.
    #[inline(always)]
    fn tricks(&mut self, mut opening: Option<Card>) -> [V; MAX_PLAYERS] {
        let players = self.players;
        let zero = self.leader.all(0);
        let mut taken = [zero; MAX_PLAYERS];
        for left in (1..=self.cards).rev() {
            for position in self.mover..players {
                let trick = Trick { pot: self.trick.pot >> self.plan.coarseness, ..self.trick };
                let choice = match opening.take() {
                    Some(card) => Choice::fixed(zero, card),
                    None if left == 1 => Choice::only(&self.held[position]),
                    None if position == 0 => trick::lead(self.plan, &self.seen(0), left),
                    None => trick::follow(self.plan, &self.seen(position), &trick, left, players - 1 - position),
                };
                self.add_to_trick(position, choice);
            }
            let winner = self.leader + self.taker;
            self.leader = winner.simd_gt(players as i16 - 1).select(winner - players as i16, winner);
            let cost = self.trick.pot + if left == 1 { self.scoring.last_trick } else { self.scoring.trick };
            for (seat, taken) in taken[..players].iter_mut().enumerate() {
                *taken += self.leader.simd_eq(seat as i16).select(cost, zero);
            }
            self.turn_to_taker();
            self.mover = 0;
        }
        taken
    }

    #[inline(always)]
    fn add_to_trick(&mut self, position: usize, choice: Choice<S, V>) {
        let suit = choice.suit();
        let bit = choice.bit();
        let card = choice.by_suit();
        toggle(&mut self.held[position], card);
        toggle(&mut self.unplayed, card);
        let rank = bit.rank();
        let [high, low] = &self.scoring.cards;
        let points = (rank.look_up_by(suit, high.each_ref()) << 7) + rank.look_up_by(suit, low.each_ref());
        if position == 0 {
            self.trick = Trick { led: suit, under: bit - 1, pot: points };
            self.taker = bit.all(0);
        } else {
            let takes = suit.simd_eq(self.trick.led) & bit.simd_gt(self.trick.under);
            self.trick.under = takes.select(bit - 1, self.trick.under);
            self.trick.pot += points;
            self.taker = takes.select(bit.all(position as i16), self.taker);
        }
    }

    /// Moves each lane's hands round so that its taker is at position 0: a step for each bit of the distance.
    #[inline(always)]
    fn turn_to_taker(&mut self) {
        let mut distance = 1;
        while distance < self.players {
            let stays = (self.taker & distance as i16).is_zero();
            for position in 0..self.players {
                let from = position + distance - if position + distance < self.players { 0 } else { self.players };
                for suit in 0..4 {
                    self.coming[position][suit] =
                        stays.select(self.held[position][suit], self.held[from % MAX_PLAYERS][suit]);
                }
            }
            for position in 0..self.players {
                self.held[position] = self.coming[position];
            }
            distance *= 2;
        }
    }

    /// Returns the finishing place by position; -1 for a seat that was out already.
    #[inline(always)]
    fn solitaire(&mut self, mut opening: Option<Card>) -> [V; MAX_PLAYERS] {
        let zero = self.leader.all(0);
        let mut places = [zero; MAX_PLAYERS];
        let mut out = zero;
        for (place, &held) in places.iter_mut().zip(&self.held[..self.players]) {
            *place = any(held).is_zero().select(zero.all(-1), zero.all(self.players as i16 - 1));
            out += any(held).is_zero().select(zero.all(1), zero);
        }
        // Every lane offers each position its turn, and those with no card to lay pass. The last seat in is last.
        let mut position = 0;
        while out.simd_lt(self.players as i16 - 1).any_true() {
            let mut legal = self.held[position];
            for (legal, &layout) in legal.iter_mut().zip(&self.layout) {
                *legal &= solitaire::playable(layout);
            }
            let card = match opening.take() {
                Some(card) => Choice::fixed(zero, card),
                None => solitaire::lay(self.plan, &self.seen(position), &legal),
            }
            .by_suit();
            toggle(&mut self.held[position], card);
            toggle(&mut self.unplayed, card);
            toggle(&mut self.layout, card);
            let goes_out = any(self.held[position]).is_zero() & !any(card).is_zero();
            places[position] = goes_out.select(out, places[position]);
            out += goes_out.select(zero.all(1), zero);
            position = if position + 1 < self.players { position + 1 } else { 0 };
        }
        places
    }
}

#[inline(always)]
fn toggle<S: Simd, V: Lanes<S>>(cards: &mut Suits<V>, change: Suits<V>) {
    for (cards, change) in cards.iter_mut().zip(change) {
        *cards ^= change;
    }
}

#[inline(always)]
fn any<S: Simd, V: Lanes<S>>([c, d, h, s]: Suits<V>) -> V {
    c | d | h | s
}
