//! The one error type of `salad`: a message for the user, with a kind and a subject that a program can match on.

use std::any::Any;
use std::fmt::Display;
use std::path::Path;

use salad_agents::internal::Source;

/// Whether an [`Error`] is a mistake in the input, or a failure while working.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A flag, agent, rule, config or deck is wrong. Nothing has been played or written.
    BadInput,
    /// Something went wrong on the way, such as a full disk or a failing bot.
    Failure,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// A file that cannot be read or written. The source is an [`io::Error`](std::io::Error).
    File,
    /// The text of a config file.
    Config,
    /// The rules, or the number of players.
    Rules,
    /// A table of foods.
    Deck,
    /// An agent: its name, its options, or how it played.
    Agent,
    /// A model. The source is a [`ModelError`](salad_agents::ModelError).
    Model,
    /// A move that is not legal.
    Move,
    /// A stored run that is damaged, has been changed, is in use by another process, or is in too new a format.
    Run,
    /// Anything else, such as options that make no sense together.
    Other,
}

/// An error with a message that names its cause. Any underlying error is its [`source`](std::error::Error::source).
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    subject: Subject,
    message: String,
    source: Option<Source>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error of any type, which can become the source of an [`Error`].
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Error {
    /// Whether the input was wrong, or something failed while working.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What the error is about.
    pub fn subject(&self) -> Subject {
        self.subject
    }
}

/// For this project's own crates.
#[doc(hidden)]
impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, subject: Subject::Other, message, source: None }
    }

    /// An error of kind [`ErrorKind::BadInput`].
    pub fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::BadInput, message.to_string())
    }

    /// An error of kind [`ErrorKind::Failure`].
    pub fn failure(message: impl Display) -> Self {
        Self::new(ErrorKind::Failure, message.to_string())
    }

    /// An error of kind [`ErrorKind::BadInput`] that wraps another error and repeats its message.
    pub fn invalid(source: impl Into<Cause>) -> Self {
        let source = source.into();
        Self::bad_input(&source).because(source)
    }

    /// An error of kind [`ErrorKind::Failure`] that wraps another error and repeats its message.
    pub fn failed(source: impl Into<Cause>) -> Self {
        let source = source.into();
        Self::failure(&source).because(source)
    }

    pub fn cannot_write(path: &Path, cause: std::io::Error) -> Self {
        Self::failed(cause).within(format!("cannot write {}", path.display())).about(Subject::File)
    }

    pub fn cannot_read(path: &Path, cause: std::io::Error) -> Self {
        Self::failed(cause).within(format!("cannot read {}", path.display())).about(Subject::File)
    }

    /// The same error, with a source.
    pub fn because(self, source: impl Into<Cause>) -> Self {
        Self { source: Some(Source::new(source)), ..self }
    }

    /// Sets the error's subject, unless the code that raised the error has already set a more exact one.
    pub fn about(self, subject: Subject) -> Self {
        Self { subject: if self.subject == Subject::Other { subject } else { self.subject }, ..self }
    }

    /// The same error, with `place` and a colon before its message, as in `deck.csv: it is empty`.
    pub fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// The same error, with `more` added to the end of its message.
    pub fn and(self, more: impl Display) -> Self {
        Self { message: format!("{}{more}", self.message), ..self }
    }

    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Whether the engine refused the game because its rules, number of players or deck cannot be played together.
    pub fn is_unplayable(&self) -> bool {
        use salad_engine::ErrorKind::{Deck, Players, Rules};
        let refusal = self.source.as_ref().and_then(|source| source.downcast_ref::<salad_engine::Error>());
        refusal.is_some_and(|refusal| matches!(refusal.kind(), Rules | Players | Deck))
    }

    /// The rule key that the engine found at fault.
    pub fn rule_key(&self) -> Option<&'static str> {
        self.source.as_ref()?.downcast_ref::<salad_engine::Error>()?.rule_key()
    }
}

impl From<salad_engine::Error> for Error {
    fn from(error: salad_engine::Error) -> Self {
        use salad_engine::ErrorKind as Engine;
        let subject = match error.kind() {
            Engine::Rules | Engine::Players => Subject::Rules,
            Engine::Deck => Subject::Deck,
            Engine::IllegalMove => Subject::Move,
            _ => Subject::Other,
        };
        Self::invalid(error).about(subject)
    }
}

/// The message of a caught panic.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("it gave no message")
}

/// Returns a bad-input [`Error`] with the formatted message unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::bad_input(format!($($message)+)));
        }
    };
}
