//! The group of features `legal_cards` in the solitaire hand, where each suit is laid in a row, outwards from a
//! starting rank. A card is described by the cards that must be laid before it, and the cards that must wait for it.

use std::hint::select_unpredictable;

use fearless_simd::Simd;
use salad_engine::internal::few_ones;
use salad_engine::tricks::{Phase, Tricks};
use salad_engine::{Seat, View};

use super::holding::{ALL, Holding, Ranks, number, ranks, under, up_to_highest};
use crate::games::tricks::features::beliefs::solitaire::SolitaireBeliefs;
use crate::games::tricks::features::beliefs::standings;
use crate::games::tricks::features::{Further, RANKS, house_rules};
use crate::learned::FeatureBatch;
use crate::learned::features::flag;

pub(crate) const SHARED: usize = 16;
const OF_CARD: usize = 12;
const OF_SIDE: usize = 9;
pub(crate) const OF_CARD_AND_SIDES: usize = OF_CARD + 2 * OF_SIDE;
pub(super) const INPUTS: usize = SHARED + OF_CARD_AND_SIDES;

/// One suit's cards.
#[derive(Clone, Copy)]
struct SuitRow {
    own: Holding,
    theirs: Holding,
    /// The cards among `theirs`, the other seats' cards, that this seat passed on before play.
    passed: Holding,
    /// The rank that starts the row.
    start: Ranks,
}

#[inline(always)]
pub(super) fn read<S: Simd>(simd: S, view: View<'_, Tricks>, further: Further, batch: &mut FeatureBatch) {
    let gone_out = Seat::all(view.players()).filter(|&seat| view.count(seat) == 0).count();
    let shared = shared(view, (0.01 * view.this_hand().place_points(gone_out) as f32).clamp(-2.0, 2.0));
    batch.shared.extend_from_slice(&shared);
    let beliefs = if further.beliefs { Some(&SolitaireBeliefs::new(simd, view)) } else { None };
    let standings = further.beliefs.then(|| standings::read(view));
    for card in few_ones(view.legal().bits() as u64) {
        let (suit, rank) = (card / 16, card % 16);
        batch.features.extend_from_slice(&of_card(view, suit, rank));
        if further.house_rules {
            batch.features.extend_from_slice(&house_rules::direction(view));
        }
        if let Some((beliefs, standings)) = beliefs.zip(standings) {
            batch.features.extend_from_slice(&standings);
            batch.features.extend_from_slice(&beliefs.of_card(suit, rank));
        }
        batch.actions.push(Some((suit * RANKS + rank) as u8));
    }
}

/// The features of one of the seat's cards, and of each side of the row that the card opens.
#[inline(always)]
pub(crate) fn of_card(view: View<'_, Tricks>, suit: usize, rank: usize) -> [f32; OF_CARD_AND_SIDES] {
    let row = SuitRow::new(view, suit);
    let bit = 1 << rank;
    let lower = bit - 1;
    let higher = ALL & !(bit | lower);
    let up = row.side(higher, higher & up_to_highest(row.own.ranks()), (bit << 1) & ALL);
    let down = row.side(lower, lower & !under(row.own.ranks()), bit >> 1);
    // `way` leads from the start to the card, and `alone` is the part that no other card of the hand waits for.
    let (sides, way, alone) = if bit == row.start {
        (if up < down { [down, up] } else { [up, down] }, 0, 0)
    } else if bit < row.start {
        let way = higher & (2 * row.start - 1);
        ([down, [0.0; OF_SIDE]], way, way & under(row.own.ranks() & higher))
    } else {
        let way = lower & !(row.start - 1);
        ([up, [0.0; OF_SIDE]], way, way & !up_to_highest(row.own.ranks() & lower))
    };
    let side = row.theirs.ranks() & if bit > row.start { !(row.start - 1) } else { 2 * row.start - 1 };
    let mut seat = view.seat();
    let mut lacking = 0_u32;
    for place in 0..view.players() - 1 {
        seat = seat.left(view.players());
        lacking |= u32::from(ranks(view.lacks(seat), suit) & side != 0) << place;
    }
    let of_card: [f32; OF_CARD] = [
        flag(bit == row.start),
        number(row.own.count(bit) - 1),
        way.count_ones() as f32 / 4.0,
        row.theirs.among(way) / 4.0,
        flag(row.theirs.count(way) == 0),
        row.own.among(way) / 2.0,
        row.passed.among(way),
        row.theirs.among(alone) / 4.0,
        row.theirs.among(bit),
        row.own.among(ALL) / 4.0,
        lacking.count_ones() as f32 / 2.0,
        flag(lacking & 1 == 1),
    ];
    let mut features = [0.0; OF_CARD_AND_SIDES];
    features[..OF_CARD].copy_from_slice(&of_card);
    features[OF_CARD..].copy_from_slice(sides.as_flattened());
    features
}

