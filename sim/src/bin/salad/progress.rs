//! The progress bar, and Ctrl-C.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use salad::internal::grouped;
use salad::{Error, Run, Summary};

static STOP: AtomicBool = AtomicBool::new(false);

/// Plays the run under a bar, which shows only on a terminal.
pub(crate) fn play(run: &mut Run) -> Result<Summary, Error> {
    // The first Ctrl-C lets the games under way finish, and a second leaves at once. Without the handler, the
    // first does, and the last checkpoint still stands.
    let _ = ctrlc::set_handler(|| {
        if STOP.swap(true, Ordering::Relaxed) {
            salad::internal::kill_bots();
            std::process::exit(crate::INTERRUPTED.into());
        }
    });
    let template = "{wide_bar:.green/dim} {human_pos}/{human_len} games, {rate} a second, {eta} left";
    let style = ProgressStyle::with_template(template).map_err(Error::failure)?.with_key(
        "rate",
        |state: &ProgressState, out: &mut dyn Write| {
            let _ = out.write_str(&grouped(state.per_sec() as u64));
        },
    );
    let bar = ProgressBar::new(run.progress().total).with_style(style);
    let began = Instant::now();
    let summary = run.play_watched(|progress| {
        bar.set_position(progress.games);
        if STOP.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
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
    summary
}
