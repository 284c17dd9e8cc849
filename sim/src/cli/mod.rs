//! The `salad` command.

mod advice;
mod args;
mod completions;
mod deck;
mod flags;
mod lists;
mod play;
mod progress;
mod replay;
mod screen;
mod show;
mod train;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;

use self::args::{Cli, Subcommands};
use self::flags::given;
pub use self::progress::Stop;
pub use self::train::train_plan;
use crate::base::text::{grouped, printable, shell_line};
use crate::base::{Error, ErrorKind, RUNS, Result};
use crate::bots;
use crate::config::{Command, Config, Out};
use crate::report::report;
use crate::run::Run;
use crate::spec::Spec;
use crate::stats::summary::{Summary, Verdict};

/// The exit status after Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Runs the command line, whose first word is the program's name, and returns the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    exit_status(dispatch(Cli::parse_from(&arguments).command, &arguments))
}

fn dispatch(command: Subcommands, arguments: &[OsString]) -> Result<u8> {
    match command {
        Subcommands::Bulk(asked) => run_to_end(asked.config()?, Run::new),
        Subcommands::Play(asked) => play::play(*asked),
        Subcommands::Replay(asked) => replay::replay(asked),
        Subcommands::Report { run } => print(&printable(&format!("{}\n", report(run)?.display()))).map(|()| 0),
        Subcommands::Resume { run, games, threads, allow_exec, json } => {
            let config = given(given(Config::of_run(&run)?, games, Config::games), threads, Config::threads);
            run_to_end(Config { allow_exec, json, ..config }, |config| Run::resume(&run, config))
        }
        Subcommands::Merge { shards, out, log, json } => {
            let config = given(Config::of_run(&shards[0])?.out_under(RUNS), out, Config::out);
            run_to_end(Config { json, ..given(config, log, Config::log) }, |config| Run::merge(&shards, config))
        }
        Subcommands::Deck(asked) => print(&deck::describe(asked)?).map(|()| 0),
        Subcommands::Train(asked) => train::start_trainer(*asked, &arguments[2..]),
        Subcommands::Agents => print(&lists::agents()).map(|()| 0),
        Subcommands::Rules { game } => print(&lists::rules(game.as_deref())?).map(|()| 0),
        Subcommands::Completions { shell } => print(&completions::script(shell)).map(|()| 0),
    }
}

/// The config that a command such as `tournament` asks for, and those of its flags that `salad merge` takes too.
/// Exits if the arguments cannot be parsed.
pub fn bulk_config(arguments: Vec<OsString>) -> Result<(Config, Vec<OsString>)> {
    let Subcommands::Bulk(asked) = Cli::parse_from(["salad".into()].into_iter().chain(arguments)).command else {
        return Err(Error::bad_input("the command must be tournament, solo or sweep"));
    };
    let config = asked.config()?;
    let mut output = Vec::<OsString>::new();
    if let Some(Out::At(folder)) = &config.out {
        output.extend(["--out".into(), folder.into()]);
    }
    output.extend(
        config.log.iter().flat_map(|log| ["--log".into(), log.into()]).chain(config.json.then(|| "--json".into())),
    );
    Ok((config, output))
}

/// Tells the user of an error, if there is one.
pub fn exit_status(result: Result<u8>) -> u8 {
    result.unwrap_or_else(|error| {
        tell(&format!("error: {error}"));
        if error.kind() == ErrorKind::BadInput { 2 } else { 1 }
    })
}

/// Plays what is left of a run, and shows its results.
fn run_to_end(config: Config, open: impl FnOnce(Config) -> Result<Run>) -> Result<u8> {
    let json = config.json;
    let most = if config.command == Command::Compare { "up to " } else { "" };
    let starts_programs =
        config.agents.iter().any(|agent| Spec::parse(agent).is_ok_and(|spec| spec.name == bots::NAME));
    let stop = Stop::listen();
    let mut run = open(config)?;
    run.notices().iter().for_each(|notice| tell(&format!("note: {notice}")));
    let folder = run.folder().map(|folder| folder.display().to_string()).unwrap_or_default();
    let began = run.progress();
    let left = grouped(began.total - began.games);
    let seed = run.seed();
    tell(&match began.games {
        0 => format!("Playing {most}{left} games with seed {seed}, into {folder}"),
        all if all == began.total => format!("{folder} has all of its {} games\n", grouped(all)),
        some => format!("Playing {most}{left} more games after {}, into {folder}", grouped(some)),
    });

    let (played, stopped) = progress::play(&mut run, stop);
    let reached = run.progress();
    let resume = shell_line(&["salad", "resume", &folder, "--allow-exec"][..3 + usize::from(starts_programs)]);
    let kept = format!("{} of {} games are kept. To go on: {resume}", grouped(reached.games), grouped(reached.total));
    match played {
        Ok(summary) => {
            print(&if json { summary.to_json() } else { printable(&show::summary(&summary)?) })?;
            if matches!(&summary, Summary::Comparison(found) if found.verdict == Verdict::Undecided && !stopped) {
                tell(&format!("\nTo play on: {resume} --games {}", 10 * reached.games));
            }
        }
        Err(error) if stopped && reached.games < reached.total => tell(&format!("error: {error}")),
        Err(error) => return Err(error.with_kind(ErrorKind::Failure).and(format!("\n{kept}"))),
    }
    if reached.games < reached.total {
        tell(&format!("\nInterrupted: {kept}"));
        return Ok(INTERRUPTED);
    }
    tell(&format!("\nFor charts: {}", shell_line(&["salad", "report", &folder])));
    tell(&format!("For one game: {}", shell_line(&["salad", "replay", &folder, &run.first_game().to_string()])));
    Ok(0)
}

/// Writes a line to standard error. If that is closed, there is nobody to tell.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// Writes to standard output. A reader that stops early, as `head` does, is no failure.
pub fn print(text: &str) -> Result<(), Error> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failed(cause).within("cannot print the results"))
        }
        _ => Ok(()),
    }
}
