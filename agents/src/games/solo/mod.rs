//! What the agents know about `solo`: its rules of thumb, the `naive` agent that imitates a newcomer, fast ways to play
//! games to their end, and the inputs of its networks.

mod control_variate;
mod features;
mod formulas;
mod heuristic;
mod naive;
mod playouts;
mod search;

use salad_engine::food::Names;
use salad_engine::solo::{Solo, State};

use self::heuristic::SoloPolicy;
use crate::{Playable, Sight, Turn};

impl Playable for Solo {
    type Policy = SoloPolicy;

    fn policy(&self) -> SoloPolicy {
        SoloPolicy::default()
    }
}

impl Turn<'_, Solo> {
    /// The foods' names. Needs [`Sight::Names`].
    pub fn names(&self) -> Option<Names> {
        self.state_for(Sight::Names).map(State::names)
    }
}
