//! A run's folder, and the one way in which every command creates it and opens it again.
//!
//! A folder is a run once it has `run.toml`, so that file is written last. Until then, a mark in the lock file says
//! that the folder is being set up, so that the next attempt may clear what a killed one left.

use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use salad_base::files::{free_name, is_device, replace, sync_folder_of};
use salad_base::{DECK, Error, ErrorKind, OPTIONS, Result, Subject, require};
use salad_stats::summary::Summary;
use toml::Table;

use super::checkpoint::Checkpoint;
use super::lock::Lock;
use super::options::{check_same, saved_options};
use super::{CHECKPOINT, FIGURES, GAMES, InputFile, REPORT, SUMMARY, figures_csv, is_unfinished, lines, stamp};
use crate::config::Out;

/// The names that any run may write.
const FILES: [&str; 7] = [OPTIONS, GAMES, SUMMARY, FIGURES, CHECKPOINT, DECK, REPORT];

/// What a new run's folder begins with.
pub struct NewRun<'a> {
    /// The content of `run.toml`.
    pub options: &'a Table,
    pub inputs: &'a [InputFile],
    /// The files that this kind of run will write later, beside the usual ones. None of them may be there yet.
    pub outputs: &'a [&'a str],
}

#[derive(Debug)]
pub struct Folder {
    pub path: PathBuf,
    /// `None` for a folder that is only read.
    lock: Option<Lock>,
}

impl Folder {
    /// Makes a new run's folder, and locks it. `fill` writes whatever else must be there before it counts as a run.
    /// Nothing that is there already is overwritten, and a failure leaves nothing behind.
    pub fn create(out: &Out, run: &NewRun<'_>, fill: &mut dyn FnMut(&Self) -> Result<()>) -> Result<Self> {
        let inputs: Vec<&str> = run.inputs.iter().map(|(name, _)| name.as_str()).collect();
        // On the disks of Windows and macOS, one such copy would replace the other.
        if let Some(name) = inputs.iter().unique().duplicates_by(|name| name.to_lowercase()).next() {
            return Err(Error::bad_input(format!("two files differ only in the letter case of {name}; rename one")));
        }
        let (Out::At(place) | Out::Under(place)) = out;
        let existed = matches!(out, Out::At(path) if path.exists());
        let refuse = |cause: io::Error| {
            Error::invalid(cause).within(format!("cannot keep a run in {}", place.display())).about(Subject::File)
        };
        fs::create_dir_all(place).map_err(refuse)?;
        let game = run.options.get("game").and_then(toml::Value::as_str).unwrap_or_default();
        let path = match out {
            Out::At(path) => path.clone(),
            Out::Under(parent) => fresh_folder(parent, game).map_err(refuse)?,
        };
        sync_folder_of(&path).map_err(refuse)?;
        let mut folder = Self::locked(&path).map_err(|error| error.with_kind(ErrorKind::BadInput))?;
        check_unused(&path, &[&inputs, run.outputs].concat())?;

        let set_up = folder.mark_start().and_then(|()| fill(&folder));
        let Err(error) = set_up.and_then(|()| folder.save_options(run.options, run.inputs)) else { return Ok(folder) };
        // The first error is the one to report, so the clearing up may fail in silence.
        let _ = folder.remove(&[&FILES, &inputs[..]].concat()).and_then(|()| folder.go_on());
        drop(folder);
        if !existed {
            let _ = fs::remove_dir(path);
        }
        Err(error)
    }

    /// Locks a stored run's folder, to go on with the run under the options that it has `now`. Refuses if any of them
    /// is not what the run began with, except the keys that `may_change`. Returns the stored options too.
    ///
    /// The folder stays as it was until [`go_on`](Self::go_on), so that the caller can make checks of its own.
    pub fn reopen(path: &Path, now: &Table, may_change: &[&str]) -> Result<(Self, Table)> {
        // A folder that is no run gets no lock file.
        saved_options(path)?;
        let folder = Self::locked(path)?;
        // The options are read again under the lock, since another process may just have extended the run.
        let saved = saved_options(path)?;
        check_same(&saved, now, may_change)?;
        Ok((folder, saved))
    }

