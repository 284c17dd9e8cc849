//! Runs the slow requests: hints, reviews and replays. Each search has a thread to itself, for a limited time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::http::StatusCode;
use salad_agents::internal::interrupt_when;
use salad_base::{Error, Result};
use tokio::sync::Semaphore;

use super::Refusal;
use super::refusal::blocking;

const AT_ONCE: usize = 8;
const LONGEST: Duration = Duration::from_secs(60);

pub(super) struct Searches(Arc<Semaphore>);

/// Lets one person have one search at a time.
pub(super) fn one_at_a_time() -> Arc<Semaphore> {
    Arc::new(Semaphore::new(1))
}

/// Stops a search when it is dropped, which happens once no request waits for the search any more.
struct Abandon(Arc<AtomicBool>);

impl Drop for Abandon {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Searches {
    pub(super) fn new() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
    }

    /// `own` is the semaphore from [`one_at_a_time`] of the person who asks. The host has none.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        own: Option<Arc<Semaphore>>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let too_long = || {
            Refusal::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("It took over {} seconds, which is the limit.", LONGEST.as_secs()),
            )
        };
        // This waits instead of refusing, since the search of a page that was just left may still be stopping.
        let own = match own {
            Some(own) => Some(tokio::time::timeout(LONGEST, own.acquire_owned()).await.map_err(|_| too_long())?),
            None => None,
        };
        let busy = format!("{AT_ONCE} searches are running, which is the limit. Try again in a moment.");
        let permit =
            self.0.clone().try_acquire_owned().map_err(|_| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, busy))?;
        let abandon = Abandon(Arc::default());
        let flag = abandon.0.clone();
        let search = blocking(move || {
            let _permits = (own, permit);
            let thread =
                rayon::ThreadPoolBuilder::new().num_threads(1).start_handler(move |_| interrupt_when(flag.clone()));
            Ok(thread.build().map_err(Error::failed)?.install(work)?)
        });
        tokio::time::timeout(LONGEST, search).await.map_err(|_| too_long())?
    }
}
