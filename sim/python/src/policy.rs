//! A Python function in a seat.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use salad::agents::{Agent, AgentError, Turn};
use salad::engine::{Encoded, Move};

/// The first exception that any policy of a run raised, to raise again in the caller.
pub(crate) type Raised = Arc<Mutex<Option<PyErr>>>;

pub(crate) struct Policy {
    /// From a batch of observations and masks to an array of `int64`.
    pub(crate) function: Arc<Py<PyAny>>,
    pub(crate) raised: Raised,
    pub(crate) encoding: u32,
    pub(crate) size: usize,
    pub(crate) actions: usize,
}

impl<G: Encoded> Agent<G> for Policy {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        let open = turns.iter().filter(|turn| turn.legal().forced().is_none());
        let count = open.clone().count();
        let mut observations = vec![0.0; count * self.size];
        let mut masks = vec![false; count * self.actions];
        for ((turn, observation), mask) in
            open.zip(observations.chunks_mut(self.size)).zip(masks.chunks_mut(self.actions))
        {
            G::encode_in(self.encoding, turn.view(), observation);
            G::mask(turn.view(), mask);
        }
        let ask = |py: Python<'_>| -> PyResult<Vec<i64>> {
            let observations = PyArray1::from_vec(py, observations).reshape([count, self.size])?;
            let masks = PyArray1::from_vec(py, masks).reshape([count, self.actions])?;
            Ok(self
                .function
                .bind(py)
                .call1((observations, masks))?
                .extract::<PyReadonlyArray1<'_, i64>>()?
                .as_array()
                .to_vec())
        };
        let actions = if count == 0 { Ok(Vec::new()) } else { Python::attach(ask) };
        let actions = actions.map_err(|error| {
            self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            AgentError::new(0, "it raised an exception")
        })?;

        let mut actions = actions.into_iter();
        for (index, (turn, step)) in turns.iter().zip(moves).enumerate() {
            let view = turn.view();
            let forced = turn.legal().forced();
            let action = if forced.is_some() { 0 } else { actions.next().unwrap_or(-1) };
            *step = forced.or_else(|| G::move_of(view, action.try_into().ok()?)).ok_or_else(|| {
                let legal: Vec<usize> = view.legal().iter().map(|step| G::action(view, step)).collect();
                AgentError::new(index, format!("action {action} is not legal; the legal ones are {legal:?}"))
            })?;
        }
        Ok(())
    }
}
