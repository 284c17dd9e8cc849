//! What `salad fit` and `salad quiz` share: the solo game that they play, and the file in which they save a profile.
//!
//! A profile is a model of how some people guess the nutrients of foods.

use std::path::PathBuf;

use salad_base::files::{self, folder_of};
use salad_base::text::shell_line;
use salad_base::{Error, ErrorKind, Result, require};
use salad_engine::food::{Deck, Nutrient};
use salad_engine::solo::Solo;
use salad_runs::config::Config;
use salad_runs::plan::cell::Cell;
use salad_runs::plan::one_cell;
use salad_studies::fit::Fit;
use salad_tables::profiles;

use super::{note, tell};

/// The solo game of a config, its seed and its notices. Its deck must have the `needed` nutrients, and may lack others.
fn plan(config: &Config, needed: &[Nutrient]) -> Result<(Cell<Solo>, u64, Vec<String>)> {
    let mut config = config.clone().agents_from(Vec::new(), None).sources([]).nutrients([]);
    let game = config.game_name().unwrap_or("solo");
    require!(game == "solo", "this plays solo, but the config is for {game}");
    if config.setting.deck.path.is_some() {
        let unneeded = std::array::from_fn(|nutrient| !needed.contains(&Nutrient::ALL[nutrient]));
        config.setting.deck.reading.may_lack(unneeded);
    }
    one_cell::<Solo>(&config.game("solo"))
}

/// The deck of a config, which must have the `needed` nutrients.
pub(super) fn deck_with(config: &Config, needed: &[Nutrient]) -> Result<Deck> {
    Ok(plan(config, needed)?.0.deck.unwrap_or_default())
}

/// The solo game of a config, its deck with the `needed` nutrients, and its seed. Tells the user of any notices.
pub(super) fn solo_game(config: &Config, needed: &[Nutrient]) -> Result<(Cell<Solo>, Deck, u64)> {
    let (cell, seed, notices) = plan(config, needed)?;
    note(notices);
    let deck = cell.deck.clone().unwrap_or_default();
    Ok((cell, deck, seed))
}

/// Where a profile is to go, if anywhere.
pub(super) struct ProfileFile(Option<PathBuf>);

impl ProfileFile {
    /// Refuses a path that cannot be written, before a person has spent time on their answers.
    pub(super) fn check(path: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &path {
            profiles::completed(&profiles::name_of(path), []).map_err(|error| error.within("--out"))?;
            require!(
                path.symlink_metadata().is_err(),
                "{} exists, and a profile is never overwritten; choose another --out",
                path.display()
            );
            tempfile::tempfile_in(folder_of(path))
                .map_err(|cause| Error::cannot_write(path, cause.kind().into()).with_kind(ErrorKind::BadInput))?;
        }
        Ok(Self(path))
    }

    /// Writes the profile, and says how to use it.
    pub(super) fn save<'a>(&self, fits: impl Iterator<Item = &'a Fit>, config: &Config) -> Result<String> {
        let Some(path) = &self.0 else { return Ok("To keep the profile, give --out NAME.toml".to_owned()) };
        let profile =
            profiles::completed(&profiles::name_of(path), fits.map(|fit| (fit.nutrient, fit.figures.clone())))?;
        let text = profiles::to_toml(&profile);
        // A quiz cannot be taken again, so its profile is shown if it cannot be stored.
        let path = files::create(path, text.as_bytes()).inspect_err(|_| tell(&format!("\nThe profile:\n\n{text}")))?;
        if deck_with(config, Nutrient::ALL).is_err() {
            return Ok(format!("The profile is in {}. To play it, a deck needs all four nutrients", path.display()));
        }
        let knowledge = format!("people,{}", path.display());
        let deck = config.setting.deck.path.as_ref().map(|deck| deck.to_string_lossy());
        let mut words = vec!["salad", "solo", "--knowledge", &knowledge];
        words.extend(deck.iter().flat_map(|deck| ["--deck", deck]));
        Ok(format!("The profile is in {}. To play it: {}", path.display(), shell_line(&words)))
    }
}
