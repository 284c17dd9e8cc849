//! Config files. A run's `run.toml` is one too, so that `--config` repeats the run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use salad_base::count::parse_count;
use salad_base::text::toml_text;
use salad_base::toml::from_value;
use salad_base::{Error, FORMAT, Result, Subject, require};
use salad_engine::internal::unknown;
use salad_tables::profiles::KnowledgeSource;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::grid::{Axis, unquoted};
use super::training::{Named, TrainOptions};
use super::tuning::TuneOptions;
use super::{Config, Job};

pub(super) const MAX_CONFIG_BYTES: u64 = 1 << 20;

const KEYS: [&str; 30] = [
    "game",
    "agents",
    "players",
    "games",
    "seed",
    "threads",
    "hand",
    "deck",
    "column",
    "unit",
    "sheet",
    "sample",
    "decimal",
    "encoding",
    "any_values",
    "knowledge",
    "nutrient",
    "no_csv",
    "json",
    "preset",
    "rules",
    "set",
    "vary",
    "variant",
    "ladder",
    "second_player",
    "shard",
    "figures",
    "metric",
    "margin",
];

/// The keys that salad itself writes in a run's options. No message offers them to a user.
const STORED_KEYS: [&str; 6] = ["command", "format", "deck_name", "notices", "versions", MODEL_FORMAT];

const MODEL_FORMAT: &str = "model_format";

pub fn parse(path: &Path, bytes: &[u8]) -> Result<Config> {
    parse_text(path, bytes).map_err(|error| error.about(Subject::Config))
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    require!(!damaged, "{} is not UTF-8 text; save it as UTF-8", path.display());
    Ok(text.into_owned())
}

fn parse_text(path: &Path, bytes: &[u8]) -> Result<Config> {
    let text = decode(path, bytes)?;
    let file = ConfigFile { path, text: &text };

    #[derive(Deserialize)]
    struct WithRules {
        #[serde(default)]
        rules: Entries,
    }
    let syntax = |error| file.syntax(error);
    let entries: Entries = toml::from_str(&text).map_err(syntax)?;
    // The format is checked before any other key, since a newer format may have keys that this version does not know.
    if let Some(format) = entries.get("format").and_then(Value::as_integer) {
        salad_base::check_format(format, FORMAT).map_err(|error| error.within(path.display()))?;
    }
    let mut config = Config::default();
    for (key, value) in toml::from_str::<WithRules>(&text).map_err(syntax)?.rules {
        let start = key.span().start;
        let applied = file.apply_rule(&mut config, key.into_inner(), value, file.place(start));
        applied.map_err(|error| file.fault(start, error))?;
    }
    if entries.contains_key("versions") {
        config.stored.options = Some(Arc::new(text.parse().map_err(syntax)?));
    }
    for (key, value) in entries {
        file.apply(&mut config, key.get_ref(), value).map_err(|error| file.fault(key.span().start, error))?;
    }
    Ok(config)
}

type Entries = std::collections::BTreeMap<Spanned<String>, Value>;

pub(super) struct ConfigFile<'a> {
    pub(super) path: &'a Path,
    pub(super) text: &'a str,
}

