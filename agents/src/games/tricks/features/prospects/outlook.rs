//! What is left to be taken in a hand of tricks, and what each of the seat's cards is likely to take in later tricks.
//!
//! "Own" cards are the seat's, and "theirs" are the cards that the other seats hold between them. A card's **guards**
//! are the seat's lower cards of its suit, which can be played first. The other seats **duck** a trick that costs
//! points, and **fight** for one that wins points.

use fearless_simd::Simd;
use salad_engine::View;
use salad_engine::internal::few_ones;
use salad_engine::tricks::{MustTrump, Tricks};

use super::chances::Chances;
use super::tables::HandTables;
use crate::games::tricks::features::legal_cards::holding::{ALL, Holding, number, ranks};
use crate::games::tricks::features::legal_cards::trick::power;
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

/// What one card is likely to do if the seat keeps it.
#[derive(Clone, Copy, Default)]
pub(super) struct CardOutlook {
    /// The chance that the card takes a later trick if the seat avoids tricks, and if it wants them.
    pub(super) risk: f32,
    pub(super) promise: f32,
    /// The points that the card is expected to take in a later trick, and if it were led to a trick that the others duck.
    pub(super) later: f32,
    pub(super) led_cost: f32,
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
#[derive(Clone, Copy)]
pub(super) struct Lowest([f32; 2]);

impl Lowest {
    #[inline(always)]
    fn add(&mut self, number: f32) {
        let [lowest, second] = self.0;
        let (lower, higher) = if number < lowest { (number, lowest) } else { (lowest, number) };
        self.0 = [lower, if higher < second { higher } else { second }];
    }

    /// The lowest that is left once `number` has been taken out.
    #[inline(always)]
    pub(super) fn without(self, number: f32) -> f32 {
        if number == self.0[0] { self.0[1] } else { self.0[0] }
    }
}

pub(super) struct Outlook {
    /// By the card's index. Only the seat's own cards have an entry.
    pub(super) cards: [CardOutlook; 64],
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
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        view: View<'_, Tricks>,
        tables: &HandTables,
        points: &PointsLeft,
        chances: &Chances<S>,
    ) -> Self {
        let mut outlook = Self {
            cards: [CardOutlook::default(); 64],
            suits: [SuitOutlook::default(); 4],
            risk: 0.0,
            led_takes: 0.0,
            led_costs: 0.0,
            own_captured: 0.0,
            exits: 0.0,
            costly_losers: 0.0,
            safest: Lowest([1.0; 2]),
            cheapest: Lowest([4.0; 2]),
            worst: Lowest([4.0; 2]),
        };
        let hand = view.this_hand();
        let opponents = &chances.opponents[..view.players() - 1];
        let cards = number(view.held().len());
        let a_trick = points.later_tricks / (cards - 1.0).max(1.0);
        // A later trick is taken to hold a mix of what a lead would draw now, and an even share of the points out.
        let usual_worth = a_trick + 0.5 * points.theirs / cards;
        let any_trump = 1.0 - opponents.iter().fold(1.0, |none, opponent| none * (1.0 - opponent.has_trump));
        let least_trump_risk = if hand.must_trump() == MustTrump::No { 0.1 } else { 0.35 };
        // A card that would take a trick can often be thrown away first, and most of all if no suit need be followed.
        let kept = if hand.compiled().must_follow { 0.7 } else { 0.25 };

        for (suit, in_suit) in outlook.suits.iter_mut().enumerate() {
            let [own, theirs] = [Holding::of(view.held(), suit), Holding::of(view.elsewhere(), suit)];
            let chances = &chances.suits[suit];
            let is_trumps = ranks(hand.compiled().trumps, suit) != 0;
            let is_barred = !view.is_broken() && hand.unbroken().is_some_and(|barred| barred as usize == suit);
            in_suit.shortest = f32::MAX;
            for opponent in opponents {
                let length = opponent.length[suit];
                in_suit.shortest = if length < in_suit.shortest { length } else { in_suit.shortest };
                in_suit.longest = if length > in_suit.longest { length } else { in_suit.longest };
            }
            let mean_length = theirs.among(ALL) / number(opponents.len());
            // If even the lowest card wins, the seat may be left on lead with the whole suit.
            let stuck = chances.led.ducked[own.ranks().trailing_zeros() as usize % 16];
            for rank in few_ones(own.ranks().into()) {
                let lower = (1 << rank) - 1;
                let above = theirs.count(ALL & !lower << u32::from(!tables.twin_beats));
                let [guards, own_higher] = [own.count(lower), own.count(ALL & !lower << 1)];
                let takes = chances.led.ducked[rank % 16];
                let own_points = tables.sums.signed[suit].of_ranks(1 << rank) as f32 * points.scale;
                let given = chances.led.given[rank % 16] * points.scale;

                let mut risk = kept * takes * (stuck + (1.0 - stuck) * 0.8 * power(0.7, guards.min(7)));
                // A card wins once the higher cards are gone, if its guards last that long, or once nobody can follow.
                let promoted = power(0.8, above.min(7)) * power(0.3, above.saturating_sub(guards).min(7));
                let mut promise = promoted.max(0.7 * (number(own_higher) + 0.5 - in_suit.longest).clamp(0.0, 1.0));
                // The chance that the card goes unused, because the others have stopped leading its suit.
                let mut stranded = 0.0;
                if is_trumps {
                    (risk, promise) = (takes.max(least_trump_risk) * (0.25 + kept), promise.max(0.35));
                } else {
                    let round = number(own_higher + above.min(guards) + 1);
                    let late = (0.4 * (round - mean_length) + 0.5).clamp(0.0, 0.9);
                    promise *= 1.0 - (any_trump * late).max(chances.ruffed);
                    stranded = (1.0 - any_trump) * (0.1 + 0.6 * late);
                }
                let worth = own_points + 0.5 * given + usual_worth;
                let captures = if worth < 0.0 { promise * (1.0 - stranded) } else { risk };
                let led_cost = takes * (own_points + given + a_trick);
                outlook.cards[16 * suit + rank % 16] = CardOutlook { risk, promise, later: captures * worth, led_cost };

                for _ in 0..own.count(1 << rank) {
                    in_suit.later += captures * worth;
                    in_suit.promise += promise;
                    outlook.risk += risk;
                    outlook.led_takes += takes;
                    outlook.led_costs += led_cost;
                    outlook.own_captured += captures * own_points;
                    outlook.exits += flag(takes < EXIT);
                    outlook.costly_losers += flag(own_points > 0.0) * (1.0 - promise);
                    outlook.worst.add(-led_cost);
                    outlook.safest.add(if is_barred { 1.0 } else { takes });
                    outlook.cheapest.add(if is_barred { 4.0 } else { led_cost });
                }
            }
        }
        outlook
    }
}
