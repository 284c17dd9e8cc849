//! `salad report`: a run as one page of charts. It reads the summary alone, so its cost does not grow with the games.

mod balance;
mod chart;
mod claims;
mod findings;
mod page;
mod playtest;
mod rules;
mod solo;
mod strategy;
mod sweep;
#[cfg(test)]
mod tests;
mod tournament;
mod training;
mod tuning;

use std::path::{Path, PathBuf};

use salad_base::files::{read, replace};
use salad_base::text::shell_line;
use salad_base::{Cause, Error, Result, Subject, require};
use salad_play::games;
use salad_runs::config::Command;
use salad_runs::config::training::HEURISTIC;
use salad_runs::config::versions::Versions;
use salad_runs::migrate;
use salad_runs::plan::resolved::KeptNotices;
use salad_runs::store::{self, OPTIONS, REPORT, SUMMARY};
use salad_studies::training::files::{CURVE, folder_of, read_rounds, read_rows};
use salad_studies::tune::BEST;
use salad_tables::profiles::{ABOUT_PEOPLE, is_people};
use serde::Deserialize;

use self::page::Page;
pub(crate) use self::page::rules_markup;
use self::rules::RulesInForce;

const MAX_BYTES: u64 = 1 << 30;

/// What a report needs of `run.toml`. It opens whether or not the run's agents, models and bots are still there.
#[derive(Deserialize)]
struct Heading {
    command: Command,
    game: String,
    #[serde(default)]
    versions: Versions,
    eval_opponent: Option<String>,
    init: Option<String>,
    /// In a training run, the games of each evaluation.
    games: Option<toml::Value>,
}

/// The part that every kind of summary has.
#[derive(Deserialize)]
struct Noticed {
    #[serde(default)]
    notices: Vec<String>,
}

/// Writes `report.html` in the folder of a finished run or of a training run, which its model may stand for.
/// Returns the page's path.
pub fn report(run: impl AsRef<Path>) -> Result<PathBuf, Error> {
    write(run.as_ref(), ReportOptions::default())
}

#[derive(Default)]
pub struct ReportOptions {
    pub(crate) title: Option<String>,
    pub(crate) notes: Vec<String>,
    /// A folder for each chart as a file.
    pub charts: Option<PathBuf>,
}

pub fn write(run: &Path, asked: ReportOptions) -> Result<PathBuf> {
    let folder =
        Some(folder_of(run)).filter(|folder| !run.is_dir() && folder.is_dir()).unwrap_or_else(|| run.to_owned());
    let mut page = page(&folder)?;
    page.title = asked.title.unwrap_or(page.title);
    page.notes = asked.notes;
    asked.charts.iter().try_for_each(|folder| write_charts(&page, folder))?;
    let path = folder.join(REPORT);
    replace(&path, page.html()?.as_bytes())?;
    Ok(path)
}

/// The page of a run's folder, without writing it.
pub(crate) fn html(folder: &Path) -> Result<String> {
    page(folder)?.html()
}

fn page(folder: &Path) -> Result<Page> {
    let options = store::saved_options(folder)?;
    let kept = KeptNotices::of(&options);
    let Heading { command, game, versions, eval_opponent, init, games } =
        options.try_into().map_err(|cause| damaged(&folder.join(OPTIONS), cause))?;
    let facts = games::facts(&game).map_err(|error| error.within(folder.join(OPTIONS).display()))?;
    // The page can do without them, as when a deck has been deleted.
    let in_force = RulesInForce::of(&folder.join(if command == Command::Tune { BEST } else { OPTIONS }));
    let RulesInForce { lines, pools } = in_force.unwrap_or_else(|error| RulesInForce {
        lines: vec![format!("They cannot be put in words: {error}")],
        ..RulesInForce::default()
    });
    let mut page = match command {
        Command::Tournament => tournament::page(facts, &summary(folder)?, &pools),
        Command::Playtest => {
            require!(store::is_complete(folder), "{} has no finished game yet", folder.display());
            playtest::page(facts, &summary(folder)?)
        }
        Command::Tune => tuning::page(facts, &summary(folder)?),
        Command::Strategy => strategy::page(facts, &summary(folder)?),
        Command::Compare => tournament::comparison(facts, &summary(folder)?),
        Command::Sweep => sweep::page(facts, &summary(folder)?),
        Command::Solo => solo::page(&summary(folder)?),
        Command::Train => {
            let opponent = eval_opponent.as_deref().unwrap_or(HEURISTIC);
            let games = games.and_then(|games| u64::try_from(games.as_integer()?).ok());
            let deals = games.unwrap_or(facts.training.evaluation_games) / facts.most_players as u64;
            training::page(
                facts,
                opponent,
                init.is_some(),
                deals,
                &read_rows(&folder.join(CURVE))?,
                &read_rounds(folder)?,
            )
        }
    };
    page.setting = store::setting(folder)?;
    // A training run has no summary.
    page.notices = if command == Command::Train { kept.all() } else { summary::<Noticed>(folder)?.notices };
    if versions.profiles.keys().any(|name| name.parse().is_ok_and(is_people)) {
        page.about += &format!(" The knowledge {ABOUT_PEOPLE}");
    }
    let whose = match command {
        Command::Sweep => vec!["These are the first cell's.".to_owned(), String::new()],
        Command::Tune => vec!["These are the best candidate's.".to_owned(), String::new()],
        _ => Vec::new(),
    };
    page.rules = [whose, lines].concat();
    Ok(page)
}

/// Each is named for its place on the page and its title.
fn write_charts(page: &Page, folder: &Path) -> Result<()> {
    let refuse = |cause| Error::invalid(cause).within(format!("cannot keep charts in {}", folder.display()));
    std::fs::create_dir_all(folder).map_err(|cause| refuse(cause).about(Subject::File))?;
    for (section, number) in page.shown_sections().filter(|section| section.chart.is_some()).zip(1..) {
        let title = section.title.to_lowercase();
        let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.collect::<Vec<_>>().join("-").chars().take(60).collect();
        replace(&folder.join(format!("{number:02}-{name}.svg")), section.svg()?.unwrap_or_default().as_bytes())?;
    }
    Ok(())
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
    let summary = serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text));
    let mut summary = summary.map_err(|cause| damaged(&path, cause))?;
    migrate::rename_talk_figures(&mut summary);
    serde_json::from_value(summary).map_err(|cause| damaged(&path, cause))
}

fn damaged(path: &Path, cause: impl Into<Cause>) -> Error {
    Error::invalid(cause).within(format!("{} is damaged", path.display())).about(Subject::Run)
}
