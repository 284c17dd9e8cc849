//! `salad report`: a run as one page of charts. It reads the summary alone, so its cost does not grow with the games.

mod balance;
mod chart;
mod claims;
mod page;
mod solo;
mod sweep;
mod tournament;
mod training;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::files::read;
use crate::base::text::shell_line;
use crate::base::{Cause, Error, Result, Subject, require};
use crate::config::Command;
use crate::config::training::HEURISTIC;
use crate::config::versions::Versions;
use crate::games;
use crate::profiles::{ABOUT_PEOPLE, is_people};
use crate::store::{self, OPTIONS, REPORT, SUMMARY};
use crate::training::files::{CURVE, folder_of, read_rounds, read_rows};

const MAX_BYTES: u64 = 1 << 30;

/// What a report needs of `run.toml`. It opens whether or not the run's agents, models and bots are still there.
#[derive(Deserialize)]
struct Heading {
    command: Command,
    game: String,
    #[serde(default)]
    rules: toml::Table,
    #[serde(default)]
    versions: Versions,
    eval_opponent: Option<String>,
    init: Option<String>,
}

/// Writes `report.html` in the folder of a finished run or of a training run, which its model may stand for.
/// Returns the page's path.
pub fn report(run: impl AsRef<Path>) -> Result<PathBuf, Error> {
    let run = run.as_ref();
    let folder =
        Some(folder_of(run)).filter(|folder| !run.is_dir() && folder.is_dir()).unwrap_or_else(|| run.to_owned());
    let options = store::saved_options(&folder)?;
    let Heading { command, game, rules, versions, eval_opponent, init } =
        options.try_into().map_err(|cause| damaged(&folder.join(OPTIONS), cause))?;
    let facts = games::facts(&game).map_err(|error| error.within(folder.join(OPTIONS).display()))?;
    let mut page = match command {
        Command::Tournament => tournament::page(facts, &summary(&folder)?),
        Command::Compare => tournament::comparison(facts, &summary(&folder)?),
        Command::Sweep => sweep::page(facts, &summary(&folder)?),
        Command::Solo => solo::page(&summary(&folder)?),
        Command::Train => {
            let opponent = eval_opponent.as_deref().unwrap_or(HEURISTIC);
            training::page(facts, opponent, init.is_some(), &read_rows(&folder.join(CURVE))?, &read_rounds(&folder)?)
        }
    };
    let changed: Vec<&str> = facts.house_rules(&rules).into_iter().map(|(key, _)| key.as_str()).collect();
    if let Some(preset) = facts.preset_of(&rules) {
        page.about += &format!(" The rules are the preset {preset}.");
    } else if !changed.is_empty() {
        page.about += &format!(" House rules change {}; see {OPTIONS}.", changed.join(", "));
    }
    if versions.profiles.keys().any(|name| name.parse().is_ok_and(is_people)) {
        page.about += &format!(" The knowledge {ABOUT_PEOPLE}");
    }
    let path = folder.join(REPORT);
    crate::base::files::replace(&path, page.html()?.as_bytes())?;
    Ok(path)
}

fn summary<T: for<'de> Deserialize<'de>>(folder: &Path) -> Result<T> {
    let path = folder.join(SUMMARY);
    require!(
        path.exists(),
        "{} has not finished, so it has no {SUMMARY}; finish it with {}",
        folder.display(),
        shell_line(&["salad", "resume", &folder.to_string_lossy()])
    );
    let text = read(&path, "summary", MAX_BYTES)?;
    serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text))
        .map_err(|cause| damaged(&path, cause))
}

fn damaged(path: &Path, cause: impl Into<Cause>) -> Error {
    Error::invalid(cause).within(format!("{} is damaged", path.display())).about(Subject::Run)
}
