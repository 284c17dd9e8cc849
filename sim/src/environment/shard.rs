//! One thread's batch of an environment's games.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use salad_agents::{Agent, BATCH, Turn};
use salad_engine::food::Knowledge;
use salad_engine::{Deal, Encoded, MAX_PLAYERS, Move, Seat, View};

use super::arrays::Rows;
use crate::Error;
use crate::error::Result;

/// What all of an environment's games share.
pub(super) struct Setup<G> {
    pub(super) game: G,
    pub(super) knowledge: Knowledge,
    pub(super) seed: u64,
    pub(super) games: u64,
}

pub(super) struct Shard<G: Encoded> {
    games: Range<usize>,
    pub(super) opponent: Option<Box<dyn Agent<G>>>,
    episodes: Vec<Episode<G>>,
    /// The caller's moves, between [`accept`](Self::accept) and [`step`](Self::step).
    moves: [Move; BATCH],
}

#[repr(C)]
struct Episode<G: Encoded> {
    deal: u64,
    /// The caller's seat, when an opponent has the others.
    own: Seat,
    /// Whether the caller has moved. Until it has, even a forced move is its own, so that no episode goes unseen.
    begun: bool,
    /// What each seat's rewards have come to.
    paid: [f32; MAX_PLAYERS],
    state: G::State,
}

impl<G: Encoded> Episode<G> {
    fn new(setup: &Setup<G>, number: u64) -> Self {
        let deal = Deal::new(setup.seed, number);
        let (own, state) = (
            Seat::new(deal.seating().below(setup.game.players())),
            setup.game.start(deal, &[setup.knowledge; MAX_PLAYERS]),
        );
        Self { deal: number, own, begun: false, paid: [0.0; MAX_PLAYERS], state }
    }

    #[inline(always)]
    fn pay(&mut self, game: &G, rewards: &mut [f32]) {
        for (seat, (reward, paid)) in rewards.iter_mut().zip(&mut self.paid).enumerate() {
            let earned = G::earned(game.view(&self.state, Seat::new(seat)));
            *reward = earned - std::mem::replace(paid, earned);
        }
    }
}

impl<G: Encoded> Shard<G> {
    pub(super) fn new(games: Range<usize>) -> Self {
        Self { episodes: Vec::with_capacity(games.len()), games, opponent: None, moves: [Move::default(); BATCH] }
    }

    pub(super) fn restore(&mut self, setup: &Setup<G>, history: &[(u64, Vec<u8>)], mut rows: Rows<'_>) -> Result<()> {
        let (game, history) = (&setup.game, history.get(self.games.start..).unwrap_or_default());
        let deal = |number: usize| {
            let episode = history.get(number - self.games.start).map_or(0, |(episode, _)| *episode);
            episode.wrapping_mul(setup.games).wrapping_add(number as u64)
        };
        self.episodes.clear();
        self.episodes.extend(self.games.clone().map(|number| Episode::new(setup, deal(number))));
        self.advance(setup, &mut rows)?;
        for turn in 0..history.iter().take(BATCH).map(|(_, actions)| actions.len()).max().unwrap_or(0) {
            for (episode, (_, actions)) in self.episodes.iter_mut().zip(history) {
                let Some(&action) = actions.get(turn) else { continue };
                let step =
                    G::step(game.view(&episode.state, game.turn(&episode.state).unwrap_or_default()), action.into());
                game.play(
                    &mut episode.state,
                    step.ok_or_else(|| Error::bad_input("the history is not of these games"))?,
                )?;
                episode.begun = true;
            }
            self.advance(setup, &mut rows)?;
        }
        self.observe(game, &mut rows);
        rows.rewards.fill(0.0);
        rows.done.fill(false);
        Ok(())
    }

    pub(super) fn view<'a>(&'a self, game: &'a G, index: usize) -> Option<View<'a, G>> {
        let state = &self.episodes.get(index)?.state;
        Some(game.view(state, game.turn(state)?))
    }

