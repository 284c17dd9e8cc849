//! A *ladder* is a fixed list of agents, each stronger than the last. How far its top agent leads its bottom one
//! measures how much skill counts in a game.

use salad_play::games::Facts;
use serde::{Deserialize, Serialize};

use super::Config;

/// None of these agents is trained, so they are the same players under any rules. If the list changes, the skill of new
/// runs cannot be compared with the skill of old ones.
const RUNGS: [&str; 6] =
    ["random", "heuristic:mistakes=0.5", "heuristic:mistakes=0.2", "heuristic", "mc:worlds=16", "mc:worlds=64"];

const LEARNED_RUNGS: [&str; 5] = [RUNGS[0], RUNGS[1], RUNGS[2], RUNGS[3], "learned"];

/// Under rules that `learned` was not trained for, this search takes its place. The two are about equally strong.
pub(crate) const IN_PLACE_OF_LEARNED: &str = RUNGS[5];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ladder {
    None,
    /// From random play up to the heuristic.
    Quick,
    /// The quick ladder, and then two searches.
    Search,
    /// The quick ladder, and then the embedded model.
    Learned,
}

impl Ladder {
    pub const WORDS: &[&str] = &["none", "quick", "search", "learned"];

    /// The ladder of a sweep or a tuning, if the user has chosen one or the game's usual ladder is not the quick one.
    /// A stored run that names no ladder has the quick one.
    pub fn named_or_usual(facts: &Facts, config: &Config) -> Option<Self> {
        let is_new = config.stored.versions.is_none();
        config.run.ladder.or((is_new && facts.prefers_learned).then_some(Self::Learned))
    }

    pub fn agents(self) -> &'static [&'static str] {
        match self {
            Self::None => &[],
            Self::Quick => &RUNGS[..4],
            Self::Search => &RUNGS,
            Self::Learned => &LEARNED_RUNGS,
        }
    }

    /// How many games a ladder plays, if the run itself plays `own` games in each setting.
    pub(crate) fn games(own: u64) -> u64 {
        (own / 4).clamp(own.min(200), 10_000)
    }
}
