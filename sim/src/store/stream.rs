//! A file of lines that only grows: `games.csv`, or the move log.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::base::{Error, ErrorKind, Result, require};

/// How every line of a log begins. A line of `games.csv` begins with the same number, bare.
pub(crate) const LOG_LINE: &[u8] = b"{\"game\":";

const LONGEST_LINE: u64 = 1 << 20;

/// Whether a file holds these bytes and perhaps more, or only the start of them.
pub(crate) fn begins_like(path: &Path, bytes: &[u8]) -> bool {
    let mut start = Vec::new();
    let mut read = || File::open(path)?.take(bytes.len() as u64).read_to_end(&mut start);
    path.is_file() && read().is_ok() && bytes.starts_with(&start)
}

/// The hash of a plain file's first line.
pub(crate) fn first_line(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut line = Vec::new();
    BufReader::new(file).take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    Some(crate::base::text::sha256(&line))
}

pub(super) fn check_new_log(path: &Path) -> Result<()> {
    let taken = path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
    require!(!taken, "{} already exists, and a log is never overwritten; choose another --log", path.display());
    Ok(())
}

/// The lines of one game, in a plain file whose first game's line begins at `start`.
pub(crate) fn lines_of_game(path: &Path, start: u64, game: u64) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let file = File::open(path)?;
    let mut stream = Stream { length: file.metadata()?.len(), file, path: path.to_owned() };
    let from = stream.lines_before(start, game)?.0;
    let to = stream.lines_before(start, game + 1)?.0;
    let mut lines = Vec::new();
    stream.file.seek(SeekFrom::Start(from))?;
    stream.file.take(to.saturating_sub(from).min(LONGEST_LINE)).read_to_end(&mut lines)?;
    Ok(lines)
}

#[derive(Debug)]
pub(crate) struct Stream {
    pub(super) file: File,
    pub(crate) path: PathBuf,
    /// The bytes that count. Any beyond them are of a write that has not been confirmed.
    pub(crate) length: u64,
}

impl Stream {
    /// Opens the file at its end, and makes it if need be.
    pub(crate) fn open(path: PathBuf) -> Result<Self> {
        let file =
            File::options().create(true).append(true).open(&path).map_err(|cause| Error::cannot_write(&path, cause))?;
        let length = file.metadata().ok().filter(|found| found.is_file()).map_or(0, |found| found.len());
        Ok(Self { file, path, length })
    }

    /// Opens a new move log. An empty file or a device will do, but nothing is written over.
    pub(crate) fn new_log(path: &Path) -> Result<Self> {
        check_new_log(path)?;
        let folder =
            path.parent().map(std::fs::create_dir_all).transpose().map_err(|cause| Error::cannot_write(path, cause));
        folder.and_then(|_| Self::open(path.to_owned())).map_err(|error| error.with_kind(ErrorKind::BadInput))
    }

    /// Writes bytes that do not count until `length` says so.
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::cannot_write(&self.path, cause))
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.length += bytes.len() as u64;
        Ok(())
    }

    /// Appends part of another file.
    pub(crate) fn copy(&mut self, from: &Path, bytes: std::ops::Range<u64>) -> Result<()> {
        let mut copy = || {
            let mut file = File::open(from)?;
            file.seek(SeekFrom::Start(bytes.start))?;
            io::copy(&mut BufReader::with_capacity(1 << 20, file).take(bytes.end - bytes.start), &mut self.file)
        };
        self.length += copy().map_err(|cause| Error::cannot_write(&self.path, cause))?;
        Ok(())
    }

    pub(crate) fn cut(&mut self, length: u64) -> Result<()> {
        self.length = length;
        self.file.set_len(length).map_err(|cause| Error::cannot_write(&self.path, cause))
    }

    /// Whether a line ends just before this place, or it is the very start.
    pub(crate) fn has_line_ending_at(&self, place: u64) -> bool {
        let last = || {
            let mut file = File::open(&self.path)?;
            let mut byte = [0];
            file.seek(SeekFrom::Start(place - 1)).and_then(|_| file.read_exact(&mut byte)).map(|()| byte)
        };
        place == 0 || last().is_ok_and(|byte| byte == *b"\n")
    }

    /// By bisection from `start`, where a line begins: the end of the lines that are whole and of games before
    /// `game`, and the game of the last of them.
    pub(crate) fn lines_before(&self, start: u64, game: u64) -> io::Result<(u64, Option<u64>)> {
        let mut file = BufReader::new(File::open(&self.path)?);
        // The first line that begins at or after a place: its end, and its game.
        let mut line_from = |place: u64| -> io::Result<Option<(u64, u64)>> {
            file.seek(SeekFrom::Start(place - u64::from(place > start)))?;
            if place > start {
                file.skip_until(b'\n')?;
            }
            let mut line = Vec::new();
            file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
            let digits = line.strip_prefix(LOG_LINE).unwrap_or(&line).split(|&byte| byte == b',').next();
            let number = digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok());
            let end = file.stream_position()?;
            Ok(number
                .filter(|&number| number < game && line.ends_with(b"\n") && end <= self.length)
                .map(|number| (end, number)))
        };
        let mut low = start;
        let mut high = self.length;
        let mut found = (start, None);
        while low < high {
            let middle = low.midpoint(high);
            match line_from(middle)? {
                Some((end, number)) => (low, found) = (end, (end, Some(number))),
                None => high = middle,
            }
        }
        Ok(found)
    }
}
