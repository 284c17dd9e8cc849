//! Compiles a generic function once for each game, in the crate that defines the function.
//!
//! Rust compiles a generic function again in every crate that calls it, and at that crate's level of optimisation. That
//! would make builds slow, and games too. So each public entry point with much code behind it only calls through a
//! pointer, which `compiled_once!` supplies. The crates `salad-play` and `salad-runs` use the macro too.

use salad_engine::Move;

use crate::{AgentError, Turn};

/// The type of [`Agent::decide`](crate::Agent::decide), for an agent `A` of the game `G`.
pub(crate) type Decide<A, G> = fn(&mut A, &[Turn<'_, G>], &mut [Move]) -> Result<(), AgentError>;

/// A pointer to the one compiled copy of a generic function, for the game that the calling code names `G`. For example,
/// `compiled_once!(choose: fn(&G) -> Move)(game)` does what `choose(game)` does.
#[doc(hidden)]
#[macro_export]
macro_rules! __compiled_once {
    ($function:path: $pointer:ty) => {{
        use std::any::Any;

        type Pointer<G> = $pointer;
        // A static is never generic, even inside a generic function, so these three are compiled here.
        static TRICKS: Pointer<salad_engine::tricks::Tricks> = $function;
        static MASTER: Pointer<salad_engine::master::Master> = $function;
        static SOLO: Pointer<salad_engine::solo::Solo> = $function;
        *(<dyn Any>::downcast_ref::<Pointer<G>>(&TRICKS))
            .or(<dyn Any>::downcast_ref(&MASTER))
            .or(<dyn Any>::downcast_ref(&SOLO))
            .expect("`Game` is sealed, and every game is listed here")
    }};
}

pub use __compiled_once as compiled_once;
