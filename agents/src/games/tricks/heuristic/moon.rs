//! Shooting the moon, which is taking everything that costs points in a hand, and stopping another seat from doing so.
//!
//! Both call for the same play: take the tricks that cost, keep high cards, and throw low ones away. That play replaces
//! the usual choice when a seat has few enough **losers** (cards that would lose a trick), or sees one rival taking
//! everything. Until then, the usual choice only avoids spending the card that could stop a moon.
//!
//! Each function chooses for many games at once, one in each lane of a vector `V`.

use fearless_simd::prelude::*;

use super::contest::{self, Occasion};
use super::moon_plan::{MoonPlan, QUARTERS};
use super::plan::HandPlan;
use super::trick::Trick;
use super::{CardChoice, Seen};
use crate::games::tricks::suits::following;
use crate::lanes::Lanes;

/// The values of [`Takers::sole`] when no seat has taken anything that costs, and when more than one has.
pub(crate) const NOBODY: i16 = -1;
pub(crate) const SEVERAL: i16 = -2;

/// A card may stop a moon if the other seats hold fewer than this many cards that beat it.
const STOPPER: i16 = 5;

/// Who has taken what costs points. Positions count from the seat that leads this trick.
#[derive(Clone, Copy)]
pub(crate) struct Takers<V> {
    /// The position of the one seat that has taken any, [`NOBODY`] or [`SEVERAL`].
    pub(crate) sole: V,
    /// The position that is taking this trick.
    pub(crate) winning: V,
}

/// Whether a seat should go for the moon, or try to stop a rival's.
struct Prospect<V: Lanes> {
    /// The lanes in which the seat goes for the moon.
    shoots: V::Mask,
    /// Whether a seat that shoots has no card left to lose.
    has_no_losers: V::Mask,
    /// What it is worth to stop a rival now, in the [`HandPlan`]'s scaled points. 0 where there is none to stop.
    alarm: V,
}

/// Returns `None` if the moon changes the choice in no lane.
#[cfg_attr(optimised, inline(always))]
fn prospect<V: Lanes>(
    moon: &MoonPlan,
    seen: &Seen<V>,
    Takers { sole, winning }: Takers<V>,
    pot: V,
    tricks_left: usize,
    position: i16,
) -> Option<Prospect<V>> {
    let zero = sole.all(0);
    let could_shoot = sole.simd_eq(NOBODY) | sole.simd_eq(position);
    // A rival that has played to this trick and is beaten needs no stopping in it.
    let has_rival = sole.simd_gt(position) | (sole.simd_eq(winning) & sole.simd_lt(position));
    if !(could_shoot | has_rival).any_true() {
        return None;
    }
    let stage = moon.stage(tricks_left);
    let mut left = zero.all(stage.tricks_to_come);
    for (suit, cards) in moon.suits.iter().enumerate() {
        let unplayed = seen.held[suit] | seen.elsewhere[suit];
        if cards.costly != 0 {
            left += (unplayed & cards.costly).count_bits() * QUARTERS;
        }
        if cards.dear != 0 {
            left += (unplayed & cards.dear).count_bits() * moon.dear_extra;
        }
    }
    let gone = (((zero.all(moon.everything) - left) * moon.share) >> 8).within(0, 15);
    let undecided = left.simd_gt(0) | pot.simd_gt(0);
    let alarm = (has_rival & undecided).select(gone.look_up(&moon.alarm), zero);
    let losers = if could_shoot.any_true() { losers(moon, seen) } else { zero };
    let shoots = could_shoot & undecided & losers.simd_lt((gone.look_up(&moon.commitment) << 2) + stage.allowance);
    (shoots | alarm.simd_gt(0)).any_true().then_some(Prospect { shoots, has_no_losers: losers.is_zero(), alarm })
}

