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
use super::{LANES, MOST_ROUNDS, Player};
use crate::games::master::heuristic::talk::{HONESTY, PRIOR, slots_from_truth};

/// For each slot of a hand, a bit for each lane.
type Slots = [u16; HAND];

/// One round's claim. The slots are those of the listener's hand in that round.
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
    /// Notes that the listener has played from a slot. The food that this slot held in any earlier round is then seen:
    /// that food is either this one, or has been played before.
    #[inline(always)]
    pub(super) fn see<S: Simd>(&mut self, played: Pick<S>) {
        let played = slots(played);
        for claim in &mut self.0 {
            claim.seen = [claim.seen[0] | played[0], claim.seen[1] | played[1], claim.seen[2] | played[2]];
        }
    }

    /// The food that was named in this round.
    #[inline(always)]
    fn named<S: Simd>(&self, simd: S) -> Option<Pick<S>> {
        let [_, one, two] = self.0.last()?.named;
        Some(Pick { one: mask32x16::from_bitmask(simd, one.into()), two: mask32x16::from_bitmask(simd, two.into()) })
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
    /// The food that the mover names. The claim is added to those that the listener has `heard`.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn choose_claim(&self, player: Player, heard: &mut Claims) -> Pick<S> {
        let listener = self.turn.left(self.hands.len());
        let [to_speaker, to_listener] = self.merits(listener);
        let mut named = Pick::best(to_speaker);
        if let Player::Heuristic { honesty, .. } = player {
            let honesty =
                if let Some(honesty) = honesty { self.all(honesty) } else { self.expected_honesty(self.turn) };
            let mut steps = [0; LANES];
            for lane in few_ones(self.live) {
                let lane = lane % LANES;
                steps[lane] = slots_from_truth(honesty[lane], HAND, &mut self.stream(lane)) as i32;
            }
            let steps = i32x16::load_array(honesty.simd, steps);
            let slot = named.among([steps, steps + 1, steps + 2]);
            named = Pick::of(slot.simd_ge(HAND as i32).select(slot - HAND as i32, slot));
        }
        let mut better = [0; HAND];
        for (better, merit) in better.iter_mut().zip(to_listener) {
            *better = merit.simd_gt(named.among(to_listener)).to_bitmask() as u16;
        }
        heard.0.push(Claim { named: slots(named), better, seen: [0; HAND] });
        named
    }

    /// The food that was named for the heuristic, and the chance that the claim is true, which `trust` may fix.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn advice(&self, heard: &Claims, trust: Option<f32>) -> Option<(Pick<S>, f32x16<S>)> {
        let named = heard.named(self.objective.simd)?;
        Some(match trust {
            Some(trust) => (named, self.all(trust)),
            None => (named, heard.credit(self.expected_honesty(self.turn.right(self.hands.len())))),
        })
    }

    /// The food that `naive` plays: the named food with a chance of `trust`, and otherwise its `own` choice.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn follow_advice(&self, heard: &Claims, trust: f32, own: Pick<S>) -> Pick<S> {
        let Some(named) = heard.named(self.objective.simd) else { return own };
        let mut follows = 0;
        for lane in few_ones(self.live) {
            follows |= u64::from(self.stream(lane).unit() < f64::from(trust)) << lane;
        }
        let follows = mask32x16::from_bitmask(self.objective.simd, follows);
        Pick { one: follows.select(named.one, own.one), two: follows.select(named.two, own.two) }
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
    fn merits(&self, listener: Seat) -> [[f32x16<S>; HAND]; 2] {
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

#[inline(always)]
fn slots<S: Simd>(pick: Pick<S>) -> Slots {
    let [one, two] = [pick.one.to_bitmask() as u16, pick.two.to_bitmask() as u16];
    [!(one | two), one, two]
}

/// 1 in the lanes of a bit mask, and 0 in the others.
#[inline(always)]
fn ones_in<S: Simd>(simd: S, lanes: u16) -> f32x16<S> {
    mask32x16::from_bitmask(simd, lanes.into()).select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0))
}
