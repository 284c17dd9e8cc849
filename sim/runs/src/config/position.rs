//! A position's file: the keys that set the game, and those that say where it stands.

use std::path::Path;

use salad_base::files::read;
use salad_base::toml::from_value;
use salad_base::{Error, Result, Subject};
use toml::Table;

use super::Config;
use super::file::{self, File, MAX_CONFIG_BYTES};

/// The keys that mean what they do in a config.
const SETTING: [&str; 6] = ["game", "players", "preset", "rules", "knowledge", "deck"];

impl Config {
    /// The config with what a position says of the game, and the position's other keys.
    pub fn with_position(mut self, path: &Path) -> Result<(Self, Table)> {
        let text = file::decode(path, &read(path, "position", MAX_CONFIG_BYTES)?)?;
        let file = File { path, text: &text };
        let keys: Table = text.parse().map_err(|error| file.syntax(error).about(Subject::Config))?;
        let mut own = Table::new();
        for (key, value) in keys {
            let in_file = |error: Error| error.within(format!("{}, {key}", path.display()));
            match key.to_lowercase().as_str() {
                "rules" => {
                    for (key, value) in from_value::<Table>(value).map_err(in_file)? {
                        file.apply_rule(&mut self, key, value, path.display().to_string()).map_err(in_file)?;
                    }
                }
                key if SETTING.contains(&key) => file.apply(&mut self, key, value).map_err(in_file)?,
                key if own.insert(key.to_owned(), value.clone()).is_some() => {
                    return Err(in_file(Error::bad_input("it is given twice")));
                }
                _ => {}
            }
        }
        Ok((self, own))
    }
}
