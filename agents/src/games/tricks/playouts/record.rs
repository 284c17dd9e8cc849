//! A log of the moves that the vector (SIMD) code made during one phase of a hand, such as passing cards or playing the
//! tricks. The games belong to a reinforcement-learning environment, where a learner plays against the heuristic.
//!
//! The vector code plays many games in step, each in one **lane** (element) of the vector registers. A game joins a
//! free lane, and leaves it when the learner must decide or the phase ends. The game's `State` is not touched
//! meanwhile. Afterwards the logged moves are replayed in each game's `State`.

use arrayvec::ArrayVec;
use fearless_simd::Level;
use salad_engine::internal::prefetch;
use salad_engine::tricks::{State, Tricks};

use super::WaitingGames;
use crate::agent::Opposed;
use crate::lanes::{MAX_LANES, dispatch_fast_lanes};

/// A phase has 104 moves at most. This is a power of two, so that `%` cheaply avoids a bounds check.
const MOST_MOVES: usize = 128;

/// The moves of one run of the vector code. Move 0 is the first move of the run, which may start partway through a
/// phase.
pub(super) struct MoveLog {
    pub(super) joined: ArrayVec<Joined, { MOST_MOVES * MAX_LANES }>,
    /// `cards[n][lane]` is the card that the lane played at move `n`. Bit `lane` of `left[n]` is set if the lane's game
    /// left after that move.
    pub(super) cards: [[i16; MAX_LANES]; MOST_MOVES],
    pub(super) left: [u32; MOST_MOVES],
}

/// A game that took a lane before one of the moves.
pub(super) struct Joined {
    pub(super) game: u16,
    pub(super) lane: u8,
    pub(super) before: u8,
}

impl MoveLog {
    pub(super) fn new() -> Self {
        Self { joined: ArrayVec::new(), cards: [[0; _]; _], left: [0; _] }
    }

    /// Replays the log in the games' states. `moves` is the number of moves from the start of the run to the end of the
    /// phase. A game that reached that end goes back into `queue` to wait for a lane, unless the game is over or the
    /// learner must decide next.
    #[inline(never)]
    pub(super) fn catch_up(
        &mut self,
        cpu: Level,
        game: &Tricks,
        moves: usize,
        queue: &mut WaitingGames,
        episodes: &mut [Opposed<'_, State>],
    ) {
        dispatch_fast_lanes!(cpu, _simd => {
            for (number, joined) in self.joined.iter().enumerate() {
                let next = &self.joined[(number + 1).min(self.joined.len() - 1)];
                prefetch(&*episodes[usize::from(next.game)].state, 2);
                let episode = &mut episodes[usize::from(joined.game)];
                if self.replay(game, joined, episode.state) == moves {
                    queue.offer(game, joined.game.into(), episode);
                }
            }
        });
        self.joined.clear();
    }

    /// Replays one game's moves. Returns how many moves the lanes had made when the game left.
    #[inline(always)]
    fn replay(&self, game: &Tricks, joined: &Joined, state: &mut State) -> usize {
        let lane = usize::from(joined.lane) % MAX_LANES;
        let mut made = usize::from(joined.before);
        let mut has_left = false;
        let cards = std::iter::from_fn(|| {
            let step = (!has_left).then_some(made % MOST_MOVES)?;
            has_left = self.left[step] >> lane & 1 == 1;
            made += 1;
            Some(self.cards[step][lane] as u8)
        });
        state.play_all(game, cards);
        made
    }
}
