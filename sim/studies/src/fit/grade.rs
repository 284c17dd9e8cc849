//! Grades a quiz, in which a person guesses the nutrients of some foods. The grade is one of the six named levels of
//! knowledge, from `blind` to `perfect`. Each level has a sigma: the typical size of its errors, on a log scale.
//!
//! Answers may be near to the truth and still mix up the order of foods, or be in order and far from the truth. So the
//! grade is the lower of two levels: the level that scores like the answers in `solo`, and the level whose guesses are
//! as far off as the answers.

use salad_base::{Error, Result};
use salad_engine::food::Knowledge;
use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::line::Person;
use super::quiz::TAIL;

/// Fewer answers than this may all be right, or all wrong, by the luck of the questions.
const ENOUGH_ANSWERS: usize = 8;

/// If the grade's interval spans more of the six levels than this, the answers count as too few.
const WIDEST_INTERVAL: usize = 3;

#[derive(Serialize)]
pub struct Grade {
    /// The lower of `level_in_play` and `level_by_error`.
    pub(super) level: Knowledge,
    /// The 95% interval of the level, the lower end first.
    level_ci: [Knowledge; 2],
    /// Whether the answers are too few to tell the level.
    too_few: bool,
    /// The level that scores like the answers in `solo`.
    level_in_play: Knowledge,
    /// The level whose guesses are as far off as the answers.
    level_by_error: Knowledge,
    /// The factor by which a typical answer is too high or too low: the root mean square, on the scale of logarithms.
    error_factor: f64,
}

impl Grade {
    /// `scores` is the mean score of the agent `naive` with the person's guesses, as `[low end, mean, high end]`.
    /// `level_scores` has that agent's mean score at each of [`Knowledge::LEVELS`].
    pub(super) fn new(person: &Person, scores: [f64; 3], level_scores: &[f64]) -> Result<Self> {
        let answers = person.points.len();
        let squares: f64 = person.points.iter().map(|point| (point.guess - point.truth).powi(2)).sum();
        let chi_squared = ChiSquared::new(answers as f64).map_err(Error::failed)?;
        let divisors = [chi_squared.inverse_cdf(TAIL), answers as f64, chi_squared.inverse_cdf(1.0 - TAIL)];
        let errors = divisors.map(|divisor| (squares / divisor).sqrt());

        // Sigmas are compared by their logarithms. The sigma of `blind` is infinite and the sigma of `perfect` is 0, so
        // they count as 4 and 0.025.
        let ratio = |sigma: f64| libm::log(sigma.clamp(0.025, 4.0));
        let sigma = |place: usize| Knowledge::LEVELS[place].sigma().unwrap_or(f64::INFINITY);
        let by_error = errors.map(|error| nearest(|place| ratio(sigma(place)) - ratio(error)));
        let in_play = scores.map(|score| nearest(|place| level_scores[place] - score));
        let [low, level, high] = [0, 1, 2].map(|end| by_error[end].min(in_play[end]));
        Ok(Self {
            level: Knowledge::LEVELS[level],
            level_ci: [low, high].map(|place| Knowledge::LEVELS[place]),
            too_few: answers < ENOUGH_ANSWERS || high.abs_diff(low) >= WIDEST_INTERVAL,
            level_in_play: Knowledge::LEVELS[in_play[1]],
            level_by_error: Knowledge::LEVELS[by_error[1]],
            error_factor: libm::exp(errors[1]),
        })
    }

    /// A sentence that tells the person their level.
    pub fn verdict(&self, answers: usize) -> String {
        let [low, high] = self.level_ci;
        match (self.too_few, low == high) {
            (true, true) => format!("{answers} answers are too few to tell your level."),
            (true, false) => {
                format!("{answers} answers are too few to tell your level, which may be from {low} to {high}.")
            }
            (false, true) => format!("Your level is {low}."),
            (false, false) => {
                format!("Your level is {}, but {answers} answers allow anything from {low} to {high}.", self.level)
            }
        }
    }

    /// Two sentences that explain the verdict.
    pub fn reasons(&self) -> String {
        format!(
            "In solo, your answers would score like the level {}. They miss the truth by a factor of {:.1}, like the level {}.",
            self.level_in_play, self.error_factor, self.level_by_error
        )
    }
}

/// The index in [`Knowledge::LEVELS`] whose `gap` is nearest to 0. In a tie, the higher level wins.
fn nearest(gap: impl Fn(usize) -> f64) -> usize {
    (0..Knowledge::LEVELS.len()).rev().min_by(|&a, &b| gap(a).abs().total_cmp(&gap(b).abs())).unwrap_or(0)
}