    /// Turns the actions into moves, without making any.
    pub(super) fn accept(&mut self, Setup { game, .. }: &Setup<G>, actions: &[usize]) -> Result<()> {
        for (index, (episode, &action)) in self.episodes.iter().zip(actions).enumerate() {
            let view = game.view(&episode.state, game.turn(&episode.state).unwrap_or_default());
            self.moves[index] = G::step(view, action).ok_or_else(|| {
                let legal: Vec<usize> = view.legal().iter().map(|step| G::action(view, step)).collect();
                Error::bad_input(format!(
                    "action {action} is not legal in game {}; the legal ones are {legal:?}",
                    self.games.start + index
                ))
            })?;
        }
        Ok(())
    }

    pub(super) fn step(&mut self, setup: &Setup<G>, mut rows: Rows<'_>) -> Result<()> {
        let game = &setup.game;
        rows.done.fill(false);
        dispatch!(Level::new(), _ => {
            for (episode, &step) in self.episodes.iter_mut().zip(&self.moves) {
                game.play_unchecked(&mut episode.state, step);
                episode.begun = true;
            }
            self.advance(setup, &mut rows)?;
            self.observe(game, &mut rows);
            Ok(())
        })
    }

    /// Plays on until every game waits for the caller, replacing those that end.
    #[inline(always)]
    fn advance(&mut self, setup: &Setup<G>, rows: &mut Rows<'_>) -> Result<()> {
        let game = &setup.game;
        let mut open: ArrayVec<usize, BATCH> = (0..self.episodes.len()).collect();
        loop {
            let mut waiting = ArrayVec::new();
            for index in open {
                let episode = &mut self.episodes[index];
                loop {
                    match game.turn(&episode.state) {
                        None => end(setup, episode, index, rows),
                        Some(seat) if self.opponent.is_some() && seat != episode.own => break waiting.push(index),
                        Some(_) => match game.legal(&episode.state).forced().filter(|_| episode.begun) {
                            Some(step) => game.play_unchecked(&mut episode.state, step),
                            None => break,
                        },
                    }
                }
            }
            let Some(opponent) = self.opponent.as_mut().filter(|_| !waiting.is_empty()) else { return Ok(()) };
            let failed = |error: &dyn std::fmt::Display| Error::failure(format!("the opponent failed: {error}"));
            let sight = opponent.sight();
            let turns: ArrayVec<_, BATCH> =
                waiting.iter().map(|&index| Turn::new(game, &self.episodes[index].state, sight)).collect();
            opponent.decide(&turns, &mut self.moves[..turns.len()]).map_err(|error| failed(&error))?;
            drop(turns);
            for (&index, &step) in waiting.iter().zip(&self.moves) {
                game.play(&mut self.episodes[index].state, step).map_err(|error| failed(&error))?;
            }
            open = waiting;
        }
    }

    #[inline(always)]
    fn observe(&mut self, game: &G, rows: &mut Rows<'_>) {
        let (size, players) = (rows.observations.len() / self.episodes.len(), game.players());
        for (index, episode) in self.episodes.iter_mut().enumerate() {
            // A new episode's row holds the last rewards of the one before.
            if episode.begun {
                episode.pay(game, &mut rows.rewards[index * players..][..players]);
            }
            let view = game.view(&episode.state, game.turn(&episode.state).unwrap_or_default());
            G::encode(view, &mut rows.observations[index * size..][..size]);
            G::mask(view, &mut rows.masks[index * G::ACTIONS..][..G::ACTIONS]);
            rows.seats[index] = view.seat().index() as u8;
        }
    }
}

/// Pays a finished episode, keeps what its seats saw last, and starts the next.
#[cold]
fn end<G: Encoded>(setup: &Setup<G>, episode: &mut Episode<G>, index: usize, rows: &mut Rows<'_>) {
    let (game, players, size) = (&setup.game, setup.game.players(), rows.observations.len() / rows.done.len());
    episode.pay(game, &mut rows.rewards[index * players..][..players]);
    for (seat, row) in Seat::all(players).zip(rows.final_observations[index * players * size..].chunks_exact_mut(size))
    {
        G::encode(game.view(&episode.state, seat), row);
    }
    rows.done[index] = true;
    *episode = Episode::new(setup, episode.deal.wrapping_add(setup.games));
}
