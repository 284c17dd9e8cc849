//! The features of a model of format 1: a row of numbers for each card that the seat holds.
//!
//! They are worked out from the observation, which is the seat's view as floats in named parts. Only older model files
//! use them, and those depend on these exact numbers. "Elsewhere" and "theirs" mean the cards that other seats hold,
//! and "sloughed" the cards that this seat passed on before play.

mod solitaire;

use std::ops::Range;

use salad_engine::tricks::Tricks;

use super::house_rules::{self, HouseRules};
use super::{FOLLOW, LAY, LEAD, RANKS, SHED, SLOUGH};
use crate::learned::FeatureBatch;
use crate::learned::features::{Decision, flag, groups, numbers, parts};

/// How many features a row has in a hand of tricks, and in the solitaire hand.
pub(super) const INPUTS: [usize; 2] = [52, solitaire::INPUTS];

parts!(held, elsewhere, sloughed, trick, lacks, card_points, phase, solitaire, stakes, progress, seats);

/// Adds a decision's rows to the batch of its head, the network for that kind of decision. Returns the head's number.
pub(super) fn read(decision: Decision<'_, Tricks>, batches: &mut [FeatureBatch]) -> usize {
    let Decision { view, parts, observation, mask, encoding, .. } = decision;
    let parts = &parts.observation;
    let sloughing = observation[parts.phase.start] > 0.0;
    if observation[parts.solitaire.start] > 0.0 {
        let head = if sloughing { SHED } else { LAY };
        let direction = house_rules::direction(view);
        let further = if encoding == 1 { &[] } else { &direction[..] };
        let start = view.this_hand().layout_start() as usize;
        solitaire::read(parts, observation, mask, start, further, &mut batches[head]);
        return head;
    }
    let trick = FirstTrickFeatures::new(parts, observation, sloughing);
    let head = match trick.winning {
        _ if sloughing => SLOUGH,
        None => LEAD,
        Some(_) => FOLLOW,
    };
    let house = (encoding > 1).then(|| HouseRules::new(view, trick.scale));
    for suit in 0..4 {
        trick.write_suit(suit, mask, house.as_ref(), &mut batches[head]);
    }
    head
}

/// Running sums over a suit's ranks.
struct PrefixSums([f32; RANKS + 1]);

impl PrefixSums {
    fn new(by_rank: impl Fn(usize) -> f32) -> Self {
        let mut sums = [0.0; RANKS + 1];
        (0..RANKS).for_each(|rank| sums[rank + 1] = sums[rank] + by_rank(rank));
        Self(sums)
    }

    /// The sum over these ranks, which is 0 for an empty range.
    fn within(&self, ranks: Range<usize>) -> f32 {
        self.0[ranks.end.max(ranks.start)] - self.0[ranks.start]
    }

    fn below(&self, rank: usize) -> f32 {
        self.0[rank]
    }

    fn above(&self, rank: usize) -> f32 {
        self.within(rank + 1..RANKS)
    }

    fn all(&self) -> f32 {
        self.0[RANKS]
    }
}

/// What all the rows of a decision share.
struct FirstTrickFeatures<'a> {
    held: &'a [[f32; RANKS]],
    elsewhere: &'a [[f32; RANKS]],
    sloughed: &'a [[f32; RANKS]],
    points: &'a [[f32; RANKS]],
    /// For each other seat, from the left: whether it has shown that it lacks the low and the high half of each suit.
    lacks: &'a [[f32; 8]],
    /// The suit and the rank of the card that is taking the trick.
    winning: Option<(usize, usize)>,
    /// How many seats play after this one.
    behind: usize,
    cards: f32,
    /// Turns points into quarters of all that is still at stake in the hand, so that their size does not matter.
    scale: f32,
    /// What taking this trick costs as it stands, on that scale.
    cost: f32,
    shared: [f32; 13],
}

impl<'a> FirstTrickFeatures<'a> {
    fn new(parts: &Parts, observation: &'a [f32], sloughing: bool) -> Self {
        let [held, elsewhere, sloughed, points] =
            [&parts.held, &parts.elsewhere, &parts.sloughed, &parts.card_points].map(|part| groups(observation, part));
        let [trick, last_trick, pot, _] = numbers(observation, &parts.stakes);
        let seats = groups::<5>(observation, &parts.seats);
        let lacks = groups::<8>(observation, &parts.lacks);
        let winning = observation[parts.trick.clone()].iter().position(|&mark| mark > 1.0);
        let behind = if sloughing { lacks.len() } else { seats[1..].iter().filter(|seat| seat[0] == 0.0).count() };

        let cards: f32 = held.as_flattened().iter().sum();
        let worth = |pile: &[[f32; RANKS]], size: fn(f32) -> f32| -> f32 {
            pile.as_flattened().iter().zip(points.as_flattened()).map(|(copies, &points)| copies * size(points)).sum()
        };
        let tricks = trick * cards;
        let extra = last_trick - trick;
        let stake = tricks.abs() + extra.abs() + pot.abs() + worth(held, f32::abs) + worth(elsewhere, f32::abs);
        let scale = if stake > 0.0 { 4.0 / stake } else { 0.0 };
        let others = lacks.len() as f32;
        let shared = [
            tricks * scale / 4.0,
            extra * scale / 4.0,
            pot * scale,
            worth(held, |points| points) * scale / 2.0,
            worth(elsewhere, |points| points) * scale / 4.0,
            stake.min(4.0) / 2.0,
            cards / 8.0,
            2.0 / cards.max(1.0),
            behind as f32 / others,
            flag(behind == 0),
            3.0 / others,
            4.0 * observation[parts.progress.start],
            held.iter().filter(|suit| suit.iter().all(|&copies| copies == 0.0)).count() as f32 / 2.0,
        ];
        let winning = winning.map(|card| (card / RANKS, card % RANKS));
        let cost = (trick + pot) * scale;
        Self { held, elsewhere, sloughed, points, lacks, winning, behind, cards, scale, cost, shared }
    }

