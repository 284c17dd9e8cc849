//! Turns each kind of result into a `Document`, which the terminal prints and `salad report` writes as a page.
//!
//! A page is built from a run's `summary.json` alone, so its cost does not grow with the number of games. Only a
//! playtest may first need some of its games judged.

mod balance;
pub(crate) mod benchmark;
mod caveats;
pub(crate) mod check;
mod claims;
mod declarer;
mod findings;
pub(crate) mod fit;
mod overview;
mod phrases;
mod playtest;
mod rules;
mod solo;
pub(crate) mod strategy;
mod sweep;
#[cfg(test)]
mod tests;
mod titles;
mod tournament;
mod training;
pub(crate) mod tuning;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use salad_base::files::{read, replace};
use salad_base::{Cause, Error, Result, Subject, require};
use salad_play::games::{Facts, facts};
use salad_runs::config::Command;
use salad_runs::config::training::HEURISTIC;
use salad_runs::config::versions::Versions;
use salad_runs::migrate;
use salad_runs::plan::description::game_title;
use salad_runs::plan::resolved::KeptNotices;
use salad_runs::run::playtest::judging::complete_verdict;
use salad_runs::run::resume_command;
use salad_runs::store::{self, OPTIONS, REPORT, SUMMARY};
use salad_stats::summary::Summary;
use salad_studies::training::files::{CURVE, folder_of, read_rounds, read_rows};
use salad_studies::tune::BEST;
use salad_tables::profiles::{ABOUT_PEOPLE, is_people};
use serde::Deserialize;

use self::rules::Pools;
use crate::document::Document;

/// A larger `summary.json` is refused.
const MAX_BYTES: u64 = 1 << 30;

/// The few keys of `run.toml` that a report needs. They can be read even if the run's agents and models are gone.
#[derive(Deserialize)]
struct ReportedOptions {
    command: Command,
    game: String,
    #[serde(default)]
    rules: toml::Table,
    #[serde(default)]
    versions: Versions,
    /// In a training run, the agent that the model was evaluated against.
    eval_opponent: Option<String>,
    /// In a training run, the model that training started from.
    init: Option<String>,
    /// In a training run, the number of games in each evaluation.
    games: Option<toml::Value>,
}

impl ReportedOptions {
    fn read(folder: &Path) -> Result<Self> {
        store::saved_options(folder)?.try_into().map_err(|cause| damaged(&folder.join(OPTIONS), cause))
    }
}

/// The one field that every kind of summary has.
#[derive(Deserialize)]
struct Notices {
    #[serde(default)]
    notices: Vec<String>,
}

/// Writes `report.html` in the folder of a finished run or of a training run, and returns the page's path.
///
/// For a training run, the path of its model may be given in place of the folder.
pub fn report(run: impl AsRef<Path>) -> Result<PathBuf, Error> {
    write(run.as_ref(), None, Vec::new(), None)
}

/// Like [`report`], with the flags of `salad report`. `charts` is a folder in which to write each chart as an SVG file.
pub(crate) fn write(run: &Path, title: Option<String>, notes: Vec<String>, charts: Option<&Path>) -> Result<PathBuf> {
    let beside_model = folder_of(run);
    let folder = if !run.is_dir() && beside_model.is_dir() { &beside_model } else { run };
    let mut document = of_folder(folder)?;
    document.title = title.unwrap_or(document.title);
    document.notes = notes;
    charts.iter().try_for_each(|folder| write_charts(&document, folder))?;
    let path = folder.join(REPORT);
    replace(&path, document.html()?.as_bytes())?;
    Ok(path)
}

/// The facts of a stored run's game, with the title that the game has under the run's rules.
pub(crate) fn facts_of(folder: &Path) -> Result<Facts> {
    let ReportedOptions { game, rules, .. } = ReportedOptions::read(folder)?;
    let mut facts = *facts(&game).map_err(|error| error.within(folder.join(OPTIONS).display()))?;
    facts.title = game_title(&facts, &rules);
    Ok(facts)
}

/// The document of results that have just been played.
pub(crate) fn of_summary(facts: &Facts, summary: &Summary) -> Document {
    match summary {
        Summary::Tournament(results) => tournament::document(facts, results, &Pools::new()),
        Summary::Comparison(found) => tournament::comparison(facts, found),
        Summary::Solo(results) => solo::document(facts, results),
        Summary::Sweep(results) if results.cells.is_empty() => Document::default(),
        Summary::Sweep(results) => sweep::document(facts, results),
    }
}

