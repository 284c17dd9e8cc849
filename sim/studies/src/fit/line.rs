//! Fits a straight line to one person's guesses: `guess = bias + slope * truth + error`.
//!
//! Guesses and true values are logarithms here. Both are measured from the centre, which is the mean logarithm of the
//! true values of the foods that were guessed.

use salad_engine::food::Guessing;
use salad_tables::decks::Guess;
use statrs::statistics::Statistics;

use super::{FEWEST_GUESSES, Truth, stored, stored_error, stored_line};

/// Guesses with this sigma (their spread divided by their slope) order foods hardly better than chance does.
const BLIND_SIGMA: f64 = 20.0;

/// One guess and the food's true value, both as logarithms measured from the centre.
#[derive(Clone, Copy)]
pub(super) struct LogGuess {
    pub(super) food: usize,
    pub(super) truth: f64,
    pub(super) guess: f64,
}

#[derive(Clone, Copy)]
pub(super) struct GuessLine {
    /// How much of a difference between foods shows in the guesses. It is 1 if all of it does.
    pub(super) slope: f64,
    /// How much too high the guesses are at the centre.
    pub(super) bias: f64,
    /// The standard deviation of the guesses around the line.
    pub(super) spread: f64,
}

impl GuessLine {
    pub(super) fn error(self, point: &LogGuess) -> f64 {
        point.guess - self.bias - self.slope * point.truth
    }

    /// The same line, with its slope raised if necessary to the least that the engine accepts. Guesses that do not rise
    /// with the truth tell nothing about a food, however near to their line they lie, so such a line also gets a large
    /// spread.
    pub(super) fn playable(self) -> Self {
        let least = Guessing::LEAST_SLOPE;
        if self.slope >= least {
            self
        } else {
            Self { slope: least, spread: self.spread.max(BLIND_SIGMA * least), ..self }
        }
    }

    /// The size of the errors, relative to the differences between foods that the guesses show.
    pub(super) fn sigma(self) -> f64 {
        self.playable().spread / self.playable().slope
    }
}

pub(super) struct Person {
    pub(super) points: Vec<LogGuess>,
    /// The line that fits the points by least squares.
    pub(super) line: GuessLine,
    /// The mean of the points' `truth`, and the sum of their squared distances from that mean.
    pub(super) middle: f64,
    pub(super) squares: f64,
}

impl Person {
    /// Returns `None` if the guesses are too few for a line, or are all for foods of the same value.
    pub(super) fn new(truth: &Truth<'_>, centre: f64, guesses: &[Guess]) -> Option<Self> {
        let point = |&Guess { food, value, .. }: &Guess| LogGuess {
            food,
            truth: truth.log(truth.value(food)) - centre,
            guess: truth.log(value) - centre,
        };
        let points: Vec<LogGuess> = guesses.iter().map(point).collect();
        let middle = points.iter().map(|point| point.truth).mean();
        let squares: f64 = points.iter().map(|point| (point.truth - middle).powi(2)).sum();
        if points.len() < FEWEST_GUESSES || squares < 1e-9 {
            return None;
        }
        let slope = points.iter().map(|point| (point.truth - middle) * point.guess).sum::<f64>() / squares;
        let bias = points.iter().map(|point| point.guess).mean() - slope * middle;
        let mut person = Self { points, line: GuessLine { slope, bias, spread: 0.0 }, middle, squares };
        let errors: f64 = person.errors().map(|(_, error)| error * error).sum();
        person.line.spread = (errors / person.freedom()).sqrt();
        Some(person)
    }

    /// The degrees of freedom left for the spread, after the slope and the bias have taken two.
    pub(super) fn freedom(&self) -> f64 {
        (self.points.len() - 2) as f64
    }

    /// Each food, with how far its guess lies from the line.
    pub(super) fn errors(&self) -> impl Iterator<Item = (usize, f64)> {
        self.points.iter().map(|point| (point.food, self.line.error(point)))
    }

    /// The figures of a profile (the engine's model of how people guess) for this one person and this line. The figures
    /// list the error about each food, so they reproduce each guess that the person gave.
    pub(super) fn alone(&self, truth: &Truth<'_>, centre: f64, line: GuessLine) -> Guessing {
        let line = line.playable();
        let mut figures = stored_line(truth, centre, line.slope, line.bias);
        let line = GuessLine { slope: figures.slope, bias: figures.bias, ..line };
        let error = |point: &LogGuess| (truth.name(point.food).to_owned(), stored_error(line.error(point)));
        figures.shared = stored(line.spread, 0.0, 10.0);
        figures.foods = self.points.iter().map(error).collect();
        figures
    }
}
