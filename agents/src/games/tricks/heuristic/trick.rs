//! The heuristic's choices in a hand of tricks: what to lead, how to follow, and what to slough (pass on before play).
//!
//! Each function chooses for many games at once, one in each lane of a vector `V`. [`slough`], [`lead`] and [`follow`]
//! are large, so they are compiled once for each CPU level and called. Only the playouts of plain hands, where the
//! call would show, inline their own copy of [`usual_lead`] and [`usual_follow`].
//!
//! Where points are only to be avoided, a few cards of each suit are enough to weigh, and this module does so. Any other
//! hand is a **contest**, which has a module of its own.

use fearless_simd::prelude::*;
use salad_engine::View;
use salad_engine::tricks::Tricks;

use super::contest::{self, Occasion};
use super::moon::{self, Takers};
use super::outlook::{HandOutlook, SeenSuit};
use super::plan::HandPlan;
use super::{CardChoice, Seen};
use crate::games::tricks::suits::following;
use crate::lanes::{Lanes, SUIT};

/// The trick in progress.
#[derive(Clone, Copy)]
pub(crate) struct Trick<V> {
    /// The suit led, from 0 to 3.
    pub(crate) led: V,
    /// The ranks of that suit that would not take the trick from the card that is winning it.
    pub(crate) under: V,
    /// The same for the suit of trumps. It means nothing in a hand without trumps.
    pub(crate) under_trump: V,
    /// The points of the trick's cards. The heuristic takes them shifted right by [`HandPlan::coarseness`].
    pub(crate) pot: V,
}

impl<V: Lanes> Trick<V> {
    /// The ranks of a suit that would be taking the trick if they were played now.
    #[inline(always)]
    pub(crate) fn winning_ranks(&self, suit: usize, trumps: Option<usize>) -> V {
        if trumps == Some(suit) {
            !self.under_trump
        } else {
            self.led.simd_eq(suit as i16).select(!self.under, self.led.all(0))
        }
    }
}

/// One lane's [`Trick::led`], [`Trick::under`] and [`Trick::under_trump`], or `None` before the lead.
#[inline(always)]
pub(crate) fn led_and_under(view: View<'_, Tricks>) -> Option<[i16; 3]> {
    let rules = view.this_hand().compiled();
    let losers = !rules.beaten_by[view.winning()?.card.index()].bits();
    let led = view.led()? as u32;
    let of_suit = |first_bit: u32| losers.wrapping_shr(first_bit) as i16 & SUIT;
    Some([led as i16, of_suit(16 * led), of_suit(rules.trumps.bits().trailing_zeros())])
}

#[inline(never)]
pub(crate) fn slough<V: Lanes>(plan: &HandPlan, seen: &Seen<V>) -> CardChoice<V> {
    seen.held[0].token().vectorize(
        #[inline(always)]
        || {
            let usual = match plan.sides[0].has_penalty_cards {
                _ if plan.is_contest => contest::choose(plan, seen, seen.held, 0, Occasion::Slough),
                true => best_slough::<V, true>(plan, seen),
                false => best_slough::<V, false>(plan, seen),
            };
            let Some(moon) = &plan.moon else { return usual };
            moon::slough(moon, seen, usual)
        },
    )
}

#[inline(never)]
pub(crate) fn lead<V: Lanes>(plan: &HandPlan, seen: &Seen<V>, takers: &Takers<V>, tricks_left: usize) -> CardChoice<V> {
    seen.held[0].token().vectorize(
        #[inline(always)]
        || {
            let offered = match &plan.moon {
                Some(moon) => &moon::guarding(moon, seen, takers.sole, 0),
                None => seen,
            };
            let usual = match plan.is_contest {
                true => contest::choose(plan, seen, offered.open, tricks_left, Occasion::Lead),
                false => usual_lead(plan, offered, tricks_left),
            };
            let Some(moon) = &plan.moon else { return usual };
            moon::lead(plan, moon, seen, *takers, tricks_left, usual)
        },
    )
}

/// `behind` seats have yet to play to the trick after this one.
#[inline(never)]
pub(crate) fn follow<V: Lanes>(
    plan: &HandPlan,
    seen: &Seen<V>,
    trick: &Trick<V>,
    takers: &Takers<V>,
    tricks_left: usize,
    behind: usize,
) -> CardChoice<V> {
    seen.held[0].token().vectorize(
        #[inline(always)]
        || {
            let offered = match &plan.moon {
                Some(moon) => &moon::guarding(moon, seen, takers.sole, plan.opponents - behind),
                None => seen,
            };
            let usual = if plan.is_contest {
                let legal = if plan.must_follow { following(offered.open, trick.led) } else { offered.open };
                contest::choose(plan, seen, legal, tricks_left, Occasion::Follow(trick, behind))
            } else {
                usual_follow(plan, offered, trick, tricks_left, behind)
            };
            let Some(moon) = &plan.moon else { return usual };
            moon::follow(plan, moon, seen, trick, *takers, [tricks_left, behind], usual)
        },
    )
}

