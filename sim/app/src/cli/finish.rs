//! Plays what is left of a run, and shows its results.

use salad_base::text::{counted, grouped, printable, shell_line};
use salad_base::{ErrorKind, Result};
use salad_runs::config::{Command, Config};
use salad_runs::run::{Run, Watch};
use salad_runs::store;
use salad_stats::summary::{Summary, Verdict};

use super::{INTERRUPTED, Stop, print, progress, show, tell};

/// For a run that `open` makes of stored ones.
pub(super) fn open_and_run(config: &Config, open: impl FnOnce(&mut Watch<'_>) -> Result<Run>) -> Result<u8> {
    let Some((run, stop)) = progress::open(open)? else {
        tell("Interrupted. Give the same command again to go on");
        return Ok(INTERRUPTED);
    };
    run_to_end(config, run, &stop)
}

/// Prints results as JSON or in words. The words include the line about the `setting`; beside JSON, that line goes to
/// standard error.
pub(super) fn print_results(
    config: &Config,
    setting: &str,
    json: impl FnOnce() -> String,
    words: impl FnOnce() -> Result<String>,
) -> Result<()> {
    if !config.json {
        return print(&printable(&words()?));
    }
    tell(setting);
    print(&json())
}

pub(super) fn run_to_end(config: &Config, mut run: Run, stop: &Stop) -> Result<u8> {
    run.notices().iter().for_each(|notice| tell(&format!("note: {notice}")));
    let folder = run.folder().map(|folder| folder.display().to_string()).unwrap_or_default();
    let began = run.progress();
    let most = if config.command == Command::Compare { "up to " } else { "" };
    let left = began.total - began.games;
    tell(&match began.games {
        0 => format!("Playing {most}{} with seed {}, into {folder}", counted(left, "game"), run.seed()),
        all if left == 0 => format!("{folder} has all of its {}\n", counted(all, "game")),
        some => format!("Playing {most}{} after {}, into {folder}", counted(left, "more game"), grouped(some)),
    });

    let (played, stopped) = progress::play(&mut run, stop);
    let reached = run.progress();
    let resume = shell_line(&["salad", "resume", &folder, "--allow-exec"][..3 + usize::from(config.has_programs())]);
    let kept =
        format!("{} of {} are kept. To go on: {resume}", grouped(run.saved_games()), counted(reached.total, "game"));
    match played {
        Ok(summary) => {
            let setting = run.folder().map(store::setting).transpose()?.unwrap_or_default();
            print_results(config, &setting, || summary.to_json(), || show::summary(&summary, &setting))?;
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
