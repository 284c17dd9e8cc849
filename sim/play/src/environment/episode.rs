//! One game of a batch, from episode to episode. An episode is one whole game, from its deal to its end.

use std::sync::Arc;

use salad_base::{Error, Result};
use salad_engine::food::Knowledge;
use salad_engine::internal::prefetch;
use salad_engine::{Deal, Encoded, Game, MAX_PLAYERS, Move, Seat, View};

use super::{Handicaps, Outputs, RandomRules};

/// When a finished episode is replaced by the next. These are Gymnasium's three modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Autoreset {
    /// In the step that ends the episode.
    SameStep,
    /// In the step after, which ignores that game's action.
    NextStep,
    /// Only by a reset.
    Disabled,
}

/// The part of a game that every step reads.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Episode<G: Encoded> {
    /// The number of the deal, among the deals of the game's seed.
    pub(super) deal: u64,
    /// The episode's own rules, if they were drawn at random.
    pub(super) drawn: Option<Arc<G>>,
    /// The caller's seat, if an opponent has the others. With no opponent, the seat that the caller last moved for.
    pub(super) own: Seat,
    /// Whether the caller has moved. Until it has, even a forced move is left to it, so that no episode goes unseen.
    pub(super) begun: bool,
    /// The sum of each seat's rewards so far.
    paid: [f32; MAX_PLAYERS],
    pub(super) state: G::State,
}

/// The rest of a game. It is kept apart from the episodes, so that it takes no room in the cache when unused.
pub(super) struct Slot<G: Encoded> {
    /// The game's number in its batch.
    pub(super) number: usize,
    pub(super) seed: u64,
    /// The actions in this episode of the caller and of mixed opponents, if the batch keeps a history.
    pub(super) actions: Vec<u8>,
    /// The last episode that a step replaced, if the batch keeps a history.
    pub(super) ended: Option<Box<Episode<G>>>,
}

/// What all games of a batch share.
pub(super) struct Terms<G: Game> {
    /// The game that is played. Under random rules it only sets the shapes of the arrays.
    pub(super) game: G,
    pub(super) random_rules: Option<RandomRules<G>>,
    pub(super) knowledge: Knowledge,
    pub(super) handicaps: Option<Handicaps<G>>,
    /// What is added to the number of a deal to get the game's next deal.
    pub(super) deal_stride: u64,
    pub(super) autoreset: Autoreset,
    /// Whether the only reward is a seat's share of the win.
    pub(super) rewards_win: bool,
    /// Whether the first legal action stands in for an illegal one.
    pub(super) forgives: bool,
    /// Whether opponents hold all seats but one.
    pub(super) opposed: bool,
    /// Whether each [`Slot`] keeps its actions and its last finished episode, which allocates.
    pub(super) keeps_history: bool,
}

/// The seat that the caller has in this deal, if opponents have the others.
#[inline]
pub(super) fn callers_seat<G: Game>(game: &G, deal: Deal) -> Seat {
    Seat::new(deal.seating().below(game.players()))
}

impl<G: Encoded> Episode<G> {
    pub(super) fn start(terms: &Terms<G>, drawn: Option<Arc<G>>, seed: u64, number: u64) -> Self {
        let game = drawn.as_deref().unwrap_or(&terms.game);
        let deal = Deal::new(seed, number);
        let own = callers_seat(game, deal);
        let state = game.start(deal, &[terms.knowledge; MAX_PLAYERS]);
        Self { deal: number, drawn, own, begun: false, paid: [0.0; MAX_PLAYERS], state }
    }

    /// The episode's own game, or else the `usual` game of its batch. The other methods choose in the same way.
    #[inline(always)]
    pub(super) fn game<'a>(&'a self, usual: &'a G) -> &'a G {
        self.drawn.as_deref().unwrap_or(usual)
    }

    /// The seat to move, or `None` once the game is over.
    #[inline(always)]
    pub(super) fn turn(&self, usual: &G) -> Option<Seat> {
        self.game(usual).turn(&self.state)
    }

    /// Makes a move, which must be legal.
    #[inline(always)]
    pub(super) fn play(&mut self, usual: &G, step: Move) {
        self.drawn.as_deref().unwrap_or(usual).play_unchecked(&mut self.state, step);
    }

    /// The seat that the caller sees the game from: the seat to move, or `own` once the game is over.
    #[inline(always)]
    pub(super) fn viewer(&self, usual: &G) -> Seat {
        self.turn(usual).unwrap_or(self.own)
    }

