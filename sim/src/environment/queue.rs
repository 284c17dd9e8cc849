//! The games of a shard that wait for the opponent, by the point that they stand at.
//!
//! Points are served in order. So a game that has been moved on joins those that wait at its next point, and each
//! batch is several times what any one point began with.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use salad_agents::BATCH;

pub(super) const MAX_SHARD: usize = 1024;

/// Points beyond these share a list with earlier ones, which only makes batches less alike.
const POINTS: usize = 512;

const NONE: u16 = u16::MAX;

/// Games for the opponent to decide together.
pub(super) type Due = ArrayVec<u16, BATCH>;

/// A linked list for each point, so that nothing is allocated.
pub(super) struct Queue {
    first: [u16; POINTS],
    next: [u16; MAX_SHARD],
    point: usize,
    waiting: usize,
}

impl Queue {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { first: [NONE; POINTS], next: [NONE; MAX_SHARD], point: 0, waiting: 0 }
    }

    /// Adds a game if it `waits`, without a branch on that.
    #[inline(always)]
    pub(super) fn push(&mut self, game: usize, point: usize, waits: bool) {
        let first = &mut self.first[point % POINTS];
        self.next[game % MAX_SHARD] = *first;
        *first = select_unpredictable(waits, game as u16, *first);
        self.waiting += usize::from(waits);
    }

    /// Goes on to the next point, where the `staying` games now stand. If this point has more, they wait there.
    #[inline(always)]
    pub(super) fn move_on(&mut self, staying: &mut Due, in_step: bool) {
        if !in_step {
            return;
        }
        if self.first[self.point % POINTS] == NONE {
            self.point += 1;
        } else {
            staying.drain(..).for_each(|game| self.push(game.into(), self.point + 1, true));
        }
    }

    /// Adds games at this point, or if there are none at all, at the next that has any.
    #[inline(always)]
    pub(super) fn fill(&mut self, games: &mut Due) {
        while games.is_empty() && self.waiting > 0 && self.first[self.point % POINTS] == NONE {
            self.point += 1;
        }
        let first = &mut self.first[self.point % POINTS];
        while *first != NONE && games.try_push(*first).is_ok() {
            *first = self.next[usize::from(*first) % MAX_SHARD];
            self.waiting -= 1;
        }
    }
}
