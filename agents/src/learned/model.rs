//! A trained model, and its file. A model has one network, called a **head**, for each kind of decision in its game.
//!
//! The file is in the safetensors format. Its one metadata entry, `salad`, says in JSON what the weights are for.

use std::collections::{HashMap, HashSet};

use digest::Digest;
use fearless_simd::Level;
use safetensors::SafeTensors;
use safetensors::tensor::TensorView;
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use super::error::{ModelError, ModelErrorKind, check_format, damaged, unsuited};
use super::network::Output;
use super::packed::{Packed, Scratch};
use super::{FeatureBatch, Featurize, Format, Groups, Network};
use crate::Playable;

const KEY: &str = "salad";

/// A trained network for each kind of decision in one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    format: Format,
    origin: Origin,
    heads: Vec<HeadEntry>,
    networks: Vec<Network>,
    /// The same networks, ready to run in integers. The list is empty if the file's weights are floats.
    packed: Vec<Packed>,
}

/// What a model was trained on, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The game's name.
    pub game: String,
    /// The version of the game's observations and actions.
    pub encoding: u32,
    /// The names of the groups of features that the model reads, in the order that they have in a row.
    #[serde(default)]
    pub groups: Vec<String>,
    /// The numbers of players that the model was trained with. It plays with no other number.
    pub players: Vec<usize>,
    /// Each set of rules that the model was trained under, as JSON.
    #[doc(hidden)]
    pub rules: Vec<serde_json::Value>,
    /// Whether the model was also trained under rules that were drawn at random. It then plays under any rules of the
    /// kinds that can be drawn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub random_rules: bool,
    /// The command that trained the model.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct HeadEntry {
    name: String,
    inputs: usize,
    width: usize,
    /// How many decisions the head has learned from.
    steps: u64,
}

/// The JSON in a file's metadata.
#[derive(Serialize, Deserialize)]
struct Label {
    format: u64,
    #[serde(flatten)]
    origin: Origin,
    heads: Vec<HeadEntry>,
    /// The checksum of the heads' weights in order, as little-endian bytes.
    sha256: String,
}

impl Model {
    /// The strongest model that comes with the library. In `tricks` it plays with 3 to 8 players and under nearly any
    /// rules, and in the food games with any number of players.
    pub fn large<G: Playable>() -> Result<Self, ModelError> {
        Self::from_bytes(G::EMBEDDED.large)
    }

    /// The small model that comes with the library, for millions of games. It plays the same tables and rules as the
    /// large one.
    pub fn small<G: Playable>() -> Result<Self, ModelError> {
        Self::from_bytes(G::EMBEDDED.small)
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
        check_format(label["format"].as_u64().unwrap_or(0), Format::NEWEST as u64)
            .map_err(|message| ModelError::new(ModelErrorKind::NewerFormat, message))?;
        let Label { format, mut origin, heads, sha256 } = serde_json::from_value(label).map_err(damaged)?;
        let format = Format::of(format).unwrap_or(Format::Floats);
        if origin.groups.is_empty() {
            origin.groups = format.unnamed_groups(&origin.game, origin.encoding);
        }
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        // Without this check, a small file could use up memory by naming one large tensor any number of times.
        if heads.iter().map(|head| &head.name).collect::<HashSet<_>>().len() < heads.len() {
            return Err(damaged("two of its heads have one name"));
        }
        let networks = heads.iter().map(|head| read(&file, format, head)).collect::<Result<_, _>>()?;
        let model = Self::packing(format, origin, heads, networks);
        if model.checksum() != sha256 {
            return Err(damaged("its weights do not match their checksum"));
        }
        Ok(model)
    }

    fn packing(format: Format, origin: Origin, heads: Vec<HeadEntry>, networks: Vec<Network>) -> Self {
        let packed = networks.iter().filter(|_| format != Format::Floats).map(Packed::new).collect();
        Self { format, origin, heads, networks, packed }
    }

    /// What the model was trained on, and how.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Refuses a game, a number of players or rules that the model was not trained for. Any deck and any knowledge of
    /// the foods are fine.
    pub fn check<G: Playable>(&self, game: &G) -> Result<(), ModelError> {
        self.check_playable(game)?;
        let listed = self.origin.rules.iter().map(|trained| game.keys_unlike(trained));
        let nearest = match game.keys_beyond_random_rules().filter(|_| self.origin.random_rules) {
            Some(beyond) if beyond.is_empty() || listed.clone().any(|keys| keys.is_empty()) => Some(Vec::new()),
            Some(beyond) => Some(beyond.into_iter().map(str::to_owned).collect()),
            None => listed.min_by_key(Vec::len),
        };
        match nearest {
            Some(keys) if keys.is_empty() => Ok(()),
            keys => Err(unsuited(format!(
                "the model was never trained under these rules{}, and may play them worse than random",
                keys.map(|keys| format!(" (they change {})", keys.join(", "))).unwrap_or_default()
            ))),
        }
    }

    /// Runs one head's network on a batch of that head's decisions.
    pub(super) fn run(&self, head: usize, batch: &FeatureBatch, scratch: &mut Scratch, output: &mut Output) {
        let network = &self.networks[head];
        debug_assert!(batch.ends.is_empty() || batch.widths().iter().sum::<usize>() == network.inputs, "head {head}");
        match self.packed.get(head) {
            Some(packed) => packed.run(Level::new(), batch, scratch, output),
            None => network.run(batch, output),
        }
    }
}

