//! Hears Ctrl-C, and a system's request to terminate, in the way that suits each system.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// What a request to stop does with a flag.
#[derive(Clone, Copy)]
pub(super) enum Reaction {
    /// It sets the flag.
    Set,
    /// It ends the program if the flag is set.
    LeaveIfSet,
}

/// Adds a reaction, which comes after any that were added before. If no handler can be set, a request to stop ends the
/// program at once, and a run's last checkpoint still stands.
///
/// A hang-up keeps its usual effect, so that `nohup` works.
#[cfg(unix)]
pub(super) fn on_stop(reaction: Reaction, flag: &Arc<AtomicBool>) {
    use signal_hook::consts::{SIGINT, SIGTERM};
    use signal_hook::flag::{register, register_conditional_shutdown};
    for number in [SIGINT, SIGTERM] {
        let _ = match reaction {
            Reaction::Set => register(number, flag.clone()),
            Reaction::LeaveIfSet => register_conditional_shutdown(number, super::INTERRUPTED.into(), flag.clone()),
        };
    }
}

/// Windows has no signals. Its console tells a handler of Ctrl-C and Ctrl-Break.
#[cfg(windows)]
pub(super) fn on_stop(reaction: Reaction, flag: &Arc<AtomicBool>) {
    use std::sync::atomic::Ordering::Relaxed;
    use std::sync::{Mutex, PoisonError};
    static REACTIONS: Mutex<Vec<(Reaction, Arc<AtomicBool>)>> = Mutex::new(Vec::new());
    REACTIONS.lock().unwrap_or_else(PoisonError::into_inner).push((reaction, flag.clone()));
    // A program has one handler, so only the first call sets it.
    let _ = ctrlc::set_handler(|| {
        for (reaction, flag) in REACTIONS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            match reaction {
                Reaction::Set => flag.store(true, Relaxed),
                Reaction::LeaveIfSet if flag.load(Relaxed) => std::process::exit(super::INTERRUPTED.into()),
                Reaction::LeaveIfSet => {}
            }
        }
    });
}

/// Makes a file that outgrows the system's limit fail like one on a full disk, with a message.
pub(super) fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
