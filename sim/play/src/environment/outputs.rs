//! The flat arrays that a batch of games writes for reinforcement learning. Each array has one row for each game.
//!
//! A *tensor* is one kind of array about a seat's position, such as the seat's observation or the features of its
//! actions. The caller chooses which tensors the batch writes.

use salad_base::{Result, require};
use salad_engine::Encoded;

/// The caller's arrays, as slices in row-major order.
#[derive(Default)]
pub struct Outputs<'a> {
    /// One array for each tensor that the caller chose. The list is empty if the caller uses `observations` instead.
    pub(super) tensors: Vec<&'a mut [f32]>,
    /// What the seat to move sees, in the game's own encoding. It is empty if the caller uses `tensors` instead.
    pub(super) observations: &'a mut [f32],
    /// What every seat saw at the end of an episode. It is empty if `observations` is.
    pub(super) final_observations: &'a mut [f32],
    /// Which actions are legal. A game that is over has none.
    pub(super) masks: &'a mut [bool],
    /// The seat that the observations and the masks are for.
    pub(super) seats: &'a mut [u8],
    /// What each seat earned in this step.
    pub(super) rewards: &'a mut [f32],
    /// Whether this step ended an episode.
    pub(super) done: &'a mut [bool],
}

impl<'a> Outputs<'a> {
    /// Borrows the caller's arrays. `tensors` is in the order of [`BatchOptions::tensors`](super::BatchOptions).
    pub fn new(
        tensors: Vec<&'a mut [f32]>,
        masks: &'a mut [bool],
        seats: &'a mut [u8],
        rewards: &'a mut [f32],
        done: &'a mut [bool],
    ) -> Self {
        Self { tensors, masks, seats, rewards, done, ..Self::default() }
    }

    /// Refuses arrays of the wrong length. `tensor_sizes` has the length of one row of each tensor.
    pub(super) fn check<G: Encoded>(&self, game: &G, games: usize, tensor_sizes: &[usize]) -> Result<()> {
        let fixed = [
            (self.masks.len(), game.actions()),
            (self.seats.len(), 1),
            (self.rewards.len(), game.players()),
            (self.done.len(), 1),
        ];
        let tensors = self.tensors.iter().zip(tensor_sizes).map(|(tensor, &size)| (tensor.len(), size));
        require!(
            tensors.chain(fixed).all(|(length, row)| length == games * row),
            "an array of the environment has been resized"
        );
        Ok(())
    }

    /// Sets every reward to zero, and marks every game as not done.
    pub(super) fn clear_results(&mut self) {
        self.rewards.fill(0.0);
        self.done.fill(false);
    }

    /// Lends every array but the tensors.
    pub(super) fn reborrow(&mut self) -> Outputs<'_> {
        Outputs {
            observations: self.observations,
            final_observations: self.final_observations,
            ..Outputs::new(Vec::new(), self.masks, self.seats, self.rewards, self.done)
        }
    }

    /// Removes the rows of the first `games` games, and returns them.
    pub(super) fn take_first(&mut self, games: usize) -> Self {
        let all = self.done.len();
        Self {
            tensors: self.tensors.iter_mut().map(|tensor| take_rows(tensor, games, all)).collect(),
            observations: take_rows(&mut self.observations, games, all),
            final_observations: take_rows(&mut self.final_observations, games, all),
            masks: take_rows(&mut self.masks, games, all),
            seats: take_rows(&mut self.seats, games, all),
            rewards: take_rows(&mut self.rewards, games, all),
            done: take_rows(&mut self.done, games, all),
        }
    }
}

/// Removes the first `rows` rows from an array that has `all` rows, and returns them.
fn take_rows<'a, T>(array: &mut &'a mut [T], rows: usize, all: usize) -> &'a mut [T] {
    array.split_off_mut(..array.len() / all * rows).unwrap_or_default()
}
