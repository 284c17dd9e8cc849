//! One game, a move at a time: what the PettingZoo and Gymnasium environments stand on.

use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use salad::Error;
use salad::engine::food::Knowledge;
use salad::engine::{Deal, MAX_PLAYERS, Seat, View};
use salad::internal::{EnvSpec, Player, Session, SimGame, for_game};

use crate::runs::Options;
use crate::{guarded, raise};

type Row<'py, T> = Bound<'py, PyArray1<T>>;

/// A table of any game.
trait AnyTable: Send {
    fn shape(&self) -> (usize, usize, usize);
    fn layout(&self) -> Vec<(&'static str, usize)>;
    fn reset(&mut self, deal: Deal) -> Result<(), Error>;
    fn step(&mut self, action: usize) -> Result<(), Error>;
    fn turn(&self) -> Option<usize>;
    fn own(&self) -> usize;
    fn observe(&self, seat: Seat) -> (Vec<f32>, Vec<bool>);
    fn results(&self) -> (Vec<f32>, Vec<i32>);
    fn legal(&self) -> Vec<(usize, String)>;
    fn show(&self, seat: Seat) -> String;
}

struct Seated<G: SimGame> {
    session: Session<G>,
    knowledge: Knowledge,
    opposed: bool,
    size: usize,
    /// The caller's seat, when an opponent has the others.
    own: Seat,
}

impl<G: SimGame> Seated<G> {
    fn boxed(EnvSpec { game, knowledge, opponent }: EnvSpec<G>) -> Box<dyn AnyTable> {
        let players =
            opponent.iter().map(|build| Player { name: "the opponent".to_owned(), agent: build(&game) }).collect();
        let size = game.observation_size();
        let start = game.start(Deal::default(), &[]);
        let session = Session::new(game, players, start, |_| None);
        Box::new(Self { session, knowledge, opposed: opponent.is_some(), size, own: Seat::new(0) })
    }

    fn view(&self, seat: Seat) -> View<'_, G> {
        self.session.game().view(self.session.state(), seat)
    }
}

impl<G: SimGame> AnyTable for Seated<G> {
    fn shape(&self) -> (usize, usize, usize) {
        (self.session.game().players(), self.size, self.session.game().actions())
    }

    fn layout(&self) -> Vec<(&'static str, usize)> {
        self.session.game().layout()
    }

    /// As in the batched environment, the caller's first move is its own even if it is forced.
    fn reset(&mut self, deal: Deal) -> Result<(), Error> {
        let game = self.session.game();
        let start = game.start(deal, &[self.knowledge; MAX_PLAYERS]);
        self.own = Seat::new(deal.seating().below(game.players()));
        self.session.restart(start, |seat| (self.opposed && seat != self.own).then_some(0));
        self.session.play_agents()
    }

    fn step(&mut self, action: usize) -> Result<(), Error> {
        let chosen = self.session.turn().and_then(|seat| G::move_of(self.view(seat), action));
        let mut next = Some(chosen.ok_or_else(|| Error::bad_input(format!("action {action} is not legal")))?);
        while let Some(step) = next {
            self.session.play(step)?;
            self.session.play_agents()?;
            next = self.session.forced();
        }
        Ok(())
    }

    fn turn(&self) -> Option<usize> {
        self.session.turn().map(Seat::index)
    }

    fn own(&self) -> usize {
        self.own.index()
    }

    fn observe(&self, seat: Seat) -> (Vec<f32>, Vec<bool>) {
        let mut observation = vec![0.0; self.size];
        let mut mask = vec![false; self.session.game().actions()];
        G::encode(self.view(seat), &mut observation);
        G::mask(self.view(seat), &mut mask);
        (observation, mask)
    }

    fn results(&self) -> (Vec<f32>, Vec<i32>) {
        let views = Seat::all(self.session.game().players()).map(|seat| self.view(seat));
        views.map(|view| (G::earned(view), view.score(view.seat()))).unzip()
    }

    fn legal(&self) -> Vec<(usize, String)> {
        let view = self.view(self.session.turn().unwrap_or_default());
        let name = |step| view.game().move_name(self.session.state(), step).unwrap_or_default();
        view.legal().iter().map(|step| (G::action(view, step), name(step))).collect()
    }

    fn show(&self, seat: Seat) -> String {
        self.session.render(seat)
    }
}

/// One game. With an opponent, the caller has one seat, drawn with the deal; without, it has all.
#[pyclass]
pub(crate) struct Table(std::sync::Mutex<Box<dyn AnyTable>>);

impl Table {
    fn with<T>(&mut self, work: impl FnOnce(&mut dyn AnyTable) -> PyResult<T>) -> PyResult<T> {
        guarded(|| work(self.0.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner).as_mut()))
    }
}

fn seat(table: &dyn AnyTable, seat: usize) -> PyResult<Seat> {
    (seat < table.shape().0)
        .then(|| Seat::new(seat))
        .ok_or_else(|| PyValueError::new_err(format!("there is no seat {seat}")))
}

#[pymethods]
impl Table {
    #[new]
    fn new(options: &Options) -> PyResult<Self> {
        guarded(|| {
            let config = &options.config;
            let table = for_game!(config.game_name(), G => config.env_spec::<G>().map(Seated::boxed));
            Ok(Self(std::sync::Mutex::new(table.map_err(raise)?)))
        })
    }

    /// The number of seats, the length of an observation, and the number of actions.
    fn shape(&mut self) -> PyResult<(usize, usize, usize)> {
        self.with(|table| Ok(table.shape()))
    }

    /// The name and the length of each part of an observation.
    fn layout(&mut self) -> PyResult<Vec<(&'static str, usize)>> {
        self.with(|table| Ok(table.layout()))
    }

    fn reset(&mut self, py: Python<'_>, seed: u64, deal: u64) -> PyResult<()> {
        self.with(|table| py.detach(|| table.reset(Deal::new(seed, deal))).map_err(raise))
    }

    fn step(&mut self, py: Python<'_>, action: usize) -> PyResult<()> {
        self.with(|table| py.detach(|| table.step(action)).map_err(raise))
    }

    fn turn(&mut self) -> PyResult<Option<usize>> {
        self.with(|table| Ok(table.turn()))
    }

    fn own(&mut self) -> PyResult<usize> {
        self.with(|table| Ok(table.own()))
    }

    fn observe<'py>(&mut self, py: Python<'py>, number: usize) -> PyResult<(Row<'py, f32>, Row<'py, bool>)> {
        let (observation, mask) = self.with(|table| Ok(table.observe(seat(table, number)?)))?;
        Ok((PyArray1::from_vec(py, observation), PyArray1::from_vec(py, mask)))
    }

    /// By seat: the sum of its rewards so far, and its score.
    fn results(&mut self) -> PyResult<(Vec<f32>, Vec<i32>)> {
        self.with(|table| Ok(table.results()))
    }

    /// Each legal action, and its name.
    fn legal(&mut self) -> PyResult<Vec<(usize, String)>> {
        self.with(|table| Ok(table.legal()))
    }

    fn show(&mut self, number: usize) -> PyResult<String> {
        self.with(|table| Ok(table.show(seat(table, number)?)))
    }
}
