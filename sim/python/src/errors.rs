//! Turns the library's errors and panics into Python's exceptions.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use salad::{Error, ErrorKind, Subject};

pyo3::import_exception!(saladsim._errors, IllegalActionError);
pyo3::import_exception!(saladsim._errors, OptionError);

pub(crate) fn raise(error: Error) -> PyErr {
    match (error.kind(), error.subject()) {
        (ErrorKind::BadInput, Subject::Move) => IllegalActionError::new_err(error.to_string()),
        (ErrorKind::BadInput, Subject::Config) => OptionError::new_err(error.to_string()),
        (ErrorKind::BadInput, _) => PyValueError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// Turns a panic in `work` into a `RuntimeError`. PyO3 would raise an exception that `except Exception` misses.
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = salad::internal::panic_message(&*panic);
        Err(PyRuntimeError::new_err(format!("saladsim hit a bug of its own: {message}")))
    })
}
