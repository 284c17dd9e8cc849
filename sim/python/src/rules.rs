//! A game's checked rules, which start and load its states.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::PyArray1;
use pyo3::prelude::*;
use salad::Error;
use salad::agents::internal::Tensor;
use salad::engine::Deal;
use salad::engine::food::Knowledge;
use salad::internal::{EnvSpec, GameState, SimGame, for_game};

use crate::errors::{guarded, raise};
use crate::runs::Options;
use crate::state::{AnyState, State, Step, Typed};
use crate::tensors::{self, Writers};

/// What the states of one game share.
pub(crate) struct Shared<G: SimGame> {
    game: Arc<G>,
    knowledge: Knowledge,
    writers: Mutex<Writers<G>>,
}

impl<G: SimGame> Shared<G> {
    pub(crate) fn writers(&self) -> MutexGuard<'_, Writers<G>> {
        self.writers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

trait AnyRules: Send + Sync {
    fn shape(&self, tensor: Tensor) -> Vec<usize>;
    fn bounds(&self, tensor: Tensor) -> Vec<[f32; 2]>;
    fn start(&self, deal: Deal) -> Box<dyn AnyState>;
    fn load(&self, keys: &str, seed: u64) -> Result<Box<dyn AnyState>, Error>;
}

impl<G: SimGame> AnyRules for Arc<Shared<G>> {
    fn shape(&self, tensor: Tensor) -> Vec<usize> {
        self.writers().get(&self.game, tensor).shape().to_vec()
    }

    fn bounds(&self, tensor: Tensor) -> Vec<[f32; 2]> {
        self.writers().get(&self.game, tensor).bounds(&self.game)
    }

    fn start(&self, deal: Deal) -> Box<dyn AnyState> {
        Box::new(Typed { shared: self.clone(), state: GameState::start(self.game.clone(), self.knowledge, deal) })
    }

    fn load(&self, keys: &str, seed: u64) -> Result<Box<dyn AnyState>, Error> {
        Ok(Box::new(Typed { shared: self.clone(), state: GameState::load(&*self.game, self.knowledge, keys, seed)? }))
    }
}

#[pyclass(frozen)]
pub struct Rules {
    game: Box<dyn AnyRules>,
    #[pyo3(get)]
    players: usize,
    #[pyo3(get)]
    notices: Vec<String>,
    /// The name and the length of each part of an observation.
    #[pyo3(get)]
    layout: Vec<(&'static str, usize)>,
    #[pyo3(get)]
    action_names: Vec<String>,
    /// The least and the most that a seat's rewards can add up to.
    #[pyo3(get)]
    earned_bounds: [f32; 2],
    #[pyo3(get)]
    most_moves: usize,
}

impl Rules {
    fn of<G: SimGame>(EnvSpec { game, knowledge, notices, .. }: EnvSpec<G>) -> Self {
        Self {
            players: game.players(),
            notices,
            layout: game.layout(),
            action_names: (0..game.actions()).filter_map(G::action_name).collect(),
            earned_bounds: game.earned_bounds(),
            most_moves: game.most_moves(),
            game: Box::new(Arc::new(Shared { game: Arc::new(game), knowledge, writers: Mutex::new(Writers::new()) })),
        }
    }
}

#[pymethods]
impl Rules {
    #[new]
    fn new(options: &Options) -> PyResult<Self> {
        let config = &options.config;
        guarded(|| for_game!(config.game_name(), G => config.env_spec::<G>().map(Self::of)).map_err(raise))
    }

    fn shape(&self, name: &str) -> PyResult<Vec<usize>> {
        guarded(|| Ok(self.game.shape(tensors::named(name)?)))
    }

    /// The least and the most of each number in turn.
    fn bounds<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray1<f32>>> {
        guarded(|| Ok(PyArray1::from_vec(py, self.game.bounds(tensors::named(name)?).into_flattened())))
    }

    /// `game` is the package's own object for these rules.
    fn start(&self, game: Py<PyAny>, seed: u64, deal: u64) -> PyResult<State> {
        guarded(|| Ok(State::new(game, self.game.start(Deal::new(seed, deal)), Step::Start(seed, deal))))
    }

    fn load(&self, game: Py<PyAny>, keys: String, seed: u64) -> PyResult<State> {
        guarded(|| Ok(State::new(game, self.game.load(&keys, seed).map_err(raise)?, Step::Load(keys, seed))))
    }
}
