//! A config from Python's keyword arguments.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::config::Config;
use super::file::{File, is_key, one};
use crate::Error;
use crate::error::Result;

impl Config {
    /// `keys` is a JSON object of config keys, of flags that no config may have, and of rule keys. `deck` stands
    /// for the content of the deck's file.
    #[doc(hidden)]
    pub fn from_json(keys: &str, deck: Option<Vec<u8>>) -> Result<Self> {
        let mut keys: Table = serde_json::from_str(keys)
            .map_err(|cause| Error::bad_input(format!("an option has no TOML form: {cause}")))?;
        let mut config =
            keys.remove("config").map_or_else(|| Ok(Self::default()), |path| Self::load(one::<PathBuf>(path)?))?;
        let from_file = config.agents_file.take().filter(|_| !keys.contains_key("agents"));
        for (key, value) in keys {
            config.take(&key, value).map_err(|error| error.within(&key))?;
        }
        Ok(Self { agents_file: from_file, deck_content: deck, ..config })
    }

    fn take(&mut self, key: &str, value: Value) -> Result<()> {
        match key {
            "out" => *self = std::mem::take(self).out(one::<PathBuf>(value)?),
            "log" => self.log = Some(one(value)?),
            "allow_exec" => self.allow_exec = one(value)?,
            "models" => self.model_files = one(value)?,
            "rules" => one::<Table>(value)?.into_iter().try_for_each(|(key, value)| self.take(&key, value))?,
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
