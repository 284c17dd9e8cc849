//! Going on with a run, to the same bytes as if it had never stopped.

use std::ops::ControlFlow;
use std::path::Path;

use toml::Table;

use super::Run;
use super::cells::{Cells, plan_any};
use crate::error::{Result, require};
use crate::folder::checkpoint::{Checkpoint, essentials, fingerprint};
use crate::folder::ledger::Ledger;
use crate::folder::stream::{LOG_LINE, Stream, begins_like, first_line};
use crate::folder::{self, Folder, GAMES, OPTIONS};
use crate::play::pool;
use crate::setup::plan::Outline;
use crate::text::{grouped, sha256};
use crate::{Config, Error};

impl Config {
    /// The options of the run in a folder, to [`resume`](Run::resume) or [`merge`](Run::merge) it with.
    pub fn of_run(folder: impl AsRef<Path>) -> Result<Self, Error> {
        folder::saved_options(folder.as_ref())?;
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
        let path = folder.as_ref();
        let folder = Folder::open(path.to_owned())?;
        let refuse = |error: Error| error.within(format!("cannot resume {}", path.display()));
        let mut saved = folder::saved_options(path)?;
        let (mut outline, cells) = plan_any(&config).map_err(refuse)?;
        check_same(&config, &outline, &saved).map_err(refuse)?;

        let options = fingerprint(&saved, &outline.decks);
        let reached = folder.checkpoint().map_err(refuse)?.unwrap_or_else(|| {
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
        let (csv, header) = (path.join(GAMES), cells.header());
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
        let mut ledger = Ledger { reached, games, log, duel: outline.options.duel };
        for csv in [true, false] {
            mend(&outline, cells.as_ref(), &mut ledger, csv)?;
        }
        Ok(Self::ready(outline, cells, Some(folder), ledger))
    }
}

/// Refuses a run that would now play other games than it began with.
fn check_same(config: &Config, outline: &Outline, saved: &Table) -> Result<()> {
    let changes =
        config.saved_versions.as_ref().map(|saved| saved.changes(&outline.options.versions)).unwrap_or_default();
    require!(changes.is_empty(), "{}, so its games would differ. Its results so far stand", changes.join("; "));
    let (now, then) = (essentials(&outline.options.to_table()), essentials(saved));
    require!(
        !then.contains_key("shard") || now.get("games") == then.get("games"),
        "a shard cannot grow; merge the shards, and extend that run"
    );
    match first_difference(&then, &now).filter(|key| key != "games") {
        Some(key) => Err(Error::bad_input(format!("`{key}` is not what it began with"))),
        None => Ok(()),
    }
}

/// A key of `then` that has another value `now`, with `games` last. Keys that later versions add are no difference.
pub(super) fn first_difference(then: &Table, now: &Table) -> Option<String> {
    let differ = |(key, value): (&String, &toml::Value)| match (value.as_table(), now.get(key)) {
        (Some(then), Some(toml::Value::Table(now))) => {
            first_difference(then, now).map(|inner| format!("{key}.{inner}"))
        }
        (_, now) => (now != Some(value)).then(|| key.clone()),
    };
    then.iter().filter(|(key, _)| *key != "format").filter_map(differ).min_by_key(|key| key == "games")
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
        _ if folder::is_device(&path) => false,
        Some(known) => first_line(&path).as_ref() == Some(known),
        None => mark.bytes == 0 && begins_like(&path, LOG_LINE),
    };
    if !usable {
        notices.push(format!("{} is no longer the run's log, so it goes on without one", path.display()));
        return Ok(None);
    }
    Stream::open(path).map(Some)
}

/// Brings one file to the length that the checkpoint has for it. Lines beyond that go, and deals that it has lost
/// are played again.
fn mend(outline: &Outline, cells: &dyn Cells, ledger: &mut Ledger, csv: bool) -> Result<()> {
    let Ledger { reached, games, log, .. } = ledger;
    let (slot, length, header) = match csv {
        true => (games, reached.games_csv_bytes, cells.header()),
        false => (log, reached.log.as_ref().map(|log| log.bytes), Vec::new()),
    };
    let Some(mut stream) = slot.take() else { return Ok(()) };
    let (length, start) = (length.unwrap_or(0).max(header.len() as u64), header.len() as u64);
    if stream.length >= length && stream.has_line_ending_at(length) {
        stream.cut(length)?;
        *slot = Some(stream);
        return Ok(());
    }

    stream.length = stream.length.min(length);
    let unreadable = |cause| Error::failure(format!("cannot read {}: {cause}", stream.path.display()));
    let mut deals = outline.deals.start..reached.next_deal;
    let last = stream.lines_before(start, cells.games_before(deals.end)).map_err(unreadable)?.1;
    // The deal of the last whole line may itself have lost lines, so it is the first to be played again.
    deals.start = last.map_or(deals.start, |last| cells.deal_of(last, deals.clone()));
    let kept = stream.lines_before(start, cells.games_before(deals.start)).map_err(unreadable)?;
    stream.cut(if kept.1.is_some() { kept.0 } else { 0 })?;
    if stream.length == 0 {
        stream.append(&header)?;
    }

    let (path, spare) = (stream.path.clone(), Checkpoint::new(String::new(), deals.start, Vec::new()));
    let (games, log) = if csv { (Some(stream), None) } else { (None, Some(stream)) };
    let mut again = Ledger { reached: spare, games, log, duel: None };
    let wanted = again.wanted();
    let hire = || cells.hire(outline.options.seed, wanted);
    pool::play(deals, outline.options.threads, &hire, &mut again, |_| Ok(ControlFlow::Continue(())))?;
    *slot = again.games.or(again.log);
    require!(
        slot.as_ref().is_some_and(|stream| stream.length == length),
        "{} has been changed, or an outside bot played its lost games differently. Delete the run's checkpoint.json \
         and resume, to play it all again",
        path.display()
    );
    Ok(())
}
