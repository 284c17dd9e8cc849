//! A run's folder: its options, its games, its checkpoint and its summary.

pub mod checkpoint;
pub mod figures_csv;
pub mod games;
pub(crate) mod inspect;
pub mod journal;
pub mod lines;
mod lock;
pub mod moves;
mod resaved;
pub(crate) mod stream;
pub mod writer;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use salad_base::OPTIONS;
use salad_base::files::{free_name, is_device, replace, sync_folder_of};
use salad_base::{DECK, Error, ErrorKind, FORMAT, Result, Subject, check_format, require};
use salad_stats::summary::Summary;

use self::checkpoint::Checkpoint;
use self::lock::Lock;
use self::stream::Syncer;
use self::writer::RunWriter;
use crate::config::Out;
use crate::executor::Sink;
use crate::migrate;
use crate::plan::description::describe;

pub const GAMES: &str = "games.csv";
pub const SUMMARY: &str = "summary.json";
pub const FIGURES: &str = "figures.csv";
pub const CHECKPOINT: &str = "checkpoint.json";
pub const REPORT: &str = "report.html";
const FILES: [&str; 7] = [OPTIONS, GAMES, SUMMARY, FIGURES, CHECKPOINT, DECK, REPORT];

/// A deck or a profile: its path in a run's folder, and its content.
pub type File = (String, Vec<u8>);

/// The `run.toml` of a folder, once its format is known to be one that this version reads.
pub fn saved_options(folder: &Path) -> Result<toml::Table> {
    let path = folder.join(OPTIONS);
    if !path.is_file() {
        // It may be being set up this moment.
        Lock::check_free(folder)?;
    }
    require!(
        path.is_file() || !Lock::marks_a_start(folder),
        "{} was stopped before it became a run; give the command that made it again, with the same --out",
        folder.display()
    );
    require!(path.is_file(), "{} is not a run's folder: it has no {OPTIONS}", folder.display());
    let text = String::from_utf8_lossy(&salad_base::files::read(&path, "options", 1 << 24)?).into_owned();
    let options: toml::Table =
        text.trim_start_matches('\u{feff}').parse().map_err(|cause| Error::invalid(cause).within(path.display()))?;
    let Some(format) = options.get("format").and_then(toml::Value::as_integer) else {
        let path = path.display();
        return Err(Error::bad_input(format!("{path} has no format version, so it is a config and not a run's own")));
    };
    check_format(format, FORMAT).map_err(|error| error.within(folder.display()))?;
    Ok(options)
}

/// One line that says who played in a stored run, what they knew, the deck and the changed rules.
pub fn setting(folder: &Path) -> Result<String> {
    let mut options = saved_options(folder)?;
    migrate::name_deck(&mut options, folder);
    Ok(describe(&options))
}

/// Refuses a folder and a log that a new run would refuse, for a caller that would learn of it only much later.
pub fn check_free(folder: Option<&Path>, log: Option<&Path>) -> Result<()> {
    folder.map_or(Ok(()), |folder| check_unused(folder, &[])).and(log.map_or(Ok(()), stream::check_new_log))
}

/// Whether a process was killed here before it had set its run up. What it wrote is then of no use.
pub(crate) fn is_unfinished(folder: &Path) -> bool {
    Lock::marks_a_start(folder) && !folder.join(OPTIONS).exists()
}

/// Whether a folder holds a run that has played all of its games.
pub fn is_complete(folder: &Path) -> bool {
    folder.join(SUMMARY).exists()
}

/// Refuses a run that another process is writing to.
pub(crate) fn check_not_in_use(folder: &Path) -> Result<()> {
    Lock::check_free(folder)
}

fn check_unused(folder: &Path, files: &[File]) -> Result<()> {
    require!(folder.is_dir() || !folder.exists(), "cannot keep a run in {}: it is not a folder", folder.display());
    if is_unfinished(folder) {
        return Ok(());
    }
    let mut names = FILES.into_iter().chain(files.iter().map(|(name, _)| name.as_str()));
    let Some(name) = names.find(|name| folder.join(name).symlink_metadata().is_ok()) else { return Ok(()) };
    Err(Error::bad_input(format!(
        "{} already holds {name}, and a run is never overwritten; choose another --out{}",
        folder.display(),
        if name == OPTIONS { ", or go on with it by `salad resume`" } else { "" }
    )))
}

#[derive(Debug)]
pub struct Folder {
    pub path: PathBuf,
    /// None for a folder that is only read.
    lock: Option<Lock>,
}

impl Folder {
    /// Claims a folder for a new run. Nothing that is there already is ever overwritten.
    pub fn create(out: &Out, game: &str, files: &[File]) -> Result<Self> {
        let (Out::At(place) | Out::Under(place)) = out;
        let refuse = |cause: io::Error| {
            Error::invalid(cause).within(format!("cannot keep a run in {}", place.display())).about(Subject::File)
        };
        fs::create_dir_all(place).map_err(refuse)?;
        let path = match out {
            Out::At(path) => path.clone(),
            Out::Under(parent) => fresh_folder(parent, game).map_err(refuse)?,
        };
        sync_folder_of(&path).map_err(refuse)?;
        let folder = Self::open(path).map_err(|error| error.with_kind(ErrorKind::BadInput))?;
        check_unused(&folder.path, files)?;
        Ok(folder)
    }

    /// Takes a run's folder for this process alone.
    pub fn open(path: PathBuf) -> Result<Self> {
        Ok(Self { lock: Some(Lock::take(&path)?), path })
    }

    /// Clears what a killed start left, and marks the folder until [`save_options`](Self::save_options) makes it a run.
    pub fn start(&mut self) -> Result<()> {
        if is_unfinished(&self.path) {
            self.remove(&FILES)?;
        }
        self.lock.as_mut().map_or(Ok(()), Lock::mark_start)
    }

