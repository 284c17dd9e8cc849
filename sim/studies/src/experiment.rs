//! A job that is made of many tournaments: a tuning, or an account of a strategy.
//!
//! Its steps follow from its seed and from each tournament's results, which its folder keeps. So it resumes by
//! starting again, and plays only what it has no results for.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use salad_base::files::replace;
use salad_base::text::{json, sha256};
use salad_base::{DECK, Error, RUNS, Result, Subject, require};
use salad_engine::Rng;
use salad_runs::config::{Config, Out};
use salad_runs::plan::Outline;
use salad_runs::plan::resolved::Resolved;
use salad_runs::run::Run;
use salad_runs::store::checkpoint::fingerprint;
use salad_runs::store::journal::{JOURNAL, Journal};
use salad_runs::store::{self, File, Folder, SUMMARY, figures_csv};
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

/// Where a job stands: a stage, and so many of its tournaments or candidates.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub name: String,
    pub done: usize,
    pub total: usize,
}

pub type Watch<'a> = dyn FnMut(&Stage) -> ControlFlow<()> + 'a;

/// A checked job, before it has a folder.
pub struct Plan {
    /// Its `run.toml`.
    pub options: Table,
    /// Of its plainest tournament, with every model and profile that the others need.
    pub outline: Outline,
    /// Its decks and profiles.
    pub files: Vec<File>,
    /// What it will write at its end, beside the summary and the figures.
    pub(crate) outputs: &'static [&'static str],
}

/// What a job needs of one tournament.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub games: u64,
    /// As `figures.csv` has them.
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
pub struct Finished<T> {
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
    stage: Stage,
    watch: &'a mut Watch<'a>,
    /// In all of its tournaments so far.
    pub games: u64,
}

impl<'a> Experiment<'a> {
    /// Starts the job's folder, or takes up the `stored` one.
    pub fn open(config: &Config, plan: &Plan, stored: Option<&Path>, watch: &'a mut Watch<'a>) -> Result<Self> {
        let mut options = plan.outline.options.clone();
        let (folder, journal) = match stored {
            Some(path) => reopen(config, plan, &mut options, path)
                .map_err(|error| error.within(format!("cannot resume {}", path.display())).about(Subject::Run))?,
            None => create(config, plan).and_then(|folder| journal(&folder, plan).map(|journal| (folder, journal)))?,
        };
        Ok(Self { notices: options.notices.all(), journal, folder, stage: Stage::default(), watch, games: 0 })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path.clone()
    }

    pub fn begin(&mut self, name: impl ToString, total: usize) {
        self.stage = Stage { name: name.to_string(), done: 0, total };
    }

    pub(crate) fn advance(&mut self) {
        self.stage.done += 1;
    }

    pub(crate) fn measure(&mut self, mut run: Run) -> Result<Measurement, Halt> {
        if (self.watch)(&self.stage).is_break() {
            return Err(Halt::Stopped);
        }
        let identity = run.identity();
        let measurement = match self.journal.get(&identity) {
            Some(known) => known,
            None => {
                let played = Measurement::of(&mut run, || (self.watch)(&self.stage))?.ok_or(Halt::Stopped)?;
                self.journal.add(identity, &played)?;
                played
            }
        };
        self.games += measurement.games;
        Ok(measurement)
    }

    /// Writes the other `files`, and then the summary of the `results`.
    pub fn finish<T: Serialize>(self, files: &[(&str, Vec<u8>)], results: T) -> Result<Finished<T>> {
        let mut kept_files = Vec::new();
        for (name, content) in files {
            let path = self.folder.path.join(name);
            if std::fs::read(&path).is_ok_and(|found| found != *content) {
                kept_files
                    .push(format!("the earlier {name} is kept as {}", self.folder.set_aside(name, "old")?.display()));
            }
            replace(&path, content)?;
        }
        let finished = Finished { results, notices: self.notices.into_iter().unique().collect(), kept_files };
        replace(&self.folder.path.join(SUMMARY), json(&finished).as_bytes()).map(|()| finished)
    }
}

fn create(config: &Config, plan: &Plan) -> Result<Folder> {
    let outputs = plan.outputs.iter().chain(&[JOURNAL]).map(|name| (name.to_string(), Vec::new()));
    let names: Vec<File> = plan.files.iter().map(|(name, _)| (name.clone(), Vec::new())).chain(outputs).collect();
    let out = config.out.clone().unwrap_or_else(|| Out::Under(RUNS.into()));
    let mut folder = Folder::create(&out, plan.outline.options.game, &names)?;
    match folder.start().and_then(|()| folder.save_options(&plan.options, &plan.files)) {
        Ok(()) => Ok(folder),
        Err(error) => {
            folder.abandon(&plan.files);
            Err(error)
        }
    }
}

/// The folder's journal, unless the job's options or its foods have been edited since the journal began.
fn journal(folder: &Folder, plan: &Plan) -> Result<Journal> {
    // A tuning may pick its deck from a larger table, which only its file has.
    let tables = plan.files.iter().filter(|(name, _)| name == DECK).map(|(_, content)| sha256(content));
    let options = fingerprint(&store::saved_options(&folder.path)?, &plan.outline.decks);
    let mut journal = Journal::open(&folder.path)?;
    journal.belong_to(&[options].into_iter().chain(tables).join(" ")).map(|()| journal)
}

fn reopen(config: &Config, plan: &Plan, options: &mut Resolved, path: &Path) -> Result<(Folder, Journal)> {
    let mut folder = Folder::open(path.to_owned())?;
    let mut saved = store::saved_options(path)?;
    let changes = config.saved_versions.iter().flat_map(|saved| saved.changes(&options.versions));
    let changes: Vec<String> = changes.collect();
    require!(changes.is_empty(), "{}, so its games would differ. Its results so far stand", changes.join("; "));
    let journal = journal(&folder, plan)?;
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

/// The config with its deck and its profiles in memory, so that no tournament reads them again.
pub(crate) fn self_contained(mut config: Config, outline: &Outline) -> Config {
    for profile in &outline.profiles {
        config
            .profile_contents
            .insert(profile.knowledge().to_string(), salad_tables::profiles::to_toml(profile).into_bytes());
    }
    match outline.decks.first().filter(|_| config.deck.is_some() && !config.varies("deck")) {
        Some((_, deck)) => config.foods(deck),
        None => config,
    }
}
