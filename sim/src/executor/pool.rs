//! Shares the deals among rayon's threads, and hands their results on in order.
//!
//! How the deals are cut into chunks follows the clock, and changes no result: text is joined in order, and
//! totals are integers.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::worker::{Chunk, Work};
use crate::base::{Error, Result, panic_message};

/// A chunk grows until it takes this long or has this much text, which keeps stops prompt and memory flat.
const CHUNK_TIME: Duration = Duration::from_millis(40);
const CHUNK_BYTES: usize = 128 << 10;
const CHUNK_DEALS: u64 = 4096;

/// Many threads share this much between their chunks, so that memory hardly grows with them.
const ALL_CHUNK_BYTES: usize = 1 << 20;

/// For each thread, how many finished chunks may wait for an earlier one.
const WAITING: usize = 4;

/// How often the caller's thread gets to look at the run.
const WATCH: Duration = Duration::from_millis(100);

/// Takes the chunks of a run, in order.
pub(crate) trait Sink: Send {
    type Snapshot;

    fn take(&mut self, chunk: &Chunk) -> Result<()>;

    /// The deal at which a chunk that starts here must end, because the sink may be full there.
    fn pause_after(&self, deal: u64) -> u64;

    /// Whether it wants no more. Chunks that were under way are then thrown away.
    fn is_full(&self) -> bool;

    /// What has been taken so far.
    fn snapshot(&self) -> Self::Snapshot;
}

struct Shared<'a, S> {
    queue: Mutex<Queue<'a, S>>,
    /// For workers that wait for space in the queue, and for the caller that waits for the end.
    has_space: Condvar,
    ended: Condvar,
    threads: usize,
}

struct Queue<'a, S> {
    sink: &'a mut S,
    unclaimed: Range<u64>,
    /// The first deal that the sink has not had.
    due: u64,
    waiting: BTreeMap<u64, Chunk>,
    spare: Vec<Chunk>,
    working: usize,
    /// The earliest failure, by the deal that its chunk began at.
    failure: Option<(u64, Error)>,
}

/// Plays `deals` into `sink`, until they are done, something fails or `watch` breaks.
///
/// Chunks that are under way are always finished, so the sink gets every game before a stop or a failure.
pub(crate) fn play<'a, S: Sink>(
    deals: Range<u64>,
    threads: usize,
    make_worker: &(dyn Fn() -> Box<dyn Work + 'a> + Sync),
    sink: &mut S,
    mut watch: impl FnMut(S::Snapshot) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let threads = threads.min((deals.end - deals.start).try_into().unwrap_or(usize::MAX)).max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::failed(cause).within(format!("cannot start {threads} threads")))?;
    let queue = Queue {
        sink,
        due: deals.start,
        unclaimed: deals,
        waiting: BTreeMap::new(),
        spare: Vec::new(),
        working: threads,
        failure: None,
    };
    let shared = Shared { queue: Mutex::new(queue), has_space: Condvar::new(), ended: Condvar::new(), threads };

    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            // A user's own agent may panic. The others must not then wait for its chunk for ever.
            let worked = catch_unwind(AssertUnwindSafe(|| shared.work(make_worker().as_mut())));
            let mut queue = shared.lock();
            if let Err(panic) = worked {
                queue.fail(u64::MAX, Error::failed(panic_message(&*panic)).within("a worker panicked"));
            }
            queue.working -= 1;
            shared.has_space.notify_all();
            shared.ended.notify_all();
        });
        loop {
            let waited = shared.ended.wait_timeout_while(shared.lock(), WATCH, |queue| queue.working > 0);
            let queue = waited.unwrap_or_else(PoisonError::into_inner).0;
            if queue.working == 0 {
                break;
            }
            let snapshot = queue.sink.snapshot();
            drop(queue);
            match watch(snapshot) {
                Ok(ControlFlow::Continue(())) => continue,
                Ok(ControlFlow::Break(())) => shared.lock().stop(),
                Err(error) => shared.lock().fail(u64::MAX, error),
            }
            shared.has_space.notify_all();
        }
    });
    let mut queue = shared.lock();
    queue.failure.take().filter(|_| !queue.sink.is_full()).map_or(Ok(()), |(_, error)| Err(error))
}

impl<'a, S: Sink> Shared<'a, S> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a, S>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, worker: &mut dyn Work) {
        let mut size = 1;
        let bytes = (ALL_CHUNK_BYTES / self.threads).clamp(CHUNK_BYTES / 4, CHUNK_BYTES);
        while let Some(mut chunk) = self.claim(size) {
            let began = Instant::now();
            let played = worker.play(&mut chunk);
            // Each cell plays a batch of its own, so many cells need more text to fill their batches.
            let bytes = bytes * (chunk.totals.len() / 8).clamp(1, 64);
            let load = (began.elapsed().as_secs_f64() / CHUNK_TIME.as_secs_f64())
                .max((chunk.csv.len() + chunk.log.len()) as f64 / bytes as f64);
            // Powers of two fill the agents' batches exactly.
            size = if load < 0.5 {
                (size * 2).min(CHUNK_DEALS)
            } else if load > 2.0 {
                size.div_ceil(2)
            } else {
                size
            };

            let mut queue = self.lock();
            match played {
                Ok(()) => queue.hand_in(chunk),
                Err(error) => queue.fail(chunk.deals.start, error),
            }
            self.has_space.notify_all();
        }
    }

    fn claim(&self, size: u64) -> Option<Chunk> {
        let full =
            |queue: &mut Queue<'a, S>| queue.waiting.len() >= WAITING * self.threads && !queue.unclaimed.is_empty();
        let mut queue = self.has_space.wait_while(self.lock(), full).unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = Some(queue.unclaimed.clone()).filter(|deals| !deals.is_empty())?;
        // Near the end, smaller chunks let the threads finish together.
        queue.unclaimed.start +=
            size.min((end - start).div_ceil(self.threads as u64)).min(queue.sink.pause_after(start) - start);
        Some(Chunk { deals: start..queue.unclaimed.start, ..queue.spare.pop().unwrap_or_default() })
    }
}

impl<S: Sink> Queue<'_, S> {
    fn hand_in(&mut self, chunk: Chunk) {
        self.waiting.insert(chunk.deals.start, chunk);
        while let Some(chunk) = self.waiting.remove(&self.due).filter(|_| !self.sink.is_full()) {
            if let Err(error) = self.sink.take(&chunk) {
                return self.fail(chunk.deals.start, error);
            }
            self.due = chunk.deals.end;
            self.spare.push(chunk);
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
