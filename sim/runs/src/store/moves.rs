//! `moves.jsonl`: every move of a playtest (a run with people in it), saved as it is made.
//!
//! The file also has *notes* on what else happened at the table, such as a hint. A note's line has no move and cuts
//! nothing from its game, so a reader that wants only the moves needs to know nothing of notes.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use salad_base::files::{read, sync};
use salad_base::{Error, Result, check_format, require};
use salad_engine::{MAX_PLAYERS, Move, Seat};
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
    /// Whether every hint has a note. The first releases saved no hints.
    #[serde(default)]
    saves_hints: bool,
}

/// Any later line. It cuts a game back to its first `after` moves, and then makes the move `step`, if it has one.
#[derive(Default, Serialize, Deserialize)]
struct MoveLine {
    game: usize,
    after: usize,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    step: Option<usize>,
    /// Whether a bot made the move for an absent person.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    bot: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Event>,
}

/// What happened to the person in a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// The person asked for a hint.
    Hint,
    /// The person chose these moves in secret, before the engine came to their seat.
    Early(Vec<usize>),
    /// The person left the last game's final sheet for this game.
    Joined,
    /// The host handed the seat to a bot, or gave it back.
    Away,
    Returned,
}

/// Who made some moves. Only a person's must be on the disk at once, since the others would be made again if lost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mover {
    Person,
    Agent,
    /// A bot in the seat of an absent person.
    Substitute,
}

pub(crate) struct Note {
    pub(crate) game: usize,
    /// How many of the game's moves had been made.
    pub(crate) after: usize,
    pub(crate) seat: Seat,
    pub(crate) event: Event,
}

pub(crate) struct MoveFile {
    path: PathBuf,
    pub games: Vec<Vec<Move>>,
    pub(crate) notes: Vec<Note>,
    /// The game and the place of each move that a bot made for an absent person.
    pub(crate) by_bot: BTreeSet<(usize, usize)>,
    pub(crate) saves_hints: bool,
    /// A number that rises with every change but a hint, of which the other seats must not learn.
    pub(crate) version: u64,
    /// For each number of moves, the version at which the game that was saved last came to have so many.
    pub(crate) reached: Vec<u64>,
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
        let heading = Heading { format: FORMAT.into(), options, saves_hints: true };
        (serde_json::json!(heading).to_string() + "\n").into_bytes()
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
        let mut file = Self {
            path: path.clone(),
            games: Vec::new(),
            notes: Vec::new(),
            by_bot: BTreeSet::new(),
            saves_hints: heading.saves_hints,
            version: 0,
            reached: Vec::new(),
            bytes: bytes as u64,
            was_torn,
            lacks_line_end,
        };
        for (line, number) in lines {
            serde_json::from_slice(line).ok().and_then(|line| file.apply(&line)).ok_or_else(|| damaged(number))?;
        }
        Ok(file)
    }

    fn apply(&mut self, line: &MoveLine) -> Option<()> {
        let MoveLine { game, after, .. } = *line;
        if game == self.games.len() {
            self.games.push(Vec::new());
            self.reached.clear();
        }
        let moves = self.games.get_mut(game).filter(|moves| after <= moves.len())?;
        self.version += u64::from(line.note != Some(Event::Hint));
        if let Some(event) = line.note.clone() {
            let seat = Seat::new(line.seat.filter(|&seat| seat < MAX_PLAYERS)?);
            self.notes.push(Note { game, after, seat, event });
            return Some(());
        }
        let is_cut = after < moves.len();
        moves.truncate(after);
        moves.extend(line.step.map(Move::new));
        self.reached.resize(moves.len(), self.version);
        self.reached.push(self.version);
        if is_cut {
            self.take_back(game, after);
        }
        self.by_bot.extend(line.bot.then_some((game, after)));
        Some(())
    }

    /// Forgets what depended on the moves that have been taken back. The person still knows what a hint told them, so
    /// the hint also counts for the decision that they go back to.
    fn take_back(&mut self, game: usize, after: usize) {
        let is_later = |note: &Note| note.game == game && note.after > after;
        self.by_bot.retain(|&(own, place)| own != game || place < after);
        self.notes.retain(|note| !(is_later(note) && matches!(note.event, Event::Early(_))));
        let hints = self.notes.iter().filter(|note| is_later(note) && note.event == Event::Hint);
        let hints: Vec<Note> = hints.map(|note| Note { game, after, seat: note.seat, event: Event::Hint }).collect();
        self.notes.extend(hints);
    }

    /// Makes these the moves of a game, which may be a new game.
    pub fn save(&mut self, game: usize, moves: &[Move], mover: Mover) -> Result<()> {
        if self.games.get(game).is_some_and(|saved| saved == moves) {
            return Ok(());
        }
        let same =
            self.games.get(game).into_iter().flatten().zip(moves).take_while(|(saved, own)| saved == own).count();
        let line = |after: usize| {
            let step = moves.get(after).map(|step| step.index());
            MoveLine { game, after, step, bot: mover == Mover::Substitute, ..MoveLine::default() }
        };
        let lines: Vec<MoveLine> = (same..moves.len().max(same + 1)).map(line).collect();
        self.append(&lines, mover == Mover::Person)
    }

    /// Adds a note to a game as it stands.
    pub(crate) fn note(&mut self, game: usize, seat: Seat, event: Event) -> Result<()> {
        let after = self.games.get(game).map_or(0, Vec::len);
        let line = MoveLine { game, after, seat: Some(seat.index()), note: Some(event), ..MoveLine::default() };
        self.append(&[line], true)
    }

    /// If `durable`, the lines outlast a power cut.
    fn append(&mut self, lines: &[MoveLine], durable: bool) -> Result<()> {
        let mut text = if self.lacks_line_end { "\n" } else { "" }.to_owned();
        text.extend(lines.iter().map(|line| serde_json::json!(line).to_string() + "\n"));
        let write = || {
            // The file is not opened to append, because Windows lets no such handle cut a torn line off.
            let mut file = File::options().write(true).open(&self.path)?;
            file.set_len(self.bytes)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(text.as_bytes())?;
            if durable { sync(&file) } else { Ok(()) }
        };
        write().map_err(|cause| Error::cannot_write(&self.path, cause))?;
        self.bytes += text.len() as u64;
        self.lacks_line_end = false;
        lines.iter().try_for_each(|line| self.apply(line)).ok_or_else(|| Error::failure("a game was saved out of turn"))
    }
}
