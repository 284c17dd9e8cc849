//! Compares moves on shared worlds, and drops those that are clearly behind.
//!
//! Most of a playout's luck lies in its world, so the difference between two moves in one world is far less noisy
//! than either value.

use salad_engine::{Move, Moves};

/// A move is dropped once it trails the leader by this many standard errors.
const BEHIND: f64 = 2.0;

/// Another move must beat the heuristic's by this many standard errors, or its lead is taken for noise.
const CONVINCING: f64 = 0.5;

/// Too few worlds give no standard error worth the name.
const FEWEST: u32 = 16;

#[derive(Debug, Default)]
pub(super) struct Race {
    /// The moves still in, with the heuristic's first for as long as it lasts.
    runners: Vec<Move>,
    usual: Move,
    worlds: u32,
    /// Each runner's place in the two tables below.
    places: Vec<usize>,
    sums: Vec<f64>,
    /// For each pair, the sum of the squares of their differences.
    squares: Vec<f64>,
}

impl Race {
    pub(super) fn start(&mut self, usual: Move, moves: Moves) {
        self.runners.clear();
        self.runners.extend([usual].into_iter().chain(moves.iter().filter(|&step| step != usual)));
        let count = self.runners.len();
        self.places.clear();
        self.places.extend(0..count);
        for (table, size) in [(&mut self.sums, count), (&mut self.squares, count * count)] {
            table.clear();
            table.resize(size, 0.0);
        }
        (self.usual, self.worlds) = (usual, 0);
    }

    pub(super) fn runners(&self) -> &[Move] {
        &self.runners
    }

    /// How many worlds the runners have been tried in.
    pub(super) fn worlds(&self) -> u32 {
        self.worlds
    }

    /// Takes a round of values, by runner and then world. Higher is better.
    pub(super) fn record(&mut self, values: &[f32]) {
        let count = values.len() / self.runners.len();
        for (runner, (own, &place)) in values.chunks(count).zip(&self.places).enumerate() {
            self.sums[place] += own.iter().map(|&value| f64::from(value)).sum::<f64>();
            for (others, &other) in values.chunks(count).zip(&self.places).take(runner) {
                let squares = own.iter().zip(others).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
                self.squares[place * self.sums.len() + other] += f64::from(squares);
            }
        }
        self.worlds += count as u32;

        let leader = self.places[self.leader()];
        for runner in (0..self.runners.len()).rev() {
            // A move that has matched the leader in every world goes too: there is nothing to learn from it.
            if self.worlds >= FEWEST && self.places[runner] != leader && self.leads(leader, self.places[runner], BEHIND)
            {
                self.runners.remove(runner);
                self.places.remove(runner);
            }
        }
    }

    pub(super) fn winner(&self) -> Move {
        let leader = self.leader();
        let unconvincing =
            self.runners[0] == self.usual && !self.leads(self.places[leader], self.places[0], CONVINCING);
        self.runners[if unconvincing { 0 } else { leader }]
    }

    /// The first runner with the best total.
    fn leader(&self) -> usize {
        let total = |runner: usize| self.sums[self.places[runner]];
        (1..self.places.len()).fold(0, |best, runner| if total(runner) > total(best) { runner } else { best })
    }

    /// Whether the move at place `a` is ahead of that at `b` by at least so many standard errors.
    fn leads(&self, a: usize, b: usize, errors: f64) -> bool {
        let (lead, worlds) = (self.sums[a] - self.sums[b], f64::from(self.worlds));
        let spread = (self.squares[a.max(b) * self.sums.len() + a.min(b)] - lead * lead / worlds).max(0.0);
        lead >= errors * spread.sqrt()
    }
}
