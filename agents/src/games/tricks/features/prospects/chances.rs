//! How likely each card is to take a trick, and what the other seats would put in that trick.
//!
//! The chance depends on what the other seats want, so it is worked out twice. If they **duck**, a seat beats the card
//! only when the rules leave it no choice. If they **fight**, a seat beats the card whenever it can. To **ruff** is to
//! play a trump when another suit was led. A seat is **void** in a suit of which it holds no card.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::{f32x16, prelude::*};
use salad_engine::View;
use salad_engine::tricks::{MustTrump, Tricks};

use super::hidden::{HiddenCards, OTHERS, by_suit, not};
use super::tables::HandTables;
use crate::games::tricks::features::legal_cards::holding::{ALL, number, suits_of};
use crate::games::tricks::features::legal_cards::trick::{MISSES, power};
use crate::learned::features::flag;

/// What becomes of a trick that a card is winning, with a lane for each rank of one suit.
#[derive(Clone, Copy)]
pub(super) struct Outcome<S: Simd> {
    /// The chance that the card takes the trick if the seats still to play duck, and if they fight.
    pub(super) ducked: f32x16<S>,
    pub(super) fought: f32x16<S>,
    /// The points that those seats are expected to add, if the card does take the trick.
    pub(super) given: f32x16<S>,
}

/// The chances in one suit.
#[derive(Clone, Copy)]
pub(super) struct SuitChances<S: Simd> {
    /// The outcome if a card is led, and if it is winning the trick in progress once the viewer has played.
    pub(super) led: Outcome<S>,
    pub(super) now: Outcome<S>,
    /// The chance that the seat to the left, and the seat to the right, could not duck under the card.
    pub(super) left_over: f32x16<S>,
    pub(super) right_over: f32x16<S>,
    /// The chance that some seat could ruff the suit.
    pub(super) ruffed: f32,
}

/// What one other seat is likely to hold. Each array has an entry for each suit.
#[derive(Clone, Copy, Default)]
pub(super) struct Opponent {
    pub(super) length: [f32; 4],
    pub(super) void: [f32; 4],
    /// The chance that the seat need not follow the suit, and the points to expect from its discard on the suit.
    free: [f32; 4],
    pub(super) discards: [f32; 4],
    /// The chance that the seat holds a trump, and the chance that it has to play one when it does not follow suit.
    pub(super) has_trump: f32,
    must_ruff: f32,
}

pub(super) struct Chances<S: Simd> {
    /// A suit is worked out only if the viewer holds it, it is led, or it is trumps. `places` has each one's index.
    suits: ArrayVec<SuitChances<S>, 4>,
    places: [usize; 4],
    /// The other seats, from the left.
    pub(super) opponents: ArrayVec<Opponent, OTHERS>,
}

