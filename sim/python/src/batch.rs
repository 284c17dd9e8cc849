//! The batched environment, writing into NumPy's arrays with the GIL released.

use std::sync::{Mutex, PoisonError};

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use salad::Error;
use salad::engine::Encoded;
use salad::environment::{ArraysMut, Environment};
use salad::internal::{EnvSpec, for_game};
use salad::ndarray::{ArrayViewMut, Dimension, IntoDimension};

use crate::runs::Options;
use crate::{guarded, raise};

/// The arrays of [`ArraysMut`], in its order.
type Buffers<'py> =
    (Array<'py, f32>, Array<'py, bool>, Array<'py, u8>, Array<'py, f32>, Array<'py, bool>, Array<'py, f32>);
type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// By game: its episode, and the caller's actions in that.
type History = Vec<(u64, Vec<u8>)>;

trait AnyEnvironment: Send {
    fn restore(&mut self, seed: u64, history: &History, arrays: ArraysMut<'_>) -> Result<(), Error>;
    fn step(&mut self, actions: &[usize], arrays: ArraysMut<'_>) -> Result<(), Error>;
}

impl<G: Encoded> AnyEnvironment for Environment<G> {
    fn restore(&mut self, seed: u64, history: &History, arrays: ArraysMut<'_>) -> Result<(), Error> {
        Environment::restore(self, seed, history, arrays)
    }

    fn step(&mut self, actions: &[usize], arrays: ArraysMut<'_>) -> Result<(), Error> {
        Environment::step(self, actions, arrays)
    }
}

fn build<G: Encoded>(spec: &EnvSpec<G>, games: usize) -> Result<(Box<dyn AnyEnvironment>, usize, usize), Error> {
    let game = &spec.game;
    Ok((Box::new(spec.environment(game.clone(), games)?), game.players(), game.observation_size()))
}

#[pyclass]
pub(crate) struct Batch {
    environment: Mutex<Box<dyn AnyEnvironment>>,
    players: usize,
    size: usize,
    history: History,
    actions: Vec<usize>,
    threads: usize,
    /// With the process that started it: threads do not survive a fork.
    pool: Option<(u32, rayon::ThreadPool)>,
}

fn lend<'a, T: Element, D: Dimension>(
    array: &'a mut PyReadwriteArrayDyn<'_, T>,
    shape: impl IntoDimension<Dim = D>,
) -> PyResult<ArrayViewMut<'a, T, D>> {
    ArrayViewMut::from_shape(shape, array.as_slice_mut()?)
        .map_err(|_| PyValueError::new_err("an array of the environment has been resized"))
}

impl Batch {
    fn run(
        &mut self,
        py: Python<'_>,
        buffers: &Buffers<'_>,
        work: impl FnOnce(&mut dyn AnyEnvironment, &History, &[usize], ArraysMut<'_>) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        if self.threads != 1 && self.pool.as_ref().is_none_or(|(process, _)| *process != std::process::id()) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
            let pool = pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?;
            std::mem::forget(self.pool.replace((std::process::id(), pool)));
        }
        let Self { environment, players, size, history, actions, pool, .. } = self;
        let mut observations = buffers.0.try_readwrite()?;
        let mut masks = buffers.1.try_readwrite()?;
        let mut seats = buffers.2.try_readwrite()?;
        let mut rewards = buffers.3.try_readwrite()?;
        let mut done = buffers.4.try_readwrite()?;
        let mut finals = buffers.5.try_readwrite()?;
        let games = history.len();
        let choices = masks.as_slice()?.len() / games;
        let arrays = ArraysMut::new(
            lend(&mut observations, (games, *size))?,
            lend(&mut masks, (games, choices))?,
            lend(&mut seats, games)?,
            lend(&mut rewards, (games, *players))?,
            lend(&mut done, games)?,
            lend(&mut finals, (games, *players, *size))?,
        );
        let environment = environment.get_mut().unwrap_or_else(PoisonError::into_inner).as_mut();
        let work = || work(environment, history, actions, arrays);
        let done = py.detach(|| match pool {
            Some((_, pool)) => pool.install(work),
            None => work(),
        });
        done.map_err(raise)
    }
}

#[pymethods]
impl Batch {
    /// With 0 `threads`, it has one a core.
    #[new]
    fn new(options: &Options, games: usize, threads: usize) -> PyResult<Self> {
        guarded(|| {
            if threads == 1 {
                // Where rayon has one thread, the environment stays on the caller's, which spares two wake-ups a step.
                // Nothing else here uses the global pool, so it can only have been started like this.
                let _ = rayon::ThreadPoolBuilder::new().num_threads(1).build_global();
            }
            let config = &options.config;
            let built = for_game!(config.game_name(), G => config.env_spec::<G>().and_then(|spec| build(&spec, games)));
            let (environment, players, size) = built.map_err(raise)?;
            let actions = Vec::new();
            let environment = Mutex::new(environment);
            let history = vec![(0, Vec::new()); games];
            Ok(Self { environment, players, size, history, actions, threads, pool: None })
        })
    }

    /// Puts each game where `history` says, or with none, at its start.
    fn restore(&mut self, py: Python<'_>, seed: u64, history: Option<History>, buffers: Buffers<'_>) -> PyResult<()> {
        guarded(|| {
            let history = history.unwrap_or_else(|| vec![(0, Vec::new()); self.history.len()]);
            self.run(py, &buffers, |environment, _, _, arrays| environment.restore(seed, &history, arrays))?;
            self.history = history;
            Ok(())
        })
    }

    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, buffers: Buffers<'_>) -> PyResult<()> {
        guarded(|| {
            self.actions.clear();
            self.actions.extend(actions.as_slice()?.iter().map(|&action| action as usize));
            self.run(py, &buffers, |environment, _, actions, arrays| environment.step(actions, arrays))?;
            let done = buffers.4.try_readonly()?;
            for (((episode, made), &action), &done) in self.history.iter_mut().zip(&self.actions).zip(done.as_slice()?)
            {
                made.push(action as u8);
                if done {
                    *episode += 1;
                    made.clear();
                }
            }
            Ok(())
        })
    }

    fn history<'py>(&self, py: Python<'py>) -> Vec<(u64, Bound<'py, PyBytes>)> {
        self.history.iter().map(|(episode, made)| (*episode, PyBytes::new(py, made))).collect()
    }
}
