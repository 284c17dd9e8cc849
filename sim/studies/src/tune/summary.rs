//! The results of `salad tune`, as its `summary.json` holds them.
//!
//! A tuning searches among candidate rule sets for one that meets the user's goals. It then plays the best again on
//! fresh deals, because the winner won partly by the luck of the search's own deals.

use salad_stats::summary::Figure;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::goal::Reading;

#[derive(Debug, Serialize, Deserialize)]
pub struct Tuning {
    /// Whether the best candidate meets every goal on fresh deals.
    pub met: bool,
    pub best: Trial,
    /// The unchanged rules, on the same fresh deals.
    pub before: Trial,
    /// Other candidates that are worth a look, such as the best one if a `--keep` limit were dropped.
    pub alternatives: Vec<Trial>,
    /// The unchanged rules and the best, with a second player or the agents of `--check`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Trial>,
    /// The labels of those agents. Empty in a summary from an earlier release.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checked_by: Vec<String>,
    pub game: String,
    pub seed: u64,
    /// The seed of the fresh deals.
    pub fresh_seed: u64,
    pub tolerance: f64,
    /// How many candidates were played, and how many had rules that cannot be played.
    pub candidates: usize,
    pub unplayable: usize,
    /// Whether the search looked at every possible candidate.
    pub exhaustive: bool,
    /// Whether every candidate clearly missed a goal.
    pub out_of_reach: bool,
    /// How many games the search played.
    pub games: u64,
}

/// One rule set, measured on fresh deals.
#[derive(Debug, Serialize, Deserialize)]
pub struct Trial {
    /// Why this rule set is shown, such as "best" or "second".
    pub name: String,
    /// The value of each varied key.
    pub set: Map<String, Value>,
    /// The handicaps among those values, by the name that each agent has in `figures`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub handicaps: Map<String, Value>,
    /// The foods of its deck, when `--pick` chose them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub foods: Vec<String>,
    pub met: bool,
    /// How many games it played in each setting of `--across`.
    pub games: u64,
    /// The figures that the goals name.
    pub figures: Vec<Reading>,
    /// The figures of the overview (fairness, length, ties and so on), in the first setting.
    pub balance: Vec<Figure>,
    /// Under `--across`, the overview's figures in every setting.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<Overview>,
}

/// The figures of the overview in one setting of `--across`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Overview {
    pub setting: String,
    pub balance: Vec<Figure>,
}
