//! What the agents need to play `tricks`: the heuristic, its fast playouts, the search's view of the game, and the
//! features that a learned model reads.

pub(crate) mod features;
pub(crate) mod heuristic;
pub(crate) mod playouts;
mod search;
mod suits;
mod utility;

use salad_engine::tricks::Tricks;

use self::heuristic::{Policy, Weights};
use crate::Playable;

impl Playable for Tricks {
    type Policy = Policy;

    fn policy(&self) -> Policy {
        Policy::new(self, Weights::tuned())
    }
}
