//! One person's guesses, and the straight line through them.

use salad_engine::food::Guessing;
use salad_tables::decks::Guess;
use statrs::statistics::Statistics;

use super::{FEWEST_GUESSES, Truth, stored, stored_error, stored_line};

/// Guesses with this sigma put foods in order hardly better than chance does.
const BLIND_SIGMA: f64 = 20.0;

/// One guess. Both levels are measured from the centre.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) food: usize,
    pub(super) truth: f64,
    pub(super) guess: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) slope: f64,
    pub(super) bias: f64,
    /// The standard deviation of the guesses round it.
    pub(super) spread: f64,
}

impl Line {
    pub(super) fn error(self, point: &Point) -> f64 {
        point.guess - self.bias - self.slope * point.truth
    }

    /// The line as a profile can hold it. Guesses that do not rise with the truth tell nothing about a food, however
    /// near to their line they lie.
    pub(super) fn playable(self) -> Self {
        let least = Guessing::LEAST_SLOPE;
        if self.slope >= least {
            self
        } else {
            Self { slope: least, spread: self.spread.max(BLIND_SIGMA * least), ..self }
        }
    }

    pub(super) fn sigma(self) -> f64 {
        self.playable().spread / self.playable().slope
    }
}

pub(super) struct Person {
    pub(super) points: Vec<Point>,
    /// By least squares.
    pub(super) line: Line,
    /// The mean of the true levels, and the sum of their squared distances from it.
    pub(super) middle: f64,
    pub(super) squares: f64,
}

impl Person {
    /// `None` if no line can be drawn.
    pub(super) fn new(truth: &Truth<'_>, centre: f64, guesses: &[Guess]) -> Option<Self> {
        let point = |&Guess { food, value, .. }: &Guess| Point {
            food,
            truth: truth.level(truth.value(food)) - centre,
            guess: truth.level(value) - centre,
        };
        let points: Vec<Point> = guesses.iter().map(point).collect();
        let middle = points.iter().map(|point| point.truth).mean();
        let squares: f64 = points.iter().map(|point| (point.truth - middle).powi(2)).sum();
        if points.len() < FEWEST_GUESSES || squares < 1e-9 {
            return None;
        }
        let slope = points.iter().map(|point| (point.truth - middle) * point.guess).sum::<f64>() / squares;
        let bias = points.iter().map(|point| point.guess).mean() - slope * middle;
        let mut person = Self { points, line: Line { slope, bias, spread: 0.0 }, middle, squares };
        let errors: f64 = person.errors().map(|(_, error)| error * error).sum();
        person.line.spread = (errors / person.freedom()).sqrt();
        Some(person)
    }

    /// The line has taken two degrees of freedom.
    pub(super) fn freedom(&self) -> f64 {
        (self.points.len() - 2) as f64
    }

    /// Each food, with how far its guess lies from the line.
    pub(super) fn errors(&self) -> impl Iterator<Item = (usize, f64)> {
        self.points.iter().map(|point| (point.food, self.line.error(point)))
    }

    /// The figures of this person alone, with this line. The foods that they guessed keep those very guesses.
    pub(super) fn alone(&self, truth: &Truth<'_>, centre: f64, line: Line) -> Guessing {
        let line = line.playable();
        let mut figures = stored_line(truth, centre, line.slope, line.bias);
        let line = Line { slope: figures.slope, bias: figures.bias, ..line };
        let error = |point: &Point| (truth.name(point.food).to_owned(), stored_error(line.error(point)));
        figures.shared = stored(line.spread, 0.0, 10.0);
        figures.foods = self.points.iter().map(error).collect();
        figures
    }
}