    /// Says that every check has passed, and that the folder is about to change.
    pub fn go_on(&mut self) -> Result<()> {
        self.lock.as_mut().map_or(Ok(()), Lock::clear_start)
    }

    /// Removes what a start that has failed wrote, with its other `files`, since half a run would only stand in the way.
    pub fn abandon(mut self, files: &[File]) {
        let others: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
        if self.remove(&FILES).and_then(|()| self.remove(&others)).is_ok() {
            let _ = self.go_on();
        }
    }

    /// A folder to read only, which another process may be writing to.
    pub(crate) fn unlocked(path: &Path) -> Self {
        Self { path: path.to_owned(), lock: None }
    }

    /// Whether `file` is one that the run itself writes.
    pub(crate) fn owns(&self, file: &Path) -> bool {
        let here = || Some(Path::new(".").join(file).parent()?.canonicalize().ok()? == self.path.canonicalize().ok()?);
        FILES.iter().any(|name| file.file_name().is_some_and(|given| given == *name)) && here() == Some(true)
    }

    /// Writes the decks and profiles, and then the options that name them.
    pub fn save_options(&mut self, options: &toml::Table, files: &[File]) -> Result<()> {
        for (name, content) in files {
            let path = self.path.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| Error::cannot_write(&path, cause))?;
            replace(&path, content)?;
        }
        self.replace(OPTIONS, options.to_string().as_bytes())?;
        self.go_on()
    }

    /// The options come last, so that any folder that has them can be resumed.
    pub fn begin(&mut self, writer: &RunWriter, options: &toml::Table, files: &[File]) -> Result<()> {
        writer.syncers()?.iter().try_for_each(Syncer::sync)?;
        self.save_checkpoint(&writer.snapshot())?;
        self.save_options(options, files)
    }

    pub fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let path = self.path.join(CHECKPOINT);
        let read =
            || Checkpoint::from_text(&String::from_utf8_lossy(&salad_base::files::read(&path, "checkpoint", 1 << 31)?));
        path.exists().then(read).transpose().map_err(|error| error.within(CHECKPOINT))
    }

    pub fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<()> {
        let mut checkpoint = checkpoint.clone();
        if let Some(log) = &mut checkpoint.log {
            log.first_line = lines::first_line(Path::new(&log.path)).filter(|_| log.bytes > 0);
            let path = self.locate(Path::new(&log.path));
            log.owner = path.is_absolute().then(|| self.full_path().display().to_string());
            log.path = path.display().to_string();
        }
        self.replace(CHECKPOINT, checkpoint.into_text()?.as_bytes())
    }

    /// Removes what would be out of date once the run has grown.
    pub(crate) fn drop_results(&self) -> Result<()> {
        self.remove(&[SUMMARY, FIGURES, REPORT])
    }

    /// The same, for a job that keeps its other results until it has new ones.
    pub fn drop_summary(&self) -> Result<()> {
        self.remove(&[SUMMARY, REPORT])
    }

    fn remove(&self, names: &[&str]) -> Result<()> {
        let mut paths = names.iter().map(|name| self.path.join(name)).filter(|path| path.exists());
        paths.try_for_each(|path| fs::remove_file(&path).map_err(|cause| Error::cannot_write(&path, cause)))
    }

    /// Renames a file that would otherwise be lost. Returns its new path.
    pub fn set_aside(&self, name: &str, word: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        let aside = free_name(&path, word);
        fs::rename(&path, &aside)
            .and_then(|()| sync_folder_of(&aside))
            .map_err(|cause| Error::cannot_write(&aside, cause))?;
        Ok(aside)
    }

    /// Whether another program has saved `figures.csv`, which the run will write again.
    pub(crate) fn figures_are_edited(&self, checkpoint: &Checkpoint) -> bool {
        let Ok(text) = fs::read(self.path.join(FIGURES)) else { return false };
        checkpoint
            .figures_csv_crc32
            .map_or_else(|| !figures_csv::looks_written(&text), |crc32| crc32 != crc32fast::hash(&text))
    }

    /// Saves a complete run's results, after the checkpoint that knows them.
    pub(crate) fn save_results(&self, mut checkpoint: Checkpoint, summary: &Summary) -> Result<()> {
        let figures = figures_csv::to_csv(summary);
        checkpoint.figures_csv_crc32 = Some(crc32fast::hash(&figures));
        self.save_checkpoint(&checkpoint)?;
        self.replace(FIGURES, &figures)?;
        self.replace(SUMMARY, summary.to_json().as_bytes())
    }

    pub(crate) fn full_path(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    /// A file's path from the folder if it lies inside, so that the two can move together; else its full path.
    fn locate(&self, file: &Path) -> PathBuf {
        // A device stays as it was named: on another day, `/dev/stdout` is not the file that it leads to now.
        if is_device(file) {
            return file.to_owned();
        }
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        file.strip_prefix(self.full_path()).map(Path::to_owned).unwrap_or(file)
    }

    fn replace(&self, name: &str, content: &[u8]) -> Result<()> {
        replace(&self.path.join(name), content)
    }
}

/// A name for a new run: the time, and the game.
pub fn stamp(game: &str) -> String {
    format!("{}-{game}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d-%H%M%S"))
}

fn fresh_folder(parent: &Path, game: &str) -> io::Result<PathBuf> {
    let name = stamp(game);
    let mut path = parent.join(&name);
    let mut copy = 1;
    loop {
        copy += 1;
        match fs::create_dir(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => path = parent.join(format!("{name}-{copy}")),
            made => return made.map(|()| path),
        }
    }
}
