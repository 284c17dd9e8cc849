//! The line in every result that says who played, what they knew, the deck and the changed rules.
//!
//! It is made from the options in `run.toml`, so the terminal, a report and Python all say the same.

use itertools::Itertools;
use salad_base::text::{printable, toml_text};
use salad_engine::solo::NutrientRule;
use salad_play::games::{self, Facts, Preset};
use salad_play::spec::Spec;
use salad_tables::profiles::name_of;
use serde::Deserialize;
use toml::{Table, Value};

use crate::config::Command;

/// A longer rule or list of values is cut here. The run's `run.toml` has all of it.
const LONGEST: usize = 100;

#[derive(Default, Deserialize)]
#[serde(default)]
struct DescribedOptions {
    command: Command,
    game: String,
    agents: Vec<String>,
    /// In a playtest, the name of each person among the agents.
    people: Vec<String>,
    /// In a training run, one opponent or a list of them.
    opponent: Option<Value>,
    players: usize,
    hand: Vec<String>,
    knowledge: Vec<String>,
    nutrient: Vec<NutrientRule>,
    deck_name: Option<String>,
    /// In a training run, `varied` or `fixed`.
    decks: Option<String>,
    /// In a training run, whether half of the games have rules of their own.
    random_rules: bool,
    pick: Option<usize>,
    vary: Vec<String>,
    across: Vec<String>,
    rules: Table,
}

/// For example: `Players: naive, at a table of 4. Knowledge: people. Deck: built-in. Rules: as printed, but for talk=true.`
pub fn describe(options: &Table) -> String {
    let options: DescribedOptions = options.clone().try_into().unwrap_or_default();
    let Ok(facts) = games::facts(&options.game) else { return String::new() };
    let list = |items: &[String]| (!items.is_empty()).then(|| items.iter().map(|item| shortened(item)).join("; "));
    let parts = [
        ("Players", Some(options.players(facts))),
        ("Knowledge", options.knowledge().filter(|_| facts.has_food)),
        ("Deck", facts.has_food.then(|| options.deck())),
        ("Rules", Some(options.rules(facts))),
        ("Hands", list(&options.hand)),
        ("Varied", list(&options.vary)),
        ("Across", list(&options.across)),
    ];
    let line = parts.into_iter().filter_map(|(name, words)| Some(format!("{name}: {}.", words?))).join(" ");
    printable(&line).replace('\n', " ")
}

impl DescribedOptions {
    /// Whether every setting of the run has its own value of this key.
    fn varies(&self, key: &str) -> bool {
        self.vary.iter().chain(&self.across).any(|axis| axis.split('=').next() == Some(key))
    }

    fn players(&self, facts: &Facts) -> String {
        let mut people = self.people.iter();
        let mut named = |agent: &String| match Spec::parse(agent) {
            Ok(spec) if spec.name == "person" && people.len() > 0 => people.next().cloned(),
            Ok(spec) => spec.get("label").map(|label| match spec.get("knowledge") {
                Some(level) => format!("{label} (knowledge {})", name_of(level.as_ref())),
                None => label.to_owned(),
            }),
            Err(_) => None,
        };
        let agents = self.agents.iter().map(|agent| named(agent).unwrap_or_else(|| shortened(agent)));
        let mut words = agents.unique().join(", ");
        if let Some(opponent) = &self.opponent {
            let opponents = opponent.as_array().map_or(std::slice::from_ref(opponent), Vec::as_slice);
            words = format!("the model against {}", opponents.iter().map(toml_text).unique().join(", "));
        }
        // A value of `--vary variant` may set the number of players too, by itself or through a preset.
        let mut axes = self.vary.iter().chain(&self.across);
        let has_one_table = !axes.any(|axis| axis.contains("players") || axis.contains("preset"));
        if facts.has_opponents() && has_one_table { format!("{words}, at a table of {}", self.players) } else { words }
    }

