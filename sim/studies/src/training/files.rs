//! A training run on disk: the model, and beside it a folder with the options, the learning curve and the checkpoint.
//! The curve has a point for each evaluation of the model. `rounds.csv` has the statistics of rounds of playing and
//! learning, and a step is one decision of the model's.

use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use salad_base::files::{create, read, replace};
use salad_base::{Error, Result, Subject};
use salad_runs::store::Folder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Point, RoundStats};

pub const CURVE: &str = "curve.csv";
const ROUNDS: &str = "rounds.csv";
const CHECKPOINT: &str = "checkpoint.safetensors";

/// TensorBoard reads every file with `tfevents` in its name, in the order of the names. A resumed run adds a number.
const EVENTS: &str = "events.out.tfevents.salad";

const MAX_CURVE_BYTES: u64 = 1 << 30;

/// The folder that goes with a model file: `bot.train` for `bot.safetensors`.
pub fn folder_of(model: &Path) -> PathBuf {
    let usual = model.extension().is_some_and(|extension| extension == "safetensors");
    let mut name = if usual { model.with_extension("") } else { model.to_owned() }.into_os_string();
    name.push(".train");
    name.into()
}

/// The files of a training run, which are locked against other processes until this value is dropped.
#[derive(Debug)]
pub struct Store {
    pub(super) model: PathBuf,
    pub(super) folder: Folder,
}

impl Store {
    /// The model's file.
    pub fn model(&self) -> &Path {
        &self.model
    }

    /// The learning curve's file.
    pub fn curve(&self) -> PathBuf {
        self.folder.path.join(CURVE)
    }

    /// The checkpoint's file.
    pub fn checkpoint(&self) -> PathBuf {
        self.folder.path.join(CHECKPOINT)
    }

    /// Replaces the model in one step.
    pub fn save_model(&self, bytes: &[u8]) -> Result<()> {
        replace(&self.model, bytes)
    }

    /// Replaces the checkpoint in one step.
    pub fn save_checkpoint(&self, bytes: &[u8]) -> Result<()> {
        replace(&self.checkpoint(), bytes)
    }

    /// Replaces the curve with these points, which drops any that came after the checkpoint.
    pub fn rewind_curve(&self, points: &[Point]) -> Result<()> {
        replace(&self.curve(), &rows(points, true)?)
    }

    /// Adds a point to the curve.
    pub fn extend_curve(&self, point: &Point) -> Result<()> {
        append(&self.curve(), &rows(&[point], false)?)
    }

    /// Drops the rounds that came after so many steps, and returns the rest.
    pub fn rewind_rounds(&self, steps: u64) -> Result<Vec<RoundStats>> {
        let mut rounds = read_rounds(&self.folder.path)?;
        rounds.retain(|round| round.steps <= steps);
        replace(&self.folder.path.join(ROUNDS), &rows(&rounds, true)?)?;
        Ok(rounds)
    }

    /// Adds a round.
    pub fn extend_rounds(&self, round: &RoundStats) -> Result<()> {
        let path = self.folder.path.join(ROUNDS);
        append(&path, &rows(&[round], path.metadata().is_ok_and(|file| file.len() == 0))?)
    }

    /// The run's files of events for TensorBoard, in the order in which it reads them.
    pub fn event_files(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(&self.folder.path).into_iter().flatten().flatten();
        let own = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(EVENTS));
        own.map(|entry| entry.path()).sorted().collect()
    }

    /// Starts a new file of events after the others, and returns its path. A running TensorBoard follows only files
    /// that grow, so no file of events is ever replaced.
    pub fn start_events(&self, bytes: &[u8]) -> Result<PathBuf> {
        let number =
            |path: &PathBuf| path.extension().and_then(|number| number.to_str()?.parse::<u32>().ok()).unwrap_or(1);
        let name = match self.event_files().iter().map(number).max() {
            Some(last) => format!("{EVENTS}.{:06}", u64::from(last) + 1),
            None => EVENTS.to_owned(),
        };
        create(&self.folder.path.join(name), bytes)
    }

    /// Adds to the file of events at `path`.
    pub fn extend_events(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        append(path, bytes)
    }
}

/// The rounds in a training run's folder. There are none if it has no such file.
pub fn read_rounds(folder: &Path) -> Result<Vec<RoundStats>> {
    let path = folder.join(ROUNDS);
    if path.exists() { read_rows(&path) } else { Ok(Vec::new()) }
}

pub fn read_rows<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let bytes = read(path, "learning curve", MAX_CURVE_BYTES)?;
    // A run that is under way, or was killed, may be in the middle of a line.
    let whole = &bytes[..bytes.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)];
    let rows: Result<Vec<T>, _> = csv::Reader::from_reader(whole).deserialize().collect();
    rows.map_err(|cause| Error::invalid(cause).within(format!("{} is damaged", path.display())).about(Subject::Run))
}

fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    let appended = std::fs::File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes));
    appended.map_err(|cause| Error::cannot_write(path, cause))
}

fn rows(rows: &[impl Serialize], header: bool) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(header).from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.serialize(row)).map_err(Error::failed)?;
    writer.into_inner().map_err(|cause| Error::failed(cause.into_error()))
}
