//! Gives generic code the built-in agents of a game, without compiling them again.
//!
//! Rust compiles a generic function anew in each crate that calls it, at that crate's level of optimisation. So a large
//! or hot one is reached through a function that is not generic. That function finds the game by its name, and returns
//! a `Box<dyn Any>`, which the generic caller turns back into its own type with [`unbox`].

use std::any::Any;

use salad_base::Result;

use crate::games::{SimGame, for_game};
use crate::roster::{self, BuiltIn};

/// The same list as [`roster::built_in`].
pub fn built_in<G: SimGame>() -> Vec<BuiltIn<G>> {
    built_in_by_name(G::NAME).map_or_else(|_| Vec::new(), unbox)
}

#[inline(never)]
fn built_in_by_name(game: &str) -> Result<Box<dyn Any>> {
    for_game!(Some(game), G => Ok(Box::new(roster::built_in::<G>()) as _))
}

/// The value in a box that was made for the caller's own game.
pub fn unbox<T: 'static>(boxed: Box<dyn Any>) -> T {
    *boxed.downcast().expect("no two games have the same name")
}
