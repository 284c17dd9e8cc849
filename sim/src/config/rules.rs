//! House rules: the defaults, then a config's keys, then each `--set`.

use salad_engine::internal::unknown;
use toml::{Table, Value};

use crate::base::toml::{from_value, to_table};
use crate::base::{Error, Result, Subject};
use crate::games::SimGame;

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
    pub(crate) fn replace(&mut self, key: String, value: Value, place: String) {
        self.0.push(Change { path: vec![key], value, place });
    }

    pub(crate) fn set(&mut self, flag: &str, key: &str, value: Value) {
        let path = key.split('.').map(|part| part.trim().to_owned()).collect();
        self.0.push(Change { path, value, place: format!("{flag} {key}") });
    }

    /// A game's rules with every change made.
    pub(crate) fn of<G: SimGame>(&self) -> Result<G::Rules> {
        self.apply::<G>().map_err(|error| error.about(Subject::Rules))
    }

    fn apply<G: SimGame>(&self) -> Result<G::Rules> {
        let mut table = to_table(&G::Rules::default());
        let mut rules = G::Rules::default();
        let keys: Vec<String> = table.keys().cloned().chain(G::FACTS.has_food.then(|| "deck".to_owned())).collect();
        for change in &self.0 {
            if !table.contains_key(&change.path[0]) {
                return Err(Error::bad_input(unknown("rule key", &change.path[0], &keys)).within(&change.place));
            }
            change.make(&mut table).map_err(|error| error.within(&change.place))?;
            rules = from_value(table.clone().into()).map_err(|error| error.within(&change.place))?;
        }
        Ok(rules)
    }

    /// Adds the place of the rule that the engine found at fault, if the user set it.
    pub(crate) fn locate(&self, error: Error) -> Error {
        match self.0.iter().rfind(|change| Some(change.path[0].as_str()) == error.rule_key()) {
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
