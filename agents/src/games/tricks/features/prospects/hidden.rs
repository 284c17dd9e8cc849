//! Where the hidden cards are likely to be, with one vector lane for each rank of a suit.
//!
//! Each hidden card gets a weight for each other seat, from the **clues** in that seat's past choices. The weights are
//! then scaled until each seat's chances add up to about the number of cards that it holds.

use fearless_simd::{f32x4, f32x16, i8x64, i32x16, mask8x64, mask32x16, prelude::*};
use salad_engine::tricks::{Hand, Tricks};
use salad_engine::{MAX_PLAYERS, View};

use crate::games::tricks::features::beliefs::evidence::{LOG_ODDS, LogOdds, each_clue};

/// The most other seats. They are numbered from 0 for the seat to the left, and such a number is called a **place**.
pub(super) const OTHERS: usize = MAX_PLAYERS - 1;

/// How often the chances are scaled to the seats' numbers of cards.
const PASSES: usize = 3;

/// Clues never give certainty. Together they make a card at most 64 times as likely, or as unlikely: six doublings,
/// counted in sixteenths.
const MOST_EVIDENCE: i8 = 6 * 16;

/// The odds of the clues in a hand that wins more points than it costs, and in any other hand that [`LOG_ODDS`] was not
/// fitted to. They were fitted to the heuristic's play under 250 random rule sets, and then weakened by three tenths.
#[rustfmt::skip]
const WINNING_ODDS: LogOdds = [
    [1, -1, -2], [5, 5, 7], [1, -7, -14], [-8, -3, 2], [7, 5, 0], [-13, -5, -2], [-9, -10, -17],
    [1, 3, 3], [-23, -6, 1], [-2, 6, 4], [-3, -5, -16], [0, 3, 0], [0, -2, 0], [1, 0, 1],
    [-9, -8, -7], [-8, -7, -4], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0],
];
#[rustfmt::skip]
const MIXED_ODDS: LogOdds = [
    [-17, -8, -3], [-4, -2, 4], [3, 1, -3], [1, -3, -4], [5, 3, -3], [-19, -5, 1], [-7, -5, -16],
    [3, 2, -4], [-14, 3, -10], [-1, -4, -6], [-1, -4, -5], [-7, -7, 1], [-4, -3, 0], [-3, -2, -4],
    [0, 0, -3], [0, -2, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0],
];

/// What each clue says in this hand. A seat that wants tricks plays its cards in another order than one that avoids them.
pub(super) fn odds_for(hand: &Hand) -> &'static LogOdds {
    let rules = hand.compiled();
    if hand.usual_total() < 0 {
        &WINNING_ODDS
    } else if hand.usual_total() == hand.cost() && rules.trumps.is_empty() && rules.must_follow {
        &LOG_ODDS
    } else {
        &MIXED_ODDS
    }
}

/// A number for each card: a vector for each suit, with a lane for each rank.
pub(super) type ByCard<S> = [f32x16<S>; 4];

pub(super) struct HiddenCards<S: Simd> {
    /// By place, the copies of each card that the seat is expected to hold, and the chance that it holds no copy.
    pub(super) holds: [ByCard<S>; OTHERS],
    pub(super) lacks: [ByCard<S>; OTHERS],
    /// A bitboard of the cards that the viewer passed on before play, and that the seat at this place still holds.
    pub(super) passed: u64,
    pub(super) receiver: usize,
}