impl ConfigFile<'_> {
    /// The file and line of a byte, with the line's text.
    fn place(&self, byte: usize) -> String {
        let number = self.text.bytes().take(byte).filter(|&byte| byte == b'\n').count();
        let line: String = self.text.lines().nth(number).unwrap_or_default().trim().chars().take(80).collect();
        format!("{}, line {} (`{line}`)", self.path.display(), number + 1)
    }

    fn fault(&self, byte: usize, error: Error) -> Error {
        error.within(self.place(byte))
    }

    pub(super) fn syntax(&self, error: toml::de::Error) -> Error {
        self.fault(error.span().unwrap_or_default().start, Error::bad_input(error.message()).because(error))
    }

    /// Takes a key of `[rules]`, which the user wrote at `place`.
    pub(super) fn apply_rule(&self, config: &mut Config, key: String, value: Value, place: String) -> Result<()> {
        match key.as_str() {
            "deck" | "nutrient" => return self.apply(config, &key, value),
            _ => config.setting.rules.replace(key, value, place),
        }
        Ok(())
    }

    fn beside(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    /// Makes the paths of the decks and profiles in `--vary` or `--across` relative to the config's own folder.
    fn locate_files(&self, axes: &mut [Axis]) {
        for path in axes.iter_mut().flat_map(Axis::paths) {
            *path = self.beside(unquoted(path)).display().to_string();
        }
    }

    fn named(&self, value: Value) -> Result<Named> {
        Ok(Named { text: from_value(value)?, file: Some(self.path.to_owned()) })
    }

    fn knowledge(&self, level: Value) -> Result<KnowledgeSource> {
        match level {
            Value::String(text) => Ok(text.parse::<KnowledgeSource>()?.under(&self.beside(""))),
            sigma => from_value(sigma).map(KnowledgeSource::BuiltIn),
        }
    }

    /// Takes one key from the top level of the file.
    pub(super) fn apply(&self, config: &mut Config, key: &str, value: Value) -> Result<()> {
        let is_empty_list = value.as_array().is_some_and(Vec::is_empty);
        match key.replace('-', "_").as_str() {
            // An empty list asks for nothing, so it may stand in the config of any command.
            "target" | "keep" | "across" | "opponent" | "people"
                if is_empty_list && matches!(config.job, Job::Plain(_)) => {}
            "game" => config.setting.game = Some(from_value::<String>(value)?.to_lowercase()),
            "agents" => {
                config.lineup.agents = list(value)?;
                config.lineup.file = Some(self.path.to_owned());
            }
            "players" => config.setting.players = Some(from_value(value)?),
            "games" => config.run.games = Some(count(value)?),
            "seed" => config.run.seed = Some(count(value)?),
            "threads" => config.run.threads = Some(from_value(value)?),
            "preset" => *config = std::mem::take(config).preset(&from_value::<String>(value)?)?,
            "hand" => config.setting.hands = list(value)?,
            "deck" => *config = std::mem::take(config).deck(self.beside(from_value::<PathBuf>(value)?)),
            "deck_name" => config.setting.deck.name = Some(from_value(value)?),
            "knowledge" => {
                let levels = list::<Value>(split_at_commas(value))?.into_iter();
                config.setting.knowledge = levels.map(|level| self.knowledge(level)).collect::<Result<_>>()?;
            }
            "nutrient" => config.setting.nutrients = list(split_at_commas(value))?,
            "no_csv" => config.run.no_csv = from_value(value)?,
            "figures" => config.run.figures = Some(from_value(value)?),
            "metric" => config.run.metric = Some(from_value(value)?),
            "margin" => config.run.margin = Some(from_value(value)?),
            "json" => config.run.json = from_value(value)?,
            // A key that only one command takes decides the command, whatever this key says. So a copy of a sweep's
            // config, with a `target` added, serves `salad tune`.
            "command" => drop(config.job.set_command(from_value(value)?)),
            "versions" => config.stored.versions = Some(from_value(value)?),
            "format" => drop(from_value::<u32>(value)?),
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
                    *config = std::mem::take(config).with_axis(axis.parse()?);
                }
                self.locate_files(&mut config.run.vary);
                config.lineup.file = Some(self.path.to_owned());
            }
            "variant" => {
                let variants = list::<Table>(value)?.into_iter().map(|variant| Value::from(variant).to_string());
                *config = std::mem::take(config).vary("variant", &variants.collect::<Vec<_>>().join(","))?;
                config.lineup.file = Some(self.path.to_owned());
            }
            "people" => *config.job.people()? = list(value)?,
            "ladder" => config.run.ladder = Some(from_value(value)?),
            "second_player" => config.run.second_player = Some(from_value(value)?),
            "target" => config.job.tuning()?.target = list(value)?,
            "keep" => config.job.tuning()?.keep = list(value)?,
            "tolerance" => config.job.tuning()?.tolerance = Some(from_value(value)?),
            "candidates" => config.job.tuning()?.candidates = Some(count(value)?),
            "pick" => config.job.tuning()?.pick = Some(from_value(value)?),
            "across" => {
                let across = &mut config.job.tuning()?.across;
                *across = list::<String>(value)?.iter().map(|axis| axis.parse()).collect::<Result<_>>()?;
                self.locate_files(across);
            }
            "check" => {
                config.job.tuning()?.check = list(value)?;
                config.job.tuning()?.check_file = Some(self.path.to_owned());
            }
            "check_games" => config.job.tuning()?.check_games = Some(count(value)?),
            "smallest_change" => config.job.tuning()?.smallest_change = Some(from_value(value)?),
            "shard" => config.run.shard = Some(from_value::<String>(value)?.parse()?),
            "sample" => config.setting.deck.sample = Some(from_value(value)?),
            key @ ("column" | "unit" | "sheet" | "decimal" | "encoding" | "any_values") => {
                config.setting.deck.reading.set_key(key, value)?;
            }
            "steps" => config.job.training()?.steps = Some(count(value)?),
            "init" => config.job.training()?.init = Some(self.named(value)?),
            "eval_opponent" => config.job.training()?.eval_opponent = Some(self.named(value)?),
            "opponent" => {
                config.job.training()?.opponent = list(value)?;
                config.lineup.file = Some(self.path.to_owned());
            }
            key if TrainOptions::KEYS.contains(&key) || key == MODEL_FORMAT => {
                let option: TrainOptions = from_value(Table::from_iter([(key.to_owned(), value)]).into())?;
                let options = config.job.training()?;
                *options = option.and(std::mem::take(options));
                config.lineup.file = Some(self.path.to_owned());
            }
            "rules" | "notices" => {}
            "out" | "log" | "allow_exec" => {
                let flag = key.replace('_', "-");
                return Err(Error::bad_input(format!("{key} can only be given on the command line, as --{flag}")));
            }
            _ if salad_play::games::is_rule_key(key) => {
                return Err(Error::bad_input(format!("{key} is a rule key, so it belongs under [rules]")));
            }
            _ => return Err(Error::bad_input(unknown("key", key, &keys()))),
        }
        Ok(())
    }
}

pub(super) fn keys() -> Vec<&'static str> {
    [&KEYS[..], &TrainOptions::KEYS, &TuneOptions::KEYS].concat()
}

pub(super) fn is_key(key: &str) -> bool {
    keys().contains(&key) || STORED_KEYS.contains(&key)
}

/// A list, or one item standing for a list of one.
fn list<T: for<'de> Deserialize<'de>>(value: Value) -> Result<Vec<T>> {
    if value.is_array() { from_value(value) } else { Ok(vec![from_value(value)?]) }
}

fn split_at_commas(value: Value) -> Value {
    value.as_str().map(|text| text.split(',').map(str::trim).collect::<Vec<_>>().into()).unwrap_or(value)
}

fn count(value: Value) -> Result<u64> {
    parse_count(&toml_text(&value))
}
