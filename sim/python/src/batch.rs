//! The batch of games behind each of Python's environments. It writes into NumPy's arrays, with the GIL released.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::ThreadPool;
use salad::agents::internal::Tensor;
use salad::engine::Seat;
use salad::internal::{Autoreset, BatchOptions, History, Opponent, Outputs, SimGame, for_game};
use salad::{Config, Error, serde_json};
use salad_play::environment::RandomRules;

use crate::errors::{guarded, raise};
use crate::policy::{Function, Raised};
use crate::rules::{caller_handicap, widest};
use crate::runs::Options;
use crate::tensors::{self, Floats, Shaped, Writers};

/// Under random rules, an opponent must be able to play this many of the rule sets before it is seated.
const TRIAL_RULES: u64 = 32;

type NumpyArray<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// The arguments of [`Outputs::new`], in order: the tensors, masks, seats, rewards and done flags.
type OutputArrays<'py> =
    (Vec<Floats<'py>>, NumpyArray<'py, bool>, NumpyArray<'py, u8>, Floats<'py>, NumpyArray<'py, bool>);

/// What is asked of every game.
enum Request<'a> {
    Reset(&'a [bool], &'a [Option<(u64, u64)>]),
    Restore(&'a [History]),
    Step(&'a [i64]),
}

/// A batch of any of the games, since a Python class cannot be generic. `ended` asks about the finished episode that
/// a step last replaced, instead of the current one.
trait AnyBatch: Send {
    fn run(&mut self, request: Request<'_>, outputs: Outputs<'_>, threads: Option<&ThreadPool>) -> Result<(), Error>;
    fn history(&self) -> Option<Vec<History>>;
    fn bounds(&mut self, tensor: Tensor) -> Result<Vec<[f32; 2]>, Error>;
    fn tensor(&mut self, tensor: Tensor, games: &[usize], seat: Option<Seat>, ended: bool) -> Result<Shaped, Error>;
    fn score(&self, game: usize, seat: Seat, ended: bool) -> Result<i32, Error>;
    fn render(&self, game: usize) -> Result<String, Error>;
    /// The number of seats in a game, and its rules as JSON.
    fn rules(&self, game: usize) -> Result<(usize, String), Error>;
}

impl<G: SimGame> AnyBatch for (salad::internal::Batch<G>, Writers<G>) {
    fn run(&mut self, request: Request<'_>, outputs: Outputs<'_>, threads: Option<&ThreadPool>) -> Result<(), Error> {
        match request {
            Request::Reset(chosen, starts) => self.0.reset(chosen, starts, outputs, threads),
            Request::Restore(history) => self.0.restore(history, outputs, threads),
            Request::Step(actions) => self.0.step(actions, outputs, threads),
        }
    }

    fn history(&self) -> Option<Vec<History>> {
        self.0.history()
    }

    fn bounds(&mut self, tensor: Tensor) -> Result<Vec<[f32; 2]>, Error> {
        let (batch, writers) = self;
        Ok(writers.get(batch.game(), tensor)?.bounds(batch.game()))
    }

    fn tensor(&mut self, tensor: Tensor, games: &[usize], seat: Option<Seat>, ended: bool) -> Result<Shaped, Error> {
        let (batch, writers) = self;
        let position =
            |&game| batch.position(game, ended).map(|(rules, state, own)| (rules, state, seat.unwrap_or(own)));
        let positions = games.iter().map(position).collect::<Result<Vec<_>, _>>()?;
        writers.rows(batch.game(), tensor, &positions)
    }

    fn score(&self, game: usize, seat: Seat, ended: bool) -> Result<i32, Error> {
        let (rules, state, _) = self.0.position(game, ended)?;
        Ok(rules.score(state, seat))
    }

    fn render(&self, game: usize) -> Result<String, Error> {
        let (rules, state, seat) = self.0.position(game, false)?;
        Ok(rules.render(state, seat))
    }

    fn rules(&self, game: usize) -> Result<(usize, String), Error> {
        let (game, ..) = self.0.position(game, false)?;
        Ok((game.players(), serde_json::json!(game.rules()).to_string()))
    }
}

/// The attributes of the package's `Plan`.
#[derive(FromPyObject)]
struct BatchPlan<'py> {
    games: usize,
    threads: usize,
    arrays: Vec<String>,
    handicap: Option<Bound<'py, PyAny>>,
    rewards_win: bool,
    /// The value of one of Gymnasium's modes.
    autoreset: String,
    forgives: bool,
    random_rules: bool,
    /// Under random rules, the number of seats that every rule set must have.
    players: Option<usize>,
}

/// Refuses the config's agent as an opponent under random rules, unless it can play all sorts of rules.
fn check_under_any_rules<G: SimGame>(config: &Config, rules: &RandomRules<G>) -> Result<(), Error> {
    if config.has_programs() {
        return Err(Error::bad_input(
            "an outside bot cannot be the opponent, since it would start again for each rule set",
        ));
    }
    let plays = |game: Arc<G>| config.clone().players(game.players()).rules(game.rules())?.env_spec::<G>().map(drop);
    (0..TRIAL_RULES).map(|number| rules.get(number)).try_for_each(plays)
}

/// Each of `opponents` is a weight with a policy or with the options of a built-in agent. The notices about the game
/// and about each opponent are added to `notices`.
fn build<G: SimGame>(
    options: &Options,
    plan: &BatchPlan<'_>,
    opponents: &[(Bound<'_, PyAny>, f64)],
    raised: &Raised,
    notices: &mut Vec<String>,
) -> PyResult<Box<dyn AnyBatch>> {
    let spec = options.config.env_spec::<G>().map_err(raise)?;
    notices.extend(spec.notices);
    let in_keyword = |error: Error| raise(error.within("random_rules"));
    let random_rules = plan.random_rules.then(|| RandomRules::new(plan.players)).transpose().map_err(in_keyword)?;
    let game = if plan.random_rules { widest().map_err(raise)? } else { spec.game };
    let opponent = |&(ref agent, weight): &(Bound<'_, PyAny>, f64)| -> PyResult<Opponent<G>> {
        if let Ok(options) = agent.extract::<PyRef<'_, Options>>() {
            let spec = options.config.env_spec::<G>().map_err(raise)?;
            notices.extend(spec.notices);
            if let Some(rules) = &random_rules {
                check_under_any_rules(&options.config, rules).map_err(in_keyword)?;
            }
            let build = spec.opponent.ok_or_else(|| PyValueError::new_err("name an agent"))?;
            return Ok(Opponent { build, weight, takes_all: false, handicap: spec.opponent_handicap });
        }
        let function = Function::of(agent, raised)?;
        function.check(&game).map_err(raise)?;
        let handicap = agent.getattr("handicap")?.extract()?;
        Ok(Opponent { build: Arc::new(move |game| Box::new(function.agent(game))), weight, takes_all: true, handicap })
    };
    let opponents = opponents.iter().map(opponent).collect::<PyResult<_>>()?;
    let options = BatchOptions {
        games: plan.games,
        threads: plan.threads,
        knowledge: spec.knowledge,
        opponents,
        random_rules,
        handicap: caller_handicap(plan.handicap.as_ref())?,
        tensors: plan.arrays.iter().map(|name| tensors::named(name)).collect::<PyResult<_>>()?,
        rewards_win: plan.rewards_win,
        autoreset: match plan.autoreset.as_str() {
            "SameStep" => Autoreset::SameStep,
            "NextStep" => Autoreset::NextStep,
            _ => Autoreset::Disabled,
        },
        forgives: plan.forgives,
    };
    Ok(Box::new((salad::internal::Batch::new(game, options).map_err(raise)?, Writers::new())))
}

#[pyclass]
pub(crate) struct Batch {
    /// The mutex is never locked. It only makes the class `Sync`, as PyO3 requires.
    games: Mutex<Box<dyn AnyBatch>>,
    raised: Raised,
    #[pyo3(get)]
    notices: Vec<String>,
    threads: usize,
    /// The threads, and the id of the process that started them. They do not survive a fork, so a child starts its own.
    pool: Option<(u32, ThreadPool)>,
}

impl Batch {
    fn with<T>(&mut self, work: impl FnOnce(&mut dyn AnyBatch) -> Result<T, Error>) -> PyResult<T> {
        guarded(|| work(self.games.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut()).map_err(raise))
    }

    fn run(
        &mut self,
        py: Python<'_>,
        request: Request<'_>,
        (tensors, masks, seats, rewards, done): OutputArrays<'_>,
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
        let outputs = Outputs::new(
            tensors.iter_mut().map(|tensor| tensor.as_slice_mut()).collect::<Result<_, _>>()?,
            masks.as_slice_mut()?,
            seats.as_slice_mut()?,
            rewards.as_slice_mut()?,
            done.as_slice_mut()?,
        );
        let games = self.games.get_mut().unwrap_or_else(PoisonError::into_inner);
        let threads = self.pool.as_ref().map(|(_, pool)| pool);
        guarded(|| py.detach(|| games.run(request, outputs, threads)).map_err(|error| self.raised.or(error)))
    }
}

#[pymethods]
impl Batch {
    /// A plan with 0 `threads` gets one thread for each core.
    #[new]
    fn new(options: &Options, mut plan: BatchPlan<'_>, opponents: Vec<(Bound<'_, PyAny>, f64)>) -> PyResult<Self> {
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
        arrays: OutputArrays<'_>,
    ) -> PyResult<()> {
        self.run(py, Request::Reset(&chosen, &starts), arrays)
    }

    fn restore(&mut self, py: Python<'_>, history: Vec<History>, arrays: OutputArrays<'_>) -> PyResult<()> {
        self.run(py, Request::Restore(&history), arrays)
    }

    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, arrays: OutputArrays<'_>) -> PyResult<()> {
        self.run(py, Request::Step(actions.as_slice()?), arrays)
    }

    fn history(&mut self) -> PyResult<Option<Vec<History>>> {
        self.with(|batch| Ok(batch.history()))
    }

    /// The bounds of each number in the array called `name`, such as `observation`. They allow for every seat's
    /// handicap. The result is flat: the minimum and the maximum of the first number, then of the second, and so on.
    fn bounds<'py>(&mut self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let tensor = tensors::named(name)?;
        Ok(PyArray1::from_vec(py, self.with(|batch| batch.bounds(tensor))?.into_flattened()))
    }

    /// The named array, with a row for each of these games. Without a `seat`, each row is for the seat to move, or in
    /// a finished game for the caller's seat.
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

    /// The score of `seats[i]` in `games[i]`, for each `i`.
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

    /// The number of seats in a game's current episode, and its rules as JSON.
    fn rules(&mut self, game: usize) -> PyResult<(usize, String)> {
        self.with(|batch| batch.rules(game))
    }
}
