//! Leading, following and sloughing in the hands that are played for tricks.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::plan::{Plan, Stage, Stake};
use super::{Choice, Seen};
use crate::lanes::Lanes;

/// The trick in progress.
#[derive(Clone, Copy)]
pub(crate) struct Trick<V> {
    /// The suit led, from 0 to 3.
    pub(crate) led: V,
    /// The ranks of that suit that would not take the lead.
    pub(crate) under: V,
    /// The points of its cards, in the plan's units.
    pub(crate) pot: V,
}

#[inline(always)]
pub(crate) fn slough<S: Simd, V: Lanes<S>>(plan: &Plan, seen: &Seen<V>) -> Choice<S, V> {
    let outlook = Outlook::new(plan, seen, 0);
    let mut choice = Choice::none(seen.held[0]);
    for suit in 0..4 {
        outlook.offer_discards(&mut choice, suit, seen.held[suit]);
    }
    choice
}

#[inline(always)]
pub(crate) fn lead<S: Simd, V: Lanes<S>>(plan: &Plan, seen: &Seen<V>, tricks_left: usize) -> Choice<S, V> {
    let outlook = Outlook::new(plan, seen, tricks_left);
    let mut choice = Choice::none(seen.held[0]);
    for suit in 0..4 {
        let holding = outlook.holding(suit);
        let held = holding.held;
        let stake = outlook.stake_now(&holding, plan.opponents);
        let flush = holding.penalties_out * holding.extra * plan.factors.lead_flush;
        let plain = (held & !holding.penalties).or_else(held);
        let cards = [plain.lowest(), plain.highest(), (held & holding.penalties).lowest(), held.highest()];
        for &bit in &cards[..if plan.has_prizes { 4 } else { 2 + usize::from(plan.has_penalty_cards) }] {
            let card = Standing::new(&holding, bit, bit.rank().look_up(&plan.suits[suit].by_rank));
            let score = outlook.relief(&holding, &card) - outlook.cost_now(&card, stake, plan.opponents);
            choice.offer(held.all(suit as i16), bit, score + (flush >> 2));
        }
    }
    choice
}

/// `behind` seats have yet to play to the trick.
#[inline(always)]
pub(crate) fn follow<S: Simd, V: Lanes<S>>(
    plan: &Plan,
    seen: &Seen<V>,
    trick: &Trick<V>,
    tricks_left: usize,
    behind: usize,
) -> Choice<S, V> {
    let outlook = Outlook::new(plan, seen, tricks_left);
    let mut choice = Choice::none(trick.led);
    let holding = outlook.holding_led(trick.led);
    let (ducks, overs) = (holding.held & trick.under, holding.held & !trick.under);

    let cards = [ducks.highest(), holding.dearest_of(ducks), ducks.lowest()];
    for &bit in &cards[..outlook.kinds()] {
        let card = Standing::new(&holding, bit, points(plan, trick.led, bit));
        choice.offer(trick.led, bit, outlook.relief(&holding, &card));
    }
    let stake = outlook.stake_now(&holding, behind) + trick.pot;
    let plain = (overs & !holding.penalties).or_else(overs);
    let cards = [plain.highest(), plain.lowest(), (overs & holding.penalties).lowest()];
    for &bit in &cards[..if behind == 0 && !plan.has_prizes { 1 } else { 2 + usize::from(plan.has_penalty_cards) }] {
        let card = Standing::new(&holding, bit, points(plan, trick.led, bit));
        choice.offer(trick.led, bit, outlook.relief(&holding, &card) - outlook.cost_now(&card, stake, behind));
    }

    let free = if plan.must_follow { holding.held.is_zero() } else { trick.led.simd_eq(trick.led) };
    if free.any_true() {
        for suit in 0..4 {
            let allowed = free & !trick.led.simd_eq(suit as i16);
            outlook.offer_discards(&mut choice, suit, allowed.select(seen.held[suit], trick.led.all(0)));
        }
    }
    choice
}

