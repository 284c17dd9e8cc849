//! Rules of thumb for `master`: weigh the chance of each unseen food against the foods that the others hold.

mod odds;
mod talk;

use fearless_simd::{Level, dispatch, prelude::*};
use salad_engine::master::{HAND, Master, Objective, Phase};
use salad_engine::{Move, View};

use self::odds::Field;
use super::best;
use crate::{Agent, AgentError, Turn};

/// What a food's chance at a face-up objective is worth later, beside the same chance now.
const LATER: f32 = 0.35;

/// The heuristic for `master`.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub(super) honesty: Option<f32>,
    pub(super) trust: Option<f32>,
}

impl Agent<Master> for Policy {
    fn decide(&mut self, turns: &[Turn<'_, Master>], moves: &mut [Move]) -> Result<(), AgentError> {
        dispatch!(Level::new(), simd => {
            for (turn, step) in turns.iter().zip(moves) {
                let view = turn.view();
                *step = Move::new(match view.phase() {
                    Phase::Objective => objective(simd, view),
                    Phase::Claim => talk::claim(view, self.honesty, &mut turn.rng()),
                    Phase::Play => play(simd, view, self.trust),
                    _ => draw(simd, view),
                });
            }
        });
        Ok(())
    }
}

/// The objective at which the hand's best food has the best chance.
#[inline(always)]
fn objective<S: Simd>(simd: S, view: View<'_, Master>) -> usize {
    let mut scores = [-1.0_f32; 3];
    for (score, &objective) in scores.iter_mut().zip(view.offered()) {
        let field = Field::new(view, objective, None);
        for food in view.hand(view.seat()).into_iter().flatten() {
            *score = score.max(field.chance(simd, food));
        }
    }
    best(scores)
}

/// The food with the best chance now, less what the hand loses at the face-up objectives without it.
#[inline(always)]
fn play<S: Simd>(simd: S, view: View<'_, Master>, trust: Option<f32>) -> usize {
    let Some(round) = view.round() else { return 0 };
    let mut scores = chances(simd, view, &Field::new(view, round.objective(), Some(round)));
    talk::weigh_claim(view, round, trust, &mut scores);
    // With the game at stake there is no later.
    if view.score(view.seat()) + 1 < view.game().rules().win_at as i32 {
        for &objective in view.offered() {
            let later = chances(simd, view, &Field::new(view, objective, None));
            for (slot, score) in scores.iter_mut().enumerate() {
                *score += LATER * later[(slot + 1) % HAND].max(later[(slot + 2) % HAND]);
            }
        }
    }
    best(scores)
}

/// The pile whose top food adds most to the hand's chances at the face-up objectives.
#[inline(always)]
fn draw<S: Simd>(simd: S, view: View<'_, Master>) -> usize {
    let mut gains = [0.0; 2];
    for &objective in view.offered() {
        let (field, held) = best_held(simd, view, objective);
        for (gain, top) in gains.iter_mut().zip(view.tops()) {
            // The small share of the plain chance settles the choice when neither food beats the hand.
            let chance = field.chance(simd, top);
            *gain += chance.max(held) + 0.1 * chance;
        }
    }
    best(gains)
}

#[inline(always)]
fn best_held<S: Simd>(simd: S, view: View<'_, Master>, objective: Objective) -> (Field, f32) {
    let field = Field::new(view, objective, None);
    let held = chances(simd, view, &field).into_iter().fold(0.0, f32::max);
    (field, held)
}

/// By slot, the chance that the seat's food takes the objective.
#[inline(always)]
fn chances<S: Simd>(simd: S, view: View<'_, Master>, field: &Field) -> [f32; HAND] {
    let mut chances = [0.0; HAND];
    for (chance, food) in chances.iter_mut().zip(view.hand(view.seat())) {
        if let Some(food) = food {
            *chance = field.chance(simd, food);
        }
    }
    chances
}
