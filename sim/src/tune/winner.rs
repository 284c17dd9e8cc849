//! The best candidate as a config, which any command takes.

use toml::Table;

use super::job::{BEST, BEST_DECK};
use crate::base::Result;
use crate::plan::Outline;
use crate::{decks, games};

/// It names no agent, so that it can be played by any. A deck that the tuning chose gets a file of its own.
pub(super) fn files(outline: &Outline, chose_deck: bool) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let options = outline.options.to_table();
    let keys = ["game", "players", "hand", "deck", "knowledge", "nutrient"];
    let mut config: Table = options.into_iter().filter(|(key, _)| keys.contains(&key.as_str())).collect();
    let mut files = Vec::new();
    if let Some((_, deck)) = outline.decks.first().filter(|_| chose_deck) {
        config.insert("deck".to_owned(), BEST_DECK.into());
        files.push((BEST_DECK, decks::to_csv(deck)));
    }
    let changed = games::facts(outline.options.game)?.house_rules(&outline.options.rules);
    let rules: Table = changed.into_iter().map(|(key, value)| (key.clone(), value.clone())).collect();
    config.insert("rules".to_owned(), rules.into());
    files.push((BEST, config.to_string().into_bytes()));
    Ok(files)
}
