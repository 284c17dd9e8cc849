//! The two halves of a card's score, in a hand where points are only to be avoided: the trouble that playing the card
//! spares the seat later, and what it may cost now.
//!
//! `V` is a vector with one lane for each of many games, and a card is a single `bit` for its rank. Points are scaled
//! to the [`HandPlan`]'s **units**, and scores are in 8ths of a unit. Cards **elsewhere** are held by the other seats.
//! A **penalty card** is one whose points differ from those of most cards in its suit.

use fearless_simd::prelude::*;

use super::Seen;
use super::plan::{HandPlan, HandStage, Side, Stake};
use crate::lanes::Lanes;

/// What is at stake in the rest of the hand. `CARDS` is whether the hand has penalty cards.
/// Most hands have none, and then the work for them compiles away.
pub(super) struct HandOutlook<'a, V, const CARDS: bool> {
    pub(super) plan: &'a HandPlan,
    costs: &'a Side,
    stage: &'a HandStage,
    pub(super) seen: &'a Seen<V>,
    /// By suit, how many cards are elsewhere.
    out: [V; 4],
    stakes: Stakes<V>,
}

/// What the points that are still elsewhere put at stake.
pub(super) struct Stakes<V> {
    /// What a later trick is likely to cost, what it is worth to be rid of a high card and of a whole suit, and what
    /// taking this trick costs apart from its cards.
    pub(super) later: V,
    pub(super) high: V,
    pub(super) void: V,
    pub(super) now: V,
    /// The points that a seat which cannot follow suit would throw into the trick.
    pub(super) discard: V,
}

impl<V: Lanes> Stakes<V> {
    /// The cards elsewhere have so many points `in_suits`, and the penalty cards among them so many more `in_cards`.
    #[inline(always)]
    pub(super) fn new(side: &Side, stage: &HandStage, in_suits: V, in_cards: V) -> Self {
        let dearest = in_suits.constant(&side.dearest);
        let each =
            [in_suits.within(-500, 500).times(&stage.share) >> 6, in_cards.within(-500, 500).times(&stage.share) >> 6];
        Self {
            later: stage.later.of(each),
            high: stage.high.of(each).within(-500, 500),
            void: stage.void.of(each),
            now: stage.now.of(each),
            discard: (in_suits + in_cards).max(dearest.all(0) - dearest).min(dearest),
        }
    }
}

/// One suit, as the seat sees it. `out` counts the cards elsewhere, and the last four fields are the suit's points as
/// the [`HandPlan`] gives them.
pub(super) struct SeenSuit<V> {
    pub(super) held: V,
    pub(super) open: V,
    elsewhere: V,
    out: V,
    pub(super) penalties: V,
    dearest: V,
    base: V,
    extra: V,
}

/// Where one card stands in its suit.
pub(super) struct PlaceInSuit<V> {
    /// How many lower and higher cards of the suit are elsewhere, and how many lower ones the seat holds.
    lower: V,
    higher: V,
    guards: V,
    /// The points of the penalty cards that others could drop under it.
    under: V,
    /// The seat's own penalty cards above it.
    shields: V,
    points: V,
}

impl<'a, V: Lanes, const CARDS: bool> HandOutlook<'a, V, CARDS> {
    /// A `tricks_left` of 0 stands for the slough, when cards are passed on before play.
    #[inline(always)]
    pub(super) fn new(plan: &'a HandPlan, seen: &'a Seen<V>, tricks_left: usize) -> Self {
        let costs = &plan.sides[0];
        let stage = costs.stage(tricks_left);
        let zero = seen.held[0].all(0);
        let mut out = [zero; 4];
        let mut in_suits = zero;
        let mut in_cards = zero;
        for (suit, points) in costs.suits.iter().enumerate() {
            out[suit] = seen.elsewhere[suit].count_bits();
            in_suits += out[suit].times(&points.base);
            if CARDS {
                in_cards += (seen.elsewhere[suit] & zero.constant(&points.penalties)).count_bits().times(&points.extra);
            }
        }
        Self { plan, costs, stage, seen, out, stakes: Stakes::new(costs, stage, in_suits, in_cards) }
    }

    #[inline(always)]
    pub(super) fn holding(&self, suit: usize) -> SeenSuit<V> {
        let held = self.seen.held[suit];
        let points = &self.costs.suits[suit];
        SeenSuit {
            held,
            open: self.seen.open[suit],
            elsewhere: self.seen.elsewhere[suit],
            out: self.out[suit],
            penalties: if CARDS { held.constant(&points.penalties) } else { held.all(0) },
            dearest: held.constant(&points.dearest),
            base: held.constant(&points.base),
            extra: held.constant(&points.extra),
        }
    }

    #[inline(always)]
    pub(super) fn holding_led(&self, led: V) -> SeenSuit<V> {
        let even = (led & 1).is_zero();
        let minor = SeenSuit::either(even, &self.holding(0), &self.holding(1));
        SeenSuit::either(led.simd_gt(1), &SeenSuit::either(even, &self.holding(2), &self.holding(3)), &minor)
    }

    /// The card among `cards` that is most worth losing: the dearest, or else the highest.
    #[inline(always)]
    pub(super) fn worst(&self, holding: &SeenSuit<V>, cards: V) -> V {
        self.dearest(holding, cards).highest()
    }

