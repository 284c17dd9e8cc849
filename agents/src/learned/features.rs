//! What each game supplies so that a network can play it.
//!
//! A network does not see a seat's view directly. The view is first turned into **features**: a row of numbers for each
//! thing that the seat could choose, such as a card. A row is made of named [groups](super::groups) of features. Each
//! kind of decision has a network of its own, called a **head**.

use std::sync::Arc;

use salad_engine::internal::Tensors;
use salad_engine::tricks::Memo;
use salad_engine::{Move, RuleSet, View};
use serde_json::{Value, json};

use super::{FeatureBatch, Group, Groups};

/// One kind of decision, such as leading to a trick.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// The head's name in a model file.
    pub name: &'static str,
    /// What the seat does in this kind of decision, for messages.
    pub task: &'static str,
}

/// Where a decision stands in a **series**: decisions that a seat makes one after another, and that all have the same
/// rows, such as the picks of the cards that it passes on before a hand of `tricks`.
#[derive(Clone, Copy, Debug)]
pub struct Series {
    /// All that the rows depend on, so two decisions of one game with the same key have the same rows.
    pub key: [u64; 6],
    pub is_first: bool,
    pub is_last: bool,
}

/// The part of [`Playable`](crate::Playable) that networks need.
pub trait Featurize: Tensors {
    /// The game's kinds of decision. Code refers to a head by its position in this list. An older model may have only
    /// the first few: see [`Groups::heads`].
    const HEADS: &'static [Head];

    /// Every group of features that the game can write, in the order that groups have in a row. A new model reads the
    /// first group, and every group that extends the first.
    const GROUPS: &'static [Group];

    const EMBEDDED: Embedded;

    /// Whether, under the first base, several moves may share one row: see [`stand_in`](Self::stand_in).
    const SHARES_ROWS: bool = false;

    /// What is worked out once for a game and a choice of groups, so that rows are quick to write.
    type Prepared: Send;

    fn prepare(&self, groups: &Groups) -> Self::Prepared;

    /// Adds the rows of the seat's decision to the batch of that decision's head, and returns the head's position.
    fn write_rows(view: View<'_, Self>, prepared: &mut Self::Prepared, batches: &mut [FeatureBatch]) -> usize;

    /// The size in points of what is at stake in the seat's current hand, or in a typical hand of the game while the
    /// seat chooses the hand, the trumps or a rank. It is never 0. The trainer divides rewards by it.
    fn stake(_: View<'_, Self>) -> f32 {
        1.0
    }

    /// A legal move, if all the legal moves are sure to be equally good.
    fn indifferent(_: View<'_, Self>, _: &Self::Prepared) -> Option<Move> {
        None
    }

    /// The move whose row stands for the legal move `step`. Moves that are sure to be equally good may share a row.
    fn stand_in(_: View<'_, Self>, _: &Self::Prepared, step: Move) -> Move {
        step
    }

    /// The decision's place in a series, if it belongs to one.
    fn series(_: View<'_, Self>, _: &Self::Prepared) -> Option<Series> {
        None
    }

    /// The rule keys whose values training on random rules never meets, or `None` if the game has no random rules.
    fn keys_beyond_random_rules(&self) -> Option<Vec<&'static str>> {
        None
    }

    /// An allocation that only this game and its clones share, or `None` if the game has no random rules.
    fn identity(&self) -> Option<&Arc<Memo>> {
        None
    }

    /// The rule keys whose values in this game differ from those in `trained`, a set of rules from a model's file.
    fn keys_unlike(&self, trained: &Value) -> Vec<String>;

    /// Whether this game's rules ever give a seat a choice of this head's kind.
    fn needs(&self, head: usize) -> bool;
}

/// The body of [`Featurize::keys_unlike`]. A key that the model's file lacks was added later, so it had its default.
pub(crate) fn keys_unlike<R: RuleSet>(rules: &R, trained: &Value) -> Vec<String> {
    // Two keys of `solo` are skipped. Fixing the `nutrient` gives the usual game without its first move, and `titles`
    // only sets the awards for scores.
    let keys = R::KEYS.iter().map(|(key, _)| *key).filter(|key| !["nutrient", "titles"].contains(key));
    let [now, usual] = [json!(rules), json!(R::default())];
    keys.filter(|&key| *trained.get(key).unwrap_or(&usual[key]) != now[key]).map(str::to_owned).collect()
}

/// The files of the models that come with the library.
#[derive(Clone, Copy, Default)]
pub struct Embedded {
    /// The model that `learned` plays.
    pub large: &'static [u8],
    /// The large and small models of earlier releases, oldest first. They are here so that stored runs can still be
    /// resumed.
    pub retired: &'static [&'static [u8]],
    /// The model that `learned:size=small` plays.
    pub small: &'static [u8],
}

/// The content of the file with this name in the folder `models`.
macro_rules! model_file {
    ($name:literal) => {
        include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/models/", $name, ".safetensors"))
    };
}

pub(crate) use model_file;

/// 1 if the condition holds, and 0 if not.
pub(crate) fn flag(holds: bool) -> f32 {
    f32::from(holds)
}

/// The greatest of the numbers, or 0 if there are none.
pub(crate) fn highest(numbers: impl IntoIterator<Item = f32>) -> f32 {
    numbers.into_iter().reduce(f32::max).unwrap_or(0.0)
}
