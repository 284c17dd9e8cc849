//! How often an agent does something, when it has the choice.

use serde::{Deserialize, Serialize};

use super::summary::Interval;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Habit {
    pub(crate) topic: String,
    /// In a game of several hands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hand: Option<String>,
    pub(crate) item: String,
    /// How many times it could have done this, and could also have done otherwise.
    pub(crate) occasions: u64,
    pub(crate) rate: f64,
    pub(crate) rate_ci: Option<Interval>,
    /// The rate that random moves would have had on the same occasions.
    pub(crate) by_chance: f64,
}
