//! The rule-based agent: no search, and fast enough to finish a search's playouts.

pub(crate) mod master;
pub(crate) mod solo;
pub(crate) mod tricks;

use salad_engine::Move;
use salad_engine::master::Master;

use crate::{Agent, AgentError, Alone, Playable, Turn};

/// Plays by rules of thumb that it works out from the game's rules.
#[derive(Clone, Debug)]
pub struct Heuristic<G: Playable>(G::Policy);

impl<G: Playable> Heuristic<G> {
    /// Rises whenever the agent would play differently.
    #[doc(hidden)]
    pub const VERSION: u32 = 1;

    /// A player for this game, and for no other rules.
    pub fn new(game: &G) -> Self {
        Self(game.policy())
    }
}

impl Heuristic<Master> {
    /// Sets the chance of telling the truth in table talk. By default that depends on who is ahead.
    pub fn honesty(mut self, chance: f32) -> Self {
        self.0.honesty = Some(chance);
        self
    }

    /// Sets the chance that it gives a claim of being true. By default that depends on the speaker's record.
    pub fn trust(mut self, chance: f32) -> Self {
        self.0.trust = Some(chance.clamp(0.0, 1.0));
        self
    }
}

impl<G: Playable> Agent<G> for Heuristic<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        self.0.decide(turns, moves)
    }

    fn play_alone(&mut self, alone: Alone<'_, '_, G>) {
        self.0.play_alone(alone);
    }

    fn decides_in_step(&self) -> bool {
        self.0.decides_in_step()
    }
}

/// The place of the first greatest score.
#[inline(always)]
pub(crate) fn best(scores: impl IntoIterator<Item = f32>) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (index, score) in scores.into_iter().enumerate() {
        best = std::hint::select_unpredictable(score > best.1, (index, score), best);
    }
    best.0
}
