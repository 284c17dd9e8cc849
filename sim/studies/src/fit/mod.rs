//! From what people guessed to a profile, and what that profile says of their solo games.

pub mod check;
pub mod games;
pub mod grade;
mod line;
mod moments;
pub mod quiz;

use itertools::Itertools;
use salad_base::{Result, require};
use salad_engine::food::{Deck, Guessing, Nutrient, floor_of};
use salad_tables::decks::Guess;
use serde::Serialize;

use self::line::Person;

/// A line through fewer guesses than this says nothing of their spread.
pub const FEWEST_GUESSES: usize = 5;

/// How many foods are named as the most misjudged.
const NAMED: usize = 8;

/// One nutrient of a deck, on the scale of levels.
pub struct Truth<'a> {
    deck: &'a Deck,
    nutrient: Nutrient,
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

    fn level(&self, value: f64) -> f64 {
        libm::log(value + self.floor)
    }

    fn value_at(&self, level: f64) -> f64 {
        (libm::exp(level) - self.floor).max(0.0)
    }
}

/// One nutrient's part of a profile, and how well it fits.
#[derive(Serialize)]
pub struct Fit {
    pub nutrient: Nutrient,
    pub people: usize,
    /// Those with too few guesses, or with guesses only for foods of one value.
    pub people_left_out: usize,
    pub guesses: usize,
    pub figures: Guessing,
    /// Of single people.
    pub slope: Range,
    pub sigma: Range,
    pub variance: Shares,
    /// The worst first.
    pub most_wrong: Vec<Misjudged>,
}

/// The median of some figures, and a low and a high percentile.
#[derive(Clone, Copy, Serialize)]
pub struct Range {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Range {
    /// `tail` is the share of the figures beyond each end. There must be some.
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

/// The shares of the variance of all guesses.
#[derive(Serialize)]
pub struct Shares {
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
    /// `guesses` are sorted by person.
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
            slope: Range::of(people.iter().map(|person| person.line.slope), 0.1),
            sigma: Range::of(people.iter().map(|person| person.line.sigma()), 0.1),
            variance: moments::shares(&people, &figures),
            figures,
            most_wrong: most_wrong(truth, guesses),
        })
    }
}

/// The mean level of the foods that were guessed.
fn centre(truth: &Truth<'_>, guesses: &[Guess]) -> f64 {
    let levels = guesses.iter().map(|guess| guess.food).sorted().dedup().map(|food| truth.level(truth.value(food)));
    statrs::statistics::Statistics::mean(levels)
}

fn most_wrong(truth: &Truth<'_>, guesses: &[Guess]) -> Vec<Misjudged> {
    let foods = guesses.iter().map(|guess| (guess.food, guess.value)).into_group_map().into_iter();
    let foods = foods.map(|(food, guesses)| Misjudged {
        name: truth.name(food).to_owned(),
        value: truth.value(food),
        guesses: guesses.len(),
        guess: Range::of(guesses.into_iter(), 0.0).median,
    });
    let error = |food: &Misjudged| (truth.level(food.guess) - truth.level(food.value)).abs();
    let wrong = foods.filter(|food| error(food) > 0.0);
    wrong.sorted_by(|a, b| error(b).total_cmp(&error(a)).then(a.name.cmp(&b.name))).take(NAMED).collect()
}

/// A figure as a profile's file has it: within its range, and to three decimals.
fn stored(figure: f64, least: f64, most: f64) -> f64 {
    (figure.clamp(least, most) * 1000.0).round() / 1000.0 + 0.0
}

/// A bias or an error.
fn stored_error(figure: f64) -> f64 {
    stored(figure, -10.0, 10.0)
}

/// The figures that one person and many have alike.
fn stored_line(truth: &Truth<'_>, centre: f64, slope: f64, bias: f64) -> Guessing {
    let mut figures = Guessing::new(stored(slope, Guessing::LEAST_SLOPE, 10.0), 0.0);
    figures.centre = Some(stored(truth.value_at(centre), 0.0, 1e12));
    figures.bias = stored_error(bias);
    figures
}

#[cfg(test)]
mod tests;
