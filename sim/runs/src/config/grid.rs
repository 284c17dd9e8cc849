//! The grid of `--vary`. Each varied key is an *axis*, and each combination of their values is a *cell*, with a config
//! of its own. For example, `--vary players=4,5 --vary slough=0,3` has two axes and four cells.

use std::num::ParseIntError;
use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;
use salad_base::text::toml_text;
use salad_base::{Error, Result, require};
use salad_play::bots;
use salad_play::spec::{Spec, with_option};
use salad_tables::profiles::KnowledgeSource;
use toml::{Table, Value};

use super::Config;
use super::ranges::Pattern;
use super::rules::RuleChanges;

pub(crate) const MAX_CELLS: usize = 1000;

/// The key whose values are tables, each of which sets several keys at once.
const VARIANT: &str = "variant";

/// One key, and the values to try for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub key: String,
    pub values: Vec<String>,
}

/// One cell of a grid.
pub struct Variant {
    /// The value that each varied key has here.
    pub set: Vec<(String, Value)>,
    pub config: Config,
}

impl Axis {
    pub fn new(key: &str, list: &str) -> Result<Self> {
        let values = split(list);
        require!(values.iter().all(|value| !value.is_empty()), "--vary {key} has an empty value in {list:?}");
        require!(values.len() <= MAX_CELLS, "--vary {key} has {} values, and the limit is {MAX_CELLS}", values.len());
        let axis = Self { key: key.to_owned(), values };
        match axis.values.iter().map(|value| axis.label(value).to_string()).duplicates().next() {
            Some(value) => Err(Error::bad_input(format!("--vary {key} lists {value} twice"))),
            None => Ok(axis),
        }
    }

    /// A value as results name it. A deck, or a profile of how people guess, goes by its file's name, and knowledge is
    /// always text.
    fn label(&self, value: &str) -> Value {
        match self.key.as_str() {
            "deck" => deck_name(value).into(),
            "knowledge" => profile(value).map_or(value.into(), |file| file.name().into()),
            VARIANT => keys_of(value).ok().and_then(|mut keys| keys.remove("name")).unwrap_or_else(|| value.into()),
            _ => value.parse().unwrap_or_else(|_| value.into()),
        }
    }

    /// The axis's values, each of which may have ranges such as `3..8` in it.
    pub fn patterns(&self) -> Result<Vec<Pattern>> {
        let pattern = |value: &String| if self.key == "deck" { Ok(Pattern::plain(value)) } else { Pattern::new(value) };
        self.values.iter().map(pattern).try_collect().map_err(|error| error.within(format!("--vary {}", self.key)))
    }

    /// The same axis, with each range written out.
    fn expanded(&self) -> Result<Self> {
        let patterns = self.patterns()?;
        let count = patterns.iter().map(Pattern::size).fold(0, usize::saturating_add);
        require!(count <= MAX_CELLS, "--vary {} has over {MAX_CELLS} values, which is the limit", self.key);
        let mut values = patterns.iter().flat_map(|pattern| pattern.places().map(|places| pattern.at(&places)));
        Self::new(&self.key, &values.join(","))
    }

    /// The config with one of this axis's values.
    pub fn apply(&self, config: Config, value: &str) -> Result<Config> {
        change(config, &self.key, value).map_err(|error| error.within(format!("--vary {}", self.key)))
    }

    /// What one of this axis's values sets, in the form that `--set` takes.
    pub fn settings(&self, value: &str) -> Vec<(String, Value)> {
        match self.key.as_str() {
            VARIANT => keys_of(value).into_iter().flatten().filter(|(key, _)| key != "name").flat_map(dotted).collect(),
            "deck" => vec![(self.key.clone(), unquoted(value).into())],
            _ => vec![(self.key.clone(), self.label(value))],
        }
    }

    /// Every key that any of this axis's values sets.
    pub fn keys(&self) -> Vec<String> {
        self.values.iter().flat_map(|value| self.settings(value)).map(|(key, _)| key).unique().collect()
    }

    /// The axis as `run.toml` has it, where decks and profiles are the copies in the run's folder.
    pub fn saved(&self) -> String {
        let mut values = self.values.iter().map(|value| match self.key.as_str() {
            "deck" => Value::from(saved_deck(value)).to_string(),
            "knowledge" => profile(value).map_or(value.clone(), |file| Value::from(file.saved()).to_string()),
            _ => value.clone(),
        });
        format!("{}={}", self.key, values.join(","))
    }

    /// The values that are paths of files.
    pub(super) fn paths(&mut self) -> impl Iterator<Item = &mut String> {
        let key = self.key.as_str();
        self.values.iter_mut().filter(move |value| key == "deck" || (key == "knowledge" && profile(value).is_some()))
    }
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, values) = text.split_once('=').ok_or_else(|| Error::bad_input(format!("{text:?} is not KEY=A,B")))?;
        Self::new(key.trim(), values)
    }
}

fn profile(value: &str) -> Option<KnowledgeSource> {
    unquoted(value).parse().ok().filter(|source| matches!(source, KnowledgeSource::File(_)))
}

