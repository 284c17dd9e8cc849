//! Compares `games.csv` or a move log with what the run's checkpoint records of it. Nothing here writes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use salad_base::{Error, Result};

use super::lines::{LOG_LINE, game_of, read_line};
use super::resaved;
use super::stream::Content;

/// The place of `score` among the columns of `games.csv`.
const SCORE_COLUMN: usize = 5;

/// What a file should hold.
pub struct ExpectedLines<'a> {
    /// The first line of `games.csv`. A log has no header.
    pub header: Option<&'a [u8]>,
    pub bytes: u64,
    /// A checkpoint of format 1 has no hash, so the file is then checked by the fields below.
    pub(crate) crc32: Option<u32>,
    pub games: Range<u64>,
    /// The number of rows in `games.csv`, and the sum of their scores.
    pub rows: u64,
    pub scores: i128,
}

pub enum Inspection {
    Whole(Whole),
    /// The file is shorter than it was, or is not there.
    Short,
    Changed,
}

/// A file that has all of its content.
#[derive(Clone, Copy)]
pub(crate) struct Whole {
    pub content: Content,
    /// Whether another program has saved it again.
    pub(crate) resaved: bool,
    pub tail: Tail,
}

/// What follows the content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tail {
    /// At most one line that was cut off in the middle.
    Nothing,
    /// Lines such as salad writes, up to this game.
    Games(u64),
    /// Something that salad did not write.
    Foreign,
}

/// Keeps the length and the hash of all that is read through it.
pub struct MeasuringReader<R> {
    reader: R,
    pub content: Content,
}

impl<R> MeasuringReader<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, content: Content::default() }
    }
}

impl<R: Read> Read for MeasuringReader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(out)?;
        self.content = self.content.and(&out[..length]);
        Ok(length)
    }
}

impl ExpectedLines<'_> {
    pub(crate) fn inspect(&self, path: &Path) -> Result<Inspection> {
        let inspect = || {
            let length = if path.exists() { path.metadata()?.len() } else { return Ok(Inspection::Short) };
            for resaved in [false, true].into_iter().filter(|&resaved| resaved || length >= self.bytes) {
                let mut reader = self.open(path, resaved)?;
                if let Some(content) = self.check(&mut reader.by_ref().take(self.bytes))? {
                    return Ok(Inspection::Whole(Whole { content, resaved, tail: self.tail(BufReader::new(reader))? }));
                }
            }
            Ok(if length < self.bytes { Inspection::Short } else { Inspection::Changed })
        };
        inspect().map_err(|cause| Error::cannot_read(path, cause))
    }

    /// Reads the file as salad wrote it, undoing what another program did if that has `resaved` it.
    pub fn open(&self, path: &Path, resaved: bool) -> io::Result<Box<dyn Read>> {
        let file = File::open(path)?;
        Ok(match self.header {
            _ if !resaved => Box::new(file),
            Some(_) => Box::new(resaved::games(file)),
            None => Box::new(resaved::log(file)),
        })
    }

    /// The length and the hash of what a reader has, if that is the expected content.
    pub fn check(&self, reader: &mut dyn Read) -> io::Result<Option<Content>> {
        let mut reader = BufReader::with_capacity(1 << 18, MeasuringReader::new(reader));
        let plausible = match (self.crc32, self.header) {
            (Some(_), _) => io::copy(&mut reader, &mut io::sink()).map(|_| true)?,
            (None, Some(header)) => self.has_its_rows(&mut reader, header)?,
            (None, None) => self.has_its_lines(&mut reader)?,
        };
        let content = reader.into_inner().content;
        let right = plausible && content.bytes == self.bytes && self.crc32.is_none_or(|crc32| crc32 == content.crc32);
        Ok(right.then_some(content))
    }

    /// With no hash to go by, checks the header, every game in order, the count of rows and the sum of the scores.
    fn has_its_rows(&self, reader: &mut impl BufRead, header: &[u8]) -> io::Result<bool> {
        let mut line = Vec::new();
        if !read_line(reader, &mut line)? || line != header {
            return Ok(false);
        }
        let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(reader);
        let mut row = csv::ByteRecord::new();
        let width = self.width();
        let mut next = self.games.start;
        let mut rows = 0;
        let mut scores = 0;
        while reader.read_byte_record(&mut row)? {
            let score = row.get(SCORE_COLUMN).and_then(|field| str::from_utf8(field).ok()?.parse::<i128>().ok());
            match (game_of(&row[0]), score) {
                (Some(game), Some(score))
                    if row.len() == width && (game == next || next.checked_sub(1) == Some(game)) =>
                {
                    next = game + 1;
                    rows += 1;
                    scores = score.saturating_add(scores);
                }
                _ => return Ok(false),
            }
        }
        Ok(next == self.games.end && rows == self.rows && scores == self.scores)
    }

    /// With no hash to go by, checks that there is a whole line for every game, in order.
    fn has_its_lines(&self, reader: &mut impl BufRead) -> io::Result<bool> {
        let mut line = Vec::new();
        for game in self.games.clone() {
            if !read_line(reader, &mut line)? || self.own_game(&line) != Some(game) {
                return Ok(false);
            }
        }
        Ok(!read_line(reader, &mut line)?)
    }

    fn width(&self) -> usize {
        self.header.map_or(0, fields)
    }

    /// The game of a whole line such as salad writes.
    fn own_game(&self, line: &[u8]) -> Option<u64> {
        let well_formed = match self.header {
            Some(_) => line.ends_with(b"\n") && fields(line) == self.width(),
            None => line.starts_with(LOG_LINE) && line.ends_with(b"}\n"),
        };
        game_of(line).filter(|_| well_formed)
    }

    fn tail(&self, mut reader: impl BufRead) -> io::Result<Tail> {
        let mut tail = Tail::Nothing;
        let mut line = Vec::new();
        while read_line(&mut reader, &mut line)? {
            let begins_right = line[0].is_ascii_digit() || line.iter().zip(LOG_LINE).all(|(a, b)| a == b);
            let torn = begins_right && !line.ends_with(b"\n");
            // A power cut can leave zeros where the last writes were.
            let unwritten = line.contains(&0);
            match self.own_game(&line) {
                Some(game) => tail = Tail::Games(game),
                None if torn || unwritten || line.trim_ascii().is_empty() => {}
                None => return Ok(Tail::Foreign),
            }
        }
        Ok(tail)
    }
}

/// How many fields a line of CSV has.
fn fields(line: &[u8]) -> usize {
    let outside_quotes = line.split(|&byte| byte == b'"').step_by(2);
    1 + outside_quotes.flatten().filter(|&&byte| byte == b',').count()
}
