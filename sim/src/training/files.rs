//! A training run on disk: the model, and beside it a folder with the options, the curve and the checkpoint.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::files::replace;
use crate::base::{Error, Result};
use crate::stats::numbers::shown;
use crate::stats::summary::{Interval, Metric};
use crate::store::Folder;

pub(crate) const CURVE: &str = "curve.csv";
const WIN_RATE: &str = "win_rate";
const CHECKPOINT: &str = "checkpoint.safetensors";

/// One evaluation: a row of `curve.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The decisions learned from so far.
    pub steps: u64,
    /// The time that training has taken, evaluations included.
    pub seconds: f64,
    /// What the next four measure.
    pub metric: String,
    /// The model's figure against `heuristic`.
    pub mean: f64,
    /// The lower end of its 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
    /// The figure of `heuristic` in the same games.
    pub heuristic: f64,
    /// How open the model kept its moves in the last round, in nats.
    pub entropy: Option<f64>,
    /// Whether no earlier model did better, so that this one was saved.
    pub best: bool,
}

impl Point {
    pub(super) fn new(metric: Metric) -> Self {
        let metric = match metric {
            Metric::Points => "points",
            Metric::Score => "score",
            Metric::Wins => WIN_RATE,
        };
        Self { metric: metric.to_owned(), ..Self::default() }
    }

    pub(crate) fn is_share(&self) -> bool {
        self.metric == WIN_RATE
    }

    pub(crate) fn interval(&self) -> Option<Interval> {
        Some([self.low?, self.high?])
    }

    /// The model's figure and its interval, and then that of `heuristic`.
    pub fn shown(&self) -> [String; 2] {
        [(self.mean, self.interval()), (self.heuristic, None)]
            .map(|(value, interval)| shown(self.is_share(), value, interval).join(" ").trim_end().to_owned())
    }
}

/// The folder that goes with a model file: `bot.train` for `bot.safetensors`.
pub(crate) fn folder_of(model: &Path) -> PathBuf {
    let usual = model.extension().is_some_and(|extension| extension == "safetensors");
    let mut name = if usual { model.with_extension("") } else { model.to_owned() }.into_os_string();
    name.push(".train");
    name.into()
}

/// The files of a training run, which no other process may write while this lives.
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

    /// Makes the curve these points, which drops any that came after the checkpoint.
    pub fn rewind_curve(&self, points: &[Point]) -> Result<()> {
        replace(&self.curve(), &rows(points, true)?)
    }

    /// Adds a point to the curve.
    pub fn extend_curve(&self, point: &Point) -> Result<()> {
        let row = rows(std::slice::from_ref(point), false)?;
        let path = self.curve();
        let appended = std::fs::File::options().append(true).open(&path).and_then(|mut file| file.write_all(&row));
        appended.map_err(|cause| Error::cannot_write(&path, cause))
    }
}

fn rows(points: &[Point], header: bool) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().has_headers(header).from_writer(Vec::new());
    points.iter().try_for_each(|point| writer.serialize(point)).map_err(Error::failed)?;
    writer.into_inner().map_err(|cause| Error::failed(cause.into_error()))
}
