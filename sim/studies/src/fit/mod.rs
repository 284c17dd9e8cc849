//! Fits a profile to what people guessed about foods, and predicts their results in `solo`.
//!
//! A profile is a model of how people guess. For each nutrient it has a few figures, a [`Guessing`]. On a log scale, a
//! person's guess is a straight line of the true value, with a slope and a bias, plus an error. Part of that error is
//! shared by everyone who guesses the food, and the rest is the person's own. A person's sigma is the size of their
//! errors divided by their slope.

pub mod check;
pub mod games;
mod grade;
mod line;
mod moments;
pub mod quiz;

use itertools::Itertools;
use salad_base::{Result, require};
use salad_engine::food::{Deck, Guessing, Nutrient, floor_of};
use salad_tables::decks::Guess;
use serde::Serialize;

use self::line::Person;

/// A person needs this many guesses. Fewer cannot show how far the guesses scatter around their line.
pub const FEWEST_GUESSES: usize = 5;

/// How many foods are named as the most misjudged.
const NAMED: usize = 8;

/// The true values of one nutrient in a deck, and the log scale on which guesses are compared with them.
pub struct Truth<'a> {
    deck: &'a Deck,
    nutrient: Nutrient,
    /// A small amount that is added before taking a logarithm, since a value may be 0.
    floor: f64,
}

impl<'a> Truth<'a> {
    pub fn new(deck: &'a Deck, nutrient: Nutrient) -> Self {
        let values = deck.foods().iter().map(|food| food.value(nutrient)).sorted_by(f64::total_cmp).collect_vec();
        Self { deck, nutrient, floor: floor_of(&values) }
    }

    fn name(&self, food: usize) -> &'a str {
        &self.deck.foods()[food].name
    }

    fn value(&self, food: usize) -> f64 {
        self.deck.foods()[food].value(self.nutrient)
    }

    fn log(&self, value: f64) -> f64 {
        libm::log(value + self.floor)
    }

    /// The inverse of [`log`](Self::log).
    fn value_of_log(&self, log: f64) -> f64 {
        (libm::exp(log) - self.floor).max(0.0)
    }
}

/// One nutrient's part of a profile, and how well it fits.
#[derive(Serialize)]
pub struct Fit {
    pub nutrient: Nutrient,
    pub people: usize,
    /// The people with too few guesses, or with guesses only for foods of one value.
    pub people_left_out: usize,
    pub guesses: usize,
    pub figures: Guessing,
    /// The median, and the 10th and 90th percentiles, of individual people's slopes and sigmas.
    pub slope: Percentiles,
    pub sigma: Percentiles,
    pub variance: VarianceShares,
    /// The foods whose median guess is furthest from the truth, the worst first.
    pub most_wrong: Vec<Misjudged>,
}

/// The median of some figures, and a low and a high percentile.
#[derive(Clone, Copy, Serialize)]
pub struct Percentiles {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Percentiles {
    /// `tail` is the share of the figures that lie beyond each end. There must be at least one figure.
    fn of(figures: impl Iterator<Item = f64>, tail: f64) -> Self {
        let sorted = figures.sorted_by(f64::total_cmp).collect_vec();
        let at = |share: f64| {
            let place = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
            below + place.fract() * (above - below)
        };
        Self { median: at(0.5), low: at(tail), high: at(1.0 - tail) }
    }
}

/// Where the variance of all the guesses comes from. The four shares add up to 1.
#[derive(Serialize)]
pub struct VarianceShares {
    pub true_values: f64,
    pub slopes_and_biases: f64,
    pub shared_errors: f64,
    pub own_errors: f64,
}

#[derive(Serialize)]
pub struct Misjudged {
    pub name: String,
    pub value: f64,
    /// The median guess.
    pub guess: f64,
    pub guesses: usize,
}

impl Fit {
    /// Fits the `guesses`, which must be sorted by person.
    pub fn new(truth: &Truth<'_>, guesses: &[Guess]) -> Result<Self> {
        let nutrient = truth.nutrient;
        let centre = centre(truth, guesses);
        let by_person = guesses.chunk_by(|a, b| a.person == b.person);
        let people = by_person.clone().filter_map(|guesses| Person::new(truth, centre, guesses)).collect_vec();
        require!(
            !people.is_empty(),
            "nobody has guessed the {nutrient} of {FEWEST_GUESSES} or more foods that differ in it"
        );
        let figures = match &people[..] {
            [only] => only.alone(truth, centre, only.line),
            _ => moments::figures(truth, centre, &people),
        };
        Ok(Self {
            nutrient,
            people: people.len(),
            people_left_out: by_person.count() - people.len(),
            guesses: people.iter().map(|person| person.points.len()).sum(),
            slope: Percentiles::of(people.iter().map(|person| person.line.slope), 0.1),
            sigma: Percentiles::of(people.iter().map(|person| person.line.sigma()), 0.1),
            variance: moments::shares(&people, &figures),
            figures,
            most_wrong: most_wrong(truth, guesses),
        })
    }
}

/// The mean logarithm of the true values of the foods that were guessed.
fn centre(truth: &Truth<'_>, guesses: &[Guess]) -> f64 {
    let logs = guesses.iter().map(|guess| guess.food).sorted().dedup().map(|food| truth.log(truth.value(food)));
    statrs::statistics::Statistics::mean(logs)
}

fn most_wrong(truth: &Truth<'_>, guesses: &[Guess]) -> Vec<Misjudged> {
    let foods = guesses.iter().map(|guess| (guess.food, guess.value)).into_group_map().into_iter();
    let foods = foods.map(|(food, guesses)| Misjudged {
        name: truth.name(food).to_owned(),
        value: truth.value(food),
        guesses: guesses.len(),
        guess: Percentiles::of(guesses.into_iter(), 0.0).median,
    });
    let error = |food: &Misjudged| (truth.log(food.guess) - truth.log(food.value)).abs();
    let wrong = foods.filter(|food| error(food) > 0.0);
    wrong.sorted_by(|a, b| error(b).total_cmp(&error(a)).then(a.name.cmp(&b.name))).take(NAMED).collect()
}

/// A figure as a profile's file stores it: within its range, and to three decimals. Adding 0.0 turns -0.0 into 0.0.
fn stored(figure: f64, least: f64, most: f64) -> f64 {
    (figure.clamp(least, most) * 1000.0).round() / 1000.0 + 0.0
}

/// A bias or an error as a profile's file stores it.
fn stored_error(figure: f64) -> f64 {
    stored(figure, -10.0, 10.0)
}

/// A profile's figures with only the line filled in. `centre` is the log value at which the `bias` is measured.
fn stored_line(truth: &Truth<'_>, centre: f64, slope: f64, bias: f64) -> Guessing {
    let mut figures = Guessing::new(stored(slope, Guessing::LEAST_SLOPE, 10.0), 0.0);
    figures.centre = Some(stored(truth.value_of_log(centre), 0.0, 1e12));
    figures.bias = stored_error(bias);
    figures
}

#[cfg(test)]
mod tests;