/// The tricks that the seat would lose by leading each suit from the top, weighted by suit.
#[cfg_attr(optimised, inline(always))]
fn losers<V: Lanes>(moon: &MoonPlan, seen: &Seen<V>) -> V {
    let mut losers = seen.held[0].all(0);
    for (suit, cards) in moon.suits.iter().enumerate() {
        let held = seen.held[suit];
        let elsewhere = seen.elsewhere[suit];
        let beatable = held & elsewhere.fill_down();
        let count = beatable.count_bits();
        let winners = held.count_bits() - count;
        let above = (elsewhere & !(beatable.lowest() - 1)).count_bits();
        let rounds_short = (elsewhere.count_bits().look_up(&moon.rounds) - winners * QUARTERS).max(0);
        losers += (count.min(above) * QUARTERS).min(rounds_short) * cards.loser;
    }
    losers
}

/// While one rival has taken everything, the seat keeps back its best card in a suit that costs points. Returns `seen`
/// with that card no longer open, if the suit has another to play.
#[cfg_attr(optimised, inline(always))]
pub(super) fn guarding<V: Lanes>(moon: &MoonPlan, seen: &Seen<V>, sole: V, position: usize) -> Seen<V> {
    let has_rival = sole.simd_gt(NOBODY) & !sole.simd_eq(position as i16);
    let mut guarding = *seen;
    for (suit, cards) in moon.suits.iter().enumerate() {
        if cards.has_stoppers {
            let open = seen.open[suit];
            let top = open.highest();
            let stops = (seen.elsewhere[suit] & !(top - 1)).count_bits().simd_lt(STOPPER);
            guarding.open[suit] = (has_rival & stops).select((open ^ top).or_else(open), open);
        }
    }
    guarding
}