/// The lead of a seat that only avoids points. It gives no thought to shooting the moon, which is taking them all.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn usual_lead<V: Lanes>(plan: &HandPlan, seen: &Seen<V>, tricks_left: usize) -> CardChoice<V> {
    match plan.sides[0].has_penalty_cards {
        true => best_lead(&HandOutlook::<V, true>::new(plan, seen, tricks_left)),
        false => best_lead(&HandOutlook::<V, false>::new(plan, seen, tricks_left)),
    }
}

/// The card that a seat follows with when it only avoids points.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn usual_follow<V: Lanes>(
    plan: &HandPlan,
    seen: &Seen<V>,
    trick: &Trick<V>,
    tricks_left: usize,
    behind: usize,
) -> CardChoice<V> {
    match plan.sides[0].has_penalty_cards {
        true => best_follow(&HandOutlook::<V, true>::new(plan, seen, tricks_left), trick, behind),
        false => best_follow(&HandOutlook::<V, false>::new(plan, seen, tricks_left), trick, behind),
    }
}

/// Weighs each suit's highest card and its dearest.
#[cfg_attr(optimised, inline(always))]
fn best_slough<V: Lanes, const CARDS: bool>(plan: &HandPlan, seen: &Seen<V>) -> CardChoice<V> {
    let outlook = HandOutlook::<V, CARDS>::new(plan, seen, 0);
    let mut choice = CardChoice::none(seen.held[0]);
    for suit in 0..4 {
        let holding = outlook.holding(suit);
        let bits = [holding.held.highest(), outlook.worst(&holding, holding.held)];
        for &bit in &bits[..1 + usize::from(CARDS)] {
            let card = outlook.standing(&holding, bit, outlook.points(suit, bit));
            choice.offer(bit.all(suit as i16), bit, outlook.relief(&holding, &card));
        }
    }
    choice
}

/// Weighs each suit's lowest card, and its highest that is not a penalty card.
#[cfg_attr(optimised, inline(always))]
fn best_lead<V: Lanes, const CARDS: bool>(outlook: &HandOutlook<'_, V, CARDS>) -> CardChoice<V> {
    let plan = outlook.plan;
    let mut choice = CardChoice::none(outlook.seen.held[0]);
    for suit in 0..4 {
        let holding = outlook.holding(suit);
        let stake = outlook.stake_now(&holding, plan.opponents);
        let flush = outlook.flush(&holding);
        for bit in [holding.open.lowest(), outlook.plain(&holding, holding.open).highest()] {
            let card = outlook.standing(&holding, bit, outlook.points(suit, bit));
            let score = outlook.relief(&holding, &card) - outlook.cost_now(&card, stake, plan.opponents);
            choice.offer(bit.all(suit as i16), bit, score + flush);
        }
    }
    choice
}

/// Weighs four cards in each lane. Where the seat can follow suit, they are one card that ducks under the winning card
/// and three that beat it. Where it cannot, they are one discard from each suit. Both cases share the same four slots,
/// so that no lane pays for the case that it is not in.
#[cfg_attr(optimised, inline(always))]
fn best_follow<V: Lanes, const CARDS: bool>(
    outlook: &HandOutlook<'_, V, CARDS>,
    trick: &Trick<V>,
    behind: usize,
) -> CardChoice<V> {
    let plan = outlook.plan;
    let none = trick.led.all(0);
    let led = outlook.holding_led(trick.led);
    let ducks = led.open & trick.under;
    let overs = led.open & !trick.under;
    let plain = outlook.plain(&led, overs);
    let stake = outlook.stake_now(&led, behind) + (trick.pot.times(&plan.units_a_point) >> 6);

    let mut choice = CardChoice::none(none);
    let throws = led.open.is_zero();
    // Each slot holds a set of cards, and its highest is weighed. That card is found once, for both cases.
    for (suit, follow) in [outlook.dearest(&led, ducks), plain, plain.lowest(), overs.lowest()].into_iter().enumerate()
    {
        let other = outlook.holding(suit);
        let bit = throws.select(outlook.dearest(&other, other.open), follow).highest();
        let holding = SeenSuit::either(throws, &other, &led);
        let of_suit = throws.select(none.all(suit as i16), trick.led);
        let card = outlook.standing(&holding, bit, outlook.points_in(&holding, of_suit, bit));
        let mut score = outlook.relief(&holding, &card);
        if suit > 0 {
            score -= throws.select(none, outlook.cost_now(&card, stake, behind));
        }
        choice.offer(of_suit, bit, score);
    }
    choice
}