/// The features that all the rows share. `next_place` is the feature for the points of the next seat to go out.
#[inline(always)]
pub(crate) fn shared(view: View<'_, Tricks>, next_place: f32) -> [f32; SHARED] {
    let hand = view.this_hand();
    let players = view.players();
    let own = view.count(view.seat());
    let mut seat = view.seat();
    let [mut fewest, mut most, mut racing, mut lacking] = [usize::MAX, 0, 0, 0];
    for _ in 1..players {
        seat = seat.left(players);
        let count = view.count(seat);
        fewest = fewest.min(count.wrapping_sub(1));
        most = most.max(count);
        racing += usize::from(count > 0);
        lacking += (view.lacks(seat) & view.elsewhere().cards()).len();
    }
    let [mut waits, mut longest, mut blocks] = [0; 3];
    for suit in 0..4 {
        let row = SuitRow::new(view, suit);
        let from_start = ALL & !(row.start - 1);
        let up_to_start = 2 * row.start - 1;
        let [up, down] = [row.own.ranks() & from_start, row.own.ranks() & up_to_start];
        let reach_up = row.theirs.count(up_to_highest(up) >> 1 & from_start);
        let reach_down = row.theirs.count(!under(down) << 1 & up_to_start);
        waits += reach_up + reach_down;
        longest = longest.max(reach_up).max(reach_down);
        blocks += row.theirs.count((!under(up) << 1 & ALL) | up_to_highest(down) >> 1);
    }

    let cards = number(view.held().len());
    let a_seat = 1.0 / number(players - 1);
    let ahead_of = |count: usize| (number(count) - number(own)) / 4.0;
    let to_slough = if view.phase() == Phase::Slough { hand.slough() - view.sloughed().len() } else { 0 };
    [
        cards / 8.0,
        2.0 / cards,
        ahead_of(select_unpredictable(racing == 0, own, fewest.wrapping_add(1))),
        ahead_of(most),
        ahead_of(view.count(view.seat().left(players))),
        ahead_of(view.count(seat)),
        number(racing) * a_seat,
        3.0 * a_seat,
        next_place,
        number(to_slough) / 4.0,
        number(hand.first().after(view.seat(), players)) * a_seat,
        (number(view.legal().len()) / 4.0).min(2.0),
        number(lacking) * a_seat / 4.0,
        number(waits) / 16.0,
        number(longest) / 4.0,
        number(blocks) / 16.0,
    ]
}

impl SuitRow {
    #[inline(always)]
    fn new(view: View<'_, Tricks>, suit: usize) -> Self {
        Self {
            own: Holding::of(view.held(), suit),
            theirs: Holding::of(view.elsewhere(), suit),
            passed: Holding::of((view.sloughed().cards() & view.elsewhere().cards()).into(), suit),
            start: 1 << view.this_hand().layout_start() as u32,
        }
    }

    /// The cards further along the row: `reach` goes as far as the seat's own furthest, and `next` is one step.
    #[inline(always)]
    fn side(self, beyond: Ranks, reach: Ranks, next: Ranks) -> [f32; OF_SIDE] {
        [
            self.own.among(beyond) / 2.0,
            flag(reach != 0),
            self.theirs.among(reach) / 2.0,
            self.theirs.among(beyond & !reach) / 4.0,
            self.own.among(next),
            self.theirs.among(next),
            self.passed.among(next),
            self.passed.among(beyond) / 2.0,
            self.passed.among(reach) / 2.0,
        ]
    }
}
