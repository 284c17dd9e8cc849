//! The content of `run.toml`: a run's options with every default filled in.

use itertools::Itertools;
use salad_base::FORMAT;
use salad_base::toml::to_table;
use salad_stats::duel::Duel;
use serde::{Deserialize, Serialize};
use toml::Table;

use crate::config::ladder::Ladder;
use crate::config::shard::Shard;
use crate::config::training::Recipe;
use crate::config::versions::Versions;
use crate::config::{Command, Figures};

/// Every option as resolved, in the form of a config. TOML has no null, so an option that is `None` is left out.
#[derive(Clone, Debug, Serialize)]
pub struct Resolved {
    pub command: Command,
    pub game: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<String>,
    pub players: usize,
    pub games: u64,
    #[serde(serialize_with = "integer_or_text")]
    pub seed: u64,
    pub shard: Option<Shard>,
    pub threads: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hand: Vec<String>,
    pub deck: Option<&'static str>,
    /// What the user called the deck's file, unless the deck is the built-in one.
    pub deck_name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub knowledge: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nutrient: Vec<salad_engine::solo::NutrientRule>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vary: Vec<String>,
    pub no_csv: bool,
    pub figures: Option<Figures>,
    pub ladder: Option<Ladder>,
    /// Whether this is a sweep whose settings are played again by a second, unlike player.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) second_player: bool,
    #[serde(flatten)]
    pub(crate) duel: Option<Duel>,
    #[serde(flatten)]
    pub recipe: Option<Recipe>,
    pub rules: Table,
    pub versions: Versions,
    #[serde(skip_serializing_if = "KeptNotices::is_empty")]
    pub notices: KeptNotices,
}

/// The notices (messages to the user) that are saved with a run, because a reader of its results needs them. Notices
/// about one machine or one invocation, such as the number of threads or a repaired file, are not kept: the results are
/// the same without them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptNotices {
    /// Notices about the rules, the deck and the agents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub setting: Vec<String>,
    /// Notices about the number of games. These notices are replaced when the run is extended with more games.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub size: Vec<String>,
}

impl KeptNotices {
    /// The notices in a run's `options`. A run from a release that did not keep them has none.
    pub fn of(options: &Table) -> Self {
        options.get("notices").and_then(|notices| notices.clone().try_into().ok()).unwrap_or_default()
    }

    pub fn all(&self) -> Vec<String> {
        [&self.setting[..], &self.size].concat()
    }

    fn is_empty(&self) -> bool {
        self.setting.is_empty() && self.size.is_empty()
    }
}

impl Resolved {
    /// The agents, from weak to strong, that play extra games after the run's own games, to measure how much skill
    /// counts. A shard (one part of a run that was split) has no such agents, since the merged run plays those games.
    pub(crate) fn ladder_agents(&self) -> &'static [&'static str] {
        let usual = (self.command == Command::Sweep && self.figures != Some(Figures::None)).then_some(Ladder::Quick);
        self.ladder.or(usual).filter(|_| self.shard.is_none()).map_or(&[], Ladder::agents)
    }

    /// Copies the notices from the `stored` options of the same run. Planning the run again cannot reproduce every
    /// notice, since it starts from the run's cleaned copy of the deck and from a number of games that has been rounded
    /// already. The notices about the number of games are copied only if that number is unchanged.
    pub fn go_on_from(&mut self, stored: &Table) {
        let kept = KeptNotices::of(stored);
        self.notices.setting = kept.setting.into_iter().chain(self.notices.setting.drain(..)).unique().collect();
        if stored.get("games") == Some(&(self.games as i64).into()) && !kept.size.is_empty() {
            self.notices.size = kept.size;
        }
    }

    /// Writes a new number of games, and the notices that go with it, into the `stored` options of the same run.
    /// Returns whether the number has changed.
    pub fn resize(&self, stored: &mut Table) -> bool {
        let games = toml::Value::from(self.games as i64);
        if stored.insert("games".to_owned(), games.clone()) == Some(games) {
            return false;
        }
        stored.remove("notices");
        stored.extend((!self.notices.is_empty()).then(|| ("notices".to_owned(), to_table(&self.notices).into())));
        true
    }

    pub fn to_table(&self) -> Table {
        [("format".to_owned(), FORMAT.into())].into_iter().chain(to_table(self)).collect()
    }
}

/// Writes a number of 2^63 or more as a string, because TOML's integers are signed 64-bit numbers.
fn integer_or_text<S: serde::Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    match i64::try_from(*number) {
        Ok(number) => serializer.serialize_i64(number),
        Err(_) => serializer.collect_str(number),
    }
}
