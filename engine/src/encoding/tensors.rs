//! An **observation** is what one seat (player) can see, as a row of floats. This module has what else a learning agent
//! may ask for: the bounds of the observation's numbers, the names of the actions (the numbered moves), and the facts
//! that the seat cannot see.

use crate::{Encoded, Seat};

/// The least and the most that a number can be.
pub type Bounds = [f32; 2];

/// The bounds of a number from 0 to 1, such as a flag or a share.
pub(crate) const UNIT: Bounds = [0.0, 1.0];

/// What each game supplies for the arrays that Python and recorded data sets get.
pub trait Tensors: Encoded {
    /// The rows and columns that [`reveal`](Self::reveal) writes.
    const HIDDEN: [usize; 2];

    /// Overwrites `rows` with the facts that `seat` cannot see, such as the other seats' cards. `rows` is a matrix of
    /// the shape `HIDDEN`, stored one row after another.
    fn reveal(&self, state: &Self::State, seat: Seat, rows: &mut [f32]);

    /// The bounds of the numbers that [`reveal`](Self::reveal) writes.
    fn hidden_bounds(&self) -> Bounds;

    /// The bounds of the numbers in one named part of an observation, in version 2 or later of its layout. If the
    /// list is shorter than the part, it is repeated: a list of one entry gives the bounds of every number in the part.
    fn part_bounds(&self, part: &str) -> Vec<Bounds>;

    /// The bounds of each number in an observation of this `version`, which is 2 or later, under this game's rules.
    fn bounds(&self, version: u32) -> Vec<Bounds> {
        let parts = self.layout_in(version).into_iter();
        let bounds = parts.flat_map(|(part, length)| self.part_bounds(part).into_iter().cycle().take(length));
        // Libraries that rescale observations divide by the width of a range, so no range may be empty.
        bounds.map(|[low, high]| [low, if high > low { high } else { low + 1.0 }]).collect()
    }

    /// No seat ever has more legal actions than this at once. It is less than the number of actions.
    fn most_legal(&self) -> usize;

    /// Whether this game stands for all the rule sets that can be drawn at random, so that its arrays must serve each.
    fn is_widest(&self) -> bool {
        false
    }

    /// The bounds of the sum of a seat's rewards over a game.
    fn earned_bounds(&self) -> Bounds;

    /// No game has more moves than this.
    fn most_moves(&self) -> usize;

    /// The name of an action, which is the same in every position.
    fn action_name(action: usize) -> Option<String>;
}
