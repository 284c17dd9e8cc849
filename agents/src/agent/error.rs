//! How an agent, or a game that it plays, can fail.

use std::error::Error;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// The underlying cause of an error, shared so that the error can be cloned.
#[derive(Clone, Debug)]
pub struct Source(Arc<dyn Error + Send + Sync>);

// The cause is only ever read, so a panic cannot leave it half changed.
impl UnwindSafe for Source {}
impl RefUnwindSafe for Source {}

impl Source {
    /// Wraps any error.
    pub fn new(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(error.into().into())
    }
}

impl Deref for Source {
    type Target = dyn Error + Send + Sync;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// Why an agent could not decide. It ends the run.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct AgentError {
    pub(crate) turn: usize,
    pub(crate) message: String,
    pub(crate) source: Option<Source>,
}

impl AgentError {
    /// A failure at `turns[turn]`.
    pub fn new(turn: usize, message: impl Into<String>) -> Self {
        Self { turn, message: message.into(), source: None }
    }

    /// A failure at `turns[turn]` that keeps another error as its [`source`](Error::source).
    pub fn caused_by(turn: usize, source: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        let source = Source::new(source);
        Self { turn, message: source.to_string(), source: Some(source) }
    }

    /// Renumbers the failed turn, for an agent that passed only some of its turns on to another agent. `places` gives
    /// the original position of each turn that was passed on.
    #[doc(hidden)]
    pub fn among(self, places: &[usize]) -> Self {
        Self { turn: places.get(self.turn).copied().unwrap_or(0), ..self }
    }
}

/// An agent failed or broke the rules.
///
/// Its [`source`](Error::source) is the agent's [`AgentError`], or the engine's error for an illegal move.
#[derive(Clone, Debug, thiserror::Error)]
#[error("agent {agent} failed at table {table}: {message}")]
#[non_exhaustive]
pub struct Fault {
    /// The agent's number.
    pub agent: usize,
    /// The table's position in the slice that [`play`](crate::play) was given.
    pub table: usize,
    /// What went wrong.
    pub message: String,
    pub(crate) source: Source,
}

impl Fault {
    #[cold]
    pub(crate) fn new(agent: usize, table: usize, source: Source) -> Self {
        Self { agent, table, message: source.to_string(), source }
    }
}
