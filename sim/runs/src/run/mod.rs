//! A run from start to finish: planning it, playing its games, and saving its checkpoints and results.
//!
//! A *unit* is one deal in one of the run's settings. A *shard* is one part of a run that was split among machines.

mod afterwards;
mod disk_space;
mod merge;
pub mod playtest;
mod repair;
pub mod replay;
mod resume;
mod resume_log;
mod start;

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::{Duration, Instant};

use itertools::Itertools;
use salad_base::text::shell_line;
use salad_base::{Error, Result, Subject};
use salad_stats::summary::Summary;

use crate::aggregate::totals::Totals;
use crate::config::Config;
use crate::executor::cells::{Cells, plan_any, plan_cells};
use crate::executor::pool;
use crate::plan::Outline;
use crate::plan::entrant::label_of;
use crate::store::checkpoint::Checkpoint;
use crate::store::stream::Stream;
use crate::store::writer::RunWriter;
use crate::store::{Folder, changed_option, fingerprint};

/// The most play that a kill or a power cut can lose, beside the games under way.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// A checked run, ready to play.
pub struct Run {
    outline: Outline,
    cells: Box<dyn Cells>,
    folder: Option<Folder>,
    writer: RunWriter,
    /// The error from pushing the games to disk, if that has failed. It is never tried again, since a second try can
    /// report success although games were lost.
    sync_failure: Option<Error>,
    /// The games that the folder's checkpoint has.
    saved_games: u64,
    /// Whether it has played to its end, including any games that follow the run's own.
    is_finished: bool,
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
    /// [`BadInput`](salad_base::ErrorKind::BadInput) for anything in the config that cannot be played.
    pub fn new(config: Config) -> Result<Self, Error> {
        let (mut outline, cells) = plan_any(&config)?;
        if let Some(stored) = config.stored.options.as_deref().filter(|stored| repeats(stored, &outline)) {
            outline.options.go_on_from(stored);
            outline.notices = outline.options.notices.all().into_iter().chain(outline.notices).unique().collect();
        }
        let options = outline.options.to_table();
        let reached = Checkpoint::new(fingerprint(&options, &outline.decks), outline.deals.start, cells.no_totals());
        Self::start(&config, outline, cells, &options, reached, &|_| Ok(()))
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
            outline.options.notices.setting.push(notice.to_owned());
        }
        let saved_games = writer.reached.games();
        Self { outline, cells, folder, saved_games, writer, sync_failure: None, is_finished: false }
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

    /// How far the run has come.
    pub fn progress(&self) -> Progress {
        progress(&self.outline, &self.writer.reached)
    }

    /// Plays every game that is left.
    ///
    /// # Errors
    ///
    /// [`Failure`](salad_base::ErrorKind::Failure), if an agent fails or a file cannot be written. The games so far are kept.
    pub fn play(&mut self) -> Result<Summary, Error> {
        self.play_watched(|_| ControlFlow::Continue(()))
    }

