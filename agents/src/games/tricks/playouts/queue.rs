//! The games of a reinforcement-learning environment that wait for the opponent to move, sorted by their point.
//!
//! A game's **point** is a number for its hand and for how many cards have been passed or played in it. Games at the same
//! point can be played together in vector registers. The **caller** is the learner, which has one seat in each game.

use std::hint::select_unpredictable;

use salad_engine::internal::prefetch;
use salad_engine::tricks::{State, Tricks};
use salad_engine::{Game, MAX_PLAYERS};

use super::group_of;
use crate::agent::Opposed;

const NONE: u16 = u16::MAX;

/// A linked list of games for each point, so that a step of the environment allocates nothing. It is empty between
/// steps.
#[derive(Clone, Debug)]
pub(crate) struct WaitingGames {
    /// For each point, the index of the first game in its list, or [`NONE`]. Each game holds the index of the next.
    first: Vec<u16>,
    /// The point at which a hand starts, by the number that [`group_of`] gives the hand.
    starts: Vec<usize>,
    /// No game waits at an earlier point.
    earliest: usize,
    waiting: usize,
}

impl WaitingGames {
    pub(crate) fn new(game: &Tricks) -> Self {
        let mut starts = vec![None; game.contracts().count() * MAX_PLAYERS];
        let mut points = 0;
        for hand in game.every_hand().iter().filter(|hand| hand.declarations().is_empty()) {
            if starts[group_of(hand)].is_none() {
                starts[group_of(hand)] = Some(points);
                points += game.players() * (hand.slough() + game.hand_size());
            }
        }
        let starts = starts.into_iter().map(Option::unwrap_or_default).collect();
        Self { first: vec![NONE; points], starts, earliest: points, waiting: 0 }
    }

    /// Adds a game unless it is over, a declaration is due or the caller must decide. The CPU could not predict a branch
    /// on that, so there is none.
    #[inline(always)]
    pub(super) fn offer(&mut self, game: &Tricks, index: usize, episode: &mut Opposed<'_, State>) {
        let turn = game.turn(episode.state);
        let is_forced = game.legal(episode.state).forced().is_some() & episode.begun;
        let view = game.view(episode.state, episode.own);
        let waits = turn.is_some() & !view.phase().is_declaring() & ((turn != Some(episode.own)) | is_forced);
        let point = self.starts[group_of(view.this_hand())] + episode.state.decisions_in_hand();
        let first = &mut self.first[point];
        episode.next = *first;
        *first = select_unpredictable(waits, index as u16, *first);
        self.earliest = self.earliest.min(point);
        self.waiting += usize::from(waits);
    }

    /// The earliest point at which a game waits, and that game.
    #[inline(always)]
    pub(super) fn earliest(&mut self) -> Option<(usize, usize)> {
        if self.waiting == 0 {
            self.earliest = self.first.len();
            return None;
        }
        while self.first[self.earliest] == NONE {
            self.earliest += 1;
        }
        Some((self.earliest, self.first[self.earliest].into()))
    }

    /// Starts to load the next game at a point into the CPU's cache. If none waits there, it loads the last game
    /// instead.
    #[inline(always)]
    pub(super) fn prefetch(&self, point: usize, episodes: &[Opposed<'_, State>]) {
        let index = usize::from(self.first.get(point).copied().unwrap_or(NONE));
        prefetch(&*episodes[index.min(episodes.len() - 1)].state, 2);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, point: usize, episodes: &[Opposed<'_, State>]) -> Option<usize> {
        let first = &mut self.first[point];
        let index = usize::from(*first);
        *first = episodes.get(index)?.next;
        self.waiting -= 1;
        Some(index)
    }
}
