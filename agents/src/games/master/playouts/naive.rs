//! The choices of the `naive` agent in sixteen games of `master` at once, one game in each lane of a vector.
//!
//! The agent expects each rival to play its best food for an objective, such as "most fiber". That leaves a range of
//! log values that would win, and the agent goes by the chance that a food lies in that range.

use fearless_simd::{f32x16, prelude::*};

use super::game::MasterLanes;
use super::hand::{FoodLanes, ObjectiveLanes, Pick};
use crate::simple::naive::Cut;

impl<S: Simd> MasterLanes<'_, S> {
    /// The objective at which the hand's best food has the best chance.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn naive_objective(&self) -> Pick<S> {
        let mut scores = [self.all(-1.0); 3];
        for (score, &codes) in scores.iter_mut().zip(&self.offered[..self.face_up]) {
            let objectives = ObjectiveLanes::new(codes);
            let [a, b, c] = self.naive_chances(objectives, self.hands[self.turn.index()].centres(objectives));
            *score = a.max(b).max(c).max(0.0);
        }
        Pick::best(scores)
    }

    /// The food with the best chance now.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn naive_food(&self) -> Pick<S> {
        let objectives = ObjectiveLanes::new(self.objective);
        Pick::best(self.naive_chances(objectives, self.hands[self.turn.index()].centres(objectives)))
    }

    /// The pile whose top food has the best chance at any face-up objective.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn naive_pile(&self, [first, second]: &[FoodLanes<S>; 2]) -> Pick<S> {
        let mut scores = [self.all(0.0), self.all(0.0), self.all(-1.0)];
        for &codes in &self.offered[..self.face_up] {
            let objectives = ObjectiveLanes::new(codes);
            let guesses = [objectives.of(&first.centres), objectives.of(&second.centres)];
            for (score, chance) in scores.iter_mut().zip(self.naive_chances(objectives, guesses)) {
                *score = score.max(chance);
            }
        }
        Pick::best(scores)
    }

    /// The chance that foods with these guesses take the objectives.
    #[cfg_attr(optimised, inline(always))]
    fn naive_chances<const N: usize>(&self, objectives: ObjectiveLanes<S>, guesses: [f32x16<S>; N]) -> [f32x16<S>; N] {
        let range = self.winning_range(objectives);
        let mut chances = guesses;
        for (chance, guess) in chances.iter_mut().zip(guesses) {
            let [low, high] = Cut::at(range, guess);
            *chance = low.chance_up_to(high);
        }
        chances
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
