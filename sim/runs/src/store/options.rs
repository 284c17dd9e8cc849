//! A run's `run.toml`: reading it, and telling whether other options would play the same games.

use std::path::Path;

use salad_base::text::sha256;
use salad_base::{Error, FORMAT, OPTIONS, Result, check_format, require};
use salad_engine::food::Deck;
use salad_play::games;
use toml::{Table, Value};

use super::lock::Lock;
use crate::config::versions::Versions;

/// The `run.toml` of a folder, once its format is known to be one that this version reads.
pub fn saved_options(folder: &Path) -> Result<Table> {
    let path = folder.join(OPTIONS);
    if !path.is_file() {
        // Another process may be setting the run up at this moment.
        Lock::check_free(folder)?;
    }
    require!(
        path.is_file() || !Lock::marks_a_start(folder),
        "{} was stopped before it became a run; give the command that made it again, with the same --out",
        folder.display()
    );
    require!(path.is_file(), "{} is not a run's folder: it has no {OPTIONS}", folder.display());
    let text = String::from_utf8_lossy(&salad_base::files::read(&path, "options", 1 << 24)?).into_owned();
    let options: Table =
        text.trim_start_matches('\u{feff}').parse().map_err(|cause| Error::invalid(cause).within(path.display()))?;
    let Some(format) = options.get("format").and_then(Value::as_integer) else {
        let path = path.display();
        return Err(Error::bad_input(format!("{path} has no format version, so it is a config and not a run's own")));
    };
    check_format(format, FORMAT).map_err(|error| error.within(folder.display()))?;
    Ok(options)
}

/// Refuses to go on with a run that began with the options `then`, if it would `now` play other games.
pub(super) fn check_same(then: &Table, now: &Table, may_change: &[&str]) -> Result<()> {
    let versions = |options: &Table| without(options, may_change).remove("versions")?.try_into::<Versions>().ok();
    let changes = versions(then).zip(versions(now)).map(|(then, now)| then.changes(&now)).unwrap_or_default();
    require!(changes.is_empty(), "{}, so its games would differ. Its results so far stand", changes.join("; "));
    require!(
        !then.contains_key("shard") || now.get("games") == then.get("games"),
        "a shard cannot grow; merge the shards, and extend that run"
    );
    match changed_option(then, now, may_change) {
        Some(key) => Err(Error::bad_input(format!("`{key}` is not what it began with"))),
        None => Ok(()),
    }
}

/// The first option of `then` that would make other games `now`, such as `rules.slough`. The keys that `may_change`
/// are left out, and `games` comes last.
///
/// An option that only `now` has is no change, since a later version may add options. For the same reason, a rule key
/// that is missing counts as its default.
pub fn changed_option(then: &Table, now: &Table, may_change: &[&str]) -> Option<String> {
    let rules = |options: &Table| {
        let facts = games::facts(options.get("game")?.as_str()?).ok()?;
        Some(facts.completed(options.get("rules")?.as_table()?))
    };
    let in_rules =
        rules(then).zip(rules(now)).and_then(|(then, now)| differing(&then, &now).or_else(|| differing(&now, &then)));
    let others = without(&essentials(then), &[may_change, &["format", "rules"]].concat());
    let keys = differing(&others, now).into_iter().chain(in_rules.map(|key| format!("rules.{key}")));
    keys.min_by_key(|key| key == "games")
}

fn differing(then: &Table, now: &Table) -> Option<String> {
    let differ = |(key, value): (&String, &Value)| match (value.as_table(), now.get(key)) {
        (Some(then), Some(Value::Table(now))) => differing(then, now).map(|inner| format!("{key}.{inner}")),
        (_, now) => (now != Some(value)).then(|| key.clone()),
    };
    then.iter().filter_map(differ).min_by_key(|key| key == "games")
}

/// The options without some keys. A key such as `versions.agents` is an entry of a table.
fn without(options: &Table, keys: &[&str]) -> Table {
    let mut options = options.clone();
    for key in keys {
        match key.split_once('.') {
            Some((table, entry)) => options.get_mut(table).and_then(|table| table.as_table_mut()?.remove(entry)),
            None => options.remove(*key),
        };
    }
    options
}

/// The options that decide which games are played: not the threads, the notices, or the names of the user's files.
fn essentials(options: &Table) -> Table {
    let mut options = without(options, &["threads", "notices", "deck_name"]);
    let models = options.get_mut("versions").and_then(|versions| versions.get_mut("models")?.as_table_mut());
    for model in models.into_iter().flat_map(|models| models.iter_mut().filter_map(|(_, model)| model.as_table_mut())) {
        model.remove("path");
    }
    options
}

/// A hash of a run's options and decks, which ties its other files to them. It leaves out the number of games, so that
/// a run can grow, except in a shard (one part of a run that was split), which cannot.
pub fn fingerprint(options: &Table, decks: &[(String, Deck)]) -> String {
    let mut options = essentials(options);
    if !options.contains_key("shard") {
        options.remove("games");
    }
    let mut options = serde_json::json!(options);
    options.sort_all_objects();
    let decks = decks.iter().flat_map(|(_, deck)| salad_tables::decks::fingerprint_bytes(deck));
    sha256(&options.to_string().bytes().chain(decks).collect::<Vec<_>>())
}
