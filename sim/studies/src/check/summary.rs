//! The results of `salad check`, as its `summary.json` holds them.
//!
//! Every list has an entry for each table size that was checked, and `table` is that number of seats.

use salad_stats::summary::Interval;
use serde::{Deserialize, Serialize};

/// A verdict on a game.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Verdict {
    pub game: String,
    pub seed: u64,
    /// How many games were played in all.
    pub games: u64,
    /// The panel: the agents that were asked to play.
    pub players: Vec<PanelPlayer>,
    /// What is wrong with the game, with what matters most first.
    pub findings: Vec<Finding>,
    /// The topics on which the game was found sound, each with the item that comes nearest to the threshold.
    pub sound: Vec<Answer>,
    /// The topics that the games could not settle either way.
    pub unsettled: Vec<Answer>,
}

/// One agent of the panel, and how well it plays the rules.
#[derive(Debug, Serialize, Deserialize)]
pub struct PanelPlayer {
    /// The agent's label.
    pub agent: String,
    /// The agent as it is written on the command line.
    pub spec: String,
    pub table: usize,
    /// `None` if the agent cannot play the rules, or if the search that it is measured by gains nothing under them.
    pub competence: Option<f64>,
    pub ci: Option<Interval>,
    pub votes: bool,
    /// Why the agent has no vote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// What each player with a vote shows for one item of one topic.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub topic: String,
    /// The seat, hand, objective, food or title, in a topic that has such items.
    pub item: Option<String>,
    pub table: usize,
    /// The value beyond which the game is flawed.
    pub threshold: f64,
    pub values: Vec<PlayerValue>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerValue {
    /// The player's label.
    pub agent: String,
    pub value: f64,
    /// All the intervals of a verdict hold together, wherever the sampling stopped.
    pub ci: Option<Interval>,
    /// Whether the value is beyond the threshold.
    pub shows: bool,
}

/// Something that is wrong with the game.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    #[serde(flatten)]
    pub answer: Answer,
    /// Whether every player with a vote shows the flaw.
    pub agreed: bool,
    pub text: String,
    /// The findings of one topic share one cure. Only agreed findings have any.
    pub cure: Option<Cure>,
}

/// A change to the game that removes a flaw.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cure {
    /// The flags to add to the command.
    pub flags: String,
    /// The topic with those flags, on fresh deals. `None` if the flags remove the items that were at fault.
    pub after: Option<Answer>,
    /// A sentence for each other thing that the flags change.
    pub side_effects: Vec<String>,
}
