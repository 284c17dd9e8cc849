//! What the agents know about `solo`: its heuristic, its newcomer, its fast playouts and its features for networks.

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