    /// The costliest of `cards`.
    #[inline(always)]
    pub(super) fn dearest(&self, holding: &SeenSuit<V>, cards: V) -> V {
        let dear = (cards & holding.dearest).or_else(cards & holding.penalties).or_else(cards);
        if CARDS { dear } else { cards }
    }

    /// `cards` without the penalty cards, unless that would leave none.
    #[inline(always)]
    pub(super) fn plain(&self, holding: &SeenSuit<V>, cards: V) -> V {
        if CARDS { (cards & !holding.penalties).or_else(cards) } else { cards }
    }

    #[inline(always)]
    pub(super) fn points(&self, suit: usize, bit: V) -> V {
        if CARDS {
            bit.rank_key().look_up(&self.plan.by_rank[suit])
        } else {
            bit.constant(&self.costs.suits[suit].base)
        }
    }

    /// A card's points, where its suit differs between lanes.
    #[inline(always)]
    pub(super) fn points_in(&self, holding: &SeenSuit<V>, suit: V, bit: V) -> V {
        if CARDS { bit.rank_key().look_up_by(suit, self.plan.by_rank.each_ref()) } else { holding.base }
    }

    #[inline(always)]
    pub(super) fn standing(&self, holding: &SeenSuit<V>, bit: V, points: V) -> PlaceInSuit<V> {
        let below = bit - 1;
        let lower = (holding.elsewhere & below).count_bits();
        let under = (holding.elsewhere & holding.penalties & below).count_bits() * holding.extra;
        PlaceInSuit {
            lower,
            higher: holding.out - lower,
            guards: (holding.held & below).count_bits(),
            under: if CARDS { under } else { bit.all(0) },
            shields: holding.held & holding.penalties & !(below | bit),
            points,
        }
    }

    /// The trouble that the seat is spared once the card is gone.
    #[inline(always)]
    pub(super) fn relief(&self, holding: &SeenSuit<V>, card: &PlaceInSuit<V>) -> V {
        let Self { plan, costs, stage, stakes, .. } = self;
        let w = &costs.weights;
        let odds = card.lower.look_up(&stage.risk_lower)
            + card.higher.look_up(&costs.risk_higher)
            + card.guards.look_up(&stage.risk_guard);
        let risk = ((odds >> 3) + 8).within(0, 15).look_up(&plan.risk);
        let in_suit =
            card.points.times(&stage.later_own) + card.under.times(&w.later_under) + holding.base.times(&w.later_suit);
        let later = risk * (stakes.later + (in_suit >> 4)).within(-1000, 1000);

        let height = (card.lower << 2) - card.higher.look_up(&costs.higher);
        let unguarded = (holding.extra.times(&w.guard_spent) >> 4).if_any(card.shields);
        let emptying =
            holding.held.count_bits().look_up(&costs.void) * if CARDS { stakes.void - unguarded } else { stakes.void };
        (later >> 2) + ((emptying + card.points.times(&stage.own_points)) >> 2) + ((height * stakes.high) >> 4)
    }

    /// The worth of leading a suit to draw out the penalty cards that others hold in it.
    #[inline(always)]
    pub(super) fn flush(&self, holding: &SeenSuit<V>) -> V {
        let points = (holding.elsewhere & holding.penalties).count_bits() * holding.extra;
        if CARDS { points.times(&self.costs.weights.lead_flush) >> 2 } else { points.all(0) }
    }

    /// What this trick is likely to come to, apart from the cards in it and the one being weighed.
    #[inline(always)]
    pub(super) fn stake_now(&self, holding: &SeenSuit<V>, behind: usize) -> V {
        let followers = holding.out.min(behind as i16) * holding.base.times(&self.costs.weights.now_suit);
        let Stakes { now, discard, .. } = self.stakes;
        now + ((followers + holding.out.look_up(&self.costs.discards[behind]) * discard) >> 4)
    }

    /// The chance that a card which is winning the trick goes on to take it, times what the trick then costs.
    #[inline(always)]
    pub(super) fn cost_now(&self, card: &PlaceInSuit<V>, stake: V, behind: usize) -> V {
        let Self { plan, costs, .. } = self;
        let beaten = card.lower.look_up(&costs.take_lower) + card.higher.look_up(&costs.take_higher[behind]);
        let takes = ((beaten >> 3) + 11).within(0, 15).look_up(&plan.take);
        (takes * (stake + card.points + (card.under.times(&costs.now_under[behind]) >> 4)).within(-1000, 1000)) >> 2
    }
}

impl Stake {
    #[inline(always)]
    fn of<V: Lanes>(&self, [in_suits, in_cards]: [V; 2]) -> V {
        ((in_suits.times(&self.suits) + in_cards.times(&self.cards)) >> 4) + in_suits.constant(&self.fixed)
    }
}

impl<V: Lanes> SeenSuit<V> {
    /// `yes` in the lanes of `mask`, and `no` in the others.
    #[inline(always)]
    pub(super) fn either(mask: V::Mask, yes: &Self, no: &Self) -> Self {
        Self {
            held: mask.select(yes.held, no.held),
            open: mask.select(yes.open, no.open),
            elsewhere: mask.select(yes.elsewhere, no.elsewhere),
            out: mask.select(yes.out, no.out),
            penalties: mask.select(yes.penalties, no.penalties),
            dearest: mask.select(yes.dearest, no.dearest),
            base: mask.select(yes.base, no.base),
            extra: mask.select(yes.extra, no.extra),
        }
    }
}
