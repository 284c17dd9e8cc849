//! Vector playouts: sixteen games of `master` played out at once by the heuristic, one in each lane of a vector.
//!
//! The lanes make exactly the moves that the heuristic makes one at a time. They cannot reshuffle the discards, so a
//! game that comes to a reshuffle stops there, and the plain engine finishes it.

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

/// A game has at most 48 rounds, each of one objective, five plays and five draws.
const MOST_MOVES: usize = 48 * 11;

/// Whether the lanes can play these rules. Every rule key is named here, so a new key does not compile until the lanes
/// play it or it is sent to the plain engine.
pub(super) fn can_play(game: &Master) -> bool {
    let AllKeys {
        talk,
        simultaneous,
        hand_size,
        offered,
        next_start,
        tie,
        // The lanes read this key themselves.
        win_at: _,
        // These keys only shape the starting state, which the lanes load.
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
    /// A bit for each lane whose game is over. The other games have stopped short of a reshuffle.
    pub(super) over: u64,
    /// The final scores, by seat and then by lane.
    scores: [[i32; LANES]; MAX_PLAYERS],
    /// For each move, bit masks of the lanes that chose 1 and of the lanes that chose 2. The rest chose 0.
    moves: ArrayVec<[u16; 2], MOST_MOVES>,
    /// How many of the `moves` each lane made.
    lengths: [usize; LANES],
}

impl Endings {
    pub(super) fn new() -> Self {
        Self { over: 0, scores: [[0; LANES]; MAX_PLAYERS], moves: ArrayVec::new(), lengths: [0; LANES] }
    }

    pub(super) fn scores(&self, lane: usize) -> [i32; MAX_PLAYERS] {
        std::array::from_fn(|seat| self.scores[seat][lane])
    }

    /// Makes a lane's moves in `state`, which must be the state that the lane began from.
    pub(super) fn replay(&self, game: &Master, lane: usize, state: &mut State) {
        let moves = self.moves[..self.lengths[lane]].iter();
        state.play_all(game, moves.map(|&[one, two]| usize::from(one >> lane & 1) + 2 * usize::from(two >> lane & 1)));
    }
}

/// Plays up to [`LANES`] states out once for each opening (a first move, or `None` for the heuristic's own), and gives
/// `each` the opening's number and its endings. The lanes move in step, so every state must have had the same number of
/// moves, and none may be over or have had a reshuffle. Otherwise this returns false, and does nothing.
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
