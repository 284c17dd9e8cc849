//! The arrays that describe a position, such as `observation` and `features`, as NumPy arrays.

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use salad::Error;
use salad::agents::Playable;
use salad::agents::internal::{Tensor, TensorWriter};
use salad::engine::Seat;
use salad_play::environment::check_tensor;

use crate::errors::OptionError;

pub(crate) type Floats<'py> = Bound<'py, PyArrayDyn<f32>>;

/// Numbers, and their shape.
pub(crate) struct Shaped(pub(crate) Vec<f32>, pub(crate) Vec<usize>);

impl Shaped {
    pub(crate) fn into_array(self, py: Python<'_>) -> PyResult<Floats<'_>> {
        PyArray1::from_vec(py, self.0).reshape(self.1)
    }
}

pub(crate) fn named(name: &str) -> PyResult<Tensor> {
    name.parse().map_err(|message| OptionError::new_err(format!("observe: {message}")))
}

/// A writer for each tensor that has been asked for.
pub(crate) struct Writers<G: Playable>(Vec<(Tensor, TensorWriter<G>)>);

impl<G: Playable> Writers<G> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    /// The tensor's writer, or an error if the tensor cannot be written under the game's rules.
    pub(crate) fn get(&mut self, game: &G, tensor: Tensor) -> Result<&mut TensorWriter<G>, Error> {
        let place = self.0.iter().position(|(own, _)| *own == tensor).unwrap_or(self.0.len());
        if place == self.0.len() {
            check_tensor(game, tensor)?;
            self.0.push((tensor, TensorWriter::new(game, tensor)));
        }
        Ok(&mut self.0[place].1)
    }

    /// A row for each position, which has its own rules. `game` sets the shape of a row.
    pub(crate) fn rows(
        &mut self,
        game: &G,
        tensor: Tensor,
        positions: &[(&G, &G::State, Seat)],
    ) -> Result<Shaped, Error> {
        let writer = self.get(game, tensor)?;
        let mut numbers = vec![0.0; positions.len() * writer.size()];
        for (out, &(game, state, seat)) in numbers.chunks_exact_mut(writer.size()).zip(positions) {
            writer.write(game, state, seat, out);
        }
        Ok(Shaped(numbers, [&[positions.len()], writer.shape()].concat()))
    }
}
