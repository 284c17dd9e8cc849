//! House rules: the defaults, then a config's keys, then each `--set`.

use salad_engine::internal::unknown;
use serde::Serialize;
use toml::{Table, Value};

use crate::Error;
use crate::error::Result;
use crate::games::Played;

/// Changes to a game's default rules, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleChanges(Vec<Change>);

#[derive(Clone, Debug)]
struct Change {
    /// A rule key, then any keys within it.
    path: Vec<String>,
    value: Value,
    /// Where the user wrote it.
    place: String,
}

impl RuleChanges {
    pub(super) fn replace(&mut self, key: String, value: Value, place: String) {
        self.0.push(Change { path: vec![key], value, place });
    }

    pub(super) fn set(&mut self, flag: &str, key: &str, value: Value) {
        let path = key.split('.').map(|part| part.trim().to_owned()).collect();
        self.0.push(Change { path, value, place: format!("{flag} {key}") });
    }

    /// A game's rules with every change made.
    pub(crate) fn of<G: Played>(&self) -> Result<G::Rules> {
        let mut table = to_table(&G::Rules::default());
        let mut rules = G::Rules::default();
        let keys: Vec<String> = table.keys().cloned().chain(G::HAS_FOOD.then(|| "deck".to_owned())).collect();
        for change in &self.0 {
            if !table.contains_key(&change.path[0]) {
                return Err(Error::bad_input(unknown("rule key", &change.path[0], &keys)).within(&change.place));
            }
            change.make(&mut table).map_err(|error| error.within(&change.place))?;
            rules = table.clone().try_into().map_err(|error| explain(&error, "key").within(&change.place))?;
        }
        Ok(rules)
    }

    /// Adds the place of the rule that the engine's message starts with, if the user set it.
    pub(crate) fn blame(&self, error: Error) -> Error {
        let message = error.to_string();
        let key = message.split([':', '.']).next().unwrap_or_default();
        match self.0.iter().rfind(|change| change.path[0] == key) {
            Some(change) if !change.place.starts_with("--") => error.within(&change.place),
            _ => error,
        }
    }
}

impl Change {
    fn make(&self, mut table: &mut Table) -> Result<()> {
        let Some((last, outer)) = self.path.split_last() else { return Ok(()) };
        for key in outer {
            table = table.get_mut(key).and_then(Value::as_table_mut).ok_or_else(|| {
                Error::bad_input(format!("{key} is not a table, so it has no entries to set one by one; set it whole"))
            })?;
        }
        table.insert(last.clone(), self.value.clone());
        Ok(())
    }
}

pub(crate) fn to_table(rules: &impl Serialize) -> Table {
    Table::try_from(rules).expect("rules are a TOML table")
}

/// Serde's complaint in the user's words, with the nearest spelling where a name is unknown.
pub(super) fn explain(error: &toml::de::Error, kind: &str) -> Error {
    let message = error.message();
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown field") || message.starts_with("unknown variant") {
        return Error::bad_input(unknown(kind, quoted.next().unwrap_or_default(), &quoted.collect::<Vec<_>>()));
    }
    let plain = [
        ("expected usize", "expected a whole number, 0 or more"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected i32", "expected a whole number of points"),
        ("expected a boolean", "expected true or false"),
        ("expected a sequence", "expected a list, such as [\"a\", \"b\"] or [1, 2]"),
        ("expected a map", "expected a table, such as { key = 1 }"),
        ("expected struct HandRules", "expected a hand, such as { name = \"no_hearts\", counts = [\"hearts\"] }"),
    ];
    Error::bad_input(plain.iter().fold(message.to_owned(), |message, (rust, words)| message.replace(rust, words)))
}
