//! The position file of `salad advise`. Some of its keys set the game up, as in a config, and the others say how the
//! game stands.

use std::path::Path;

use salad_base::files::read;
use salad_base::toml::from_value;
use salad_base::{Error, Result, Subject};
use toml::Table;

use super::Config;
use super::file::{self, ConfigFile, MAX_CONFIG_BYTES};

/// The keys that set the game up. Each has the same meaning in a position file as in a config file.
const SETTING: [&str; 6] = ["game", "players", "preset", "rules", "knowledge", "deck"];

/// Reads the position file at `path`. Returns `config` with the file's `SETTING` keys applied, and a table of the
/// file's other keys.
pub fn read_position(mut config: Config, path: &Path) -> Result<(Config, Table)> {
    let text = file::decode(path, &read(path, "position", MAX_CONFIG_BYTES)?)?;
    let file = ConfigFile { path, text: &text };
    let keys: Table = text.parse().map_err(|error| file.syntax(error).about(Subject::Config))?;
    let mut own = Table::new();
    for (key, value) in keys {
        let in_file = |error: Error| error.within(format!("{}, {key}", path.display()));
        match key.to_lowercase().as_str() {
            "rules" => {
                for (key, value) in from_value::<Table>(value).map_err(in_file)? {
                    file.apply_rule(&mut config, key, value, path.display().to_string()).map_err(in_file)?;
                }
            }
            key if SETTING.contains(&key) => file.apply(&mut config, key, value).map_err(in_file)?,
            key if own.insert(key.to_owned(), value.clone()).is_some() => {
                return Err(in_file(Error::bad_input("it is given twice")));
            }
            _ => {}
        }
    }
    Ok((config, own))
}