impl<S: Simd> Chances<S> {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self { suits: ArrayVec::new(), places: [0; 4], opponents: ArrayVec::new() }
    }

    /// Fills an empty value, in place.
    #[inline(always)]
    pub(super) fn fill(&mut self, simd: S, view: View<'_, Tricks>, tables: &HandTables) {
        let mut hidden = HiddenCards::empty();
        hidden.fill(simd, view, &tables.clues);
        for place in 0..view.players() - 1 {
            self.opponents.push(Opponent::new(view, tables, &hidden, place));
        }
        let trumps = view.this_hand().trumps().map(|suit| suit as usize);
        let led = view.led().map(|suit| suit as usize);
        let bit = |suit: Option<usize>| suit.map_or(0, |suit| 1 << (16 * suit));
        for suit in suits_of(view.held().cards().bits() | bit(trumps) | bit(led)) {
            self.places[suit] = self.suits.len();
            self.add_suit(simd, view, tables, &hidden, suit);
        }
        if let Some((trumps, led)) = trumps.zip(led).filter(|(trumps, led)| trumps != led) {
            // A ruff catches whatever follows suit. The last lane stands for a card above the ace.
            self.suits[self.places[trumps]].now.given = f32x16::splat(simd, self.of(led).now.given[15]);
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, suit: usize) -> &SuitChances<S> {
        &self.suits[self.places[suit]]
    }

    #[inline(always)]
    fn add_suit(&mut self, simd: S, view: View<'_, Tricks>, tables: &HandTables, hidden: &HiddenCards<S>, suit: usize) {
        let rules = view.this_hand().compiled();
        let is_trumps = rules.trumps.bits() >> (16 * suit) & 1 == 1;
        let ruffed_suit = view.led().map(|led| led as usize).filter(|&led| is_trumps && led != suit);
        let behind = view.players() - 1 - view.trick().len();
        let points = &tables.suits[suit];
        // Without the duty to follow suit, a seat is forced over a card only when it has hardly any cards left.
        let cards = number(view.held().len());
        let binding = if rules.must_follow { 1.0 } else { 1.0 / (cards * cards) };

        let [zero, one] = [f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0)];
        let mut all = Outcome { ducked: one, fought: one, given: zero };
        let [mut now, mut ruff] = [all; 2];
        let [mut left_over, mut right_over] = [zero; 2];
        // The chance that no seat ruffs, if the seats duck and if they fight.
        let [mut unruffed, mut unruffed_now] = [[1.0; 2]; 2];
        for (place, opponent) in self.opponents.iter().enumerate() {
            let [holds, lacks] = [hidden.holds[place][suit], hidden.lacks[place][suit]];
            let [mut none_under, mut none_over] = [product_upwards(lacks), product_downwards(lacks)];
            if tables.twin_beats {
                none_under = none_under.shift_elements_right::<1>(1.0);
            } else {
                none_over = none_over.shift_elements_left::<1>(1.0);
            }
            let only_over = none_under * not(none_over);
            let forced =
                if is_trumps && rules.must_trump == MustTrump::Over { not(none_over) } else { only_over * binding };

            // A seat that stays under the card gives up its costliest lower card, and keeps one that wins points if it can.
            let mut given = zero;
            if rules.must_follow {
                given = not(none_under) * points.usual;
                if points.dearest > 0.0 {
                    let dearer = sum_under(holds * f32x16::load_array_ref(simd, &points.dearer), tables.twin_beats);
                    given += dearer.min(not(none_under) * points.dearest);
                }
                if points.has_cheaper {
                    let alone = holds * f32x16::load_array_ref(simd, &points.cheaper) / lacks.max(0.01);
                    given += none_under * sum_under(alone, tables.twin_beats);
                }
            }
            all.given += (given + opponent.discards[suit]) / not(only_over * binding).max(0.05);
            all.ducked *= not(forced);
            all.fought *= none_over;
            if !is_trumps {
                unruffed[0] *= 1.0 - opponent.free[suit] * opponent.must_ruff;
                unruffed[1] *= 1.0 - opponent.free[suit] * opponent.has_trump;
            }
            if place == 0 {
                left_over = forced;
            }
            right_over = forced;
            if place < behind {
                (now, unruffed_now) = (all, unruffed);
                if let Some(led) = ruffed_suit {
                    ruff.ducked *=
                        not(forced * (opponent.free[led] * opponent.must_ruff / opponent.has_trump.max(0.01)));
                    ruff.fought *= not(not(none_over) * opponent.free[led]);
                }
            }
        }
        let led = all.settled(all.fought, unruffed);
        let now = if ruffed_suit.is_some() { ruff } else { now.settled(all.fought, unruffed_now) };
        self.suits.push(SuitChances { led, now, left_over, right_over, ruffed: 1.0 - unruffed[1] });
    }
}

impl<S: Simd> Outcome<S> {
    /// The outcome with the chances of ruffs counted. The seats' chances were multiplied as if they were independent,
    /// which leaves some chance, `nowhere`, that no seat holds any of the higher cards. That part is taken out.
    #[inline(always)]
    fn settled(self, nowhere: f32x16<S>, unruffed: [f32; 2]) -> Self {
        let zero = f32x16::splat(nowhere.simd, 0.0);
        let impossible = nowhere.simd_lt(0.9).select(nowhere, zero);
        let rest = (zero + 1.0) / not(impossible);
        Self {
            ducked: (self.ducked - impossible).max(0.0) * rest * unruffed[0],
            fought: (self.fought - impossible).max(0.0) * rest * unruffed[1],
            given: self.given,
        }
    }
}