    #[inline(always)]
    pub(super) fn view<'a>(&'a self, usual: &'a G) -> View<'a, G> {
        self.game(usual).view(&self.state, self.viewer(usual))
    }

    /// Writes what each seat has earned since the last call.
    #[inline(always)]
    fn pay(&mut self, usual: &G, rewards: &mut [f32]) {
        let game = self.drawn.as_deref().unwrap_or(usual);
        // The same as the loop below, but faster for the usual four players, whose rewards fit one register.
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

impl<G: Encoded> Terms<G> {
    /// Starts a new episode. `start` gives its seed and its deal; `None` takes the game's next deal.
    pub(super) fn restart(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, start: Option<(u64, u64)>) {
        let (seed, deal) = start.unwrap_or((slot.seed, episode.deal.wrapping_add(self.deal_stride)));
        slot.seed = seed;
        slot.actions.clear();
        let number = RandomRules::<G>::number(slot.number, seed, deal);
        *episode = Episode::start(self, self.random_rules.as_ref().map(|rules| rules.get(number)), seed, deal);
        if let Some(handicaps) = &self.handicaps {
            handicaps.give(&self.game, &mut episode.state, Deal::new(seed, deal));
        }
    }

    /// Writes the end of a finished episode into this `row` of the outputs, and starts the next episode.
    #[cold]
    pub(super) fn replace(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, row: usize, rows: &mut Outputs<'_>) {
        self.pay(episode, row, rows.rewards);
        rows.done[row] = true;
        if !rows.final_observations.is_empty() {
            let players = self.game.players();
            let size = rows.observations.len() / rows.done.len();
            let by_seat = rows.final_observations[row * players * size..].chunks_exact_mut(size);
            for (seat, observation) in Seat::all(players).zip(by_seat) {
                G::encode(self.game.view(&episode.state, seat), observation);
            }
        }
        match &mut slot.ended {
            _ if !self.keeps_history => {}
            Some(ended) => ended.as_mut().clone_from(episode),
            ended => *ended = Some(Box::new(episode.clone())),
        }
        self.restart(episode, slot, None);
    }

    /// Makes a legal move for the seat to move, and adds it to the history.
    #[inline(always)]
    pub(super) fn play_and_note(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, step: Move) {
        let view = episode.view(&self.game);
        let seat = view.seat();
        slot.actions.push(G::action(view, step) as u8);
        if !self.opposed {
            episode.own = seat;
        }
        episode.begun |= seat == episode.own;
        episode.play(&self.game, step);
    }

    /// Makes one action of a saved history again.
    pub(super) fn replay(&self, episode: &mut Episode<G>, slot: &mut Slot<G>, action: u8) -> Result<()> {
        let step = G::move_of(episode.view(&self.game), action.into());
        self.play_and_note(episode, slot, step.ok_or_else(|| Error::bad_input("the history is not of these games"))?);
        Ok(())
    }

    /// Writes an episode's rewards into this `row` of `all_rewards`.
    #[inline(always)]
    pub(super) fn pay(&self, episode: &mut Episode<G>, row: usize, all_rewards: &mut [f32]) {
        let rewards = &mut all_rewards[row * self.game.players()..][..episode.game(&self.game).players()];
        if !self.rewards_win {
            episode.pay(&self.game, rewards);
        } else if episode.turn(&self.game).is_none() {
            self.share_win(episode, rewards);
        }
    }

    /// Divides a reward of 1 among the seats with the best score.
    fn share_win(&self, episode: &Episode<G>, shares: &mut [f32]) {
        let scores = Seat::all(shares.len()).map(|seat| episode.game(&self.game).score(&episode.state, seat));
        let best = if G::LOWEST_WINS { scores.clone().min() } else { scores.clone().max() };
        let winners = scores.clone().filter(|&score| Some(score) == best).count();
        for (share, score) in shares.iter_mut().zip(scores) {
            *share = f32::from(Some(score) == best) / winners as f32;
        }
    }
}

/// Starts to load a state a few places after `index`, which will soon be observed. Writing the observations pushes
/// the states out of the cache.
#[inline(always)]
pub(super) fn prefetch_after<G: Encoded>(episodes: &[Episode<G>], index: usize) {
    const AHEAD: usize = 4;
    // An observation of `tricks` reads only this many cache lines of its state.
    const LINES: usize = 8;
    if let Some(episode) = episodes.get(index + AHEAD) {
        prefetch(&episode.state, LINES);
    }
}
