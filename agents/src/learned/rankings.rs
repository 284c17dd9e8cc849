//! Remembers how a network ranked the actions at the start of a series of decisions that all have the same rows, so that
//! the later decisions of the series need no network.
//!
//! A ranking is found by all that the rows depend on. So a remembered move is always the move that the network would
//! make, and a ranking that has been forgotten only costs time.

use arrayvec::ArrayVec;
use salad_engine::{Move, View};

use super::features::Series;
use super::{Evaluation, Featurize};

/// No series has more actions than a deck has different cards.
const MOST_ACTIONS: usize = 52;

/// How many rankings a search looks through. Games usually come in the same order in each batch, and then the first fits.
const WINDOW: usize = 64;

#[derive(Clone)]
struct Ranking {
    key: [u64; 6],
    /// The index in its batch of the turn that will need the ranking again.
    turn: usize,
    /// The actions, best first.
    actions: ArrayVec<u8, MOST_ACTIONS>,
}

/// The rankings of the series that were under way in the last batch of turns, and of those that go on after this batch.
#[derive(Default)]
pub(super) struct Rankings {
    earlier: Vec<Ranking>,
    current: Vec<Ranking>,
    /// Where the next search starts, in `earlier` and in `current`.
    recalled: usize,
    learned: usize,
}

impl Rankings {
    pub(super) fn begin_batch(&mut self) {
        std::mem::swap(&mut self.earlier, &mut self.current);
        self.current.clear();
        (self.recalled, self.learned) = (0, 0);
    }

    /// The best legal move for the batch's turn at this index, if its series has been ranked. If the turn starts a
    /// series, a place is kept for the ranking that [`learn`](Self::learn) will be given.
    pub(super) fn recall<G: Featurize>(&mut self, view: View<'_, G>, series: Series, turn: usize) -> Option<Move> {
        let mut ranking = Ranking { key: series.key, turn, actions: ArrayVec::new() };
        if !series.is_first {
            let mut earlier = self.earlier[self.recalled..].iter().take(WINDOW);
            self.recalled += 1 + earlier.position(|ranking| ranking.key == series.key)?;
            ranking.actions = self.earlier[self.recalled - 1].actions.clone();
        }
        let best = ranking.actions.iter().find_map(|&action| G::move_of(view, action.into()));
        if !series.is_last {
            self.current.push(ranking);
        }
        best
    }

    /// Keeps the network's ranking for the turn at this index, if the turn starts a series. Turns must come in order.
    pub(super) fn learn(&mut self, turn: usize, evaluation: &Evaluation<'_>) {
        self.learned += self.current[self.learned..].iter().take_while(|ranking| ranking.turn < turn).count();
        let ranking = self.current.get_mut(self.learned).filter(|ranking| ranking.turn == turn);
        let Some(ranking) = ranking.filter(|_| !evaluation.repeats) else { return };
        let scores = evaluation.scores;
        let mut ranked = [None; MOST_ACTIONS];
        for (row, (&score, &action)) in scores.iter().zip(evaluation.actions).enumerate() {
            // Among equal scores the first row comes first, as in `Evaluation::best`.
            let is_ahead = |&(other, &theirs): &(usize, &f32)| (theirs > score) | ((theirs == score) & (other < row));
            ranked[scores.iter().enumerate().filter(is_ahead).count()] = action;
        }
        ranking.actions.extend(ranked[..scores.len()].iter().flatten().copied());
    }
}
