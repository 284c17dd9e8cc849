//! What both Salad Master games share: decks, and what a seat knows about food.
//!
//! Knowledge belongs to the seat and strategy to the agent. A view shows a [`Food`] as values, once the seat
//! has seen them, and as noisy guesses until then. Its name is behind a separate door, [`Names`].

mod deck;
pub(crate) mod encoding;
mod handle;
mod knowledge;
mod larder;
mod noise;
mod scale;
mod spread;
mod values;

pub use deck::{Deck, FoodCard, MAX_FOODS, Nutrient};
pub(crate) use encoding::Ruler;
pub use handle::{Food, Names};
pub use knowledge::Knowledge;
pub(crate) use larder::Larder;
pub use scale::Scale;
pub(crate) use spread::{MAX_SEATS, Showing, Spread};
pub(crate) use values::ValueSampler;
