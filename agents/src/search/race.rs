//! Compares moves in the same worlds (guesses at the hidden state), and drops the moves that are clearly behind. The
//! **usual** move is the one that the heuristic, or a network, would make without a search.
//!
//! Most of the luck in an ending comes from its world. So the difference between two moves in one world is far less
//! noisy than the value of either move.

use salad_engine::{Move, Moves};

/// A move is dropped once it trails the leader by this many standard errors. The usual move may trail by more.
const BEHIND: f64 = 2.0;
const USUAL_BEHIND: f64 = 3.0;

/// No move is dropped before this many worlds, since fewer give no reliable standard error.
const FEWEST: u32 = 16;

/// How far the usual move is trusted, in standard errors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trust {
    /// Another move must beat the usual move by this much, or its lead is taken for noise.
    pub(crate) convincing: f64,
    /// Another move is dropped once it trails the usual move by this much.
    pub(crate) hopeless: f64,
}

#[derive(Debug, Default)]
pub(super) struct Race {
    /// The moves that have not been dropped. The usual move is first, until it is dropped.
    candidates: Vec<Move>,
    usual: Move,
    trust: Trust,
    /// No move is dropped before this many worlds.
    patience: u32,
    worlds: u32,
    /// Each candidate's original position, which indexes `sums` and `squares`.
    places: Vec<usize>,
    /// For each move, the sum of its values.
    sums: Vec<f64>,
    /// For each pair of moves, the sum over the worlds of the squared difference between their values.
    squares: Vec<f64>,
}

impl Race {
    pub(super) fn start(&mut self, usual: Move, moves: Moves, trust: Trust, patience: u32) {
        self.candidates.clear();
        self.candidates.extend([usual].into_iter().chain(moves.iter().filter(|&step| step != usual)));
        let count = self.candidates.len();
        self.places.clear();
        self.places.extend(0..count);
        for (table, size) in [(&mut self.sums, count), (&mut self.squares, count * count)] {
            table.clear();
            table.resize(size, 0.0);
        }
        self.usual = usual;
        self.trust = trust;
        self.patience = patience.max(FEWEST);
        self.worlds = 0;
    }

    pub(super) fn candidates(&self) -> &[Move] {
        &self.candidates
    }

    /// How many worlds the candidates have been tried in.
    pub(super) fn worlds(&self) -> u32 {
        self.worlds
    }

    /// Adds each candidate's values in some more worlds, and drops the candidates that are now clearly behind. All the
    /// values of the first candidate come first. Higher is better.
    pub(super) fn record(&mut self, values: &[f32]) {
        let count = values.len() / self.candidates.len();
        for (candidate, (own, &place)) in values.chunks(count).zip(&self.places).enumerate() {
            self.sums[place] += own.iter().map(|&value| f64::from(value)).sum::<f64>();
            for (others, &other) in values.chunks(count).zip(&self.places).take(candidate) {
                let squares = own.iter().zip(others).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
                self.squares[place * self.sums.len() + other] += f64::from(squares);
            }
        }
        self.worlds += count as u32;

        if self.worlds < self.patience {
            return;
        }
        let leader = self.places[self.leader()];
        let usual = self.candidates[0] == self.usual;
        for candidate in (0..self.candidates.len()).rev() {
            // A move that has tied with the leader in every world is dropped too, since more worlds would tell nothing
            // new.
            let place = self.places[candidate];
            let hopeless = usual && place != 0 && self.leads(0, place, self.trust.hopeless);
            if place != leader
                && (hopeless || self.leads(leader, place, if place == 0 { USUAL_BEHIND } else { BEHIND }))
            {
                self.candidates.remove(candidate);
                self.places.remove(candidate);
            }
        }
    }

    pub(super) fn winner(&self) -> Move {
        let leader = self.leader();
        let unconvincing =
            self.candidates[0] == self.usual && !self.leads(self.places[leader], self.places[0], self.trust.convincing);
        self.candidates[if unconvincing { 0 } else { leader }]
    }

    /// The first candidate with the best total.
    fn leader(&self) -> usize {
        let total = |candidate: usize| self.sums[self.places[candidate]];
        (1..self.places.len()).fold(0, |best, candidate| if total(candidate) > total(best) { candidate } else { best })
    }

    /// Whether the move at position `a` is ahead of the move at position `b` by at least so many standard errors.
    fn leads(&self, a: usize, b: usize, errors: f64) -> bool {
        let lead = self.sums[a] - self.sums[b];
        let worlds = f64::from(self.worlds);
        let spread = (self.squares[a.max(b) * self.sums.len() + a.min(b)] - lead * lead / worlds).max(0.0);
        lead >= errors * spread.sqrt()
    }
}
