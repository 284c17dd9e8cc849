//! Reads a position of `master` from the TOML file in which a person has written down a game so far.

use salad_base::Result;
use salad_base::text::toml_text;
use salad_base::toml::from_value;
use salad_engine::Rng;
use salad_engine::food::Knowledge;
use salad_engine::internal::KnownMaster;
use salad_engine::master::{Master, State};
use serde::Deserialize;
use toml::Value;

use crate::games::Positions;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MasterPosition {
    hands: Vec<Vec<String>>,
    tops: Vec<String>,
    objectives: Vec<String>,
    /// A move is a name, except that a pile may be written as a number.
    moves: Option<Vec<Value>>,
}

impl Positions for Master {
    fn load(&self, keys: Value, knowledge: Knowledge, rng: &mut Rng) -> Result<(Self, State)> {
        let MasterPosition { hands, tops, objectives, moves } = from_value(keys)?;
        let objectives = objectives.iter().map(|name| name.trim().to_lowercase().parse()).collect::<Result<_, _>>()?;
        let known = KnownMaster { hands, tops, objectives, moves: moves.iter().flatten().map(toml_text).collect() };
        Ok((self.clone(), known.state(self, knowledge, rng)?))
    }
}