/// Chooses a card to pass on before play. A seat that would have few losers without its worst cards passes one of them.
#[cfg_attr(optimised, inline(always))]
pub(super) fn slough<V: Lanes>(moon: &MoonPlan, seen: &Seen<V>, usual: CardChoice<V>) -> CardChoice<V> {
    let mut to_slough = seen.held[0].all(-moon.kept);
    for held in seen.held {
        to_slough += held.count_bits();
    }
    let shoots = losers(moon, seen).simd_lt(to_slough * moon.each_sloughed + moon.stage(0).allowance);
    if !shoots.any_true() {
        return usual;
    }
    if let Some(prizes) = &moon.as_contest {
        return CardChoice::either(shoots, contest::choose(prizes, seen, seen.held, 0, Occasion::Slough), usual);
    }
    let mut choice = CardChoice::none(to_slough);
    for (suit, cards) in moon.suits.iter().enumerate() {
        let bit = seen.held[suit].lowest();
        let above = (seen.elsewhere[suit] & !(bit - 1)).count_bits();
        let length = seen.held[suit].count_bits() * moon.weights.shoot_slough_length.get();
        choice.offer(bit.all(suit as i16), bit, above * cards.loser + length);
    }
    CardChoice::either(shoots, choice, usual)
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn lead<V: Lanes>(
    plan: &HandPlan,
    moon: &MoonPlan,
    seen: &Seen<V>,
    takers: Takers<V>,
    tricks_left: usize,
    usual: CardChoice<V>,
) -> CardChoice<V> {
    let (w, zero) = (&moon.weights, takers.sole.all(0));
    let Some(prospect) = prospect(moon, seen, takers, zero, tricks_left, 0) else { return usual };
    if let Some(prizes) = &moon.as_contest {
        let choice = contest::choose(prizes, seen, seen.open, tricks_left, Occasion::Lead);
        return CardChoice::either(prospect.shoots | prospect.alarm.simd_gt(w.stop_lead.get().max(0)), choice, usual);
    }
    let trick_costs = moon.stage(tricks_left).trick_costs;
    let mut shot = CardChoice::none(zero);
    let mut stop = CardChoice::none(zero);
    for (suit, cards) in moon.suits.iter().enumerate() {
        let elsewhere = seen.elsewhere[suit];
        let top = seen.open[suit].highest();
        let wins = top.simd_gt(elsewhere);
        let costs = if trick_costs { top } else { top & cards.costly };
        // A card that loses is best given up while everyone can follow, and the trick costs nothing.
        let as_winner = seen.held[suit].count_bits() * w.shoot_lead_length.get()
            + zero.all(w.shoot_lead_costly.get()).if_any(costs);
        let as_loser = elsewhere.count_bits() * w.shoot_lead_followers.get() + w.shoot_lead_loser.get()
            - zero.all(1000).if_any(costs);
        shot.offer(zero.all(suit as i16), top, wins.select(as_winner, as_loser + top.rank()));
        let price = top.rank_key().look_up(&plan.by_rank[suit]) + w.stop_lead.get();
        let stops = wins & prospect.alarm.simd_gt(price.max(0));
        stop.offer(zero.all(suit as i16), stops.select(costs, zero), zero - price);
    }
    CardChoice::either(prospect.shoots, shot, CardChoice::either(stop.bit().is_zero(), usual, stop))
}

/// `behind` seats have yet to play to the trick.
#[cfg_attr(optimised, inline(always))]
pub(super) fn follow<V: Lanes>(
    plan: &HandPlan,
    moon: &MoonPlan,
    seen: &Seen<V>,
    trick: &Trick<V>,
    takers: Takers<V>,
    [tricks_left, behind]: [usize; 2],
    usual: CardChoice<V>,
) -> CardChoice<V> {
    let (w, zero) = (&moon.weights, trick.led.all(0));
    let position = (plan.opponents - behind) as i16;
    let Some(prospect) = prospect(moon, seen, takers, trick.pot, tricks_left, position) else { return usual };
    if let Some(prizes) = &moon.as_contest {
        let legal = following(seen.open, trick.led);
        let choice = contest::choose(prizes, seen, legal, tricks_left, Occasion::Follow(trick, behind));
        return CardChoice::either(prospect.shoots | prospect.alarm.simd_gt(w.stop_keep.get().max(0)), choice, usual);
    }
    let [mut open, mut elsewhere, mut costly, mut dear] = [zero; 4];
    let mut throw = CardChoice::none(zero);
    for (suit, cards) in moon.suits.iter().enumerate() {
        let led = trick.led.simd_eq(suit as i16);
        open = led.select(seen.open[suit], open);
        elsewhere = led.select(seen.elsewhere[suit], elsewhere);
        costly = led.select(zero.all(cards.costly), costly);
        dear = led.select(zero.all(cards.dear), dear);
        let bit = (seen.open[suit] & !cards.costly).or_else(seen.open[suit]).lowest();
        let above = (seen.elsewhere[suit] & !(bit - 1)).count_bits();
        throw.offer(zero.all(suit as i16), bit, (above << 4) - bit.rank() - zero.all(1000).if_any(bit & cards.costly));
    }

    let overs = open & !trick.under;
    let overs = (overs & !dear).or_else(overs);
    let over = if behind == 0 { overs.lowest() } else { overs.highest() };
    let low = (open & !costly).or_else(open).lowest();
    let costs = trick.pot.simd_gt(if moon.stage(tricks_left).trick_costs { i16::MIN } else { 0 });
    let may_cost = match behind {
        0 => costs,
        _ => costs | (elsewhere & costly).simd_gt(0) | elsewhere.count_bits().simd_lt(moon.few_followers),
    };
    let wins_points = trick.pot.simd_lt(0);
    let takes = over.simd_gt(0) & ((prospect.shoots & (may_cost | prospect.has_no_losers)) | costs | wins_points);
    let choice = CardChoice::either(open.is_zero(), throw, CardChoice::of(trick.led, takes.select(over, low)));

    let points = over.rank_key().look_up_by(trick.led, plan.by_rank.each_ref());
    let price = takes.select((trick.pot.times(&plan.units_a_point) >> 6) + points, zero.all(w.stop_keep.get()));
    CardChoice::either(prospect.shoots | prospect.alarm.simd_gt(price.max(0)), choice, usual)
}
