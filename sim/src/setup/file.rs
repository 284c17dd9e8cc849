//! Config files. A run's `run.toml` is one too, so that `--config` repeats the run.

use std::io::Read;
use std::path::{Path, PathBuf};

use salad_engine::internal::unknown;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Table, Value};

use super::config::{Command, Config, Versions};
use super::count::parse_count;
use super::rules::{RuleChanges, explain};
use crate::Error;
use crate::error::{Result, require};
use crate::folder::FORMAT;

const MAX_CONFIG_BYTES: u64 = 1 << 20;

const KEYS: [&str; 17] = [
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
    "command",
    "format",
    "versions",
];

/// Reads a whole file that may be no larger than `limit`.
pub(super) fn read(path: &Path, what: &str, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(|cause| {
        Error::bad_input(format!("cannot read the {what} {}: {cause}{}", path.display(), neighbour(path)))
    })?;
    require!(bytes.len() as u64 <= limit, "the {what} {} is over the limit of {} MB", path.display(), limit >> 20);
    Ok(bytes)
}

/// A suggestion from the same folder, for a file that is not there.
fn neighbour(path: &Path) -> String {
    let suggest = || {
        let folder = path.parent().filter(|_| !path.exists())?;
        let entries = std::fs::read_dir(Path::new(".").join(folder)).ok()?.take(1000);
        let names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        let meant = salad_engine::internal::nearest(path.file_name()?.to_str()?, &names)?;
        Some(format!("; did you mean {}?", folder.join(meant).display()))
    };
    suggest().unwrap_or_default()
}

pub(super) fn load(path: &Path) -> Result<Config> {
    let bytes = read(path, "config", MAX_CONFIG_BYTES)?;
    let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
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

struct File<'a> {
    path: &'a Path,
    text: &'a str,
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

    fn apply(&self, config: &mut Config, key: &str, value: Value) -> Result<()> {
        match key.replace('-', "_").as_str() {
            "game" => config.game = Some(one(value)?),
            "agents" => (config.agents, config.agents_file) = (list(value)?, Some(self.path.to_owned())),
            "players" => config.players = Some(one(value)?),
            "games" => config.games = Some(count(value)?),
            "seed" => config.seed = Some(count(value)?),
            "threads" => config.threads = Some(one(value)?),
            "hand" => config.hands = list(value)?,
            "deck" => config.deck = Some(self.path.parent().unwrap_or(Path::new("")).join(one::<PathBuf>(value)?)),
            "knowledge" => config.knowledge = list(split_at_commas(value))?,
            "nutrient" => config.nutrients = list(split_at_commas(value))?,
            "no_csv" => config.no_csv = one(value)?,
            "json" => config.json = one(value)?,
            "command" => config.command = one(value)?,
            "versions" => config.saved_versions = Some(one(value)?),
            "format" => drop(one::<u32>(value)?),
            "set" => {
                for change in list::<String>(value)? {
                    match change.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                        Some(("deck", path)) => self.apply(config, "deck", path.trim_matches(['"', '\'']).into())?,
                        Some((key, value)) => *config = std::mem::take(config).set(key, value)?,
                        None => return Err(Error::bad_input(format!("{change:?} is not KEY=VALUE"))),
                    }
                }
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
            _ => return Err(Error::bad_input(unknown("key", key, &KEYS))),
        }
        Ok(())
    }
}

fn one<T: for<'de> Deserialize<'de>>(value: Value) -> Result<T> {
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
    parse_count(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

/// The text of `run.toml`: every option as resolved, in the form that [`load`] reads.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Resolved {
    pub(crate) command: Command,
    pub(crate) game: &'static str,
    pub(crate) agents: Vec<String>,
    pub(crate) players: usize,
    pub(crate) games: u64,
    #[serde(serialize_with = "integer_or_text")]
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) hand: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) deck: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) knowledge: Vec<salad_engine::food::Knowledge>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) nutrient: Vec<salad_engine::solo::NutrientRule>,
    pub(crate) no_csv: bool,
    pub(crate) rules: Table,
    pub(crate) versions: Versions,
}

impl Resolved {
    pub(crate) fn to_toml(&self) -> String {
        format!("format = {FORMAT}\n{}", toml::to_string(self).expect("every option has a TOML form"))
    }
}

/// TOML's integers end at 2^63.
fn integer_or_text<S: serde::Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    match i64::try_from(*number) {
        Ok(number) => serializer.serialize_i64(number),
        Err(_) => serializer.collect_str(number),
    }
}
