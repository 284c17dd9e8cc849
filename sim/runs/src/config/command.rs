//! The commands that make a run, and the options that only one of them takes.

use salad_base::{Error, Result};
use serde::{Deserialize, Serialize};

use super::training::TrainOptions;
use super::tuning::TuneOptions;

/// The kind of run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Agents against each other, under one setting.
    #[default]
    Tournament,
    /// The solo game, at each of several levels of knowledge and nutrients.
    Solo,
    /// Two agents, until one is known to be stronger.
    Compare,
    /// A tournament for each combination of the values of `--vary`.
    Sweep,
    /// Training a model.
    Train,
    /// A search for rules, or one of its tournaments.
    Tune,
    /// An account of how one agent plays, or one of its tournaments.
    Strategy,
    /// Games with people in them.
    Playtest,
    /// A verdict on a game, or one of its tournaments.
    Check,
}

impl Command {
    /// Whether the run is made of many tournaments, and so keeps their figures and none of their games.
    pub fn is_experiment(self) -> bool {
        matches!(self, Self::Tune | Self::Strategy | Self::Check)
    }
}

/// A command, with the options that are its alone. A job cannot hold the options of another command.
#[derive(Clone, Debug)]
pub enum Job {
    /// A command that has been given no such options.
    Plain(Command),
    Train(TrainOptions),
    Tune(TuneOptions),
    /// The name of each `person` among the agents.
    Playtest(Vec<String>),
}

impl Default for Job {
    fn default() -> Self {
        Self::Plain(Command::default())
    }
}

/// Defines a method that gives one command's options, to read or to change. A plain job becomes a job of that command,
/// and a job that has another command's options is refused.
macro_rules! options_of {
    ($method:ident, $variant:ident, $options:ty) => {
        pub fn $method(&mut self) -> Result<&mut $options> {
            if let Self::Plain(_) = self {
                *self = Self::$variant(Default::default());
            }
            match self {
                Self::$variant(options) => Ok(options),
                others => Err(others.refusal()),
            }
        }
    };
}

impl Job {
    options_of!(training, Train, TrainOptions);
    options_of!(tuning, Tune, TuneOptions);
    options_of!(people, Playtest, Vec<String>);

    pub fn command(&self) -> Command {
        match self {
            Self::Plain(command) => *command,
            Self::Train(_) => Command::Train,
            Self::Tune(_) => Command::Tune,
            Self::Playtest(_) => Command::Playtest,
        }
    }

    /// Makes this a job of `command`, unless it has options that `command` does not take.
    pub fn set_command(&mut self, command: Command) -> Result<()> {
        if let Self::Plain(own) = self {
            *own = command;
        }
        if self.command() == command { Ok(()) } else { Err(self.refusal()) }
    }

    /// The error for these options in any command but their own.
    fn refusal(&self) -> Error {
        Error::bad_input(match self {
            Self::Train(_) => "the config has keys that only `salad train` takes",
            Self::Tune(_) => "the config has keys that only `salad tune` takes",
            _ => "the config is a playtest's, and has people in it",
        })
    }
}