    /// Plays, calling `watch` about ten times a second. If that breaks, the summary is of the games so far, and
    /// a later call goes on from there.
    pub fn play_watched(&mut self, mut watch: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Summary, Error> {
        self.play_until(true, &mut watch)
    }

    fn play_until(&mut self, patient: bool, watch: &mut Watch<'_>) -> Result<Summary> {
        let Self { outline, cells, folder, writer, sync_failure, saved_games, is_finished } = self;
        let syncers = writer.syncers()?;
        // The games reach the disk before a checkpoint that counts them. Doing that often leaves little to wait for.
        let mut sync = || {
            if sync_failure.is_none() {
                *sync_failure = syncers.iter().try_for_each(Stream::sync).err();
            }
            sync_failure.clone().map_or(Ok(()), Err)
        };
        let mut saved = None::<Instant>;
        let played = outline.next_units(&writer.reached).map_or(Ok(()), |units| {
            pool::play(cells.as_ref(), units, &outline.options, patient, writer, &mut |checkpoint| {
                let due =
                    checkpoint.games() > *saved_games && saved.is_none_or(|saved| saved.elapsed() >= CHECKPOINT_EVERY);
                // A disk that fails must not keep Ctrl-C from being heard.
                let flow = watch(progress(outline, &checkpoint));
                sync()?;
                if let Some(folder) = folder.as_ref().filter(|_| due) {
                    folder.save_checkpoint(&checkpoint)?;
                    *saved_games = checkpoint.games();
                    saved = Some(Instant::now());
                }
                Ok(flow)
            })
        });

        let checkpoint = writer.snapshot();
        let kept = sync().and_then(|()| folder.iter().try_for_each(|folder| folder.save_checkpoint(&checkpoint)));
        if kept.is_ok() {
            *saved_games = checkpoint.games();
        }
        played.and(kept)?;
        let mut summary = cells.summarise(&outline.options, &checkpoint.totals);
        summary.set_notices(outline.options.notices.all());
        let watch = || watch(progress(outline, &checkpoint));
        *is_finished = outline.next_units(&checkpoint).is_none()
            && afterwards::measure(&outline.options, cells.as_ref(), &mut summary, watch)?;
        if let Some(folder) = folder.as_ref().filter(|_| *is_finished) {
            folder.save_results(checkpoint, &summary)?;
        }
        Ok(summary)
    }
}

/// For this project's own crates.
#[doc(hidden)]
impl Run {
    /// One tournament of a larger job, which writes nothing.
    pub fn in_memory(config: &Config) -> Result<Self> {
        let (outline, cells) = plan_cells(config)?;
        let name = fingerprint(&outline.options.to_table(), &outline.decks);
        let writer = RunWriter::new(Checkpoint::new(name, 0, cells.no_totals()), None);
        Ok(Self::ready(outline, cells, None, writer))
    }

    /// Does what [`resume`](Self::resume) does. `watch` follows the playing of any games that the files have lost.
    pub fn resume_watched(path: &Path, config: &Config, watch: &mut Watch<'_>) -> Result<Self> {
        resume::reopen(path, config, watch).map_err(|error| cannot_resume(path, error))
    }

    /// Does what [`play_watched`](Self::play_watched) does, but a break abandons the games under way unless they finish
    /// at once.
    pub fn play_interruptibly(&mut self, mut watch: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Summary> {
        self.play_until(false, &mut watch)
    }

    /// A text that is the same for any two runs that would give the same results.
    pub fn identity(&self) -> String {
        format!("{} {}", self.writer.reached.options, self.outline.games)
    }

    /// The label of the agent at each place in the user's list.
    pub fn labels(&self) -> Vec<String> {
        self.outline.options.agents.iter().map(|agent| label_of(agent)).collect()
    }

    /// The number of the first game, which is 0 except in a shard.
    pub fn first_game(&self) -> u64 {
        self.cells.games_before(self.cells.units(&self.outline.deals).start)
    }

    /// How many games a resumed run would start from.
    pub fn saved_games(&self) -> u64 {
        self.saved_games
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn into_outline(self) -> Outline {
        self.outline
    }
}

/// The `error`, as the reason why the stored run at `path` cannot go on.
pub fn cannot_resume(path: &Path, error: Error) -> Error {
    error.within(format!("cannot resume {}", path.display())).about(Subject::Run)
}

/// The command that goes on with the stored run at `path`. A run that `has_programs` must be allowed to start them.
pub fn resume_command(path: &Path, has_programs: bool) -> String {
    shell_line(&["salad", "resume", &path.to_string_lossy(), "--allow-exec"][..3 + usize::from(has_programs)])
}

/// Whether a run has the setting of the `stored` one, though it may have another size or be one shard of it.
fn repeats(stored: &toml::Table, outline: &Outline) -> bool {
    let now = outline.options.to_table();
    changed_option(stored, &now, &["games", "shard", "versions"]).is_none()
        && stored.get("deck_name") == now.get("deck_name")
}

/// Looks at a run as it goes, and may stop it.
pub type Watch<'a> = dyn FnMut(Progress) -> ControlFlow<()> + 'a;

fn progress(outline: &Outline, checkpoint: &Checkpoint) -> Progress {
    let games = checkpoint.games();
    Progress { games, total: if outline.next_units(checkpoint).is_some() { outline.games } else { games } }
}

impl Outline {
    /// The units that are left to play. `None` once the run is over.
    fn next_units(&self, checkpoint: &Checkpoint) -> Option<Range<u64>> {
        let settled = self.options.duel.is_some_and(|duel| checkpoint.totals[0].settles(duel));
        Some(checkpoint.next_unit()..self.deals.end * checkpoint.cells()).filter(|units| !units.is_empty() && !settled)
    }
}
