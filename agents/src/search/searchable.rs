//! What a search needs to know about each game.

use std::hash::Hasher;

use salad_engine::{Game, Move, Moves, View};

use super::{Goal, Playouts, Trust};
use crate::Playable;

/// The search's side of [`Playable`].
#[doc(hidden)]
pub trait Searchable: Game {
    /// The default budgets.
    const USUAL_WORLDS: u32;
    const USUAL_ITERATIONS: u32;

    /// The food heuristics are rough, and a small lead over them is worth taking.
    const TRUST: Trust = Trust { convincing: 0.5, hopeless: 2.0 };

    /// What [`value`](Self::value) needs to know of the goal.
    type Utility: Default + Send;

    fn utility(&self, _: Goal) -> Self::Utility {
        Self::Utility::default()
    }

    /// The legal moves, less those that another of them stands for. `usual` is always among them.
    fn distinct_moves(view: View<'_, Self>, _usual: Move) -> Moves {
        view.legal()
    }

    /// A true state, cut off where a sampled world would end.
    fn horizon(state: Self::State) -> Self::State {
        state
    }

    /// What a finished world is worth to the seat that searches from `root`. Higher is better.
    fn value(root: View<'_, Self>, utility: &Self::Utility, end: &Self::State) -> f32;

    /// What the game keeps between the playouts of one decision.
    type Scratch: Default + Send;

    /// Readies the scratch space for a new decision.
    fn reset(_: &mut Self::Scratch) {}

    /// A control variate: the part of a playout's value that is known to average zero over sampled worlds.
    fn luck(_: &mut Playouts<Self>, _: &Self, _start: &Self::State, _end: &Self::State) -> f32
    where
        Self: Playable,
    {
        0.0
    }

    /// Feeds `digest` the part of a view that tells a tree's nodes apart.
    fn observe(view: View<'_, Self>, digest: &mut impl Hasher);

    /// A faster way to do [`Playouts::finish`], where the game has one. Returns whether it did.
    fn finish_quickly(
        _: &mut Playouts<Self>,
        _root: View<'_, Self>,
        _worlds: &[Self::State],
        _openings: &[Option<Move>],
        _values: &mut [f32],
    ) -> bool
    where
        Self: Playable,
    {
        false
    }
}
