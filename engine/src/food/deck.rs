//! Decks of food cards.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::require;

/// The most foods that a deck may hold.
pub const MAX_FOODS: usize = 128;

/// The largest value on a card. It is far above any real food, and low enough that sums of values stay finite.
const MAX_VALUE: f64 = 1e12;

words! {
    /// One of the four values on a food card.
    Nutrient, "nutrient" {
        /// Energy.
        Calorie = "calorie",
        /// Protein.
        Protein = "protein",
        /// Carbohydrate.
        Carbohydrate = "carbohydrate",
        /// Dietary fiber.
        Fiber = "fiber",
    }
}

/// Both sides of a food card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoodCard {
    /// The food's name.
    pub name: String,
    /// Its energy.
    pub calorie: f64,
    /// Its protein.
    pub protein: f64,
    /// Its carbohydrate.
    pub carbohydrate: f64,
    /// Its dietary fiber.
    pub fiber: f64,
}

impl FoodCard {
    /// A card with its values in the order of [`Nutrient::ALL`]. They must be finite and not negative.
    pub fn new(name: &str, values: [f64; 4]) -> Result<Self, Error> {
        // Adding zero turns -0 into 0, so that the two are one value.
        let [calorie, protein, carbohydrate, fiber] = values.map(|value| value + 0.0);
        let card = Self { name: name.to_owned(), calorie, protein, carbohydrate, fiber };
        card.check()?;
        Ok(card)
    }

    /// The card's value for a nutrient.
    pub fn value(&self, nutrient: Nutrient) -> f64 {
        [self.calorie, self.protein, self.carbohydrate, self.fiber][nutrient as usize]
    }

    fn check(&self) -> Result<(), Error> {
        require!(Deck, !self.name.trim().is_empty(), "a food has no name");
        // An outside bot answers with a name on one line.
        require!(Deck, !self.name.contains(['\n', '\r']), "the name {:?} has a line break in it", self.name);
        for &nutrient in Nutrient::ALL {
            let value = self.value(nutrient);
            require!(
                Deck,
                (0.0..=MAX_VALUE).contains(&value),
                "the {nutrient} of {:?} is {value:?}, but must be a number from 0 to {MAX_VALUE:e}",
                self.name
            );
        }
        Ok(())
    }
}

/// The foods of a game. Their order changes no deal.
#[derive(Clone, Debug, PartialEq)]
pub struct Deck {
    foods: Vec<FoodCard>,
}

impl Deck {
    /// A deck of at most [`MAX_FOODS`] foods, each with its own name.
    pub fn new(foods: Vec<FoodCard>) -> Result<Self, Error> {
        require!(Deck, foods.len() <= MAX_FOODS, "the deck has {} foods, and the limit is {MAX_FOODS}", foods.len());
        for (index, food) in foods.iter().enumerate() {
            food.check()?;
            require!(
                Deck,
                foods[..index].iter().all(|other| other.name != food.name),
                "two foods are named {:?}",
                food.name
            );
        }
        Ok(Self { foods })
    }

    /// The foods, in the order given.
    pub fn foods(&self) -> &[FoodCard] {
        &self.foods
    }
}

/// 60 plant foods per 100 g, from the USDA's Standard Reference 28.
impl Default for Deck {
    fn default() -> Self {
        let mut table = csv::Reader::from_reader(&include_bytes!("../../data/foods.csv")[..]);
        Self { foods: table.deserialize().collect::<Result<_, _>>().expect("the embedded deck is valid") }
    }
}
