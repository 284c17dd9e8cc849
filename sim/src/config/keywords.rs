//! A config from Python's keyword arguments.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::Config;
use super::file::{File, is_key};
use crate::base::toml::from_value;
use crate::base::{Error, Result};

impl Config {
    /// `keys` is a JSON object of config keys, of flags that no config may have, and of rule keys. `deck` stands
    /// for the content of the deck's file.
    #[doc(hidden)]
    pub fn from_json(keys: &str, deck: Option<Vec<u8>>) -> Result<Self> {
        let mut keys: Table =
            serde_json::from_str(keys).map_err(|cause| Error::invalid(cause).within("an option has no TOML form"))?;
        let mut config = keys
            .remove("config")
            .map_or_else(|| Ok(Self::default()), |path| Self::load(from_value::<PathBuf>(path)?))?;
        let from_file = config.agents_file.take().filter(|_| !keys.contains_key("agents"));
        for (key, value) in keys {
            config.take(&key, value).map_err(|error| error.within(&key))?;
        }
        Ok(Self { agents_file: from_file, deck_content: deck, ..config })
    }

    fn take(&mut self, key: &str, value: Value) -> Result<()> {
        match key {
            "out" => *self = std::mem::take(self).out(from_value::<PathBuf>(value)?),
            "log" => self.log = Some(from_value(value)?),
            "allow_exec" => self.allow_exec = from_value(value)?,
            "models" => self.model_files = from_value(value)?,
            "rules" => from_value::<Table>(value)?.into_iter().try_for_each(|(key, value)| self.take(&key, value))?,
            _ if is_key(key) => File { path: Path::new(""), text: "" }.apply(self, key, value)?,
            _ => self.rules.set("keyword", key, value),
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn game_name(&self) -> Option<&str> {
        self.game.as_deref()
    }

    #[doc(hidden)]
    pub fn without_log(self) -> Self {
        Self { log: None, ..self }
    }
}
