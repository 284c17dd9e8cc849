//! Plays a tuning or a strategy run under a progress bar, and shows its results.

use std::ops::ControlFlow;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use salad_base::text::{json, shell_line};
use salad_base::{ErrorKind, Result};
use salad_runs::config::{Command, Config};
use salad_runs::store;
use salad_studies::experiment::{Experiment, Finished, Halt, Plan, Stage};
use salad_studies::strategy;
use salad_studies::tune;
use serde::Serialize;

use super::finish::print_results;
use super::{INTERRUPTED, Stop, show, tell};

/// `stored` is the folder of a run to go on with.
pub(super) fn run(config: &Config, stored: Option<&Path>) -> Result<u8> {
    if config.command == Command::Tune {
        let (job, plan) = tune::Job::new(config)?;
        play(
            config,
            &plan,
            stored,
            |experiment| tune::tune(&job, experiment),
            |found, setting| Ok(show::tuning(found, setting)),
        )
    } else {
        let (job, plan) = strategy::Job::new(config)?;
        play(config, &plan, stored, |experiment| strategy::strategy(&job, experiment), show::strategy)
    }
}

fn play<T: Serialize>(
    config: &Config,
    plan: &Plan,
    stored: Option<&Path>,
    work: impl FnOnce(Experiment<'_>) -> Result<Finished<T>, Halt>,
    words: impl FnOnce(&T, &str) -> Result<String>,
) -> Result<u8> {
    let stop = Stop::listen_once();
    let style = ProgressStyle::with_template("{msg} {wide_bar:.green/dim} {pos}/{len}").expect("the template is valid");
    let bar = ProgressBar::new(0).with_style(style);
    let mut watch = |stage: &Stage| {
        bar.set_message(stage.name.clone());
        bar.set_length(stage.total as u64);
        bar.set_position(stage.done as u64);
        if stop.heard() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let experiment = Experiment::open(config, plan, stored, &mut watch)?;
    let path = experiment.path();
    let folder = path.display().to_string();
    let known = &plan.outline.notices;
    known.iter().for_each(|notice| tell(&format!("note: {notice}")));
    tell(&format!("Playing with seed {}, into {folder}\n", plan.outline.options.seed));

    let worked = work(experiment);
    bar.finish_and_clear();
    let resume = shell_line(&["salad", "resume", &folder, "--allow-exec"][..3 + usize::from(config.has_programs())]);
    let kept = format!("what has been measured is kept. To go on: {resume}");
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
    notices.filter(|notice| !known.contains(notice)).for_each(|notice| tell(&format!("note: {notice}")));
    let setting = store::setting(&path)?;
    print_results(config, &setting, || json(&finished), || words(&finished.results, &setting))?;
    tell(&format!("\nFor charts: {}", shell_line(&["salad", "report", &folder])));
    if config.command == Command::Tune {
        let best = path.join(tune::BEST).display().to_string();
        tell(&format!("To play the best: {}", shell_line(&["salad", "tournament", "--config", &best])));
    }
    Ok(0)
}
