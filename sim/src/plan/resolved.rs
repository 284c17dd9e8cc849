//! The text of `run.toml`.

use serde::Serialize;
use toml::Table;

use crate::base::FORMAT;
use crate::base::toml::to_table;
use crate::config::ladder::Ladder;
use crate::config::shard::Shard;
use crate::config::training::Recipe;
use crate::config::versions::Versions;
use crate::config::{Command, Figures};
use crate::games;
use crate::stats::duel::Duel;

/// Every option as resolved, in the form of a config.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Resolved {
    pub(crate) command: Command,
    pub(crate) game: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) agents: Vec<String>,
    pub(crate) players: usize,
    pub(crate) games: u64,
    #[serde(serialize_with = "integer_or_text")]
    pub(crate) seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Shard>,
    pub(crate) threads: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) hand: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) deck: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) knowledge: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) nutrient: Vec<salad_engine::solo::NutrientRule>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) vary: Vec<String>,
    pub(crate) no_csv: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) figures: Option<Figures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) ladder: Option<Ladder>,
    #[serde(flatten)]
    pub(crate) duel: Option<Duel>,
    #[serde(flatten)]
    pub(crate) recipe: Option<Recipe>,
    pub(crate) rules: Table,
    pub(crate) versions: Versions,
}

impl Resolved {
    /// The agents that measure skill once the games are played. A shard leaves that to the merged run.
    pub(crate) fn ladder_agents(&self) -> &'static [&'static str] {
        let usual = (self.command == Command::Sweep && self.figures != Some(Figures::None)).then_some(Ladder::Quick);
        self.ladder.or(usual).filter(|_| self.shard.is_none()).map_or(&[], Ladder::agents)
    }

    pub(crate) fn to_table(&self) -> Table {
        [("format".to_owned(), FORMAT.into())].into_iter().chain(to_table(self)).collect()
    }
}

/// An option of `then` that has another value `now`, with `games` last. Options that later versions add are no
/// difference, nor are their rule keys at the defaults.
pub(crate) fn first_difference(then: &Table, now: &Table) -> Option<String> {
    let rules = |options: &Table| {
        let facts = games::facts(options.get("game")?.as_str()?).ok()?;
        Some(facts.completed(options.get("rules")?.as_table()?))
    };
    let in_rules =
        rules(then).zip(rules(now)).and_then(|(then, now)| differing(&then, &now).or_else(|| differing(&now, &then)));
    let mut others = then.clone();
    others.retain(|key, _| key != "format" && key != "rules");
    let keys = differing(&others, now).into_iter().chain(in_rules.map(|key| format!("rules.{key}")));
    keys.min_by_key(|key| key == "games")
}

fn differing(then: &Table, now: &Table) -> Option<String> {
    let differ = |(key, value): (&String, &toml::Value)| match (value.as_table(), now.get(key)) {
        (Some(then), Some(toml::Value::Table(now))) => differing(then, now).map(|inner| format!("{key}.{inner}")),
        (_, now) => (now != Some(value)).then(|| key.clone()),
    };
    then.iter().filter_map(differ).min_by_key(|key| key == "games")
}

/// TOML's integers end at 2^63.
fn integer_or_text<S: serde::Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    match i64::try_from(*number) {
        Ok(number) => serializer.serialize_i64(number),
        Err(_) => serializer.collect_str(number),
    }
}
