//! One entry to every parser of what users write, for the property tests and the fuzzer.

use std::path::Path;

use salad_agents::Model;

use crate::base::count::parse_count;
use crate::config::{Command, Config};
use crate::decks::{self, DeckOptions};
use crate::games;
use crate::run::Run;

/// Reads `input` as the kind of thing that its first byte picks, and says whether it was accepted. It must never
/// panic. It starts no program, and reads no file.
pub fn fuzz(input: &[u8]) -> bool {
    let Some((kind, bytes)) = input.split_first() else { return false };
    let text = String::from_utf8_lossy(bytes);
    let (key, value) = text.split_once('=').unwrap_or((&text, ""));
    let checked = |config: Config| {
        let reads_files =
            config.deck.is_some() || config.varies("deck") || text.contains("model") || text.contains('\\');
        !reads_files && Run::new(config.seed(1)).is_ok()
    };
    let game = games::ALL[usize::from(kind / 8) % games::ALL.len()].name;
    match kind % 8 {
        0 | 1 => decks::parse(bytes, &DeckOptions::default()).is_ok_and(|reading| {
            let Ok(deck) = salad_engine::food::Deck::new(reading.foods) else { return true };
            let again = decks::parse(&decks::to_csv(&deck), &DeckOptions::default()).map(|again| again.foods);
            assert!(again.as_deref().is_ok_and(|again| again == deck.foods()), "a saved deck reads back as {again:?}");
            true
        }),
        2 => crate::config::file::parse(Path::new("fuzz.toml"), bytes).is_ok_and(checked),
        3 => checked(Config::tournament(game).agents([text.as_ref()])),
        4 => Config::tournament(game).set(key, value).is_ok_and(checked),
        5 => Config { command: Command::Sweep, ..Config::tournament(game).agents(["mc"]) }
            .vary(key, value)
            .is_ok_and(checked),
        6 => parse_count(&text).is_ok() | text.parse::<crate::config::shard::Shard>().is_ok(),
        _ => Model::from_bytes(bytes).is_ok(),
    }
}
