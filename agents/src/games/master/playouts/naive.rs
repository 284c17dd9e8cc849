//! The choices of the `naive` agent in sixteen games of `master` at once, one game in each lane of a vector.
//!
//! The agent expects each rival to play its best food for an objective, such as "most fiber". That leaves a range of
//! log values that would win, and the agent goes by the chance that a food lies in that range.

use arrayvec::ArrayVec;
use fearless_simd::{f32x16, i32x16, prelude::*};
use salad_engine::internal::few_ones;
use salad_engine::master::{HAND, OFFERED};

use super::LANES;
use super::game::MasterLanes;
use super::hand::{FoodLanes, ObjectiveLanes, Pick};
use crate::simple::naive::Cut;

/// One decision needs at most this many vectors of cuts: both ends of a range for each objective and food.
const MOST_CUTS: usize = 2 * OFFERED * HAND;

impl<S: Simd> MasterLanes<'_, S> {
    /// The objective at which the hand's best food has the best chance.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn naive_objective(&self) -> Pick<S> {
        let chances = self.naive_chances(&self.offered[..self.face_up], &self.hands[self.turn.index()].slots);
        let mut scores = [self.all(-1.0); 3];
        for (score, &[a, b, c]) in scores.iter_mut().zip(&chances) {
            *score = a.max(b).max(c).max(0.0);
        }
        Pick::best(scores)
    }

    /// The food with the best chance now.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn naive_food(&self) -> Pick<S> {
        Pick::best(self.naive_chances(&[self.objective], &self.hands[self.turn.index()].slots)[0])
    }

    /// The pile whose top food has the best chance at any face-up objective.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn naive_pile(&self, tops: &[FoodLanes<S>; 2]) -> Pick<S> {
        let mut scores = [self.all(0.0), self.all(0.0), self.all(-1.0)];
        for chances in &self.naive_chances(&self.offered[..self.face_up], tops) {
            for (score, &chance) in scores.iter_mut().zip(chances) {
                *score = score.max(chance);
            }
        }
        Pick::best(scores)
    }

    /// For each of the objectives with these `codes`, the chance that each of the `foods` takes it.
    ///
    /// A cut takes long to work out, and only the range of a "second" objective has two finite ends. So each objective
    /// and food has a vector for one end, and the upper ends of the "second" objectives are packed into further vectors.
    #[cfg_attr(optimised, inline(always))]
    fn naive_chances<const N: usize>(
        &self,
        codes: &[i32x16<S>],
        foods: &[FoodLanes<S>; N],
    ) -> ArrayVec<[f32x16<S>; N], OFFERED> {
        let simd = self.objective.simd;
        let mut offsets = [[0.0; LANES]; MOST_CUTS];
        let mut uppers = [[[0.0; LANES]; N]; OFFERED];
        // A bit for each objective and lane that needs an upper end.
        let mut seconds = 0;
        for (index, (&codes, uppers)) in codes.iter().zip(&mut uppers).enumerate() {
            let objectives = ObjectiveLanes::new(codes);
            let [low, high] = self.winning_range(objectives);
            for (n, food) in foods.iter().enumerate() {
                let guess = objectives.of(&food.centres);
                (objectives.wants_least().select(high, low) - guess).store_array(&mut offsets[index * N + n]);
                (high - guess).store_array(&mut uppers[n]);
            }
            seconds |= (objectives.wants_second().to_bitmask() & self.live) << (LANES * index);
        }
        let mut end = codes.len() * N * LANES;
        for bit in few_ones(seconds) {
            for upper in &uppers[bit / LANES] {
                offsets.as_flattened_mut()[end] = upper[bit % LANES];
                end += 1;
            }
        }

        let mut cuts = ArrayVec::<[Cut<S>; 2], { MOST_CUTS / 2 }>::new();
        for [first, second] in &offsets.as_chunks().0[..end.div_ceil(2 * LANES)] {
            cuts.push(Cut::at([f32x16::load_array_ref(simd, first), f32x16::load_array_ref(simd, second)]));
        }
        let cuts = cuts.as_flattened();

        let mut uppers = [[Cut::at_end(simd, true); N]; OFFERED];
        let mut next = codes.len() * N * LANES;
        for bit in few_ones(seconds) {
            for upper in &mut uppers[bit / LANES] {
                upper.copy_upper_end(bit % LANES, &cuts[next / LANES], next % LANES);
                next += 1;
            }
        }
        let mut all = ArrayVec::new();
        for ((&codes, cuts), uppers) in codes.iter().zip(cuts.as_chunks::<N>().0).zip(&uppers) {
            let mut chances = [self.all(0.0); N];
            for n in 0..N {
                chances[n] =
                    ObjectiveLanes::new(codes).wants_least().select(cuts[n].below, cuts[n].chance_up_to(uppers[n]));
            }
            all.push(chances);
        }
        all
    }

    /// The log values between which a food takes the objectives, if each rival that is still to play plays its best.
    #[cfg_attr(optimised, inline(always))]
    fn winning_range(&self, objectives: ObjectiveLanes<S>) -> [f32x16<S>; 2] {
        let [bottom, top] = [self.all(f32::NEG_INFINITY), self.all(f32::INFINITY)];
        let [wants_least, wants_second] = [objectives.wants_least(), objectives.wants_second()];
        let [mut lowest, mut highest, mut second] = [top, bottom, bottom];
        for (seat, hand) in self.hands.iter().enumerate() {
            if seat == self.turn.index() {
                continue;
            }
            let level = if let Some(played) = hand.played {
                played
            } else if hand.is_short {
                // Of the two foods that are left, the higher counts as the middle one.
                let [a, b] = hand.kept(hand.levels(objectives));
                wants_least.select(a.min(b), a.max(b))
            } else {
                let [high, middle, low] = &hand.range;
                wants_least.select(objectives.of(low), wants_second.select(objectives.of(middle), objectives.of(high)))
            };
            lowest = lowest.min(level);
            second = second.max(highest.min(level));
            highest = highest.max(level);
        }
        [
            wants_least.select(bottom, wants_second.select(second, highest)),
            wants_least.select(lowest, wants_second.select(highest, top)),
        ]
    }
}
