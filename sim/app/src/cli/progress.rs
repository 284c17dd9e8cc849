//! The progress bars, and Ctrl-C. A bar clears itself from the terminal when it is dropped.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use salad_base::Result;
use salad_base::text::{counted, grouped};
use salad_runs::run::{Progress, Run, Watch};
use salad_stats::summary::Summary;
use salad_studies::experiment::StudyStage;

use super::signals::{Reaction, on_stop, survive_size_limit};
use super::tell;

/// Records whether the user has pressed Ctrl-C, or the system has asked the program to terminate.
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Starts to listen.
    pub fn listen() -> Self {
        Self::listen_with(Arc::default())
    }

    /// Like [`listen`](Self::listen), but a second Ctrl-C ends the program at once.
    pub fn listen_once() -> Self {
        Self::listen_with(Self::leave_when(false))
    }

    /// Lets the first Ctrl-C end the program, for a command that has nothing to save.
    pub(super) fn at_once() {
        Self::leave_when(true);
    }

    /// Returns a flag that starts as `set`. A signal that comes while the flag is set ends the program.
    fn leave_when(set: bool) -> Arc<AtomicBool> {
        let flag = Arc::new(AtomicBool::new(set));
        on_stop(Reaction::LeaveIfSet, &flag);
        flag
    }

    fn listen_with(heard: Arc<AtomicBool>) -> Self {
        on_stop(Reaction::Set, &heard);
        survive_size_limit();
        Self(heard)
    }

    /// Whether a signal to stop has come.
    pub fn heard(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// A progress bar of games, which shows only on a terminal. It checks for Ctrl-C whenever it moves.
struct GamesBar<'a> {
    bar: ProgressBar,
    stop: &'a Stop,
    stopping: bool,
}

impl<'a> GamesBar<'a> {
    fn new(progress: Progress, stop: &'a Stop) -> Self {
        let template = "{wide_bar:.green/dim} {human_pos}/{human_len} games, {rate}, {eta} left";
        let rate = |state: &ProgressState, out: &mut dyn Write| {
            let _ = out.write_str(&speed(state.per_sec()));
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid").with_key("rate", rate);
        let bar = ProgressBar::new(progress.total).with_style(style).with_position(progress.games);
        bar.reset_eta();
        Self { bar, stop, stopping: false }
    }

    fn watch(&mut self, progress: Progress) -> ControlFlow<()> {
        self.bar.set_position(progress.games);
        if self.stop.0.swap(false, Ordering::Relaxed) {
            if std::mem::replace(&mut self.stopping, true) {
                salad_play::bots::kill_all();
                std::process::exit(super::INTERRUPTED.into());
            }
            self.bar.suspend(|| tell("Stopping. Press Ctrl-C again to leave at once."));
        }
        if self.stopping { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A progress bar for a job that goes through named stages. It shows only on a terminal.
pub(super) struct StageBar<'a> {
    bar: ProgressBar,
    stop: &'a Stop,
}

impl<'a> StageBar<'a> {
    pub(super) fn new(stop: &'a Stop) -> Self {
        let template = "{msg} {wide_bar:.green/dim} {pos}/{len}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        Self { bar: ProgressBar::new(0).with_style(style), stop }
    }

    /// Shows the stage, and checks for Ctrl-C.
    pub(super) fn show(&self, stage: &StudyStage) -> ControlFlow<()> {
        self.bar.set_message(stage.name.clone());
        self.bar.set_length(stage.total as u64);
        self.bar.set_position(stage.done as u64);
        if self.stop.heard() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A speed in games a second, a minute or an hour, so that a slow run does not show as 0.
fn speed(a_second: f64) -> String {
    let units = [(1.0, "a second"), (60.0, "a minute"), (3600.0, "an hour")];
    let (seconds, unit) = units.into_iter().find(|(seconds, _)| a_second * seconds >= 2.0).unwrap_or(units[2]);
    format!("{} {unit}", grouped((a_second * seconds).round() as u64))
}

/// Opens a stored run. If one of its files has lost games, they are played again under a progress bar. Until then there
/// is nothing to save, so Ctrl-C leaves at once.
///
/// Returns `None` if Ctrl-C came while lost games were being played.
pub(super) fn open(open: impl FnOnce(&mut Watch<'_>) -> Result<Run>) -> Result<Option<(Run, Stop)>> {
    let at_once = Stop::leave_when(true);
    let stop = Stop::listen();
    let mut bar = None::<GamesBar<'_>>;
    let run = open(&mut |progress| {
        at_once.store(false, Ordering::Relaxed);
        // Each file that has lost games gets a bar of its own, unless the user has asked to stop.
        let goes_on = |bar: &ProgressBar| bar.length() == Some(progress.total) && bar.position() <= progress.games;
        if !bar.as_ref().is_some_and(|own| own.stopping || goes_on(&own.bar)) {
            bar = None;
            tell(&format!("Playing {} again, which a file of the run has lost", counted(progress.total, "game")));
        }
        bar.get_or_insert_with(|| GamesBar::new(progress, &stop)).watch(progress)
    });
    at_once.store(false, Ordering::Relaxed);
    if bar.is_some_and(|bar| bar.stopping) { Ok(None) } else { Ok(Some((run?, stop))) }
}

/// Plays the run under a bar. Also returns whether it was told to stop.
pub(super) fn play(run: &mut Run, stop: &Stop) -> (Result<Summary>, bool) {
    let before = run.progress();
    let mut bar = GamesBar::new(before, stop);
    let began = Instant::now();
    let summary = run.play_interruptibly(|progress| bar.watch(progress));
    let stopped = bar.stopping;
    drop(bar);

    let games = run.progress().games - before.games;
    if summary.is_ok() && games > 0 {
        let seconds = began.elapsed().as_secs_f64();
        tell(&format!("Played {} in {seconds:.2} s ({})\n", grouped(games), speed(games as f64 / seconds)));
    }
    (summary, stopped)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slow_run_has_a_speed() {
        assert_eq!([1234.0, 0.4, 0.01].map(super::speed), ["1,234 a second", "24 a minute", "36 an hour"]);
    }
}
