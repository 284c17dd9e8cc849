//! The `salad` command.

mod args;
mod progress;
mod show;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use salad::internal::{grouped, printable};
use salad::{Error, ErrorKind, Run};

const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    run(args::Cli::parse()).unwrap_or_else(|error| {
        tell(&format!("error: {error}"));
        ExitCode::from(if error.kind() == ErrorKind::BadInput { 2 } else { 1 })
    })
}

fn run(cli: args::Cli) -> Result<ExitCode, Error> {
    let (config, json) = cli.config()?;
    let mut run = Run::new(config)?;
    for notice in run.notices() {
        tell(&format!("note: {notice}"));
    }
    let folder = run.folder().map(|folder| folder.display().to_string()).unwrap_or_default();
    tell(&format!("Playing {} games with seed {}, into {folder}", grouped(run.progress().total), run.seed()));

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
        return Ok(ExitCode::from(INTERRUPTED));
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes a line to standard error. If that is closed, there is nobody to tell.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// Writes to standard output. A reader that stops early, as `head` does, is no failure.
fn print(text: &str) -> Result<(), Error> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot print the results: {cause}")))
        }
        _ => Ok(()),
    }
}
