//! A run from start to finish.

mod cells;
mod disk_space;
mod merge;
mod repair;
pub(crate) mod replay;
mod resume;

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::{Duration, Instant};

use self::cells::{Cells, plan_any};
use crate::aggregate::totals::Totals;
use crate::base::{Error, Result};
use crate::config::{Config, Out};
use crate::executor::pool::{self, Sink};
use crate::plan::Outline;
use crate::stats::summary::Summary;
use crate::store::checkpoint::{Checkpoint, fingerprint};
use crate::store::stream::Stream;
use crate::store::writer::RunWriter;
use crate::store::{Folder, GAMES};

/// The most play that a kill or a power cut can lose.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// A checked run, ready to play.
pub struct Run {
    outline: Outline,
    cells: Box<dyn Cells>,
    folder: Option<Folder>,
    writer: RunWriter,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The games finished and written.
    pub games: u64,
    /// The games of the whole run. For a comparison that is still open, the most that it may play.
    pub total: u64,
}

impl Run {
    /// Checks the config, and only then starts the run's folder and its log, if it has them.
    ///
    /// # Errors
    ///
    /// [`BadInput`](crate::ErrorKind::BadInput) for anything in the config that cannot be played.
    pub fn new(config: Config) -> Result<Self, Error> {
        let (outline, cells) = plan_any(&config)?;
        let (folder, log) = Self::claim(&config, &outline)?;
        let options = outline.options.to_table();
        let reached = Checkpoint::new(fingerprint(&options, &outline.decks), outline.deals.start, cells.no_totals());
        let mut writer = RunWriter { reached, games: None, log, duel: outline.options.duel };
        if let Some(folder) = &folder {
            folder.begin(&writer, &options, &outline.decks)?;
            if !outline.options.no_csv {
                writer.games.insert(Stream::open(folder.path.join(GAMES))?).append(&cells.header())?;
            }
        }
        Ok(Self::ready(outline, cells, folder, writer))
    }

    /// Takes the folder and the log of a new run. If either is refused, nothing is left behind.
    fn claim(config: &Config, outline: &Outline) -> Result<(Option<Folder>, Option<Stream>)> {
        let existed = matches!(&config.out, Some(Out::At(path)) if path.exists());
        let folder =
            config.out.as_ref().map(|out| Folder::create(out, outline.options.game, &outline.decks)).transpose()?;
        let log = config.log.as_deref().map(|path| match &folder {
            Some(folder) if folder.owns(path) => {
                Err(Error::bad_input(format!("--log {} is one of the run's own files", path.display())))
            }
            _ => Stream::new_log(path),
        });
        let log = log.transpose().inspect_err(|_| {
            folder.iter().filter(|_| !existed).for_each(|folder| drop(std::fs::remove_dir(&folder.path)));
        })?;
        Ok((folder, log))
    }

    fn ready(mut outline: Outline, cells: Box<dyn Cells>, folder: Option<Folder>, writer: RunWriter) -> Self {
        let bytes = cells.bytes(&(writer.reached.next_deal..outline.deals.end));
        let files = [&writer.games, &writer.log].into_iter().zip(bytes);
        let files: Vec<_> =
            files.filter_map(|(stream, bytes)| Some((stream.as_ref()?.path.as_path(), bytes))).collect();
        outline.notices.extend(disk_space::warning(&files));
        if !writer.reached.totals.iter().all(Totals::is_complete) {
            let notice = "an earlier version began this run, so figures that it did not count are left out";
            outline.notices.push(notice.to_owned());
        }
        Self { outline, cells, folder, writer }
    }

    /// What the user should know before it starts, such as a count that was rounded up.
    pub fn notices(&self) -> &[String] {
        &self.outline.notices
    }

    /// The seed, whether given or drawn.
    pub fn seed(&self) -> u64 {
        self.outline.options.seed
    }

    /// The run's folder, if it has one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.path.as_path())
    }

    /// The number of its first game, which is 0 but in a shard.
    pub(crate) fn first_game(&self) -> u64 {
        self.cells.games_before(self.outline.deals.start)
    }

    /// How far the run has come.
    pub fn progress(&self) -> Progress {
        progress(&self.outline, &self.writer.reached)
    }

    /// Plays every game that is left.
    ///
    /// # Errors
    ///
    /// [`Failure`](crate::ErrorKind::Failure), if an agent fails or a file cannot be written. The games so far are kept.
    pub fn play(&mut self) -> Result<Summary, Error> {
        self.play_watched(|_| ControlFlow::Continue(()))
    }

    /// Plays, calling `watch` about ten times a second. If that breaks, the summary is of the games so far, and
    /// a later call goes on from there.
    pub fn play_watched(&mut self, mut watch: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Summary, Error> {
        let Self { outline, cells, folder, writer } = self;
        let handles = writer.handles();
        let mut saved = None::<Instant>;
        // The games reach the disk before a checkpoint that counts them, and doing that often leaves little to wait
        // for at the end. A pipe cannot sync, and need not.
        let sync = || handles.iter().for_each(|file| drop(file.sync_data()));
        let wanted = writer.wanted();
        let make_worker = || cells.make_worker(outline.options.seed, wanted);
        let played = outline.next_deals(&writer.reached).map_or(Ok(()), |deals| {
            pool::play(deals, outline.options.threads, &make_worker, writer, |checkpoint| {
                sync();
                if let Some(folder) =
                    folder.as_ref().filter(|_| saved.is_none_or(|saved| saved.elapsed() >= CHECKPOINT_EVERY))
                {
                    folder.save_checkpoint(&checkpoint)?;
                    saved = (checkpoint.games() > 0).then(Instant::now);
                }
                Ok(watch(progress(outline, &checkpoint)))
            })
        });

        let checkpoint = writer.snapshot();
        sync();
        let kept = folder.as_ref().map(|folder| folder.save_checkpoint(&checkpoint)).transpose();
        played.and(kept)?;
        let summary = cells.summarise(outline, &checkpoint.totals);
        if let Some(folder) = folder.as_ref().filter(|_| outline.next_deals(&checkpoint).is_none()) {
            folder.save_summary(&summary)?;
        }
        Ok(summary)
    }
}

fn progress(outline: &Outline, checkpoint: &Checkpoint) -> Progress {
    let games = checkpoint.games();
    Progress { games, total: if outline.next_deals(checkpoint).is_some() { outline.games } else { games } }
}

impl Outline {
    /// The deals that are left to play. `None` once the run is over.
    fn next_deals(&self, checkpoint: &Checkpoint) -> Option<Range<u64>> {
        let settled = self.options.duel.is_some_and(|duel| checkpoint.totals[0].settles(duel));
        Some(checkpoint.next_deal..self.deals.end).filter(|deals| !deals.is_empty() && !settled)
    }
}
