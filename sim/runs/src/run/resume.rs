//! Goes on with a stored run, so that its files end up with the same bytes as if it had never stopped.

use std::ops::ControlFlow;
use std::path::Path;

use salad_base::text::{counted, sha256};
use salad_base::{Error, Result, Subject, require};

use super::repair::{Inspector, Repair, changed};
use super::resume_log::Log;
use super::{Run, Watch};
use crate::config::Config;
use crate::executor::cells::plan_any;
use crate::store::checkpoint::Checkpoint;
use crate::store::lines::first_line;
use crate::store::stream::{Content, Stream};
use crate::store::writer::RunWriter;
use crate::store::{self, FIGURES, Folder, GAMES, OPTIONS, fingerprint};

impl Config {
    /// The options of the run in a folder, to [`resume`](Run::resume) or [`merge`](Run::merge) it with.
    pub fn of_run(folder: impl AsRef<Path>) -> Result<Self, Error> {
        store::saved_options(folder.as_ref()).map_err(|error| error.about(Subject::Run))?;
        // This may be another machine, with another number of cores.
        Ok(Self::load(folder.as_ref().join(OPTIONS))?.with(|config| config.run.threads = None))
    }
}

impl Run {
    /// Opens a run that stopped, however it did, or one that is to grow.
    ///
    /// `config` is [`Config::of_run`], with any other [`games`](Config::games) or [`threads`](Config::threads), and
    /// whatever its agents need: [`allow_exec`](Config::allow_exec) or [`define`](Config::define).
    ///
    /// # Errors
    ///
    /// If the run would now play differently, or one of its files has been changed. The folder is then as it was.
    pub fn resume(folder: impl AsRef<Path>, config: Config) -> Result<Self, Error> {
        Self::resume_watched(folder.as_ref(), &config, &mut |_| ControlFlow::Continue(()))
    }
}

pub(super) fn reopen(path: &Path, config: &Config, watch: &mut Watch<'_>) -> Result<Run> {
    let (mut outline, cells) = plan_any(config)?;
    let (mut folder, mut saved) = Folder::reopen(path, &outline.options.to_table(), &["games"])?;
    outline.options.go_on_from(&saved);

    let options = fingerprint(&saved, &outline.decks);
    let found = folder.checkpoint()?;
    let afresh = found.is_none();
    let mut reached = found.unwrap_or_else(|| Checkpoint::new(options.clone(), outline.deals.start, cells.no_totals()));
    require!(
        reached.options == options && reached.cells() == cells.count(),
        "its {OPTIONS} or its deck has been changed since it began"
    );
    let units = cells.units(&outline.deals);
    require!(
        reached.next_unit() <= units.end,
        "it has played {} already, and a run cannot shrink",
        counted(reached.games(), "game")
    );
    cells.align(&mut reached.totals);

    let csv = path.join(GAMES);
    let header = cells.header();
    require!(
        !csv.is_symlink() || first_line(&csv) == Some(sha256(&header)),
        "{} is a link to something other than the run's games",
        csv.display()
    );
    let first_game = cells.games_before(units.start);
    let has_programs = config.has_programs();
    let mut inspector = Inspector {
        outline: &outline,
        cells: cells.as_ref(),
        units: units.start..reached.next_unit(),
        logs_declarations: reached.logs_declarations,
        watch,
    };
    let games = if outline.options.no_csv || afresh {
        None
    } else {
        let repair = inspector.inspect(&csv, reached.expected_games(first_game, &header))?;
        Some(repair.ok_or_else(|| changed(path, &csv, has_programs))?)
    };
    let log = reached.log.as_ref().map(|mark| {
        let log = Log { folder: &folder, mark, csv_reaches: games.as_ref().map(Repair::cuts_to), has_programs };
        log.inspect(&mut inspector, reached.expected_log(first_game, mark))
    });
    let log = log.transpose()?;

    // Nothing is refused from here on.
    folder.go_on()?;
    let mut notices = Vec::new();
    if folder.figures_are_edited(&reached) {
        let aside = folder.set_aside(FIGURES, "edited")?;
        notices.push(format!("{FIGURES} has been changed, and is kept as {}", aside.display()));
    }
    if outline.next_units(&reached).is_some() {
        folder.drop_results()?;
        reached.figures_csv_crc32 = None;
    }
    let mut games = games.map(|repair| repair.apply(&mut notices)).transpose()?;
    if afresh {
        notices.push("there is no checkpoint, so the run is played again from its start".to_owned());
        games = (!outline.options.no_csv).then(|| new_games(&folder, &header, &mut notices)).transpose()?;
    }
    let log = log.and_then(|log| log.map_err(|why| notices.push(why)).ok());
    let log = log.map(|repair| repair.apply(&mut notices)).transpose()?;
    if outline.options.resize(&mut saved) {
        folder.save_options(&saved, &[])?;
    }
    outline.notices.extend(notices);
    let writer = RunWriter { reached, games, log, duel: outline.options.duel };
    Ok(Run::ready(outline, cells, Some(folder), writer))
}

/// With no checkpoint, nothing says whether the rows that are there have been edited, so they are kept.
fn new_games(folder: &Folder, header: &[u8], notices: &mut Vec<String>) -> Result<Stream> {
    let path = folder.path.join(GAMES);
    if path.metadata().is_ok_and(|found| found.len() > 0) {
        notices.push(format!("its old {GAMES} is kept as {}", folder.set_aside(GAMES, "old")?.display()));
    }
    let mut games = Stream::open(path, Content::default())?;
    games.append(header).map(|()| games)
}
