//! What is left to be taken in a hand of tricks, and what each of the seat's cards is likely to take in later tricks.
//!
//! "Own" cards are the seat's, and "theirs" are the cards that the other seats hold between them. A card's **guards**
//! are the seat's lower cards of its suit, which can be played first. The other seats **duck** a trick that costs
//! points, and **fight** for one that wins points.

use fearless_simd::{f32x4, f32x16, i32x16, prelude::*};
use salad_engine::View;
use salad_engine::tricks::{MustTrump, Tricks};

use super::chances::Chances;
use super::hidden::not;
use super::tables::HandTables;
use crate::games::tricks::features::legal_cards::holding::{ALL, Holding, number, ranks, suits_of};
use crate::learned::features::flag;

/// The points that are still to be taken. All but `left` are already multiplied by the `scale`.
#[derive(Default)]
pub(super) struct PointsLeft {
    /// The size of all that still costs or wins points, and what turns points into quarters of that.
    pub(super) left: f32,
    pub(super) scale: f32,
    /// The points of the trick in progress apart from its cards, and of the cards that lie in it.
    pub(super) this_trick: f32,
    pub(super) pot: f32,
    /// The points of all the later tricks, and how much the last two of them add to an ordinary trick.
    pub(super) later_tricks: f32,
    pub(super) second_last_extra: f32,
    pub(super) last_extra: f32,
    /// The sum of the points of the seat's own cards and of their cards, and the sums of those points' sizes.
    pub(super) own: f32,
    pub(super) theirs: f32,
    pub(super) own_size: f32,
    pub(super) their_size: f32,
}

impl PointsLeft {
    #[inline(always)]
    pub(super) fn new(view: View<'_, Tricks>, tables: &HandTables) -> Self {
        let hand = view.this_hand();
        let mut sums = [0; 4];
        for suit in 0..4 {
            let [own, theirs] = [Holding::of(view.held(), suit), Holding::of(view.elsewhere(), suit)];
            let [signed, sizes] = [&tables.sums.signed[suit], &tables.sums.sizes[suit]];
            sums[0] += signed.of(own, ALL);
            sums[1] += signed.of(theirs, ALL);
            sums[2] += sizes.of(own, ALL);
            sums[3] += sizes.of(theirs, ALL);
        }
        let [own, theirs, own_size, their_size] = sums.map(|sum| sum as f32);
        let tricks = view.game().hand_size();
        let cards = view.held().len();
        let usual = hand.trick_points() as f32;
        let this_trick = hand.points_of_trick(tricks - cards) as f32;
        let from_end = |nth: usize| if cards > nth { hand.points_of_trick(tricks - nth) as f32 } else { 0.0 };
        let [last, second_last] = [from_end(1), from_end(2)];
        let ordinary = usual * number(cards.saturating_sub(3));
        let pot = view.pot() as f32;
        let left =
            this_trick.abs() + pot.abs() + ordinary.abs() + second_last.abs() + last.abs() + own_size + their_size;
        let scale = 4.0 / left.max(1.0);
        Self {
            left,
            scale,
            this_trick: this_trick * scale,
            pot: pot * scale,
            later_tricks: (ordinary + second_last + last) * scale,
            second_last_extra: (second_last - usual) * flag(cards > 2) * scale,
            last_extra: (last - usual) * flag(cards > 1) * scale,
            own: own * scale,
            theirs: theirs * scale,
            own_size: own_size * scale,
            their_size: their_size * scale,
        }
    }
}

/// What a card is likely to do if the seat keeps it, with a lane for each rank of one suit.
#[derive(Clone, Copy)]
pub(super) struct CardOutlook<S: Simd> {
    /// The chance that the card takes a later trick if the seat avoids tricks, and if it wants them.
    pub(super) risk: f32x16<S>,
    pub(super) promise: f32x16<S>,
    /// The points that the card is expected to take in a later trick, and if it were led to a trick that the others duck.
    pub(super) later: f32x16<S>,
    pub(super) led_cost: f32x16<S>,
}

