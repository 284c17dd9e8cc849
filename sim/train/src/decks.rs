//! Made-up decks, so that a model learns the game and not one table of foods.

use salad::Error;
use salad::engine::Rng;
use salad::engine::food::{Deck, FoodCard};

/// A deck of 24 to 100 foods. As in real decks, its nutrients are correlated, and have clusters, ties and zeros.
pub(crate) fn made_up(rng: &mut Rng) -> Result<Deck, Error> {
    let richness: Vec<f64> = (0..24 + rng.below(77)).map(|_| normal(rng)).collect();
    let columns = [(); 4].map(|()| nutrient(&richness, rng));
    let food = |food: usize| FoodCard::new(&food.to_string(), columns.each_ref().map(|column| column[food]));
    Ok(Deck::new((0..richness.len()).map(food).collect::<Result<_, _>>()?)?)
}

/// One nutrient's value for each food. The values are log-normal and correlated with each food's `richness`. A random
/// share of them (`clump`) is raised, another share (`zeros`) is 0, and rounding to a `step` makes ties.
fn nutrient(richness: &[f64], rng: &mut Rng) -> Vec<f64> {
    let mut sometimes = |most: f64| (2.0 * rng.unit() - 1.0).max(0.0) * most;
    let jump = sometimes(3.0);
    let zeros = sometimes(0.4);
    let coarseness = sometimes(0.3);
    let together = 1.2 * rng.unit() - 0.3;
    let spread = 0.5 + rng.unit();
    let clump = 0.4 * rng.unit();
    let step = coarseness.max(0.005);
    let value = |richness: &f64| {
        let log = together * richness + (1.0 - together * together).sqrt() * normal(rng);
        let value = libm::exp(spread * log + if rng.unit() < clump { jump } else { 0.0 });
        if rng.unit() < zeros { 0.0 } else { (value / step).round() * step }
    };
    richness.iter().map(value).collect()
}

/// A standard normal number, by Box and Muller's method.
pub(crate) fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * libm::log(1.0 - rng.unit())).sqrt() * libm::cos(std::f64::consts::TAU * rng.unit())
}
