//! How a group of people guess: a knowledge profile.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{Knowledge, Nutrient};
use crate::Error;
use crate::error::require;

/// The most foods whose shared errors a profile may list. It is far more than any table of guesses names.
const MAX_LISTED_FOODS: usize = 10_000;

/// The largest bias, spread or error. As a difference of logarithms, it is a factor of 22,000.
const LARGEST: f64 = 10.0;

/// How people guess one nutrient. They guess a food's log value, `ln(value + floor)`, where `floor` is the nutrient's
/// [`Scale::floor`](super::Scale::floor).
///
/// A person's guess is `centre + bias + slope * (log value - centre)`, plus an error about the food that everyone
/// shares, plus an error of their own. Each deal draws new people. A person with a wide spread or a low slope tends to
/// have a large bias too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Guessing {
    /// Whether these figures have no data behind them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub assumed: bool,
    /// The value that guesses are pulled towards, in kcal or g. With none, they go towards the deck's mean log value.
    #[serde(default, alias = "center", skip_serializing_if = "Option::is_none")]
    pub centre: Option<f64>,
    /// How much of a difference between foods shows in the guesses, from 0.01 to 10.
    pub slope: f64,
    /// How much too high the guesses are at the centre.
    #[serde(default)]
    pub bias: f64,
    /// The standard deviation of the median person's own errors.
    pub spread: f64,
    /// The standard deviation of the error that all people share about a food. Each deal draws those afresh.
    #[serde(default)]
    pub shared: f64,
    /// The standard deviation of the slope between people.
    #[serde(default)]
    pub slope_sd: f64,
    /// The standard deviation of the bias between people.
    #[serde(default)]
    pub bias_sd: f64,
    /// The standard deviation of the logarithm of the size of a person's errors, own and shared alike.
    #[serde(default)]
    pub spread_sd: f64,
    /// The shared errors that are known, by the food's name in any letter case.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub foods: BTreeMap<String, f64>,
}

impl Guessing {
    /// The least slope. Guesses with a lower one say nothing of the food.
    pub const LEAST_SLOPE: f64 = 0.01;

    /// People who are all alike, have no bias and share no error.
    pub const fn new(slope: f64, spread: f64) -> Self {
        Self {
            assumed: false,
            centre: None,
            slope,
            bias: 0.0,
            spread,
            shared: 0.0,
            slope_sd: 0.0,
            bias_sd: 0.0,
            spread_sd: 0.0,
            foods: BTreeMap::new(),
        }
    }

    /// The standard deviation of plain noise that would tell foods apart as well as the typical person does.
    pub fn sigma(&self) -> f64 {
        (self.spread * self.spread + self.shared * self.shared).sqrt() / self.slope
    }

    fn check(&self, nutrient: Nutrient) -> Result<(), Error> {
        let within = |key: &str, value: f64, range: RangeInclusive<f64>| {
            let (least, most) = (range.start(), range.end());
            require!(Value, range.contains(&value), "{nutrient}.{key} must be from {least} to {most}, not {value:?}");
            Ok(())
        };
        within("centre", self.centre.unwrap_or(0.0), 0.0..=1e12)?;
        within("slope", self.slope, Self::LEAST_SLOPE..=LARGEST)?;
        within("bias", self.bias, -LARGEST..=LARGEST)?;
        within("spread", self.spread, 0.0..=LARGEST)?;
        within("shared", self.shared, 0.0..=LARGEST)?;
        within("slope_sd", self.slope_sd, 0.0..=LARGEST)?;
        within("bias_sd", self.bias_sd, 0.0..=LARGEST)?;
        within("spread_sd", self.spread_sd, 0.0..=2.0)?;
        require!(Value, self.foods.len() <= MAX_LISTED_FOODS, "{nutrient}.foods has over {MAX_LISTED_FOODS} foods");
        self.foods.iter().try_for_each(|(food, &error)| within(&format!("foods.{food:?}"), error, -LARGEST..=LARGEST))
    }

    /// The known shared error about each of these foods.
    #[doc(hidden)]
    pub fn errors_about<'a>(&self, foods: impl Iterator<Item = &'a String>) -> Vec<Option<f64>> {
        let in_lower_case: BTreeMap<String, &f64> =
            self.foods.iter().map(|(food, error)| (food.to_lowercase(), error)).collect();
        let error = |food: &String| self.foods.get(food).or_else(|| in_lower_case.get(&food.to_lowercase()).copied());
        foods.map(|food| error(food).copied()).collect()
    }
}

/// How a group of people, or one person, guesses each nutrient.
///
/// A game holds the profile, and a seat is given the profile's [`knowledge`](Self::knowledge).
///
/// ```
/// use salad_engine::food::{Deck, Guessing, Profile};
/// use salad_engine::solo::{Rules, Solo};
/// use salad_engine::{Deal, Game};
///
/// let club = Profile::new("club.toml", std::array::from_fn(|_| Guessing::new(0.8, 0.4)))?;
/// let game = Solo::new(&Rules::default(), &Deck::default())?.with_profile(&club)?;
/// let state = game.start(Deal::new(7, 0), &[club.knowledge()]);
/// assert_eq!(game.view(&state, Default::default()).sigma(), Some(0.5));
/// # Ok::<(), salad_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    knowledge: Knowledge,
    nutrients: Arc<[Guessing; 4]>,
}

impl Profile {
    /// A profile with its nutrients in the order of [`Nutrient::ALL`]. Results call it by `name`, which ends in
    /// `.toml` as its file does.
    ///
    /// # Errors
    ///
    /// [`Value`](crate::ErrorKind::Value), for another kind of name or a figure out of range.
    pub fn new(name: &str, nutrients: [Guessing; 4]) -> Result<Self, Error> {
        nutrients.iter().zip(Nutrient::ALL).try_for_each(|(guessing, &nutrient)| guessing.check(nutrient))?;
        Ok(Self { knowledge: Knowledge::of_file(name, typical_sigma(&nutrients))?, nutrients: Arc::new(nutrients) })
    }

    /// People with no training in nutrition. Every food game holds this profile.
    ///
    /// Calories and carbohydrate come from published studies. Protein and fiber are assumed.
    pub fn people() -> Self {
        static PEOPLE: LazyLock<Profile> = LazyLock::new(|| {
            let nutrients = super::people::nutrients();
            Profile { knowledge: Knowledge::of_people(typical_sigma(&nutrients)), nutrients: Arc::new(nutrients) }
        });
        PEOPLE.clone()
    }

    /// The value to pass to [`Game::start`](crate::Game::start) for a seat that should guess as one of these people.
    #[inline]
    pub fn knowledge(&self) -> Knowledge {
        self.knowledge
    }

    /// How these people guess one nutrient.
    pub fn nutrient(&self, nutrient: Nutrient) -> &Guessing {
        &self.nutrients[nutrient as usize]
    }
}

/// The geometric mean of the sigmas of the nutrients that have data, or of all four if none has.
fn typical_sigma(nutrients: &[Guessing; 4]) -> f64 {
    let all_assumed = nutrients.iter().all(|guessing| guessing.assumed);
    let counted = nutrients.iter().filter(|guessing| all_assumed || !guessing.assumed);
    let logarithms: f64 = counted.clone().map(|guessing| libm::log(guessing.sigma())).sum();
    let sigma = libm::exp(logarithms / counted.count() as f64);
    (sigma * 1000.0).round() / 1000.0
}
