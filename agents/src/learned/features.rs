//! A network's fixed first layer: it lays an observation out as a row for each thing that the seat could choose.
//!
//! It sees the view, and nothing else. Stored models depend on every number here, so a change
//! needs a new model format, with this one kept beside it.

use std::ops::Range;

use salad_engine::internal::Tensors;
use salad_engine::{RuleSet, View};
use serde_json::{Value, json};

use super::{FeatureBatch, Format};

/// One kind of decision.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Its name in a model file.
    pub name: &'static str,
    /// What the seat does in it, for messages.
    pub task: &'static str,
    /// The features in each of its rows.
    pub inputs: usize,
}

/// The network's side of [`Playable`](crate::Playable).
#[doc(hidden)]
pub trait Featurize: Tensors {
    /// The game's kinds of decision, in a model of format 1 and encoding 1.
    const HEADS: &'static [Head];

    /// The same kinds in any model, whose rows may have other features.
    fn heads(_: Format, _encoding: u32) -> Vec<Head> {
        Self::HEADS.to_vec()
    }

    const EMBEDDED: Embedded;

    /// Where things are in an observation.
    type Parts: Send;

    /// The version of the observation that the features are read from.
    fn observed(&self) -> u32 {
        self.least_encoding()
    }

    /// Finds things in it.
    fn parts(&self) -> Self::Parts;

    /// The rule keys that have other values here than in `trained`, a set of rules from a model's file.
    fn keys_unlike(&self, trained: &Value) -> Vec<String>;

    /// Whether these rules ever give a seat a choice under this head.
    fn needs(&self, head: usize) -> bool;

    /// Writes the decision's rows to the batch of its head, and returns that head.
    fn read(decision: Decision<'_, Self>, batches: &mut [FeatureBatch]) -> usize;

    /// The same for a model of integers, in a game whose features then need no observation.
    fn read_view(
        _: View<'_, Self>,
        _: &Self::Parts,
        _: Format,
        _encoding: u32,
        _: &mut [FeatureBatch],
    ) -> Option<usize> {
        None
    }
}

/// Serves [`Featurize::keys_unlike`]. A key that was added after the model was trained had its default.
pub(crate) fn keys_unlike<R: RuleSet>(rules: &R, trained: &Value) -> Vec<String> {
    // A fixed nutrient is only the game after that choice, and titles change no move.
    let keys = R::KEYS.iter().map(|(key, _)| *key).filter(|key| !["nutrient", "titles"].contains(key));
    let [now, usual] = [json!(rules), json!(R::default())];
    keys.filter(|&key| *trained.get(key).unwrap_or(&usual[key]) != now[key]).map(str::to_owned).collect()
}

/// The files of the models that come with the library.
#[derive(Clone, Copy)]
pub struct Embedded {
    /// What `learned` plays.
    pub large: &'static [u8],
    /// The model that `learned` played in the first release. It is here so that stored runs can still be resumed.
    pub retired: &'static [u8],
    /// What `learned:size=small` plays.
    pub small: &'static [u8],
}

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

/// What features are made from.
pub struct Decision<'a, G: Featurize> {
    pub(crate) view: View<'a, G>,
    pub(crate) parts: &'a G::Parts,
    pub(crate) observation: &'a [f32],
    pub(crate) mask: &'a [bool],
    /// Both are those of the model.
    pub(crate) format: Format,
    pub(crate) encoding: u32,
}

/// Declares a game's [`Featurize::Parts`]: a range for each named part of its observation.
macro_rules! parts {
    ($($name:ident),+) => {
        pub struct Parts {
            $($name: std::ops::Range<usize>),+
        }

        impl Parts {
            pub(super) fn of(game: &impl crate::learned::Featurize) -> Self {
                let layout = game.layout_in(game.observed());
                Self { $($name: crate::learned::features::find(&layout, stringify!($name))),+ }
            }
        }
    };
}

pub(crate) use parts;

pub(crate) fn find(layout: &[(&str, usize)], name: &str) -> Range<usize> {
    salad_engine::internal::find_part(layout, name).expect("the observation has this part")
}

/// A part as groups of `N` numbers.
pub(crate) fn groups<'a, const N: usize>(observation: &'a [f32], part: &Range<usize>) -> &'a [[f32; N]] {
    observation[part.clone()].as_chunks().0
}

/// The first `N` numbers of a part.
pub(crate) fn numbers<const N: usize>(observation: &[f32], part: &Range<usize>) -> [f32; N] {
    groups(observation, part)[0]
}

pub(crate) fn flag(holds: bool) -> f32 {
    f32::from(holds)
}

pub(crate) fn highest(numbers: impl IntoIterator<Item = f32>) -> f32 {
    numbers.into_iter().reduce(f32::max).unwrap_or(0.0)
}
