//! The group of features `held_cards`: a row of numbers for each card that the seat holds.
//!
//! They are worked out from the observation, which is the seat's view as floats in named parts. Only models of format 1
//! use them, and those depend on these exact numbers. "Elsewhere" and "theirs" mean the cards that other seats hold,
//! and "sloughed" the cards that this seat passed on before play.

mod solitaire;

use std::ops::Range;

use salad_engine::internal::find_part;
use salad_engine::tricks::Tricks;
use salad_engine::{Encoded, View};

use super::house_rules::{self, HouseRules};
use super::{FOLLOW, Further, LAY, LEAD, RANKS, SHED, SLOUGH};
use crate::learned::FeatureBatch;
use crate::learned::features::flag;

/// How many features a row has in a hand of tricks, and in the solitaire hand.
pub(super) const INPUTS: [usize; 2] = [52, solitaire::INPUTS];

/// Version 1 of a seat's observation, and which actions are legal. The buffers serve one decision after another.
pub(super) struct Observation {
    numbers: Vec<f32>,
    mask: [bool; Tricks::ACTIONS],
    /// The name and the length of each part of `numbers`.
    layout: Vec<(&'static str, usize)>,
}

impl Observation {
    pub(super) fn new(game: &Tricks) -> Self {
        let layout = game.layout_in(1);
        Self { numbers: vec![0.0; layout.iter().map(|(_, length)| length).sum()], mask: [false; _], layout }
    }

    fn part(&self, name: &str) -> &[f32] {
        &self.numbers[find_part(&self.layout, name).expect("the observation has this part")]
    }

    /// A part as runs of `N` numbers, such as one run for each suit or for each seat.
    fn runs<const N: usize>(&self, name: &str) -> &[[f32; N]] {
        self.part(name).as_chunks().0
    }
}

/// Adds a card's row to the batch. A card that may not be played still gets a row, which informs the other rows.
#[inline]
fn add_row(batch: &mut FeatureBatch, action: usize, mask: &[bool], pieces: &[&[f32]]) {
    pieces.iter().for_each(|piece| batch.features.extend_from_slice(piece));
    batch.actions.push(mask[action].then_some(action as u8));
}

/// Adds a decision's rows to the batch of its head, the network for that kind of decision. Returns the head's number.
pub(super) fn read(
    view: View<'_, Tricks>,
    observation: &mut Observation,
    further: Further,
    batches: &mut [FeatureBatch],
) -> usize {
    Tricks::encode_in(1, view, &mut observation.numbers);
    Tricks::mask(view, &mut observation.mask);
    let sloughing = observation.part("phase")[0] > 0.0;
    if view.this_hand().is_solitaire() {
        let head = if sloughing { SHED } else { LAY };
        let direction = house_rules::direction(view);
        let further = if further.house_rules { &direction[..] } else { &[] };
        solitaire::read(observation, view.this_hand().layout_start() as usize, further, &mut batches[head]);
        return head;
    }
    let trick = FirstTrickFeatures::new(observation, sloughing);
    let head = match trick.winning {
        _ if sloughing => SLOUGH,
        None => LEAD,
        Some(_) => FOLLOW,
    };
    let house = further.house_rules.then(|| HouseRules::new(view, trick.scale));
    for suit in 0..4 {
        trick.write_suit(suit, &observation.mask, house.as_ref(), &mut batches[head]);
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
    fn new(observation: &'a Observation, sloughing: bool) -> Self {
        let [held, elsewhere, sloughed, points] =
            ["held", "elsewhere", "sloughed", "card_points"].map(|part| observation.runs(part));
        let [trick, last_trick, pot, _] = observation.runs("stakes")[0];
        let seats = observation.runs::<5>("seats");
        let lacks = observation.runs::<8>("lacks");
        let winning = observation.part("trick").iter().position(|&mark| mark > 1.0);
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
            4.0 * observation.part("progress")[0],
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
            add_row(batch, action, mask, &[&self.shared, &of_suit, &of_card]);
            if let Some(house) = house {
                batch.features.extend_from_slice(&house.shared);
                batch.features.extend_from_slice(&house.of_card(suit, rank));
            }
        }
    }
}
