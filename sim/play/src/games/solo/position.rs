//! Reads a position of `solo` from the TOML file in which a person has written down the row and the hand.

use salad_base::Result;
use salad_base::toml::from_value;
use salad_engine::Rng;
use salad_engine::food::Knowledge;
use salad_engine::internal::KnownSolo;
use salad_engine::solo::{Solo, State};
use serde::Deserialize;
use toml::Value;

use crate::games::Positions;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SoloPosition {
    nutrient: Option<String>,
    row: Vec<String>,
    hand: Vec<String>,
    chosen: Option<String>,
}

impl Positions for Solo {
    fn load(&self, keys: Value, knowledge: Knowledge, rng: &mut Rng) -> Result<(Self, State)> {
        let SoloPosition { nutrient, row, hand, chosen } = from_value(keys)?;
        let nutrient = nutrient.map(|name| name.trim().to_lowercase().parse()).transpose()?;
        Ok((self.clone(), KnownSolo { nutrient, row, hand, chosen }.state(self, knowledge, rng)?))
    }
}
