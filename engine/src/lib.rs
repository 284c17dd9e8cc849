//! The rules of Salad ([`tricks`]), Salad Master ([`master`]) and its one-player form ([`solo`]).
//!
//! A [`Game`] is a set of validated rules. It starts a state from a [`Deal`], and shows each seat a
//! [`View`] that holds only what the seat may know. Play never touches the heap.
//!
//! ```
//! use salad_engine::{Deal, Game, Seat, tricks::{Rules, Tricks}};
//!
//! let game = Tricks::new(&Rules::default(), 4)?;
//! let mut state = game.start(Deal::new(7, 0), &[]);
//! while let Some(first_legal) = game.legal(&state).iter().next() {
//!     game.play(&mut state, first_legal)?;
//! }
//! assert_eq!(Seat::all(4).map(|seat| game.score(&state, seat)).sum::<i32>(), 885);
//! # Ok::<(), salad_engine::Error>(())
//! ```

#![warn(missing_docs)]

#[macro_use]
mod rule_set;

mod chance;
mod cpu;
mod encoding;
mod error;
pub mod food;
mod game;
pub mod master;
pub mod solo;
pub mod tricks;

pub use chance::{Deal, Rng};
pub use encoding::Encoded;
pub use error::{Error, ErrorKind};
pub use game::{Game, MAX_PLAYERS, Move, Moves, Seat, View, Worlds};
pub use rule_set::RuleSet;

/// The engine's version. It is raised whenever the same seed and the same moves would give another game.
pub const VERSION: u32 = 1;

/// Shared with the other `salad` crates. Not part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::chance::{StreamKey, StreamLanes};
    pub use crate::cpu::{few_ones, pick, prefetch};
    pub use crate::encoding::find_part;
    pub use crate::encoding::tensors::{Bounds, Tensors};
    pub use crate::food::encoding::LIMIT as FOOD_LIMIT;
    pub use crate::food::looks::{LOOKS, Looks, TrueDeck};
    pub use crate::master::known::Known as KnownMaster;
    pub use crate::rule_set::words::{nearest, unknown};
    pub use crate::solo::known::Known as KnownSolo;
    pub use crate::tricks::known::Known as KnownTricks;
    pub use crate::tricks::rules::SOLITAIRE;
}
