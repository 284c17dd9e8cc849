//! A run's folder: its options, its games, its checkpoint and its summary.

pub(crate) mod checkpoint;
mod figures_csv;
pub(crate) mod games;
pub(crate) mod stream;
pub(crate) mod writer;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use salad_engine::food::Deck;

use self::checkpoint::Checkpoint;
use self::writer::RunWriter;
use crate::base::files::{is_device, replace};
use crate::base::{DECK, Error, FORMAT, Result, Subject, check_format, require};
use crate::config::Out;
use crate::executor::pool::Sink;
use crate::stats::summary::Summary;

pub(crate) const OPTIONS: &str = "run.toml";
pub(crate) const GAMES: &str = "games.csv";
pub(crate) const SUMMARY: &str = "summary.json";
const FIGURES: &str = "figures.csv";
const CHECKPOINT: &str = "checkpoint.json";
pub(crate) const REPORT: &str = "report.html";
const FILES: [&str; 7] = [OPTIONS, GAMES, SUMMARY, FIGURES, CHECKPOINT, DECK, REPORT];

/// The `run.toml` of a folder, once its format is known to be one that this version reads.
pub(crate) fn saved_options(folder: &Path) -> Result<toml::Table> {
    let path = folder.join(OPTIONS);
    require!(path.is_file(), "{} is not a run's folder: it has no {OPTIONS}", folder.display());
    let text = String::from_utf8_lossy(&crate::base::files::read(&path, "options", 1 << 24)?).into_owned();
    let options: toml::Table =
        text.trim_start_matches('\u{feff}').parse().map_err(|cause| Error::invalid(cause).within(path.display()))?;
    let Some(format) = options.get("format").and_then(toml::Value::as_integer) else {
        let path = path.display();
        return Err(Error::bad_input(format!("{path} has no format version, so it is a config and not a run's own")));
    };
    check_format(format, FORMAT).map_err(|error| error.within(folder.display()))?;
    Ok(options)
}

/// Refuses a folder and a log that a new run would refuse, for a caller that would learn of it only much later.
pub fn check_free(folder: Option<&Path>, log: Option<&Path>) -> Result<()> {
    folder.map_or(Ok(()), |folder| check_unused(folder, &[])).and(log.map_or(Ok(()), stream::check_new_log))
}

fn check_unused(folder: &Path, decks: &[(String, Deck)]) -> Result<()> {
    require!(folder.is_dir() || !folder.exists(), "cannot keep a run in {}: it is not a folder", folder.display());
    let mut names = FILES.into_iter().chain(decks.iter().map(|(name, _)| name.as_str()));
    let Some(name) = names.find(|name| folder.join(name).symlink_metadata().is_ok()) else { return Ok(()) };
    Err(Error::bad_input(format!(
        "{} already holds {name}, and a run is never overwritten; choose another --out{}",
        folder.display(),
        if name == OPTIONS { ", or go on with it by `salad resume`" } else { "" }
    )))
}

#[derive(Debug)]
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// Holds the lock, which the system lets go however the process ends.
    _lock: Option<File>,
}

impl Folder {
    /// Claims a folder for a new run. Nothing that is there already is ever overwritten.
    pub(crate) fn create(out: &Out, game: &str, decks: &[(String, Deck)]) -> Result<Self> {
        let (Out::At(place) | Out::Under(place)) = out;
        let refuse = |cause: io::Error| {
            Error::invalid(cause).within(format!("cannot keep a run in {}", place.display())).about(Subject::File)
        };
        fs::create_dir_all(place).map_err(refuse)?;
        let path = match out {
            Out::At(path) => path.clone(),
            Out::Under(parent) => fresh_folder(parent, game).map_err(refuse)?,
        };
        let folder = Self::open(path)?;
        check_unused(&folder.path, decks)?;
        Ok(folder)
    }

    /// Takes a run's folder for this process alone. Where the file system has no locks, it goes without.
    pub(crate) fn open(path: PathBuf) -> Result<Self> {
        let lock = File::open(&path).ok();
        let taken = lock.as_ref().is_some_and(|lock| matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)));
        require!(!taken, "another salad is writing to {}; let it finish, or stop it", path.display());
        Ok(Self { path, _lock: lock })
    }

    /// A folder to read only, which another process may be writing to.
    pub(crate) fn unlocked(path: &Path) -> Self {
        Self { path: path.to_owned(), _lock: None }
    }

    /// Whether `file` is one that the run itself writes.
    pub(crate) fn owns(&self, file: &Path) -> bool {
        let here = || Some(Path::new(".").join(file).parent()?.canonicalize().ok()? == self.path.canonicalize().ok()?);
        FILES.iter().any(|name| file.file_name().is_some_and(|given| given == *name)) && here() == Some(true)
    }

    /// Writes the decks, and then the options that name them.
    pub(crate) fn save_options(&self, options: &toml::Table, decks: &[(String, Deck)]) -> Result<()> {
        for (name, deck) in decks {
            let path = self.path.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| Error::cannot_write(&path, cause))?;
            replace(&path, &crate::decks::to_csv(deck))?;
        }
        self.replace(OPTIONS, options.to_string().as_bytes())
    }

    /// The options come last, so that any folder that has them can be resumed.
    pub(crate) fn begin(&self, writer: &RunWriter, options: &toml::Table, decks: &[(String, Deck)]) -> Result<()> {
        self.save_checkpoint(&writer.snapshot())?;
        self.save_options(options, decks)
    }

    pub(crate) fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let path = self.path.join(CHECKPOINT);
        let read = || {
            Checkpoint::from_text(&String::from_utf8_lossy(&crate::base::files::read(&path, "checkpoint", 1 << 31)?))
        };
        path.exists().then(read).transpose().map_err(|error| error.within(CHECKPOINT))
    }

    pub(crate) fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<()> {
        let mut checkpoint = checkpoint.clone();
        if let Some(log) = &mut checkpoint.log {
            log.first_line = stream::first_line(Path::new(&log.path)).filter(|_| log.bytes > 0);
            log.path = self.locate(Path::new(&log.path)).display().to_string();
        }
        self.replace(CHECKPOINT, checkpoint.into_text()?.as_bytes())
    }

    /// Removes what would be out of date once the run has grown.
    pub(crate) fn drop_results(&self) -> Result<()> {
        let stale = [SUMMARY, FIGURES, REPORT].map(|name| self.path.join(name));
        stale
            .iter()
            .filter(|path| path.exists())
            .try_for_each(|path| fs::remove_file(path).map_err(|cause| Error::cannot_write(path, cause)))
    }

    pub(crate) fn save_summary(&self, summary: &Summary) -> Result<()> {
        self.replace(FIGURES, &figures_csv::to_csv(summary))?;
        self.replace(SUMMARY, summary.to_json().as_bytes())
    }

    /// A file's path from the folder if it lies inside, so that the two can move together; else its full path.
    fn locate(&self, file: &Path) -> PathBuf {
        let full = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // A device stays as it was named: on another day, `/dev/stdout` is not the file that it leads to now.
        if is_device(file) {
            return file.to_owned();
        }
        let file = full(file);
        file.strip_prefix(full(&self.path)).map(Path::to_owned).unwrap_or(file)
    }

    fn replace(&self, name: &str, content: &[u8]) -> Result<()> {
        replace(&self.path.join(name), content)
    }
}

/// A name for a new run: the time, and the game.
pub(crate) fn stamp(game: &str) -> String {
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
