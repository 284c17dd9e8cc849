//! Vector playouts: sixteen games of `master` played out at once by one agent, one in each lane of a vector.
//!
//! The lanes make exactly the moves that the agent makes one at a time. They cannot reshuffle the discards, so a
//! game that comes to a reshuffle stops there, and the plain engine finishes it.

mod choice;
mod game;
mod hand;
mod naive;
mod talk;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};
use salad_engine::food::Guessers;
use salad_engine::internal::LOOKS;
use salad_engine::master::{AllKeys, HAND, Master, NextStart, OFFERED, State, Tie};
use salad_engine::{Game, MAX_PLAYERS, Move, Seat};

use self::game::MasterLanes;
use crate::BATCH;
use crate::agent::Seated;

pub(super) const LANES: usize = LOOKS;

const MAX_SEATS: usize = 5;
const MOST_ROUNDS: usize = 48;

/// A round has the choice of an objective, and each seat's claim, play and draw.
const MOST_MOVES: usize = MOST_ROUNDS * (1 + 3 * MAX_SEATS);

/// The agent that holds every seat, with its chances of telling the truth and of believing a claim in table talk.
#[derive(Clone, Copy)]
pub(super) enum Player {
    Heuristic { honesty: Option<f32>, trust: Option<f32> },
    Naive { trust: f32 },
}

impl Player {
    #[inline(always)]
    fn is_naive(self) -> bool {
        matches!(self, Self::Naive { .. })
    }
}

/// Whether the lanes can play these rules. Every rule key is named here, so a new key does not compile until the lanes
/// play it or it is sent to the plain engine.
pub(super) fn can_play(game: &Master) -> bool {
    let AllKeys {
        simultaneous,
        hand_size,
        offered,
        next_start,
        tie,
        // The lanes read these keys themselves.
        talk: _,
        win_at: _,
        // These keys only shape the starting state, which the lanes load.
        objectives: _,
        objectives_used: _,
        head_start: _,
    } = game.rules().all_keys();
    let in_step = !simultaneous && *next_start == NextStart::Left;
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

/// Plays up to [`LANES`] states out once for each opening (a first move, or `None` for the player's own), and gives
/// `each` the opening's number and its endings. The lanes move in step, so every state must have had the same number of
/// moves, and none may be over or have had a reshuffle. With table talk, no move may have been made, since the lanes
/// must hear every claim. Otherwise this returns false, and does nothing.
#[inline(never)]
pub(super) fn play_out(
    cpu: Level,
    game: &Master,
    player: Player,
    states: &[&State],
    openings: &[Option<Move>],
    each: &mut dyn FnMut(usize, &Endings),
) -> bool {
    let in_step = |state: &&State| game.turn(state).is_some() && game.decisions(state) == game.decisions(states[0]);
    let contents: ArrayVec<_, LANES> =
        states.iter().copied().filter(in_step).filter_map(|state| state.contents(game)).collect();
    if contents.len() < states.len().max(1) || (game.rules().talk && game.decisions(states[0]) > 0) {
        return false;
    }
    let mut guessers: [Guessers; MAX_SEATS] = Default::default();
    let mut endings = Endings::new();
    dispatch!(cpu, simd => {
        for seat in Seat::all(game.players()) {
            guessers[seat.index()].draw(simd, contents.iter().map(|contents| contents.deck), seat);
        }
        let mut start = MasterLanes::load(simd, game, player, states, &contents, &guessers);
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

/// Plays the games in which the player holds every seat, for as long as they fit the lanes.
pub(super) fn play_games(cpu: Level, game: &Master, player: Player, tables: &mut [Seated<'_, State>]) {
    // In a seat that has no guesses, `naive` plays at random.
    let all_guess = |state: &State| Seat::all(game.players()).all(|seat| game.view(state, seat).sigma(seat).is_some());
    let own = tables.iter_mut().filter(|table| table.random == 0 && (!player.is_naive() || all_guess(table.state)));
    let mut tables: ArrayVec<_, BATCH> = own.take(BATCH).collect();
    for tables in tables.chunks_mut(LANES) {
        let mut kept = Endings::new();
        let states: ArrayVec<&State, LANES> = tables.iter().map(|table| &*table.state).collect();
        play_out(cpu, game, player, &states, &[None], &mut |_, endings| {
            kept.moves.extend(endings.moves.iter().copied());
            kept.lengths = endings.lengths;
        });
        drop(states);
        for (lane, table) in tables.iter_mut().enumerate() {
            kept.replay(game, lane, table.state);
        }
    }
}