    /// Takes a folder for this process alone.
    pub fn locked(path: &Path) -> Result<Self> {
        Ok(Self { lock: Some(Lock::take(path)?), path: path.to_owned() })
    }

    /// A folder to read only, which another process may be writing to.
    pub(crate) fn unlocked(path: &Path) -> Self {
        Self { path: path.to_owned(), lock: None }
    }

    /// Clears what a killed start left, and marks the folder as being set up.
    fn mark_start(&mut self) -> Result<()> {
        if is_unfinished(&self.path) {
            self.remove(&FILES)?;
        }
        self.lock.as_mut().map_or(Ok(()), Lock::mark_start)
    }

    /// Says that every check has passed, and that the folder is about to change.
    pub fn go_on(&mut self) -> Result<()> {
        self.lock.as_mut().map_or(Ok(()), Lock::clear_start)
    }

    /// Whether `file` is one that the run itself writes. Letter case is ignored, as it is by the disks of Windows and
    /// macOS.
    pub(crate) fn owns(&self, file: &Path) -> bool {
        let here = || Some(Path::new(".").join(file).parent()?.canonicalize().ok()? == self.path.canonicalize().ok()?);
        FILES.iter().any(|name| file.file_name().is_some_and(|given| given.eq_ignore_ascii_case(name)))
            && here() == Some(true)
    }

    /// Writes the `inputs`, and then the options that name them.
    pub fn save_options(&mut self, options: &Table, inputs: &[InputFile]) -> Result<()> {
        for (name, content) in inputs {
            let path = self.path.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|cause| Error::cannot_write(&path, cause))?;
            replace(&path, content)?;
        }
        self.replace(OPTIONS, options.to_string().as_bytes())?;
        self.go_on()
    }

    pub(crate) fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let path = self.path.join(CHECKPOINT);
        let read =
            || Checkpoint::from_text(&String::from_utf8_lossy(&salad_base::files::read(&path, "checkpoint", 1 << 31)?));
        path.exists().then(read).transpose().map_err(|error| error.within(CHECKPOINT))
    }

    pub(crate) fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<()> {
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

    /// Removes only the summary and the report, for a job that keeps its other results until it has new ones.
    pub fn drop_summary(&self) -> Result<()> {
        self.remove(&[SUMMARY, REPORT])
    }

    fn remove(&self, names: &[&str]) -> Result<()> {
        let mut paths = names.iter().map(|name| self.path.join(name)).filter(|path| path.exists());
        paths.try_for_each(|path| fs::remove_file(&path).map_err(|cause| Error::cannot_write(&path, cause)))
    }

    /// Renames a file that would otherwise be lost, by adding a `word` such as "old" to its name. Returns its new path.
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

    /// Saves a complete run's results, after a checkpoint that has the hash of `figures.csv`.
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

/// Refuses a folder that holds any file that a run writes, or any of the `others`.
pub(super) fn check_unused(folder: &Path, others: &[&str]) -> Result<()> {
    require!(folder.is_dir() || !folder.exists(), "cannot keep a run in {}: it is not a folder", folder.display());
    if is_unfinished(folder) {
        return Ok(());
    }
    let mut names = FILES.into_iter().chain(others.iter().copied());
    let Some(name) = names.find(|name| folder.join(name).symlink_metadata().is_ok()) else { return Ok(()) };
    Err(Error::bad_input(format!(
        "{} already holds {name}, and a run is never overwritten; choose another --out{}",
        folder.display(),
        if name == OPTIONS { ", or go on with it by `salad resume`" } else { "" }
    )))
}

/// Makes a folder named by the time and the game, with a number after that name if it is taken.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_that_some_disks_would_take_for_one_file_are_refused() {
        let parent = tempfile::tempdir().unwrap();
        let path = parent.path().join("run");
        let inputs = ["decks/Foods.csv", "decks/foods.csv"].map(|name| (name.to_owned(), Vec::new()));
        let run = NewRun { options: &Table::new(), inputs: &inputs, outputs: &[] };
        let refusal = Folder::create(&Out::At(path.clone()), &run, &mut |_| Ok(())).unwrap_err();
        assert!(refusal.to_string().contains("letter case of decks/foods.csv") && !path.exists());
    }
}