/// A card's points, where its suit differs between lanes.
#[inline(always)]
fn points<S: Simd, V: Lanes<S>>(plan: &Plan, suit: V, bit: V) -> V {
    let (rank, [c, d, h, s]) = (bit.rank(), &plan.suits);
    suit.pick([rank.look_up(&c.by_rank), rank.look_up(&d.by_rank), rank.look_up(&h.by_rank), rank.look_up(&s.by_rank)])
}

/// What is at stake in the rest of the hand. Scores are in 8ths of a unit.
struct Outlook<'a, S, V> {
    plan: &'a Plan,
    stage: &'a Stage,
    seen: &'a Seen<V>,
    /// By suit: how many cards are elsewhere, and how many of those are penalty cards.
    out: [V; 4],
    penalties_out: [V; 4],
    later: V,
    high: V,
    void: V,
    now: V,
    /// What a seat that cannot follow would throw in.
    discard: V,
    cpu: PhantomData<S>,
}

/// One suit, as the seat sees it.
struct Holding<V> {
    held: V,
    elsewhere: V,
    out: V,
    penalties: V,
    penalties_out: V,
    dearest: V,
    base: V,
    extra: V,
    /// How near the seat is to having none of the suit.
    shortness: V,
}

/// Where one card stands in its suit.
struct Standing<V> {
    lower: V,
    higher: V,
    guards: V,
    /// The points of the penalty cards that others could drop under it.
    under: V,
    /// The seat's own penalty cards above it.
    shields: V,
    points: V,
}

impl<'a, S: Simd, V: Lanes<S>> Outlook<'a, S, V> {
    #[inline(always)]
    fn new(plan: &'a Plan, seen: &'a Seen<V>, tricks_left: usize) -> Self {
        let stage = &plan.stages[tricks_left.min(plan.stages.len() - 1)];
        let zero = seen.held[0].all(0);
        let (mut out, mut penalties_out, mut in_suits, mut in_cards) = ([zero; 4], [zero; 4], zero, zero);
        for (suit, points) in plan.suits.iter().enumerate() {
            out[suit] = seen.elsewhere[suit].count_ones();
            penalties_out[suit] = (seen.elsewhere[suit] & points.penalties).count_ones();
            in_suits += out[suit] * points.base;
            in_cards += penalties_out[suit] * points.extra;
        }
        let discard = (in_suits + in_cards).within(-plan.dearest, plan.dearest);
        let each = [(in_suits.within(-500, 500) * stage.share) >> 6, (in_cards.within(-500, 500) * stage.share) >> 6];
        let (later, high) = (stage.later.of(each), stage.high.of(each));
        let (void, now) = (stage.void.of(each), stage.now.of(each));
        Self { plan, stage, seen, out, penalties_out, later, high, void, now, discard, cpu: PhantomData }
    }

    /// How many kinds of card are worth getting rid of: the highest, the dearest, the lowest.
    #[inline(always)]
    fn kinds(&self) -> usize {
        if self.plan.has_prizes { 3 } else { 1 + usize::from(self.plan.has_penalty_cards) }
    }

    #[inline(always)]
    fn holding(&self, suit: usize) -> Holding<V> {
        let (held, points) = (self.seen.held[suit], &self.plan.suits[suit]);
        Holding {
            held,
            elsewhere: self.seen.elsewhere[suit],
            out: self.out[suit],
            penalties: held.all(points.penalties),
            penalties_out: self.penalties_out[suit],
            dearest: held.all(points.dearest),
            base: held.all(points.base),
            extra: held.all(points.extra),
            shortness: held.count_ones().look_up(&self.plan.void),
        }
    }

    #[inline(always)]
    fn holding_led(&self, led: V) -> Holding<V> {
        let (held, [c, d, h, s]) = (led.pick(self.seen.held), &self.plan.suits);
        Holding {
            held,
            elsewhere: led.pick(self.seen.elsewhere),
            out: led.pick(self.out),
            penalties: led.pick_from([c.penalties, d.penalties, h.penalties, s.penalties]),
            penalties_out: led.pick(self.penalties_out),
            dearest: led.pick_from([c.dearest, d.dearest, h.dearest, s.dearest]),
            base: led.pick_from([c.base, d.base, h.base, s.base]),
            extra: led.pick_from([c.extra, d.extra, h.extra, s.extra]),
            shortness: held.count_ones().look_up(&self.plan.void),
        }
    }

