//! Gives generic code the agents and the searches of a game, without compiling them again.
//!
//! Rust compiles a generic function anew in each crate that calls it, at that crate's level of optimisation. So a large
//! or hot one is reached through a function that is not generic. That function finds the game by its name, and returns
//! a `Box<dyn Any>`, which the generic caller turns back into its own type with [`unbox`].

use std::any::Any;

use salad_base::Result;
use salad_engine::Move;
use salad_engine::food::Knowledge;

use crate::games::{SimGame, for_game};
use crate::roster::{self, BuiltIn};
use crate::session::advice::{self, Advice};
use crate::session::coach::{Coach, Decision};
use crate::session::judge::Judge;
use crate::session::review::{self, Review};

/// One game's large functions, as this crate has compiled them.
#[expect(clippy::type_complexity, reason = "each field has the type of the function that it points to")]
pub struct Compiled<G: SimGame> {
    /// The built-in agents.
    pub built_in: fn() -> Vec<BuiltIn<G>>,
    /// Every legal move with its value and a reason, the best first. The last argument is a seed.
    pub advise: fn(&G, &G::State, &Judge, u64) -> Result<Vec<Advice>>,
    pub(crate) values: fn(&G, &G::State, &Judge) -> Result<Vec<(Move, f32)>>,
    pub(crate) review: fn(&G, &[Decision<G>], Knowledge, &Judge) -> Result<Review<G>>,
}

pub fn compiled<G: SimGame>() -> Compiled<G> {
    unbox(of_game(G::NAME).expect("every game is in the list of games"))
}

/// The value in a box that was made for the caller's own game.
pub fn unbox<T: 'static>(boxed: Box<dyn Any>) -> T {
    *boxed.downcast().expect("no two games have the same name")
}

#[inline(never)]
fn of_game(name: &str) -> Result<Box<dyn Any>> {
    for_game!(Some(name), G => Ok(Box::new(Compiled::<G> {
        built_in: roster::built_in,
        advise: advice::advise,
        values: |game, state, judge| Coach::new(game, judge).values(state, 0),
        review: review::review,
    }) as _))
}
