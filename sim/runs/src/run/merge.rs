//! Joins *shards*, the parts of a run that was split with `--shard`, into the run that one machine would have played.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use salad_base::{Error, Result, Subject, require};
use toml::Table;

use super::repair::changed;
use super::{Run, resume_command};
use crate::config::shard::Shard;
use crate::config::{Config, Out};
use crate::executor::cells::plan_any;
use crate::plan::Outline;
use crate::store::checkpoint::Checkpoint;
use crate::store::inspect::{ExpectedLines, Inspection, MeasuringReader, Whole};
use crate::store::lock::Lock;
use crate::store::stream::{Content, Stream};
use crate::store::{self, Folder, GAMES, changed_option, fingerprint};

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
        let mut config = config.allow_exec();
        config.run.shard = None;
        config.stored.is_played = true;
        let (mut outline, cells) = plan_any(&config)?;
        outline.options.go_on_from(&parts[0].options);
        let mut options = parts[0].options.clone();
        options.remove("shard");
        if let Some(key) = changed_option(&options, &outline.options.to_table(), &["versions"]) {
            return Err(Error::bad_input(format!("`{key}` is not what the shards were played with")));
        }

        let header = cells.header();
        let mut reached = Checkpoint::new(fingerprint(&options, &outline.decks), outline.deals.end, cells.no_totals());
        let mut games = Vec::new();
        let mut logs = Vec::new();
        for part in &parts {
            let mut checkpoint = part.finished(&outline)?;
            cells.align(&mut checkpoint.totals);
            reached.totals.iter_mut().zip(&checkpoint.totals).for_each(|(totals, more)| totals.absorb(more));
            reached.logs_declarations &= checkpoint.logs_declarations;
            let first_game = cells.games_before(cells.units(&part.shard.of(outline.deals.end)).start);
            if !outline.options.no_csv {
                games.push(part.check(GAMES, checkpoint.expected_games(first_game, &header), &config)?);
            }
            if config.run.log.is_some() {
                let no_log = || Error::bad_input(format!("{} kept no log to merge", part.name()));
                let mark = checkpoint.log.as_ref().ok_or_else(no_log)?;
                logs.push(part.check(&mark.path, checkpoint.expected_log(first_game, mark), &config)?);
            }
        }

        clear_unfinished_log(&config, &logs)?;
        Self::start(&config, outline, cells, &options, reached, &|writer| {
            copy(&games, &mut writer.games).and_then(|()| copy(&logs, &mut writer.log))
        })
    }
}

/// A shard's file that has all of its content.
struct ShardFile<'a> {
    path: PathBuf,
    expected: ExpectedLines<'a>,
    /// Whether another program has saved the file again, in a form of its own.
    resaved: bool,
}

impl ShardFile<'_> {
    /// The file's lines, without any header.
    fn open(&self) -> Result<impl Read> {
        let open = || {
            let mut reader = self.expected.open(&self.path, self.resaved)?.take(self.expected.bytes);
            reader.read_exact(&mut vec![0; self.expected.header.map_or(0, <[u8]>::len)])?;
            Ok(reader)
        };
        open().map_err(|cause| Error::cannot_read(&self.path, cause))
    }
}

/// Appends the shards' files to a stream of the new run, if the run has that stream.
fn copy(files: &[ShardFile<'_>], stream: &mut Option<Stream>) -> Result<()> {
    let Some(stream) = stream else { return Ok(()) };
    files.iter().try_for_each(|file| stream.copy(&file.path, file.open()?))
}

/// Empties the log that a killed merge into the same folder left, if it holds nothing but the start of the log that
/// this merge will write.
fn clear_unfinished_log(config: &Config, logs: &[ShardFile<'_>]) -> Result<()> {
    let Some(Out::At(folder)) = &config.run.out else { return Ok(()) };
    let Some(path) = config.run.log.as_ref().filter(|path| store::is_unfinished(folder) && path.is_file()) else {
        return Ok(());
    };
    Lock::check_free(folder)?;
    let unreadable = |cause| Error::cannot_read(path, cause);
    let measure = |reader: &mut dyn Read, bytes: u64| {
        let mut reader = MeasuringReader::new(reader.take(bytes));
        io::copy(&mut reader, &mut io::sink()).map(|_| reader.content).map_err(unreadable)
    };
    let mut left = File::open(path).map_err(unreadable)?;
    for log in logs {
        let theirs = measure(&mut left, log.expected.bytes)?;
        let is_a_shards = log.path.canonicalize().ok() == path.canonicalize().ok();
        if is_a_shards || theirs != measure(&mut log.open()?, theirs.bytes)? {
            return Ok(());
        }
    }
    if measure(&mut left, 1)?.bytes == 0 {
        Stream::open(path.clone(), Content::default())?;
    }
    Ok(())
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
            let differs = |own, theirs| changed_option(own, theirs, &["shard"]);
            let key = differs(&options, &first.options).or_else(|| differs(&first.options, &options));
            if let Some(key) = key.or((shard.parts != first.shard.parts).then(|| "shard".to_owned())) {
                let (first, this) = (first.name(), path.display());
                return Err(Error::bad_input(format!("{first} and {this} are not shards of one run: `{key}` differs")));
            }
        }
        if let Some(twin) = parts.iter().find(|part| part.shard == shard).map(Part::name) {
            return Err(Error::bad_input(format!("shard {shard} is given twice: {twin} and {}", path.display())));
        }
        // No lock is kept, since a process may hold fewer open files than a run has shards.
        Lock::check_free(path)?;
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

    /// The shard's checkpoint, if the shard has played all of its deals of the `whole` run.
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

    fn check<'a>(&self, file: &str, expected: ExpectedLines<'a>, config: &Config) -> Result<ShardFile<'a>> {
        let path = self.folder.path.join(file);
        match expected.inspect(&path)? {
            Inspection::Whole(Whole { resaved, .. }) => Ok(ShardFile { path, expected, resaved }),
            Inspection::Short => Err(self.unfinished(&format!("has lost part of {}", path.display()))),
            Inspection::Changed if Path::new(file).is_absolute() => Err(Error::bad_input(format!(
                "{} is not the log that {} wrote; merge without --log",
                path.display(),
                self.name()
            ))),
            Inspection::Changed => {
                Err(changed(&self.folder.path, &path, config.has_programs()).and("\nThen merge again"))
            }
        }
    }

    fn unfinished(&self, fault: &str) -> Error {
        let resume = resume_command(&self.folder.path, false);
        Error::bad_input(format!("{} (shard {}) {fault}; first run {resume}", self.name(), self.shard))
    }
}