    /// Offers the likely throw-aways among `cards`, which can take no trick now.
    #[inline(always)]
    fn offer_discards(&self, choice: &mut Choice<S, V>, suit: usize, cards: V) {
        let holding = self.holding(suit);
        let bits = [cards.highest(), holding.dearest_of(cards), cards.lowest()];
        for &bit in &bits[..self.kinds()] {
            let card = Standing::new(&holding, bit, bit.rank().look_up(&self.plan.suits[suit].by_rank));
            choice.offer(bit.all(suit as i16), bit, self.relief(&holding, &card));
        }
    }

    /// The trouble that the seat is spared once the card is gone.
    #[inline(always)]
    fn relief(&self, holding: &Holding<V>, card: &Standing<V>) -> V {
        let (plan, stage, factors) = (self.plan, self.stage, &self.plan.factors);
        let odds = card.lower.look_up(&stage.risk_lower)
            + card.higher.look_up(&plan.risk_higher)
            + card.guards.look_up(&stage.risk_guard);
        let risk = ((odds >> 3) + 8).within(0, 15).look_up(&plan.risk);
        let in_suit =
            card.points * stage.later_own + card.under * factors.later_under + holding.base * factors.later_suit;
        let later = risk * (self.later + (in_suit >> 4)).within(-1000, 1000);

        let height = card.lower.look_up(&plan.position[0]) - card.higher.look_up(&plan.position[1]);
        let unguarded = ((holding.extra * factors.guard_spent) >> 4).if_any(card.shields);
        let sure = holding.shortness * (self.void - unguarded) + card.points * factors.own_points;
        (later >> 2) + (sure >> 2) + ((height * self.high.within(-500, 500)) >> 4)
    }

    /// What this trick is likely to come to, apart from the cards in it and the one being weighed.
    #[inline(always)]
    fn stake_now(&self, holding: &Holding<V>, behind: usize) -> V {
        let followers = holding.out.min(behind as i16) * holding.base * self.plan.factors.now_suit;
        self.now + ((followers + holding.out.look_up(&self.plan.discards[behind]) * self.discard) >> 4)
    }

    /// The chance that a card which takes the lead keeps it, times what the trick then costs.
    #[inline(always)]
    fn cost_now(&self, card: &Standing<V>, stake: V, behind: usize) -> V {
        let plan = self.plan;
        let beaten = card.lower.look_up(&plan.take_lower) + card.higher.look_up(&plan.take_higher[behind]);
        let takes = ((beaten >> 3) + 11).within(0, 15).look_up(&plan.take);
        (takes * (stake + card.points + ((card.under * plan.factors.now_under[behind]) >> 4)).within(-1000, 1000)) >> 2
    }
}

impl Stake {
    #[inline(always)]
    fn of<S: Simd, V: Lanes<S>>(self, [in_suits, in_cards]: [V; 2]) -> V {
        ((in_suits * self.suits + in_cards * self.cards) >> 4) + self.fixed
    }
}

impl<V> Holding<V> {
    /// The penalty card among `cards` that is most worth losing.
    #[inline(always)]
    fn dearest_of<S: Simd>(&self, cards: V) -> V
    where
        V: Lanes<S>,
    {
        (cards & self.dearest).or_else(cards & self.penalties).highest()
    }
}

impl<V> Standing<V> {
    #[inline(always)]
    fn new<S: Simd>(holding: &Holding<V>, bit: V, points: V) -> Self
    where
        V: Lanes<S>,
    {
        let below = bit - 1;
        let lower = (holding.elsewhere & below).count_ones();
        Self {
            lower,
            higher: holding.out - lower,
            guards: (holding.held & below).count_ones(),
            under: (holding.elsewhere & holding.penalties & below).count_ones() * holding.extra,
            shields: holding.held & holding.penalties & !(below | bit),
            points,
        }
    }
}
