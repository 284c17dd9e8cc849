//! A batch of decisions of one kind, as a network takes them.

use std::ops::Range;

/// Rows of features, a run of them for each decision.
#[derive(Clone, Debug, Default)]
pub struct FeatureBatch {
    /// The rows, end to end.
    pub features: Vec<f32>,
    /// By row: the legal action that it stands for. Other rows only inform those.
    pub actions: Vec<Option<u8>>,
    /// By decision: the row after its last.
    pub ends: Vec<usize>,
    /// So many of a row's first features, at least, are the same throughout its decision.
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
