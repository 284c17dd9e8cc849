//! Embedded rule sets.

use serde::Deserialize;
use toml::Table;

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    pub about: &'static str,
    /// TOML: any `players`, and under `[rules]` the keys that are not the defaults.
    pub text: &'static str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    players: Option<usize>,
    rules: Table,
}

impl Preset {
    fn content(&self) -> Content {
        toml::from_str(self.text).expect("an embedded preset is sound")
    }

    pub fn players(&self) -> Option<usize> {
        self.content().players
    }

    pub fn rules(&self) -> Table {
        self.content().rules
    }
}
