//! Players for the games of [`salad_engine`], and the loop that lets them play.
//!
//! An [`Agent`] turns a seat's view into a move. [`play`] runs a batch of [`Table`]s in step, so that each
//! agent decides for many games in one call.
//!
//! ```
//! use salad_agents::{Agent, Heuristic, Random, Table, play};
//! use salad_engine::{Deal, Game, tricks::{Rules, Tricks}};
//!
//! let game = Tricks::new(&Rules::default(), 4)?;
//! let mut agents: [Box<dyn Agent<Tricks>>; 2] = [Box::new(Heuristic::new(&game)), Box::new(Random)];
//! let mut tables = [Table::new(game.start(Deal::new(7, 0), &[]), &[0, 1, 1, 1])];
//! play(&game, &mut tables, &mut agents)?;
//! assert_eq!(game.turn(&tables[0].state), None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod agent;
mod games;
mod lanes;
mod learned;
mod per_game;
mod per_rules;
mod playable;
mod search;
mod simple;
mod table;

use agent::Episodes;
pub use agent::error::{AgentError, Fault};
pub use agent::{Agent, PerTurn, Sight, Turn};
pub use learned::{Learned, Model, ModelError, ModelErrorKind, Origin};
pub use playable::Playable;
pub use search::{Goal, Search};
pub use simple::{Heuristic, Naive, Random};
pub use table::{BATCH, Table, play};

/// Shared with the other `salad` crates and the benchmarks. Not part of the stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::agent::error::Source;
    pub use crate::agent::interrupt::{check_interrupt, interrupt_when};
    pub use crate::agent::{Episodes, Opposed, Seating};
    pub use crate::games::tricks::features::SUITE_OPPONENT;
    pub use crate::games::tricks::heuristic::{HandKind, Policy, Weights};
    pub use crate::games::tricks::playouts::card_rules::{CardRule, Decision};
    pub use crate::learned::features::Embedded;
    pub use crate::learned::{
        BatchEvaluator, Evaluation, FeatureBatch, Format, Groups, Network, Tensor, TensorWriter, check_format,
    };
    pub use crate::per_game::compiled_once;
    pub use crate::per_rules::{AnyRules, Builder};
    pub use crate::search::Appraisal;
    pub use crate::simple::simplified::{Departures, Merit, Simplified, Way};
}