impl<S: Simd> HiddenCards<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, view: View<'_, Tricks>, odds: &LogOdds) -> Self {
        let others = view.players() - 1;
        let hidden = view.elsewhere().cards().bits();
        let twins = view.elsewhere().twins().bits();
        let receiver = view.this_hand().slough_to(view.seat());
        let mut passed = view.sloughed().cards().bits() & hidden;
        if passed & view.played().cards().bits() != 0 {
            for play in view.plays() {
                passed &= !(u64::from(play.seat == receiver) << play.card.index());
            }
        }
        let receiver = receiver.after(view.seat(), view.players()).wrapping_sub(1);

        let none = i8x64::splat(simd, 0);
        let mut evidence = [none; MAX_PLAYERS];
        each_clue(
            view,
            #[inline(always)]
            |clue, column, seat, cards| {
                let odds =
                    mask8x64::from_bitmask(simd, cards).select(i8x64::splat(simd, odds[clue as usize][column]), none);
                evidence[seat.index()] = evidence[seat.index()].saturating_add(odds);
            },
        );

        // Until the last step, `holds` has the weights.
        let zero = f32x16::splat(simd, 0.0);
        let mut cards = Self { holds: [[zero; 4]; OTHERS], lacks: [[zero; 4]; OTHERS], passed, receiver };
        let mut counts = [0.0; OTHERS];
        let mut seat = view.seat();
        for (place, (weights, count)) in cards.holds[..others].iter_mut().zip(&mut counts).enumerate() {
            seat = seat.left(view.players());
            *count = (view.count(seat) as i32 - i32::from(place == receiver) * passed.count_ones() as i32) as f32;
            let (low, high) = evidence[seat.index()].max(-MOST_EVIDENCE).min(MOST_EVIDENCE).widen();
            let ((clubs, diamonds), (hearts, spades)) = (low.widen(), high.widen());
            let possible = flags(simd, hidden & !view.lacks(seat).bits());
            for (suit, evidence) in [clubs, diamonds, hearts, spades].into_iter().enumerate() {
                // Adding 1 to a float's exponent doubles the float. A fraction of that is close enough to the power of 2.
                let weight: i32x16<S> = (evidence << 19) + 1.0_f32.to_bits() as i32;
                weights[suit] = weight.bitcast::<f32x16<S>>() * possible[suit];
            }
        }

        let [first, second] = [flags(simd, hidden & !passed | twins), flags(simd, twins & !passed)];
        let mut scales = counts;
        for _ in 0..PASSES {
            let mut shares = cards.shares(&scales[..others]);
            for suit in 0..4 {
                shares[suit] *= first[suit] + second[suit];
            }
            for place in 0..others {
                let [c, d, h, s] = cards.holds[place];
                let total = sum((c * shares[0] + d * shares[1]) + (h * shares[2] + s * shares[3]));
                scales[place] *= counts[place] / (scales[place] * total + 1e-6);
            }
        }
        let shares = cards.shares(&scales[..others]);
        for (place, &scale) in scales[..others].iter().enumerate() {
            let known = flags(simd, if place == receiver { passed } else { 0 });
            for suit in 0..4 {
                let chance = (cards.holds[place][suit] * scale * shares[suit]).min(1.0);
                let copies = [chance * first[suit], chance * second[suit], known[suit]];
                cards.holds[place][suit] = copies[0] + copies[1] + copies[2];
                cards.lacks[place][suit] = not(copies[0]) * not(copies[1]) * not(copies[2]);
            }
        }
        cards
    }

    /// For each card, 1 divided by the sum of its weights, once each seat's weights are multiplied by its scale.
    #[inline(always)]
    fn shares(&self, scales: &[f32]) -> ByCard<S> {
        let mut totals = [f32x16::splat(self.holds[0][0].simd, 1e-20); 4];
        for (weights, &scale) in self.holds.iter().zip(scales) {
            for (total, &weight) in totals.iter_mut().zip(weights) {
                *total += weight * scale;
            }
        }
        for total in &mut totals {
            *total = f32x16::splat(total.simd, 1.0) / *total;
        }
        totals
    }
}

/// 1 for each card of a bitboard, and 0 for the others.
#[inline(always)]
fn flags<S: Simd>(simd: S, cards: u64) -> ByCard<S> {
    let mut flags = [f32x16::splat(simd, 0.0); 4];
    for (suit, flags) in flags.iter_mut().enumerate() {
        *flags = mask32x16::from_bitmask(simd, cards >> (16 * suit) & 0xFFFF).select(f32x16::splat(simd, 1.0), *flags);
    }
    flags
}

#[inline(always)]
pub(super) fn not<S: Simd>(chances: f32x16<S>) -> f32x16<S> {
    f32x16::splat(chances.simd, 1.0) - chances
}

/// Adds in the same order on every CPU, so that the rounding is the same too.
#[inline(always)]
fn sum<S: Simd>(numbers: f32x16<S>) -> f32 {
    let (low, high) = numbers.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// For each suit, the product of its cards' numbers if `MULTIPLY`, and otherwise their sum.
#[inline(always)]
pub(super) fn by_suit<S: Simd, const MULTIPLY: bool>([c, d, h, s]: ByCard<S>) -> f32x4<S> {
    let quarters = halve::<S, MULTIPLY>(halve::<S, MULTIPLY>(c, d), halve::<S, MULTIPLY>(h, s));
    let eighths = halve::<S, MULTIPLY>(quarters, quarters);
    halve::<S, MULTIPLY>(eighths, eighths).split().0.split().0
}

/// Multiplies or adds each pair of neighbouring lanes, in `first` and then in `second`.
#[inline(always)]
fn halve<S: Simd, const MULTIPLY: bool>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    let (even, odd) = first.deinterleave(second);
    if MULTIPLY { even * odd } else { even + odd }
}
