//! The errors of reading a model (a trained network's file), and of giving it a game that it cannot play.

use crate::agent::error::Source;

/// What a [`ModelError`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelErrorKind {
    /// The file is damaged, or is not a model.
    Damaged,
    /// A later version of salad wrote the file.
    NewerFormat,
    /// The model is sound, but was not trained for this game, number of players or rules.
    Unsuited,
}

/// Why a model cannot be read, or cannot play a game.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ModelError {
    kind: ModelErrorKind,
    message: String,
    source: Option<Source>,
}

impl ModelError {
    pub(super) fn new(kind: ModelErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None }
    }

    /// What the error is about.
    pub fn kind(&self) -> ModelErrorKind {
        self.kind
    }
}

/// Refuses a stored file of any kind whose format is newer than the `known` one.
pub fn check_format(format: u64, known: u64) -> Result<(), String> {
    if format <= known {
        return Ok(());
    }
    Err(format!("it has format {format}, and this salad reads up to {known}; update salad to open it"))
}

pub(super) fn damaged(source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> ModelError {
    let source = Source::new(source);
    let message = format!("the file is damaged, or is not a model ({})", &*source);
    ModelError { kind: ModelErrorKind::Damaged, message, source: Some(source) }
}

pub(super) fn unsuited(message: String) -> ModelError {
    ModelError::new(ModelErrorKind::Unsuited, message)
}
