//! One thread's share of an environment's games, for one step.

use fearless_simd::{Level, dispatch};
use salad_agents::Agent;
use salad_base::Result;
use salad_engine::{Encoded, Move, Seat};

use super::advance::advance;
use super::arrays::Rows;
use super::episode::{Episode, Setup, prefetch_after};

pub(super) struct Shard<'a, G: Encoded> {
    pub(super) setup: &'a Setup<G>,
    pub(super) episodes: &'a mut [Episode<G>],
    /// The caller's.
    pub(super) moves: &'a [Move],
    pub(super) opponent: Option<&'a mut Box<dyn Agent<G>>>,
    pub(super) rows: Rows<'a>,
}

impl<G: Encoded> Shard<'_, G> {
    /// Plays episodes that have just begun up to the caller's first move.
    pub(super) fn start(mut self) -> Result<()> {
        self.advance(&[])?;
        self.observe();
        self.rows.rewards.fill(0.0);
        self.rows.done.fill(false);
        Ok(())
    }

    pub(super) fn step(mut self) -> Result<()> {
        self.rows.done.fill(false);
        dispatch!(Level::new(), _ => {
            self.advance(self.moves)?;
            self.observe();
            Ok(())
        })
    }

    /// Makes any moves of the caller's, and plays on until every game waits for it again.
    #[inline(always)]
    fn advance(&mut self, moves: &[Move]) -> Result<()> {
        let Self { setup, episodes, opponent, rows, .. } = self;
        for (episode, &step) in episodes.iter_mut().zip(moves) {
            setup.game.play_unchecked(&mut episode.state, step);
            episode.begun = true;
        }
        advance(&setup.game, episodes, opponent.as_deref_mut(), |episode, index| {
            end(setup, episode, index, rows);
            true
        })
    }

    #[inline(always)]
    fn observe(&mut self) {
        let game = &self.setup.game;
        let rows = &mut self.rows;
        let size = rows.observations.len() / self.episodes.len();
        let players = game.players();
        let actions = game.actions();
        for index in 0..self.episodes.len() {
            prefetch_after(self.episodes, index);
            let episode = &mut self.episodes[index];
            // A new episode's row holds the last rewards of the one before.
            if episode.begun {
                episode.pay(game, &mut rows.rewards[index * players..][..players]);
            }
            let view = episode.view(game);
            G::encode(view, &mut rows.observations[index * size..][..size]);
            G::mask(view, &mut rows.masks[index * actions..][..actions]);
            rows.seats[index] = view.seat().index() as u8;
        }
    }
}

/// Pays a finished episode, keeps what its seats saw last, and starts the next.
#[cold]
fn end<G: Encoded>(setup: &Setup<G>, episode: &mut Episode<G>, index: usize, rows: &mut Rows<'_>) {
    let game = &setup.game;
    let players = setup.game.players();
    let size = rows.observations.len() / rows.done.len();
    episode.pay(game, &mut rows.rewards[index * players..][..players]);
    for (seat, row) in Seat::all(players).zip(rows.final_observations[index * players * size..].chunks_exact_mut(size))
    {
        G::encode(game.view(&episode.state, seat), row);
    }
    rows.done[index] = true;
    *episode = Episode::new(setup, episode.deal.wrapping_add(setup.games));
}
