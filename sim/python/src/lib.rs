//! `saladsim._native`, the compiled part of the Python package. The Python files in `package/` wrap it in the
//! interfaces that users see.

mod agent;
mod batch;
mod columns;
mod errors;
mod models;
mod policy;
mod position;
mod rules;
mod runs;
mod state;
mod tensors;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use self::errors::{guarded, raise};

/// Runs the `salad` command, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    guarded(|| Ok(py.detach(|| salad::internal::main(arguments))))
}

#[pyfunction]
fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// Each game's name, and the agent that plays it when none is named.
#[pyfunction]
fn games() -> Vec<(&'static str, &'static str)> {
    salad_play::games::ALL.iter().map(|facts| (facts.name, facts.usual_agent)).collect()
}

/// One line that says who played in the run in this folder, what they knew, the deck and the changed rules.
#[pyfunction]
fn setting(folder: PathBuf) -> PyResult<String> {
    salad::internal::setting(&folder).map_err(raise)
}

/// The file that holds the options of the training run that made a model.
#[pyfunction]
fn training_options(model: PathBuf) -> PyResult<PathBuf> {
    salad::internal::TrainPlan::saved_options(&model).map_err(raise)
}

/// Refuses a folder or a move log that a new run could not take, because it is already in use.
#[pyfunction]
fn check_free(folder: Option<PathBuf>, log: Option<PathBuf>) -> PyResult<()> {
    salad::internal::check_free(folder.as_deref(), log.as_deref()).map_err(raise)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::agent::{Agent, check_agent};
    #[pymodule_export]
    use super::models::{load_model, new_model, save_model};
    #[pymodule_export]
    use super::{batch::Batch, columns::columns, rules::Rules, runs::Options, state::State};
    #[pymodule_export]
    use super::{check_free, games, main, setting, training_options, version};
}
