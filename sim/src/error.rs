//! Why a run did not happen, or did not finish.

use std::fmt::Display;
use std::path::Path;

/// Whose problem an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A flag, agent, rule, config or deck is wrong. Nothing has been played or written.
    BadInput,
    /// Something went wrong on the way, such as a full disk or a failing bot.
    Failure,
}

/// A message that names the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of kind [`ErrorKind::BadInput`].
    #[doc(hidden)]
    pub fn bad_input(message: impl Display) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.to_string() }
    }

    /// An error of kind [`ErrorKind::Failure`].
    #[doc(hidden)]
    pub fn failure(message: impl Display) -> Self {
        Self { kind: ErrorKind::Failure, message: message.to_string() }
    }

    pub(crate) fn cannot_write(path: &Path, cause: impl Display) -> Self {
        Self::failure(format!("cannot write {}: {cause}", path.display()))
    }

    /// Whose problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The same error, said to be in `place`.
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<salad_engine::Error> for Error {
    fn from(error: salad_engine::Error) -> Self {
        Self::bad_input(error)
    }
}

/// Returns a bad-input [`Error`] with the formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(crate::Error::bad_input(format!($($message)+)));
        }
    };
}

pub(crate) use require;
