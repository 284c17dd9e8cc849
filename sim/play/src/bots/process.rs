//! The process of an outside bot, which is a user's program that plays a seat. Whatever the program does, a question
//! ends within the timeout and nothing is left running.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use salad_agents::internal::check_interrupt;
use salad_base::text::printable;
use salad_base::{Error, Result};

/// In bytes: the longest answer, and the most that a bot may write to standard error between two answers.
const MAX_ANSWER: usize = 64 << 10;
const MAX_STDERR: usize = 1 << 20;

/// How long a bot has to leave by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(1);

/// How often a wait for an answer looks for Ctrl-C.
const INTERRUPT_EVERY: Duration = Duration::from_millis(100);

/// The bot, and any processes that it has started.
type Child = Mutex<Box<dyn ChildWrapper>>;

static RUNNING: Mutex<Vec<Weak<Child>>> = Mutex::new(Vec::new());

/// Takes a lock even if another thread has panicked with it, since the bots must still be ended.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every bot at once, for a program that is about to exit without unwinding.
pub fn kill_all() {
    lock(&RUNNING).iter().filter_map(Weak::upgrade).for_each(|child| kill(&child));
}

pub(super) struct Bot {
    command: Vec<String>,
    timeout: Duration,
    process: Option<Process>,
}

/// A running bot. Another thread does the reading and writing, because either can block for ever.
struct Process {
    child: Arc<Child>,
    questions: Sender<String>,
    answers: Receiver<Answer>,
    stderr_bytes: Arc<AtomicUsize>,
    /// Hangs up once all of the bot's standard error has been passed on.
    relayed: Receiver<()>,
}

type Answer = Result<String, Trouble>;

enum Trouble {
    /// The bot has closed a pipe. This holds the pipe's error, if there was one.
    Gone(Option<io::Error>),
    Flood(&'static str),
}

impl Bot {
    pub(super) fn new(command: Vec<String>, timeout: Duration) -> Self {
        Self { command, timeout, process: None }
    }

    pub(super) fn command(&self) -> String {
        self.command.join(" ")
    }

    /// Sends one line, and returns the line that comes back or what went wrong.
    pub(super) fn ask(&mut self, request: &str) -> Result<String> {
        let process = match &mut self.process {
            Some(process) => process,
            empty => empty.insert(
                Process::start(&self.command).map_err(|cause| Error::failed(cause).within("it could not start"))?,
            ),
        };
        let _ = process.questions.send(format!("{request}\n"));
        let problem = match process.answer(self.timeout)? {
            Some(Ok(answer)) => {
                process.stderr_bytes.store(0, Ordering::Relaxed);
                return Ok(answer);
            }
            Some(Err(Trouble::Flood(what))) => format!("it flooded its output: {what}"),
            Some(Err(Trouble::Gone(cause))) => {
                let error = Error::failure(match wait(&process.child, Instant::now() + GRACE) {
                    Some(status) => format!("it stopped without answering ({status})"),
                    None => "it closed its input or its output without answering".to_owned(),
                });
                return Err(cause.into_iter().fold(error, Error::because));
            }
            None => format!(
                "it gave no answer within timeout={} seconds. Does it flush its output?",
                self.timeout.as_secs_f64()
            ),
        };
        Err(Error::failure(problem))
    }

    pub(super) fn kill(&mut self) {
        if let Some(process) = self.process.take() {
            kill(&process.child);
            let _ = process.relayed.recv_timeout(GRACE);
        }
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        end_all([self]);
    }
}

/// Closes the bots' input, and kills any that have not exited by the end of one grace period.
pub(super) fn end_all<'a>(bots: impl IntoIterator<Item = &'a mut Bot>) {
    let processes = bots.into_iter().filter_map(|bot| bot.process.take());
    let closed: Vec<_> = processes.map(|Process { child, relayed, .. }| (child, relayed)).collect();
    let deadline = Instant::now() + GRACE;
    for (child, _) in &closed {
        wait(child, deadline);
        kill(child);
    }
    let deadline = Instant::now() + GRACE;
    for (_, relayed) in &closed {
        let _ = relayed.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    }
}

