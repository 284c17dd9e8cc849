//! A run from start to finish.

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::error::{Result, require};
use crate::figures::duel::look_from;
use crate::figures::summarise::summarise;
use crate::figures::summary::Verdict;
use crate::figures::totals::Totals;
use crate::folder::Folder;
use crate::folder::ledger::{Checkpoint, Ledger, Stream};
use crate::games::{Played, for_game};
use crate::play::pool::{self, Sink};
use crate::play::rows;
use crate::play::worker::{Wanted, Work, Worker};
use crate::setup::cell::Cell;
use crate::setup::config::{Command, Out};
use crate::setup::plan::{Outline, plan};
use crate::{Config, Error, Summary};

/// The most play that a kill or a power cut can lose.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);

/// A checked run, ready to play.
pub struct Run {
    outline: Outline,
    cells: Box<dyn Cells>,
    folder: Option<Folder>,
    ledger: Ledger,
    wanted: Wanted,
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

/// The cells of a run, whichever game they are of.
trait Cells: Send + Sync {
    fn header(&self) -> Vec<u8>;
    fn no_totals(&self) -> Vec<Totals>;
    fn hire(&self, seed: u64, wanted: Wanted) -> Box<dyn Work + '_>;
    fn summarise(&self, outline: &Outline, totals: &[Totals]) -> Summary;
}

impl<G: Played> Cells for Vec<Cell<G>> {
    fn header(&self) -> Vec<u8> {
        rows::header(self)
    }

    fn no_totals(&self) -> Vec<Totals> {
        self.iter().map(Totals::new).collect()
    }

    fn hire(&self, seed: u64, wanted: Wanted) -> Box<dyn Work + '_> {
        Box::new(Worker::new(self, seed, wanted))
    }

    fn summarise(&self, outline: &Outline, totals: &[Totals]) -> Summary {
        summarise(&outline.options, self, totals)
    }
}

fn plan_any(config: &Config) -> Result<(Outline, Box<dyn Cells>)> {
    require!(config.command != Command::Train, "the config is that of a training run; give it to `salad train`");
    for_game!(config, G => plan::<G>(config).map(|(outline, cells)| (outline, Box::new(cells) as _)))
}

impl Run {
    /// Checks the config, and only then starts the run's folder and its log, if it has them.
    pub fn new(config: Config) -> Result<Self, Error> {
        let (outline, cells) = plan_any(&config)?;
        let existed = matches!(&config.out, Some(Out::At(path)) if path.exists());
        let mut folder = config.out.as_ref().map(|out| Folder::create(out, outline.options.game)).transpose()?;
        let log = config.log.as_deref().map(|path| match &folder {
            Some(folder) if folder.owns(path) => {
                Err(Error::bad_input(format!("--log {} is one of the run's own files", path.display())))
            }
            _ => Stream::log(path),
        });
        let log =
            log.transpose().inspect_err(|_| folder.take().into_iter().for_each(|folder| folder.abandon(!existed)))?;

        let games = folder.as_ref().map(|folder| folder.begin(&outline, &cells.header())).transpose()?.flatten();
        let wanted = Wanted { csv: games.is_some(), log: log.is_some() };
        let ledger = Ledger::new(cells.no_totals(), games, log);
        folder.as_ref().map(|folder| folder.save_checkpoint(&ledger.snapshot())).transpose()?;
        Ok(Self { outline, cells, folder, ledger, wanted })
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
        progress(&self.outline, &self.ledger.snapshot())
    }

    /// Plays every game that is left.
    pub fn play(&mut self) -> Result<Summary, Error> {
        self.play_watched(|_| ControlFlow::Continue(()))
    }

    /// Plays, calling `watch` about ten times a second. If that breaks, the summary is of the games so far, and
    /// a later call goes on from there.
    pub fn play_watched(&mut self, mut watch: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Summary, Error> {
        let Self { outline, cells, folder, ledger, wanted } = self;
        let (handles, mut saved) = (ledger.handles(), Instant::now());
        // The games reach the disk before a checkpoint that counts them, and doing that often leaves little to wait
        // for at the end. A pipe cannot sync, and need not.
        let sync = || handles.iter().for_each(|file| drop(file.sync_data()));
        let hire = || cells.hire(outline.options.seed, *wanted);
        let (mut played, mut stopped) = (Ok(()), false);
        while let Some(deals) = outline.next_deals(&ledger.snapshot()).filter(|_| played.is_ok() && !stopped) {
            played = pool::play(deals, outline.options.threads, &hire, ledger, |checkpoint| {
                sync();
                if let Some(folder) = folder.as_ref().filter(|_| saved.elapsed() >= CHECKPOINT_EVERY) {
                    folder.save_checkpoint(&checkpoint)?;
                    saved = Instant::now();
                }
                let flow = watch(progress(outline, &checkpoint));
                stopped |= flow.is_break();
                Ok(flow)
            });
        }

        let checkpoint = ledger.snapshot();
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
    let games = checkpoint.totals.iter().map(|totals| totals.games).sum();
    Progress { games, total: if outline.next_deals(checkpoint).is_some() { outline.games } else { games } }
}

impl Outline {
    /// The deals to play before the run looks again at whether it is over. `None` once it is.
    fn next_deals(&self, checkpoint: &Checkpoint) -> Option<Range<u64>> {
        let next = checkpoint.next_deal;
        let end = match self.options.duel {
            Some(duel) if look_from(next) == next && duel.verdict(&checkpoint.totals[0]) != Verdict::Undecided => next,
            Some(_) => look_from(next + 1).min(self.deals),
            None => self.deals,
        };
        (next < end).then_some(next..end)
    }
}
