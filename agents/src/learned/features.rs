//! A network's fixed first layer: it lays an observation out as a row for each thing that the seat could choose.
//!
//! It sees the observation and the mask, and nothing else. Stored models depend on every number here, so a change
//! needs a new model format, with this one kept beside it.

use std::ops::Range;

use salad_engine::Encoded;

use super::FeatureBatch;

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
pub trait Featurize: Encoded {
    /// The game's kinds of decision.
    const HEADS: &'static [Head];

    /// The file of the model that comes with the library.
    const EMBEDDED: &'static [u8];

    /// Where things are in an observation.
    type Parts: Send;

    /// Finds them.
    fn parts(&self) -> Self::Parts;

    /// Whether these rules ever give a seat a choice under this head.
    fn needs(&self, head: usize) -> bool;

    /// Writes the decision's rows to the batch of its head, and returns that head.
    fn read(parts: &Self::Parts, observation: &[f32], mask: &[bool], batches: &mut [FeatureBatch]) -> usize;
}

/// Declares a game's [`Featurize::Parts`]: a range for each named part of its observation.
macro_rules! parts {
    ($($name:ident),+) => {
        pub struct Parts {
            $($name: std::ops::Range<usize>),+
        }

        impl Parts {
            fn of(game: &impl salad_engine::Encoded) -> Self {
                let layout = game.layout();
                Self { $($name: crate::learned::features::find(&layout, stringify!($name))),+ }
            }
        }
    };
}

pub(crate) use parts;

pub(crate) fn find(layout: &[(&str, usize)], name: &str) -> Range<usize> {
    let index = layout.iter().position(|(part, _)| *part == name).expect("the observation has this part");
    let start = layout[..index].iter().map(|(_, length)| length).sum();
    start..start + layout[index].1
}

/// A part as groups of `N` numbers.
pub(crate) fn groups<'a, const N: usize>(observation: &'a [f32], part: &Range<usize>) -> &'a [[f32; N]] {
    observation[part.clone()].as_chunks().0
}

/// A part of exactly `N` numbers.
pub(crate) fn numbers<const N: usize>(observation: &[f32], part: &Range<usize>) -> [f32; N] {
    groups(observation, part)[0]
}

/// The place of the 1 among zeros.
pub(crate) fn which(flags: &[f32]) -> Option<usize> {
    flags.iter().position(|&flag| flag > 0.0)
}

pub(crate) fn flag(holds: bool) -> f32 {
    f32::from(holds)
}

pub(crate) fn highest(numbers: impl IntoIterator<Item = f32>) -> f32 {
    numbers.into_iter().reduce(f32::max).unwrap_or(0.0)
}
