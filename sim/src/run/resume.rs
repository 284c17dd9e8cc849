//! Going on with a run, to the same bytes as if it had never stopped.

use std::path::Path;

use toml::Table;

use super::Run;
use super::cells::plan_any;
use super::repair::Repair;
use crate::base::text::{grouped, sha256};
use crate::base::{Error, Result, Subject, require};
use crate::config::Config;
use crate::plan::Outline;
use crate::plan::resolved::first_difference;
use crate::store::checkpoint::{Checkpoint, essentials, fingerprint};
use crate::store::stream::{LOG_LINE, Stream, begins_like, first_line};
use crate::store::writer::RunWriter;
use crate::store::{self, Folder, GAMES, OPTIONS};

impl Config {
    /// The options of the run in a folder, to [`resume`](Run::resume) or [`merge`](Run::merge) it with.
    pub fn of_run(folder: impl AsRef<Path>) -> Result<Self, Error> {
        store::saved_options(folder.as_ref()).map_err(|error| error.about(Subject::Run))?;
        // The machine may be another.
        Ok(Self { threads: None, ..Self::load(folder.as_ref().join(OPTIONS))? })
    }
}

impl Run {
    /// Opens a run that stopped, however it did, or one that is to grow.
    ///
    /// `config` is [`Config::of_run`], with any other [`games`](Config::games) or [`threads`](Config::threads), and
    /// whatever its agents need: [`allow_exec`](Config::allow_exec) or [`define`](Config::define).
    pub fn resume(folder: impl AsRef<Path>, config: Config) -> Result<Self, Error> {
        Self::reopen(folder.as_ref(), config).map_err(|error| error.about(Subject::Run))
    }

    fn reopen(path: &Path, config: Config) -> Result<Self> {
        let folder = Folder::open(path.to_owned())?;
        let refuse = |error: Error| error.within(format!("cannot resume {}", path.display()));
        let mut saved = store::saved_options(path)?;
        let (mut outline, cells) = plan_any(&config).map_err(refuse)?;
        check_same(&config, &outline, &saved).map_err(refuse)?;

        let options = fingerprint(&saved, &outline.decks);
        let mut reached = folder.checkpoint().map_err(refuse)?.unwrap_or_else(|| {
            outline.notices.push("there is no checkpoint, so the run is played again from its start".to_owned());
            Checkpoint::new(options.clone(), outline.deals.start, cells.no_totals())
        });
        require!(
            reached.options == options && reached.totals.len() == cells.no_totals().len(),
            "cannot resume {}: its {OPTIONS} or its deck has been changed since it began",
            path.display()
        );
        require!(
            reached.next_deal <= outline.deals.end,
            "{} has played {} games already, and a run cannot shrink",
            path.display(),
            grouped(reached.games())
        );
        cells.align(&mut reached.totals);
        let csv = path.join(GAMES);
        let header = cells.header();
        let own = !csv.is_symlink() || first_line(&csv) == Some(sha256(&header));
        require!(own, "{} is a link to something other than the run's games", csv.display());
        let log = open_log(&folder, &reached, &mut outline.notices)?;

        if outline.next_deals(&reached).is_some() {
            folder.drop_results()?;
        }
        if saved.insert("games".to_owned(), (outline.options.games as i64).into()).as_ref() != saved.get("games") {
            folder.save_options(&saved, &[])?;
        }
        let games = (!outline.options.no_csv).then(|| Stream::open(csv)).transpose()?;
        let repair = Repair { outline: &outline, cells: cells.as_ref(), next_deal: reached.next_deal };
        let log_bytes = reached.log.as_ref().map(|log| log.bytes);
        let games = games.map(|games| repair.repair(games, reached.games_csv_bytes, Some(&header))).transpose()?;
        let log = log.map(|log| repair.repair(log, log_bytes, None)).transpose()?;
        let writer = RunWriter { reached, games, log, duel: outline.options.duel };
        Ok(Self::ready(outline, cells, Some(folder), writer))
    }
}

/// Refuses a run that would now play other games than it began with.
fn check_same(config: &Config, outline: &Outline, saved: &Table) -> Result<()> {
    let changes =
        config.saved_versions.as_ref().map(|saved| saved.changes(&outline.options.versions)).unwrap_or_default();
    require!(changes.is_empty(), "{}, so its games would differ. Its results so far stand", changes.join("; "));
    let now = essentials(&outline.options.to_table());
    let then = essentials(saved);
    require!(
        !then.contains_key("shard") || now.get("games") == then.get("games"),
        "a shard cannot grow; merge the shards, and extend that run"
    );
    match first_difference(&then, &now).filter(|key| key != "games") {
        Some(key) => Err(Error::bad_input(format!("`{key}` is not what it began with"))),
        None => Ok(()),
    }
}

/// The log is the one file that may lie outside the folder, and there it is touched only if it is this run's own.
fn open_log(folder: &Folder, reached: &Checkpoint, notices: &mut Vec<String>) -> Result<Option<Stream>> {
    let Some(mark) = &reached.log else { return Ok(None) };
    let path = folder.path.join(&mark.path);
    let home = path.parent().and_then(|parent| parent.canonicalize().ok());
    let inside = !path.is_symlink()
        && home.zip(folder.path.canonicalize().ok()).is_some_and(|(home, run)| home.starts_with(run));
    let usable = match &mark.first_line {
        _ if inside => !path.exists() || begins_like(&path, LOG_LINE),
        _ if crate::base::files::is_device(&path) => false,
        Some(known) => first_line(&path).as_ref() == Some(known),
        None => mark.bytes == 0 && begins_like(&path, LOG_LINE),
    };
    if !usable {
        notices.push(format!("{} is no longer the run's log, so it goes on without one", path.display()));
        return Ok(None);
    }
    Stream::open(path).map(Some)
}
