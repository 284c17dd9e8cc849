//! The games of an environment, writing into NumPy's arrays with the GIL released.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::ThreadPool;
use salad::Error;
use salad::agents::internal::Tensor;
use salad::engine::Seat;
use salad::internal::{Autoreset, BatchOptions, EnvSpec, History, Opponent, Outputs, SimGame, for_game, render};

use crate::errors::{guarded, raise};
use crate::policy::{Function, Raised};
use crate::runs::Options;
use crate::tensors::{self, Floats, Shaped, Writers};

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// The arrays of [`Outputs`], in its order.
type Arrays<'py> = (Vec<Floats<'py>>, Array<'py, bool>, Array<'py, u8>, Floats<'py>, Array<'py, bool>);

/// What is asked of every game.
enum Order<'a> {
    Reset(&'a [bool], &'a [Option<(u64, u64)>]),
    Restore(&'a [History]),
    Step(&'a [i64]),
}

/// A batch of any game. `ended` means the episodes that the last step replaced.
trait AnyBatch: Send {
    fn run(&mut self, order: Order<'_>, outputs: Outputs<'_>, threads: Option<&ThreadPool>) -> Result<(), Error>;
    fn history(&self) -> Option<Vec<History>>;
    fn tensor(&mut self, tensor: Tensor, games: &[usize], seat: Option<Seat>, ended: bool) -> Result<Shaped, Error>;
    fn score(&self, game: usize, seat: Seat, ended: bool) -> Result<i32, Error>;
    fn render(&self, game: usize) -> Result<String, Error>;
}

impl<G: SimGame> AnyBatch for (salad::internal::Batch<G>, Writers<G>) {
    fn run(&mut self, order: Order<'_>, outputs: Outputs<'_>, threads: Option<&ThreadPool>) -> Result<(), Error> {
        match order {
            Order::Reset(chosen, starts) => self.0.reset(chosen, starts, outputs, threads),
            Order::Restore(history) => self.0.restore(history, outputs, threads),
            Order::Step(actions) => self.0.step(actions, outputs, threads),
        }
    }

    fn history(&self) -> Option<Vec<History>> {
        self.0.history()
    }

    fn tensor(&mut self, tensor: Tensor, games: &[usize], seat: Option<Seat>, ended: bool) -> Result<Shaped, Error> {
        let (batch, writers) = self;
        let position = |&game| batch.position(game, ended).map(|(state, own)| (state, seat.unwrap_or(own)));
        let positions = games.iter().map(position).collect::<Result<Vec<_>, _>>()?;
        Ok(writers.rows(batch.game(), tensor, &positions))
    }

    fn score(&self, game: usize, seat: Seat, ended: bool) -> Result<i32, Error> {
        let (state, _) = self.0.position(game, ended)?;
        Ok(self.0.game().score(state, seat))
    }

    fn render(&self, game: usize) -> Result<String, Error> {
        let (state, seat) = self.0.position(game, false)?;
        Ok(render(self.0.game(), state, seat))
    }
}

/// The attributes of the package's `Plan`.
#[derive(FromPyObject)]
struct Plan {
    games: usize,
    threads: usize,
    arrays: Vec<String>,
    rewards_win: bool,
    /// The value of one of Gymnasium's modes.
    autoreset: String,
    forgives: bool,
}

/// `opponents` holds, with each weight, a policy or the options of a built-in agent. The notices about the game and
/// about each opponent are added to `notices`.
fn build<G: SimGame>(
    options: &Options,
    plan: &Plan,
    opponents: &[(Bound<'_, PyAny>, f64)],
    raised: &Raised,
    notices: &mut Vec<String>,
) -> PyResult<Box<dyn AnyBatch>> {
    let spec = options.config.env_spec::<G>().map_err(raise)?;
    notices.extend(spec.notices);
    let opponent = |&(ref agent, weight): &(Bound<'_, PyAny>, f64)| -> PyResult<Opponent<G>> {
        if let Ok(options) = agent.extract::<PyRef<'_, Options>>() {
            let EnvSpec { opponent: build, notices: own, .. } = options.config.env_spec::<G>().map_err(raise)?;
            notices.extend(own);
            return Ok(Opponent {
                build: build.ok_or_else(|| PyValueError::new_err("name an agent"))?,
                weight,
                takes_all: false,
            });
        }
        let function = Function::of(agent, raised)?;
        Ok(Opponent { build: Arc::new(move |game| Box::new(function.agent(game))), weight, takes_all: true })
    };
    let options = BatchOptions {
        games: plan.games,
        threads: plan.threads,
        knowledge: spec.knowledge,
        opponents: opponents.iter().map(opponent).collect::<PyResult<_>>()?,
        tensors: plan.arrays.iter().map(|name| tensors::named(name)).collect::<PyResult<_>>()?,
        rewards_win: plan.rewards_win,
        autoreset: match plan.autoreset.as_str() {
            "SameStep" => Autoreset::SameStep,
            "NextStep" => Autoreset::NextStep,
            _ => Autoreset::Disabled,
        },
        forgives: plan.forgives,
    };
    Ok(Box::new((salad::internal::Batch::new(spec.game, options).map_err(raise)?, Writers::new())))
}

#[pyclass]
pub(crate) struct Batch {
    /// Python wants a class that threads can share.
    games: Mutex<Box<dyn AnyBatch>>,
    raised: Raised,
    #[pyo3(get)]
    notices: Vec<String>,
    threads: usize,
    /// With the process that started it: threads do not survive a fork.
    pool: Option<(u32, ThreadPool)>,
}

impl Batch {
    fn with<T>(&mut self, work: impl FnOnce(&mut dyn AnyBatch) -> Result<T, Error>) -> PyResult<T> {
        guarded(|| work(self.games.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()).map_err(raise))
    }

    fn run(
        &mut self,
        py: Python<'_>,
        order: Order<'_>,
        (tensors, masks, seats, rewards, done): Arrays<'_>,
    ) -> PyResult<()> {
        if self.threads > 1 && self.pool.as_ref().is_none_or(|(process, _)| *process != std::process::id()) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
            let pool = pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?;
            std::mem::forget(self.pool.replace((std::process::id(), pool)));
        }
        let mut tensors = tensors.iter().map(PyArrayMethods::try_readwrite).collect::<Result<Vec<_>, _>>()?;
        let mut masks = masks.try_readwrite()?;
        let mut seats = seats.try_readwrite()?;
        let mut rewards = rewards.try_readwrite()?;
        let mut done = done.try_readwrite()?;
        let outputs = Outputs {
            tensors: tensors.iter_mut().map(|tensor| tensor.as_slice_mut()).collect::<Result<_, _>>()?,
            masks: masks.as_slice_mut()?,
            seats: seats.as_slice_mut()?,
            rewards: rewards.as_slice_mut()?,
            done: done.as_slice_mut()?,
        };
        let games = self.games.get_mut().unwrap_or_else(PoisonError::into_inner);
        let threads = self.pool.as_ref().map(|(_, pool)| pool);
        guarded(|| py.detach(|| games.run(order, outputs, threads)).map_err(|error| self.raised.or(error)))
    }
}

#[pymethods]
impl Batch {
    /// A plan with 0 `threads` gets one a core.
    #[new]
    fn new(options: &Options, mut plan: Plan, opponents: Vec<(Bound<'_, PyAny>, f64)>) -> PyResult<Self> {
        if plan.threads == 0 {
            plan.threads = std::thread::available_parallelism().map_or(1, usize::from);
        }
        let raised = Raised::default();
        let mut notices = Vec::new();
        let games = guarded(|| {
            for_game!(options.config.game_name(), G => Ok(build::<G>(options, &plan, &opponents, &raised, &mut notices)))
                .map_err(raise)?
        })?;
        Ok(Self { games: Mutex::new(games), raised, notices, threads: plan.threads, pool: None })
    }

    fn reset(
        &mut self,
        py: Python<'_>,
        chosen: Vec<bool>,
        starts: Vec<Option<(u64, u64)>>,
        arrays: Arrays<'_>,
    ) -> PyResult<()> {
        self.run(py, Order::Reset(&chosen, &starts), arrays)
    }

    fn restore(&mut self, py: Python<'_>, history: Vec<History>, arrays: Arrays<'_>) -> PyResult<()> {
        self.run(py, Order::Restore(&history), arrays)
    }

    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, arrays: Arrays<'_>) -> PyResult<()> {
        self.run(py, Order::Step(actions.as_slice()?), arrays)
    }

    fn history(&mut self) -> PyResult<Option<Vec<History>>> {
        self.with(|batch| Ok(batch.history()))
    }

    /// A row for each of these games, for this seat or else the one that the caller sees it from.
    fn array<'py>(
        &mut self,
        py: Python<'py>,
        name: &str,
        games: Vec<usize>,
        seat: Option<usize>,
        ended: bool,
    ) -> PyResult<Floats<'py>> {
        let tensor = tensors::named(name)?;
        self.with(|batch| batch.tensor(tensor, &games, seat.map(Seat::new), ended))?.into_array(py)
    }

    /// Of each of these games, for the seat that stands beside it.
    fn scores<'py>(
        &mut self,
        py: Python<'py>,
        games: Vec<usize>,
        seats: Vec<usize>,
        ended: bool,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let score = |batch: &dyn AnyBatch, (&game, &seat)| batch.score(game, Seat::new(seat), ended).map(i64::from);
        let scores = self.with(|batch| games.iter().zip(&seats).map(|pair| score(batch, pair)).collect())?;
        Ok(PyArray1::from_vec(py, scores))
    }

    fn render(&mut self, game: usize) -> PyResult<String> {
        self.with(|batch| batch.render(game))
    }
}
