//! The commands that make a run, and the options that only one of them takes.

use salad_base::{Error, Result};
use salad_stats::summary::Metric;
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
}

/// The options of one command. A config never holds the options of two.
///
/// A config file is read before the command is known, so its first such key chooses the variant. Planning then
/// checks that variant against the command.
#[derive(Clone, Debug, Default)]
pub enum CommandOptions {
    #[default]
    None,
    Compare(CompareOptions),
    Train(TrainOptions),
    Tune(TuneOptions),
    /// The name of each `person` among the agents.
    Playtest(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CompareOptions {
    pub metric: Option<Metric>,
    pub margin: Option<f64>,
}

/// Defines a method that gives one command's options, to read or to change. It refuses if the config has another
/// command's options.
macro_rules! options_of {
    ($method:ident, $variant:ident, $options:ty) => {
        pub fn $method(&mut self) -> Result<&mut $options> {
            if let Self::None = self {
                *self = Self::$variant(Default::default());
            }
            match self {
                Self::$variant(options) => Ok(options),
                others => Err(others.refusal()),
            }
        }
    };
}

impl CommandOptions {
    options_of!(comparing, Compare, CompareOptions);
    options_of!(training, Train, TrainOptions);
    options_of!(tuning, Tune, TuneOptions);
    options_of!(people, Playtest, Vec<String>);

    /// Refuses options that `command` does not take.
    pub(crate) fn check(&self, command: Command) -> Result<()> {
        match (self, command) {
            (Self::None, _)
            | (Self::Compare(_), Command::Compare)
            | (Self::Train(_), Command::Train)
            | (Self::Tune(_), Command::Tune)
            | (Self::Playtest(_), Command::Playtest) => Ok(()),
            _ => Err(self.refusal()),
        }
    }

    /// The error for these options in any command but their own.
    fn refusal(&self) -> Error {
        Error::bad_input(match self {
            Self::None | Self::Compare(_) => "metric and margin are for `salad compare`",
            Self::Train(_) => "the config has keys that only `salad train` takes",
            Self::Tune(_) => "the config has keys that only `salad tune` takes",
            Self::Playtest(_) => "the config is a playtest's, and has people in it",
        })
    }
}
