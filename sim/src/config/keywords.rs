//! A config from Python's keyword arguments.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json};
use toml::{Table, Value};

use super::Config;
use super::file::{File, is_key};
use crate::base::toml::from_value;
use crate::base::{Error, Result};

/// Python's `None` turns a rule such as `moon` off, and leaves any other option out.
fn read_nulls(keys: &mut Map<String, Json>) {
    keys.retain(|key, value| !value.is_null() || crate::games::is_off_by_default(key));
    keys.values_mut().filter(|value| value.is_null()).for_each(|value| *value = "none".into());
}

impl Config {
    /// `keys` is a JSON object of config keys, of flags that no config may have, and of rule keys. `deck` stands
    /// for the content of the deck's file.
    #[doc(hidden)]
    pub fn from_json(keys: &str, deck: Option<Vec<u8>>) -> Result<Self> {
        let no_form = |cause: serde_json::Error| Error::invalid(cause).within("an option has no TOML form");
        let mut given: Map<String, Json> = serde_json::from_str(keys).map_err(no_form)?;
        read_nulls(&mut given);
        if let Some(Json::Object(rules)) = given.get_mut("rules") {
            read_nulls(rules);
        }
        let mut keys: Table = serde_json::from_str(&Json::from(given).to_string()).map_err(no_form)?;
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
            // As text, it is the encoding of a deck's file.
            "encoding" if !value.is_str() => self.observed = Some(from_value(value)?),
            "models" => self.model_files = from_value(value)?,
            "profile_contents" => self.profile_contents = from_value(value)?,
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

    /// Refuses, once it is planned, any rules that this version of observations cannot express.
    #[doc(hidden)]
    pub fn observed_in(self, version: u32) -> Self {
        Self { observed: Some(self.observed.map_or(version, |other| other.min(version))), ..self }
    }

    #[doc(hidden)]
    pub fn without_log(self) -> Self {
        Self { log: None, ..self }
    }
}
