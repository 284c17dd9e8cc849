//! A config from Python's keyword arguments.

use std::path::{Path, PathBuf};

use salad_base::toml::from_value;
use salad_base::{Error, Result, Subject};
use salad_engine::internal::nearest;
use salad_play::games;
use serde_json::{Map, Value as Json};
use toml::{Table, Value};

use super::file::{self, ConfigFile, is_key};
use super::{Config, Out};

/// The keywords that no config has: first those that users give, and then those that only the Python package gives.
const FLAGS: [&str; 4] = ["config", "out", "log", "allow_exec"];
const INTERNAL: [&str; 2] = ["models", "profile_contents"];

/// Python's `None` turns a rule such as `moon` off, and leaves any other option out.
fn read_nulls(keys: &mut Map<String, Json>) {
    keys.retain(|key, value| !value.is_null() || games::is_off_by_default(key));
    keys.values_mut().filter(|value| value.is_null()).for_each(|value| *value = "none".into());
}

/// Refuses an unknown keyword. The message begins as Python's own does, since libraries look for those words.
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

/// `keys` is a JSON object of config keys, of flags that no config may have, and of rule keys. `deck` is the content of
/// the deck's file, if that is not to be read from the disk.
pub fn from_keywords(keys: &str, deck: Option<Vec<u8>>) -> Result<Config> {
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
        (Some(path), None) => Config::load(path)?,
        (None, _) => Config::default(),
    };
    let game = keys.get("game").and_then(Value::as_str).or(config.game_name()).map(str::to_owned);
    let from_file = config.lineup.file.take().filter(|_| !keys.contains_key("agents"));
    let command = keys.remove("command").map_or(Ok(config.command()), from_value)?;
    for (key, value) in keys {
        check_keyword(&key, game.as_deref())?;
        apply(&mut config, &key, value).map_err(|error| error.within(&key))?;
    }
    config.lineup.file = from_file;
    config.setting.deck.content = deck;
    config.for_command(command)
}

fn apply(config: &mut Config, key: &str, value: Value) -> Result<()> {
    match key {
        "out" => config.run.out = Some(Out::At(from_value(value)?)),
        "log" => config.run.log = Some(from_value(value)?),
        "allow_exec" => config.lineup.allow_exec = from_value(value)?,
        "models" => config.lineup.model_files = from_value(value)?,
        "profile_contents" => config.setting.profile_contents = from_value(value)?,
        "rules" => from_value::<Table>(value)?.into_iter().try_for_each(|(key, value)| apply(config, &key, value))?,
        _ if is_key(key) => ConfigFile { path: Path::new(""), text: "" }.apply(config, key, value)?,
        _ => config.setting.rules.set("keyword", key, value),
    }
    Ok(())
}
