//! The work that is left to claim, and the finished work that waits for earlier work.
//!
//! A *unit* is one deal in one *cell*, which is one setting of the run. A *chunk* is the units that a thread claims at
//! once.

use std::collections::BTreeMap;
use std::ops::Range;

use salad_base::{Error, Result};

use crate::store::writer::{Chunk, RunWriter};

/// A deal that takes more seconds than this, in all of its cells, is played and kept a cell at a time.
const SLOW_DEAL: f64 = 0.25;

/// For each thread, how many finished chunks may wait for an earlier one.
const WAITING: usize = 4;

pub(super) struct Queue<'a> {
    pub(super) writer: &'a mut RunWriter,
    cells: u64,
    threads: usize,
    first: u64,
    unclaimed: Range<u64>,
    /// The first unit that the writer has not had.
    due: u64,
    /// The time that the units before `due` took.
    seconds: f64,
    waiting: BTreeMap<u64, Chunk>,
    /// Chunks that the writer has had, whose buffers can be used again.
    spare: Vec<Chunk>,
    /// The earliest failure, by the unit that its chunk began at.
    failure: Option<(u64, Error)>,
}

impl<'a> Queue<'a> {
    pub(super) fn new(writer: &'a mut RunWriter, units: Range<u64>, threads: usize) -> Self {
        Self {
            cells: writer.reached.cells(),
            writer,
            threads,
            first: units.start,
            due: units.start,
            unclaimed: units,
            seconds: 0.0,
            waiting: BTreeMap::new(),
            spare: Vec::new(),
            failure: None,
        }
    }

    /// Whether a thread must wait before it claims more, which keeps memory flat.
    pub(super) fn is_crowded(&self) -> bool {
        self.waiting.len() >= WAITING * self.threads && !self.unclaimed.is_empty()
    }

    /// Whether a chunk may hold whole deals. With several cells, that is not known until each has been timed.
    fn deals_are_quick(&self) -> bool {
        let timed = self.due - self.first;
        self.cells == 1 || (timed >= self.cells && self.seconds * self.cells as f64 <= SLOW_DEAL * timed as f64)
    }

    /// The next chunk: up to `deals` whole deals, or else some of the cells of one deal.
    pub(super) fn claim(&mut self, deals: u64) -> Option<Chunk> {
        let Range { start, end } = Some(self.unclaimed.clone()).filter(|units| !units.is_empty())?;
        let whole = (end - start) / self.cells;
        let size = match start % self.cells {
            _ if !self.deals_are_quick() => 1,
            // Near the end, smaller chunks let the threads finish together.
            0 if whole > 0 => deals.min(whole.div_ceil(self.threads as u64)) * self.cells,
            cell => self.cells - cell,
        };
        self.unclaimed.start = end.min(start + size).min(self.writer.pause_after(start));
        Some(Chunk { units: start..self.unclaimed.start, ..self.spare.pop().unwrap_or_default() })
    }

    /// Takes a finished chunk, and gives the writer every chunk that is now due.
    pub(super) fn hand_in(&mut self, chunk: Chunk) {
        self.waiting.insert(chunk.units.start, chunk);
        while let Some(chunk) = self.waiting.remove(&self.due).filter(|_| !self.writer.is_full()) {
            if let Err(error) = self.writer.take(&chunk) {
                return self.fail(chunk.units.start, error);
            }
            self.due = chunk.units.end;
            self.seconds += chunk.seconds;
            self.spare.push(chunk);
        }
        if self.writer.is_full() {
            self.stop();
        }
    }

    pub(super) fn stop(&mut self) {
        self.unclaimed.end = self.unclaimed.start;
    }

    pub(super) fn fail(&mut self, unit: u64, error: Error) {
        self.stop();
        if self.failure.as_ref().is_none_or(|(earlier, _)| unit < *earlier) {
            self.failure = Some((unit, error));
        }
    }

    pub(super) fn result(&mut self) -> Result<()> {
        self.failure.take().filter(|_| !self.writer.is_full()).map_or(Ok(()), |(_, error)| Err(error))
    }
}
