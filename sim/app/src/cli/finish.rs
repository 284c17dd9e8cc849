//! Plays what is left of a run, and shows its results.

use std::path::Path;

use salad_base::text::{counted, grouped, shell_line};
use salad_base::{ErrorKind, Result};
use salad_play::games::Facts;
use salad_runs::config::{Command, Config};
use salad_runs::run::{Run, Watch, resume_command};
use salad_stats::summary::{Summary, Verdict};

use super::{INTERRUPTED, Stop, note, print, progress, tell};
use crate::document::Document;
use crate::report;

/// Finishes the run that `open` makes from stored files, by resuming a run or by merging shards.
pub(super) fn open_and_run(config: &Config, open: impl FnOnce(&mut Watch<'_>) -> Result<Run>) -> Result<u8> {
    let Some((run, stop)) = progress::open(open)? else {
        tell("Interrupted. Give the same command again to go on");
        return Ok(INTERRUPTED);
    };
    run_to_end(config, run, &stop)
}

/// Prints the results of the run in `folder`, as JSON or as text. The text includes the line about who played under
/// which rules. Beside JSON, that line goes to standard error.
pub(super) fn print_results(
    config: &Config,
    folder: &Path,
    json: impl FnOnce() -> String,
    document: impl FnOnce(&Facts) -> Document,
) -> Result<()> {
    let mut document = if config.run.json { Document::default() } else { document(&report::facts_of(folder)?) };
    report::add_setting(&mut document, folder)?;
    if !config.run.json {
        return print(&document.text());
    }
    tell(&document.setting);
    print(&json())
}

/// Plays until the run ends or the user stops it, prints the results, and returns the exit status.
pub(super) fn run_to_end(config: &Config, mut run: Run, stop: &Stop) -> Result<u8> {
    note(run.notices());
    let path = run.folder().map(Path::to_owned).unwrap_or_default();
    let folder = path.display().to_string();
    let began = run.progress();
    let most = if config.command() == Command::Compare { "up to " } else { "" };
    let left = began.total - began.games;
    tell(&match began.games {
        0 => format!("Playing {most}{} with seed {}, into {folder}", counted(left, "game"), run.seed()),
        all if left == 0 => format!("{folder} has all of its {}\n", counted(all, "game")),
        some => format!("Playing {most}{} after {}, into {folder}", counted(left, "more game"), grouped(some)),
    });

    let (played, stopped) = progress::play(&mut run, stop);
    let reached = run.progress();
    let resume = resume_command(&path, config.has_programs());
    let kept =
        format!("{} of {} are kept. To go on: {resume}", grouped(run.saved_games()), counted(reached.total, "game"));
    match played {
        Ok(summary) => {
            print_results(config, &path, || summary.to_json(), |facts| report::of_summary(facts, &summary))?;
            if matches!(&summary, Summary::Comparison(found) if found.verdict == Verdict::Undecided && !stopped) {
                tell(&format!("\nTo play on: {resume} --games {}", 10 * reached.games));
            }
        }
        Err(error) if stopped && !run.is_finished() => tell(&format!("error: {error}")),
        Err(error) => return Err(error.with_kind(ErrorKind::Failure).and(format!("\n{kept}"))),
    }
    if !run.is_finished() {
        tell(&format!("\nInterrupted: {kept}"));
        return Ok(INTERRUPTED);
    }
    tell(&format!("\nFor charts: {}", shell_line(&["salad", "report", &folder])));
    tell(&format!("For one game: {}", shell_line(&["salad", "replay", &folder, &run.first_game().to_string()])));
    Ok(0)
}
