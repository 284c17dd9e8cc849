//! The `heuristic` agent of `master`, when it makes one move at a time.
//!
//! [`odds`] works out the chance that each food would take each objective, by the model in [`chance`]. [`scores`] turns
//! those chances into a score for each move. The vector [`playouts`] use the same model and the same scores.
//!
//! In each round, every seat plays one food for an *objective*, such as "most fiber", which is chosen from a few that
//! lie face up. Each seat then draws a food from one of two piles. With table talk, a seat first makes a *claim* about
//! which food its neighbour should play. A *playout* is a game played to its end, many at a time in vector registers.

pub(super) mod chance;
mod odds;
pub(super) mod scores;
pub(super) mod talk;

use fearless_simd::{Level, dispatch, prelude::*};
use salad_engine::master::{self, HAND, MAX_HAND, Master, OFFERED, Phase};
use salad_engine::{Move, View};

use self::odds::Odds;
use self::scores::{LATER, add_to_draws, add_to_plays, hand_chance, match_point};
use super::playouts::{self, Player};
use crate::simple::heuristic::best;
use crate::simple::style::{Chooser, Style};
use crate::{Agent, AgentError, Turn};

/// The heuristic for `master`.
#[derive(Clone, Debug)]
pub struct MasterPolicy {
    /// The chances of telling the truth and of believing a claim, where the user has fixed them.
    pub(super) honesty: Option<f32>,
    pub(super) trust: Option<f32>,
    /// Whether every hand has three foods, and at most three objectives lie face up.
    has_usual_sizes: bool,
    /// The CPU's instruction set for playing sixteen games at once, or `None` if the playouts cannot play these rules.
    pub(super) lanes: Option<Level>,
}

impl Agent<Master> for MasterPolicy {
    fn decide(&mut self, turns: &[Turn<'_, Master>], moves: &mut [Move]) -> Result<(), AgentError> {
        match self.has_usual_sizes {
            true => self.choose_all::<true>(turns, moves),
            false => self.choose_all::<false>(turns, moves),
        }
        Ok(())
    }

    fn style(&mut self) -> Option<Style<'_, Master>> {
        self.lanes.map(|_| Style::of(Chooser::Heuristic(self)))
    }
}

impl MasterPolicy {
    pub(super) fn new(game: &Master) -> Self {
        let rules = game.rules();
        let has_usual_sizes = rules.offered <= OFFERED && rules.hand_size.iter().all(|&size| size == HAND);
        Self { honesty: None, trust: None, has_usual_sizes, lanes: playouts::can_play(game).then(Level::new) }
    }

    /// This agent, as the vector playouts know it.
    pub(super) fn as_player(&self) -> Player {
        Player::Heuristic { honesty: self.honesty, trust: self.trust }
    }

    /// `USUAL` is `has_usual_sizes`. As a constant, it lets the compiler unroll the loops over foods and objectives.
    fn choose_all<const USUAL: bool>(&self, turns: &[Turn<'_, Master>], moves: &mut [Move]) {
        dispatch!(Level::new(), simd => {
            for (turn, step) in turns.iter().zip(moves) {
                let view = turn.view();
                *step = match view.phase() {
                    Phase::Claim => master::claim(talk::claim(view, self.honesty, &mut turn.rng())),
                    _ => Move::new(self.choose::<_, USUAL>(simd, view)),
                };
            }
        });
    }

    /// The slot of the objective to choose or of the food to play, or the pile to draw from.
    #[inline(always)]
    fn choose<S: Simd, const USUAL: bool>(&self, simd: S, view: View<'_, Master>) -> usize {
        let size = if USUAL { HAND } else { view.game().hand_size(view.seat()) };
        let mut odds = Odds::default();
        odds.work_out::<S, USUAL>(simd, view, size);
        let face_up = &odds.face_up[..view.offered().len()];
        if view.phase() == Phase::Draw {
            let mut scores = [0.0; 2];
            for chances in face_up {
                add_to_draws(&mut scores, &chances[..size - 1], [chances[size - 1], chances[size]]);
            }
            return best(scores);
        }
        let Some(round) = view.round() else {
            return best(face_up.iter().map(|chances| hand_chance(chances[0], &chances[1..size])));
        };
        let now = &mut odds.now[..size];
        talk::weigh_claim(view, round, self.trust, now);
        let later = if view.score(view.seat()) >= match_point(view.game()) { 0.0 } else { LATER };
        if USUAL {
            face_up.iter().for_each(|chances| add_to_plays(now, &chances[..size], later));
            return best(now.iter().copied());
        }
        // Here the sum is multiplied by `later`, whereas above each term is. The two ways round differently, and using
        // the other would change a few moves.
        let mut kept = [0.0; MAX_HAND];
        face_up.iter().for_each(|chances| add_to_plays(&mut kept[..size], &chances[..size], 1.0));
        // Laying more than three objectives face up does not make the game longer, so each then counts for less.
        let later = later * (OFFERED as f32 / face_up.len() as f32).min(1.0);
        best(now.iter().zip(kept).map(|(now, kept)| now + later * kept))
    }
}
