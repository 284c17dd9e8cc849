//! The search tree of `ismcts`. It learns what the seat should do on its later turns, given only what it will have seen
//! by then.
//!
//! A node is one of the seat's own turns, and is identified by the seat's moves and observations on the way there. An
//! edge is a move at a node. A **descent** follows one world (a guess at the hidden state) down the tree. The other
//! seats play by the heuristic from their own views, so no node can learn what a world hides.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};
use salad_engine::{Move, Moves, View};

use super::playouts::{Playouts, ROUND, after};
use crate::{AgentError, Playable};

/// A node follows the heuristic until it has had this many visits, since fewer visits cannot tell its moves apart.
const MIN_VISITS: u32 = 12;

/// The weight of exploration, in standard deviations of the node's values.
const EXPLORATION: f32 = 1.0;

/// The heuristic's move gets this share of the exploration at a node, and the other moves share the rest.
const TRUST: f32 = 0.75;

pub(super) struct Tree<G: Playable> {
    index: FxHashMap<(u64, Moves), usize>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    states: Vec<G::State>,
    /// Each step that the current descents have taken, as the numbers of the descent, the node and the edge.
    steps: Vec<(usize, usize, usize)>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    /// The node's range in `Tree::edges`. The heuristic's move comes first.
    edges: Range<usize>,
    visits: u32,
    sum: f64,
    squares: f64,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    step: Move,
    /// How many descents have taken this edge, and how many of them have come back with a value.
    taken: u32,
    visits: u32,
    sum: f64,
}

impl<G: Playable> Default for Tree<G> {
    fn default() -> Self {
        Self {
            index: FxHashMap::default(),
            nodes: Vec::new(),
            edges: Vec::new(),
            states: Vec::new(),
            steps: Vec::new(),
        }
    }
}

impl<G: Playable> Tree<G> {
    pub(super) fn clear(&mut self) {
        self.index.clear();
        self.nodes.clear();
        self.edges.clear();
    }

    /// Makes one descent for each move in each world, and plays it to its end. In `values`, all the worlds of the first
    /// move come first.
    pub(super) fn explore(
        &mut self,
        playouts: &mut Playouts<G>,
        root: View<'_, G>,
        worlds: &[G::State],
        moves: &[Move],
        values: &mut [f32],
    ) -> Result<(), AgentError> {
        for (&step, values) in moves.iter().zip(values.chunks_mut(worlds.len())) {
            after(root.game(), worlds, step, &mut self.states);
            self.descend(playouts, root, step)?;
            playouts.finish(root, worlds, &self.states, &[None], values)?;
            for (descent, node, edge) in self.steps.drain(..) {
                let value = f64::from(values[descent]);
                let node = &mut self.nodes[node];
                let edge = &mut self.edges[edge];
                node.visits += 1;
                node.sum += value;
                node.squares += value * value;
                edge.visits += 1;
                edge.sum += value;
            }
        }
        Ok(())
    }

    /// Moves all the worlds on in step until each has left the tree, so that vector code can then finish them together.
    fn descend(&mut self, playouts: &mut Playouts<G>, root: View<'_, G>, first: Move) -> Result<(), AgentError> {
        let game = root.game();
        // For each descent still in the tree, the key of its last node and move.
        let mut trails = [Some(first.index() as u64); ROUND];
        while self.states.iter().zip(trails).any(|(state, trail)| trail.is_some() && game.turn(state).is_some()) {
            for (descent, advice) in playouts.advise(game, &self.states)?.into_iter().enumerate() {
                let Some(mut step) = advice else { continue };
                let view = game.view(&self.states[descent], root.seat());
                if let Some(trail) = trails[descent].filter(|_| view.legal().len() > 1) {
                    let mut digest = FxHasher::default();
                    (trail, step).hash(&mut digest);
                    G::observe(view, &mut digest);
                    // The legal moves are part of the key, so even a collision of hashes cannot lead to an illegal
                    // move.
                    let key = (digest.finish(), view.legal());
                    let node = match self.index.get(&key) {
                        Some(&node) => node,
                        None => self.add(key, step, G::distinct_moves(view, step)),
                    };
                    let edge = self.select(node);
                    self.edges[edge].taken += 1;
                    self.steps.push((descent, node, edge));
                    step = self.edges[edge].step;
                    step.hash(&mut digest);
                    trails[descent] = (self.nodes[node].visits >= MIN_VISITS).then(|| digest.finish());
                }
                game.play_unchecked(&mut self.states[descent], step);
            }
        }
        Ok(())
    }

    fn add(&mut self, key: (u64, Moves), usual: Move, moves: Moves) -> usize {
        let start = self.edges.len();
        let others = moves.iter().filter(|&step| step != usual);
        self.edges.extend([usual].into_iter().chain(others).map(|step| Edge { step, taken: 0, visits: 0, sum: 0.0 }));
        self.nodes.push(Node { edges: start..self.edges.len(), ..Node::default() });
        self.index.insert(key, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    /// Picks a node's edge by an upper confidence bound that favours the heuristic's move. Each edge's mean is pulled
    /// towards the node's mean, so that one lucky ending does not mislead the search.
    fn select(&self, node: usize) -> usize {
        let Node { ref edges, visits, sum, squares } = self.nodes[node];
        if visits < MIN_VISITS {
            return edges.start;
        }
        let mean = sum / f64::from(visits);
        let reach = f64::from(EXPLORATION) * ((squares - sum * mean).max(0.0)).sqrt();
        let bounds = self.edges[edges.clone()].iter().enumerate().map(|(index, edge)| {
            let prior = if index == 0 { TRUST } else { (1.0 - TRUST) / (edges.len() - 1) as f32 };
            let gain = (edge.sum - mean * f64::from(edge.visits)) / f64::from(edge.visits + MIN_VISITS / 2);
            (gain + reach * f64::from(prior) / f64::from(edge.taken + MIN_VISITS / 2)) as f32
        });
        edges.start + crate::simple::heuristic::best(bounds)
    }
}