    fn write_suit(&self, suit: usize, mask: &[bool], house: Option<&HouseRules<'_>>, batch: &mut FeatureBatch) {
        let held = &self.held[suit];
        let points = self.points[suit].map(|points| points * self.scale);
        let ranks = (0..RANKS).filter(|&rank| held[rank] > 0.0);
        let Some(top) = ranks.clone().next_back() else { return };
        let own = PrefixSums::new(|rank| held[rank]);
        let theirs = PrefixSums::new(|rank| self.elsewhere[suit][rank]);
        let own_points = PrefixSums::new(|rank| held[rank] * points[rank]);
        let their_points = PrefixSums::new(|rank| self.elsewhere[suit][rank] * points[rank]);
        let sloughed = PrefixSums::new(|rank| self.sloughed[suit][rank]);

        let voids =
            |seats: &[[f32; 8]]| seats.iter().filter(|lacks| lacks[2 * suit] + lacks[2 * suit + 1] > 0.0).count();
        let others = self.lacks.len();
        let void = voids(self.lacks);
        let void_behind = voids(&self.lacks[..self.behind]);
        // The chance that a seat which may hold the suit has none of so many of its cards.
        let miss = 1.0 - 1.0 / (others - void).max(1) as f32;
        let misses = |cards: f32| (0..cards as usize).fold(1.0, |chance, _| chance * miss);
        let following = self.behind - void_behind;
        let led = self.winning.is_none_or(|(led, _)| led == suit);
        let to_beat = self.winning.filter(|_| led).map(|(_, rank)| rank);

        let mut lowest = ranks.clone().map(|rank| theirs.below(rank) / 4.0);
        let of_suit = [
            lowest.next().unwrap_or(0.0),
            lowest.next().unwrap_or(0.0),
            lowest.next().unwrap_or(0.0),
            theirs.above(top) / 4.0,
            theirs.all() / 6.0,
            2.0 * theirs.all() / (self.cards * others as f32),
            2.0 * own.all() / self.cards,
            void as f32 / 2.0,
            void_behind as f32 / 2.0,
            following as f32 * misses(theirs.all()),
            (0..RANKS).map(|rank| self.sloughed[suit][rank] * points[rank]).sum(),
            flag(led),
        ];
        for rank in ranks.clone() {
            let above = theirs.above(rank);
            let below = theirs.below(rank);
            let beats = flag(led && to_beat.is_none_or(|best| rank > best));
            // This assumes that a seat beats the card only when it has no lower one.
            let stays_under = 1.0 - misses(below) * (1.0 - misses(above));
            let takes = (0..following).fold(beats, |chance, _| chance * stays_under);
            let next_down = ranks.clone().rfind(|&own| own < rank);
            let next_up = ranks.clone().find(|&own| own > rank);
            let action = suit * RANKS + rank;
            let of_card = [
                flag(mask[action]),
                points[rank],
                held[rank] - 1.0,
                above / 4.0,
                below / 4.0,
                above.min(3.0) / 3.0,
                below.min(3.0) / 3.0,
                flag(above == 0.0),
                flag(below == 0.0),
                below / theirs.all().max(1.0),
                own.above(rank) / 3.0,
                own.below(rank) / 3.0,
                flag(next_up.is_none()),
                flag(next_down.is_none()),
                their_points.above(rank) / 2.0,
                their_points.below(rank) / 2.0,
                own_points.above(rank) / 2.0,
                own_points.below(rank) / 2.0,
                next_down.map_or(0.0, |down| theirs.within(down..rank) / 3.0),
                next_up.map_or(0.0, |up| theirs.within(rank..up) / 3.0),
                sloughed.above(rank),
                sloughed.below(rank),
                beats,
                flag(to_beat == Some(rank)),
                takes,
                takes * (self.cost + points[rank]),
                takes * their_points.below(rank) * following as f32 / others as f32,
            ];
            match house {
                Some(house) => batch.row(
                    action,
                    mask,
                    &[&self.shared, &of_suit, &of_card, &house.shared, &house.of_card(suit, rank)],
                ),
                None => batch.row(action, mask, &[&self.shared, &of_suit, &of_card]),
            }
        }
    }
}
