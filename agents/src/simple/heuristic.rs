//! The rule-based agent. It does no search, and is fast enough that a search can use it to play games out.

use salad_engine::Move;

use super::style::Style;
use crate::{Agent, AgentError, Episodes, Playable, Turn};

/// Plays by rules of thumb that it works out from the game's rules.
#[derive(Clone, Debug)]
pub struct Heuristic<G: Playable>(pub(crate) G::Policy);

impl<G: Playable> Heuristic<G> {
    /// A player for this game, and for no other rules.
    pub fn new(game: &G) -> Self {
        Self(game.policy())
    }
}

impl<G: Playable> Agent<G> for Heuristic<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.0.decide(turns, moves)
    }

    fn play_episodes(&mut self, episodes: Episodes<'_, '_, G>) {
        self.0.play_episodes(episodes);
    }

    fn style(&mut self) -> Option<Style<'_, G>> {
        self.0.style()
    }

    fn decides_in_step(&self) -> bool {
        self.0.decides_in_step()
    }
}

/// The position of the greatest score, or of the first of them in a tie.
#[inline(always)]
pub(crate) fn best(scores: impl IntoIterator<Item = f32>) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (index, score) in scores.into_iter().enumerate() {
        best = std::hint::select_unpredictable(score > best.1, (index, score), best);
    }
    best.0
}
