//! What a run has written so far. The files and the totals move on together, so a checkpoint never splits them.
//!
//! A *cell* is one setting of the run, and a *unit* is one deal in one cell.

use std::ops::Range;

use salad_base::Result;
use salad_stats::duel::{Duel, look_from};

use super::checkpoint::{Checkpoint, LogMark};
use super::stream::Stream;
use crate::aggregate::totals::Totals;

/// Whether a run writes `games.csv`, and whether it writes a move log.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub csv: bool,
    pub log: bool,
    /// Whether the log names each hand's declarer, trumps and starting rank.
    pub logs_declarations: bool,
}

/// The results of consecutive units, which are either whole deals in every cell, or one deal in some of the cells.
#[derive(Debug, Default)]
pub struct Chunk {
    pub units: Range<u64>,
    pub seconds: f64,
    pub csv: Vec<u8>,
    pub log: Vec<u8>,
    /// The totals of each cell, starting with the first unit's cell.
    pub totals: Vec<Totals>,
}

pub struct RunWriter {
    /// How far the run has come. The lengths and hashes of the files are filled in only by a snapshot.
    pub reached: Checkpoint,
    pub games: Option<Stream>,
    pub log: Option<Stream>,
    /// In a comparison of two agents, the test that may end the run early.
    pub(crate) duel: Option<Duel>,
}

impl RunWriter {
    /// A writer with no files yet.
    pub fn new(reached: Checkpoint, duel: Option<Duel>) -> Self {
        Self { reached, games: None, log: None, duel }
    }

    pub fn wanted(&self) -> Wanted {
        Wanted { csv: self.games.is_some(), log: self.log.is_some(), logs_declarations: self.reached.logs_declarations }
    }

    /// A second handle on each file that can be pushed to disk.
    pub fn syncers(&self) -> Result<Vec<Stream>> {
        self.games.iter().chain(&self.log).filter_map(|stream| stream.syncer().transpose()).collect()
    }

    /// Writes the next chunk's text, and adds its totals.
    pub fn take(&mut self, chunk: &Chunk) -> Result<()> {
        let mut streams = [(&mut self.games, &chunk.csv), (&mut self.log, &chunk.log)];
        let written = streams
            .iter_mut()
            .try_for_each(|(stream, text)| stream.as_mut().map_or(Ok(()), |stream| stream.write(text)));
        for (stream, text) in streams {
            let Some(stream) = stream else { continue };
            if written.is_ok() {
                stream.content = stream.content.and(text);
            } else {
                // Leave no torn line. If even this fails, the checkpoint still says where the good part ends.
                let _ = stream.cut();
            }
        }
        written?;
        self.reached.set_next_unit(chunk.units.end);
        let first = (chunk.units.start % self.reached.cells()) as usize;
        self.reached.totals[first..].iter_mut().zip(&chunk.totals).for_each(|(totals, more)| totals.absorb(more));
        Ok(())
    }

    /// The unit at which a chunk that starts here must end, because no more may be wanted from there on.
    pub fn pause_after(&self, unit: u64) -> u64 {
        // A comparison is tested only after certain numbers of deals. It has one setting, so its units are its deals.
        self.duel.map_or(u64::MAX, |_| look_from(unit + 1))
    }

    /// Whether no more games are wanted, because a comparison is settled. Chunks that were under way are thrown away.
    pub fn is_full(&self) -> bool {
        self.duel.is_some_and(|duel| self.reached.totals[0].settles(duel))
    }

    /// What has been written so far.
    pub fn snapshot(&self) -> Checkpoint {
        let mut checkpoint = self.reached.clone();
        checkpoint.games_csv_bytes = self.games.as_ref().map(|games| games.content.bytes);
        checkpoint.games_csv_crc32 = self.games.as_ref().map(|games| games.content.crc32);
        checkpoint.log = self.log.as_ref().map(|log| LogMark {
            path: log.path.display().to_string(),
            bytes: log.content.bytes,
            crc32: Some(log.content.crc32),
            owner: None,
            first_line: None,
        });
        checkpoint
    }
}
