//! The games that the built-in agents know.

use crate::Agent;
use crate::learned::Featurize;
use crate::search::Searchable;

/// A game that the built-in agents can play: any that the engine has. Use it as a bound; its items are not stable.
pub trait Playable: Searchable + Featurize {
    /// The game's rules of thumb, which [`Heuristic`](crate::Heuristic) plays.
    #[doc(hidden)]
    type Policy: Agent<Self> + Clone + std::fmt::Debug + 'static;

    #[doc(hidden)]
    fn policy(&self) -> Self::Policy;
}
