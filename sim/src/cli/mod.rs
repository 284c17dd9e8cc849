//! The `salad` command.

mod args;
mod flags;
mod progress;
mod show;
mod train;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;

use self::args::{Cli, Subcommands};
pub(crate) use self::flags::RUNS;
use self::flags::given;
pub use self::progress::Stop;
pub use self::train::course;
use crate::error::Result;
use crate::setup::config::Command;
use crate::text::{grouped, printable, shell_line};
use crate::{Config, Error, ErrorKind, Run};

/// The exit status after Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Runs the command line, whose first word is the program's name, and returns the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    exit_status(obey(Cli::parse_from(&arguments).command, &arguments))
}

fn obey(command: Subcommands, arguments: &[OsString]) -> Result<u8> {
    match command {
        Subcommands::Tournament { tournament, figures } => run(figures.apply(tournament.config(Command::Tournament)?)),
        Subcommands::Solo(asked) => run(asked.config()?),
        Subcommands::Compare { tournament, metric, margin } => {
            run(given(given(tournament.config(Command::Compare)?, metric, Config::metric), margin, Config::margin))
        }
        Subcommands::Sweep { grid, tournament, figures } => {
            run(grid.apply(figures.apply(tournament.config(Command::Sweep)?))?)
        }
        Subcommands::Report { run } => print(&printable(&format!("{}\n", crate::report(run)?.display()))).map(|()| 0),
        Subcommands::Train(asked) => train::hand_over(asked, &arguments[2..]),
    }
}

/// Tells the user of an error, if there is one.
pub fn exit_status(result: Result<u8>) -> u8 {
    result.unwrap_or_else(|error| {
        tell(&format!("error: {error}"));
        if error.kind() == ErrorKind::BadInput { 2 } else { 1 }
    })
}

fn run(config: Config) -> Result<u8> {
    let (json, most) = (config.json, if config.command == Command::Compare { "up to " } else { "" });
    let mut run = Run::new(config)?;
    for notice in run.notices() {
        tell(&format!("note: {notice}"));
    }
    let folder = run.folder().map(|folder| folder.display().to_string()).unwrap_or_default();
    tell(&format!("Playing {most}{} games with seed {}, into {folder}", grouped(run.progress().total), run.seed()));

    let (played, stopped) = progress::play(&mut run);
    let reached = run.progress();
    let kept = format!("{} of {} games are kept in {folder}", grouped(reached.games), grouped(reached.total));
    match played {
        Ok(summary) => print(&if json { summary.to_json() } else { printable(&show::summary(&summary)) })?,
        Err(error) if stopped && reached.games < reached.total => tell(&format!("error: {error}")),
        Err(error) => return Err(Error::failure(format!("{error}\n{kept}"))),
    }
    if reached.games < reached.total {
        tell(&format!("Interrupted: {kept}"));
        return Ok(INTERRUPTED);
    }
    tell(&format!("\nFor charts: {}", shell_line(&["salad", "report", &folder])));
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
            Err(Error::failure(format!("cannot print the results: {cause}")))
        }
        _ => Ok(()),
    }
}