/// The same for all the seat's cards of one suit, with the fewest and the most cards of the suit that another seat is
/// expected to hold.
#[derive(Clone, Copy, Default)]
pub(super) struct SuitOutlook {
    pub(super) later: f32,
    pub(super) promise: f32,
    pub(super) shortest: f32,
    pub(super) longest: f32,
}

/// The lowest two of some numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Lowest([f32; 2]);

impl Lowest {
    #[inline(always)]
    fn add(&mut self, number: f32) {
        let [lowest, second] = self.0;
        let lower = if number < lowest { number } else { lowest };
        let higher = if lowest > number { lowest } else { number };
        self.0 = [lower, if higher < second { higher } else { second }];
    }

    /// The lowest that is left once `number` has been taken out.
    #[inline(always)]
    pub(super) fn without(self, number: f32) -> f32 {
        self.0[usize::from(number == self.0[0])]
    }
}

#[derive(Default)]
pub(super) struct Outlook {
    pub(super) suits: [SuitOutlook; 4],
    /// Sums over the seat's cards: of the `risk`, of the chance and the cost of taking a trick if led, and of a card's
    /// own points times the chance that the seat takes them itself.
    pub(super) risk: f32,
    pub(super) led_takes: f32,
    pub(super) led_costs: f32,
    pub(super) own_captured: f32,
    /// How many of the seat's cards would seldom take a trick if led, and how many costly cards it could not win with.
    pub(super) exits: f32,
    pub(super) costly_losers: f32,
    /// Among the cards that may be led, the chances of taking the trick and their costs. `worst` has every card's cost,
    /// with its sign turned.
    pub(super) safest: Lowest,
    pub(super) cheapest: Lowest,
    pub(super) worst: Lowest,
}

/// A lead that takes the trick less often than this is an **exit**: a way to give up the lead.
pub(super) const EXIT: f32 = 0.2;