impl Process {
    /// Waits for the next answer. Returns `None` if the time runs out.
    fn answer(&self, timeout: Duration) -> Result<Option<Answer>> {
        let deadline = Instant::now() + timeout;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            check_interrupt().map_err(Error::failed)?;
            match self.answers.recv_timeout(left.min(INTERRUPT_EVERY)) {
                Ok(answer) => return Ok(Some(answer)),
                Err(RecvTimeoutError::Disconnected) => return Ok(Some(Err(Trouble::Gone(None)))),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(None)
    }

    fn start(words: &[String]) -> io::Result<Self> {
        // `which` also finds the `.bat` and `.cmd` programs of Windows, which `Command` does not look for.
        let mut command = Command::new(which::which(&words[0]).unwrap_or_else(|_| words[0].clone().into()));
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        // In a group of its own, a bot misses the terminal's Ctrl-C, and its own children can be ended with it.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            let mut flags = process_wrap::std::CreationFlags(Default::default());
            flags.0.0 = CREATE_NEW_PROCESS_GROUP;
            command.wrap(flags).wrap(process_wrap::std::JobObject);
        }
        let mut child = command.spawn()?;
        let piped = "the command asked for a pipe";
        let input = child.stdin().take().expect(piped);
        let output = child.stdout().take().expect(piped);
        let errors = child.stderr().take().expect(piped);
        let child = Arc::new(Mutex::new(child));
        let mut running = lock(&RUNNING);
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(&child));

        let (questions, asked) = mpsc::channel();
        let (answer, answers) = mpsc::channel();
        let (relaying, relayed) = mpsc::channel();
        let stderr_bytes = Arc::new(AtomicUsize::new(0));
        let complaint = answer.clone();
        let count = stderr_bytes.clone();
        let start_threads = || {
            thread::Builder::new().spawn(move || exchange_lines(input, output, &asked, &answer))?;
            thread::Builder::new().spawn(move || relay(errors, &count, &complaint, relaying))
        };
        start_threads().inspect_err(|_| kill(&child))?;
        Ok(Self { child, questions, answers, stderr_bytes, relayed })
    }
}

fn exchange_lines(mut input: ChildStdin, output: ChildStdout, questions: &Receiver<String>, answers: &Sender<Answer>) {
    let mut output = BufReader::new(output);
    for question in questions {
        let mut line = Vec::new();
        let read = input
            .write_all(question.as_bytes())
            .and_then(|()| output.by_ref().take(MAX_ANSWER as u64).read_until(b'\n', &mut line));
        let _ = answers.send(match read {
            Ok(MAX_ANSWER) => Err(Trouble::Flood("a line of more than 64 KB")),
            Ok(0) => Err(Trouble::Gone(None)),
            Err(cause) => Err(Trouble::Gone(Some(cause))),
            Ok(_) if !output.buffer().is_empty() => {
                Err(Trouble::Flood("more than one line for one request. Print notes to standard error"))
            }
            Ok(_) => Ok(String::from_utf8_lossy(&line).into_owned()),
        });
    }
    // The bot's output stays open after its input ends, so that it can print a last line without a broken pipe.
    drop(input);
    let _ = io::copy(&mut output.take(MAX_ANSWER as u64), &mut io::sink());
}

/// Passes on what the bot writes to standard error, such as a traceback.
fn relay(errors: ChildStderr, stderr_bytes: &AtomicUsize, answers: &Sender<Answer>, _until_done: Sender<()>) {
    let mut errors = BufReader::new(errors);
    let mut line = Vec::new();
    while errors.by_ref().take(MAX_ANSWER as u64).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        if stderr_bytes.fetch_add(line.len(), Ordering::Relaxed) > MAX_STDERR {
            let _ = answers.send(Err(Trouble::Flood("more than 1 MB on standard error for one request")));
            return;
        }
        let _ = writeln!(io::stderr(), "{}", printable(String::from_utf8_lossy(&line).trim_end()));
        line.clear();
    }
}

/// The bot's exit status, if it ends in time.
fn wait(child: &Child, deadline: Instant) -> Option<std::process::ExitStatus> {
    loop {
        let status = lock(child).try_wait().ok()?;
        if status.is_some() || Instant::now() > deadline {
            return status;
        }
        thread::sleep(Duration::from_millis(2));
    }
}

fn kill(child: &Child) {
    // Killing fails only if the bot and its children have all ended already.
    let _ = lock(child).start_kill();
    // The library's own wait would never return on Windows, once `try_wait` has seen the bot end.
    wait(child, Instant::now() + GRACE);
}
