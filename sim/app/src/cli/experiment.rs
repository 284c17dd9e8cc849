//! Runs `salad check`, `salad tune` or `salad strategy` under a progress bar, and shows its results.

use std::path::Path;

use salad_base::text::{json, shell_line};
use salad_base::{ErrorKind, Result};
use salad_play::games::Facts;
use salad_runs::config::{Command, Config};
use salad_runs::run::resume_command;
use salad_studies::experiment::{Experiment, Halt, Plan, StudyResults, StudyStage};
use salad_studies::{check, strategy, tune};
use serde::Serialize;

use super::finish::print_results;
use super::progress::StageBar;
use super::{INTERRUPTED, Stop, note, tell};
use crate::document::Document;
use crate::report;

/// `stored` is the folder of a run to resume, or `None` to start a new one.
pub(super) fn run(config: &Config, stored: Option<&Path>) -> Result<u8> {
    match config.command() {
        Command::Check => {
            let (job, plan) = check::CheckJob::new(config)?;
            play(config, &plan, stored, |experiment| check::check(&job, experiment), report::check::document)
        }
        Command::Tune => {
            let (job, plan) = tune::TuneJob::new(config)?;
            play(config, &plan, stored, |experiment| tune::tune(&job, experiment), report::tuning::document)
        }
        _ => {
            let (job, plan) = strategy::StrategyJob::new(config)?;
            play(config, &plan, stored, |experiment| strategy::strategy(&job, experiment), report::strategy::document)
        }
    }
}

/// `work` plays the experiment, which is a series of tournaments, and `document` presents what it found.
fn play<T: Serialize>(
    config: &Config,
    plan: &Plan,
    stored: Option<&Path>,
    work: impl FnOnce(Experiment<'_>) -> Result<StudyResults<T>, Halt>,
    document: fn(&Facts, &T) -> Document,
) -> Result<u8> {
    let stop = Stop::listen_once();
    let bar = StageBar::new(&stop);
    let mut watch = |stage: &StudyStage| bar.show(stage);
    let experiment = Experiment::open(config, plan, stored, &mut watch)?;
    let path = experiment.path();
    let folder = path.display().to_string();
    let known = &plan.outline.notices;
    note(known);
    tell(&format!("Playing with seed {}, into {folder}\n", plan.outline.options.seed));

    let worked = work(experiment);
    drop(bar);
    let kept = format!("what has been measured is kept. To go on: {}", resume_command(&path, config.has_programs()));
    let finished = match worked {
        Ok(done) => done,
        Err(Halt::Failed(error)) if !stop.heard() => {
            return Err(error.with_kind(ErrorKind::Failure).and(format!("\nHowever, {kept}")));
        }
        Err(_) => {
            tell(&format!("Interrupted: {kept}"));
            return Ok(INTERRUPTED);
        }
    };
    let notices = finished.notices.iter().chain(&finished.kept_files);
    note(notices.filter(|notice| !known.contains(notice)));
    let charts = match config.command() {
        Command::Check => report::report(&path)?.display().to_string(),
        _ => shell_line(&["salad", "report", &folder]),
    };
    print_results(config, &path, || json(&finished), |facts| document(facts, &finished.results))?;
    tell(&format!("\nFor charts: {charts}"));
    if config.command() == Command::Tune {
        let best = path.join(tune::BEST).display().to_string();
        tell(&format!("To play the best: {}", shell_line(&["salad", "tournament", "--config", &best])));
    }
    Ok(0)
}
