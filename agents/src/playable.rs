//! The games that the built-in agents know.

use salad_engine::master::Master;
use salad_engine::solo::Solo;
use salad_engine::tricks::Tricks;

use crate::Agent;
use crate::heuristic::{master, solo, tricks};
use crate::learned::Readable;
use crate::search::Searchable;

/// A game that the built-in agents can play: any of the three. Use it as a bound; its items are not stable.
pub trait Playable: Searchable + Readable {
    #[doc(hidden)]
    type Policy: Agent<Self> + Clone + std::fmt::Debug + 'static;

    #[doc(hidden)]
    fn policy(&self) -> Self::Policy;
}

impl Playable for Tricks {
    type Policy = tricks::Policy;

    fn policy(&self) -> tricks::Policy {
        tricks::Policy::new(self, &tricks::Weights::TUNED)
    }
}

impl Playable for Master {
    type Policy = master::Policy;

    fn policy(&self) -> master::Policy {
        master::Policy::default()
    }
}

impl Playable for Solo {
    type Policy = solo::Policy;

    fn policy(&self) -> solo::Policy {
        solo::Policy::default()
    }
}
