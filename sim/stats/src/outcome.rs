//! The result of one finished game: each seat's score and rank, and which agent sat there.

use salad_agents::Table;
use salad_engine::{Game, MAX_PLAYERS, Seat};

/// A win is counted as this many shares. Every number from 1 to 8 divides it, so tied seats split a win in integers.
pub const WHOLE_WIN: i64 = 840;

#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    scores: [i32; MAX_PLAYERS],
    /// For each seat, how many seats did better, and how many did equally well, counting the seat itself.
    better: [u8; MAX_PLAYERS],
    equal: [u8; MAX_PLAYERS],
    /// The index of the agent in each seat.
    agents: [u8; MAX_PLAYERS],
    decisions: u32,
    players: u8,
}

impl Outcome {
    #[inline]
    pub fn new<G: Game>(game: &G, state: &G::State) -> Self {
        let players = game.players();
        let mut outcome = Self { decisions: game.decisions(state), players: players as u8, ..Self::default() };
        for seat in Seat::all(players) {
            outcome.scores[seat.index()] = game.score(state, seat);
        }
        for &other in &outcome.scores[..players] {
            for (seat, &own) in outcome.scores.iter().enumerate() {
                outcome.better[seat] += u8::from(if G::LOWEST_WINS { other < own } else { other > own });
                outcome.equal[seat] += u8::from(other == own);
            }
        }
        outcome
    }

    /// The outcome at a table, which also records the agent in each seat. [`new`](Self::new) has agent 0 in every seat.
    #[inline]
    pub fn at<G: Game>(game: &G, table: &Table<G>) -> Self {
        Self { agents: std::array::from_fn(|seat| table.agent(Seat::new(seat)) as u8), ..Self::new(game, &table.state) }
    }

    #[inline]
    pub fn agent(&self, seat: Seat) -> usize {
        self.agents[seat.index()].into()
    }

    #[inline]
    pub fn decisions(&self) -> u32 {
        self.decisions
    }

    #[inline]
    pub fn score(&self, seat: Seat) -> i32 {
        self.scores[seat.index()]
    }

    /// A seat's rank, where 1 is the best. Equal scores share the better rank.
    #[inline]
    pub fn rank(&self, seat: Seat) -> u8 {
        self.better[seat.index()] + 1
    }

    /// How many seats share the win with this one, itself included; 0 if it did not win.
    #[inline]
    pub fn first_among(&self, seat: Seat) -> usize {
        usize::from(self.better[seat.index()] == 0) * usize::from(self.equal[seat.index()])
    }

    #[inline]
    pub fn win_is_shared(&self) -> bool {
        self.better[..self.players.into()].iter().filter(|&&better| better == 0).count() > 1
    }

    /// As [`first_among`](Self::first_among), for last place.
    #[inline]
    pub fn last_among(&self, seat: Seat) -> usize {
        let better = self.better[seat.index()];
        let equal = self.equal[seat.index()];
        usize::from(better + equal == self.players) * usize::from(equal)
    }
}

/// One seat's part of [`WHOLE_WIN`], when `among` seats split a win or a loss. It is 0 if `among` is 0.
#[inline]
pub fn shares(among: usize) -> i64 {
    [0, 840, 420, 280, 210, 168, 140, 120, 105][among]
}
