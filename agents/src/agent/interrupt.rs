//! Lets a run that is being stopped, as by Ctrl-C, abandon a long decision instead of waiting for it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::AgentError;

thread_local! {
    // The flag is kept with the thread, so that it reaches a search even when another agent wraps that search.
    static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// From now on, decisions on this thread fail once the flag is set.
pub fn interrupt_when(flag: Arc<AtomicBool>) {
    FLAG.with(|own| drop(own.set(flag)));
}

/// Fails if this thread's decisions are to be abandoned.
pub fn check_interrupt() -> Result<(), AgentError> {
    let set = FLAG.with(|flag| flag.get().is_some_and(|flag| flag.load(Ordering::Relaxed)));
    if set { Err(AgentError::new(0, "it was interrupted")) } else { Ok(()) }
}
