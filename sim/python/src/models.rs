//! Loads and saves models as plain numbers, for `saladsim.torch`.
//!
//! A model has one small network, called a head, for each kind of decision in its game.

use std::io::Write;
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use salad::agents::internal::{Format, Groups, Network, Tensor};
use salad::agents::{Model, Origin};
use salad::internal::{EnvSpec, Existing, SimGame, for_game, named_model, write_file};
use salad::{Config, Error, serde_json};

use crate::errors::{guarded, raise};
use crate::runs::Options;

/// A head's name, inputs, width and weights, and how many decisions it has learned from.
type HeadParts = (String, usize, usize, Vec<f32>, u64);

/// A model's format, the name of the array that it reads, how it was trained (as JSON), and its heads.
type ModelParts = (u64, &'static str, String, Vec<HeadParts>);

const COMMAND: &str = "saladsim.torch";

/// In the formats that store weights as integers, no weight can be further from zero than this.
const LARGEST: f32 = 32.0;

fn parts<G: SimGame>(model: &Model) -> Result<ModelParts, Error> {
    model.check_shape::<G>().map_err(Error::bad_input)?;
    let groups = &model.origin().groups;
    let tensor = Tensor::read_by::<G>(model.format(), groups).ok_or_else(|| {
        Error::bad_input(format!("the model reads the groups of features {groups:?}, and no array begins with those"))
    })?;
    let heads = G::HEADS.iter().zip(model.networks()).zip(model.steps());
    let heads =
        heads.map(|((head, own), steps)| (head.name.to_owned(), own.inputs, own.width, own.weights.clone(), steps));
    let origin = serde_json::json!(model.origin()).to_string();
    Ok((model.format() as u64, tensor.name(), origin, heads.collect()))
}

/// The model that `text` names: `learned` with any of its options, or a file.
#[pyfunction]
pub(crate) fn load_model(options: &Options, text: &str) -> PyResult<ModelParts> {
    fn load<G: SimGame>(config: &Config, text: &str) -> Result<ModelParts, Error> {
        let spec = config.env_spec::<G>()?;
        let model = named_model::<G>(text, config)?;
        let parts = parts::<G>(&model)?;
        model.groups::<G>().check_rules(&spec.game).map_err(Error::bad_input)?;
        Ok(parts)
    }
    let config = &options.config;
    guarded(|| for_game!(config.game_name(), G => load::<G>(config, text)).map_err(raise))
}

/// A model of the newest format for the options' game, without weights. The heads that the game needs count as trained.
#[pyfunction]
pub(crate) fn new_model(options: &Options) -> PyResult<ModelParts> {
    fn blank<G: SimGame>(spec: EnvSpec<G>) -> ModelParts {
        let groups = Groups::newest::<G>();
        let mut origin = spec.origin(COMMAND);
        origin.groups = groups.names();
        let heads = G::HEADS.iter().enumerate().map(|(place, head)| {
            (head.name.to_owned(), groups.inputs(place), 0, Vec::new(), spec.game.needs(place).into())
        });
        (Format::NEWEST as u64, Tensor::Features.name(), serde_json::json!(origin).to_string(), heads.collect())
    }
    let config = &options.config;
    guarded(|| for_game!(config.game_name(), G => config.env_spec::<G>().map(blank)).map_err(raise))
}

/// Writes a model in place of any file at `path`. A failure on the way leaves the earlier file whole.
#[pyfunction]
pub(crate) fn save_model(path: PathBuf, format: u64, origin: &str, heads: Vec<HeadParts>) -> PyResult<()> {
    let refuse = |message: String| PyValueError::new_err(message);
    let format = Format::of(format).ok_or_else(|| refuse(format!("there is no model format {format}")))?;
    let origin: Origin = serde_json::from_str(origin).map_err(|cause| refuse(cause.to_string()))?;
    let mut networks = Vec::new();
    for (name, inputs, width, weights, steps) in heads {
        let expected: usize =
            Network::shapes(inputs, width).iter().map(|(_, shape)| shape.iter().product::<usize>()).sum();
        if weights.len() != expected {
            return Err(refuse(format!("the head {name} no longer has the layers of a model")));
        }
        let fits = |weight: &&f32| weight.is_finite() && (format == Format::Floats || weight.abs() <= LARGEST);
        if let Some(weight) = weights.iter().find(|weight| !fits(weight)) {
            return Err(refuse(format!("the head {name} has the weight {weight}, and a model's are within {LARGEST}")));
        }
        networks.push((Network { inputs, width, weights }, steps));
    }
    guarded(|| {
        let bytes = for_game!(Some(&origin.game), G => Ok(Model::new::<G>(format, &origin, networks).to_bytes()));
        let bytes = bytes.map_err(raise)?;
        Ok(write_file(&path, Existing::Replace, &mut |file| file.write_all(&bytes)).map(drop)?)
    })
}
