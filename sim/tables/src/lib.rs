//! Reads the files that users write for the food games: decks of foods, tables of what people guessed about foods, and
//! profiles, which describe how people guess.

pub mod decks;
pub mod profiles;
