//! Shares a run's work among rayon's threads, and hands their results on in order.
//!
//! A *unit* of work is one deal in one *cell*, which is one setting of the run. A thread claims a *chunk* of units at a
//! time, and turns the chunk into totals and *text*: rows of `games.csv` and lines of the move log. The size of a chunk
//! depends on how long the thread's earlier chunks took. The size changes no result, because text is joined in order
//! and totals are integers.

use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use salad_agents::internal::interrupt_when;
use salad_base::{Error, Result, panic_message};

use super::cells::Cells;
use super::queue::Queue;
use super::worker::Work;
use crate::plan::resolved::Resolved;
use crate::store::checkpoint::Checkpoint;
use crate::store::writer::RunWriter;

/// A thread makes its chunks larger until one takes about this long, or has about this much text or this many deals.
/// The limits let a run stop promptly, and bound the memory that the run uses.
const CHUNK_SECONDS: f64 = 0.04;
const CHUNK_BYTES: usize = 128 << 10;
const CHUNK_DEALS: u64 = 4096;

/// When there are many threads, they divide this many bytes of text among their chunks, so that memory hardly grows
/// with the number of threads.
const ALL_CHUNK_BYTES: usize = 1 << 20;

/// How often the caller's thread passes the run's progress to the `watch` callback.
const WATCH: Duration = Duration::from_millis(100);

/// After a stop, the games under way get this long to finish, unless the caller is patient.
const GRACE: Duration = Duration::from_millis(500);

/// What the threads share.
struct Crew<'a> {
    queue: Mutex<Queue<'a>>,
    /// Wakes the workers that wait for space in the queue.
    has_space: Condvar,
    /// Wakes the caller, which waits for the end.
    ended: Condvar,
    /// How many threads are still at work. It changes only while the queue is locked.
    working: AtomicUsize,
    /// Set once the games under way are no longer wanted.
    abandoned: Arc<AtomicBool>,
}

/// Plays `units` into the `writer` in order, until they are done, something fails or `watch` returns `Break`. `watch` is
/// shown how far the writer has come about ten times a second. After a break, the games under way are sure to be
/// finished only if the caller is `patient`.
///
/// If a chunk fails, the writer still gets every chunk that comes before the failed one.
pub fn play(
    cells: &dyn Cells,
    units: Range<u64>,
    options: &Resolved,
    patient: bool,
    writer: &mut RunWriter,
    watch: &mut dyn FnMut(Checkpoint) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let threads = options.threads.min((units.end - units.start).try_into().unwrap_or(usize::MAX)).max(1);
    let wanted = writer.wanted();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::failed(cause).within(format!("cannot start {threads} threads")))?;
    let crew = Crew {
        queue: Mutex::new(Queue::new(writer, units, threads)),
        has_space: Condvar::new(),
        ended: Condvar::new(),
        working: threads.into(),
        abandoned: Arc::default(),
    };

    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            crew.run_thread(|| crew.work(cells.make_worker(options.seed, wanted).as_mut(), cells.count(), threads));
        });
        let mut stopped = None::<Instant>;
        while let Some(snapshot) = crew.wait() {
            let flow = watch(snapshot);
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                stopped.get_or_insert_with(Instant::now);
                match flow {
                    Ok(_) => crew.lock().stop(),
                    Err(error) => crew.lock().fail(u64::MAX, error),
                }
            }
            if !patient && stopped.is_some_and(|stopped| stopped.elapsed() >= GRACE) {
                crew.abandoned.store(true, Ordering::Relaxed);
            }
            crew.has_space.notify_all();
        }
    });
    crew.lock().result()
}

impl<'a> Crew<'a> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for up to `WATCH`, and returns a snapshot of the writer's progress, or `None` once every thread has ended.
    fn wait(&self) -> Option<Checkpoint> {
        let working = || self.working.load(Ordering::Relaxed) > 0;
        let waited = self.ended.wait_timeout_while(self.lock(), WATCH, |_| working());
        let (queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
        working().then(|| queue.writer.snapshot())
    }

    fn run_thread(&self, work: impl FnOnce()) {
        interrupt_when(self.abandoned.clone());
        // A user's own agent may panic. The other threads must not then wait for ever for this thread's chunk.
        let worked = catch_unwind(AssertUnwindSafe(work));
        let mut queue = self.lock();
        if let Err(panic) = worked {
            queue.fail(u64::MAX, Error::failed(panic_message(&*panic)).within("a worker panicked"));
        }
        self.working.fetch_sub(1, Ordering::Relaxed);
        self.has_space.notify_all();
        self.ended.notify_all();
    }

    fn work(&self, worker: &mut dyn Work, cells: u64, threads: usize) {
        let share = (ALL_CHUNK_BYTES / threads).clamp(CHUNK_BYTES / 4, CHUNK_BYTES);
        // Agents decide for a batch of games at once, and a batch holds games of only one cell. A chunk with many cells
        // therefore needs more text and time to fill its batches.
        let bytes = share * (cells as usize / 8).clamp(1, 64);
        let seconds = CHUNK_SECONDS * (cells / 16).clamp(1, 8) as f64;
        let least = worker.least_deals();
        let mut deals = least;
        loop {
            let waited = self.has_space.wait_while(self.lock(), |queue| queue.is_crowded());
            let Some(mut chunk) = waited.unwrap_or_else(PoisonError::into_inner).claim(deals) else { return };
            let began = Instant::now();
            let played = worker.play(&mut chunk);
            chunk.seconds = began.elapsed().as_secs_f64();
            let load = (chunk.seconds / seconds).max((chunk.csv.len() + chunk.log.len()) as f64 / bytes as f64);
            // `deals` only halves and doubles, so that the deals fill the agents' batches exactly. A chunk with only
            // some of a deal's cells does not show how long a whole deal takes, so such a chunk never doubles `deals`.
            if load > 2.0 {
                deals = deals.div_ceil(2).max(least);
            } else if load < 0.5 && chunk.units.end - chunk.units.start >= cells {
                deals = (deals * 2).min(CHUNK_DEALS);
            }

            let mut queue = self.lock();
            match played {
                Ok(()) => queue.hand_in(chunk),
                Err(_) if self.abandoned.load(Ordering::Relaxed) => {}
                Err(error) => queue.fail(chunk.units.start, error),
            }
            if queue.writer.is_full() {
                self.abandoned.store(true, Ordering::Relaxed);
            }
            self.has_space.notify_all();
        }
    }
}
