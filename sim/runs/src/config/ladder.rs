//! The agents, each stronger than the last, by which skill is measured.

use serde::{Deserialize, Serialize};

/// None of them is trained, so they are the same players under any rules. Figures compare only while they stay as they are.
const RUNGS: [&str; 6] =
    ["random", "heuristic:mistakes=0.5", "heuristic:mistakes=0.2", "heuristic", "mc:worlds=16", "mc:worlds=64"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ladder {
    None,
    /// Up to the heuristic.
    Quick,
    /// On to searches.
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

    /// How many games it plays beside a cell of so many.
    pub fn games(cell: u64) -> u64 {
        (cell / 4).clamp(cell.min(200), 10_000)
    }
}
