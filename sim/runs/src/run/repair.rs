//! Brings `games.csv` or the move log back to the content that the run's checkpoint records for it.
//!
//! A file may have extra lines, which are cut off, or may have lost its end, whose games are played again. Every check
//! comes first, and touches none of the run's files. A *unit* is one deal in one of the run's settings.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use salad_base::files::{folder_of, free_name, replace_from};
use salad_base::text::shell_line;
use salad_base::{Error, Result};

use super::{Progress, Watch, resume_command};
use crate::executor::cells::Cells;
use crate::executor::pool;
use crate::plan::Outline;
use crate::store::checkpoint::Checkpoint;
use crate::store::inspect::{ExpectedLines, Inspection, MeasuringReader, Tail, Whole};
use crate::store::lines::{begins_like, lines_before};
use crate::store::stream::{Content, Stream};

/// A file that has passed its checks, and what it needs.
pub(super) struct Repair<'a> {
    path: PathBuf,
    expected: ExpectedLines<'a>,
    need: Need,
}

enum Need {
    /// The file must lose any extra lines, and get salad's own form back if another program has saved it.
    Trim(Whole),
    /// The file must get its end back, which is what is left to read of the scratch file `rest`.
    Extend { kept: Content, rest: File },
}

pub(super) struct Inspector<'a, 'b> {
    pub(super) outline: &'a Outline,
    pub(super) cells: &'a dyn Cells,
    /// The units that the checkpoint counts as played.
    pub(super) units: Range<u64>,
    /// Whether the run's log names each hand's declarer, trumps and starting rank.
    pub(super) logs_declarations: bool,
    /// Follows the playing of lost games.
    pub(super) watch: &'a mut Watch<'b>,
}

impl Inspector<'_, '_> {
    /// What the file needs, or `None` if somebody has changed it.
    pub(super) fn inspect<'a>(&mut self, path: &Path, expected: ExpectedLines<'a>) -> Result<Option<Repair<'a>>> {
        let need = match expected.inspect(path)? {
            Inspection::Whole(whole) if whole.tail != Tail::Foreign => Some(Need::Trim(whole)),
            Inspection::Short if !path.exists() || begins_like(path, expected.header.unwrap_or_default()) => {
                self.regain(path, &expected)?
            }
            _ => None,
        };
        Ok(need.map(|need| Repair { path: path.to_owned(), expected, need }))
    }

    /// Plays the games that a file has lost, and checks that the two parts make the whole.
    fn regain(&mut self, path: &Path, expected: &ExpectedLines<'_>) -> Result<Option<Need>> {
        let unreadable = |cause| Error::cannot_read(path, cause);
        let header = expected.header.unwrap_or_default();
        let before = |game: u64| match path.exists() {
            true => lines_before(path, header.len() as u64, game).map_err(unreadable),
            false => Ok((0, None)),
        };
        // The unit of the last whole line may itself have lost lines, so it is the first to be played again.
        let (_, last) = before(expected.games.end)?;
        let first = last.map_or(self.units.start, |last| self.cells.unit_of(last, self.units.clone()));
        let (end, earlier) = before(self.cells.games_before(first))?;
        let start = if earlier.is_some() { end } else { 0 };

        let mut scratch = Stream::scratch(folder_of(path))?;
        scratch.append(if start == 0 { header } else { &[] })?;
        let mut again = self.play(first..self.units.end, scratch, expected.header.is_some())?;
        let mut check = || {
            let file: Box<dyn Read> = if path.exists() { Box::new(File::open(path)?) } else { Box::new(io::empty()) };
            let length = path.metadata().map_or(0, |found| found.len());
            let known = length.saturating_sub(start);
            again.seek(io::SeekFrom::Start(known))?;
            let mut file = MeasuringReader::new(file);
            let whole = expected.check(&mut file.by_ref().chain(&mut again))?;
            again.seek(io::SeekFrom::Start(known))?;
            Ok(whole.map(|_| file.content))
        };
        Ok(check().map_err(unreadable)?.map(|kept| Need::Extend { kept, rest: again }))
    }

    /// Plays units into a scratch file, as rows of `games.csv` or else as lines of a log.
    fn play(&mut self, units: Range<u64>, scratch: Stream, rows: bool) -> Result<File> {
        let cells = self.cells;
        let total = cells.games_before(units.end) - cells.games_before(units.start);
        let mut writer = cells.scratch_writer();
        writer.reached.logs_declarations = self.logs_declarations;
        *(if rows { &mut writer.games } else { &mut writer.log }) = Some(scratch);
        if total > 0 && (self.watch)(Progress { games: 0, total }) == ControlFlow::Continue(()) {
            let mut watch = |reached: Checkpoint| Ok((self.watch)(Progress { games: reached.games(), total }));
            pool::play(cells, units, &self.outline.options, false, &mut writer, &mut watch)?;
        }
        let scratch = writer.games.or(writer.log).filter(|_| writer.reached.games() == total);
        let stopped = || Error::failure("it was stopped while lost games were played again, and is as it was");
        Ok(scratch.ok_or_else(stopped)?.file)
    }
}

impl Repair<'_> {
    /// The last game in the lines that the repair would cut off.
    pub(super) fn cuts_to(&self) -> Option<u64> {
        match self.need {
            Need::Trim(Whole { tail: Tail::Games(last), .. }) => Some(last),
            _ => None,
        }
    }

    /// Changes the file, and opens it for more.
    pub(super) fn apply(self, notices: &mut Vec<String>) -> Result<Stream> {
        let Self { path, expected, need } = self;
        match need {
            Need::Trim(Whole { content, resaved, .. }) => {
                if resaved {
                    let restored = expected.open(&path, true).map_err(|cause| Error::cannot_read(&path, cause))?;
                    replace_from(&path, &mut restored.take(content.bytes))?;
                    notices.push(format!(
                        "{} was saved again with the same content, and is put back in salad's form",
                        path.display()
                    ));
                }
                Stream::open(path, content)
            }
            Need::Extend { kept, rest } => {
                let mut stream = Stream::open(path.clone(), kept)?;
                stream.copy(&path, rest).map(|()| stream)
            }
        }
    }
}

/// The refusal of a file that has been changed, with the commands that keep the user's version and go on.
pub(super) fn changed(run: &Path, file: &Path, has_programs: bool) -> Error {
    let [from, to] = [file, &free_name(file, "edited")].map(|path| path.display().to_string());
    let resume = resume_command(run, has_programs);
    let mut message = format!(
        "{from} is not as the run wrote it, and nothing has been changed. To keep your version, and let the run play \
         its own again:\n  {}\n  {resume}",
        shell_line(&[if cfg!(windows) { "move" } else { "mv" }, &from, &to])
    );
    if !file.exists() {
        message = format!("{from} is missing, and its games came out differently when they were played again");
    }
    if has_programs || !file.exists() {
        message +=
            "\nIf a bot does not repeat its moves, delete the run's checkpoint.json too, and all is played again";
    }
    Error::bad_input(message)
}
