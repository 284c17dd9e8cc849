//! Describes the simple agents to the vector code, which plays many games at once and makes those agents' moves itself.

use std::any::Any;

use salad_engine::Game;

use super::simplified::Departures;

/// An agent that is `heuristic`, `naive` or `random`, perhaps with mistakes or simple rules.
pub struct Style<'a, G: Game> {
    pub(crate) chooser: Chooser<'a>,
    pub(crate) departures: Option<&'a Departures<G>>,
}

/// What chooses the moves that no mistake or simple rule imposes.
pub(crate) enum Chooser<'a> {
    Random,
    /// The newcomer of the food games, with its chance of following advice.
    Naive {
        trust: f32,
    },
    /// The game's own [`Policy`](crate::Playable::Policy).
    Heuristic(&'a mut dyn Any),
}

impl<'a, G: Game> Style<'a, G> {
    /// The style of an agent that chooses every move itself.
    pub(crate) fn of(chooser: Chooser<'a>) -> Self {
        Self { chooser, departures: None }
    }

    /// The heuristic, if that is what chooses. `P` is the type of the game's heuristic.
    pub(crate) fn policy<P: Any>(&self) -> Option<&P> {
        if let Chooser::Heuristic(policy) = &self.chooser { policy.downcast_ref() } else { None }
    }
}
