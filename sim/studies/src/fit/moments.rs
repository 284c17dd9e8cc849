//! The figures of several people, by the method of moments.
//!
//! People's fitted lines differ partly by chance. Each variance between people has that part taken off.

use std::collections::BTreeMap;

use salad_engine::food::Guessing;
use statrs::statistics::Statistics;

use super::line::{Line, Person};
use super::{Range, Shares, Truth, stored, stored_error, stored_line};

/// No spread counts as more than so many times the median, or the median as more than so many times it.
/// One person who looked the answers up would otherwise decide how much people vary.
const WIDEST_RATIO: f64 = 5.0;

/// Keeps logarithms finite, for people who make no errors.
const LEAST_SPREAD: f64 = 1e-4;

/// The errors of all who guessed one food, each in units of that person's spread.
#[derive(Clone, Copy, Default)]
struct Errors {
    count: f64,
    sum: f64,
    squares: f64,
}

fn errors_by_food(people: &[Person]) -> BTreeMap<usize, Errors> {
    let mut foods = BTreeMap::<usize, Errors>::new();
    for person in people {
        // A fitted line lies nearer to the guesses than the true one does.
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

/// The share of an error's variance that is shared: the correlation of two people's errors about one food.
fn shared_part(foods: &BTreeMap<usize, Errors>) -> f64 {
    let products: f64 = foods.values().map(|food| food.sum * food.sum - food.squares).sum();
    let pairs: f64 = foods.values().map(|food| food.count * (food.count - 1.0)).sum();
    (products / pairs.max(1.0)).clamp(0.0, 1.0)
}

/// The standard deviation of people's figures, less the variance that chance gives them.
fn between(figures: impl Iterator<Item = f64>, chance: f64, most: f64) -> f64 {
    stored((figures.variance() - chance).max(0.0).sqrt(), 0.0, most)
}

/// There are two people or more.
pub(super) fn figures(truth: &Truth<'_>, centre: f64, people: &[Person]) -> Guessing {
    let foods = errors_by_food(people);
    let shared = shared_part(&foods);
    let mean = |figure: &dyn Fn(&Person) -> f64| people.iter().map(figure).mean();
    let median = Range::of(people.iter().map(|person| person.line.spread), 0.0).median.max(LEAST_SPREAD);
    let log_spread =
        |person: &Person| libm::log(person.line.spread.clamp(median / WIDEST_RATIO, median * WIDEST_RATIO));
    // The logarithm of a measured spread falls short by this much, and has this variance.
    let log_noise = |person: &Person| 0.5 / person.freedom();
    let spread = libm::exp(mean(&log_spread) + mean(&log_noise));

    // Shared errors move people's figures apart only as far as they guessed different foods.
    let overlap = |person: &Person| person.points.len() as f64 / foods.len() as f64;
    let noise = |person: &Person| person.line.spread.powi(2) * (1.0 - shared * overlap(person));
    let slope_noise = mean(&|person| noise(person) / person.squares);
    let leverage = |person: &Person| 1.0 / person.points.len() as f64 + person.middle.powi(2) / person.squares;
    let bias_noise = mean(&|person| noise(person) * leverage(person));
    let spread_noise = mean(&|person| log_noise(person) * (1.0 - shared * shared * overlap(person)));

    let Line { slope, bias, spread } =
        Line { slope: mean(&|person| person.line.slope), bias: mean(&|person| person.line.bias), spread }.playable();
    let mut figures = stored_line(truth, centre, slope, bias);
    figures.spread = stored(spread * (1.0 - shared).sqrt(), 0.0, 10.0);
    figures.shared = stored(spread * shared.sqrt(), 0.0, 10.0);
    figures.slope_sd = between(people.iter().map(|person| person.line.slope), slope_noise, 10.0);
    figures.bias_sd = between(people.iter().map(|person| person.line.bias), bias_noise, 10.0);
    figures.spread_sd = between(people.iter().map(log_spread), spread_noise, 2.0);
    let listed = |&Errors { count, sum, .. }: &Errors| {
        let reliability = count * shared / (count * shared + 1.0 - shared);
        // The root leaves the listed errors as large, taken together, as the shared ones are.
        stored_error(spread * sum / count * reliability.sqrt())
    };
    figures.foods = foods.iter().map(|(&food, errors)| (truth.name(food).to_owned(), listed(errors))).collect();
    figures
}

/// What the guesses' variance comes from, by the fitted figures.
pub(super) fn shares(people: &[Person], figures: &Guessing) -> Shares {
    let levels = people.iter().flat_map(|person| &person.points).map(|point| point.truth).population_variance();
    let scale = libm::exp(2.0 * figures.spread_sd.powi(2));
    let parts = [
        figures.slope.powi(2) * levels,
        figures.bias_sd.powi(2) + figures.slope_sd.powi(2) * levels,
        figures.shared.powi(2) * scale,
        figures.spread.powi(2) * scale,
    ];
    let total: f64 = parts.iter().sum();
    let [true_values, slopes_and_biases, shared_errors, own_errors] = parts.map(|part| part / total);
    Shares { true_values, slopes_and_biases, shared_errors, own_errors }
}
