//! What the three games have in common: the [`Game`] trait, a seat's [`View`], and the sampler of [`Worlds`]. A world
//! is a guess at the whole state, hidden cards and all, that agrees with everything one seat has seen.

#[cfg(test)]
pub(crate) mod conformance;
mod moves;
mod seat;

use std::fmt::Debug;

pub use self::moves::{Move, Moves};
pub use self::seat::{MAX_PLAYERS, Seat};
use crate::food::Knowledge;
use crate::{Deal, Error, ErrorKind, Rng};

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// Validated rules for a number of players.
///
/// A state belongs to the game that started it: other rules would misread it.
pub trait Game: sealed::Sealed + Clone + Debug + Send + Sync + 'static {
    /// One game in progress, hidden cards and all. Agents get a [`View`] of it.
    type State: Clone + Debug + PartialEq + Send + Sync;

    /// The sampler of the states that a seat cannot tell from the true one.
    type Worlds: Worlds<Self>;

    /// The game's name on the command line.
    const NAME: &'static str;

    /// Whether scores are penalty points, so that the lowest wins.
    const LOWEST_WINS: bool;

    /// The number of seats.
    fn players(&self) -> usize;

    /// Deals a game. `knowledge` says, for each seat, how well it guesses the foods' values. Seats past the end of the
    /// slice guess as `people` do, and `tricks` ignores the slice.
    fn start(&self, deal: Deal, knowledge: &[Knowledge]) -> Self::State;

    /// Like [`start`](Self::start), but reuses a state of this game that is no longer needed, which saves copying one.
    fn restart(&self, state: &mut Self::State, deal: Deal, knowledge: &[Knowledge]);

    /// The seat to move, or `None` once the game is over.
    fn turn(&self, state: &Self::State) -> Option<Seat>;

    /// The moves open to the seat to move. Empty once the game is over.
    fn legal(&self, state: &Self::State) -> Moves;

    /// Makes a move that the caller knows to be legal. Any other may panic or spoil the state.
    fn play_unchecked(&self, state: &mut Self::State, step: Move);

    /// Makes a move. An illegal move changes nothing, and its error lists the legal moves.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::IllegalMove`], also once the game is over.
    #[inline(always)]
    fn play(&self, state: &mut Self::State, step: Move) -> Result<(), Error> {
        if !self.legal(state).contains(step) {
            return Err(illegal(self, state, step));
        }
        self.play_unchecked(state, step);
        Ok(())
    }

    /// Plays to the end, each seat taking [`Moves::choose`] from its own [`stream`](Self::stream).
    #[doc(hidden)]
    fn finish_at_random(&self, state: &mut Self::State) {
        while let Some(step) = self.legal(state).choose(&mut self.stream(state)) {
            self.play_unchecked(state, step);
        }
    }

    /// A seat's score so far.
    fn score(&self, state: &Self::State, seat: Seat) -> i32;

    /// How many moves have been made, forced ones too.
    fn decisions(&self, state: &Self::State) -> u32;

    /// The random stream for the decision now due. Drawing from it changes neither the cards nor any other decision.
    fn stream(&self, state: &Self::State) -> Rng;

    /// What `seat` may know.
    #[inline(always)]
    fn view<'a>(&'a self, state: &'a Self::State, seat: Seat) -> View<'a, Self> {
        View { game: self, state, seat }
    }

    /// A legal move as people say it: a card, an objective, a food's name, a pile or a gap.
    fn move_name(&self, state: &Self::State, step: Move) -> Option<String>;
}

#[cold]
fn illegal<G: Game>(game: &G, state: &G::State, step: Move) -> Error {
    let Some(seat) = game.turn(state) else {
        return Error::new(ErrorKind::IllegalMove, "the game is over, so no move is legal");
    };
    let legal: Vec<String> = game.legal(state).iter().map(|step| step.index().to_string()).collect();
    Error::new(
        ErrorKind::IllegalMove,
        format!("move {} is not legal for seat {seat}; the legal moves are {}", step.index(), legal.join(", ")),
    )
}

/// What one seat may know of a game. Each game adds its own methods.
///
/// Nothing leads from a view back to the state:
///
/// ```compile_fail,E0616
/// fn peek(view: salad_engine::View<'_, salad_engine::tricks::Tricks>) {
///     let _ = view.state;
/// }
/// ```
#[doc(alias = "information state", alias = "information set")]
pub struct View<'a, G: Game> {
    pub(crate) game: &'a G,
    pub(crate) state: &'a G::State,
    pub(crate) seat: Seat,
}

impl<G: Game> Clone for View<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for View<'_, G> {}

impl<'a, G: Game> View<'a, G> {
    /// The seat whose view this is.
    #[inline(always)]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The number of seats.
    #[inline(always)]
    pub fn players(&self) -> usize {
        self.game.players()
    }

    /// The game's rules, which reveal nothing about this deal.
    #[inline(always)]
    pub fn game(&self) -> &'a G {
        self.game
    }

    /// The seat to move, or `None` once the game is over.
    #[inline(always)]
    pub fn turn(&self) -> Option<Seat> {
        self.game.turn(self.state)
    }

    /// This seat's legal moves. Empty when it is not to move.
    #[inline(always)]
    pub fn legal(&self) -> Moves {
        if self.turn() == Some(self.seat) { self.game.legal(self.state) } else { Moves::default() }
    }

    /// Any seat's score so far.
    #[inline]
    pub fn score(&self, seat: Seat) -> i32 {
        self.game.score(self.state, seat)
    }

    /// A sampler of the states that this seat cannot tell from the true one. `None` when it is not to move.
    #[doc(alias = "determinize")]
    pub fn worlds(&self, rng: &mut Rng) -> Option<G::Worlds> {
        G::Worlds::new(*self, rng)
    }
}

/// Draws whole states that agree with one seat's view, for a search to play on.
///
/// The worlds depend only on the view and the random stream. Chance that is still to come in a world, such as a later
/// shuffle, is drawn afresh, and is never the real game's.
#[doc(alias = "determinization", alias = "resample")]
pub trait Worlds<G: Game>: sealed::Sealed + Sized {
    /// A sampler for the seat to move. `None` for any other seat.
    #[doc(hidden)]
    fn new(view: View<'_, G>, rng: &mut Rng) -> Option<Self>;

    /// The next world.
    fn draw(&mut self, rng: &mut Rng) -> &G::State;

    /// The next world, including the parts that [`draw`](Self::draw) skips because a search needs none of them: later
    /// hands, the cards that other seats passed on, and the names of foods. `view` must be the view that the sampler
    /// was made from.
    #[doc(hidden)]
    fn draw_whole(&mut self, view: View<'_, G>, rng: &mut Rng) -> G::State;
}