impl Opponent {
    #[inline(always)]
    fn new<S: Simd>(view: View<'_, Tricks>, tables: &HandTables, hidden: &HiddenCards<S>, place: usize) -> Self {
        let rules = view.this_hand().compiled();
        let seat = view.seat().clockwise(place + 1, view.players());
        let cards = view.count(seat);
        let length = by_suit::<S, false>(hidden.holds[place]);
        // A seat whose cards must nearly all be of one suit is not void in it, whatever the chances of single cards say.
        let shares = (length * (1.0 / number(cards.max(1)))).min(1.0);
        let void = by_suit::<S, true>(hidden.lacks[place]) * (shares * shares * shares * shares * -1.0 + 1.0);
        let free = if rules.must_follow { void.to_array() } else { [1.0; 4] };
        let mut opponent = Self { length: length.to_array(), void: void.to_array(), free, ..Self::default() };
        if let Some(trumps) = view.this_hand().trumps() {
            opponent.has_trump = 1.0 - void[trumps as usize];
            opponent.must_ruff = match rules.must_trump {
                MustTrump::No => power(shares[trumps as usize], cards.min(7)).min(opponent.has_trump),
                _ => opponent.has_trump,
            };
        }

        let elsewhere = view.elsewhere();
        let twins = elsewhere.twins().bits();
        let possible = (elsewhere.cards().bits() & !hidden.passed | twins) & !view.lacks(seat).bits();
        let certain = select_unpredictable(place == hidden.receiver, hidden.passed, 0);
        let misses = &MISSES[view.players() - 2];
        // The ranks of the suit led that a seat which discards cannot hold, and the chance that it has yet to find a card.
        let lacked = if rules.must_follow { u64::from(ALL) } else { 0 };
        let mut unspent = free;
        for &(set, points) in &tables.discards {
            for (suit, unspent) in unspent.iter_mut().enumerate() {
                let set = set.bits() & !(lacked << (16 * suit));
                let copies = (set & possible).count_ones() + (set & possible & twins).count_ones();
                let none = misses[copies.min(31) as usize] * flag(set & certain == 0);
                opponent.discards[suit] += *unspent * (1.0 - none) * points;
                *unspent *= none;
            }
        }
        opponent
    }
}

/// In each lane, the product of that lane and all those below it.
#[inline(always)]
fn product_upwards<S: Simd>(mut lanes: f32x16<S>) -> f32x16<S> {
    lanes *= lanes.shift_elements_right::<1>(1.0);
    lanes *= lanes.shift_elements_right::<2>(1.0);
    lanes *= lanes.shift_elements_right::<4>(1.0);
    lanes * lanes.shift_elements_right::<8>(1.0)
}

/// In each lane, the product of that lane and all those above it.
#[inline(always)]
fn product_downwards<S: Simd>(mut lanes: f32x16<S>) -> f32x16<S> {
    lanes *= lanes.shift_elements_left::<1>(1.0);
    lanes *= lanes.shift_elements_left::<2>(1.0);
    lanes *= lanes.shift_elements_left::<4>(1.0);
    lanes * lanes.shift_elements_left::<8>(1.0)
}

/// In each lane, the sum of the lanes below it, and of the lane itself unless the sum is `strict`.
#[inline(always)]
fn sum_under<S: Simd>(mut lanes: f32x16<S>, strict: bool) -> f32x16<S> {
    lanes += lanes.shift_elements_right::<1>(0.0);
    lanes += lanes.shift_elements_right::<2>(0.0);
    lanes += lanes.shift_elements_right::<4>(0.0);
    lanes += lanes.shift_elements_right::<8>(0.0);
    if strict { lanes.shift_elements_right::<1>(0.0) } else { lanes }
}
