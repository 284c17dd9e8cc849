//! An *experiment* is a job that is made of many tournaments: `salad check`, `salad tune` or `salad strategy`.
//!
//! Its steps follow from its seed and from each tournament's results, which a journal in its folder keeps. So it
//! resumes by starting again, and plays only the tournaments that the journal lacks.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use salad_base::files::replace;
use salad_base::text::{json, sha256};
use salad_base::{DECK, Error, Result};
use salad_engine::Rng;
use salad_runs::config::{Config, DeckNotices};
use salad_runs::plan::Outline;
use salad_runs::plan::resolved::Resolved;
use salad_runs::run::{Run, cannot_resume};
use salad_runs::store::journal::{JOURNAL, Journal};
use salad_runs::store::{Folder, InputFile, NewRun, SUMMARY, figures_csv, fingerprint};
use salad_stats::summary::habit::Habit;
use salad_stats::summary::{Figure, Summary};
use serde::{Deserialize, Serialize};
use toml::Table;

/// Why a job ended early.
pub enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Where a job stands: the name of a stage, and how many of that stage's tournaments or candidates are done.
#[derive(Clone, Debug, Default)]
pub struct StudyStage {
    pub name: String,
    pub done: usize,
    pub total: usize,
}

pub type StageWatch<'a> = dyn FnMut(&StudyStage) -> ControlFlow<()> + 'a;

/// A checked job, before it has a folder.
pub struct Plan {
    /// The content of its `run.toml`.
    pub options: Table,
    /// The plan of one tournament with the job's own options. It also lists every model and profile (a model of how
    /// people guess about foods) that the job's other tournaments need.
    pub outline: Outline,
    /// The decks and profiles that its folder keeps.
    pub files: Vec<InputFile>,
    /// The files that it will write at its end, beside the summary and the figures.
    pub(crate) outputs: &'static [&'static str],
}

/// What a job needs of one tournament.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub games: u64,
    /// The figures as `figures.csv` has them.
    pub figures: Vec<Figure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub habits: Vec<Habit>,
}

impl Measurement {
    /// Plays a tournament. `None` if `watch` stopped it.
    pub fn of(run: &mut Run, mut watch: impl FnMut() -> ControlFlow<()>) -> Result<Option<Self>> {
        Ok(match run.play_interruptibly(|_| watch())? {
            Summary::Tournament(results) if run.is_finished() => {
                Some(Self { games: results.games, figures: figures_csv::figures(&results), habits: results.habits })
            }
            _ => None,
        })
    }

    pub fn find(&self, figure: &str, item: Option<&str>) -> Option<&Figure> {
        self.figures.iter().find(|own| own.figure == figure && own.item.as_deref() == item)
    }
}

/// A finished job. Its JSON is the job's `summary.json`.
#[derive(Serialize)]
pub struct StudyResults<T> {
    #[serde(flatten)]
    pub results: T,
    pub notices: Vec<String>,
    /// A notice for each earlier file of results that had other content, and was kept under another name.
    #[serde(skip)]
    pub kept_files: Vec<String>,
}

pub struct Experiment<'a> {
    /// The notices that the results will keep.
    pub notices: Vec<String>,
    folder: Folder,
    journal: Journal,
    stage: StudyStage,
    watch: &'a mut StageWatch<'a>,
    /// The identity of each tournament so far, so that one that is asked for twice counts once.
    asked: HashSet<String>,
    /// The number of games in all of its tournaments so far.
    pub games: u64,
}

impl<'a> Experiment<'a> {
    /// Creates the job's folder, or reopens the `stored` folder to resume the job.
    pub fn open(config: &Config, plan: &Plan, stored: Option<&Path>, watch: &'a mut StageWatch<'a>) -> Result<Self> {
        let mut options = plan.outline.options.clone();
        let (folder, journal) = match stored {
            Some(path) => reopen(plan, &mut options, path).map_err(|error| cannot_resume(path, error))?,
            None => {
                let outputs = &[plan.outputs, &[JOURNAL]].concat();
                let run = NewRun { options: &plan.options, inputs: &plan.files, outputs };
                let folder = Folder::create(&config.out_or_usual(), &run, &mut |_| Ok(()))?;
                let journal = journal(&folder, &plan.options, plan)?;
                (folder, journal)
            }
        };
        let notices = options.notices.all();
        Ok(Self { notices, journal, folder, stage: StudyStage::default(), watch, asked: HashSet::new(), games: 0 })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path.clone()
    }

