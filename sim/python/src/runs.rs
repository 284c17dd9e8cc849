//! Configs, and runs of them.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError};

use pyo3::prelude::*;
use salad::engine::Encoded;
use salad::internal::for_game;
use salad::{Config, Run};

use crate::policy::{Policy, Raised};
use crate::{guarded, raise};

/// How many Python frames up the user's own code is.
const CALLER: usize = 3;

#[pyclass]
pub(crate) struct Options {
    pub(crate) config: Config,
    raised: Raised,
}

impl Options {
    fn with_policy<G: Encoded>(&self, name: &str, function: Arc<Py<PyAny>>, encoding: u32) -> Config {
        let raised = self.raised.clone();
        self.config.clone().observed_in(encoding).define(name, move |game: &G| Policy {
            function: function.clone(),
            raised: raised.clone(),
            encoding,
            size: game.layout_in(encoding).iter().map(|(_, length)| length).sum(),
            actions: if encoding == 1 { G::ACTIONS } else { G::ACTIONS_2 },
        })
    }

    /// Returns the summary as JSON. Ctrl-C stops it, as does an exception from `poll`. A folder can then be resumed.
    fn finish(&self, py: Python<'_>, mut run: Run, poll: Option<Py<PyAny>>) -> PyResult<String> {
        let mut interrupted = Ok(());
        let played = py.detach(|| {
            let summary = run.play_interruptibly(|_| {
                if interrupted.is_ok() {
                    interrupted = Python::attach(|py| {
                        py.check_signals()?;
                        poll.iter().try_for_each(|poll| poll.call0(py).map(drop))
                    });
                }
                if interrupted.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            Ok(summary.to_json())
        });
        interrupted?;
        played.map_err(|error| {
            self.raised.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_else(|| raise(error))
        })
    }
}

#[pymethods]
impl Options {
    /// `keys` is a JSON object of config keys and rule keys. `deck` stands for the content of the deck's file.
    #[new]
    #[pyo3(signature = (keys, deck = None))]
    fn new(keys: &str, deck: Option<Vec<u8>>) -> PyResult<Self> {
        guarded(|| Ok(Self { config: Config::from_json(keys, deck).map_err(raise)?, raised: Raised::default() }))
    }

    /// From the arguments of `salad tournament`, `solo` or `sweep`. Also returns the flags for `salad merge`.
    #[staticmethod]
    fn from_arguments(arguments: Vec<OsString>) -> PyResult<(Self, Vec<OsString>)> {
        guarded(|| {
            let (config, output) = salad::internal::bulk_config(arguments).map_err(raise)?;
            Ok((Self { config, raised: Raised::default() }, output))
        })
    }

    /// Makes `name` stand for a batched policy.
    fn seat(&mut self, name: &str, function: Py<PyAny>, encoding: u32) -> PyResult<()> {
        let function = Arc::new(function);
        self.config = for_game!(self.config.game_name(), G => Ok(self.with_policy::<G>(name, function, encoding)))
            .map_err(raise)?;
        Ok(())
    }

    /// Checks the run, and writes its options to a folder without playing. Returns its games and its notices.
    fn prepare(&self, folder: PathBuf) -> PyResult<(u64, Vec<String>)> {
        guarded(|| {
            let run = Run::new(self.config.clone().without_log().out(folder)).map_err(raise)?;
            Ok((run.progress().total, run.notices().to_vec()))
        })
    }

    /// `poll` is called about ten times a second.
    #[pyo3(signature = (poll = None))]
    fn play(&self, py: Python<'_>, poll: Option<Py<PyAny>>) -> PyResult<String> {
        guarded(|| {
            let run = py.detach(|| Run::new(self.config.clone())).map_err(raise)?;
            for notice in run.notices() {
                py.import("warnings")?.call_method1("warn", (notice, py.None(), CALLER))?;
            }
            self.finish(py, run, poll)
        })
    }

    fn merge(&self, py: Python<'_>, shards: Vec<PathBuf>) -> PyResult<String> {
        guarded(|| self.finish(py, py.detach(|| Run::merge(&shards, self.config.clone())).map_err(raise)?, None))
    }
}
