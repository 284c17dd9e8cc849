//! `saladsim._native`. The package's Python files give it the interfaces that users see.

mod batch;
mod columns;
mod policy;
mod runs;
mod table;

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use salad::internal::{SimGame, for_game, game_names};
use salad::{Error, ErrorKind};

fn raise(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::BadInput => PyValueError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// A panic would reach Python as an exception that `except Exception` does not catch.
fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        Err(PyRuntimeError::new_err(format!(
            "saladsim hit a bug of its own: {}",
            salad::internal::panic_message(&*panic)
        )))
    })
}

/// Runs the `salad` command, and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    guarded(|| Ok(py.detach(|| salad::internal::main(arguments))))
}

/// Each game's name, and the bound of its observations.
#[pyfunction]
fn games() -> PyResult<Vec<(&'static str, f64)>> {
    let bound = |name| for_game!(Some(name), G => Ok((name, G::FACTS.training.observation_bound)));
    game_names().into_iter().map(bound).collect::<Result<_, _>>().map_err(raise)
}

/// Refuses a folder or a log that a new run would.
#[pyfunction]
fn check_free(folder: Option<PathBuf>, log: Option<PathBuf>) -> PyResult<()> {
    salad::internal::check_free(folder.as_deref(), log.as_deref()).map_err(raise)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{batch::Batch, check_free, columns::columns, games, main, runs::Options, table::Table};
}
