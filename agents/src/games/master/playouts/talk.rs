//! Table talk in sixteen games of `master` at once, one game in each lane of a vector.
//!
//! In a *claim*, a speaker names one of the foods of its listener, the left neighbour, as the best to play. The
//! listener sees a food's values only by playing that food, and can then check earlier claims. `heuristic::talk` has
//! the same reasoning for one game, and the formulas that both use.

use arrayvec::ArrayVec;
use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use salad_engine::Seat;
use salad_engine::internal::few_ones;
use salad_engine::master::HAND;

use super::game::MasterLanes;
use super::hand::{ObjectiveLanes, Pick, SeatLanes};
use super::players::{Due, LaneMoves};
use super::{LANES, MOST_ROUNDS};
use crate::games::master::heuristic::talk::{HONESTY, PRIOR, slots_from_truth};

/// For each slot of a hand, a bit for each lane.
type Slots = [u16; HAND];

/// One round's claim. The slots are those of the listener's hand in that round. A silent speaker names none.
struct Claim {
    named: Slots,
    /// The foods that suited the objective better than the named food.
    better: Slots,
    /// The foods whose values the listener has seen since.
    seen: Slots,
}

/// The claims that one seat has heard, in order. There are none in a game without talk.
#[derive(Default)]
pub(super) struct Claims(ArrayVec<Claim, MOST_ROUNDS>);

impl Claims {
    /// Adds a claim. `merits` say how well the food in each slot suits the objective, as the listener will see that.
    #[inline(always)]
    pub(super) fn add<S: Simd>(&mut self, named: LaneMoves, merits: [f32x16<S>; HAND]) {
        let of_named = Pick::of_moves(merits[0].simd, named).among(merits);
        let mut better = [0; HAND];
        for (better, merit) in better.iter_mut().zip(merits) {
            *better = merit.simd_gt(of_named).to_bitmask() as u16;
        }
        self.0.push(Claim { named: slots(named), better, seen: [0; HAND] });
    }

    /// Notes that the listener has played from a slot. The food that this slot held in any earlier round is then seen:
    /// that food is either this one, or has been played before.
    #[inline(always)]
    pub(super) fn see(&mut self, played: LaneMoves) {
        let played = slots(played);
        for claim in &mut self.0 {
            claim.seen = [claim.seen[0] | played[0], claim.seen[1] | played[1], claim.seen[2] | played[2]];
        }
    }

    /// The plays of `naive` in those of the `lanes` in which it follows this round's claim, with a chance of `trust`.
    #[inline(always)]
    pub(super) fn followed(&self, due: Due<'_>, lanes: u16, trust: f32, is_blind: bool) -> LaneMoves {
        let Some(&Claim { named: [zero, one, two], .. }) = self.0.last() else { return LaneMoves::default() };
        let mut follows = 0;
        for lane in few_ones((lanes & (zero | one | two)).into()) {
            let mut rng = due.stream(lane);
            if is_blind {
                // The first number has gone to the agent's own choice.
                rng.next_u64();
            }
            follows |= u16::from(rng.unit() < f64::from(trust)) << lane;
        }
        LaneMoves { lanes: follows, one, two }
    }

    /// The chance that this round's claim is true. It starts from the speaker's expected `honesty`, and moves with how
    /// the earlier claims turned out.
    #[inline(always)]
    fn credit<S: Simd>(&self, honesty: f32x16<S>) -> f32x16<S> {
        let simd = honesty.simd;
        let mut held_up = honesty * PRIOR;
        let mut checked = f32x16::splat(simd, PRIOR);
        for &Claim { named, better, seen: [a, b, c] } in &self.0[..self.0.len().saturating_sub(1)] {
            let is_checked = named[0] & a | named[1] & b | named[2] & c;
            let is_lie = is_checked & (better[0] & a | better[1] & b | better[2] & c);
            let holds = is_checked & !is_lie;
            // A claim that holds so far counts by half for each other food that has been seen.
            let weight = (ones_in(simd, holds & (a & b | a & c | b & c)) + ones_in(simd, holds & a & b & c)) * 0.5;
            held_up += weight;
            checked += weight + ones_in(simd, is_lie);
        }
        held_up / checked
    }
}

