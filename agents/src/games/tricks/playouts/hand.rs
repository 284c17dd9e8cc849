//! The rules of a hand, a lane for each world.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use salad_engine::tricks::{Card, Cards, Hand, Phase, State, Taken, Tricks};
use salad_engine::{Game, MAX_PLAYERS, Seat};

use super::Scoring;
use super::suits::{Suits, any, avoiding, or_else, ranks, toggle};
use crate::games::tricks::heuristic::moon::{NOBODY, SEVERAL, Takers};
use crate::games::tricks::heuristic::trick::{self, Trick};
use crate::games::tricks::heuristic::{Choice, Plan, Seen, by_suit, leader, solitaire, taker_positions};
use crate::lanes::{Lanes, MAX_LANES};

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
    /// The position that has taken all that costs points, as in [`Takers`].
    sole: V,
    /// Not 0 where a card in this trick costs points.
    costly: V,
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
            let leader = if sloughing { first.this_hand().first() } else { leader(view) };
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
            sole: zero.all(NOBODY),
            costly: zero,
            worlds,
            game,
            cpu: PhantomData,
        };
        if lanes.hand.moon().is_some() {
            for (lane, world) in worlds.iter().enumerate() {
                let view = game.view(*world, game.turn(world).unwrap_or_default());
                lanes.sole[lane] = taker_positions(view)[0];
                lanes.costly[lane] = view.trick().iter().any(|play| lanes.hand.costly().contains(play.card)).into();
            }
        }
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
                let receiver = lanes.receiver(position);
                lanes.coming[receiver] = by_suit(simd, &sloughed);
            }
        }
        lanes
    }

    /// Plays to the end of the hand, and writes what each world's seats took in the whole of it.
    #[inline(always)]
    pub(super) fn finish(&mut self, mut opening: Option<Card>, taken: &mut [Taken]) {
        if self.to_slough != [0; MAX_PLAYERS] {
            self.slough(opening.take());
        }
        for (taken, world) in taken.iter_mut().zip(self.worlds) {
            *taken = Taken { points: self.game.view(world, Seat::new(0)).points(), takers: 0 };
        }
        if self.hand.is_solitaire() {
            let places = self.solitaire(opening);
            for (lane, Taken { points, .. }) in taken.iter_mut().enumerate() {
                for (seat, places) in Seat::new(self.leader[lane] as usize).round(self.players).zip(&places) {
                    points[seat.index()] += self.hand.place_points(places[lane] as usize);
                }
            }
        } else {
            let further =
                if self.hand.is_plain() { self.tricks::<true>(opening) } else { self.tricks::<false>(opening) };
            for (lane, Taken { points, .. }) in taken.iter_mut().enumerate() {
                for (points, further) in points.iter_mut().zip(&further[..self.players]) {
                    *points += i32::from(further[lane]);
                }
            }
        }
        if self.hand.moon().is_some() {
            for (lane, taken) in taken.iter_mut().enumerate().filter(|(lane, _)| self.sole[*lane] >= 0) {
                taken.takers = 1 << ((self.leader[lane] + self.sole[lane]) as usize % self.players);
            }
        }
    }

    /// The position that gets a position's slough.
    #[inline(always)]
    fn receiver(&self, position: usize) -> usize {
        self.hand.slough_to(Seat::new(position)).index()
    }

    #[inline(always)]
    fn seen(&self, position: usize) -> Seen<V> {
        let [c, d, h, s] = self.held[position];
        let all = self.unplayed;
        Seen { held: [c, d, h, s], elsewhere: [all[0] & !c, all[1] & !d, all[2] & !h, all[3] & !s], open: [c, d, h, s] }
    }

    /// What a seat that plays to a trick sees, with the cards that the rules leave open.
    #[inline(always)]
    fn seen_in_trick(&self, position: usize, is_first: bool) -> Seen<V> {
        let mut seen = self.seen(position);
        let hand = self.hand;
        let zero = self.leader.all(0);
        if let (0, Some(suit)) = (position, hand.unbroken()) {
            let breakers = hand.breakers() & self.game.deck().cards();
            let mut broken = zero;
            for (suit, &unplayed) in self.unplayed.iter().enumerate() {
                broken |= !unplayed & ranks(breakers, suit);
            }
            let kept = avoiding(seen.open, Cards::of_suit(suit));
            for (open, kept) in seen.open.iter_mut().zip(kept) {
                *open = broken.is_zero().select(kept, *open);
            }
        }
        if is_first && hand.safe_first_trick() {
            if position > 0 && self.game.rules().must_follow_suit {
                let mut following = seen.open;
                for (suit, cards) in following.iter_mut().enumerate() {
                    *cards = self.trick.led.simd_eq(suit as i16).select(*cards, zero);
                }
                seen.open = or_else(following, seen.open);
            }
            seen.open = avoiding(seen.open, hand.costly());
        }
        seen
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
                let receiver = self.receiver(position);
                toggle(&mut self.coming[receiver], card);
            }
        }
        for (held, coming) in self.held.iter_mut().zip(self.coming).take(self.players) {
            toggle(held, coming);
        }
        self.mover = 0;
        if let Some(card) = self.hand.opening_lead() {
            self.taker = self.leader.all(0);
            for (position, held) in self.held[..self.players].iter().enumerate() {
                self.taker +=
                    self.leader.all(position as i16).if_any(held[card.suit() as usize] & (1 << card.rank() as u32));
            }
            self.turn_to_taker();
        }
    }

    /// Returns the points taken, by seat. In a `PLAIN` hand, the work for the other rules compiles away.
    #[inline(always)]
    fn tricks<const PLAIN: bool>(&mut self, mut opening: Option<Card>) -> [V; MAX_PLAYERS] {
        let players = self.players;
        let zero = self.leader.all(0);
        let mut taken = [zero; MAX_PLAYERS];
        let tricks = self.game.hand_size();
        if self.cards == tricks && self.mover == 0 {
            opening = opening.or(self.hand.opening_lead());
        }
        for left in (1..=self.cards).rev() {
            for position in self.mover..players {
                let trick = Trick { pot: self.trick.pot >> self.plan.coarseness, ..self.trick };
                let takers = Takers { sole: self.sole, winning: self.taker };
                let seen = if PLAIN { self.seen(position) } else { self.seen_in_trick(position, left == tricks) };
                let choice = match opening.take() {
                    Some(card) => Choice::fixed(zero, card),
                    None if left == 1 => Choice::only(&self.held[position]),
                    None if position == 0 => trick::lead::<S, V, PLAIN>(self.plan, &seen, takers, left),
                    None => {
                        trick::follow::<S, V, PLAIN>(self.plan, &seen, &trick, takers, left, players - 1 - position)
                    }
                };
                let points = self.add_to_trick(position, choice);
                if !PLAIN {
                    self.costly = self.costly.max(points);
                }
            }
            let own_cost = self.hand.points_of_trick(tricks - left) as i16;
            if !PLAIN && self.hand.moon().is_some() {
                self.note_taker(own_cost > 0);
            }
            self.turn_to_taker();
            let cost = self.trick.pot + own_cost;
            for (seat, taken) in taken[..players].iter_mut().enumerate() {
                *taken += self.leader.simd_eq(seat as i16).select(cost, zero);
            }
            self.mover = 0;
        }
        taken
    }

    /// Brings the sole taker up to date after a trick, and counts its position from the next leader.
    #[inline(always)]
    fn note_taker(&mut self, trick_costs: bool) {
        let alone = self.sole.simd_eq(NOBODY) | self.sole.simd_eq(self.taker);
        let costs = self.costly.simd_gt(if trick_costs { -1 } else { 0 });
        let sole = costs.select(alone.select(self.taker, self.sole.all(SEVERAL)), self.sole);
        let turned = sole - self.taker;
        self.sole = sole.simd_lt(0).select(sole, turned.simd_lt(0).select(turned + self.players as i16, turned));
        self.costly = sole.all(0);
    }

    /// Returns the card's points.
    #[inline(always)]
    fn add_to_trick(&mut self, position: usize, choice: Choice<S, V>) -> V {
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
        points
    }

    /// Makes each lane's taker its leader, and moves the hands round to match: a step for each bit of the distance.
    #[inline(always)]
    fn turn_to_taker(&mut self) {
        let taker = self.leader + self.taker;
        self.leader = taker.simd_gt(self.players as i16 - 1).select(taker - self.players as i16, taker);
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
                *legal &= solitaire::playable(self.plan, layout);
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
