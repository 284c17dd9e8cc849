//! Writes the best rule set that `salad tune` found as `best.toml`, a config that any command takes.

use itertools::Itertools;
use salad_base::Result;
use salad_base::text::printable;
use salad_engine::food::Deck;
use salad_play::games;
use salad_play::spec::{Spec, with_option};
use salad_runs::plan::Outline;
use salad_tables::decks;
use salad_tables::profiles::KnowledgeSource;
use toml::Table;

use super::job::{BEST, BEST_DECK};
use super::summary::Trial;

/// The name and content of each file to write. The config names agents only if the search varied them, so that any
/// agent can play the rules. A deck that the search chose gets a file of its own. `outline` is the plan of the winner's
/// tournament, in the first setting if `--across` gives several.
pub(super) fn files(outline: &Outline, best: &Trial) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let chose_deck = !best.foods.is_empty() || best.set.contains_key("deck");
    let chose_agents = best.set.keys().any(|key| key.starts_with("agent"));
    let mut options = outline.options.to_table();
    let agents: Vec<String> =
        outline.options.agents.iter().map(|agent| from_any_folder(agent, outline)).try_collect()?;
    options.insert("agents".to_owned(), agents.into());
    let keys = ["game", "players", "hand", "deck", "knowledge", "nutrient"];
    let is_kept = |key: &str| keys.contains(&key) || (chose_agents && key == "agents");
    let mut config: Table = options.into_iter().filter(|(key, _)| is_kept(key)).collect();
    let mut files = Vec::new();
    match outline.decks.first() {
        Some((_, deck)) if chose_deck => {
            config.insert("deck".to_owned(), BEST_DECK.into());
            files.push((BEST_DECK, decks::to_csv(deck)));
        }
        Some((_, deck)) if *deck == Deck::default() => drop(config.remove("deck")),
        _ => {}
    }
    // `any_values` skips the check that a deck's values are plausible. These foods were accepted when the search began.
    config.extend(config.contains_key("deck").then(|| ("any_values".to_owned(), true.into())));
    let changed = games::facts(outline.options.game)?.house_rules(&outline.options.rules);
    let rules: Table = changed.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect();
    config.insert("rules".to_owned(), rules.into());
    let settings = best.settings.iter().map(|own| printable(&own.setting).replace('\n', " ")).join("; ");
    let heading = match settings.is_empty() {
        true => String::new(),
        false => {
            format!("# These rules were tuned for each of: {settings}. This file has the first of those settings.\n")
        }
    };
    files.push((BEST, format!("{heading}{config}").into_bytes()));
    Ok(files)
}

/// Rewrites the paths in an agent's options so that they work from `best.toml`, which is in the run's folder. A profile
/// of knowledge becomes the run's own copy, and a model gets its full path.
fn from_any_folder(agent: &str, outline: &Outline) -> Result<String> {
    let spec = Spec::parse(agent)?;
    let profile = spec.get("knowledge").map(str::parse::<KnowledgeSource>).transpose()?;
    let profile =
        profile.filter(|source| matches!(source, KnowledgeSource::File(_))).map(|file| ("knowledge", file.saved()));
    let models = ["model", "policy"]
        .into_iter()
        .filter_map(|key| Some((key, outline.options.versions.models.get(spec.get(key)?)?.path.clone()?)));
    // A path with a comma in it cannot be an option's value, and stays as the user wrote it.
    Ok(profile
        .into_iter()
        .chain(models)
        .fold(agent.to_owned(), |agent, (key, path)| with_option(&agent, key, &path).unwrap_or(agent)))
}
