//! The handicaps in a batch's games. A handicap is a number of points that a seat's total starts with. It counts in the
//! seat's score, and so decides who wins, but it is no part of the rewards for points.

use salad_base::{Result, require};
use salad_engine::{Deal, Game, Seat};

use super::mix::OpponentShares;
use crate::games::SimGame;

/// The handicaps of the seats that the caller plays.
#[derive(Clone, Debug, Default)]
pub enum CallerHandicap {
    /// The caller has no handicap.
    #[default]
    None,
    /// The handicap of the caller's one seat, wherever that is drawn. The other seats must have opponents.
    OwnSeat(i32),
    /// A handicap for each seat, when the caller plays them all.
    BySeat(Vec<i32>),
}

/// Gives each seat its handicap at the start of a game.
pub struct Handicaps<G: Game> {
    caller: CallerHandicap,
    /// The handicap of each opponent, and how the opponents are drawn.
    opponents: Vec<i32>,
    shares: OpponentShares,
    /// Only a [`SimGame`] can give a handicap, but a batch can be of any game. So the function is stored here.
    give: fn(&G, &mut G::State, Seat, i32),
}

impl<G: SimGame> Handicaps<G> {
    /// Returns the game, made able to seat these handicaps, and the handicaps if there are any. Each of the `opponents`
    /// is the weight with which an agent is drawn for a seat, and that agent's handicap.
    pub fn new(game: G, caller: CallerHandicap, opponents: &[(f64, Option<i32>)]) -> Result<(G, Option<Self>)> {
        let players = game.players();
        let own = match &caller {
            CallerHandicap::None => &[],
            CallerHandicap::OwnSeat(points) => std::slice::from_ref(points),
            CallerHandicap::BySeat(points) => &points[..],
        };
        let all = || own.iter().copied().chain(opponents.iter().filter_map(|(_, points)| *points));
        let game = all().try_fold(game, G::with_handicap)?;
        require!(
            !(matches!(caller, CallerHandicap::OwnSeat(_)) && opponents.is_empty()),
            "handicap: you play every seat here, so give a list of {players} handicaps, one for each seat"
        );
        if let CallerHandicap::BySeat(_) = caller {
            require!(
                opponents.is_empty(),
                "handicap: your seat is drawn with each deal, so give one number and not a list. An opponent takes \
                 its own handicap as an option, as in \"heuristic:handicap=-100\""
            );
            let given = own.len();
            require!(given == players, "handicap: there are {players} seats, but the list has {given} handicaps");
        }
        if all().all(|points| points == 0) {
            return Ok((game, None));
        }
        let shares = OpponentShares::new(opponents.iter().map(|(weight, _)| *weight));
        let opponents = opponents.iter().map(|(_, points)| points.unwrap_or(0)).collect();
        Ok((game, Some(Self { caller, opponents, shares, give: G::give_handicap })))
    }
}

impl<G: Game> Handicaps<G> {
    /// Gives the handicaps to a `state` that has just been dealt from `deal`.
    #[inline(never)]
    pub fn give(&self, game: &G, state: &mut G::State, deal: Deal) {
        let own = super::episode::callers_seat(game, deal);
        for seat in Seat::all(game.players()) {
            let points = match &self.caller {
                CallerHandicap::BySeat(points) => points[seat.index()],
                _ if seat != own => self.opponents[self.shares.opponent_in(seat, deal)],
                CallerHandicap::OwnSeat(points) => *points,
                CallerHandicap::None => 0,
            };
            (self.give)(game, state, seat, points);
        }
    }
}
