//! Config files. A run's `run.toml` is one too, so that `--config` repeats the run.

use std::path::{Path, PathBuf};

use salad_engine::internal::unknown;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::config::Config;
use super::count::parse_count;
use super::grid::unquoted;
use super::rules::{RuleChanges, explain};
use crate::Error;
use crate::decks::DeckOptions;
use crate::error::{Result, require};
use crate::text::toml_text;
use crate::training::Wishes;

pub(super) const MAX_CONFIG_BYTES: u64 = 1 << 20;

const KEYS: [&str; 22] = [
    "game",
    "agents",
    "players",
    "games",
    "seed",
    "threads",
    "hand",
    "deck",
    "knowledge",
    "nutrient",
    "no_csv",
    "json",
    "rules",
    "set",
    "vary",
    "shard",
    "figures",
    "metric",
    "margin",
    "command",
    "format",
    "versions",
];

pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Config> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    require!(!damaged, "{} is not UTF-8 text; save it as UTF-8", path.display());
    let file = File { path, text: &text };

    #[derive(Deserialize)]
    struct WithRules {
        #[serde(default)]
        rules: Entries,
    }
    let syntax =
        |error: toml::de::Error| file.fault(error.span().unwrap_or_default().start, Error::bad_input(error.message()));
    let entries: Entries = toml::from_str(&text).map_err(syntax)?;
    // Before any other key, since a newer format may have keys that this version does not know.
    if let Some(format) = entries.get("format").and_then(Value::as_integer) {
        crate::folder::check_format(format).map_err(|error| error.within(path.display()))?;
    }
    let mut config = Config::default();
    let mut rules = RuleChanges::default();
    for (key, value) in toml::from_str::<WithRules>(&text).map_err(syntax)?.rules {
        let start = key.span().start;
        match key.get_ref().as_str() {
            "deck" | "nutrient" => {
                file.apply(&mut config, key.get_ref(), value).map_err(|error| file.fault(start, error))?
            }
            _ => rules.replace(key.into_inner(), value, file.place(start)),
        }
    }
    config.rules = rules;
    for (key, value) in entries {
        file.apply(&mut config, key.get_ref(), value).map_err(|error| file.fault(key.span().start, error))?;
    }
    Ok(config)
}

type Entries = std::collections::BTreeMap<Spanned<String>, Value>;

pub(super) struct File<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
}

impl File<'_> {
    /// The file and line of a byte, with the line's text.
    fn place(&self, byte: usize) -> String {
        let number = self.text.bytes().take(byte).filter(|&byte| byte == b'\n').count();
        let line: String = self.text.lines().nth(number).unwrap_or_default().trim().chars().take(80).collect();
        format!("{}, line {} (`{line}`)", self.path.display(), number + 1)
    }

    fn fault(&self, byte: usize, error: Error) -> Error {
        error.within(self.place(byte))
    }

    fn beside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    pub(super) fn apply(&self, config: &mut Config, key: &str, value: Value) -> Result<()> {
        match key.replace('-', "_").as_str() {
            "game" => config.game = Some(one(value)?),
            "agents" => (config.agents, config.agents_file) = (list(value)?, Some(self.path.to_owned())),
            "players" => config.players = Some(one(value)?),
            "games" => config.games = Some(count(value)?),
            "seed" => config.seed = Some(count(value)?),
            "threads" => config.threads = Some(one(value)?),
            "hand" => config.hands = list(value)?,
            "deck" => config.deck = Some(self.beside(one::<PathBuf>(value)?)),
            "knowledge" => config.knowledge = list(split_at_commas(value))?,
            "nutrient" => config.nutrients = list(split_at_commas(value))?,
            "no_csv" => config.no_csv = one(value)?,
            "figures" => config.figures = Some(one(value)?),
            "metric" => config.metric = Some(one(value)?),
            "margin" => config.margin = Some(one(value)?),
            "json" => config.json = one(value)?,
            "command" => config.command = one(value)?,
            "versions" => config.saved_versions = Some(one(value)?),
            "format" => drop(one::<u32>(value)?),
            "set" => {
                for change in list::<String>(value)? {
                    match change.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                        Some(("deck", path)) => self.apply(config, "deck", unquoted(path).into())?,
                        Some((key, value)) => *config = std::mem::take(config).set(key, value)?,
                        None => return Err(Error::bad_input(format!("{change:?} is not KEY=VALUE"))),
                    }
                }
            }
            "vary" => {
                for axis in list::<String>(value)? {
                    let (key, values) =
                        axis.split_once('=').ok_or_else(|| Error::bad_input(format!("{axis:?} is not KEY=A,B")))?;
                    *config = std::mem::take(config).vary(key, values)?;
                }
                for path in config.vary.iter_mut().filter(|axis| axis.key == "deck").flat_map(|axis| &mut axis.values) {
                    *path = self.beside(unquoted(path)).display().to_string();
                }
                config.agents_file = Some(self.path.to_owned());
            }
            "shard" => config.shard = Some(one::<String>(value)?.parse()?),
            "column" => match value {
                Value::Table(columns) => {
                    config.reading.column =
                        columns.into_iter().map(|(field, header)| format!("{field}={}", toml_text(&header))).collect();
                }
                _ => config.reading.column = list(value)?,
            },
            key if flags::<DeckOptions>().iter().any(|flag| flag == key) => {
                let option: DeckOptions = one(Table::from_iter([(key.to_owned(), value)]).into())?;
                config.reading = option.over(std::mem::take(&mut config.reading));
            }
            "steps" => config.wishes.steps = Some(count(value)?),
            key if flags::<Wishes>().iter().any(|flag| flag == key) => {
                let wish: Wishes = one(Table::from_iter([(key.to_owned(), value)]).into())?;
                config.wishes = wish.and(std::mem::take(&mut config.wishes));
                config.agents_file = Some(self.path.to_owned());
            }
            "rules" => {}
            "out" | "log" | "allow_exec" => {
                return Err(Error::bad_input(format!(
                    "{key} can only be given on the command line, as --{}",
                    key.replace('_', "-")
                )));
            }
            _ if crate::games::is_rule_key(key) => {
                return Err(Error::bad_input(format!("{key} is a rule key, so it belongs under [rules]")));
            }
            _ => {
                return Err(Error::bad_input(unknown("key", key, &keys())));
            }
        }
        Ok(())
    }
}

/// The names of a group of flags, each of which is a key too.
fn flags<T: clap::Args>() -> Vec<String> {
    T::augment_args(clap::Command::default()).get_arguments().map(|flag| flag.get_id().to_string()).collect()
}

fn keys() -> Vec<String> {
    [KEYS.map(str::to_owned).into(), flags::<Wishes>(), flags::<DeckOptions>()].concat()
}

pub(super) fn is_key(key: &str) -> bool {
    keys().iter().any(|known| known == key)
}

pub(super) fn one<T: for<'de> Deserialize<'de>>(value: Value) -> Result<T> {
    value.try_into().map_err(|error| explain(&error, "key"))
}

/// A list, or one item standing for a list of one.
fn list<T: for<'de> Deserialize<'de>>(value: Value) -> Result<Vec<T>> {
    if value.is_array() { one(value) } else { Ok(vec![one(value)?]) }
}

fn split_at_commas(value: Value) -> Value {
    value.as_str().map(|text| text.split(',').map(str::trim).collect::<Vec<_>>().into()).unwrap_or(value)
}

fn count(value: Value) -> Result<u64> {
    parse_count(&toml_text(&value))
}
