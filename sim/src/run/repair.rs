//! Brings a file of a run back to the length that its checkpoint has for it.

use std::ops::ControlFlow;

use super::cells::Cells;
use crate::base::{Error, Result};
use crate::executor::pool;
use crate::plan::Outline;
use crate::store::checkpoint::Checkpoint;
use crate::store::stream::Stream;
use crate::store::writer::RunWriter;

pub(super) struct Repair<'a> {
    pub(super) outline: &'a Outline,
    pub(super) cells: &'a dyn Cells,
    pub(super) next_deal: u64,
}

impl Repair<'_> {
    /// Lines beyond `length` go, and deals that the file has lost are played again. `games.csv` has a `header`, and
    /// the log has none.
    pub(super) fn repair(&self, mut stream: Stream, length: Option<u64>, header: Option<&[u8]>) -> Result<Stream> {
        let Self { outline, cells, next_deal } = *self;
        let start = header.map_or(0, |header| header.len() as u64);
        let length = length.unwrap_or(0).max(start);
        if stream.length >= length && stream.has_line_ending_at(length) {
            stream.cut(length)?;
            return Ok(stream);
        }

        stream.length = stream.length.min(length);
        let path = stream.path.clone();
        let mut deals = outline.deals.start..next_deal;
        let unreadable = |cause| Error::cannot_read(&path, cause);
        let last = stream.lines_before(start, cells.games_before(deals.end)).map_err(unreadable)?.1;
        // The deal of the last whole line may itself have lost lines, so it is the first to be played again.
        deals.start = last.map_or(deals.start, |last| cells.deal_of(last, deals.clone()));
        let kept = stream.lines_before(start, cells.games_before(deals.start)).map_err(unreadable)?;
        stream.cut(if kept.1.is_some() { kept.0 } else { 0 })?;
        if stream.length == 0 {
            stream.append(header.unwrap_or_default())?;
        }

        let (games, log) = if header.is_some() { (Some(stream), None) } else { (None, Some(stream)) };
        let mut again =
            RunWriter { reached: Checkpoint::new(String::new(), deals.start, Vec::new()), games, log, duel: None };
        let wanted = again.wanted();
        let make_worker = || cells.make_worker(outline.options.seed, wanted);
        pool::play(deals, outline.options.threads, &make_worker, &mut again, |_| Ok(ControlFlow::Continue(())))?;
        again.games.or(again.log).filter(|stream| stream.length == length).ok_or_else(|| {
            Error::bad_input(format!(
                "{} has been changed, or an outside bot played its lost games differently. Delete the run's \
                 checkpoint.json and resume, to play it all again",
                path.display()
            ))
        })
    }
}
