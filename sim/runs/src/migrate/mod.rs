//! Reads what earlier releases stored: runs, training runs, playtests and configs.
//!
//! No stored file is rewritten. Each function here says, in today's terms, what an older file meant. The samples in
//! `sim/tests/fixtures` hold each one to that meaning.

mod agents;
mod counters;

use std::path::Path;

use salad_base::text::toml_text;
use salad_base::toml::to_table;
use salad_base::{DECK, Error, Result};
use salad_engine::food::Deck;
use salad_play::games::{self, for_game};
use salad_tables::decks::DeckOptions;
use serde_json::Value;

pub(crate) use self::agents::{RETIRED_MODEL, agent};
pub(crate) use self::counters::{format_1_counters, format_1_items};
use crate::config::grid::Axis;
use crate::config::{Config, Job};

/// Earlier releases played a model under any rules. So the options of a stored run let its models play, for as long as
/// the user leaves its rules as they are. A check never played such a model, though it names one among its agents.
pub fn allow_stored_models(config: &mut Config) {
    let is_unchanged = |stored: &toml::Table| {
        (stored.get("command")?.as_str()? != "check").then_some(())?;
        let then = games::facts(config.game_name()?).ok()?.completed(stored.get("rules")?.as_table()?);
        let now =
            for_game!(config.game_name(), G => config.setting.rules.of::<G>().map(|rules| to_table(&rules))).ok()?;
        let axes = stored.get("vary").and_then(toml::Value::as_array).into_iter().flatten();
        Some(then == now && axes.map(toml_text).eq(config.run.vary.iter().map(Axis::saved)))
    };
    config.stored.any_rules =
        config.stored.any_rules || config.stored.options.as_deref().and_then(is_unchanged) == Some(true);
}

/// Earlier releases did not record the name of a deck's file. In the `options` of such a run, a deck that is not the
/// built-in one gets the name of its copy in the run's `folder`.
pub(crate) fn name_deck(options: &mut toml::Table, folder: &Path) {
    let is_built_in = || {
        let deck = DeckOptions::default().any_values().read(folder.join(DECK)).and_then(|reading| reading.deck());
        deck.is_ok_and(|deck| deck == Deck::default())
    };
    if options.contains_key("deck") && !options.contains_key("deck_name") && !is_built_in() {
        options.insert("deck_name".to_owned(), DECK.into());
    }
}

/// Earlier releases gave the names of two figures about what a claim causes to plain counts, which have no agent in
/// their items. In a stored `summary`, those counts get names of their own, so that no report takes them for what a
/// claim causes.
pub fn rename_talk_figures(summary: &mut Value) {
    let is_plain_count = summary["item"].as_str().is_some_and(|item| !item.contains(": "));
    match summary["figure"].as_str().filter(|_| is_plain_count) {
        Some("listener_follows") => summary["figure"] = "listener_played".into(),
        Some("listener_takes") => summary["figure"] = "listener_took".into(),
        _ => {}
    }
    match summary {
        Value::Array(items) => items.iter_mut().for_each(rename_talk_figures),
        Value::Object(fields) => fields.values_mut().for_each(rename_talk_figures),
        _ => {}
    }
}

/// Turns a `line` of the move log into the line that earlier releases wrote, whose hands had no declarer, trumps or
/// starting rank.
pub(crate) fn drop_declarations(line: &mut Value) {
    let hands = line.get_mut("hands").and_then(Value::as_array_mut).into_iter().flatten();
    for hand in hands.filter_map(Value::as_object_mut) {
        hand.retain(|field, _| !["declarer", "trumps", "layout_start"].contains(&field.as_str()));
    }
}

/// A whole move `log` as earlier releases wrote it.
pub(crate) fn log_without_declarations(log: &[u8]) -> Vec<u8> {
    let lines = serde_json::Deserializer::from_slice(log).into_iter().map_while(Result::ok);
    let older = lines.flat_map(|mut line| {
        drop_declarations(&mut line);
        format!("{line}\n").into_bytes()
    });
    older.collect()
}

/// Defaults have changed between releases, so an option that the user leaves out takes the value that the `stored` run
/// began with. Its models go on playing under its rules.
fn go_on(config: &mut Config, stored: &Config) {
    config.run.seed = config.run.seed.or(stored.run.seed);
    if config.setting.knowledge.is_empty() {
        config.setting.knowledge.clone_from(&stored.setting.knowledge);
    }
    config.stored.any_rules = true;
}

/// Makes the `config` of `salad play` go on with a `stored` playtest. Returns the playtest's stand-in (the agent that
/// plays the people's seats for comparison), if salad chose that agent.
pub fn playtest(config: &mut Config, stored: &Config) -> Option<String> {
    go_on(config, stored);
    let (stand_in, seats) = stored.lineup.agents.split_last()?;
    // `heuristic` was once the default agent in every game. At a table for one, the agents follow the person.
    let agents = if seats.len() == 1 { &stored.lineup.agents[..] } else { seats };
    if config.lineup.agents.is_empty() && agents.iter().any(|agent| agent == "heuristic") {
        config.lineup.agents.push("heuristic".to_owned());
    }
    ["learned", "heuristic"].contains(&stand_in.as_str()).then(|| stand_in.clone())
}

/// Makes `config` go on with a `stored` training run.
pub fn training(config: &mut Config, stored: &Config) -> Result<()> {
    go_on(config, stored);
    let Job::Train(stored) = &stored.job else {
        return Err(Error::bad_input("the stored run is not a training run"));
    };
    let options = config.job.training()?;
    options.method = options.method.or(stored.method);
    options.width = options.width.or(stored.width);
    options.learning_rate = options.learning_rate.or(stored.learning_rate);
    // The first release had one format of model, so its runs do not name it.
    options.model_format = options.model_format.or(stored.model_format).or(Some(1));
    Ok(())
}