impl Outlook {
    /// The outlook of the seat's cards as a whole. That of each card, by suit, is written to `by_card`.
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        simd: S,
        view: View<'_, Tricks>,
        tables: &HandTables,
        points: &PointsLeft,
        chances: &Chances<S>,
        by_card: &mut [Option<CardOutlook<S>>; 4],
    ) -> Self {
        let [safest, cheapest, worst] = [1.0, 4.0, 4.0].map(|most| Lowest([most; 2]));
        let mut outlook = Self { safest, cheapest, worst, ..Self::default() };
        let hand = view.this_hand();
        let opponents = &chances.opponents;
        let cards = number(view.held().len());
        let a_trick = points.later_tricks / (cards - 1.0).max(1.0);
        // A later trick is taken to hold a mix of what a lead would draw now, and an even share of the points out.
        let usual_worth = a_trick + 0.5 * points.theirs / cards;
        let any_trump = 1.0 - opponents.iter().fold(1.0, |none, opponent| none * (1.0 - opponent.has_trump));
        let least_trump_risk = if hand.must_trump() == MustTrump::No { 0.1 } else { 0.35 };
        // A card that would take a trick can often be thrown away first, and most of all if no suit need be followed.
        let kept = if hand.compiled().must_follow { 0.7 } else { 0.25 };

        let [mut shortest, mut longest] = [f32x4::splat(simd, f32::MAX), f32x4::splat(simd, 0.0)];
        for opponent in opponents {
            let length = f32x4::load_array(simd, opponent.length);
            [shortest, longest] = [shortest.min(length), longest.max(length)];
        }
        let lower = i32x16::from_fn(simd, |rank| ((1 << rank) - 1) & ALL as i32);
        let higher = i32x16::from_fn(simd, |rank| (-2 << rank) & ALL as i32);
        let beating = if tables.twin_beats { lower ^ ALL as i32 } else { higher };

        for suit in suits_of(view.held().cards().bits()) {
            let [own, theirs] = [Holding::of(view.held(), suit), Holding::of(view.elsewhere(), suit)];
            let chances = chances.of(suit);
            let is_barred = !view.is_broken() && hand.unbroken().is_some_and(|barred| barred as usize == suit);
            let [above, guards, own_higher] = [theirs.counts(beating), own.counts(lower), own.counts(higher)];
            let takes = &chances.led.ducked;
            let own_points = i32x16::from_slice(simd, &hand.compiled().card_points[16 * suit..][..16]);
            let own_points = floats(own_points) * points.scale;
            let given = chances.led.given * points.scale;

            // If even the lowest card wins, the seat may be left on lead with the whole suit.
            let stuck = takes[own.ranks().trailing_zeros() as usize % 16];
            let mut risk = *takes * kept * (powers(0.7, guards) * ((1.0 - stuck) * 0.8) + stuck);
            // A card wins once the higher cards are gone, if its guards last that long, or once nobody can follow.
            let promoted = powers(0.8, above) * powers(0.3, (above - guards).max(0));
            let mut promise = promoted.max((floats(own_higher) + 0.5 - longest[suit]).max(0.0).min(1.0) * 0.7);
            // The chance that the card goes unused, because the others have stopped leading its suit.
            let mut stranded = f32x16::splat(simd, 0.0);
            if ranks(hand.compiled().trumps, suit) != 0 {
                (risk, promise) = (takes.max(least_trump_risk) * (0.25 + kept), promise.max(0.35));
            } else {
                let round = floats(own_higher + above.min(guards) + 1);
                let mean_length = theirs.among(ALL) / number(opponents.len());
                let late = ((round - mean_length) * 0.4 + 0.5).max(0.0).min(0.9);
                promise *= not((late * any_trump).max(chances.ruffed));
                stranded = (late * 0.6 + 0.1) * (1.0 - any_trump);
            }
            let worth = own_points + given * 0.5 + usual_worth;
            let captures = worth.simd_lt(0.0).select(promise * not(stranded), risk);
            let led_cost = *takes * (own_points + given + a_trick);
            let cards = by_card[suit].insert(CardOutlook { risk, promise, later: captures * worth, led_cost });

            let captured = captures * own_points;
            let loses = own_points.simd_gt(0.0).select(not(promise), f32x16::splat(simd, 0.0));
            let exits = takes.simd_lt(EXIT).to_bitmask() as u32;
            outlook.exits += own.among(exits);
            let mut in_suit =
                SuitOutlook { later: 0.0, promise: 0.0, shortest: shortest[suit], longest: longest[suit] };
            for rank in own.each_copy() {
                in_suit.later += cards.later[rank];
                in_suit.promise += cards.promise[rank];
                outlook.risk += cards.risk[rank];
                outlook.led_takes += takes[rank];
                outlook.led_costs += cards.led_cost[rank];
                outlook.own_captured += captured[rank];
                outlook.costly_losers += loses[rank];
                outlook.worst.add(-cards.led_cost[rank]);
                if !is_barred {
                    outlook.safest.add(takes[rank]);
                    outlook.cheapest.add(cards.led_cost[rank]);
                }
            }
            outlook.suits[suit] = in_suit;
        }
        outlook
    }
}

#[inline(always)]
fn floats<S: Simd>(numbers: i32x16<S>) -> f32x16<S> {
    numbers.to_float()
}

/// `base` to the power of each exponent, or of 7 if that is less.
#[inline(always)]
fn powers<S: Simd>(base: f32, exponents: i32x16<S>) -> f32x16<S> {
    let exponents = exponents.min(7);
    let mut powers = f32x16::splat(exponents.simd, 1.0);
    for (bit, factor) in [(1, base), (2, base * base), (4, (base * base) * (base * base))] {
        powers = (exponents & bit).simd_eq(0).select(powers, powers * factor);
    }
    powers
}
