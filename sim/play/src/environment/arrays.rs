//! The `ndarray` arrays that an [`Environment`](super::Environment) writes. Each has one row for each game.

use ndarray::{Array1, Array2, Array3, ArrayViewMut, ArrayViewMut1, ArrayViewMut2, ArrayViewMut3, Dimension};
use salad_base::{Result, require};

use super::Outputs;

/// The numbers of games and of players, the length of one observation, and the number of actions.
pub(super) type ArraySizes = [usize; 4];

/// Owned arrays for an [`Environment`](super::Environment) to write.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrays {
    /// `[games, observation size]`: what the seat to move sees. When an episode ends, this shows the next.
    pub observations: Array2<f32>,
    /// `[games, actions]`: which actions are legal for that seat.
    pub masks: Array2<bool>,
    /// `[games]`: the seat to move.
    pub seats: Array1<u8>,
    /// `[games, players]`: what each seat earned in this step. An episode's rewards add up to its result.
    pub rewards: Array2<f32>,
    /// `[games]`: whether this step ended an episode.
    pub done: Array1<bool>,
    /// `[games, players, observation size]`: what each seat saw as the episode ended. Only `done` rows are written.
    pub final_observations: Array3<f32>,
}

impl Arrays {
    pub(super) fn zeros([games, players, size, actions]: ArraySizes) -> Self {
        Self {
            observations: Array2::zeros((games, size)),
            masks: Array2::default((games, actions)),
            seats: Array1::zeros(games),
            rewards: Array2::zeros((games, players)),
            done: Array1::default(games),
            final_observations: Array3::zeros((games, players, size)),
        }
    }

    /// Lends the arrays to an environment.
    pub fn view_mut(&mut self) -> ArraysMut<'_> {
        ArraysMut {
            observations: self.observations.view_mut(),
            masks: self.masks.view_mut(),
            seats: self.seats.view_mut(),
            rewards: self.rewards.view_mut(),
            done: self.done.view_mut(),
            final_observations: self.final_observations.view_mut(),
        }
    }
}

/// The arrays of [`Arrays`], borrowed from anywhere, such as a rollout buffer. They must be in row-major order.
#[derive(Debug)]
#[non_exhaustive]
pub struct ArraysMut<'a> {
    /// See [`Arrays::observations`].
    pub observations: ArrayViewMut2<'a, f32>,
    /// See [`Arrays::masks`].
    pub masks: ArrayViewMut2<'a, bool>,
    /// See [`Arrays::seats`].
    pub seats: ArrayViewMut1<'a, u8>,
    /// See [`Arrays::rewards`].
    pub rewards: ArrayViewMut2<'a, f32>,
    /// See [`Arrays::done`].
    pub done: ArrayViewMut1<'a, bool>,
    /// See [`Arrays::final_observations`].
    pub final_observations: ArrayViewMut3<'a, f32>,
}

impl<'a> ArraysMut<'a> {
    /// Borrows the caller's own arrays, in the shapes that [`Arrays`] gives.
    pub fn new(
        observations: ArrayViewMut2<'a, f32>,
        masks: ArrayViewMut2<'a, bool>,
        seats: ArrayViewMut1<'a, u8>,
        rewards: ArrayViewMut2<'a, f32>,
        done: ArrayViewMut1<'a, bool>,
        final_observations: ArrayViewMut3<'a, f32>,
    ) -> Self {
        Self { observations, masks, seats, rewards, done, final_observations }
    }

    /// Checks the arrays' shapes, and flattens them.
    pub(super) fn into_outputs(self, [games, players, size, actions]: ArraySizes) -> Result<Outputs<'a>> {
        Ok(Outputs {
            tensors: Vec::new(),
            observations: flat("observations", self.observations, &[games, size])?,
            masks: flat("masks", self.masks, &[games, actions])?,
            seats: flat("seats", self.seats, &[games])?,
            rewards: flat("rewards", self.rewards, &[games, players])?,
            done: flat("done", self.done, &[games])?,
            final_observations: flat("final_observations", self.final_observations, &[games, players, size])?,
        })
    }
}

fn flat<'a, T, D: Dimension>(name: &str, array: ArrayViewMut<'a, T, D>, shape: &[usize]) -> Result<&'a mut [T]> {
    require!(array.shape() == shape, "{name} must have the shape {shape:?}, not {:?}", array.shape());
    require!(array.is_standard_layout(), "{name} must be contiguous, in row-major order");
    Ok(array.into_slice().unwrap_or_default())
}
