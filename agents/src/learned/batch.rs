//! A network's input for many decisions of one kind. Each choice in a decision has a row of numbers, called features.

use std::ops::Range;

/// Rows of features. The rows of each decision are consecutive.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FeatureBatch {
    /// For each decision, the features that all its rows start with. A game may leave this list empty, and write whole
    /// rows in `features`.
    pub shared: Vec<f32>,
    /// For each row, the rest of its features.
    pub features: Vec<f32>,
    /// For each row, the number of the legal action that it stands for. A row with `None`, such as a card that may not
    /// be played now, cannot be chosen. It is there because the network scores each row in the light of all the others.
    pub actions: Vec<Option<u8>>,
    /// For each decision, the number of the row after its last row.
    pub ends: Vec<usize>,
}

impl FeatureBatch {
    /// The rows of a decision.
    #[inline]
    pub fn rows(&self, decision: usize) -> Range<usize> {
        decision.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[decision]
    }

    /// How many shared features a decision has, and how many features of its own a row has.
    #[inline]
    pub fn widths(&self) -> [usize; 2] {
        [self.shared.len() / self.ends.len().max(1), self.features.len() / self.actions.len().max(1)]
    }

    /// Each row, as its decision's shared features and then its own.
    pub(crate) fn whole_rows(&self) -> impl Iterator<Item = [&[f32]; 2]> {
        let [shared, own] = self.widths();
        (0..self.ends.len()).flat_map(move |decision| {
            let start = &self.shared[decision * shared..][..shared];
            self.rows(decision).map(move |row| [start, &self.features[row * own..][..own]])
        })
    }

    /// Adds a copy of another batch's decision, and returns the copy's number.
    pub fn copy_from(&mut self, other: &Self, decision: usize) -> usize {
        let rows = other.rows(decision);
        let [shared, own] = other.widths();
        self.shared.extend_from_slice(&other.shared[decision * shared..][..shared]);
        self.features.extend_from_slice(&other.features[rows.start * own..rows.end * own]);
        self.actions.extend_from_slice(&other.actions[rows]);
        self.ends.push(self.actions.len());
        self.ends.len() - 1
    }

    /// Empties the batch, and keeps its memory.
    pub fn clear(&mut self) {
        self.shared.clear();
        self.features.clear();
        self.actions.clear();
        self.ends.clear();
    }
}
