//! The group of features `legal_cards` in a hand of tricks: for sloughing (passing cards on before play), leading
//! and following.
//!
//! Each legal card gets a row of numbers in three parts: about the whole decision, about its suit, and about the card.
//! "Own" cards are the seat's, and "theirs" are the cards that the other seats hold between them.

use std::hint::select_unpredictable;

use fearless_simd::Simd;
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Phase, Tricks};
use salad_engine::{MAX_PLAYERS, View};

use super::holding::{ALL, Holding, PointSums, Ranks, lowest, number, ranks, under, up_to_highest};
use crate::games::tricks::features::beliefs::trick::TrickBeliefs;
use crate::games::tricks::features::house_rules::HouseRules;
use crate::games::tricks::features::{Further, RANKS};
use crate::learned::FeatureBatch;
use crate::learned::features::flag;

const SHARED: usize = 18;
const OF_SUIT: usize = 12;
const OF_CARD: usize = 26;
pub(super) const INPUTS: usize = SHARED + OF_SUIT + OF_CARD;

/// `MISSES[seats - 1][cards]` is the chance that a given seat has none of so many cards, spread over so many seats.
pub(crate) static MISSES: [[f32; 32]; MAX_PLAYERS] = {
    let mut misses = [[1.0; 32]; MAX_PLAYERS];
    let mut index = 0;
    while index < 32 * MAX_PLAYERS {
        let (seats, cards) = (index / 32, index % 32);
        if cards > 0 {
            misses[seats][cards] = misses[seats][cards - 1] * (1.0 - 1.0 / (seats + 1) as f32);
        }
        index += 1;
    }
    misses
};

#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    view: View<'_, Tricks>,
    points: &PointSums,
    further: Further,
    batch: &mut FeatureBatch,
) {
    let features = TrickFeatures::new(view, points);
    batch.shared.extend_from_slice(&features.shared);
    let house = further.house_rules.then(|| HouseRules::new(view, 100.0 * features.scale));
    let beliefs = if further.beliefs { Some(&TrickBeliefs::new(simd, view, features.scale)) } else { None };
    for suit in 0..4 {
        let legal = (view.legal().bits() >> (16 * suit)) as u32 & ALL;
        if legal != 0 {
            features.write_suit(suit, legal, house.as_ref(), beliefs, batch);
        }
    }
}

/// What all the rows of a decision share.
struct TrickFeatures<'a> {
    view: View<'a, Tricks>,
    points: &'a PointSums,
    /// How many seats play after this one.
    behind: usize,
    /// Turns points into quarters of all that is still at stake in the hand, so that their size does not matter.
    scale: f32,
    /// What taking this trick costs as it stands, on that scale.
    cost: f32,
    /// 1 divided by the number of cards held, and 1 divided by the number of other seats.
    a_card: f32,
    a_seat: f32,
    shared: [f32; SHARED],
}

impl<'a> TrickFeatures<'a> {
    #[inline(always)]
    fn new(view: View<'a, Tricks>, points: &'a PointSums) -> Self {
        let hand = view.this_hand();
        let [mut own_points, mut their_points, mut sizes, mut exposed] = [0; 4];
        let [mut voids, mut winners, mut exits, mut forced_over, mut longest] = [0; 5];
        for suit in 0..4 {
            let own = Holding::of(view.held(), suit);
            let theirs = Holding::of(view.elsewhere(), suit);
            let contested = select_unpredictable(theirs.ranks() == 0, 0, ALL);
            let tops = ALL & !up_to_highest(theirs.ranks());
            own_points += points.signed[suit].of(own, ALL);
            their_points += points.signed[suit].of(theirs, ALL);
            sizes += points.sizes[suit].of(own, ALL) + points.sizes[suit].of(theirs, ALL);
            exposed += points.signed[suit].of(own, tops & contested);
            voids += usize::from(own.ranks() == 0);
            winners += own.count(tops);
            exits += own.count(under(theirs.ranks()) & contested);
            forced_over += select_unpredictable(own.ranks() == 0, 0, theirs.count(under(own.ranks())));
            longest = longest.max(own.count(ALL));
        }

        let cards = number(view.held().len());
        let a_card = 1.0 / cards;
        let a_seat = 1.0 / number(view.players() - 1);
        let behind = view.players() - 1 - view.trick().len();
        let trick = hand.trick_points() as f32;
        let extra = hand.last_trick_points() as f32 - trick;
        let pot = view.pot() as f32;
        let stake = (trick * cards).abs() + extra.abs() + pot.abs() + sizes as f32;
        let scale = if stake > 0.0 { 4.0 / stake } else { 0.0 };
        let to_slough = if view.phase() == Phase::Slough { hand.slough() - view.sloughed().len() } else { 0 };
        let shared = [
            trick * cards * scale / 4.0,
            extra * scale / 4.0,
            pot * scale,
            own_points as f32 * scale / 2.0,
            their_points as f32 * scale / 4.0,
            (0.005 * stake).min(2.0),
            cards / 8.0,
            2.0 * a_card,
            number(behind) * a_seat,
            flag(behind == 0),
            3.0 * a_seat,
            number(to_slough) / 4.0,
            number(voids) / 2.0,
            2.0 * number(winners) * a_card,
            number(exits) / 2.0,
            number(forced_over) / 8.0,
            2.0 * number(longest) * a_card,
            exposed as f32 * scale,
        ];
        Self { view, points, behind, scale, cost: (trick + pot) * scale, a_card, a_seat, shared }
    }

