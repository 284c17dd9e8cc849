//! Shares the deals among rayon's threads, and hands their results on in order.
//!
//! How the deals are cut into stretches follows the clock, and changes no result: text is joined in order, and
//! totals are integers.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::worker::{Stretch, Work};
use crate::Error;
use crate::error::Result;

/// A stretch grows until it takes this long or has this much text, which keeps stops prompt and memory flat.
const STRETCH_TIME: Duration = Duration::from_millis(40);
const STRETCH_BYTES: usize = 128 << 10;
const STRETCH_DEALS: u64 = 4096;

/// Many threads share this much between their stretches, so that memory hardly grows with them.
const ALL_STRETCH_BYTES: usize = 1 << 20;

/// For each thread, how many finished stretches may wait for an earlier one.
const WAITING: usize = 4;

/// How often the caller's thread gets to look at the run.
const WATCH: Duration = Duration::from_millis(100);

/// Takes the stretches of a run, in order.
pub(crate) trait Sink: Send {
    type Snapshot;

    fn take(&mut self, stretch: &Stretch) -> Result<()>;

    /// The deal at which a stretch that starts here must end, because the sink may be full there.
    fn pause_after(&self, deal: u64) -> u64;

    /// Whether it wants no more. Stretches that were under way are then thrown away.
    fn is_full(&self) -> bool;

    /// What has been taken so far.
    fn snapshot(&self) -> Self::Snapshot;
}

struct Shared<'a, S> {
    board: Mutex<Board<'a, S>>,
    /// For workers that wait for room, and for the caller that waits for the end.
    room: Condvar,
    ended: Condvar,
    threads: usize,
}

struct Board<'a, S> {
    sink: &'a mut S,
    unclaimed: Range<u64>,
    /// The first deal that the sink has not had.
    due: u64,
    waiting: BTreeMap<u64, Stretch>,
    spare: Vec<Stretch>,
    working: usize,
    /// The earliest failure, by the deal that its stretch began at.
    failure: Option<(u64, Error)>,
}

/// Plays `deals` into `sink`, until they are done, something fails or `watch` breaks.
///
/// Stretches that are under way are always finished, so the sink gets every game before a stop or a failure.
pub(crate) fn play<'a, S: Sink>(
    deals: Range<u64>,
    threads: usize,
    hire: &(dyn Fn() -> Box<dyn Work + 'a> + Sync),
    sink: &mut S,
    mut watch: impl FnMut(S::Snapshot) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let threads = threads.min((deals.end - deals.start).try_into().unwrap_or(usize::MAX)).max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::failure(format!("cannot start {threads} threads: {cause}")))?;
    let board = Board {
        sink,
        due: deals.start,
        unclaimed: deals,
        waiting: BTreeMap::new(),
        spare: Vec::new(),
        working: threads,
        failure: None,
    };
    let shared = Shared { board: Mutex::new(board), room: Condvar::new(), ended: Condvar::new(), threads };

    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            // A user's own agent may panic. The others must not then wait for its stretch for ever.
            let panicked = catch_unwind(AssertUnwindSafe(|| shared.work(hire().as_mut()))).is_err();
            let mut board = shared.lock();
            if panicked {
                board.fail(u64::MAX, Error::failure("an agent panicked"));
            }
            board.working -= 1;
            shared.room.notify_all();
            shared.ended.notify_all();
        });
        loop {
            let waited = shared.ended.wait_timeout_while(shared.lock(), WATCH, |board| board.working > 0);
            let board = waited.unwrap_or_else(PoisonError::into_inner).0;
            if board.working == 0 {
                break;
            }
            let snapshot = board.sink.snapshot();
            drop(board);
            match watch(snapshot) {
                Ok(ControlFlow::Continue(())) => continue,
                Ok(ControlFlow::Break(())) => shared.lock().stop(),
                Err(error) => shared.lock().fail(u64::MAX, error),
            }
            shared.room.notify_all();
        }
    });
    let mut board = shared.lock();
    board.failure.take().filter(|_| !board.sink.is_full()).map_or(Ok(()), |(_, error)| Err(error))
}

impl<'a, S: Sink> Shared<'a, S> {
    fn lock(&self) -> MutexGuard<'_, Board<'a, S>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, worker: &mut dyn Work) {
        let mut size = 1;
        let bytes = (ALL_STRETCH_BYTES / self.threads).clamp(STRETCH_BYTES / 4, STRETCH_BYTES);
        while let Some(mut stretch) = self.claim(size) {
            let began = Instant::now();
            let played = worker.play(&mut stretch);
            // Each cell plays a batch of its own, so many cells need more text to fill their batches.
            let bytes = bytes * (stretch.totals.len() / 8).clamp(1, 64);
            let load = (began.elapsed().as_secs_f64() / STRETCH_TIME.as_secs_f64())
                .max((stretch.csv.len() + stretch.log.len()) as f64 / bytes as f64);
            // Powers of two fill the agents' batches exactly.
            size = if load < 0.5 {
                (size * 2).min(STRETCH_DEALS)
            } else if load > 2.0 {
                size.div_ceil(2)
            } else {
                size
            };

            let mut board = self.lock();
            match played {
                Ok(()) => board.hand_in(stretch),
                Err(error) => board.fail(stretch.deals.start, error),
            }
            self.room.notify_all();
        }
    }

    fn claim(&self, size: u64) -> Option<Stretch> {
        let full =
            |board: &mut Board<'a, S>| board.waiting.len() >= WAITING * self.threads && !board.unclaimed.is_empty();
        let mut board = self.room.wait_while(self.lock(), full).unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = Some(board.unclaimed.clone()).filter(|deals| !deals.is_empty())?;
        // Near the end, smaller stretches let the threads finish together.
        board.unclaimed.start +=
            size.min((end - start).div_ceil(self.threads as u64)).min(board.sink.pause_after(start) - start);
        Some(Stretch { deals: start..board.unclaimed.start, ..board.spare.pop().unwrap_or_default() })
    }
}

impl<S: Sink> Board<'_, S> {
    fn hand_in(&mut self, stretch: Stretch) {
        self.waiting.insert(stretch.deals.start, stretch);
        while let Some(stretch) = self.waiting.remove(&self.due).filter(|_| !self.sink.is_full()) {
            if let Err(error) = self.sink.take(&stretch) {
                return self.fail(stretch.deals.start, error);
            }
            self.due = stretch.deals.end;
            self.spare.push(stretch);
        }
        if self.sink.is_full() {
            self.stop();
        }
    }

    fn stop(&mut self) {
        self.unclaimed.end = self.unclaimed.start;
    }

    fn fail(&mut self, deal: u64, error: Error) {
        self.stop();
        if self.failure.as_ref().is_none_or(|(earlier, _)| deal < *earlier) {
            self.failure = Some((deal, error));
        }
    }
}
