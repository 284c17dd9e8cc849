//! All that is particular to older model files: how each format stores a weight, and which groups of features a file
//! reads if it does not name them.

use safetensors::Dtype;

use super::layer::{to_float, to_integer};
use super::{Featurize, Groups};

/// The number of a model file's format. A new format is needed only if the file's layout or the network's layers
/// change. A new group of features needs none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The weights are 32-bit floats.
    Floats = 1,
    /// The weights are 16-bit integers.
    Integers = 2,
    /// The weights are stored as in format 2. The only difference is in a file that names no groups of features: its
    /// model also reads the features that estimate hidden cards and values.
    Beliefs = 3,
}

impl Format {
    /// The format of new models, and the last that this version reads.
    pub const NEWEST: Self = Self::Beliefs;

    /// The format with this number.
    pub fn of(number: u64) -> Option<Self> {
        [Self::Floats, Self::Integers, Self::Beliefs].into_iter().find(|&format| format as u64 == number)
    }

    /// The groups of features for a model that is about to be trained in this format. `encoding` is 2 if the model
    /// will meet rules that version 1 of the observations cannot express, and otherwise 1.
    pub fn groups<G: Featurize>(self, encoding: u32) -> Groups {
        match self {
            Self::NEWEST => Groups::newest::<G>(),
            _ => Groups::named::<G>(&self.unnamed_groups(G::NAME, encoding)),
        }
    }

    /// The groups of a file that was written before files named them. This list must never change.
    pub(super) fn unnamed_groups(self, game: &str, encoding: u32) -> Vec<String> {
        let names: &[&str] = match (game, self, encoding) {
            ("tricks", Self::Floats, 1) => &["held_cards"],
            ("tricks", Self::Floats, _) => &["held_cards", "house_rules"],
            ("tricks", Self::Integers, 1) => &["legal_cards"],
            ("tricks", Self::Integers, _) => &["legal_cards", "house_rules"],
            ("tricks", Self::Beliefs, _) => &["legal_cards", "house_rules", "beliefs"],
            ("master", Self::Beliefs, _) => &["estimates", "exact_chances"],
            ("solo", Self::Beliefs, _) => &["estimates", "ranking"],
            _ => &["estimates"],
        };
        names.iter().map(|&name| name.to_owned()).collect()
    }

    /// The type of the file's tensors.
    pub(super) fn dtype(self) -> Dtype {
        if self == Self::Floats { Dtype::F32 } else { Dtype::I16 }
    }

    pub(super) fn write(self, weights: &[f32]) -> Vec<u8> {
        match self {
            Self::Floats => weights.iter().flat_map(|weight| weight.to_le_bytes()).collect(),
            _ => weights.iter().flat_map(|&weight| to_integer(weight).to_le_bytes()).collect(),
        }
    }

    pub(super) fn read(self, bytes: &[u8]) -> Vec<f32> {
        match self {
            Self::Floats => bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            _ => bytes.as_chunks().0.iter().map(|&bytes| to_float(i16::from_le_bytes(bytes))).collect(),
        }
    }
}
