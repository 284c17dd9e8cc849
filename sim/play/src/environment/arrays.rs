//! What an environment writes, a row for each game.

use ndarray::{Array1, Array2, Array3, ArrayViewMut, ArrayViewMut1, ArrayViewMut2, ArrayViewMut3, Dimension};
use rayon::prelude::*;
use salad_base::{Result, require};

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) games: usize,
    pub(super) players: usize,
    pub(super) size: usize,
    pub(super) actions: usize,
}

/// Owned arrays for an [`Environment`](super::Environment) to write.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrays {
    /// `[games, observation size]`: what the seat to move sees. After the end of an episode, it is of the next.
    pub observations: Array2<f32>,
    /// `[games, actions]`: which of its actions are legal.
    pub masks: Array2<bool>,
    /// `[games]`: which seat that is.
    pub seats: Array1<u8>,
    /// `[games, players]`: what each seat earned in this step. Over an episode, that adds up to its result.
    pub rewards: Array2<f32>,
    /// `[games]`: whether this step ended an episode.
    pub done: Array1<bool>,
    /// `[games, players, observation size]`: what each seat saw at that end. Other games' rows are left alone.
    pub final_observations: Array3<f32>,
}

impl Arrays {
    pub(super) fn zeros(Shape { games, players, size, actions }: Shape) -> Self {
        Self {
            observations: Array2::zeros((games, size)),
            masks: Array2::default((games, actions)),
            seats: Array1::zeros(games),
            rewards: Array2::zeros((games, players)),
            done: Array1::default(games),
            final_observations: Array3::zeros((games, players, size)),
        }
    }

    /// Lends them to an environment.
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

/// The same arrays, borrowed from anywhere: one step of a rollout buffer, say. They must be in row-major order.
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

/// One shard's rows of each array.
pub(super) struct Rows<'a> {
    pub(super) observations: &'a mut [f32],
    pub(super) masks: &'a mut [bool],
    pub(super) seats: &'a mut [u8],
    pub(super) rewards: &'a mut [f32],
    pub(super) done: &'a mut [bool],
    pub(super) final_observations: &'a mut [f32],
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

    pub(super) fn check(&self, Shape { games, players, size, actions }: Shape) -> Result<()> {
        check("observations", &self.observations, &[games, size])?;
        check("masks", &self.masks, &[games, actions])?;
        check("seats", &self.seats, &[games])?;
        check("rewards", &self.rewards, &[games, players])?;
        check("done", &self.done, &[games])?;
        check("final_observations", &self.final_observations, &[games, players, size])
    }

    /// Cuts arrays that have passed the [`check`](Self::check) into shards of so many games.
    pub(super) fn split(self, games: usize) -> impl IndexedParallelIterator<Item = Rows<'a>> {
        let shards = (
            by_shard(self.observations, games),
            by_shard(self.masks, games),
            by_shard(self.seats, games),
            by_shard(self.rewards, games),
            by_shard(self.done, games),
            by_shard(self.final_observations, games),
        );
        shards.into_par_iter().map(|(observations, masks, seats, rewards, done, final_observations)| Rows {
            observations,
            masks,
            seats,
            rewards,
            done,
            final_observations,
        })
    }
}

fn check<T, D: Dimension>(name: &str, array: &ArrayViewMut<'_, T, D>, shape: &[usize]) -> Result<()> {
    require!(array.shape() == shape, "{name} must have the shape {shape:?}, not {:?}", array.shape());
    require!(array.is_standard_layout(), "{name} must be contiguous, in row-major order");
    Ok(())
}

fn by_shard<T: Send, D: Dimension>(array: ArrayViewMut<'_, T, D>, games: usize) -> rayon::slice::ChunksMut<'_, T> {
    let row = array.shape()[1..].iter().product::<usize>();
    array.into_slice().unwrap_or_default().par_chunks_mut(games * row)
}
