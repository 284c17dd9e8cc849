//! One game, a move at a time: what the PettingZoo and Gymnasium environments stand on.

use numpy::PyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use salad::Error;
use salad::agents::{Agent, Turn};
use salad::engine::{Deal, Encoded, MAX_PLAYERS, Move, Seat};
use salad::internal::{Lesson, Lessons, Shown};

use crate::runs::Options;
use crate::{guarded, raise};

type Row<'py, T> = Bound<'py, PyArray1<T>>;

/// A table of any game.
trait AnyTable: Send {
    fn shape(&self) -> (usize, usize, usize);
    fn reset(&mut self, deal: Deal) -> Result<(), Error>;
    fn step(&mut self, action: usize) -> Result<(), Error>;
    fn turn(&self) -> Option<usize>;
    fn own(&self) -> usize;
    fn observe(&self, seat: Seat) -> (Vec<f32>, Vec<bool>);
    fn results(&self) -> (Vec<f32>, Vec<i32>);
    fn legal(&self) -> Vec<(usize, String)>;
    fn show(&self, seat: Seat) -> String;
}

struct Seated<G: Encoded> {
    lesson: Lesson<G>,
    opponent: Option<Box<dyn Agent<G>>>,
    size: usize,
    state: G::State,
    /// The caller's seat, when an opponent has the others.
    own: Seat,
}

impl<G: Encoded + Shown> Seated<G> {
    fn boxed(mut lessons: Vec<Lesson<G>>) -> Box<dyn AnyTable> {
        let lesson = lessons.swap_remove(0);
        let game = &lesson.game;
        let opponent = lesson.opponent.as_ref().map(|build| build(&lesson.game));
        Box::new(Self {
            opponent,
            size: game.observation_size(),
            state: game.start(Deal::default(), &[]),
            own: Seat::new(0),
            lesson,
        })
    }

    /// Plays on until the caller has a choice. As in the batched environment, its first move is its own even if forced.
    fn advance(&mut self, begun: bool) -> Result<(), Error> {
        let game = &self.lesson.game;
        while let Some(seat) = game.turn(&self.state) {
            let mut step = [Move::default()];
            match (self.opponent.as_mut().filter(|_| seat != self.own), game.legal(&self.state).forced()) {
                (Some(opponent), _) => {
                    let turn = Turn::new(game, &self.state, opponent.sight());
                    opponent
                        .decide(&[turn], &mut step)
                        .map_err(|error| Error::failure(format!("the opponent failed: {error}")))?;
                }
                (None, Some(forced)) if begun => step[0] = forced,
                _ => break,
            }
            game.play(&mut self.state, step[0])?;
        }
        Ok(())
    }
}

impl<G: Encoded + Shown> AnyTable for Seated<G> {
    fn shape(&self) -> (usize, usize, usize) {
        (self.lesson.game.players(), self.size, G::ACTIONS)
    }

    fn reset(&mut self, deal: Deal) -> Result<(), Error> {
        self.state = self.lesson.game.start(deal, &[self.lesson.knowledge; MAX_PLAYERS]);
        self.own = Seat::new(deal.seating().below(self.lesson.game.players()));
        self.advance(false)
    }

    fn step(&mut self, action: usize) -> Result<(), Error> {
        let game = &self.lesson.game;
        let step = game.turn(&self.state).and_then(|seat| G::move_of(game.view(&self.state, seat), action));
        game.play(&mut self.state, step.ok_or_else(|| Error::bad_input(format!("action {action} is not legal")))?)?;
        self.advance(true)
    }

    fn turn(&self) -> Option<usize> {
        self.lesson.game.turn(&self.state).map(Seat::index)
    }

    fn own(&self) -> usize {
        self.own.index()
    }

    fn observe(&self, seat: Seat) -> (Vec<f32>, Vec<bool>) {
        let view = self.lesson.game.view(&self.state, seat);
        let mut observation = vec![0.0; self.size];
        let mut mask = vec![false; G::ACTIONS];
        G::encode(view, &mut observation);
        G::mask(view, &mut mask);
        (observation, mask)
    }

    fn results(&self) -> (Vec<f32>, Vec<i32>) {
        let game = &self.lesson.game;
        Seat::all(game.players())
            .map(|seat| (G::earned(game.view(&self.state, seat)), game.score(&self.state, seat)))
            .unzip()
    }

    fn legal(&self) -> Vec<(usize, String)> {
        let game = &self.lesson.game;
        let view = game.view(&self.state, game.turn(&self.state).unwrap_or_default());
        view.legal()
            .iter()
            .map(|step| (G::action(view, step), game.move_name(&self.state, step).unwrap_or_default()))
            .collect()
    }

    fn show(&self, seat: Seat) -> String {
        self.lesson.game.show(&self.state, seat)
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
            Ok(Self(std::sync::Mutex::new(match options.lessons()? {
                Lessons::Tricks(lessons) => Seated::boxed(lessons),
                Lessons::Master(lessons) => Seated::boxed(lessons),
                Lessons::Solo(lessons) => Seated::boxed(lessons),
            })))
        })
    }

    /// The number of seats, the length of an observation, and the number of actions.
    fn shape(&mut self) -> PyResult<(usize, usize, usize)> {
        self.with(|table| Ok(table.shape()))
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
