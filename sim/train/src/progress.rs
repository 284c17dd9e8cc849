//! What the user sees of a training run: a line for each evaluation of the model, and a progress bar on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use salad::internal::{Point, grouped, tell};

const TICKS: f64 = 1000.0;

pub(crate) struct ProgressDisplay(ProgressBar);

impl ProgressDisplay {
    pub(crate) fn new() -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar:.green/dim} {percent}%, {msg}").expect("the template is valid");
        Self(ProgressBar::new(TICKS as u64).with_style(style))
    }

    /// Moves the bar. `done` is the share of the run's time or steps that is spent.
    pub(crate) fn advance(&self, done: f64, steps: u64, seconds: f64) {
        let rate = steps as f64 / seconds;
        let left = seconds * (1.0 - done) / done.max(1e-6);
        self.0.set_message(format!(
            "{} steps, {} a second, {} left",
            grouped(steps),
            grouped(rate as u64),
            clock(left)
        ));
        self.0.set_position((done * TICKS) as u64);
    }

    /// Prints the line for one evaluation.
    pub(crate) fn show(&self, point: &Point, opponent: &str) {
        let time = clock(point.seconds);
        let steps = grouped(point.steps);
        let mark = if point.best { "  saved" } else { "" };
        self.0.suspend(|| tell(&format!("{time:>8} {steps:>13} steps  {}{mark}", figures(point, opponent))));
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// An evaluation in words: the model's result with its interval, then the opponent's result.
pub(crate) fn figures(point: &Point, opponent: &str) -> String {
    let [own, theirs] = point.shown();
    format!("{} {own}, {opponent} {theirs}", point.metric.replace('_', " "))
}

fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}
