//! Opponents that are drawn for each seat of each episode, or that take the turns of every game in one call.

use itertools::Itertools;
use rayon::ThreadPool;
use salad_agents::{Agent, BATCH, Playable, Turn};
use salad_base::{Result, require};
use salad_engine::{Deal, Move, Seat};

use super::slot::{Shared, Slot};
use super::spread;
use crate::environment::advance::opponent_failed;
use crate::environment::episode::Episode;
use crate::spec::Builder;

/// One of the agents that may fill a seat.
pub struct Opponent<G: Playable> {
    /// Makes a copy of it.
    pub build: Builder<G>,
    /// How often it is drawn, against the others. None is negative, and one is above 0.
    pub weight: f64,
    /// Whether it gets all of its turns at once, on the caller's thread.
    pub takes_all: bool,
}

pub(super) struct Pool<G: Playable> {
    /// By opponent: a copy for each thread that may ask it.
    copies: Vec<Vec<Box<dyn Agent<G>>>>,
    /// By opponent: its share of the seats, with those of the opponents before it.
    shares: Vec<f64>,
}

impl<G: Playable> Pool<G> {
    pub(super) fn new(game: &G, opponents: &[Opponent<G>], threads: usize) -> Self {
        let weights = opponents.iter().map(|opponent| opponent.weight);
        let total: f64 = weights.clone().sum();
        let running = weights.scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum / total)
        });
        let copies = |opponent: &Opponent<G>| {
            (0..if opponent.takes_all { 1 } else { threads }).map(|_| (opponent.build)(game)).collect()
        };
        Self { copies: opponents.iter().map(copies).collect(), shares: running.collect() }
    }

    /// Plays on until every game is over or waits for the caller.
    pub(super) fn play(
        &mut self,
        shared: &Shared<G>,
        episodes: &mut [Episode<G>],
        slots: &mut [Slot<G>],
        threads: Option<&ThreadPool>,
    ) -> Result<()> {
        let game = &shared.game;
        let mut waiting = (0..episodes.len()).collect_vec();
        let mut due = vec![Vec::new(); self.copies.len()];
        while !waiting.is_empty() {
            for index in waiting.drain(..) {
                let episode = &mut episodes[index];
                play_forced(game, episode);
                if let Some(seat) = game.turn(&episode.state).filter(|&seat| seat != episode.own) {
                    due[self.opponent_in(seat, Deal::new(slots[index].seed, episode.deal))].push(index);
                }
            }
            for (copies, due) in self.copies.iter_mut().zip(&mut due).filter(|(_, due)| !due.is_empty()) {
                let sight = copies[0].sight();
                let turns = due.iter().map(|&index| Turn::new(game, &episodes[index].state, sight)).collect_vec();
                let mut moves = vec![Move::default(); turns.len()];
                let each = turns.len().div_ceil(copies.len()).max(BATCH);
                let shares = copies.iter_mut().zip(turns.chunks(each).zip(moves.chunks_mut(each)));
                spread(threads, shares.collect(), |(agent, (turns, moves))| {
                    agent.decide(turns, moves).map_err(opponent_failed)
                })?;
                for (&index, step) in due.iter().zip(moves) {
                    require!(game.legal(&episodes[index].state).contains(step), "the opponent made an illegal move");
                    shared.play(&mut episodes[index], &mut slots[index], step);
                }
                waiting.append(due);
            }
        }
        Ok(())
    }

    #[inline]
    fn opponent_in(&self, seat: Seat, deal: Deal) -> usize {
        if self.shares.len() == 1 {
            return 0;
        }
        // The stream's first draw is the caller's seat.
        let mut rng = deal.seating();
        let drawn = (0..=seat.index() + 1).map(|_| rng.unit()).last().unwrap_or(0.0);
        self.shares.partition_point(|&share| share <= drawn).min(self.shares.len() - 1)
    }
}

/// Makes every forced move but the caller's first.
#[inline(always)]
pub(super) fn play_forced<G: Playable>(game: &G, episode: &mut Episode<G>) {
    while let Some(step) = game.legal(&episode.state).forced()
        && (episode.begun || game.turn(&episode.state) != Some(episode.own))
    {
        game.play_unchecked(&mut episode.state, step);
    }
}
