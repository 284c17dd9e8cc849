//! `saladsim.State`. It is wholly in Rust, since programs copy and step it by the million.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use salad::engine::Seat;

use crate::errors::{guarded, raise};
use crate::position::AnyPosition;
use crate::tensors::{self, Floats};

/// One game in progress, hidden cards and all. `Game.start` and `Game.load` make one.
///
/// Forced moves are turns too. Actions and arrays are those of encoding 2, or of encoding 3 if the rules need it.
#[pyclass(module = "saladsim")]
pub(crate) struct State {
    /// The `Game` that it belongs to.
    #[pyo3(get)]
    game: Py<PyAny>,
    pub(crate) inner: Box<dyn AnyPosition>,
    /// The calls that led to the state, up to the last start, load or sample. Each is a tuple of a name and arguments,
    /// such as `("start", seed, deal)`. A pickle holds these calls, and unpickling repeats them.
    origin: Py<PyTuple>,
    /// The actions made since then.
    actions: Vec<u8>,
}

impl State {
    pub(crate) fn new(game: Py<PyAny>, inner: Box<dyn AnyPosition>, origin: Bound<'_, PyTuple>) -> Self {
        Self { game, inner, origin: origin.unbind(), actions: Vec::new() }
    }

    fn seat(&self, seat: Option<i64>) -> PyResult<Seat> {
        let players = self.inner.players();
        match seat {
            Some(seat) if (0..players as i64).contains(&seat) => Ok(Seat::new(seat as usize)),
            Some(seat) => Err(PyValueError::new_err(format!("a seat is from 0 to {}, not {seat}", players - 1))),
            None => self.inner.turn().ok_or_else(|| PyValueError::new_err("the game is over, so name a seat")),
        }
    }

    /// Every call that led to the state, with its latest actions as the last.
    fn calls<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let play = ("play", PyBytes::new(py, &self.actions)).into_bound_py_any(py)?;
        Ok(self.origin.bind(py).iter().chain([play]).collect())
    }
}

fn helper<'py>(py: Python<'py>, module: &str, name: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import(module)?.getattr(name)
}

/// Reads an action. Anything but an integer is left to `saladsim._actions`, which converts or refuses it.
fn number(action: &Bound<'_, PyAny>) -> PyResult<i64> {
    action.extract().or_else(|_| helper(action.py(), "saladsim._actions", "one")?.call1((action,))?.extract())
}

#[pymethods]
impl State {
    /// The seat to move, or `None` once the game is over.
    #[getter]
    fn turn(&self) -> Option<usize> {
        self.inner.turn().map(Seat::index)
    }

    /// Each seat's score so far, with any handicap.
    #[getter]
    fn scores(&self) -> Vec<i32> {
        Seat::all(self.inner.players()).map(|seat| self.inner.score(seat)).collect()
    }

    /// The sum of each seat's rewards so far, as an environment pays them. They leave out any handicap.
    #[getter]
    fn returns(&self) -> Vec<f32> {
        Seat::all(self.inner.players()).map(|seat| self.inner.earned(seat)).collect()
    }

    /// The actions of the seat to move, in order. There are none once the game is over.
    fn legal_actions(&self) -> Vec<u32> {
        self.inner.legal_actions()
    }

    /// Makes an action. An illegal one raises `IllegalActionError`, and changes nothing.
    fn play(&mut self, action: &Bound<'_, PyAny>) -> PyResult<()> {
        let action = number(action)?;
        guarded(|| self.inner.play(action).map_err(raise))?;
        self.actions.push(action as u8);
        Ok(())
    }

    /// A legal action as people say it here: a card, a hand's name, a suit, a rank, an objective, a food's name, a pile or a gap.
    fn move_name(&self, action: &Bound<'_, PyAny>) -> PyResult<String> {
        self.inner.move_name(number(action)?).map_err(raise)
    }

    /// A copy that goes on by itself, with the same future deals.
    fn clone(&self, py: Python<'_>) -> Self {
        Self {
            game: self.game.clone_ref(py),
            inner: self.inner.copy(),
            origin: self.origin.clone_ref(py),
            actions: self.actions.clone(),
        }
    }

    /// What a seat knows, as the `view` of an outside bot's request. By default, the seat to move.
    #[pyo3(signature = (seat = None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        helper(py, "json", "loads")?.call1((guarded(|| Ok(self.inner.view(self.seat(seat)?).to_string()))?,))
    }

    /// What a seat knows, as a few lines of text. By default, the seat to move.
    #[pyo3(signature = (seat = None))]
    fn render(&self, seat: Option<i64>) -> PyResult<String> {
        guarded(|| Ok(self.inner.render(self.seat(seat)?)))
    }

    /// A seat's observation, or the other array that `observe` names. `help(saladsim)` lists them.
    #[pyo3(signature = (seat = None, observe = "observation"))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<i64>, observe: &str) -> PyResult<Floats<'py>> {
        guarded(|| self.inner.tensor(tensors::named(observe)?, self.seat(seat)?).map_err(raise)?.into_array(py))
    }

    /// A state that the seat to move cannot tell from this one. All that it cannot see is drawn afresh, and so are
    /// the deals to come.
    #[pyo3(signature = (seed = None))]
    fn sample_world(&self, py: Python<'_>, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let checked = || helper(py, "saladsim._options", "checked_seed")?.call1((seed,))?.extract();
        let seed: u64 = seed.and_then(|seed| seed.extract().ok()).map_or_else(checked, Ok)?;
        let inner = guarded(|| self.inner.sample_world(seed).map_err(raise))?;
        let mut calls = self.calls(py)?;
        calls.push(("sample_world", seed).into_bound_py_any(py)?);
        Ok(Self::new(self.game.clone_ref(py), inner, PyTuple::new(py, calls)?))
    }

    fn __copy__(&self, py: Python<'_>) -> Self {
        self.clone(py)
    }

    fn __deepcopy__(&self, py: Python<'_>, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (helper(py, "saladsim._game", "restored")?, (&self.game, self.calls(py)?)).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        let turn = self.turn().map_or("over".to_owned(), |seat| format!("seat {seat} to move"));
        format!("<saladsim.State: {turn}, scores {:?}>", self.scores())
    }
}
