//! The `salad` command.

mod advise;
mod args;
mod benchmark;
mod completions;
mod deck;
mod experiment;
mod experiment_args;
mod finish;
mod fit;
mod flags;
mod lists;
mod play;
mod profile_file;
mod progress;
mod quiz;
mod record;
mod replay;
mod screen;
#[cfg(feature = "serve")]
mod serve;
mod signals;
mod train;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::thread;

use clap::Parser;
use salad_base::text::printable;
use salad_base::{Error, ErrorKind, RUNS, Result};
use salad_runs::config::{Config, Out};
use salad_runs::run::Run;

use self::args::{Cli, Subcommands};
use self::finish::{open_and_run, run_to_end};
use self::flags::given;
pub use self::progress::Stop;
pub use self::train::train_plan;
use crate::report;

/// The exit status after Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// How many open files the program asks the system to allow.
const OPEN_FILES: u64 = 4096;

/// Runs the command line, whose first word is the program's name, and returns the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    signals::survive_size_limit();
    // macOS allows 256 open files until a program asks for more, which is too few for outside bots or a web table.
    let _ = rlimit::increase_nofile_limit(OPEN_FILES);
    // The main thread's stack is only 1 MB on Windows, so the command gets a thread with the 8 MB of other systems.
    let run = move || exit_status(dispatch(Cli::parse_from(&arguments).command, &arguments));
    match thread::Builder::new().stack_size(8 << 20).spawn(run) {
        Ok(command) => command.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(cause) => exit_status(Err(Error::failed(cause).within("cannot start a thread"))),
    }
}

fn dispatch(command: Subcommands, arguments: &[OsString]) -> Result<u8> {
    match command {
        Subcommands::Bulk(asked) => {
            let config = asked.config()?;
            let stop = Stop::listen();
            run_to_end(&config, Run::new(config.clone())?, &stop)
        }
        Subcommands::Play(asked) => play::play(*asked),
        #[cfg(feature = "serve")]
        Subcommands::Serve(asked) => serve::serve(asked),
        Subcommands::Replay(asked) => replay::replay(asked),
        Subcommands::Check(asked) => experiment::run(&asked.config()?, None),
        Subcommands::Tune(asked) => experiment::run(&asked.config()?, None),
        Subcommands::Strategy(asked) => experiment::run(&asked.config()?, None),
        Subcommands::Advise(asked) => advise::run(*asked),
        Subcommands::Report { run, title, notes, charts } => {
            let page = report::write(&run, title, notes, charts.as_deref())?;
            print(&printable(&format!("{}\n", page.display()))).map(|()| 0)
        }
        Subcommands::Resume { run, games, threads, allow_exec, json } => {
            let mut config = given(given(Config::of_run(&run)?, games, Config::games), threads, Config::threads);
            config.lineup.allow_exec = allow_exec;
            config.run.json = json;
            if config.command().is_experiment() {
                return experiment::run(&config, Some(&run));
            }
            open_and_run(&config, |watch| Run::resume_watched(&run, &config, watch))
        }
        Subcommands::Merge { shards, out, log, json } => {
            let config = given(Config::of_run(&shards[0])?.out_under(RUNS), out, Config::out);
            let config = given(config, log, Config::log).with(|config| config.run.json = json);
            open_and_run(&config, |_| Run::merge(&shards, config.clone()))
        }
        Subcommands::Deck(asked) => print(&deck::describe(asked)?).map(|()| 0),
        Subcommands::Fit(asked) => fit::fit(*asked),
        Subcommands::Quiz(asked) => screen::status(quiz::quiz(*asked)),
        Subcommands::Train(asked) => train::start_trainer(*asked, &arguments[2..]),
        Subcommands::Benchmark(asked) => benchmark::benchmark(asked),
        Subcommands::Record(asked) => record::record(*asked),
        Subcommands::Agents => print(&lists::agents()).map(|()| 0),
        Subcommands::Rules { game, preset } => print(&lists::rules(game.as_deref(), preset.as_deref())?).map(|()| 0),
        Subcommands::Completions { shell } => print(&completions::script(shell)).map(|()| 0),
    }
}

/// The config that a command such as `tournament` asks for, and its output flags, which `salad merge` takes too.
/// Exits if the arguments cannot be parsed.
pub fn bulk_config(arguments: Vec<OsString>) -> Result<(Config, Vec<OsString>)> {
    let Subcommands::Bulk(asked) = Cli::parse_from(["salad".into()].into_iter().chain(arguments)).command else {
        return Err(Error::bad_input("the command must be tournament, solo or sweep"));
    };
    let config = asked.config()?;
    let mut output = Vec::<OsString>::new();
    if let Some(Out::At(folder)) = &config.run.out {
        output.extend(["--out".into(), folder.into()]);
    }
    output.extend(config.run.log.iter().flat_map(|log| ["--log".into(), log.into()]));
    output.extend(config.run.json.then(|| "--json".into()));
    Ok((config, output))
}

/// Prints the error, if there is one, and returns the exit status: 2 for bad input, and 1 for any other failure.
pub fn exit_status(result: Result<u8>) -> u8 {
    result.unwrap_or_else(|error| {
        tell(&format!("error: {error}"));
        if error.kind() == ErrorKind::BadInput { 2 } else { 1 }
    })
}

/// Writes a line to standard error. If that is closed, there is nobody to tell.
pub fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// Tells the user each notice, on a line of its own.
fn note(notices: impl IntoIterator<Item: Display>) {
    notices.into_iter().for_each(|notice| tell(&format!("note: {notice}")));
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
