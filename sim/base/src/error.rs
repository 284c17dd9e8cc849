//! Why a run did not happen, or did not finish.

use std::any::Any;
use std::fmt::Display;
use std::path::Path;

use salad_agents::internal::Source;

/// Whose problem an [`Error`] is.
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
    /// A stored run, which is damaged, changed, taken or too new.
    Run,
    /// Anything else, such as options that make no sense together.
    Other,
}

/// A message that names the cause. Any error that lay behind it is its [`source`](std::error::Error::source).
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    subject: Subject,
    message: String,
    source: Option<Source>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Any error, as a source.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, subject: Subject::Other, message, source: None }
    }

    /// An error of kind [`ErrorKind::BadInput`].
    #[doc(hidden)]
    pub fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::BadInput, message.to_string())
    }

    /// An error of kind [`ErrorKind::Failure`].
    #[doc(hidden)]
    pub fn failure(message: impl Display) -> Self {
        Self::new(ErrorKind::Failure, message.to_string())
    }

    /// Bad input, in the words of its source.
    pub fn invalid(source: impl Into<Cause>) -> Self {
        let source = source.into();
        Self::bad_input(&source).because(source)
    }

    /// A failure, in the words of its source.
    #[doc(hidden)]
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

    /// Whose problem it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What it is about.
    pub fn subject(&self) -> Subject {
        self.subject
    }

    /// The same error, with a source.
    pub fn because(self, source: impl Into<Cause>) -> Self {
        Self { source: Some(Source::new(source)), ..self }
    }

    /// Gives it a subject, unless a lower layer has given it a closer one.
    pub fn about(self, subject: Subject) -> Self {
        Self { subject: if self.subject == Subject::Other { subject } else { self.subject }, ..self }
    }

    /// The same error, said to be in `place`.
    #[doc(hidden)]
    pub fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// The same error, with more words at its end.
    pub fn and(self, more: impl Display) -> Self {
        Self { message: format!("{}{more}", self.message), ..self }
    }

    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Whether the engine refused rules that were well written.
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

/// What a panic said.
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
