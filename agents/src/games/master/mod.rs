//! What the agents know about `master`: its rules of thumb, the `naive` agent that imitates a newcomer, fast ways to
//! play games to their end, and the inputs of its networks.

mod features;
mod heuristic;
mod naive;
mod playouts;
mod search;

use salad_engine::food::Names;
use salad_engine::master::{Master, State};

use self::heuristic::MasterPolicy;
use crate::{Heuristic, Playable, Sight, Turn};

impl Playable for Master {
    type Policy = MasterPolicy;

    fn policy(&self) -> MasterPolicy {
        MasterPolicy::new(self)
    }
}

impl Heuristic<Master> {
    /// Sets the chance of telling the truth in table talk. By default that depends on who is ahead.
    pub fn honesty(mut self, chance: f32) -> Self {
        self.0.honesty = Some(chance);
        self
    }

    /// Sets the chance that the agent expects a claim to be true. By default that depends on the speaker's record.
    pub fn trust(mut self, chance: f32) -> Self {
        self.0.trust = Some(chance.clamp(0.0, 1.0));
        self
    }
}

impl Turn<'_, Master> {
    /// The foods' names. Needs [`Sight::Names`].
    pub fn names(&self) -> Option<Names> {
        self.state_for(Sight::Names).map(State::names)
    }
}
