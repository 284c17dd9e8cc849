//! Chooses the decisions to learn from.
//!
//! Most moves teach next to nothing: either the policy was already sure of the move, or things went just as expected.
//! So each decision is kept with a probability that grows with how far it would move the policy. A kept decision counts
//! for those like it that were skipped, which leaves the gradient unbiased.

use salad::engine::Rng;
use salad::internal::Method;

use crate::samples::{ChosenMove, Samples};

/// Every decision has at least this probability of being kept, since the critic has to learn from all kinds.
const LEAST_CHANCE: f32 = 0.08;

/// A move that the policy was sure of counts as if the policy had doubted it this much.
const LEAST_DOUBT: f32 = 0.1;

/// One decision to learn from.
#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    pub(crate) samples: &'a Samples,
    /// The moves that were made from the decision's rows. There is at least one.
    pub(crate) choices: &'a [ChosenMove],
    /// How many decisions this one stands for.
    pub(crate) weight: f32,
}

/// Draws the lessons, in a random order. A search's samples cost far more to make than to learn from, so all are kept.
pub(crate) fn draw<'a>(samples: &[&'a Samples], method: Method, rng: &mut Rng) -> Vec<Lesson<'a>> {
    let pull = |choice: &ChosenMove| choice.advantage.abs() * (1.0 - libm::expf(choice.log_chance) + LEAST_DOUBT);
    let mut lessons = Vec::new();
    for &samples in samples {
        for choices in samples.choices.chunk_by(|one, other| one.decision == other.decision) {
            let chance = match method {
                Method::Search => 1.0,
                Method::Ppo => (LEAST_CHANCE + choices.iter().map(pull).sum::<f32>()).min(1.0),
            };
            if rng.unit() < f64::from(chance) {
                lessons.push(Lesson { samples, choices, weight: 1.0 / chance });
            }
        }
    }
    rng.shuffle(&mut lessons);
    lessons
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dull_decisions_are_mostly_skipped_and_those_kept_count_for_them() {
        let choice = |decision: usize| {
            let advantage = if decision.is_multiple_of(2) { 0.0 } else { 3.0 };
            ChosenMove { decision, advantage, log_chance: -1.0, ..ChosenMove::default() }
        };
        let samples = Samples { choices: (0..40_000).map(choice).collect(), ..Samples::default() };
        let lessons = draw(&[&samples], Method::Ppo, &mut Rng::new(1));
        let (dull, telling): (Vec<Lesson<'_>>, Vec<Lesson<'_>>) =
            lessons.into_iter().partition(|lesson| lesson.choices[0].advantage == 0.0);
        let weight: f32 = dull.iter().map(|lesson| lesson.weight).sum();
        assert!(telling.len() == 20_000 && dull.len() < 2000 && (weight - 20_000.0).abs() < 1500.0, "{weight}");
    }
}
