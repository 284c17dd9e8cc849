//! A config from Python's keyword arguments.

use std::path::{Path, PathBuf};

use salad_base::toml::from_value;
use salad_base::{Error, Result, Subject};
use salad_engine::internal::nearest;
use salad_play::games;
use salad_tables::profiles::Source;
use serde_json::{Map, Value as Json};
use toml::{Table, Value};

use super::Config;
use super::file::{self, File, is_key};

/// The keywords that no config has: those that users give, and those that only the package does.
const FLAGS: [&str; 4] = ["config", "out", "log", "allow_exec"];
const INTERNAL: [&str; 2] = ["models", "profile_contents"];

/// Python's `None` turns a rule such as `moon` off, and leaves any other option out.
fn read_nulls(keys: &mut Map<String, Json>) {
    keys.retain(|key, value| !value.is_null() || games::is_off_by_default(key));
    keys.values_mut().filter(|value| value.is_null()).for_each(|value| *value = "none".into());
}

/// The message begins as Python's own does, since libraries look for those words.
fn check_keyword(keyword: &str, game: Option<&str>) -> Result<()> {
    let Some(facts) = game.and_then(|game| games::facts(game).ok()) else { return Ok(()) };
    let rules: Vec<&str> = facts.rule_keys.iter().map(|(key, _)| *key).collect();
    let known = [&file::keys()[..], &FLAGS, &rules].concat();
    let key = keyword.split('.').next().unwrap_or_default().trim();
    if known.contains(&key) || file::is_key(key) || INTERNAL.contains(&key) {
        return Ok(());
    }
    let meant = nearest(key, &known).map_or(".".to_owned(), |meant| format!("; did you mean {meant:?}?"));
    let message = format!(
        "unexpected keyword argument '{keyword}'{meant} The rule keys of {} are: {}",
        facts.name,
        rules.join(", ")
    );
    Err(Error::bad_input(message).about(Subject::Config))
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
        let content = keys.remove("config_content").map(from_value::<Vec<u8>>).transpose()?;
        let mut config = match (keys.remove("config").map(from_value::<PathBuf>).transpose()?, content) {
            (Some(path), Some(content)) => file::parse(&path, &content)?,
            (Some(path), None) => Self::load(path)?,
            (None, _) => Self::default(),
        };
        let game = keys.get("game").and_then(Value::as_str).or(config.game_name()).map(str::to_owned);
        let from_file = config.agents_file.take().filter(|_| !keys.contains_key("agents"));
        for (key, value) in keys {
            check_keyword(&key, game.as_deref())?;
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
            "profile_contents" => self.profile_contents = from_value(value)?,
            "rules" => from_value::<Table>(value)?.into_iter().try_for_each(|(key, value)| self.take(&key, value))?,
            _ if is_key(key) => File { path: Path::new(""), text: "" }.apply(self, key, value)?,
            _ => self.rules.set("keyword", key, value),
        }
        Ok(())
    }

    /// The file of its deck, and those of its profiles.
    #[doc(hidden)]
    pub fn files(&self) -> (Option<PathBuf>, Vec<PathBuf>) {
        let file = |source: &Source| if let Source::File(path) = source { Some(path.clone()) } else { None };
        (self.deck.clone(), self.knowledge.iter().filter_map(file).collect())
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
