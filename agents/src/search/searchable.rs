//! What a search needs to know about each game. A search plays many **worlds**, which are guesses at the hidden state,
//! to their ends. Each such ending is a **playout**.

use std::hash::Hasher;

use salad_engine::{Game, Move, Moves, View};

use super::{Goal, Playouts, Trust};
use crate::Playable;

/// The part of [`Playable`] that a search needs.
pub trait Searchable: Game {
    /// The default budgets of the flat search and of the tree search.
    const USUAL_WORLDS: u32;
    const USUAL_ITERATIONS: u32;

    /// How much evidence overrules the heuristic. This default is for the food games, whose heuristics are rough, so
    /// that even a small lead over them is worth taking.
    const TRUST: Trust = Trust { convincing: 0.5, hopeless: 2.0 };

    /// What [`value`](Self::value) needs to know of the goal.
    type Utility: Default + Send;

    fn utility(&self, _: Goal) -> Self::Utility {
        Self::Utility::default()
    }

    /// The legal moves, keeping only one of each set of equivalent moves. `usual`, the move that the seat would make
    /// without a search, is always kept.
    fn distinct_moves(view: View<'_, Self>, _usual: Move) -> Moves {
        view.legal()
    }

    /// A true state, cut off where a sampled world would end.
    fn horizon(state: Self::State) -> Self::State {
        state
    }

    /// What a finished world is worth to the searching seat, whose view at the real decision is `root`. Higher is
    /// better.
    fn value(root: View<'_, Self>, utility: &Self::Utility, end: &Self::State) -> f32;

    /// What the game keeps between the playouts of one decision.
    type Scratch: Default + Send;

    /// Readies the scratch space and the utility for a new decision, of the seat whose view is `root`.
    fn start_decision(_: &mut Playouts<Self>, _root: View<'_, Self>)
    where
        Self: Playable,
    {
    }

    /// The part of a playout's value that is pure luck, and known to average zero over sampled worlds. Subtracting it
    /// (a control variate) makes the search's values less noisy.
    fn luck(_: &mut Playouts<Self>, _: &Self, _start: &Self::State, _end: &Self::State) -> f32
    where
        Self: Playable,
    {
        0.0
    }

    /// Hashes the part of a view that tells one node of the search tree from another.
    fn observe(view: View<'_, Self>, digest: &mut impl Hasher);

    /// Does the work of [`Playouts::finish`] in a faster way, if the game has one. Returns whether it did the work.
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
