//! Runs the slow requests, such as hints and replays. Each search has a thread to itself, for a limited time.
//!
//! When its time is up, a search is interrupted but still awaited, so that it can give the best answer that it has.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use salad_agents::internal::interrupt_when;
use salad_base::{Error, Result};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::Refusal;
use super::refusal::blocking;

/// Lets only so many searches run at once.
static RUNNING: Semaphore = Semaphore::const_new(8);

/// How long a search waits for its turn.
const QUEUING: Duration = Duration::from_secs(10);

/// How long a search may take. A person at a table keeps others waiting, and the host does not.
pub(super) const BRIEF: Duration = Duration::from_secs(15);
pub(super) const LONG: Duration = Duration::from_secs(60);

/// Lets one person have one search at a time.
pub(super) fn one_at_a_time() -> Arc<Semaphore> {
    Arc::new(Semaphore::new(1))
}

/// Interrupts a search when it is dropped, which also happens once no request waits for the search any more.
struct Interrupt(Arc<AtomicBool>);

impl Drop for Interrupt {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// `own` is the semaphore from [`one_at_a_time`] of the person who asks. The host has none.
pub(super) async fn run<T: Send + 'static>(
    own: Option<Arc<Semaphore>>,
    limit: Duration,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    let unavailable = |why: &str| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, why);
    let turn = async { (own.unwrap_or_else(one_at_a_time).acquire_owned().await, RUNNING.acquire().await) };
    let busy = |_| unavailable("The server is busy with other searches. Try again in a moment.");
    let permits = timeout(QUEUING, turn).await.map_err(busy)?;
    let interrupt = Interrupt(Arc::default());
    let flag = interrupt.0.clone();
    let mut search = pin!(blocking(move || {
        let _permits = permits;
        let thread =
            rayon::ThreadPoolBuilder::new().num_threads(1).start_handler(move |_| interrupt_when(flag.clone()));
        Ok(thread.build().map_err(Error::failed)?.install(work)?)
    }));
    if let Ok(answer) = timeout(limit, &mut search).await {
        return answer;
    }
    drop(interrupt);
    let seconds = limit.as_secs();
    search.await.map_err(|_| unavailable(&format!("There was no answer in {seconds} seconds, which is the limit.")))
}

#[cfg(test)]
mod tests {
    use salad_agents::internal::check_interrupt;
    use salad_engine::food::Deck;
    use salad_engine::solo::Solo;
    use salad_play::session::judge::Judge;

    use super::*;

    #[test]
    fn a_search_that_runs_out_of_time_gives_its_last_answer() {
        let judge = Judge::new(&Solo::new(&<_>::default(), &Deck::default()).unwrap(), None, Some(640)).unwrap();
        // The search with all the worlds ends only when it is interrupted.
        let search = |judge: &Judge| -> Result<u32> {
            while judge.worlds() == 640 {
                check_interrupt().map_err(Error::failed)?;
                std::thread::yield_now();
            }
            Ok(judge.worlds())
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let answer = runtime.block_on(run(None, Duration::ZERO, move || judge.best_in_time(search)));
        assert_eq!(answer.unwrap().0, 80);
    }
}