    pub fn begin(&mut self, name: impl ToString, total: usize) {
        self.stage = StudyStage { name: name.to_string(), done: 0, total };
    }

    pub(crate) fn advance(&mut self) {
        self.stage.done += 1;
    }

    /// Does some `work` that has stages of its own, and then returns to the stage that the job was at.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let stage = self.stage.clone();
        let done = work(self);
        self.stage = stage;
        done
    }

    /// The results of a tournament: from the journal if they are there, and else by playing it.
    pub(crate) fn measure(&mut self, mut run: Run) -> Result<Measurement, Halt> {
        if (self.watch)(&self.stage).is_break() {
            return Err(Halt::Stopped);
        }
        let identity = run.identity();
        let is_new = self.asked.insert(identity.clone());
        let measurement = match self.journal.get(&identity) {
            Some(known) => known,
            None => {
                let played = Measurement::of(&mut run, || (self.watch)(&self.stage))?.ok_or(Halt::Stopped)?;
                self.journal.add(identity, &played)?;
                played
            }
        };
        self.games += if is_new { measurement.games } else { 0 };
        Ok(measurement)
    }

    /// Writes the other `files`, and then the summary of the `results`.
    pub fn finish<T: Serialize>(self, files: &[(&str, Vec<u8>)], results: T) -> Result<StudyResults<T>> {
        let mut kept_files = Vec::new();
        for (name, content) in files {
            let path = self.folder.path.join(name);
            if std::fs::read(&path).is_ok_and(|found| found != *content) {
                kept_files
                    .push(format!("the earlier {name} is kept as {}", self.folder.set_aside(name, "old")?.display()));
            }
            replace(&path, content)?;
        }
        let finished = StudyResults { results, notices: self.notices.into_iter().unique().collect(), kept_files };
        replace(&self.folder.path.join(SUMMARY), json(&finished).as_bytes()).map(|()| finished)
    }
}

/// Opens the folder's journal. It is an error if the job's options or its foods have been edited since the journal
/// began.
fn journal(folder: &Folder, options: &Table, plan: &Plan) -> Result<Journal> {
    // `salad tune --pick` chooses its deck from a larger table of foods. The outline has only one such deck, so the
    // file of the whole table is hashed too.
    let tables = plan.files.iter().filter(|(name, _)| name == DECK).map(|(_, content)| sha256(content));
    let options = fingerprint(options, &plan.outline.decks);
    let mut journal = Journal::open(&folder.path)?;
    journal.belong_to(&[options].into_iter().chain(tables).join(" ")).map(|()| journal)
}

fn reopen(plan: &Plan, options: &mut Resolved, path: &Path) -> Result<(Folder, Journal)> {
    let (mut folder, mut saved) = Folder::reopen(path, &plan.options, &["games"])?;
    let journal = journal(&folder, &saved, plan)?;
    folder.go_on()?;
    options.go_on_from(&saved);
    if options.resize(&mut saved) {
        folder.drop_summary()?;
        folder.save_options(&saved, &[])?;
    }
    Ok((folder, journal))
}

/// The seed of one part of a job. Parts share no deals with each other, nor with a run on any seed that people type.
pub(crate) fn seed_of(seed: u64, part: u64) -> u64 {
    Rng::new(Rng::new(seed).next_u64() ^ part).next_u64() >> 11
}

/// The config with its deck and its profiles in memory, so that no tournament reads them again. The tournaments also
/// leave out the notices about the deck, since the `outline` already has those.
pub(crate) fn self_contained(mut config: Config, outline: &Outline) -> Config {
    config.setting.profile_contents.extend(outline.profile_contents());
    config.setting.deck.notices = DeckNotices::None;
    match outline.decks.first().filter(|_| config.setting.deck.path.is_some() && !config.varies("deck")) {
        Some((_, deck)) => config.foods(deck),
        None => config,
    }
}
