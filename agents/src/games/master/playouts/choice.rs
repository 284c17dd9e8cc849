//! The heuristic's choices in sixteen games at once, one game in each lane of a vector.
//!
//! This file works out each food's chance of winning an objective of `master`, such as "most fiber", and
//! `heuristic::scores` turns the chances into a score for each move. An objective's `code` is its `Objective::index`,
//! and a food's `centre` is the log value that its holder believes it has.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use salad_engine::master::HAND;

use super::game::MasterLanes;
use super::hand::{FoodLanes, ObjectiveLanes, Pick};
use crate::games::master::heuristic::chance::{Belief, RankChances};
use crate::games::master::heuristic::scores::{LATER, add_to_draws, add_to_plays, hand_chance, match_point};
use crate::games::master::heuristic::talk::chance_once_named;

impl<S: Simd> MasterLanes<'_, S> {
    /// The objective at which the hand's best food has the best chance.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn choose_objective(&self) -> Pick<S> {
        let mut scores = [self.all(-1.0); 3];
        for (score, &codes) in scores.iter_mut().zip(&self.offered[..self.face_up]) {
            let [a, b, c] = self.chances_of_hand(codes, false);
            *score = hand_chance(a, &[b, c]);
        }
        Pick::best(scores)
    }

    /// The food with the best chance now, less what the hand loses at the face-up objectives without it. With table
    /// talk, `advice` has the lanes in which each slot was named, and the chance that the claim is true.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn choose_food(&self, advice: Option<([mask32x16<S>; HAND], f32x16<S>)>) -> Pick<S> {
        let at_stake = self.hands[self.turn.index()].score.simd_ge(match_point(self.game));
        let later = at_stake.select(self.all(0.0), self.all(LATER));
        let mut scores = self.chances_of_hand(self.objective, true);
        if let Some((named, trust)) = advice {
            let sigma = ObjectiveLanes::new(self.objective).of(&self.hands[self.turn.index()].sigmas);
            let chance = chance_once_named(Pick { one: named[1], two: named[2] }.among(scores), trust, sigma, HAND);
            for (score, named) in scores.iter_mut().zip(named) {
                *score = named.select(chance, *score);
            }
        }
        for &codes in &self.offered[..self.face_up] {
            add_to_plays(&mut scores, &self.chances_of_hand(codes, false), later);
        }
        Pick::best(scores)
    }

    /// The pile whose top food adds most to the two foods held, at the face-up objectives.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn choose_pile(&self, [first, second]: &[FoodLanes<S>; 2]) -> Pick<S> {
        let own = &self.hands[self.turn.index()];
        let mut gains = [self.all(0.0); 2];
        for &codes in &self.offered[..self.face_up] {
            let objectives = ObjectiveLanes::new(codes);
            let held = own.kept(own.centres(objectives));
            let centres = [held[0], held[1], objectives.of(&first.centres), objectives.of(&second.centres)];
            let [a, b, first, second] = self.chances(objectives, centres, false);
            add_to_draws(&mut gains, &[a, b], [first, second]);
        }
        Pick::best([gains[0], gains[1], self.all(-1.0)])
    }

    /// The chance of each food in the mover's hand at these objectives.
    #[cfg_attr(optimised, inline(always))]
    fn chances_of_hand(&self, codes: i32x16<S>, now: bool) -> [f32x16<S>; HAND] {
        let objectives = ObjectiveLanes::new(codes);
        self.chances(objectives, self.hands[self.turn.index()].centres(objectives), now)
    }

    /// The chance that foods with these centres take the objectives. `now` says that they are the objectives being
    /// played for, so a seat that has played shows that food and no other.
    #[cfg_attr(optimised, inline(always))]
    fn chances<const N: usize>(
        &self,
        objectives: ObjectiveLanes<S>,
        centres: [f32x16<S>; N],
        now: bool,
    ) -> [f32x16<S>; N] {
        let players = self.hands.len();
        let [a, b, c, d] = &self.hands[self.turn.index()].shrinkage;
        let doubt = objectives.of(&[a.doubt, b.doubt, c.doubt, d.doubt]);
        let finds = objectives.finds();
        let mut ranks = [RankChances::new(doubt.simd); N];
        let mut seat = self.turn;
        for _ in 1..players {
            seat = seat.left(players);
            let hand = &self.hands[seat.index()];
            let [high, middle, low] = &hand.range;
            let rival = match hand.played {
                Some(level) if now => Belief::of_played(level),
                _ => Belief::of_hand([objectives.of(high), objectives.of(middle), objectives.of(low)], &finds),
            };
            for (rank, centre) in ranks.iter_mut().zip(centres) {
                rank.meet(Belief { centre, doubt }, rival, objectives.sign());
            }
        }
        let mut chances = centres;
        for (chance, rank) in chances.iter_mut().zip(ranks) {
            *chance = rank.chance(objectives.wants_second());
        }
        chances
    }
}
