//! The tricks of a hand for many games at once, one in each **lane** of a vector `V`.
//!
//! A **position** is a seat, counted from the leader of the trick. A **bar** is a house rule that keeps some cards from
//! being played while the seat has others. `PLAIN` promises a hand in which seats only avoid points, with no bar, no
//! trumps, no forced discard and no moon (a score for taking everything), so that the work for them compiles away.
//! Without `PLAIN`, the code plays any hand.

use fearless_simd::prelude::*;
use salad_engine::MAX_PLAYERS;
use salad_engine::tricks::{Card, Cards, Hand, MustTrump};

use super::card_rules::Decision;
use super::departures::Due;
use super::hand::HandLanes;
use super::random::Progress;
use crate::games::tricks::heuristic::moon::{NOBODY, SEVERAL, Takers};
use crate::games::tricks::heuristic::trick::{self, Trick};
use crate::games::tricks::heuristic::{CardChoice, HandPlan, Seen};
use crate::games::tricks::suits::{Suits, among, avoiding, following, or_else, ranks};
use crate::lanes::{Lanes, SUIT};

/// All bits set if a card cannot take a trick from its twin, the same card of a second deck. Otherwise 0.
#[inline(always)]
pub(super) fn twin_loses(hand: &Hand) -> i16 {
    -i16::from(!hand.compiled().beats(Card::default(), Card::default()))
}

