//! The engine's one error type, for rules, decks, values and moves that it refuses.

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A rule cannot be played as it is set. [`Error::rule_key`] says which.
    Rules,
    /// The game cannot seat so many players.
    Players,
    /// A food is not valid, or the deck is too small or too large.
    Deck,
    /// A word is not one of the choices, or a number is out of range.
    Value,
    /// The move is not legal now.
    IllegalMove,
}

/// Rules that cannot be played, a word that is not one of the choices, or an illegal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    rule_key: Option<&'static str>,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, rule_key: None, message: message.into() }
    }

    pub(crate) fn value(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Value, message)
    }

    pub(crate) fn rule(key: &'static str, message: impl Into<String>) -> Self {
        Self { rule_key: Some(key), ..Self::new(ErrorKind::Rules, message) }
    }

    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The rule key at fault, in an error of kind [`ErrorKind::Rules`].
    pub fn rule_key(&self) -> Option<&'static str> {
        self.rule_key
    }
}

/// Returns an [`Error`] with the formatted message unless the condition holds. The first argument is an
/// [`ErrorKind`], or `rule KEY`.
macro_rules! require {
    (rule $key:expr, $condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(crate::Error::rule($key, format!($($message)+)));
        }
    };
    ($kind:ident, $condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(crate::Error::new(crate::ErrorKind::$kind, format!($($message)+)));
        }
    };
}

pub(crate) use require;
