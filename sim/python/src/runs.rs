//! A run's options as a Python object, with methods that play, record and merge runs, and check a game.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::prelude::*;
use salad::internal::{for_game, from_keywords};
use salad::{Config, Run, serde_json};
use salad_studies::benchmark::benchmark;
use salad_studies::check::{CheckJob, check};
use salad_studies::experiment::{Experiment, Halt};

use crate::errors::{guarded, raise};
use crate::policy::{Function, Raised};

/// Raises each notice as a Python warning. `caller` is how many Python frames up the user's own code is.
fn warn<'a>(py: Python<'_>, mut notices: impl Iterator<Item = &'a String>, caller: usize) -> PyResult<()> {
    notices.try_for_each(|notice| py.import("warnings")?.call_method1("warn", (notice, py.None(), caller)).map(drop))
}

#[pyclass]
pub(crate) struct Options {
    pub(crate) config: Config,
    raised: Raised,
}

/// Does `work` with the GIL released. The work calls its argument now and then, to ask whether it should go on. After
/// Ctrl-C or an exception from `poll` the answer is no, and that exception is returned once the work has stopped.
fn interruptibly<T: Send>(
    py: Python<'_>,
    poll: Option<Py<PyAny>>,
    work: impl FnOnce(&mut dyn FnMut() -> ControlFlow<()>) -> T + Send,
) -> PyResult<T> {
    let mut interrupted = Ok(());
    let done = py.detach(|| {
        work(&mut || {
            if interrupted.is_ok() {
                interrupted = Python::attach(|py| {
                    py.check_signals()?;
                    poll.iter().try_for_each(|poll| poll.call0(py).map(drop))
                });
            }
            if interrupted.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    interrupted.map(|()| done)
}

impl Options {
    /// Plays the run to its end, and returns its summary as JSON. A run that is stopped can be resumed, if it has a
    /// folder.
    fn finish(&self, py: Python<'_>, mut run: Run, poll: Option<Py<PyAny>>) -> PyResult<String> {
        let played = interruptibly(py, poll, |go_on| run.play_interruptibly(|_| go_on()))?;
        Ok(played.map_err(|error| self.raised.or(error))?.to_json())
    }
}

#[pymethods]
impl Options {
    /// `keys` is a JSON object of config keys and rule keys. `deck` stands for the content of the deck's file.
    #[new]
    #[pyo3(signature = (keys, deck = None))]
    fn new(keys: &str, deck: Option<Vec<u8>>) -> PyResult<Self> {
        guarded(|| Ok(Self { config: from_keywords(keys, deck).map_err(raise)?, raised: Raised::default() }))
    }

    /// Reads the arguments of `salad tournament`, `solo` or `sweep`. Also returns the flags for `salad merge`.
    #[staticmethod]
    fn from_arguments(arguments: Vec<OsString>) -> PyResult<(Self, Vec<OsString>)> {
        guarded(|| {
            let (config, output) = salad::internal::bulk_config(arguments).map_err(raise)?;
            Ok((Self { config, raised: Raised::default() }, output))
        })
    }

    /// The file of the deck, and the files of the profiles that say how well players know food.
    fn files(&self) -> (Option<PathBuf>, Vec<PathBuf>) {
        self.config.files()
    }

    /// Makes `name` stand for a policy.
    fn seat(&mut self, name: &str, policy: &Bound<'_, PyAny>) -> PyResult<()> {
        let function = Function::of(policy, &self.raised)?;
        let config = self.config.clone();
        if function.is_particular() {
            // Only the game is wanted here. If the options make none, the run itself will say what is wrong with them.
            let alone = config.clone().with(|config| config.lineup.agents.clear());
            for_game!(alone.game_name(), G => alone.env_spec::<G>().map_or(Ok(()), |spec| function.check(&spec.game)))
                .map_err(raise)?;
        }
        self.config =
            for_game!(self.config.game_name(), G => Ok(config.define(name, move |game: &G| function.agent(game))))
                .map_err(raise)?;
        Ok(())
    }

    /// Checks the run, and writes its options to a folder without playing. Returns its number of games and its notices.
    fn prepare(&self, folder: PathBuf) -> PyResult<(u64, Vec<String>)> {
        guarded(|| {
            let run = Run::new(self.config.clone().with(|config| config.run.log = None).out(folder)).map_err(raise)?;
            Ok((run.progress().total, run.notices().to_vec()))
        })
    }

    /// Plays the run, and returns its summary as JSON. `poll` is called about ten times a second.
    #[pyo3(signature = (poll = None))]
    fn play(&self, py: Python<'_>, poll: Option<Py<PyAny>>) -> PyResult<String> {
        guarded(|| {
            let run = py.detach(|| Run::new(self.config.clone())).map_err(raise)?;
            warn(py, run.notices().iter(), 3)?;
            self.finish(py, run, poll)
        })
    }

    /// Records a data set, and returns its counts as JSON. Ctrl-C stops the recording, and keeps the finished games.
    fn record(&self, py: Python<'_>, observe: Vec<String>, out: PathBuf) -> PyResult<String> {
        guarded(|| {
            let mut interrupted = Ok(());
            let recorded = py.detach(|| {
                salad::internal::record(&self.config, &observe, &out, &mut |so_far| {
                    let notices = so_far.notices.iter().filter(|_| so_far.games == 0);
                    interrupted = Python::attach(|py| warn(py, notices, 2).and_then(|()| py.check_signals()));
                    if interrupted.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })
            });
            interrupted?;
            Ok(serde_json::json!(recorded.map_err(|error| self.raised.or(error))?).to_string())
        })
    }

    /// Does what `salad check` does, and returns the verdict as JSON.
    fn check(&self, py: Python<'_>) -> PyResult<String> {
        guarded(|| {
            let checked = interruptibly(py, None, |go_on| {
                let (job, plan) = CheckJob::new(&self.config)?;
                check(&job, Experiment::open(&self.config, &plan, None, &mut |_| go_on())?)
            })?;
            match checked {
                Ok(verdict) => Ok(serde_json::json!(verdict).to_string()),
                Err(Halt::Failed(error)) => Err(self.raised.or(error)),
                Err(Halt::Stopped) => Err(raise(salad::Error::failure("the check was stopped"))),
            }
        })
    }

    /// Does what `salad benchmark` does in these `tasks`, or in all if there are none. Returns the scores as JSON.
    fn benchmark(&self, py: Python<'_>, tasks: Vec<String>) -> PyResult<String> {
        guarded(|| {
            let played = interruptibly(py, None, |go_on| benchmark(&self.config, &tasks, &mut |_| go_on()))?;
            Ok(serde_json::json!(played.map_err(|error| self.raised.behind(py, error))?).to_string())
        })
    }

    fn merge(&self, py: Python<'_>, shards: Vec<PathBuf>) -> PyResult<String> {
        guarded(|| self.finish(py, py.detach(|| Run::merge(&shards, self.config.clone())).map_err(raise)?, None))
    }
}