    /// The seats' knowledge of food, or `None` if every agent has knowledge of its own.
    fn knowledge(&self) -> Option<String> {
        let has_own = |agent: &&String| Spec::parse(agent).is_ok_and(|spec| spec.get("knowledge").is_some());
        let with_own = self.agents.iter().filter(has_own).count();
        let levels = match self.varies("knowledge") {
            true => "varied".to_owned(),
            false => self.knowledge.iter().map(|level| name_of(level.as_ref())).join(", "),
        };
        match with_own {
            0 => Some(levels),
            _ => (with_own < self.agents.len()).then(|| format!("{levels}, unless a player has its own")),
        }
    }

    fn deck(&self) -> String {
        match (&self.deck_name, self.pick) {
            _ if self.varies("deck") || self.decks.as_deref() == Some("varied") => "varied".to_owned(),
            (Some(name), Some(pick)) => format!("{pick} foods of {name}"),
            (Some(name), None) => name.clone(),
            (None, _) => "built-in".to_owned(),
        }
    }

    /// The rules as changes to the printed game, or to the preset that is nearest to them.
    fn rules(&self, facts: &Facts) -> String {
        let (preset, mut changes) = nearest_preset(facts, &self.rules);
        let name = preset.map_or("as printed".to_owned(), |preset| format!("the preset {}", preset.name));
        if let [nutrient] = self.nutrient[..]
            && nutrient != NutrientRule::Choose
        {
            changes.push(format!("nutrient={nutrient}"));
        }
        let name = if self.command == Command::Tune { format!("before tuning, {name}") } else { name };
        let rules = if changes.is_empty() { name } else { format!("{name}, but for {}", changes.join(", ")) };
        if self.random_rules { format!("drawn at random for half of the games, and otherwise {rules}") } else { rules }
    }
}

/// The name of the game under these rules, such as "Hearts" for the preset `hearts` with a few changes.
pub fn game_title(facts: &Facts, rules: &Table) -> &'static str {
    nearest_preset(facts, rules).0.map_or(facts.title, |preset| preset.title)
}

/// The preset that the fewest changes turn into these rules, and those changes. `None` stands for the printed game.
fn nearest_preset(facts: &Facts, rules: &Table) -> (Option<&'static Preset>, Vec<String>) {
    let rules = facts.completed(rules);
    let presets = facts.presets.iter().map(|preset| (Some(preset), facts.rules_of(preset)));
    let starts = [(None, facts.completed(&Table::new()))].into_iter().chain(presets);
    let changed = starts.map(|(preset, start)| (preset, changes("", &start, &rules)));
    changed.min_by_key(|(_, changes)| changes.len()).unwrap_or_default()
}

/// What turns `start` into `rules`, in the form that `--set` takes. Each key begins with `path`.
fn changes(path: &str, start: &Table, rules: &Table) -> Vec<String> {
    let changed = rules.iter().filter(|(key, value)| start.get(*key) != Some(value));
    let changed = changed.flat_map(|(key, value)| {
        // A table that has lost entries, or a list of other hands, is shown whole.
        let inner = start.get(key).and_then(entries).zip(entries(value));
        let inner = inner.filter(|(start, own)| start.keys().all(|key| own.contains_key(key)));
        let inner = inner.map(|(start, own)| changes(&format!("{path}{key}."), &start, &own));
        let whole = || vec![shortened(&format!("{path}{key}={}", toml_text(value)))];
        inner.filter(|inner| !inner.is_empty()).unwrap_or_else(whole)
    });
    changed.collect()
}

/// The entries of a table, or of a list of hands, whose names then serve as keys.
fn entries(value: &Value) -> Option<Table> {
    let named = |hand: &Value| Some((hand.get("name")?.as_str()?.to_owned(), hand.clone()));
    value.as_table().cloned().or_else(|| value.as_array()?.iter().map(named).collect())
}

fn shortened(text: &str) -> String {
    let text = text.split_whitespace().join(" ");
    if text.chars().count() <= LONGEST { text } else { text.chars().take(LONGEST).chain(['…']).collect() }
}
