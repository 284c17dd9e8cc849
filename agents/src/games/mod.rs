//! What the built-in agents know of each game: its heuristic, its network's features, and how to search it.

mod master;
mod solo;
pub(crate) mod tricks;
