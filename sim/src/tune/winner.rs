//! The best candidate as a config, which any command takes.

use salad_engine::food::Deck;
use toml::Table;

use super::job::{BEST, BEST_DECK};
use super::summary::Trial;
use crate::base::Result;
use crate::plan::Outline;
use crate::{decks, games};

/// It names agents only if the tuning chose them, so that any can play it. A deck that it chose gets a file of its own.
pub(super) fn files(outline: &Outline, best: &Trial) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let chose_deck = !best.foods.is_empty() || best.set.contains_key("deck");
    let chose_agents = best.set.keys().any(|key| key.starts_with("agent"));
    let options = outline.options.to_table();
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
    let changed = games::facts(outline.options.game)?.house_rules(&outline.options.rules);
    let rules: Table = changed.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect();
    config.insert("rules".to_owned(), rules.into());
    files.push((BEST, config.to_string().into_bytes()));
    Ok(files)
}
