//! Vector playouts: games of `master` played out by the heuristic, a different one in each lane.
//!
//! The lanes make exactly the heuristic's moves. A game that comes to a reshuffle leaves them, for the plain engine.

mod choice;
mod game;
mod hand;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use salad_engine::internal::LOOKS;
use salad_engine::master::{AllKeys, HAND, Master, NextStart, OFFERED, State, Tie};
use salad_engine::{Game, MAX_PLAYERS, Move};

use self::game::MasterLanes;
use crate::agent::Seated;

pub(super) const LANES: usize = LOOKS;

/// 48 rounds of five players.
const MOST_MOVES: usize = 48 * 11;

/// It names every key, so that a new one does not compile until it is played here or sent to the plain engine.
pub(super) fn can_play(game: &Master) -> bool {
    let AllKeys {
        talk,
        simultaneous,
        hand_size,
        offered,
        next_start,
        tie,
        // The lanes read this themselves.
        win_at: _,
        // These reach them through the state.
        objectives: _,
        objectives_used: _,
        head_start: _,
    } = game.rules().all_keys();
    let in_step = !talk && !simultaneous && *next_start == NextStart::Left;
    let fits = hand_size.iter().all(|&size| size == HAND) && *offered <= OFFERED;
    in_step && fits && matches!(tie, Tie::Earliest | Tie::Latest | Tie::Nobody)
}

/// What became of the game in each lane.
pub(super) struct Endings {
    /// A bit for each lane that is over. The others have stopped short of a reshuffle.
    pub(super) over: u64,
    /// By seat, then lane.
    scores: [[i32; LANES]; MAX_PLAYERS],
    /// By move: the lanes that chose 1, and those that chose 2.
    moves: ArrayVec<[u16; 2], MOST_MOVES>,
    /// By lane: how many of those it made.
    lengths: [usize; LANES],
}

impl Endings {
    pub(super) fn new() -> Self {
        Self { over: 0, scores: [[0; LANES]; MAX_PLAYERS], moves: ArrayVec::new(), lengths: [0; LANES] }
    }

    pub(super) fn scores(&self, lane: usize) -> [i32; MAX_PLAYERS] {
        std::array::from_fn(|seat| self.scores[seat][lane])
    }

    /// Makes a lane's moves in the state that it began from.
    pub(super) fn replay(&self, game: &Master, lane: usize, state: &mut State) {
        let moves = self.moves[..self.lengths[lane]].iter();
        state.play_all(game, moves.map(|&[one, two]| usize::from(one >> lane & 1) + 2 * usize::from(two >> lane & 1)));
    }
}

/// Plays up to [`LANES`] states out once for each opening, and gives `each` what came of it. Returns false, and
/// does nothing, unless all stand at one point of a game that has had no reshuffle.
#[inline(never)]
pub(super) fn play_out(
    cpu: Level,
    game: &Master,
    states: &[&State],
    openings: &[Option<Move>],
    each: &mut dyn FnMut(usize, &Endings),
) -> bool {
    let in_step = |state: &&State| game.turn(state).is_some() && game.decisions(state) == game.decisions(states[0]);
    let contents: ArrayVec<_, LANES> =
        states.iter().copied().filter(in_step).filter_map(|state| state.contents(game)).collect();
    if contents.len() < states.len().max(1) {
        return false;
    }
    let mut endings = Endings::new();
    dispatch!(cpu, simd => {
        let mut start = MasterLanes::load(simd, game, states, &contents);
        for (number, &opening) in openings.iter().enumerate() {
            let mut copy;
            let lanes = if number + 1 < openings.len() {
                copy = start.clone();
                &mut copy
            } else {
                &mut start
            };
            lanes.finish(opening, &mut endings);
            each(number, &endings);
        }
    });
    true
}

/// Plays games in which the heuristic holds every seat, for as long as they fit the lanes.
pub(super) fn play_games(cpu: Level, game: &Master, tables: &mut [Seated<'_, State>]) {
    for tables in tables.chunks_mut(LANES).filter(|tables| tables.iter().all(|table| table.random == 0)) {
        let mut kept = Endings::new();
        let states: ArrayVec<&State, LANES> = tables.iter().map(|table| &*table.state).collect();
        play_out(cpu, game, &states, &[None], &mut |_, endings| {
            kept.moves.extend(endings.moves.iter().copied());
            kept.lengths = endings.lengths;
        });
        drop(states);
        for (lane, table) in tables.iter_mut().enumerate() {
            kept.replay(game, lane, table.state);
        }
    }
}