/// Adds what only the run's folder can tell: the line about who played, and a footnote if they knew food as `people` do.
pub(crate) fn add_setting(document: &mut Document, folder: &Path) -> Result<()> {
    document.setting = store::setting(folder)?;
    if ReportedOptions::read(folder)?.versions.profiles.keys().any(|name| name.parse().is_ok_and(is_people)) {
        document.footnotes.push(format!("The knowledge {ABOUT_PEOPLE}"));
    }
    Ok(())
}

/// The document of a stored run, with its notices and its rules.
pub(crate) fn of_folder(folder: &Path) -> Result<Document> {
    let ReportedOptions { command, eval_opponent, init, games, .. } = ReportedOptions::read(folder)?;
    let facts = &facts_of(folder)?;
    // The rest of the page is still useful when the rules cannot be loaded, as when a deck has been deleted.
    let (lines, pools) = rules::in_force(&folder.join(if command == Command::Tune { BEST } else { OPTIONS }))
        .unwrap_or_else(|error| (vec![format!("The rules cannot be put in words: {error}")], Pools::new()));
    let mut document = match command {
        Command::Tournament => tournament::document(facts, &summary(folder)?, &pools),
        Command::Playtest => {
            require!(store::is_complete(folder), "{} has no finished game yet", folder.display());
            let mut results = summary(folder)?;
            // The scores are still worth showing when the decisions cannot be judged, as when a deck has been deleted.
            let failure = complete_verdict(folder, &mut results).err();
            playtest::document(facts, &results, failure)
        }
        Command::Tune => tuning::document(facts, &summary(folder)?),
        Command::Strategy => strategy::document(facts, &summary(folder)?),
        Command::Check => check::document(facts, &summary(folder)?),
        Command::Compare => tournament::comparison(facts, &summary(folder)?),
        Command::Sweep => sweep::document(facts, &summary(folder)?),
        Command::Solo => solo::document(facts, &summary(folder)?),
        Command::Train => {
            let opponent = eval_opponent.as_deref().unwrap_or(HEURISTIC);
            let games = games.and_then(|games| u64::try_from(games.as_integer()?).ok());
            let deals = games.unwrap_or(facts.training.evaluation_games) / facts.most_players as u64;
            let (curve, rounds) = (read_rows(&folder.join(CURVE))?, read_rounds(folder)?);
            training::document(facts, opponent, init.is_some(), deals, &curve, &rounds)
        }
    };
    add_setting(&mut document, folder)?;
    document.notices = match command {
        // A training run has no summary.
        Command::Train => KeptNotices::of(&store::saved_options(folder)?).all(),
        _ => summary::<Notices>(folder)?.notices,
    };
    let whose = match command {
        Command::Sweep => vec!["These are the rules of the first setting.".to_owned(), String::new()],
        Command::Tune => vec!["These are the rules of the best candidate.".to_owned(), String::new()],
        _ => Vec::new(),
    };
    document.rules = [whose, lines].concat();
    Ok(document)
}

/// Names each file after the chart's place on the page and its title, as in `03-head-to-head.svg`.
fn write_charts(document: &Document, folder: &Path) -> Result<()> {
    let refuse = |cause| Error::invalid(cause).within(format!("cannot keep charts in {}", folder.display()));
    std::fs::create_dir_all(folder).map_err(|cause| refuse(cause).about(Subject::File))?;
    let charts = document.shown_sections().filter_map(|section| Some((&section.title, section.chart.as_ref()?)));
    for ((title, chart), number) in charts.zip(1..) {
        let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
        let name: String = words.filter(|word| !word.is_empty()).join("-").to_lowercase().chars().take(60).collect();
        replace(&folder.join(format!("{number:02}-{name}.svg")), chart.svg_file(title)?.as_bytes())?;
    }
    Ok(())
}

fn summary<T: for<'de> Deserialize<'de>>(folder: &Path) -> Result<T> {
    let path = folder.join(SUMMARY);
    require!(
        path.exists(),
        "{} has not finished, so it has no {SUMMARY}; finish it with {}",
        folder.display(),
        resume_command(folder, false)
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
