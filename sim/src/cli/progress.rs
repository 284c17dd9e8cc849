//! The progress bar, and Ctrl-C.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::base::Error;
use crate::base::text::grouped;
use crate::run::Run;
use crate::stats::summary::Summary;

/// Hears Ctrl-C, and a request to terminate.
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A hang-up keeps its usual effect, so that `nohup` works. If a handler cannot be set, the signal ends the
    /// program at once, and the last checkpoint still stands.
    pub fn listen() -> Self {
        Self::listen_with(Arc::default())
    }

    /// The same, but a second Ctrl-C ends the program at once.
    pub fn listen_once() -> Self {
        Self::listen_with(Self::leave_when(false))
    }

    /// Lets the first end the program, for a command that has nothing to save.
    pub(super) fn at_once() {
        Self::leave_when(true);
    }

    /// Ends the program at a signal that comes while the flag is set.
    fn leave_when(set: bool) -> Arc<AtomicBool> {
        let flag = Arc::new(AtomicBool::new(set));
        for number in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_conditional_shutdown(number, super::INTERRUPTED.into(), flag.clone());
        }
        flag
    }

    fn listen_with(heard: Arc<AtomicBool>) -> Self {
        for number in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register(number, heard.clone());
        }
        // A file that outgrows its limit then fails like one on a full disk.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        Self(heard)
    }

    /// Whether one has come.
    pub fn heard(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Plays the run under a bar, which shows only on a terminal. Also returns whether it was told to stop.
pub(super) fn play(run: &mut Run, Stop(signal): Stop) -> (Result<Summary, Error>, bool) {
    let before = run.progress().games;
    let mut stopping = false;
    let template = "{wide_bar:.green/dim} {human_pos}/{human_len} games, {rate} a second, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid").with_key(
        "rate",
        |state: &ProgressState, out: &mut dyn Write| {
            let _ = out.write_str(&grouped(state.per_sec() as u64));
        },
    );
    let bar = ProgressBar::new(run.progress().total).with_style(style).with_position(before);
    bar.reset_eta();
    let began = Instant::now();
    let summary = run.play_watched(|progress| {
        bar.set_position(progress.games);
        if signal.swap(false, Ordering::Relaxed) {
            if std::mem::replace(&mut stopping, true) {
                crate::bots::kill_all();
                std::process::exit(super::INTERRUPTED.into());
            }
            bar.suspend(|| super::tell("Finishing the games under way. Press Ctrl-C again to leave at once."));
        }
        if stopping { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();

    if summary.is_ok() && run.progress().games > before {
        let games = run.progress().games - before;
        let seconds = began.elapsed().as_secs_f64();
        super::tell(&format!(
            "Played {} in {seconds:.2} s ({} a second)\n",
            grouped(games),
            grouped((games as f64 / seconds) as u64)
        ));
    }
    (summary, stopping)
}
