//! One of an environment's games.

use salad_engine::food::Knowledge;
use salad_engine::internal::prefetch;
use salad_engine::{Deal, Encoded, MAX_PLAYERS, Seat, View};

/// What all of an environment's games share.
pub(super) struct Setup<G> {
    pub(super) game: G,
    pub(super) knowledge: Knowledge,
    pub(super) seed: u64,
    pub(super) games: u64,
}

#[derive(Clone)]
#[repr(C)]
pub(super) struct Episode<G: Encoded> {
    pub(super) deal: u64,
    /// The caller's seat, when an opponent has the others.
    pub(super) own: Seat,
    /// Whether the caller has moved. Until it has, even a forced move is its own, so that no episode goes unseen.
    pub(super) begun: bool,
    /// What each seat's rewards have come to.
    paid: [f32; MAX_PLAYERS],
    pub(super) state: G::State,
}

impl<G: Encoded> Episode<G> {
    pub(super) fn new(setup: &Setup<G>, number: u64) -> Self {
        Self::start(&setup.game, setup.knowledge, setup.seed, number)
    }

    pub(super) fn start(game: &G, knowledge: Knowledge, seed: u64, number: u64) -> Self {
        let deal = Deal::new(seed, number);
        let own = Seat::new(deal.seating().below(game.players()));
        let state = game.start(deal, &[knowledge; MAX_PLAYERS]);
        Self { deal: number, own, begun: false, paid: [0.0; MAX_PLAYERS], state }
    }

    /// Of the seat to move.
    #[inline(always)]
    pub(super) fn view<'a>(&'a self, game: &'a G) -> View<'a, G> {
        game.view(&self.state, game.turn(&self.state).unwrap_or_default())
    }

    #[inline(always)]
    pub(super) fn pay(&mut self, game: &G, rewards: &mut [f32]) {
        // A copy for the usual table, whose seats fit one register.
        if let Ok(rewards) = <&mut [f32; 4]>::try_from(&mut *rewards) {
            let earned: [f32; 4] = std::array::from_fn(|seat| G::earned(game.view(&self.state, Seat::new(seat))));
            *rewards = std::array::from_fn(|seat| earned[seat] - self.paid[seat]);
            return self.paid[..4].copy_from_slice(&earned);
        }
        for (seat, (reward, paid)) in rewards.iter_mut().zip(&mut self.paid).enumerate() {
            let earned = G::earned(game.view(&self.state, Seat::new(seat)));
            *reward = earned - std::mem::replace(paid, earned);
        }
    }
}

/// Starts to load a state that will soon be observed. The observations push the states out of the cache.
#[inline(always)]
pub(super) fn prefetch_after<G: Encoded>(episodes: &[Episode<G>], index: usize) {
    const AHEAD: usize = 4;
    // An observation of `tricks` reads no further into its state.
    const LINES: usize = 8;
    if let Some(episode) = episodes.get(index + AHEAD) {
        prefetch(&episode.state, LINES);
    }
}
