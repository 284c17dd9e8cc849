//! The [`Agent`] trait, which every player implements, and the [`Turn`] that an agent decides from.

pub(crate) mod error;
pub(crate) mod interrupt;
mod per_turn;

use std::any::Any;

use salad_engine::tricks::Tricks;
use salad_engine::{Game, Move, Moves, Rng, Seat, View};

use self::error::AgentError;
pub use self::per_turn::PerTurn;
use crate::simple::style::Style;

/// A way of choosing moves.
///
/// A move must depend on its [`Turn`] alone. An agent may keep scratch space, but no memory: it is asked about
/// many games at once, in batches of any size, and every thread has its own copy.
pub trait Agent<G: Game>: Send {
    /// Writes a legal move for each turn into `moves`, which is as long as `turns`. Forced turns come too.
    ///
    /// # Errors
    ///
    /// Any error ends the run.
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError>;

    /// How much the agent is shown. Results mark every agent that asks for more than its view.
    fn sight(&self) -> Sight {
        Sight::View
    }

    /// Lets a built-in agent play many moves at once as the opponent in a learning environment. The agent may make any
    /// of the moves before the learner's next decision, but they must be the moves that [`decide`](Self::decide) would
    /// make.
    #[doc(hidden)]
    fn play_episodes(&mut self, _: Episodes<'_, '_, G>) {}

    /// How the agent plays, if the vector code can make its moves. That code plays tables at which all the agents have a
    /// style.
    #[doc(hidden)]
    fn style(&mut self) -> Option<Style<'_, G>> {
        None
    }

    /// Whether the agent is far faster when all the games in a batch have had the same number of decisions.
    #[doc(hidden)]
    fn decides_in_step(&self) -> bool {
        false
    }

    /// Whether a call costs the agent about the same however many turns it has, as with a network in Python. Such an
    /// agent is asked as seldom as can be.
    #[doc(hidden)]
    fn wants_full_batches(&self) -> bool {
        false
    }

    /// A value for each legal move, where higher is better, or `None` if the agent puts no numbers on moves.
    #[doc(hidden)]
    fn move_values(&mut self, _: &Turn<'_, G>) -> Result<Option<Vec<(Move, f32)>>, AgentError> {
        Ok(None)
    }

    /// Tells an outside bot where it sits in the one game that it is about to play.
    #[doc(hidden)]
    fn sit(&mut self, _: Seating) {}
}

/// Which of a deal's games is being played, and which of its seats an agent holds.
#[derive(Clone, Copy, Debug)]
pub struct Seating {
    /// The number of the run's cell, which is one combination of the settings that the run varies.
    pub cell: usize,
    /// The number of the rotation. A deal is played several times, with the agents moved round the seats each time.
    pub rotation: usize,
    /// A bit for each seat that the agent holds.
    pub seats: u8,
}

/// Makes a pointer to an agent an agent too.
macro_rules! delegate {
    ($pointer:ty) => {
        impl<G: Game, A: Agent<G> + ?Sized> Agent<G> for $pointer {
            fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
                A::decide(self, turns, moves)
            }

            fn sight(&self) -> Sight {
                A::sight(self)
            }

            fn play_episodes(&mut self, episodes: Episodes<'_, '_, G>) {
                A::play_episodes(self, episodes);
            }

            fn style(&mut self) -> Option<Style<'_, G>> {
                A::style(self)
            }

            fn decides_in_step(&self) -> bool {
                A::decides_in_step(self)
            }

            fn wants_full_batches(&self) -> bool {
                A::wants_full_batches(self)
            }

            fn move_values(&mut self, turn: &Turn<'_, G>) -> Result<Option<Vec<(Move, f32)>>, AgentError> {
                A::move_values(self, turn)
            }

            fn sit(&mut self, seating: Seating) {
                A::sit(self, seating);
            }
        }
    };
}

delegate!(Box<A>);
delegate!(&mut A);

/// The games that are offered to [`Agent::play_episodes`]. They hold true states, so only this crate can open them.
pub struct Episodes<'a, 'b, G: Game> {
    pub(crate) game: &'a G,
    pub(crate) episodes: &'a mut [Opposed<'b, G::State>],
}

impl<'a, 'b, G: Game> Episodes<'a, 'b, G> {
    /// Wraps an environment's games, of which there must be fewer than 65,535.
    pub fn new(game: &'a G, episodes: &'a mut [Opposed<'b, G::State>]) -> Self {
        Self { game, episodes }
    }
}

/// A game in which the caller of an environment (the learner) holds the seat `own`, and the opponent holds the others.
pub struct Opposed<'a, State> {
    pub(crate) state: &'a mut State,
    pub(crate) own: Seat,
    /// Whether the caller has moved. Until it has, even a forced move is left to it.
    pub(crate) begun: bool,
    /// While this game waits in a queue, the position of the next game in that queue.
    pub(crate) next: u16,
}

impl<'a, State> Opposed<'a, State> {
    /// The caller holds `own`, and has made a move if the game has `begun`.
    #[inline(always)]
    pub fn new(state: &'a mut State, own: Seat, begun: bool) -> Self {
        Self { state, own, begun, next: 0 }
    }
}

/// How much an agent is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Sight {
    /// Only the view of the agent's seat.
    #[default]
    View,
    /// The view and the names of the foods, from which an agent could look up their true values.
    Names,
    /// The true state.
    Everything,
}

/// One decision: a seat's view, and a random stream.
pub struct Turn<'a, G: Game> {
    game: &'a G,
    state: &'a G::State,
    sight: Sight,
}

impl<G: Game> Clone for Turn<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for Turn<'_, G> {}

impl<'a, G: Game> Turn<'a, G> {
    /// The decision due in a game that is not over, for an agent with this sight.
    #[inline(always)]
    pub fn new(game: &'a G, state: &'a G::State, sight: Sight) -> Self {
        Self { game, state, sight }
    }

    /// What the seat to move may know.
    #[inline(always)]
    pub fn view(&self) -> View<'a, G> {
        self.game.view(self.state, self.game.turn(self.state).unwrap_or_default())
    }

    /// The legal moves.
    #[inline(always)]
    pub fn legal(&self) -> Moves {
        self.game.legal(self.state)
    }

    /// This decision's own random stream. Each call starts it afresh.
    #[inline(always)]
    pub fn rng(&self) -> Rng {
        self.game.stream(self.state)
    }

    /// A legal move as people say it. Needs [`Sight::Names`].
    pub fn move_name(&self, step: Move) -> Option<String> {
        self.game.move_name(self.state, step).filter(|_| self.sight >= Sight::Names)
    }

    /// The state, hidden cards and all. Needs [`Sight::Everything`].
    pub fn true_state(&self) -> Option<&'a G::State> {
        self.state_for(Sight::Everything)
    }

    /// The same turn, if the game is `tricks`. `G` may be any game, so its type is the only way to tell.
    #[inline]
    pub(crate) fn of_tricks(&self) -> Option<Turn<'a, Tricks>> {
        Some(Turn::new((self.game as &dyn Any).downcast_ref()?, (self.state as &dyn Any).downcast_ref()?, self.sight))
    }

    pub(crate) fn state_for(&self, needed: Sight) -> Option<&'a G::State> {
        (self.sight >= needed).then_some(self.state)
    }
}
