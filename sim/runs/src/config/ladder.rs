//! A *ladder* is a fixed list of agents, each stronger than the last. How far its top agent leads its bottom one
//! measures how much skill counts in a game.

use serde::{Deserialize, Serialize};

/// None of these agents is trained, so they are the same players under any rules. If the list changes, the skill of new
/// runs cannot be compared with the skill of old ones.
const RUNGS: [&str; 6] =
    ["random", "heuristic:mistakes=0.5", "heuristic:mistakes=0.2", "heuristic", "mc:worlds=16", "mc:worlds=64"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ladder {
    None,
    /// From random play up to the heuristic.
    Quick,
    /// The quick ladder, and then two searches.
    Search,
}

impl Ladder {
    pub const WORDS: &[&str] = &["none", "quick", "search"];

    pub fn agents(self) -> &'static [&'static str] {
        match self {
            Self::None => &[],
            Self::Quick => &RUNGS[..4],
            Self::Search => &RUNGS,
        }
    }

    /// How many games a ladder plays, if the run itself plays `own` games in each setting.
    pub(crate) fn games(own: u64) -> u64 {
        (own / 4).clamp(own.min(200), 10_000)
    }
}
