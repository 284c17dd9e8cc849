//! Embedded rule sets.

use serde::Deserialize;
use toml::Table;

#[derive(Debug)]
pub(crate) struct Preset {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// TOML: any `players`, and under `[rules]` the keys that are not the defaults.
    pub(crate) text: &'static str,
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

    pub(crate) fn players(&self) -> Option<usize> {
        self.content().players
    }

    pub(crate) fn rules(&self) -> Table {
        self.content().rules
    }
}
