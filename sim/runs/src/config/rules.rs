//! Works out a game's rules. They start as the defaults, and are changed by a preset (a built-in set of rules), then by
//! a config file's keys, and then by each `--set`.

use itertools::Itertools;
use salad_base::toml::{from_value, to_table};
use salad_base::{Error, Result, Subject, require};
use salad_engine::internal::unknown;
use salad_play::games::{Preset, SimGame};
use toml::{Table, Value};

/// Changes to a game's default rules.
#[derive(Clone, Debug, Default)]
pub struct RuleChanges {
    /// The name of the preset's game, and the preset.
    pub preset: Option<(&'static str, &'static Preset)>,
    changes: Vec<Change>,
}

#[derive(Clone, Debug)]
struct Change {
    /// A rule key, then any keys within it.
    path: Vec<String>,
    value: Value,
    /// Where the user wrote it.
    place: String,
    in_file: bool,
}

impl RuleChanges {
    /// Replaces a rule key's whole value, as a config file does.
    pub fn replace(&mut self, key: String, value: Value, place: String) {
        self.changes.push(Change { path: vec![key], value, place, in_file: true });
    }

    /// Sets a rule key, or with a dotted key, one entry within it.
    pub fn set(&mut self, flag: &str, key: &str, value: Value) {
        let path = key.split('.').map(|part| part.trim().to_owned()).collect();
        self.changes.push(Change { path, value, place: format!("{flag} {key}"), in_file: false });
    }

    /// A game's rules with every change made.
    pub fn of<G: SimGame>(&self) -> Result<G::Rules> {
        self.apply::<G>().map_err(|error| error.about(Subject::Rules))
    }

    fn apply<G: SimGame>(&self) -> Result<G::Rules> {
        let mut table = to_table(&G::Rules::default());
        if let Some((game, preset)) = self.preset {
            require!(game == G::NAME, "the preset {} is for {game}, not {}", preset.name, G::NAME);
            let own = preset.rules();
            let replaced = |key: &String| self.changes.iter().any(|change| change.in_file && change.path[0] == *key);
            require!(
                self.notice().is_none() || !own.keys().all(replaced),
                "the config sets every rule of the preset {}, so nothing of it would be left; use one or the other",
                preset.name
            );
            table.extend(own);
        }
        let mut rules = from_value(table.clone().into())?;
        let keys: Vec<String> = table.keys().cloned().chain(G::FACTS.has_food.then(|| "deck".to_owned())).collect();
        for change in &self.changes {
            if !table.contains_key(&change.path[0]) {
                return Err(Error::bad_input(unknown("rule key", &change.path[0], &keys)).within(&change.place));
            }
            change.make(&mut table, G::FACTS.whole_tables).map_err(|error| error.within(&change.place))?;
            rules = from_value(table.clone().into()).map_err(|error| error.within(&change.place))?;
        }
        Ok(rules)
    }

    /// Says which of the preset's keys a config replaces whole, since little of the preset may then be left.
    pub fn notice(&self) -> Option<String> {
        let (_, preset) = self.preset?;
        let own = preset.rules();
        let differs = |change: &&Change| own.get(&change.path[0]).is_some_and(|value| *value != change.value);
        let replaced = self.changes.iter().filter(|change| change.in_file).filter(differs);
        let keys = replaced.map(|change| &change.path[0]).unique().join(", ");
        (!keys.is_empty())
            .then(|| format!("the config's rules replace these keys of the preset {} whole: {keys}", preset.name))
    }

    /// If the engine has refused a rule that the user set, adds to the error where the user set it.
    pub fn locate(&self, error: Error) -> Error {
        let error = match self.notice() {
            Some(notice) => error.within(notice),
            None => error,
        };
        match self.changes.iter().rfind(|change| Some(change.path[0].as_str()) == error.rule_key()) {
            Some(change) if !change.place.starts_with("--") => error.within(&change.place),
            _ => error,
        }
    }
}

impl Change {
    /// Makes the change. Its path goes through tables by key, and through a list of named tables by name, as in
    /// `hands.all.points.kings`. It may end in the index of an entry in a list.
    ///
    /// A hand's own copy of one of the `whole_tables` replaces the game's, so it starts with the game's entries.
    fn make(&self, rules: &mut Table, whole_tables: &[&str]) -> Result<()> {
        let inherited: Table =
            whole_tables.iter().filter_map(|&key| Some((key.to_owned(), rules.get(key)?.clone()))).collect();
        let mut table = rules;
        let mut path = &self.path[..];
        let mut in_list = false;
        while let [key, rest @ ..] = path
            && !rest.is_empty()
        {
            if in_list && !table.contains_key(key) {
                table.insert(key.clone(), inherited.get(key).cloned().unwrap_or_else(|| Table::new().into()));
            }
            let no_entries = || {
                Error::bad_input(format!("{key} is not a table, so it has no entries to set one by one; set it whole"))
            };
            let value = table.get_mut(key).ok_or_else(no_entries)?;
            if let (true, [place]) = (value.is_array(), rest)
                && let Ok(place) = place.parse::<usize>()
            {
                let length = value.as_array().map_or(0, Vec::len);
                require!(place < length, "{key} has no entry {place}: it has {length}, numbered from 0");
                value[place] = self.value.clone();
                return Ok(());
            }
            if whole_tables.contains(&key.as_str()) && !value.is_table() {
                *value = Table::new().into();
            }
            in_list = value.is_array();
            (table, path) = match value {
                Value::Table(inner) => (inner, rest),
                Value::Array(items) if items.iter().all(|item| name_of(item).is_some()) && !items.is_empty() => {
                    require!(rest.len() > 1, "name one of its keys too, as in {key}.{}.KEY", rest[0]);
                    (named(items, &rest[0])?, &rest[1..])
                }
                _ => return Err(no_entries()),
            };
        }
        table.extend(path.first().map(|key| (key.clone(), self.value.clone())));
        Ok(())
    }
}

/// A value as it is typed after `--set KEY=`. It is TOML, except that a word needs no quotes, by itself or in a list
/// such as `[2D,2S]`. A shell takes such quotes away.
pub(super) fn typed_value(text: &str) -> Value {
    let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    text.parse().unwrap_or_else(|_| match list.filter(|items| !items.contains(['[', '{'])) {
        Some(items) => items.split(',').map(|item| typed_value(item.trim())).collect_vec().into(),
        None => text.into(),
    })
}

fn name_of(item: &Value) -> Option<&str> {
    item.get("name")?.as_str()
}

fn named<'a>(items: &'a mut [Value], name: &str) -> Result<&'a mut Table> {
    let missing = Error::bad_input(unknown("name", name, &items.iter().filter_map(name_of).collect_vec()));
    items.iter_mut().find(|item| name_of(item) == Some(name)).and_then(Value::as_table_mut).ok_or(missing)
}
