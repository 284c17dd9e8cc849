//! `moves.jsonl`: every move of a playtest (a run with people in it), saved as it is made.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use salad_base::files::read;
use salad_base::{Error, Result, check_format, require};
use salad_engine::Move;
use serde::{Deserialize, Serialize};

use super::lines::BOM;

pub(crate) const MOVES: &str = "moves.jsonl";

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;

/// The first line.
#[derive(Serialize, Deserialize)]
struct Heading {
    format: i64,
    /// The fingerprint of the options and the deck.
    options: String,
}

/// Any later line. It cuts a game back to its first `after` moves, and then makes the move `step`, if it has one.
#[derive(Serialize, Deserialize)]
struct MoveLine {
    game: usize,
    after: usize,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
}

pub(crate) struct MoveFile {
    path: PathBuf,
    pub games: Vec<Vec<Move>>,
    /// The number of lines, which rises with every change.
    pub lines: u64,
    /// The length of the whole lines. Anything after them is a line that was cut short, and nobody was told that it was
    /// saved.
    bytes: u64,
    /// Whether such a line followed them when the file was read.
    pub(crate) was_torn: bool,
    /// Whether the last line is whole but for its line end, which some editors drop.
    lacks_line_end: bool,
}

impl MoveFile {
    /// The content of a file with no games.
    pub fn empty(options: String) -> Vec<u8> {
        (serde_json::json!(Heading { format: FORMAT.into(), options }).to_string() + "\n").into_bytes()
    }

    pub fn read(folder: &Path, options: &str) -> Result<Self> {
        let path = folder.join(MOVES);
        let text = read(&path, "moves", MAX_BYTES)?;
        let last = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let lacks_line_end = text.trim_ascii_end().len() > last && text.trim_ascii_end().ends_with(b"}");
        let bytes = if lacks_line_end { text.len() } else { last };
        let damaged = |number: usize| Error::bad_input(format!("line {number} of {} is damaged", path.display()));
        let lines = text[..bytes].strip_prefix(BOM).unwrap_or(&text[..bytes]).split(|&byte| byte == b'\n');
        let mut lines = lines.zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
        let heading: Heading =
            lines.next().and_then(|(line, _)| serde_json::from_slice(line).ok()).ok_or_else(|| damaged(1))?;
        check_format(heading.format, FORMAT).map_err(|error| error.within(path.display()))?;
        require!(
            heading.options == options,
            "the options or the deck of {} have been changed since it began",
            folder.display()
        );
        let was_torn = !text[bytes..].trim_ascii().is_empty();
        let mut file =
            Self { path: path.clone(), games: Vec::new(), lines: 0, bytes: bytes as u64, was_torn, lacks_line_end };
        for (line, number) in lines {
            serde_json::from_slice(line).ok().and_then(|line| file.apply(&line)).ok_or_else(|| damaged(number))?;
        }
        Ok(file)
    }

    fn apply(&mut self, line: &MoveLine) -> Option<()> {
        if line.game == self.games.len() {
            self.games.push(Vec::new());
        }
        let moves = self.games.get_mut(line.game).filter(|moves| line.after <= moves.len())?;
        moves.truncate(line.after);
        moves.extend(line.step.map(Move::new));
        self.lines += 1;
        Some(())
    }

    /// Makes these the moves of a game, which may be a new game. If `durable`, they outlast a power cut.
    pub fn save(&mut self, game: usize, moves: &[Move], durable: bool) -> Result<()> {
        if self.games.get(game).is_some_and(|saved| saved == moves) {
            return Ok(());
        }
        let same =
            self.games.get(game).into_iter().flatten().zip(moves).take_while(|(saved, own)| saved == own).count();
        let line = |after: usize| MoveLine { game, after, step: moves.get(after).map(|step| step.index()) };
        let lines: Vec<MoveLine> = (same..moves.len().max(same + 1)).map(line).collect();
        let mut text = if self.lacks_line_end { "\n" } else { "" }.to_owned();
        text.extend(lines.iter().map(|line| serde_json::json!(line).to_string() + "\n"));
        let write = || {
            let mut file = File::options().append(true).open(&self.path)?;
            file.set_len(self.bytes)?;
            file.write_all(text.as_bytes())?;
            if durable { file.sync_data() } else { Ok(()) }
        };
        write().map_err(|cause| Error::cannot_write(&self.path, cause))?;
        self.bytes += text.len() as u64;
        self.lacks_line_end = false;
        lines.iter().try_for_each(|line| self.apply(line)).ok_or_else(|| Error::failure("a game was saved out of turn"))
    }
}
