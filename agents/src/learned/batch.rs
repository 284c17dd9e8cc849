//! A network's input for many decisions of one kind. Each choice in a decision has a row of numbers, called features.

use std::ops::Range;

/// Rows of features. The rows of each decision are consecutive.
#[derive(Clone, Debug, Default)]
pub struct FeatureBatch {
    /// The rows, end to end.
    pub features: Vec<f32>,
    /// For each row, the number of the legal action that it stands for. A row with `None`, such as a card that may not
    /// be played now, cannot be chosen. It is there because the network scores each row in the light of all the others.
    pub actions: Vec<Option<u8>>,
    /// For each decision, the number of the row after its last row.
    pub ends: Vec<usize>,
    /// At least this many features at the start of a row are the same in all the rows of a decision.
    pub shared: usize,
}

impl FeatureBatch {
    /// The rows of a decision.
    pub fn rows(&self, decision: usize) -> Range<usize> {
        decision.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[decision]
    }

    /// Adds a copy of another batch's decision.
    pub fn copy_from(&mut self, other: &Self, decision: usize) {
        let rows = other.rows(decision);
        let inputs = other.features.len() / other.actions.len();
        self.features.extend_from_slice(&other.features[rows.start * inputs..rows.end * inputs]);
        self.actions.extend_from_slice(&other.actions[rows]);
        self.ends.push(self.actions.len());
    }

    /// Empties the batch, and keeps its memory.
    pub fn clear(&mut self) {
        self.features.clear();
        self.actions.clear();
        self.ends.clear();
    }
}
