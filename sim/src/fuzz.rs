//! One entry to every parser of what users write, for the property tests and the fuzzer.

use std::path::Path;

use salad_agents::Model;
use salad_base::count::parse_count;
use salad_engine::food::{Deck, Nutrient};
use salad_play::games;
use salad_runs::config::Config;
use salad_runs::run::Run;
use salad_studies::fit::{Fit, Truth};
use salad_tables::decks::{self, DeckOptions, Guesses};
use salad_tables::profiles;

/// Reads `input` as the kind of thing that its first byte picks, and says whether it was accepted. It must never
/// panic. It starts no program, and reads no file.
pub fn fuzz(input: &[u8]) -> bool {
    let Some((kind, bytes)) = input.split_first() else { return false };
    let text = String::from_utf8_lossy(bytes);
    let (key, value) = text.split_once('=').unwrap_or((&text, ""));
    let names_a_file = text.contains("model") || text.to_lowercase().contains(".toml");
    let checked = |config: Config| {
        let reads_files =
            config.setting.deck.path.is_some() || config.varies("deck") || names_a_file || text.contains('\\');
        !reads_files && Run::new(config.seed(1)).is_ok()
    };
    let game = games::ALL[usize::from(kind / 8) % games::ALL.len()].name;
    if kind % 8 == 1 {
        fit_guesses(bytes);
    }
    match kind % 8 {
        0 | 1 => decks::parse(bytes, &DeckOptions::default()).is_ok_and(|reading| {
            let Ok(deck) = reading.deck() else { return true };
            let again = decks::parse(&decks::to_csv(&deck), &DeckOptions::default().any_values())
                .map(|again| again.foods().to_vec());
            assert!(again.as_deref().is_ok_and(|again| again == deck.foods()), "a saved deck reads back as {again:?}");
            true
        }),
        2 => salad_runs::config::file::parse(Path::new("fuzz.toml"), bytes).is_ok_and(checked),
        3 => checked(Config::tournament(game).agents([text.as_ref()])),
        4 => Config::tournament(game).set(key, value).is_ok_and(checked),
        5 => Config::sweep(game).agents(["mc"]).vary(key, value).is_ok_and(checked),
        6 => {
            parse_count(&text).is_ok() | text.parse::<salad_runs::config::shard::Shard>().is_ok() | plays_profile(bytes)
        }
        _ => Model::from_bytes(bytes).is_ok(),
    }
}

/// Whatever is fitted must be a valid profile.
fn fit_guesses(bytes: &[u8]) {
    let deck = Deck::default();
    let Ok(guesses) = Guesses::parse(bytes, &DeckOptions::default(), None, &deck) else { return };
    let fits = Nutrient::ALL.iter().zip(&guesses.by_nutrient).filter_map(|(&nutrient, guesses)| {
        Some((nutrient, Fit::new(&Truth::new(&deck, nutrient), guesses).ok()?.figures))
    });
    let profile = profiles::completed("fuzz.toml", fits);
    assert!(profile.is_ok(), "a fit is refused: {profile:?}");
}

/// Whatever profile is accepted must play.
fn plays_profile(bytes: &[u8]) -> bool {
    let mut config = Config::tournament("solo").agents(["mc:worlds=2", "naive"]).profile("fuzz.toml");
    config.setting.profile_contents.insert("fuzz.toml".to_owned(), bytes.to_vec());
    let Ok(mut run) = Run::new(config.games(2).seed(1).threads(1)) else { return false };
    let played = run.play();
    assert!(played.is_ok(), "a profile does not play: {played:?}");
    true
}
