//! The games of a reinforcement-learning environment that wait for the opponent to move, sorted by their point.
//!
//! A game's **point** is how many decisions it has had since its cycle of hands began. Games at the same point can be
//! played together in vector registers. The **caller** is the learner, which has one seat in each game.

use std::hint::select_unpredictable;

use salad_engine::Game;
use salad_engine::internal::prefetch;
use salad_engine::tricks::{State, Tricks};

use crate::agent::Opposed;

const NONE: u16 = u16::MAX;

/// A linked list of games for each point, so that a step of the environment allocates nothing. It is empty between
/// steps.
#[derive(Clone, Debug)]
pub(crate) struct WaitingGames {
    /// For each point, the index of the first game in its list, or [`NONE`]. Each game holds the index of the next.
    first: Vec<u16>,
    /// The point at which each hand of the cycle starts.
    starts: Vec<usize>,
    /// No game waits at an earlier point.
    earliest: usize,
    waiting: usize,
}

impl WaitingGames {
    pub(crate) fn new(game: &Tricks) -> Self {
        let mut starts = Vec::new();
        let mut points = 0;
        for hand in game.cycle() {
            starts.push(points);
            points += game.players() * (hand.slough() + game.hand_size());
        }
        Self { first: vec![NONE; points], starts, earliest: points, waiting: 0 }
    }

    /// Adds a game unless it is over or the caller must decide. The CPU could not predict a branch on that,
    /// so there is none.
    #[inline(always)]
    pub(super) fn offer(&mut self, game: &Tricks, index: usize, episode: &mut Opposed<'_, State>) {
        let turn = game.turn(episode.state);
        let is_forced = game.legal(episode.state).forced().is_some() & episode.begun;
        let waits = turn.is_some() & ((turn != Some(episode.own)) | is_forced);
        let hand = game.view(episode.state, episode.own).place_in_cycle();
        let point = self.starts[hand] + episode.state.decisions_in_hand();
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
