//! Reads the tables that users write: decks of foods, people's guesses, and profiles.

pub mod decks;
pub mod profiles;
