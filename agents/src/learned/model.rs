//! Model files: safetensors, with one metadata entry, `salad`, that says in JSON what the weights are for.

use std::collections::{HashMap, HashSet};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Network;
use super::error::{ModelError, ModelErrorKind, check_format, damaged, unsuited};
use crate::Playable;

/// Rises when the file, the features or the network would mean something else.
const FORMAT: u64 = 1;

const KEY: &str = "salad";

/// A trained network for each kind of decision in one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    origin: Origin,
    heads: Vec<HeadEntry>,
    networks: Vec<Network>,
}

/// What a model was trained on, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The game's name.
    pub game: String,
    /// The version of the game's observations and actions.
    pub encoding: u32,
    /// The numbers of players that it has met. It plays with no others.
    pub players: Vec<usize>,
    /// Each set of rules that it has met.
    #[doc(hidden)]
    pub rules: Vec<serde_json::Value>,
    /// The command that trained it.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct HeadEntry {
    name: String,
    inputs: usize,
    width: usize,
    /// How many decisions it has learned from.
    steps: u64,
}

#[derive(Serialize, Deserialize)]
struct Label {
    format: u64,
    #[serde(flatten)]
    origin: Origin,
    heads: Vec<HeadEntry>,
    /// Of the heads' weights in order, as little-endian bytes.
    sha256: String,
}

impl Model {
    /// The model that comes with the library: for 4 players in `tricks`, and any table in the food games.
    pub fn embedded<G: Playable>() -> Result<Self, ModelError> {
        Self::from_bytes(G::EMBEDDED)
    }

    /// Reads the content of a file that `salad train` wrote.
    ///
    /// # Errors
    ///
    /// [`ModelErrorKind::Damaged`] or [`ModelErrorKind::NewerFormat`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let label = header.metadata().as_ref().and_then(|entries| entries.get(KEY));
        let label = label.ok_or_else(|| {
            ModelError::new(ModelErrorKind::Damaged, "it is a safetensors file, but not a model from salad train")
        })?;
        let label: serde_json::Value = serde_json::from_str(label).map_err(damaged)?;
        check_format(label["format"].as_u64().unwrap_or(0), FORMAT)
            .map_err(|message| ModelError::new(ModelErrorKind::NewerFormat, message))?;
        let Label { origin, heads, sha256, .. } = serde_json::from_value(label).map_err(damaged)?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        // Else a small file could name one large tensor any number of times.
        if heads.iter().map(|head| &head.name).collect::<HashSet<_>>().len() < heads.len() {
            return Err(damaged("two of its heads have one name"));
        }
        let networks = heads.iter().map(|head| read(&file, head)).collect::<Result<_, _>>()?;
        let model = Self { origin, heads, networks };
        if model.checksum() != sha256 {
            return Err(damaged("its weights do not match their checksum"));
        }
        Ok(model)
    }

    /// What it was trained on, and how.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Says why it cannot play this game, if it cannot. Other points, decks and knowledge are no obstacle.
    pub fn check<G: Playable>(&self, game: &G) -> Result<(), ModelError> {
        self.check_shape::<G>()?;
        let players = game.players();
        let name = G::NAME;
        if !self.origin.players.contains(&players) {
            let known: Vec<String> = self.origin.players.iter().map(usize::to_string).collect();
            return Err(unsuited(format!(
                "it was trained for {} players, not {players}; train one with `salad train {name} --players {players}`",
                known.join(", ")
            )));
        }
        match G::HEADS.iter().enumerate().find(|&(head, _)| game.needs(head) && self.heads[head].steps == 0) {
            Some((_, head)) => Err(unsuited(format!(
                "these rules have it {}, which it never did in training; train one on them with `salad train {name}`",
                head.task
            ))),
            None => Ok(()),
        }
    }

    #[doc(hidden)]
    pub fn check_shape<G: Playable>(&self) -> Result<(), ModelError> {
        let Origin { game, encoding, .. } = &self.origin;
        if game != G::NAME {
            return Err(unsuited(format!("it plays {game}, not {}", G::NAME)));
        }
        if !(1..=2).contains(encoding) {
            return Err(unsuited(format!(
                "it reads version {encoding} of the observations, and this salad writes versions 1 and 2"
            )));
        }
        let heads = self.heads.iter().map(|head| (head.name.as_str(), head.inputs));
        if !heads.eq(G::heads(*encoding).iter().map(|head| (head.name, head.inputs))) {
            return Err(damaged(format!("its heads are not those of {game}")));
        }
        Ok(())
    }

    /// A model of these networks, by head, each with the number of decisions that it has learned from.
    #[doc(hidden)]
    pub fn new<G: Playable>(origin: &Origin, networks: Vec<(Network, u64)>) -> Self {
        let heads = G::HEADS.iter().zip(&networks).map(|(head, (network, steps))| HeadEntry {
            name: head.name.to_owned(),
            inputs: network.inputs,
            width: network.width,
            steps: *steps,
        });
        Self {
            origin: Origin { game: G::NAME.to_owned(), encoding: origin.encoding.max(1), ..origin.clone() },
            heads: heads.collect(),
            networks: networks.into_iter().map(|(network, _)| network).collect(),
        }
    }

    #[doc(hidden)]
    pub fn networks(&self) -> &[Network] {
        &self.networks
    }

    /// The content of its file.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut tensors = Vec::new();
        for (head, network) in self.heads.iter().zip(&self.networks) {
            for ((name, shape), numbers) in Network::shapes(head.inputs, head.width).into_iter().zip(network.tensors())
            {
                tensors.push((format!("{}.{name}", head.name), shape, little_endian(numbers)));
            }
        }
        let views = tensors.iter().map(|(name, shape, bytes)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytes).expect("a tensor fills its shape"))
        });
        let label =
            Label { format: FORMAT, origin: self.origin.clone(), heads: self.heads.clone(), sha256: self.checksum() };
        let label = HashMap::from([(KEY.to_owned(), serde_json::to_string(&label).expect("a label has a JSON form"))]);
        safetensors::serialize(views, Some(label)).expect("the header is small")
    }

    fn checksum(&self) -> String {
        let mut digest = Sha256::new();
        self.networks.iter().for_each(|network| digest.update(little_endian(&network.weights)));
        hex::encode(digest.finalize())
    }
}

fn little_endian(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn read(file: &SafeTensors<'_>, head: &HeadEntry) -> Result<Network, ModelError> {
    let mut weights = Vec::new();
    for (name, shape) in Network::shapes(head.inputs, head.width) {
        let name = format!("{}.{name}", head.name);
        let tensor = file.tensor(&name).map_err(damaged)?;
        if tensor.dtype() != Dtype::F32 || tensor.shape() != shape || tensor.data().is_empty() {
            return Err(damaged(format!("{name} is not F32 of shape {shape:?}")));
        }
        weights.extend(tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    }
    if !weights.iter().all(|weight| weight.is_finite()) {
        return Err(damaged(format!("{} has a weight that is not a finite number", head.name)));
    }
    Ok(Network { inputs: head.inputs, width: head.width, weights })
}