impl<S: Simd> MasterLanes<'_, S> {
    /// The food that the heuristic names in these `lanes`, given the `truth`. `honesty` may fix its chance of telling that.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn choose_claim(&self, truth: Pick<S>, honesty: Option<f32>, lanes: u16) -> Pick<S> {
        let honesty = if let Some(honesty) = honesty { self.all(honesty) } else { self.expected_honesty(self.turn) };
        let due = self.due();
        let mut steps = [0; LANES];
        for lane in few_ones(lanes.into()) {
            let lane = lane % LANES;
            steps[lane] = slots_from_truth(honesty[lane], HAND, &mut due.stream(lane)) as i32;
        }
        let steps = i32x16::load_array(honesty.simd, steps);
        let slot = truth.among([steps, steps + 1, steps + 2]);
        Pick::of(slot.simd_ge(HAND as i32).select(slot - HAND as i32, slot))
    }

    /// The lanes in which each slot was named for the heuristic, and the chance that the claim is true, which `trust` may
    /// fix.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn advice(&self, heard: &Claims, trust: Option<f32>) -> Option<([mask32x16<S>; HAND], f32x16<S>)> {
        let simd = self.objective.simd;
        let mut named = [mask32x16::splat(simd, false); HAND];
        for (named, lanes) in named.iter_mut().zip(heard.0.last()?.named) {
            *named = mask32x16::from_bitmask(simd, lanes.into());
        }
        Some(match trust {
            Some(trust) => (named, self.all(trust)),
            None => (named, heard.credit(self.expected_honesty(self.turn.right(self.hands.len())))),
        })
    }

    /// The chance that a speaker tells the truth. Helping the listener pays only when a third seat is ahead of both.
    #[cfg_attr(optimised, inline(always))]
    fn expected_honesty(&self, speaker: Seat) -> f32x16<S> {
        let pair = self.hands[speaker.index()].score.max(self.hands[speaker.left(self.hands.len()).index()].score);
        let mut top = pair;
        for hand in &self.hands {
            top = top.max(hand.score);
        }
        top.simd_gt(pair).select(self.all(HONESTY), self.all(1.0 / HAND as f32))
    }

    /// How well each of the listener's foods suits the round's objective: first as the mover sees that now, and then as
    /// the listener will see it. The two differ for a "second" objective, since the mover cannot see its own foods.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn merits(&self, listener: Seat) -> [[f32x16<S>; HAND]; 2] {
        let objectives = ObjectiveLanes::new(self.objective);
        let players = self.hands.len();
        let levels = self.hands[listener.index()].levels(objectives);
        let mut above = [self.all(0.0); HAND];
        for steps in 1..players - 1 {
            count_above(&mut above, levels, &self.hands[listener.clockwise(steps, players).index()], objectives);
        }
        let mut merits = [above; 2];
        count_above(&mut merits[1], levels, &self.hands[self.turn.index()], objectives);
        for (merits, hands_seen) in merits.iter_mut().zip([players - 2, players - 1]) {
            // To come second, a food must be beaten by exactly one of the other plays.
            let wanted_above = (HAND * hands_seen) as f32 / (players - 1) as f32;
            for (merit, level) in merits.iter_mut().zip(levels) {
                *merit = objectives.wants_second().select(-(*merit - wanted_above).abs(), level * objectives.sign());
            }
        }
        merits
    }
}

/// Adds to each count how many foods of the `other` seat are above the food with that log value.
#[inline(always)]
fn count_above<S: Simd>(
    counts: &mut [f32x16<S>; HAND],
    levels: [f32x16<S>; HAND],
    other: &SeatLanes<S>,
    objectives: ObjectiveLanes<S>,
) {
    for other in other.levels(objectives) {
        for (count, level) in counts.iter_mut().zip(levels) {
            *count = other.simd_gt(level).select(*count + 1.0, *count);
        }
    }
}

/// The lanes in which a move names each slot. Move 3 is silence.
#[inline(always)]
fn slots(LaneMoves { one, two, .. }: LaneMoves) -> Slots {
    [!(one | two), one & !two, two & !one]
}

/// 1 in the lanes of a bit mask, and 0 in the others.
#[inline(always)]
fn ones_in<S: Simd>(simd: S, lanes: u16) -> f32x16<S> {
    mask32x16::from_bitmask(simd, lanes.into()).select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0))
}
