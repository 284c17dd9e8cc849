//! The figures of `people`, the built-in profile of how real people guess the nutrients of foods. [`Guessing`] explains
//! each figure. `docs/reference/knowledge.md` gives their sources, and what is assumed.
//!
//! A change to any figure would change the guesses in every seeded game that uses this profile, so stored runs could
//! not be repeated.

use super::Guessing;

/// Fitted to 35 people's guesses for 60 foods, by Izydorczyk, Kreis, Kilb and Bröder (CC BY 4.0).
fn calorie() -> Guessing {
    let mut errors = csv::Reader::from_reader(&include_bytes!("../../data/shared-errors.csv")[..]);
    Guessing {
        centre: Some(174.0),
        bias: 0.1,
        foods: errors.deserialize().collect::<Result<_, _>>().expect("the embedded errors are valid"),
        ..varied(0.63, 0.21, 0.41, 0.26)
    }
}

/// Taken from summary figures of 46 people in a study by Izydorczyk and Bröder (CC BY-NC-SA 4.0): slope 0.28 (-0.01 to
/// 0.77), sigma 3.2, and errors that correlate by 0.18.
fn carbohydrate() -> Guessing {
    varied(0.28, 0.3, 0.81, 0.38)
}

/// Protein and fiber have no data, so their figures lie halfway between those of calories and carbohydrate.
fn assumed() -> Guessing {
    Guessing { assumed: true, ..varied(0.45, 0.25, 0.6, 0.32) }
}

/// Only the data on calories show how biases and spreads vary between people, so every nutrient uses those figures.
fn varied(slope: f64, slope_sd: f64, spread: f64, shared: f64) -> Guessing {
    Guessing { shared, slope_sd, bias_sd: 0.42, spread_sd: 0.33, ..Guessing::new(slope, spread) }
}

/// How people guess each nutrient, in the order of `Nutrient::ALL`.
pub(super) fn nutrients() -> [Guessing; 4] {
    [calorie(), assumed(), carbohydrate(), assumed()]
}
