//! What both Salad Master games share: decks, and what a seat knows about food.
//!
//! Knowledge belongs to the seat, and strategy to the agent. A view shows a [`Food`]'s true values once the seat has
//! seen them, and noisy guesses until then. Reading a food's name takes [`Names`], which built-in agents never get.

mod deck;
pub(crate) mod encoding;
mod handle;
mod knowledge;
pub(crate) mod looks;
mod maths;
mod noise;
mod people;
mod population;
mod profile;
mod scale;
mod shuffled;
mod table;
mod values;

pub use deck::{Deck, FoodCard, MAX_FOODS, Nutrient};
pub use handle::{Food, Names};
pub use knowledge::Knowledge;
pub use profile::{Guessing, Profile};
pub use scale::Scale;
pub(crate) use shuffled::{MAX_SEATS, Showing, ShuffledDeck};
pub(crate) use table::{FoodTable, food_game_methods};
pub(crate) use values::ValueSampler;
#[doc(hidden)]
pub use {looks::Guessers, maths::erfc_of_both_signs, scale::floor_of};
