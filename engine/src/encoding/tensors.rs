//! What a learner may ask for beside an observation: its bounds, the names of its actions, and what it hides.

use crate::{Encoded, Seat};

/// The least and the most that a number can be.
pub type Bounds = [f32; 2];

/// Those of a flag or a share.
pub(crate) const UNIT: Bounds = [0.0, 1.0];

/// A game's side of the tensors that Python and data sets get.
pub trait Tensors: Encoded {
    /// The rows and columns that [`reveal`](Self::reveal) writes.
    const HIDDEN: [usize; 2];

    /// Writes what `seat` cannot see over `rows`.
    fn reveal(&self, state: &Self::State, seat: Seat, rows: &mut [f32]);

    /// The bounds of those numbers.
    fn hidden_bounds(&self) -> Bounds;

    /// The bounds of a part of an observation of version 2, as a pattern that repeats through it.
    fn part_bounds(&self, part: &str) -> Vec<Bounds>;

    /// The bounds of each number in such an observation, under these rules.
    fn bounds(&self) -> Vec<Bounds> {
        let parts = self.layout_in(2).into_iter();
        let bounds = parts.flat_map(|(part, length)| self.part_bounds(part).into_iter().cycle().take(length));
        // Wrappers divide by the width of a range.
        bounds.map(|[low, high]| [low, if high > low { high } else { low + 1.0 }]).collect()
    }

    /// The bounds of a seat's rewards over a game.
    fn earned_bounds(&self) -> Bounds;

    /// No game has more moves than this.
    fn most_moves(&self) -> usize;

    /// What an action does, whatever the position.
    fn action_name(action: usize) -> Option<String>;
}
