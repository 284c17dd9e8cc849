//! What each game supplies so that a network can play it.
//!
//! A network does not see a seat's view directly. The view is first turned into **features**: a row of numbers for each
//! thing that the seat could choose, such as a card. A row is made of named [groups](super::groups) of features. Each
//! kind of decision has a network of its own, called a **head**.

use salad_engine::internal::Tensors;
use salad_engine::{RuleSet, View};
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

/// The part of [`Playable`](crate::Playable) that networks need.
pub trait Featurize: Tensors {
    /// The game's kinds of decision. Code refers to a head by its position in this list.
    const HEADS: &'static [Head];

    /// Every group of features that the game can write, in the order that groups have in a row. A new model reads the
    /// first group, and every group that extends the first.
    const GROUPS: &'static [Group];

    const EMBEDDED: Embedded;

    /// What is worked out once for a game and a choice of groups, so that rows are quick to write.
    type Prepared: Send;

    fn prepare(&self, groups: &Groups) -> Self::Prepared;

    /// Adds the rows of the seat's decision to the batch of that decision's head, and returns the head's position.
    fn write_rows(view: View<'_, Self>, prepared: &mut Self::Prepared, batches: &mut [FeatureBatch]) -> usize;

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
#[derive(Clone, Copy)]
pub struct Embedded {
    /// The model that `learned` plays.
    pub large: &'static [u8],
    /// The model that `learned` played in the first release. It is here so that stored runs can still be resumed.
    pub retired: &'static [u8],
    /// The model that `learned:size=small` plays.
    pub small: &'static [u8],
}

/// The [`Embedded`] models of the game with this name.
macro_rules! embedded {
    ($game:literal) => {
        Embedded {
            large: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/models/", $game, "-large.safetensors")),
            retired: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/models/", $game, ".safetensors")),
            small: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/models/", $game, "-small.safetensors")),
        }
    };
}

pub(crate) use embedded;

/// 1 if the condition holds, and 0 if not.
pub(crate) fn flag(holds: bool) -> f32 {
    f32::from(holds)
}

/// The greatest of the numbers, or 0 if there are none.
pub(crate) fn highest(numbers: impl IntoIterator<Item = f32>) -> f32 {
    numbers.into_iter().reduce(f32::max).unwrap_or(0.0)
}