    /// How many other seats have shown that they lack the suit's cards in play, and how many of them play later.
    #[inline(always)]
    fn voids(&self, suit: usize, theirs: Holding) -> (usize, usize) {
        let mut seat = self.view.seat();
        let mut voids = 0_u32;
        for place in 0..self.view.players() - 1 {
            seat = seat.left(self.view.players());
            voids |= u32::from(theirs.ranks() & !ranks(self.view.lacks(seat), suit) == 0) << place;
        }
        (voids.count_ones() as usize, (voids & ((1 << self.behind) - 1)).count_ones() as usize)
    }

    #[inline(always)]
    fn write_suit(
        &self,
        suit: usize,
        legal: Ranks,
        house: Option<&HouseRules<'_>>,
        beliefs: Option<&TrickBeliefs>,
        batch: &mut FeatureBatch,
    ) {
        let view = self.view;
        let scale = self.scale;
        let points = &self.points.signed[suit];
        let own = Holding::of(view.held(), suit);
        let theirs = Holding::of(view.elsewhere(), suit);
        let sloughed = ranks(view.sloughed().cards(), suit) & theirs.ranks();
        let (void, void_behind) = self.voids(suit, theirs);
        let misses = &MISSES[(view.players() - 1 - void).saturating_sub(1) % MAX_PLAYERS];
        let following = self.behind - void_behind;
        let winning = view.winning().map(|play| play.card);
        let led = winning.is_none_or(|card| card.suit() as usize == suit);
        let to_beat = winning.filter(|_| led).map_or(0, |card| 1 << card.rank() as u32);
        // The twin of the winning card has a feature of its own, and does not count here.
        let winners =
            winning.map_or(ALL, |card| ranks(view.this_hand().compiled().beaten_by[card.index()], suit)) & !to_beat;

        let second = own.ranks() ^ lowest(own.ranks());
        let third = second ^ lowest(second);
        let below_lowest = |ranks: Ranks| select_unpredictable(ranks == 0, 0, under(ranks));
        let out = theirs.among(ALL);
        let of_suit: [f32; OF_SUIT] = [
            theirs.among(under(own.ranks())) / 4.0,
            theirs.among(below_lowest(second)) / 4.0,
            theirs.among(below_lowest(third)) / 4.0,
            theirs.among(ALL & !up_to_highest(own.ranks())) / 4.0,
            out / 8.0,
            2.0 * out * self.a_card * self.a_seat,
            2.0 * own.among(ALL) * self.a_card,
            number(void) / 2.0,
            number(void_behind) / 2.0,
            number(following) * misses[theirs.count(ALL) % 32],
            points.of_ranks(sloughed) as f32 * scale,
            flag(led),
        ];
        let a_card_out = 1.0 / out.max(1.0);
        let their_total = points.of(theirs, ALL);
        let own_total = points.of(own, ALL);
        for rank in few_ones(legal.into()) {
            let bit = 1 << rank;
            let lower = bit - 1;
            let higher = ALL & !(bit | lower);
            let above = theirs.count(higher);
            let below = theirs.count(lower);
            let cost = points.of_ranks(bit) as f32 * scale;
            let their_lower = points.of(theirs, lower);
            let own_lower = points.of(own, lower);
            let beats = flag(winners & bit != 0);
            // This assumes that a seat beats the card only when it has no lower one.
            let stays_under = 1.0 - misses[below % 32] * (1.0 - misses[above % 32]);
            let takes = beats * power(stays_under, following);
            let down = own.ranks() & lower;
            let up = own.ranks() & higher;
            let gap_down = select_unpredictable(down == 0, 0, lower & !(up_to_highest(down) >> 1));
            let gap_up = select_unpredictable(up == 0, 0, under(up) & !lower);
            let of_card: [f32; OF_CARD] = [
                number(own.count(bit) - 1),
                number(above) / 4.0,
                number(below) / 4.0,
                number(above.min(3)) / 4.0,
                number(below.min(3)) / 4.0,
                flag(above == 0),
                flag(below == 0),
                own.among(higher) / 4.0,
                own.among(lower) / 4.0,
                flag(up == 0),
                flag(down == 0),
                theirs.among(gap_down) / 4.0,
                theirs.among(gap_up) / 4.0,
                (sloughed & higher).count_ones() as f32,
                (sloughed & lower).count_ones() as f32,
                flag(bit == to_beat),
                (their_total - their_lower) as f32 * (scale / 2.0),
                their_lower as f32 * (scale / 2.0),
                (own_total - own_lower) as f32 * (scale / 2.0),
                own_lower as f32 * (scale / 2.0),
                number(below) * a_card_out,
                cost,
                beats,
                takes,
                takes * (self.cost + cost),
                takes * their_lower as f32 * (scale * number(following) * self.a_seat),
            ];
            batch.features.extend_from_slice(&of_suit);
            batch.features.extend_from_slice(&of_card);
            if let Some(house) = house {
                batch.features.extend_from_slice(&house.shared);
                batch.features.extend_from_slice(&house.of_card(suit, rank));
            }
            if let Some(beliefs) = beliefs {
                beliefs.write(suit, rank, &mut batch.features);
            }
            batch.actions.push(Some((suit * RANKS + rank) as u8));
        }
    }
}

/// `base` to the power of an exponent under 8. Unlike `powi`, it gives the same bits everywhere.
#[inline(always)]
pub(crate) fn power(base: f32, exponent: usize) -> f32 {
    let square = base * base;
    let factor = |bit: usize, factor: f32| select_unpredictable(exponent & bit != 0, factor, 1.0);
    factor(1, base) * factor(2, square) * factor(4, square * square)
}
