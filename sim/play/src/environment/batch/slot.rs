//! One game of a batch, from episode to episode.

use salad_agents::Playable;
use salad_agents::internal::TensorWriter;
use salad_base::{Error, Result};
use salad_engine::food::Knowledge;
use salad_engine::{Move, Seat};

use super::Outputs;
use crate::environment::episode::{Episode, prefetch_after};

/// What a game keeps beside its episode.
pub(super) struct Slot<G: Playable> {
    pub(super) seed: u64,
    /// Those of this episode that were chosen by the caller or by a pool.
    pub(super) actions: Vec<u8>,
    /// The last episode that a step replaced.
    pub(super) ended: Option<Box<Episode<G>>>,
}

impl<G: Playable> Default for Slot<G> {
    fn default() -> Self {
        Self { seed: 0, actions: Vec::new(), ended: None }
    }
}

/// What all of a batch's games share.
pub(super) struct Shared<G> {
    pub(super) game: G,
    pub(super) knowledge: Knowledge,
    pub(super) rewards_win: bool,
    pub(super) opposed: bool,
}

impl<G: Playable> Shared<G> {
    /// The seat to move. Once the game is over, the one that the caller last moved for.
    #[inline(always)]
    pub(super) fn viewer(&self, episode: &Episode<G>) -> Seat {
        self.game.turn(&episode.state).unwrap_or(episode.own)
    }

    /// Starts an episode at a seed and a deal, or else the next.
    pub(super) fn restart(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, start: Option<(u64, u64)>) {
        let (seed, deal) = start.unwrap_or((slot.seed, episode.deal.wrapping_add(1)));
        slot.seed = seed;
        slot.actions.clear();
        *episode = Episode::start(&self.game, self.knowledge, seed, deal);
    }

    /// Pays a finished episode, keeps it, and starts the next.
    #[cold]
    pub(super) fn replace(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, row: usize, rows: &mut Outputs<'_>) {
        self.pay(episode, row, rows);
        rows.done[row] = true;
        match &mut slot.ended {
            Some(ended) => ended.as_mut().clone_from(episode),
            ended => *ended = Some(Box::new(episode.clone())),
        }
        self.restart(episode, slot, None);
    }

    /// Makes a legal move for the seat to move.
    #[inline(always)]
    pub(super) fn play(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, step: Move) {
        let view = episode.view(&self.game);
        let seat = view.seat();
        slot.actions.push(G::action(view, step) as u8);
        if !self.opposed {
            episode.own = seat;
        }
        episode.begun |= seat == episode.own;
        self.game.play_unchecked(&mut episode.state, step);
    }

    pub(super) fn replay(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, action: u8) -> Result<()> {
        let step = G::move_of(episode.view(&self.game), action.into());
        self.play(episode, slot, step.ok_or_else(|| Error::bad_input("the history is not of these games"))?);
        Ok(())
    }

    #[inline(always)]
    fn pay(&self, episode: &mut Episode<G>, row: usize, rows: &mut Outputs<'_>) {
        let players = self.game.players();
        let rewards = &mut rows.rewards[row * players..][..players];
        if !self.rewards_win {
            episode.pay(&self.game, rewards);
        } else if self.game.turn(&episode.state).is_none() {
            self.share_win(&episode.state, rewards);
        }
    }

    fn share_win(&self, state: &G::State, shares: &mut [f32]) {
        let scores = Seat::all(shares.len()).map(|seat| self.game.score(state, seat));
        let best = if G::LOWEST_WINS { scores.clone().min() } else { scores.clone().max() };
        let winners = scores.clone().filter(|&score| Some(score) == best).count();
        for (share, score) in shares.iter_mut().zip(scores) {
            *share = f32::from(Some(score) == best) / winners as f32;
        }
    }

    #[inline(always)]
    pub(super) fn observe(&self, episodes: &mut [Episode<G>], writers: &mut [TensorWriter<G>], rows: &mut Outputs<'_>) {
        let game = &self.game;
        let actions = game.actions();
        for (row, episode) in episodes.iter_mut().enumerate() {
            // A new episode's row holds the last rewards of the one before.
            if episode.begun {
                self.pay(episode, row, rows);
            }
            let seat = self.viewer(episode);
            G::mask(game.view(&episode.state, seat), &mut rows.masks[row * actions..][..actions]);
            rows.seats[row] = seat.index() as u8;
            rows.done[row] |= game.turn(&episode.state).is_none();
        }
        for (writer, tensor) in writers.iter_mut().zip(&mut rows.tensors) {
            let size = tensor.len() / episodes.len();
            for (row, (episode, out)) in episodes.iter().zip(tensor.chunks_exact_mut(size)).enumerate() {
                prefetch_after(episodes, row);
                writer.write(game, &episode.state, self.viewer(episode), out);
            }
        }
    }
}
