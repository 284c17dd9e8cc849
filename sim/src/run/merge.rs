//! Joining shards into the run that one machine would have played.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use toml::Table;

use super::Run;
use super::cells::plan_any;
use crate::base::text::shell_line;
use crate::base::{Error, Result, Subject, require};
use crate::config::Config;
use crate::config::shard::Shard;
use crate::plan::Outline;
use crate::plan::resolved::first_difference;
use crate::store::checkpoint::{Checkpoint, essentials, fingerprint};
use crate::store::stream::{Stream, first_line};
use crate::store::writer::RunWriter;
use crate::store::{self, Folder, GAMES};

/// A shard's folder, which nothing was writing to when it was opened.
struct Part {
    folder: Folder,
    options: Table,
    shard: Shard,
}

impl Run {
    /// Joins the finished shards of one run, given in any order. The run comes back with no games left, and
    /// [`play`](Self::play) gives its summary.
    ///
    /// `config` is [`Config::of_run`] of any of them, with the new run's [`out`](Config::out) and [`log`](Config::log).
    pub fn merge<P: AsRef<Path>>(shards: &[P], config: Config) -> Result<Self, Error> {
        Self::join(&shards.iter().map(AsRef::as_ref).collect_vec(), config).map_err(|error| error.about(Subject::Run))
    }

    fn join(shards: &[&Path], config: Config) -> Result<Self> {
        let parts = parts(shards)?;
        // No agent moves, and the games keep the versions that played them.
        let config = Config { shard: None, saved_versions: None, played: true, ..config.allow_exec() };
        let (outline, cells) = plan_any(&config)?;
        let mut options = parts[0].options.clone();
        options.remove("shard");
        let mut planned = essentials(&options);
        planned.remove("versions");
        if let Some(key) = first_difference(&planned, &outline.options.to_table()) {
            return Err(Error::bad_input(format!("`{key}` is not what the shards were played with")));
        }

        let header = cells.header();
        let mut reached = Checkpoint::new(fingerprint(&options, &outline.decks), outline.deals.end, cells.no_totals());
        let mut files = [Vec::new(), Vec::new()];
        for part in &parts {
            let mut checkpoint = part.finished(&outline)?;
            cells.align(&mut checkpoint.totals);
            reached.totals.iter_mut().zip(&checkpoint.totals).for_each(|(totals, more)| totals.absorb(more));
            if let Some(bytes) = checkpoint.games_csv_bytes {
                files[0]
                    .push((part.whole(part.folder.path.join(GAMES), bytes)?, (header.len() as u64).min(bytes)..bytes));
            }
            if config.log.is_some() {
                let log =
                    checkpoint.log.ok_or_else(|| Error::bad_input(format!("{} kept no log to merge", part.name())))?;
                let path = part.whole(part.folder.path.join(log.path), log.bytes)?;
                let own = log.first_line.is_none_or(|known| first_line(&path) == Some(known));
                require!(own, "{} is not the log that {} wrote", path.display(), part.name());
                files[1].push((path, 0..log.bytes));
            }
        }

        let (folder, log) = Self::claim(&config, &outline)?;
        let games =
            folder.as_ref().filter(|_| !outline.options.no_csv).map(|folder| Stream::open(folder.path.join(GAMES)));
        let mut writer = RunWriter { reached, games: games.transpose()?, log, duel: None };
        let mut copied = writer.games.iter_mut().try_for_each(|games| games.append(&header));
        for (stream, files) in [&mut writer.games, &mut writer.log].into_iter().zip(files) {
            let Some(stream) = stream else { continue };
            copied = copied.and_then(|()| files.into_iter().try_for_each(|(path, bytes)| stream.copy(&path, bytes)));
        }
        if let Err(error) = copied {
            // The shards still have every game, and half a run would only stand in the way of another try.
            writer.games.iter().for_each(|games| drop(std::fs::remove_file(&games.path)));
            writer.log.iter_mut().for_each(|log| drop(log.cut(0)));
            return Err(error);
        }
        writer.handles().iter().for_each(|file| drop(file.sync_data()));
        folder.as_ref().map(|folder| folder.begin(&writer, &options, &outline.decks)).transpose()?;
        Ok(Self::ready(outline, cells, folder, writer))
    }
}

/// The shards in order, once they are known to be of one run, and all of it.
fn parts(folders: &[&Path]) -> Result<Vec<Part>> {
    let mut parts: Vec<Part> = Vec::new();
    for &path in folders {
        let options = store::saved_options(path)?;
        let shard = options.get("shard").and_then(|shard| shard.as_str()?.parse().ok());
        let shard: Shard = shard.ok_or_else(|| {
            Error::bad_input(format!("{} is not a shard: it was played without --shard", path.display()))
        })?;
        if let Some(first) = parts.first() {
            let [own, theirs] = [&options, &first.options].map(|options| {
                let mut options = essentials(options);
                options.remove("shard");
                options
            });
            let key = first_difference(&own, &theirs).or_else(|| first_difference(&theirs, &own));
            if let Some(key) = key.or((shard.parts != first.shard.parts).then(|| "shard".to_owned())) {
                return Err(Error::bad_input(format!(
                    "{} and {} are not shards of one run: `{key}` differs",
                    first.name(),
                    path.display()
                )));
            }
        }
        if let Some(twin) = parts.iter().find(|part| part.shard == shard) {
            return Err(Error::bad_input(format!(
                "shard {shard} is given twice: {} and {}",
                twin.name(),
                path.display()
            )));
        }
        // The lock is not kept, since a process may hold fewer open files than a run has shards.
        Folder::open(path.to_owned())?;
        parts.push(Part { folder: Folder::unlocked(path), options, shard });
    }
    parts.sort_by_key(|part| part.shard.part);
    let all = parts.first().ok_or_else(|| Error::bad_input("there are no shards to merge"))?.shard.parts;
    let missing = (1..=all).filter(|part| parts.binary_search_by_key(part, |given| given.shard.part).is_err());
    let count = all - parts.len() as u64;
    let named = missing.take(10).map(|part| format!("{part}/{all}")).join(", ");
    require!(count == 0, "missing {count} of {all} shards: {named}{}", if count > 10 { " and more" } else { "" });
    Ok(parts)
}

impl Part {
    fn name(&self) -> String {
        self.folder.path.display().to_string()
    }

    fn finished(&self, whole: &Outline) -> Result<Checkpoint> {
        let checkpoint = self.folder.checkpoint().map_err(|error| error.within(self.name()))?;
        let checkpoint = checkpoint.filter(|checkpoint| checkpoint.next_deal == self.shard.of(whole.deals.end).end);
        let checkpoint = checkpoint.ok_or_else(|| self.unfinished("has not finished"))?;
        require!(
            checkpoint.options == fingerprint(&self.options, &whole.decks),
            "{} was played with another deck or other options than the rest",
            self.name()
        );
        Ok(checkpoint)
    }

    fn whole(&self, file: PathBuf, bytes: u64) -> Result<PathBuf> {
        match file.metadata() {
            Ok(found) if found.len() >= bytes => Ok(file),
            _ => Err(self.unfinished(&format!("has lost part of {}", file.display()))),
        }
    }

    fn unfinished(&self, fault: &str) -> Error {
        let name = self.name();
        let shard = self.shard;
        Error::bad_input(format!(
            "{name} (shard {shard}) {fault}; first run {}",
            shell_line(&["salad", "resume", &name])
        ))
    }
}
