//! Vector playouts: sixteen games of `master` played out at once, one in each lane of a vector. The seats may hold any mix
//! of `heuristic`, `naive` and `random`, with any mistakes and simple rules.
//!
//! The lanes make exactly the moves that the agents make one at a time. They cannot reshuffle the discards, so a
//! game that comes to a reshuffle stops there, and the plain engine finishes it.

mod choice;
mod game;
mod hand;
mod naive;
mod players;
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
use self::players::{DepartureLanes, LaneMoves};
pub(super) use self::players::{Player, Players};
use crate::simple::style::Chooser;
use crate::table::{FastPaths, Styles};
use crate::{BATCH, Table};

pub(super) const LANES: usize = LOOKS;

const MAX_SEATS: usize = 5;
const MOST_ROUNDS: usize = 48;

/// A round has the choice of an objective, and each seat's claim, play and draw.
const MOST_MOVES: usize = MOST_ROUNDS * (1 + 3 * MAX_SEATS);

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
    moves: ArrayVec<LaneMoves, MOST_MOVES>,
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
        state.play_all(game, self.moves[..self.lengths[lane]].iter().map(|moves| moves.of(lane)));
    }
}

/// Plays up to [`LANES`] states out once for each opening (a first move, or `None` for the mover's own), and gives
/// `each` the opening's number and its endings. The lanes move in step, so every state must have had the same number of
/// moves, and none may be over or have had a reshuffle. With table talk, no move may have been made, since the lanes
/// must hear every claim. Otherwise this returns false, and does nothing.
#[inline(never)]
pub(super) fn play_out(
    cpu: Level,
    game: &Master,
    players: &Players,
    mut departures: Option<&mut DepartureLanes<'_>>,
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
        for seat in Seat::all(game.players()).filter(|&seat| players.guessing(seat) != 0) {
            guessers[seat.index()].draw(simd, contents.iter().map(|contents| contents.deck), seat);
        }
        let mut start = MasterLanes::load(simd, game, players, states, &contents, &guessers);
        for (number, &opening) in openings.iter().enumerate() {
            let mut copy;
            let lanes = if number + 1 < openings.len() {
                copy = start.clone();
                &mut copy
            } else {
                &mut start
            };
            lanes.finish(opening, departures.as_deref_mut(), &mut endings);
            each(number, &endings);
        }
    });
    true
}

impl FastPaths for Master {
    fn play_styles(&self, styles: &mut Styles<'_, Self>, tables: &mut [Table<Self>]) {
        if can_play(self) {
            play_games(Level::new(), self, styles, tables);
        }
    }

    /// `random` looks at no food, so this skips the guesses that the engine would cache at each move.
    fn play_randomly(&self, state: &mut State) {
        while let Some(step) = self.legal(state).choose(&mut self.stream(state)) {
            state.play_all(self, [step.index()].into_iter());
        }
    }
}

/// Plays the open tables at which every agent has a style, for as long as their games fit the lanes.
fn play_games(cpu: Level, game: &Master, styles: &Styles<'_, Master>, tables: &mut [Table<Master>]) {
    // A table at which `random` holds every seat has no work for the lanes.
    let fits = |table: &Table<Master>| {
        let thinks = |agent: u8| Some(!matches!(styles.get(usize::from(agent))?.as_ref()?.chooser, Chooser::Random));
        table.agents[..game.players()].iter().try_fold(false, |any, &agent| Some(thinks(agent)? | any)) == Some(true)
    };
    let mut tables: ArrayVec<_, BATCH> = tables.iter_mut().filter(|table| table.is_open(game) && fits(table)).collect();
    // Each kind of player in a seat takes its own time, so tables with the same seating should share the lanes.
    tables.sort_unstable_by_key(|table| u64::from_be_bytes(table.agents));
    // This is large, so it is made only if it is needed.
    let mut lanes;
    let mut departures = None;
    if !tables.is_empty() && styles.iter().flatten().any(|style| style.departures.is_some()) {
        lanes = DepartureLanes::new(game, styles);
        departures = Some(&mut lanes);
    }
    for tables in tables.chunks_mut(LANES) {
        let players = Players::at(game, styles, tables);
        departures.iter_mut().for_each(|departures| departures.seat(tables));
        let mut kept = Endings::new();
        let states: ArrayVec<&State, LANES> = tables.iter().map(|table| &table.state).collect();
        play_out(cpu, game, &players, departures.as_deref_mut(), &states, &[None], &mut |_, endings| {
            kept.moves.extend(endings.moves.iter().copied());
            kept.lengths = endings.lengths;
        });
        drop(states);
        for (lane, table) in tables.iter_mut().enumerate() {
            kept.replay(game, lane, &mut table.state);
        }
    }
}
