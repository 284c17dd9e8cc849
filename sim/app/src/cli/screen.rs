//! Standard input and output, for a game that a person plays or reads.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anstream::{AutoStream, ColorChoice};
use salad_base::Error;
use salad_base::text::printable;
use salad_engine::Seat;
use salad_play::games::narration::Voice;

/// The most bytes that are read of a line. No real answer is this long, and the rest of such a line is dropped.
const LONGEST: u64 = 1024;

/// Why a game was left before its end.
pub(super) enum Left {
    /// Nobody reads the output any more, which is no failure.
    Unread,
    Failed(Error),
}

impl From<Error> for Left {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for Left {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::Unread,
            _ => Self::Failed(Error::failed(cause).within("cannot use the terminal")),
        }
    }
}

/// The exit status of a command that used the screen.
pub(super) fn status(shown: Result<(), Left>) -> Result<u8, Error> {
    match shown {
        Err(Left::Failed(error)) => Err(error),
        _ => Ok(0),
    }
}

/// How to write for standard output. A terminal gets cards such as `10♥`, and colour unless `NO_COLOR` is set. A pipe
/// gets `TH`, as in the files.
pub(super) fn voice(person: Option<Seat>) -> Voice {
    let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    Voice { person, signs: io::stdout().is_terminal(), colour, is_newcomer: false }
}

pub(super) fn say<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.as_ref()))
}

/// Prompts on `out` for one line, and returns the line trimmed. Returns `None` at the end of the input.
pub(super) fn ask(out: &mut (impl Write + IsTerminal)) -> io::Result<Option<String>> {
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    out.write_all(b"> ").and_then(|()| out.flush())?;
    if input.by_ref().take(LONGEST).read_until(b'\n', &mut line)? == LONGEST as usize && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    let typed = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
    // A terminal echoes what is typed. Without one, the line is echoed here, so that a transcript has it too.
    if !(input.is_terminal() && out.is_terminal()) {
        writeln!(out, "{}", printable(&typed))?;
    } else if !line.ends_with(b"\n") {
        writeln!(out)?;
    }
    Ok((!line.is_empty()).then_some(typed))
}
