//! Presets: sets of rules that are built into the program, such as `hearts`, and chosen with `--preset`.

use serde::Deserialize;
use toml::Table;

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    /// The game's name in results, such as "Hearts".
    pub title: &'static str,
    /// A short description for the user.
    pub about: &'static str,
    /// The preset as TOML. It may set `players`, and its `[rules]` has the keys that differ from the defaults.
    pub text: &'static str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PresetFile {
    players: Option<usize>,
    rules: Table,
}

impl Preset {
    fn content(&self) -> PresetFile {
        toml::from_str(self.text).expect("an embedded preset is sound")
    }

    pub fn players(&self) -> Option<usize> {
        self.content().players
    }

    pub fn rules(&self) -> Table {
        self.content().rules
    }
}
