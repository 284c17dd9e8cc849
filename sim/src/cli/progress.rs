//! The progress bar, and Ctrl-C.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use salad::internal::grouped;
use salad::{Error, Run, Summary};
use signal_hook::consts::{SIGINT, SIGTERM};

/// Plays the run under a bar, which shows only on a terminal. Also returns whether it was told to stop.
pub(crate) fn play(run: &mut Run) -> (Result<Summary, Error>, bool) {
    // A hang-up keeps its usual effect, so that `nohup` works. If a handler cannot be set, the signal ends the
    // program at once, and the last checkpoint still stands.
    let (signal, mut stopping) = (Arc::new(AtomicBool::new(false)), false);
    for number in [SIGINT, SIGTERM] {
        let _ = signal_hook::flag::register(number, signal.clone());
    }
    let template = "{wide_bar:.green/dim} {human_pos}/{human_len} games, {rate} a second, {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid").with_key(
        "rate",
        |state: &ProgressState, out: &mut dyn Write| {
            let _ = out.write_str(&grouped(state.per_sec() as u64));
        },
    );
    let bar = ProgressBar::new(run.progress().total).with_style(style);
    let began = Instant::now();
    let summary = run.play_watched(|progress| {
        bar.set_position(progress.games);
        if signal.swap(false, Ordering::Relaxed) {
            if std::mem::replace(&mut stopping, true) {
                salad::internal::kill_bots();
                std::process::exit(crate::INTERRUPTED.into());
            }
            bar.suspend(|| crate::tell("Finishing the games under way. Press Ctrl-C again to leave at once."));
        }
        if stopping { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    bar.finish_and_clear();

    if summary.is_ok() {
        let (games, seconds) = (run.progress().games, began.elapsed().as_secs_f64());
        crate::tell(&format!(
            "Played {} in {seconds:.2} s ({} a second)\n",
            grouped(games),
            grouped((games as f64 / seconds) as u64)
        ));
    }
    (summary, stopping)
}
