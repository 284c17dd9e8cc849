//! Finds a game's lines in `games.csv` or the move log, which both have their games in order.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use salad_base::text::sha256;

/// How every line of a log begins. A line of `games.csv` begins with the same number, bare.
pub(crate) const LOG_LINE: &[u8] = b"{\"game\":";

/// A byte order mark. Some programs put one before a file that they save.
pub(super) const BOM: &[u8] = "\u{feff}".as_bytes();

const LONGEST_LINE: u64 = 16 << 20;

/// Reads a line with its end, if it has one. Returns whether there was any.
pub(super) fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    Ok(reader.take(LONGEST_LINE).read_until(b'\n', line)? > 0)
}

/// Takes off what another program's saving may have added.
pub(super) fn as_written(line: &mut Vec<u8>) {
    if line.starts_with(BOM) {
        line.drain(..BOM.len());
    }
    if line.ends_with(b"\r\n") {
        line.remove(line.len() - 2);
    }
}

/// The number of the game that a line belongs to.
pub(super) fn game_of(line: &[u8]) -> Option<u64> {
    let line = line.strip_prefix(BOM).unwrap_or(line);
    let digits = line.strip_prefix(LOG_LINE).unwrap_or(line).split(|&byte| byte == b',').next()?;
    str::from_utf8(digits).ok()?.trim_matches('"').parse().ok()
}

/// Whether a file holds these bytes and perhaps more, or only the start of them.
pub(crate) fn begins_like(path: &Path, bytes: &[u8]) -> bool {
    let mut start = Vec::new();
    let mut read = || File::open(path)?.take((BOM.len() + bytes.len()) as u64).read_to_end(&mut start);
    path.is_file() && read().is_ok() && start.strip_prefix(BOM).unwrap_or(&start).iter().zip(bytes).all(|(a, b)| a == b)
}

/// The hash of a plain file's first line.
pub(crate) fn first_line(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut line = Vec::new();
    read_line(&mut BufReader::new(file), &mut line).ok()?;
    as_written(&mut line);
    Some(sha256(&line))
}

/// The lines of one game, in a plain file whose first game's line begins at `start`.
pub(crate) fn lines_of_game(path: &Path, start: u64, game: u64) -> io::Result<Vec<u8>> {
    let (from, _) = lines_before(path, start, game)?;
    let (to, _) = lines_before(path, start, game.saturating_add(1))?;
    let mut file = File::open(path)?;
    let mut lines = Vec::new();
    file.seek(SeekFrom::Start(from))?;
    file.take(to.saturating_sub(from).min(LONGEST_LINE)).read_to_end(&mut lines)?;
    as_written(&mut lines);
    Ok(lines)
}

/// Finds where the whole lines of the games before `game` end, by bisection from the line that begins at `start`.
/// Returns that place, and the game of the last of those lines.
pub(crate) fn lines_before(path: &Path, start: u64, game: u64) -> io::Result<(u64, Option<u64>)> {
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut file = BufReader::new(File::open(path)?);
    let mut line = Vec::new();
    // The first line that begins at or after a place: its end, and its game.
    let mut line_from = |place: u64| -> io::Result<Option<(u64, u64)>> {
        file.seek(SeekFrom::Start(place - u64::from(place > start)))?;
        if place > start {
            file.skip_until(b'\n')?;
        }
        read_line(&mut file, &mut line)?;
        let end = file.stream_position()?;
        Ok(game_of(&line).filter(|&number| number < game && line.ends_with(b"\n")).map(|number| (end, number)))
    };
    let mut low = start;
    let mut high = about.len();
    let mut last = None;
    while low < high {
        let middle = low.midpoint(high);
        match line_from(middle)? {
            Some((end, number)) => {
                low = end;
                last = Some(number);
            }
            None => high = middle,
        }
    }
    Ok((low, last))
}
