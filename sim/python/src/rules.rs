//! A game's validated rules, as a Python class. The class makes states of the game, either from a new deal or from a
//! description of a position.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::PyArray1;
use pyo3::prelude::*;
use salad::Error;
use salad::agents::internal::Tensor;
use salad::engine::food::Knowledge;
use salad::engine::{Deal, MAX_PLAYERS, Rng};
use salad::internal::{EnvSpec, SimGame, for_game};

use crate::errors::{guarded, raise};
use crate::position::{AnyPosition, GamePosition};
use crate::runs::Options;
use crate::state::{Lineage, State};
use crate::tensors::{self, Writers};

/// What the states of one game share.
pub(crate) struct SharedRules<G: SimGame> {
    game: Arc<G>,
    knowledge: Knowledge,
    writers: Mutex<Writers<G>>,
}

impl<G: SimGame> SharedRules<G> {
    pub(crate) fn writers(&self) -> MutexGuard<'_, Writers<G>> {
        self.writers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The rules of any of the games, since a Python class cannot be generic.
trait AnyRules: Send + Sync {
    fn shape(&self, tensor: Tensor) -> Vec<usize>;
    fn bounds(&self, tensor: Tensor) -> Vec<[f32; 2]>;
    fn start(&self, deal: Deal) -> Box<dyn AnyPosition>;
    /// Builds the position that the JSON object `keys` describes. Whatever the object leaves unspecified is drawn at
    /// random from `seed`.
    fn load(&self, keys: &str, seed: u64) -> Result<Box<dyn AnyPosition>, Error>;
}

impl<G: SimGame> AnyRules for Arc<SharedRules<G>> {
    fn shape(&self, tensor: Tensor) -> Vec<usize> {
        self.writers().get(&self.game, tensor).shape().to_vec()
    }

    fn bounds(&self, tensor: Tensor) -> Vec<[f32; 2]> {
        self.writers().get(&self.game, tensor).bounds(&self.game)
    }

    fn start(&self, deal: Deal) -> Box<dyn AnyPosition> {
        GamePosition::boxed(self.clone(), self.game.clone(), self.game.start(deal, &[self.knowledge; MAX_PLAYERS]))
    }

    fn load(&self, keys: &str, seed: u64) -> Result<Box<dyn AnyPosition>, Error> {
        let keys = salad::serde_json::from_str(keys).map_err(Error::invalid)?;
        let (game, state) = self.game.load(keys, self.knowledge, &mut Rng::new(seed))?;
        Ok(GamePosition::boxed(self.clone(), Arc::new(game), state))
    }
}

#[pyclass(frozen)]
pub struct Rules {
    game: Box<dyn AnyRules>,
    #[pyo3(get)]
    players: usize,
    #[pyo3(get)]
    notices: Vec<String>,
    /// The name and the length of each part of an observation, which is the array of numbers that encodes what a seat
    /// knows.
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
            game: Box::new(Arc::new(SharedRules {
                game: Arc::new(game),
                knowledge,
                writers: Mutex::new(Writers::new()),
            })),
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

    /// The bounds of each number in the array called `name`, such as `observation`. The result is flat: the minimum and
    /// the maximum of the first number, then of the second, and so on.
    fn bounds<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray1<f32>>> {
        guarded(|| Ok(PyArray1::from_vec(py, self.game.bounds(tensors::named(name)?).into_flattened())))
    }

    /// Starts deal number `deal` of this `seed`. `game` is the Python object that wraps these rules, and the new state
    /// keeps a reference to that object.
    fn start(&self, game: Py<PyAny>, seed: u64, deal: u64) -> PyResult<State> {
        guarded(|| Ok(State::new(game, self.game.start(Deal::new(seed, deal)), Lineage::Start(seed, deal))))
    }

    fn load(&self, game: Py<PyAny>, keys: String, seed: u64) -> PyResult<State> {
        guarded(|| Ok(State::new(game, self.game.load(&keys, seed).map_err(raise)?, Lineage::Load(keys, seed))))
    }
}