impl<V: Lanes> HandLanes<'_, V> {
    /// Plays the hand out, starting with `opening` if it is given. Returns the points that each seat takes.
    #[inline(always)]
    pub(super) fn tricks<const PLAIN: bool>(&mut self, mut opening: Option<Card>) -> [V; MAX_PLAYERS] {
        let players = self.players;
        let zero = self.leader.all(0);
        let mut taken = [zero; MAX_PLAYERS];
        opening = opening.or(self.opening_lead());
        for left in (1..=self.cards).rev() {
            for position in self.mover..players {
                self.play_card::<PLAIN>(position, left, opening.take());
            }
            let cost = self.end_trick::<PLAIN>(left);
            for (seat, taken) in taken[..players].iter_mut().enumerate() {
                *taken += self.leader.simd_eq(seat as i16).select(cost, zero);
            }
            self.mover = 0;
        }
        taken
    }

    /// The card that must be led now, if any.
    #[inline(always)]
    pub(super) fn opening_lead(&self) -> Option<Card> {
        if self.cards == self.game.hand_size() && self.mover == 0 { self.hand.opening_lead() } else { None }
    }

    /// Plays the `given` card, or else the agent's choice, for a position that holds `left` cards.
    #[inline(always)]
    pub(super) fn play_card<const PLAIN: bool>(
        &mut self,
        position: usize,
        left: usize,
        given: Option<Card>,
    ) -> CardChoice<V> {
        let choice = match given {
            Some(card) => CardChoice::fixed(self.leader, card),
            None if left == 1 => CardChoice::only(&self.held[position].once),
            None => self.choose::<PLAIN>(position, left),
        };
        let points = self.add_to_trick::<PLAIN>(position, choice);
        if !PLAIN {
            self.costly = self.costly.max(points);
        }
        choice
    }

    /// Gives the lead to the taker of a trick that began with `left` cards in each hand. Returns what it costs.
    #[inline(always)]
    pub(super) fn end_trick<const PLAIN: bool>(&mut self, left: usize) -> V {
        let own_cost = self.hand.points_of_trick(self.game.hand_size() - left) as i16;
        if !PLAIN && self.hand.moon().is_some() {
            self.note_taker(own_cost > 0);
        }
        self.turn_to_taker();
        self.trick.pot + own_cost
    }

    #[inline(always)]
    fn choose<const PLAIN: bool>(&self, position: usize, left: usize) -> CardChoice<V> {
        let (heuristic, open) = match self.plan {
            Some(plan) => {
                let seen = self.seen_in_trick::<PLAIN>(position, left);
                let choice = self.heuristic::<PLAIN>(plan, &seen, position, left);
                if self.draws.is_none() {
                    return choice;
                }
                (Some(choice), seen.open)
            }
            None => (None, self.seen_in_trick::<PLAIN>(position, left).open),
        };
        let kind = if position == 0 { Decision::Lead } else { Decision::Follow };
        let legal = self.legal_in_trick(position, open);
        self.of_holder(Due { kind, position, progress: Progress::InStep(self.decisions), legal }, heuristic)
    }

    #[inline(always)]
    fn heuristic<const PLAIN: bool>(
        &self,
        plan: &HandPlan,
        seen: &Seen<V>,
        position: usize,
        left: usize,
    ) -> CardChoice<V> {
        let takers = Takers { sole: self.sole, winning: self.taker };
        let trick = Trick { pot: self.trick.pot >> plan.coarseness, ..self.trick };
        let behind = self.players - 1 - position;
        match (position, PLAIN) {
            (0, true) => trick::usual_lead(plan, seen, left),
            (0, false) => trick::lead(plan, seen, &takers, left),
            (_, true) => trick::usual_follow(plan, seen, &trick, left, behind),
            (_, false) => trick::follow(plan, seen, &trick, &takers, left, behind),
        }
    }

    /// Those of the `open` cards that the duty to follow suit leaves.
    #[inline(always)]
    pub(super) fn legal_in_trick(&self, position: usize, open: Suits<V>) -> Suits<V> {
        let follows = position > 0 && self.hand.compiled().must_follow;
        if follows { following(open, self.trick.led) } else { open }
    }

    /// What a position that holds `left` cards sees, with the cards that the rules leave open.
    #[inline(always)]
    pub(super) fn seen_in_trick<const PLAIN: bool>(&self, position: usize, left: usize) -> Seen<V> {
        let mut seen = self.seen(position);
        if PLAIN {
            return seen;
        }
        if position > 0 && self.hand.compiled().has_further_duties() {
            seen.open = self.dutiful(seen.held);
        }
        let play = (self.game.hand_size() - left) * self.players + position;
        for bar in &self.hand.compiled().bars {
            if !bar.covers(play, position == 0) {
                continue;
            }
            let mut lifters = self.leader.all(0);
            for (suit, played) in self.deck.beyond(&self.unplayed, self.twins).into_iter().enumerate() {
                lifters |= played & ranks(bar.lifted_by, suit);
            }
            let kept = avoiding(self.legal_in_trick(position, seen.open), bar.cards);
            for (open, kept) in seen.open.iter_mut().zip(kept) {
                *open = lifters.is_zero().select(kept, *open);
            }
        }
        seen
    }

    /// The `held` cards that the duties to follow suit, to trump and to discard leave to a seat that does not lead.
    #[inline(always)]
    fn dutiful(&self, held: Suits<V>) -> Suits<V> {
        let rules = self.hand.compiled();
        // The duties are applied from the last to the first, so that each overrules those before it.
        let mut open = held;
        for &cards in rules.discards.iter().rev() {
            open = or_else(among(held, cards), open);
        }
        let mut trumps = among(held, if rules.must_trump == MustTrump::No { Cards::NONE } else { rules.trumps });
        if rules.must_trump == MustTrump::Over {
            for trumps in &mut trumps {
                *trumps &= !self.trick.under_trump;
            }
        }
        open = or_else(trumps, open);
        let mut in_suit = held;
        for (suit, cards) in in_suit.iter_mut().enumerate() {
            *cards = self.trick.led.simd_eq(suit as i16).select(trumps[suit].or_else(*cards), cards.all(0));
        }
        or_else(in_suit, open)
    }

    /// After a trick, updates which seat alone has taken points, and counts its position from the next leader.
    #[inline(always)]
    fn note_taker(&mut self, trick_costs: bool) {
        let alone = self.sole.simd_eq(NOBODY) | self.sole.simd_eq(self.taker);
        let costs = self.costly.simd_gt(if trick_costs { -1 } else { 0 });
        let sole = costs.select(alone.select(self.taker, self.sole.all(SEVERAL)), self.sole);
        let turned = sole - self.taker;
        self.sole = sole.simd_lt(0).select(sole, turned.simd_lt(0).select(turned + self.players as i16, turned));
        self.costly = sole.all(0);
    }

    /// Moves the chosen card from the position's hand to the trick. Returns the card's points.
    #[inline(always)]
    fn add_to_trick<const PLAIN: bool>(&mut self, position: usize, choice: CardChoice<V>) -> V {
        let suit = choice.suit();
        let bit = choice.bit();
        let card = choice.by_suit();
        self.held[position].remove(card, self.twins);
        self.unplayed.remove(card, self.twins);
        self.decisions += 1;
        // This is the engine's table `beaten_by` as arithmetic. `lanes_can_play` checks that the two agree.
        let under = bit + (bit & self.twin_loses) - 1;
        let points = self.scoring.points(suit, bit);
        if position == 0 {
            self.trick = Trick { led: suit, under, under_trump: bit.all(0), pot: points };
            self.taker = bit.all(0);
        } else {
            let takes = suit.simd_eq(self.trick.led) & bit.simd_gt(self.trick.under);
            self.trick.under = takes.select(under, self.trick.under);
            self.trick.pot += points;
            self.taker = takes.select(bit.all(position as i16), self.taker);
        }
        if !PLAIN && let Some(trumps) = self.hand.trumps() {
            let takes = suit.simd_eq(trumps as i16) & bit.simd_gt(self.trick.under_trump);
            self.trick.under_trump = takes.select(under, self.trick.under_trump);
            // Once a trump is in the trick, no card of another suit can take it.
            self.trick.under = (takes & !suit.simd_eq(self.trick.led)).select(bit.all(SUIT), self.trick.under);
            self.taker = takes.select(bit.all(position as i16), self.taker);
        }
        points
    }
}
