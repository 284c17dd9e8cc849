//! Fits a profile, a model of how people guess the nutrients of foods, to several people by the method of moments.
//!
//! Each person already has a line through their guesses on a log scale, with a slope, a bias, and a spread around the
//! line. The profile has the means of those three, and how much each varies between people. Fitted lines differ partly
//! by chance, so the variance that chance explains is subtracted.

use std::collections::BTreeMap;

use salad_engine::food::Guessing;
use statrs::statistics::Statistics;

use super::line::{GuessLine, Person};
use super::{Percentiles, Truth, VarianceShares, stored, stored_error, stored_line};

/// Each person's spread is clamped to within this factor of the median spread. One person who looked the answers up
/// would otherwise decide how much people vary.
const WIDEST_RATIO: f64 = 5.0;

/// Keeps logarithms finite, for people who make no errors.
const LEAST_SPREAD: f64 = 1e-4;

/// The errors of all who guessed one food, each in units of that person's spread.
#[derive(Clone, Copy, Default)]
struct FoodErrors {
    count: f64,
    sum: f64,
    squares: f64,
}

/// Sums the errors about each food, by the food's index in the deck.
fn errors_by_food(people: &[Person]) -> BTreeMap<usize, FoodErrors> {
    let mut foods = BTreeMap::<usize, FoodErrors>::new();
    for person in people {
        // A line that was fitted to the guesses understates their errors, so the unit shrinks by the same factor.
        let unit = person.line.spread.max(LEAST_SPREAD) * (person.freedom() / person.points.len() as f64).sqrt();
        for (food, error) in person.errors() {
            let errors = foods.entry(food).or_default();
            errors.count += 1.0;
            errors.sum += error / unit;
            errors.squares += (error / unit).powi(2);
        }
    }
    foods
}

/// The share of the errors' variance that people have in common: the correlation of two people's errors about one food.
fn shared_part(foods: &BTreeMap<usize, FoodErrors>) -> f64 {
    let products: f64 = foods.values().map(|food| food.sum * food.sum - food.squares).sum();
    let pairs: f64 = foods.values().map(|food| food.count * (food.count - 1.0)).sum();
    (products / pairs.max(1.0)).clamp(0.0, 1.0)
}

/// The standard deviation of a figure between people, after subtracting the variance due to `chance`. It is at most
/// `most`.
fn between(figures: impl Iterator<Item = f64>, chance: f64, most: f64) -> f64 {
    stored((figures.variance() - chance).max(0.0).sqrt(), 0.0, most)
}

/// The profile's figures for one nutrient. There must be at least two people.
pub(super) fn figures(truth: &Truth<'_>, centre: f64, people: &[Person]) -> Guessing {
    let foods = errors_by_food(people);
    let shared = shared_part(&foods);
    let mean = |figure: &dyn Fn(&Person) -> f64| people.iter().map(figure).mean();
    let median = Percentiles::of(people.iter().map(|person| person.line.spread), 0.0).median.max(LEAST_SPREAD);
    let log_spread =
        |person: &Person| libm::log(person.line.spread.clamp(median / WIDEST_RATIO, median * WIDEST_RATIO));
    // The logarithm of an estimated spread is too low by this much on average, and also has this variance.
    let log_noise = |person: &Person| 0.5 / person.freedom();
    let spread = libm::exp(mean(&log_spread) + mean(&log_noise));

    // An error that everyone shares about a food moves everyone's line alike. So it adds to the chance differences
    // between people only to the extent that they guessed different foods.
    let overlap = |person: &Person| person.points.len() as f64 / foods.len() as f64;
    let noise = |person: &Person| person.line.spread.powi(2) * (1.0 - shared * overlap(person));
    let slope_noise = mean(&|person| noise(person) / person.squares);
    let leverage = |person: &Person| 1.0 / person.points.len() as f64 + person.middle.powi(2) / person.squares;
    let bias_noise = mean(&|person| noise(person) * leverage(person));
    let spread_noise = mean(&|person| log_noise(person) * (1.0 - shared * shared * overlap(person)));

    let GuessLine { slope, bias, spread } =
        GuessLine { slope: mean(&|person| person.line.slope), bias: mean(&|person| person.line.bias), spread }
            .playable();
    let mut figures = stored_line(truth, centre, slope, bias);
    figures.spread = stored(spread * (1.0 - shared).sqrt(), 0.0, 10.0);
    figures.shared = stored(spread * shared.sqrt(), 0.0, 10.0);
    figures.slope_sd = between(people.iter().map(|person| person.line.slope), slope_noise, 10.0);
    figures.bias_sd = between(people.iter().map(|person| person.line.bias), bias_noise, 10.0);
    figures.spread_sd = between(people.iter().map(log_spread), spread_noise, 2.0);
    let listed = |&FoodErrors { count, sum, .. }: &FoodErrors| {
        let reliability = count * shared / (count * shared + 1.0 - shared);
        // The mean error of a few people is partly noise, so it is shrunk. `reliability` is the share of that mean's
        // variance that is real. Shrinking by its square root gives the foods' errors the same variance as the true
        // shared errors.
        stored_error(spread * sum / count * reliability.sqrt())
    };
    figures.foods = foods.iter().map(|(&food, errors)| (truth.name(food).to_owned(), listed(errors))).collect();
    figures
}

/// Splits the variance of the guesses into its sources, according to the fitted figures.
pub(super) fn shares(people: &[Person], figures: &Guessing) -> VarianceShares {
    let logs = people.iter().flat_map(|person| &person.points).map(|point| point.truth).population_variance();
    let scale = libm::exp(2.0 * figures.spread_sd.powi(2));
    let parts = [
        figures.slope.powi(2) * logs,
        figures.bias_sd.powi(2) + figures.slope_sd.powi(2) * logs,
        figures.shared.powi(2) * scale,
        figures.spread.powi(2) * scale,
    ];
    let total: f64 = parts.iter().sum();
    let [true_values, slopes_and_biases, shared_errors, own_errors] = parts.map(|part| part / total);
    VarianceShares { true_values, slopes_and_biases, shared_errors, own_errors }
}