/// For this project's own commands and trainer. Not part of the stable interface.
#[doc(hidden)]
impl Model {
    /// Refuses only a game in which the model cannot make its moves at all.
    pub fn check_playable<G: Playable>(&self, game: &G) -> Result<(), ModelError> {
        self.check_shape::<G>()?;
        let players = game.players();
        let name = G::NAME;
        self.groups::<G>().check_rules(game)?;
        if !self.origin.players.contains(&players) {
            let known: Vec<String> = self.origin.players.iter().map(usize::to_string).collect();
            let fits = |large: Self| large.origin.players.contains(&players) && large.check(game).is_ok();
            let other = if Self::large::<G>().is_ok_and(fits) { "play plain learned, or " } else { "play mc, or " };
            return Err(unsuited(format!(
                "it was trained for {} players, not {players}; {other}train one with `salad train {name} --players \
                 {players}`",
                known.join(", ")
            )));
        }
        let is_untrained = |head: usize| self.heads.get(head).is_none_or(|head| head.steps == 0);
        match G::HEADS.iter().enumerate().find(|&(head, _)| game.needs(head) && is_untrained(head)) {
            Some((_, head)) => Err(unsuited(format!(
                "these rules have it {}, which it never did in training; train one on them with `salad train {name}`",
                head.task
            ))),
            None => Ok(()),
        }
    }

    /// Whether the model can play this game, and its inputs can express every rule that is in force.
    pub fn understands<G: Playable>(&self, game: &G) -> bool {
        let Origin { encoding, random_rules, .. } = self.origin;
        self.check_playable(game).is_ok() && (random_rules || game.least_encoding().min(2) <= encoding)
    }

    /// Refuses a model of another game, and one whose networks do not fit the features that it names.
    pub fn check_shape<G: Playable>(&self) -> Result<(), ModelError> {
        let Origin { game, encoding, .. } = &self.origin;
        if game != G::NAME {
            return Err(unsuited(format!("it plays {game}, not {}", G::NAME)));
        }
        if !(1..=G::NEWEST_ENCODING).contains(encoding) {
            return Err(unsuited(format!(
                "it reads version {encoding} of the observations, and this salad writes versions 1 to {}",
                G::NEWEST_ENCODING
            )));
        }
        let groups = self.groups::<G>();
        groups.check(&self.origin.groups)?;
        let heads = self.heads.iter().map(|head| (head.name.as_str(), head.inputs));
        if !heads
            .eq(G::HEADS[..groups.heads()].iter().enumerate().map(|(place, head)| (head.name, groups.inputs(place))))
        {
            return Err(damaged(format!("its heads are not those of {game}")));
        }
        Ok(())
    }

    /// A model with one network for each head, and the number of decisions that each has learned from. The networks
    /// must read the groups of features that `origin` names.
    pub fn new<G: Playable>(format: Format, origin: &Origin, networks: Vec<(Network, u64)>) -> Self {
        let heads = G::HEADS.iter().zip(&networks).map(|(head, (network, steps))| HeadEntry {
            name: head.name.to_owned(),
            inputs: network.inputs,
            width: network.width,
            steps: *steps,
        });
        let origin = Origin { game: G::NAME.to_owned(), encoding: origin.encoding.max(1), ..origin.clone() };
        let as_stored =
            |network: &Network| Network { weights: format.read(&format.write(&network.weights)), ..*network };
        Self::packing(format, origin, heads.collect(), networks.iter().map(|(network, _)| as_stored(network)).collect())
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// The groups of features that the model reads, if it has passed [`check_shape`](Self::check_shape).
    pub fn groups<G: Featurize>(&self) -> Groups {
        Groups::named::<G>(&self.origin.groups)
    }

    /// Each head's network.
    pub fn networks(&self) -> &[Network] {
        &self.networks
    }

    /// How many decisions each head has learned from.
    pub fn steps(&self) -> impl Iterator<Item = u64> {
        self.heads.iter().map(|head| head.steps)
    }

    /// The content of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut tensors = Vec::new();
        for (head, network) in self.heads.iter().zip(&self.networks) {
            for ((name, shape), numbers) in Network::shapes(head.inputs, head.width).into_iter().zip(network.tensors())
            {
                tensors.push((format!("{}.{name}", head.name), shape, self.format.write(numbers)));
            }
        }
        let views = tensors.iter().map(|(name, shape, bytes)| {
            (name, TensorView::new(self.format.dtype(), shape.clone(), bytes).expect("a tensor fills its shape"))
        });
        let label = Label {
            format: self.format as u64,
            origin: self.origin.clone(),
            heads: self.heads.clone(),
            sha256: self.checksum(),
        };
        let label = HashMap::from([(KEY.to_owned(), serde_json::to_string(&label).expect("a label has a JSON form"))]);
        safetensors::serialize(views, Some(label)).expect("the header is small")
    }

    fn checksum(&self) -> String {
        let mut digest = Sha256::new();
        self.networks.iter().for_each(|network| digest.update(self.format.write(&network.weights)));
        hex::encode(digest.finalize())
    }
}

fn read(file: &SafeTensors<'_>, format: Format, head: &HeadEntry) -> Result<Network, ModelError> {
    let mut weights = Vec::new();
    for (name, shape) in Network::shapes(head.inputs, head.width) {
        let name = format!("{}.{name}", head.name);
        let tensor = file.tensor(&name).map_err(damaged)?;
        if tensor.dtype() != format.dtype() || tensor.shape() != shape || tensor.data().is_empty() {
            return Err(damaged(format!("{name} is not {} of shape {shape:?}", format.dtype())));
        }
        weights.extend(format.read(tensor.data()));
    }
    if !weights.iter().all(|weight| weight.is_finite()) {
        return Err(damaged(format!("{} has a weight that is not a finite number", head.name)));
    }
    Ok(Network { inputs: head.inputs, width: head.width, weights })
}