fn deck_name(path: &str) -> String {
    Path::new(unquoted(path)).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Where a run's folder keeps one of several decks.
pub(crate) fn saved_deck(path: &str) -> String {
    format!("decks/{}.csv", deck_name(path))
}

pub(crate) fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}

/// Splits at the commas outside brackets and double quotes.
fn split(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let mut quoted = false;
    let values = list.split(|letter| {
        match letter {
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == ',' && depth == 0 && !quoted
    });
    values.map(|value| value.trim().to_owned()).collect()
}

/// Every cell, with the last key changing fastest. Without `--vary` there is one.
pub fn variants(config: &Config) -> Result<Vec<Variant>> {
    let axes: Vec<Axis> = config.run.vary.iter().map(Axis::expanded).try_collect()?;
    let count = axes.iter().try_fold(1_usize, |count, axis| count.checked_mul(axis.values.len()));
    let size = count.map_or_else(|| "far too many".to_owned(), |count| count.to_string());
    require!(count.is_some_and(|count| count <= MAX_CELLS), "the grid has {size} cells, and the limit is {MAX_CELLS}");
    let cells = axes.iter().map(|axis| axis.values.iter().map(move |value| (axis, value))).multi_cartesian_product();
    cells
        .map(|cell| {
            let set = cell.iter().map(|(axis, value)| (axis.key.clone(), axis.label(value))).collect();
            let config =
                cell.into_iter().try_fold(config.clone(), |config, (axis, value)| axis.apply(config, value))?;
            Ok(Variant { set, config })
        })
        .collect()
}

/// Gives one varied key one value.
fn change(mut config: Config, key: &str, value: &str) -> Result<Config> {
    match key.split('.').collect::<Vec<_>>()[..] {
        ["players"] => {
            let players = value.parse().map_err(|cause: ParseIntError| {
                Error::bad_input(format!("{value:?} is not a number of players")).because(cause)
            })?;
            Ok(config.players(players))
        }
        [VARIANT] => set_all(config, keys_of(value)?),
        ["knowledge"] => Ok(config.sources([unquoted(value).parse()?])),
        ["agent" | "agents", ref rest @ ..] => {
            let listed = config.lineup.agents.len();
            let place = rest.first().and_then(|place| place.parse().ok()).filter(|&place: &usize| place < listed);
            let Some(place) = place.filter(|_| rest.len() <= 2) else {
                return Err(Error::bad_input(format!(
                    "write agent.N or agent.N.OPTION, as in agent.0.worlds, with N from 0 to {}",
                    listed.saturating_sub(1)
                )));
            };
            config.lineup.agents[place] = match rest.get(1) {
                Some(option) => with_option(&config.lineup.agents[place], option, unquoted(value))?,
                // Only the list of agents is checked for programs that need `--allow-exec`, so none may hide here.
                None if Spec::parse(unquoted(value))?.name == bots::NAME => {
                    return Err(Error::bad_input("list an exec agent among the agents"));
                }
                None => unquoted(value).to_owned(),
            };
            Ok(config)
        }
        _ => config.set_by("--vary", key, value),
    }
}

fn keys_of(variant: &str) -> Result<Table> {
    let example = r#"{name="five", players=5, slough=2}"#;
    match variant.parse() {
        Ok(Value::Table(keys)) if keys.get("name").is_none_or(Value::is_str) => Ok(keys),
        _ => Err(Error::bad_input(format!("{variant} is not a table of keys, such as {example}"))),
    }
}

/// Sets every key of a variant, which is a table of keys.
fn set_all(mut config: Config, mut keys: Table) -> Result<Config> {
    keys.remove("name");
    if let Some(preset) = keys.remove("preset") {
        // A stored run has every rule written out, and those would hide the preset.
        let players = config.setting.players.take();
        config.setting.rules = RuleChanges::default();
        config = config.preset(&toml_text(&preset))?;
        config.setting.players = config.setting.seats().or(players);
    }
    keys.into_iter().flat_map(dotted).try_fold(config, |config, (key, value)| {
        let text = toml_text(&value);
        let is_file = key == "deck" || (key == "knowledge" && profile(&text).is_some());
        require!(!is_file, "a variant cannot name a file; give --vary {key} beside it");
        change(config, &key, &text)
    })
}

/// Turns `points = {kings = 5}` into `points.kings = 5`, so that the table's other entries stay as they are.
fn dotted((key, value): (String, Value)) -> Vec<(String, Value)> {
    match value {
        Value::Table(entries) if !entries.is_empty() => {
            entries.into_iter().flat_map(|(entry, value)| dotted((format!("{key}.{entry}"), value))).collect()
        }
        _ => vec![(key, value)],
    }
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn commas_split_only_outside_brackets_and_quotes() {
        assert_eq!(split("25, 50"), ["25", "50"]);
        assert_eq!(split("[1,2],{a=[3,4],b=5},\"x,]\",y"), ["[1,2]", "{a=[3,4],b=5}", "\"x,]\"", "y"]);
    }
}
