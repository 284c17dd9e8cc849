//! Rules of thumb for `master`: weigh the chance of each unseen food against the foods that the others hold.

mod any_size;
pub(super) mod chance;
mod odds;
pub(super) mod talk;

use fearless_simd::{Level, dispatch, prelude::*};
use salad_engine::master::{self, HAND, Master, OFFERED, Phase};
use salad_engine::{Move, View};

use self::odds::{NOW, chances};
use super::playouts;
use crate::heuristic::best;
use crate::{Agent, AgentError, Alone, Turn};

/// What a food's chance at a face-up objective is worth later, beside the same chance now.
pub(super) const LATER: f32 = 0.35;

/// A small share of a food's own chance settles a draw when neither food beats the hand.
pub(super) const OWN_SHARE: f32 = 0.1;

/// The heuristic for `master`.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(super) honesty: Option<f32>,
    pub(super) trust: Option<f32>,
    /// Whether hands have three foods and up to three objectives lie face up, so that all chances fit one register.
    fits_register: bool,
    /// The path that whole games take, if the lanes can play these rules.
    pub(super) lanes: Option<Level>,
}

impl Agent<Master> for Policy {
    fn decide(&mut self, turns: &[Turn<'_, Master>], moves: &mut [Move]) -> Result<(), AgentError> {
        dispatch!(Level::new(), simd => {
            for (turn, step) in turns.iter().zip(moves) {
                let view = turn.view();
                *step = match view.phase() {
                    Phase::Claim => master::claim(talk::claim(view, self.honesty, &mut turn.rng())),
                    phase if self.fits_register => Move::new(self.choose(simd, view, phase)),
                    _ => Move::new(any_size::choose(view, self.trust)),
                };
            }
        });
        Ok(())
    }

    fn play_alone(&mut self, alone: Alone<'_, '_, Master>) {
        if let Some(cpu) = self.lanes {
            playouts::play_games(cpu, alone.game, alone.tables);
        }
    }
}

impl Policy {
    pub(super) fn new(game: &Master) -> Self {
        let rules = game.rules();
        let fits_register = rules.offered <= OFFERED && rules.hand_size.iter().all(|&size| size == HAND);
        Self { honesty: None, trust: None, fits_register, lanes: playouts::can_play(game).then(Level::new) }
    }

    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, view: View<'_, Master>, phase: Phase) -> usize {
        let [a, b, c] = view.first_slots(view.seat());
        let foods = if phase == Phase::Draw {
            let [first, second] = view.tops();
            [a.or(c), b.or(c), Some(first), Some(second)]
        } else {
            [a, b, c, None]
        };
        let chances = chances::<S, true>(simd, view, view.offered(), &foods);
        let offered = &chances[..view.offered().len()];
        match view.round() {
            Some(round) => {
                let [a, b, c, _] = chances[NOW];
                let mut now = [a, b, c];
                talk::weigh_claim(view, round, self.trust, &mut now);
                play(now, offered, later(view))
            }
            None if phase == Phase::Draw => draw(offered),
            None => best(offered.iter().map(|&[a, b, c, _]| high(high(a, b), c))),
        }
    }
}

/// With the game at stake there is no later.
#[inline(always)]
fn later(view: View<'_, Master>) -> f32 {
    if view.score(view.seat()) + 1 >= view.game().rules().win_at as i32 { 0.0 } else { LATER }
}

/// The food with the best chance now, less what the hand loses at the face-up objectives without it.
#[inline(always)]
fn play(mut scores: [f32; HAND], offered: &[[f32; 4]], later: f32) -> usize {
    for &[a, b, c, _] in offered {
        for (score, kept) in scores.iter_mut().zip([high(b, c), high(a, c), high(a, b)]) {
            *score += later * kept;
        }
    }
    best(scores)
}

/// The pile whose top food adds most to the two foods held, at the face-up objectives.
#[inline(always)]
fn draw(offered: &[[f32; 4]]) -> usize {
    let mut gains = [0.0; 2];
    for &[a, b, first, second] in offered {
        for (gain, chance) in gains.iter_mut().zip([first, second]) {
            *gain += with_food(chance, high(a, b));
        }
    }
    best(gains)
}

/// A hand's chance at an objective once it has drawn a food.
#[inline(always)]
fn with_food(chance: f32, held: f32) -> f32 {
    high(chance, held) + OWN_SHARE * chance
}

/// `f32::max` without its care for NaN, which no chance is.
#[inline(always)]
fn high(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
