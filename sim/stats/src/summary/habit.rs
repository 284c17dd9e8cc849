//! How often an agent does something, when it has the choice.

use serde::{Deserialize, Serialize};

use super::Interval;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habit {
    pub topic: String,
    /// In a game of several hands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hand: Option<String>,
    pub item: String,
    /// How many times it could have done this, and could also have done otherwise.
    pub occasions: u64,
    pub rate: f64,
    pub rate_ci: Option<Interval>,
    /// The rate that random moves would have had on the same occasions.
    pub by_chance: f64,
}
