//! How often an agent does something, when it has the choice.

use serde::{Deserialize, Serialize};

use super::Interval;

/// One habit, such as leading a jack or higher in the hand `no_queens`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habit {
    /// The question that the habit answers, such as `leads`.
    pub topic: String,
    /// The hand's name, in a game of several hands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand: Option<String>,
    /// The sort of move, such as "a jack or higher".
    pub item: String,
    /// How many times the agent could have made such a move, and could also have made another.
    pub occasions: u64,
    /// The share of those occasions on which it made such a move.
    pub rate: f64,
    /// The interval of that share.
    pub rate_ci: Option<Interval>,
    /// The rate that random moves would have had on the same occasions.
    pub by_chance: f64,
}
