//! A mix of opponents, from which one is drawn for each seat of each episode.
//!
//! A Python function is always played through a mix, even if it is the only opponent, since it must get the turns of
//! every game in one call.

use itertools::{Itertools, izip};
use rayon::prelude::*;
use salad_agents::{Agent, BATCH, Turn};
use salad_base::{Result, require};
use salad_engine::{Deal, Encoded, Move, Seat};

use super::advance::opponent_failed;
use super::episode::{Autoreset, Episode};
use super::shard::{GameShard, Threads};
use crate::spec::Builder;

/// One of the agents that may fill a seat.
pub struct Opponent<G: Encoded> {
    /// Makes a copy of the agent.
    pub build: Builder<G>,
    /// How often the agent is drawn, relative to the others. No weight is negative, and at least one is above 0.
    pub weight: f64,
    /// Whether the agent gets all of its turns in one call, on the calling thread.
    pub takes_all: bool,
    /// The points that the agent's total starts with.
    pub handicap: Option<i32>,
}

/// The running sum of the opponents' shares of the seats. Weights of 1 and 3 give 0.25 and 1.
pub(super) struct OpponentShares(Vec<f64>);

impl OpponentShares {
    pub(super) fn new(weights: impl Iterator<Item = f64> + Clone) -> Self {
        let total: f64 = weights.clone().sum();
        let running = weights.scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum / total)
        });
        Self(running.collect())
    }

    /// The index of the opponent that has this seat in this deal.
    #[inline]
    pub(super) fn opponent_in(&self, seat: Seat, deal: Deal) -> usize {
        if self.0.len() == 1 {
            return 0;
        }
        // The first number of this random stream chose the caller's seat. One number for each seat follows it.
        let mut rng = deal.seating();
        let drawn = (0..=seat.index() + 1).map(|_| rng.unit()).last().unwrap_or(0.0);
        self.0.partition_point(|&share| share <= drawn).min(self.0.len() - 1)
    }
}

pub(super) struct OpponentMix<G: Encoded> {
    /// For each opponent, a copy for each thread that may ask it for moves.
    copies: Vec<Vec<Box<dyn Agent<G>>>>,
    shares: OpponentShares,
}

impl<G: Encoded> OpponentMix<G> {
    pub(super) fn new(game: &G, opponents: &[Opponent<G>], threads: usize) -> Self {
        let shares = OpponentShares::new(opponents.iter().map(|opponent| opponent.weight));
        let copies = |opponent: &Opponent<G>| {
            (0..if opponent.takes_all { 1 } else { threads }).map(|_| (opponent.build)(game)).collect()
        };
        Self { copies: opponents.iter().map(copies).collect(), shares }
    }

    /// Plays on until every game is over or waits for the caller. Finished games are replaced, if the batch does that.
    pub(super) fn play_on(&mut self, all: &mut GameShard<'_, '_, G>, threads: Threads<'_>) -> Result<()> {
        self.play(all, threads)?;
        let terms = all.terms;
        for (row, episode, slot) in izip!(0.., &mut *all.episodes, &mut *all.slots) {
            if terms.autoreset == Autoreset::SameStep && episode.turn(&terms.game).is_none() {
                terms.replace(episode, slot, row, &mut all.rows);
            }
        }
        self.play(all, threads)
    }

    fn play(&mut self, all: &mut GameShard<'_, '_, G>, threads: Threads<'_>) -> Result<()> {
        let GameShard { terms, episodes, slots, .. } = all;
        let game = &terms.game;
        let mut waiting = (0..episodes.len()).collect_vec();
        let mut due = vec![Vec::new(); self.copies.len()];
        while !waiting.is_empty() {
            for index in waiting.drain(..) {
                let episode = &mut episodes[index];
                play_forced(game, episode);
                if let Some(seat) = episode.turn(game).filter(|&seat| seat != episode.own) {
                    due[self.shares.opponent_in(seat, Deal::new(slots[index].seed, episode.deal))].push(index);
                }
            }
            for (copies, due) in self.copies.iter_mut().zip(&mut due).filter(|(_, due)| !due.is_empty()) {
                let sight = copies[0].sight();
                let turns = due.iter().map(|&index| &episodes[index]);
                let turns = turns.map(|episode| Turn::new(episode.game(game), &episode.state, sight)).collect_vec();
                let mut moves = vec![Move::default(); turns.len()];
                decide(copies, &turns, &mut moves, threads)?;
                for (&index, step) in due.iter().zip(moves) {
                    require!(episodes[index].view(game).legal().contains(step), "the opponent made an illegal move");
                    terms.play_and_note(&mut episodes[index], &mut slots[index], step);
                }
                waiting.append(due);
            }
        }
        Ok(())
    }
}

/// Shares the turns of one opponent among its copies.
fn decide<G: Encoded>(
    copies: &mut [Box<dyn Agent<G>>],
    turns: &[Turn<'_, G>],
    moves: &mut [Move],
    threads: Threads<'_>,
) -> Result<()> {
    let each = turns.len().div_ceil(copies.len()).max(BATCH);
    let shares = izip!(copies, turns.chunks(each), moves.chunks_mut(each)).collect_vec();
    let ask = |(agent, turns, moves): (&mut Box<dyn Agent<G>>, _, _)| agent.decide(turns, moves);
    match threads {
        Threads::Given(pool) if shares.len() > 1 => pool.install(|| shares.into_par_iter().try_for_each(ask)),
        _ => shares.into_iter().try_for_each(ask),
    }
    .map_err(opponent_failed)
}

/// Makes every forced move (the only legal one), unless it is the caller's first move of the episode.
#[inline(always)]
pub(super) fn play_forced<G: Encoded>(game: &G, episode: &mut Episode<G>) {
    while let Some(step) = episode.game(game).legal(&episode.state).forced()
        && (episode.begun || episode.turn(game) != Some(episode.own))
    {
        episode.play(game, step);
    }
}
