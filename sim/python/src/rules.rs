//! A game's validated rules, as a Python class. The class makes states of the game, either from a new deal or from a
//! description of a position.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use salad::Error;
use salad::agents::internal::Tensor;
use salad::engine::food::Knowledge;
use salad::engine::{Deal, MAX_PLAYERS, Rng};
use salad::internal::{EnvSpec, SimGame, for_game};
use salad_play::environment::{CallerHandicap, Handicaps};

use crate::errors::{guarded, raise};
use crate::position::{AnyPosition, GamePosition};
use crate::runs::Options;
use crate::state::State;
use crate::tensors::{self, Writers};

/// Reads the keyword `handicap`, which is one number or a list with a number for each seat.
pub(crate) fn caller_handicap(keyword: Option<&Bound<'_, PyAny>>) -> PyResult<CallerHandicap> {
    let Some(keyword) = keyword else { return Ok(CallerHandicap::None) };
    keyword.extract().map(CallerHandicap::OwnSeat).or_else(|_| keyword.extract().map(CallerHandicap::BySeat))
}

/// The game whose arrays have room for every rule set that can be drawn at random.
pub(crate) fn widest<G: SimGame>() -> Result<G, Error> {
    G::widest().ok_or_else(|| Error::bad_input(format!("random_rules: {} has no random rules", G::NAME)))
}

/// What the states of one game share.
pub(crate) struct SharedRules<G: SimGame> {
    game: Arc<G>,
    knowledge: Knowledge,
    handicaps: Option<Handicaps<G>>,
    writers: Mutex<Writers<G>>,
}

impl<G: SimGame> SharedRules<G> {
    pub(crate) fn writers(&self) -> MutexGuard<'_, Writers<G>> {
        self.writers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The rules of any of the games, since a Python class cannot be generic.
trait AnyRules: Send + Sync {
    fn shape(&self, tensor: Tensor) -> Result<Vec<usize>, Error>;
    fn start(&self, deal: Deal) -> Box<dyn AnyPosition>;
    /// Builds the position that the JSON object `keys` describes. Whatever the object leaves unspecified is drawn at
    /// random from `seed`.
    fn load(&self, keys: &str, seed: u64) -> Result<Box<dyn AnyPosition>, Error>;
}

impl<G: SimGame> AnyRules for Arc<SharedRules<G>> {
    fn shape(&self, tensor: Tensor) -> Result<Vec<usize>, Error> {
        Ok(self.writers().get(&self.game, tensor)?.shape().to_vec())
    }

    fn start(&self, deal: Deal) -> Box<dyn AnyPosition> {
        let mut state = self.game.start(deal, &[self.knowledge; MAX_PLAYERS]);
        if let Some(handicaps) = &self.handicaps {
            handicaps.give(&self.game, &mut state, deal);
        }
        GamePosition::boxed(self.clone(), self.game.clone(), state)
    }

    fn load(&self, keys: &str, seed: u64) -> Result<Box<dyn AnyPosition>, Error> {
        if self.handicaps.is_some() {
            let advice = "a position's scores include any handicaps, so load it into a Game that has no handicap";
            return Err(Error::bad_input(advice));
        }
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
    fn of<G: SimGame>(options: &Options, handicap: CallerHandicap, random_rules: bool) -> Result<Self, Error> {
        let EnvSpec { game, knowledge, notices, .. } = options.config.env_spec::<G>()?;
        let game = if random_rules { widest()? } else { game };
        let (game, handicaps) = Handicaps::new(game, handicap, &[])?;
        let writers = Mutex::new(Writers::new());
        Ok(Self {
            players: game.players(),
            notices,
            layout: game.layout(),
            action_names: (0..game.actions()).filter_map(G::action_name).collect(),
            earned_bounds: game.earned_bounds(),
            most_moves: game.most_moves(),
            game: Box::new(Arc::new(SharedRules { game: Arc::new(game), knowledge, handicaps, writers })),
        })
    }
}

#[pymethods]
impl Rules {
    /// With `random_rules`, these are the rules that stand for every rule set that can be drawn.
    #[new]
    #[pyo3(signature = (options, handicap = None, random_rules = false))]
    fn new(options: &Options, handicap: Option<&Bound<'_, PyAny>>, random_rules: bool) -> PyResult<Self> {
        let handicap = caller_handicap(handicap)?;
        guarded(|| {
            for_game!(options.config.game_name(), G => Self::of::<G>(options, handicap, random_rules)).map_err(raise)
        })
    }

    fn shape(&self, name: &str) -> PyResult<Vec<usize>> {
        guarded(|| self.game.shape(tensors::named(name)?).map_err(raise))
    }

    /// Starts deal number `deal` of this `seed`. `game` is the Python object that wraps these rules, and the new state
    /// keeps a reference to that object.
    fn start(&self, py: Python<'_>, game: Py<PyAny>, seed: u64, deal: u64) -> PyResult<State> {
        let position = guarded(|| Ok(self.game.start(Deal::new(seed, deal))))?;
        Ok(State::new(game, position, (("start", seed, deal),).into_pyobject(py)?))
    }

    fn load(&self, py: Python<'_>, game: Py<PyAny>, keys: &str, seed: u64) -> PyResult<State> {
        let position = guarded(|| self.game.load(keys, seed).map_err(raise))?;
        Ok(State::new(game, position, (("load", keys, seed),).into_pyobject(py)?))
    }
}
