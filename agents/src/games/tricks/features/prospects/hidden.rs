//! Where the hidden cards are likely to be, with one vector lane for each rank of a suit.
//!
//! Each hidden card gets a weight for each other seat, from the **clues** in that seat's past choices. The weights are
//! then scaled until each seat's chances add up to about the number of cards that it holds.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use fearless_simd::{f32x4, f32x16, i8x16, i32x16, mask32x16, prelude::*};
use salad_engine::tricks::Tricks;
use salad_engine::{MAX_PLAYERS, View};

use super::clues::ClueTables;

/// The most other seats. They are numbered from 0 for the seat to the left, and such a number is called a **place**.
pub(super) const OTHERS: usize = MAX_PLAYERS - 1;

/// How often the chances are scaled to the seats' numbers of cards.
const PASSES: usize = 3;

/// Clues never give certainty. Together they make a card at most 64 times as likely, or as unlikely: six doublings,
/// counted in sixteenths.
const MOST_EVIDENCE: i8 = 6 * 16;

/// A number for each card: a vector for each suit, with a lane for each rank.
pub(super) type ByCard<S> = [f32x16<S>; 4];

pub(super) struct HiddenCards<S: Simd> {
    /// By place, the copies of each card that the seat is expected to hold, and the chance that it holds no copy.
    pub(super) holds: ArrayVec<ByCard<S>, OTHERS>,
    pub(super) lacks: ArrayVec<ByCard<S>, OTHERS>,
    /// A bitboard of the cards that the viewer passed on before play, and that the seat at this place still holds.
    pub(super) passed: u64,
    pub(super) receiver: usize,
}

impl<S: Simd> HiddenCards<S> {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self { holds: ArrayVec::new(), lacks: ArrayVec::new(), passed: 0, receiver: 0 }
    }

    /// Fills an empty value in place, because copying so many vectors would take as long as a step of the work.
    #[inline(always)]
    pub(super) fn fill(&mut self, simd: S, view: View<'_, Tricks>, clues: &ClueTables) {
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
        (self.passed, self.receiver) = (passed, receiver);

        let mut evidence = [[i8x16::splat(simd, 0); 4]; MAX_PLAYERS];
        clues.weigh(view, &mut evidence);

        // Until the last step, `holds` has the weights.
        let mut counts = [0.0; OTHERS];
        let mut seat = view.seat();
        for (place, count) in counts[..others].iter_mut().enumerate() {
            seat = seat.left(view.players());
            *count = (view.count(seat) as i32 - i32::from(place == receiver) * passed.count_ones() as i32) as f32;
            let mut weights = flags(simd, hidden & !view.lacks(seat).bits());
            for (weights, evidence) in weights.iter_mut().zip(&evidence[seat.index()]) {
                let (low, high) = evidence.max(-MOST_EVIDENCE).min(MOST_EVIDENCE).widen();
                let (low, high) = low.combine(high).widen();
                // Adding 1 to a float's exponent doubles the float. A fraction of that is close enough to the power of 2.
                let weight: i32x16<S> = (low.combine(high) << 19) + 1.0_f32.to_bits() as i32;
                *weights *= weight.bitcast::<f32x16<S>>();
            }
            self.holds.push(weights);
        }

        let [first, second] = [flags(simd, hidden & !passed | twins), flags(simd, twins & !passed)];
        let mut scales = counts;
        for _ in 0..PASSES {
            let mut shares = self.shares(simd, &scales);
            for suit in 0..4 {
                shares[suit] *= first[suit] + second[suit];
            }
            for ((&[c, d, h, s], scale), count) in self.holds.iter().zip(&mut scales).zip(&counts) {
                let total = sum((c * shares[0] + d * shares[1]) + (h * shares[2] + s * shares[3]));
                *scale *= count / (*scale * total + 1e-6);
            }
        }
        let shares = self.shares(simd, &scales);
        for (place, (holds, &scale)) in self.holds.iter_mut().zip(&scales).enumerate() {
            let known = flags(simd, select_unpredictable(place == receiver, passed, 0));
            let mut lacks = known;
            for suit in 0..4 {
                let chance = (holds[suit] * scale * shares[suit]).min(1.0);
                let copies = [chance * first[suit], chance * second[suit], known[suit]];
                holds[suit] = copies[0] + copies[1] + copies[2];
                lacks[suit] = not(copies[0]) * not(copies[1]) * not(copies[2]);
            }
            self.lacks.push(lacks);
        }
    }

    /// For each card, 1 divided by the sum of its weights, once each seat's weights are multiplied by its scale.
    #[inline(always)]
    fn shares(&self, simd: S, scales: &[f32; OTHERS]) -> ByCard<S> {
        let mut totals = [f32x16::splat(simd, 1e-20); 4];
        for (weights, &scale) in self.holds.iter().zip(scales) {
            for (total, &weight) in totals.iter_mut().zip(weights) {
                *total += weight * scale;
            }
        }
        for total in &mut totals {
            *total = f32x16::splat(simd, 1.0) / *total;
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
