//! The group of features `held_cards` in the solitaire hand, where each suit is laid outwards from a starting rank.
//!
//! Each card that the seat holds is described by the cards that must be laid before it, and the cards that must wait
//! for it. "Theirs" are the other seats' cards, and "passed" are the ones among them that this seat passed on before
//! play.

use std::ops::Range;

use super::{Observation, PrefixSums, RANKS, add_row};
use crate::learned::FeatureBatch;
use crate::learned::features::flag;

pub(super) const INPUTS: usize = 44;

/// `start` is the rank at which each suit starts. `further` is added to the end of every card's features.
pub(super) fn read(observation: &Observation, start: usize, further: &[f32], batch: &mut FeatureBatch) {
    let mask = &observation.mask;
    let [held, elsewhere, sloughed] = ["held", "elsewhere", "sloughed"].map(|part| observation.runs::<RANKS>(part));
    let seats = observation.runs::<5>("seats");
    let lacks = observation.runs::<8>("lacks");
    let cards = held.as_flattened().iter().sum::<f32>();
    let others = lacks.len() as f32;
    let racing = seats[1..].iter().map(|seat| seat[3]).filter(|&cards| cards > 0.0);
    let ahead_of = |cards: f32| 4.0 * (cards - seats[0][3]);
    let [.., next_place] = observation.runs::<4>("stakes")[0];
    let shared = [
        cards / 8.0,
        2.0 / cards.max(1.0),
        racing.clone().reduce(f32::min).map_or(0.0, ahead_of),
        racing.clone().reduce(f32::max).map_or(0.0, ahead_of),
        ahead_of(seats[1][3]),
        ahead_of(seats[seats.len() - 1][3]),
        racing.count() as f32 / others,
        3.0 / others,
        next_place.clamp(-2.0, 2.0),
        4.0 * observation.part("progress")[0],
        seats.iter().position(|seat| seat[2] > 0.0).unwrap_or(0) as f32 / others,
        (mask.iter().filter(|&&legal| legal).count() as f32 / 4.0).min(2.0),
        lacks.as_flattened().iter().sum::<f32>() / (4.0 * others),
    ];

    for suit in 0..4 {
        let [own, theirs, passed] = [held, elsewhere, sloughed].map(|pile| PrefixSums::new(|rank| pile[suit][rank]));
        let ranks = (0..RANKS).filter(|&rank| held[suit][rank] > 0.0);
        // The cards further along the row: `reach` goes as far as the seat's own furthest, and `next` is one step.
        let side = |beyond: Range<usize>, reach: Range<usize>, next: Range<usize>| {
            [
                own.within(beyond.clone()) / 2.0,
                flag(!reach.is_empty()),
                theirs.within(reach.clone()) / 2.0,
                (theirs.within(beyond.clone()) - theirs.within(reach.clone())) / 3.0,
                own.within(next.clone()),
                theirs.within(next.clone()),
                passed.within(next),
                passed.within(beyond) / 2.0,
                passed.within(reach) / 2.0,
            ]
        };
        let bottom = ranks.clone().next().unwrap_or(0);
        let top = ranks.clone().next_back().unwrap_or(0);
        for rank in ranks.clone() {
            let up = side(rank + 1..RANKS, rank + 1..top + 1, rank + 1..RANKS.min(rank + 2));
            let down = side(0..rank, bottom..rank, rank.saturating_sub(1)..rank);
            // `way` leads from the start to the card, and `alone` is the part that no other card of the hand waits for.
            let (sides, way, alone) = match rank {
                _ if rank == start => (if up < down { [down, up] } else { [up, down] }, 0..0, 0..0),
                _ if rank < start => {
                    let inner = ranks.clone().find(|&own| own > rank).map_or(start + 1, |own| own.min(start + 1));
                    ([down, [0.0; 9]], rank + 1..start + 1, rank + 1..inner)
                }
                _ => {
                    let inner = ranks.clone().rfind(|&own| own < rank).map_or(start, |own| start.max(own + 1));
                    ([up, [0.0; 9]], start..rank, inner..rank)
                }
            };
            let action = suit * RANKS + rank;
            let place = 2 * suit + usize::from(rank > start);
            let of_card = [
                flag(mask[action]),
                flag(rank == start),
                held[suit][rank] - 1.0,
                way.len() as f32 / 3.0,
                theirs.within(way.clone()) / 3.0,
                flag(theirs.within(way.clone()) == 0.0),
                own.within(way.clone()) / 2.0,
                passed.within(way),
                theirs.within(alone) / 3.0,
                theirs.within(start..start + 1),
                own.within(0..RANKS) / 4.0,
                lacks.iter().map(|lacks| lacks[place]).sum::<f32>() / 2.0,
                lacks[0][place],
            ];
            add_row(batch, action, mask, &[&shared, &of_card, sides.as_flattened(), further]);
        }
    }
}
