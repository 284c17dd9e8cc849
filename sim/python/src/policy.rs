//! Lets a Python function (a `saladsim.Policy`) fill a seat as an agent.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use salad::Error;
use salad::agents::internal::{Tensor, TensorWriter};
use salad::agents::{Agent, AgentError, Playable, Turn};
use salad::engine::Move;
use salad::internal::SimGame;
use salad_play::environment::check_tensor;

use crate::errors::{OptionError, raise};
use crate::rules::widest;
use crate::tensors::{self, Shaped};

/// The first exception that any policy raised, to raise again in the caller.
#[derive(Clone, Default)]
pub(crate) struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    /// The exception that a policy raised, or if there was none, the library's own `error`.
    pub(crate) fn or(&self, error: Error) -> PyErr {
        self.take().unwrap_or_else(|| raise(error))
    }

    /// The library's own `error`, which says where a policy failed, with the policy's exception as its cause. Ctrl-C and
    /// a request to exit are passed on as they are.
    pub(crate) fn behind(&self, py: Python<'_>, error: Error) -> PyErr {
        match self.take() {
            Some(raised) if !raised.is_instance_of::<PyException>(py) => raised,
            cause => {
                let error = raise(error);
                error.set_cause(py, cause);
                error
            }
        }
    }

    fn take(&self) -> Option<PyErr> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// A `saladsim.Policy`.
#[derive(Clone)]
pub(crate) struct Function {
    /// It takes a list of batched arrays and a batch of masks, and returns the actions as an array of `int64`.
    decide: Arc<Py<PyAny>>,
    tensors: Vec<Tensor>,
    /// Whether the policy gets the arrays and the actions of random rules, whatever rules it plays under.
    random_rules: bool,
    /// Whether the function decides for many games in one call.
    batched: bool,
    raised: Raised,
}

impl Function {
    pub(crate) fn of(policy: &Bound<'_, PyAny>, raised: &Raised) -> PyResult<Self> {
        let names: Vec<String> = policy.getattr("_arrays")?.extract()?;
        let tensors: Vec<Tensor> = names.iter().map(|name| tensors::named(name)).collect::<PyResult<_>>()?;
        if let Some(tensor) = tensors.iter().find(|tensor| !tensor.is_visible()) {
            return Err(OptionError::new_err(format!(
                "a policy cannot observe {:?}: its seat may not see that",
                tensor.name()
            )));
        }
        let decide = Arc::new(policy.getattr("_decide")?.unbind());
        let random_rules = policy.getattr("random_rules")?.is_truthy()?;
        let batched = policy.getattr("batched")?.is_truthy()?;
        Ok(Self { decide, tensors, random_rules, batched, raised: raised.clone() })
    }

    /// Whether the policy asks for arrays that some games or rules do not have.
    pub(crate) fn is_particular(&self) -> bool {
        self.random_rules || self.tensors.iter().any(|&tensor| tensor != Tensor::Observation)
    }

    /// Refuses a game under whose rules one of the policy's arrays cannot be written.
    pub(crate) fn check<G: SimGame>(&self, game: &G) -> Result<(), Error> {
        let game = if self.random_rules { &widest()? } else { game };
        self.tensors.iter().try_for_each(|&tensor| check_tensor(game, tensor))
    }

    pub(crate) fn agent<G: SimGame>(&self, game: &G) -> FunctionAgent<G> {
        let widest = self.random_rules.then(G::widest).flatten();
        let game = widest.as_ref().unwrap_or(game);
        FunctionAgent {
            actions: G::actions_in(game.full_encoding()),
            writers: self.tensors.iter().map(|&tensor| TensorWriter::new(game, tensor)).collect(),
            function: self.clone(),
        }
    }
}

pub(crate) struct FunctionAgent<G: Playable> {
    function: Function,
    /// How many actions the game has, which is the length of a mask.
    actions: usize,
    writers: Vec<TensorWriter<G>>,
}

impl<G: Playable> FunctionAgent<G> {
    fn ask(&mut self, turns: &[&Turn<'_, G>]) -> PyResult<Vec<i64>> {
        let mut masks = vec![false; turns.len() * self.actions];
        for (turn, mask) in turns.iter().zip(masks.chunks_exact_mut(self.actions)) {
            turn.legal().iter().for_each(|step| mask[G::action(turn.view(), step)] = true);
        }
        let rows = |writer: &mut TensorWriter<G>| {
            let mut numbers = vec![0.0; turns.len() * writer.size()];
            for (turn, out) in turns.iter().zip(numbers.chunks_exact_mut(writer.size())) {
                writer.write_visible(turn.view(), out);
            }
            Shaped(numbers, [&[turns.len()], writer.shape()].concat())
        };
        let arrays: Vec<Shaped> = self.writers.iter_mut().map(rows).collect();
        Python::attach(|py| {
            let arrays = arrays.into_iter().map(|array| array.into_array(py)).collect::<PyResult<Vec<_>>>()?;
            let masks = PyArray1::from_vec(py, masks).reshape([turns.len(), self.actions])?;
            let actions = self.function.decide.bind(py).call1((arrays, masks))?;
            Ok(actions.extract::<PyReadonlyArray1<'_, i64>>()?.as_array().to_vec())
        })
    }
}

impl<G: Playable> Agent<G> for FunctionAgent<G> {
    fn wants_full_batches(&self) -> bool {
        self.function.batched
    }

    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        let (places, open): (Vec<_>, Vec<_>) =
            turns.iter().enumerate().filter(|(_, turn)| turn.legal().forced().is_none()).unzip();
        let actions = if open.is_empty() { Ok(Vec::new()) } else { self.ask(&open) };
        let actions = actions.map_err(|error| {
            // A policy that is asked about one game at a time marks its exception with the game that it failed in.
            let row = Python::attach(|py| error.value(py).getattr("_saladsim_row")?.extract()).unwrap_or(0);
            let failure = AgentError::new(row, error.to_string()).among(&places);
            self.function.raised.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            failure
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
