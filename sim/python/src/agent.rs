//! A built-in agent that Python can ask for its move in a state, or for its estimate of how good each move is.

use std::any::Any;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use salad::Error;
use salad::internal::{EnvSpec, SimGame, for_game, game_names};

use crate::errors::{guarded, raise};
use crate::runs::Options;
use crate::state::State;

#[pyclass(frozen)]
pub(crate) struct Agent {
    /// A `Box<dyn Agent<G>>`, for whichever game the options name.
    agent: Mutex<Box<dyn Any + Send>>,
    #[pyo3(get)]
    notices: Vec<String>,
}

impl Agent {
    fn of<G: SimGame>(EnvSpec { game, opponent, opponent_handicap, notices, .. }: EnvSpec<G>) -> Result<Self, Error> {
        if opponent_handicap.is_some() {
            return Err(Error::bad_input(
                "this agent only chooses moves, so it cannot have a handicap; give the seats theirs, as in \
                 Game(\"tricks\", handicap=[-100, 0, 0, 0])",
            ));
        }
        let build = opponent.ok_or_else(|| Error::bad_input("name an agent"))?;
        Ok(Self { agent: Mutex::new(Box::new(build(&game))), notices })
    }

    fn ask<T: Send>(&self, py: Python<'_>, ask: impl FnOnce(&mut dyn Any) -> Result<T, Error> + Send) -> PyResult<T> {
        guarded(|| py.detach(|| ask(self.agent.lock().unwrap_or_else(PoisonError::into_inner).as_mut())).map_err(raise))
    }
}

#[pymethods]
impl Agent {
    /// Builds the first agent that the options list, for the game that they name.
    #[new]
    fn new(options: &Options) -> PyResult<Self> {
        let config = &options.config;
        guarded(|| for_game!(config.game_name(), G => config.env_spec::<G>().and_then(Self::of)).map_err(raise))
    }

    fn act(&self, py: Python<'_>, state: &State) -> PyResult<usize> {
        let state = &state.inner;
        self.ask(py, |agent| state.action_of(agent))
    }

    fn values(&self, py: Python<'_>, state: &State) -> PyResult<Vec<(usize, f32)>> {
        let state = &state.inner;
        self.ask(py, |agent| state.values_of(agent))
    }
}

/// Refuses the text of an agent, such as `mc:worlds=64`, unless it is valid in at least one game.
#[pyfunction]
pub(crate) fn check_agent(text: &str) -> PyResult<()> {
    let checks = game_names().into_iter().map(|name| salad::internal::check_agent(name, text));
    guarded(|| checks.reduce(|first, next| first.or_else(|error| next.or(Err(error)))).unwrap_or(Ok(())).map_err(raise))
}
