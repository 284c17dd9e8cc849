//! Everything that a training run needs to resume exactly as if it had never stopped, saved in one safetensors file.
//!
//! A model has one network, called a head, for each kind of decision in its game. Each head has a [`Learner`].

use std::collections::HashMap;
use std::sync::Arc;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use salad::agents::Model;
use salad::agents::internal::{Format, Groups, Network, check_format};
use salad::engine::Rng;
use salad::internal::{Point, SimGame, TrainPlan};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::learner::Learner;

type AnyError = Box<dyn std::error::Error + Send + Sync>;

/// The key in the file's metadata under which the label is stored, as JSON.
const KEY: &str = "salad-checkpoint";

pub(crate) struct TrainingState {
    /// The file format of the run's models, which is also the format of the checkpoint.
    format: Format,
    /// The named groups of features (input numbers) that the run's networks read. A resumed run keeps the groups that
    /// it began with.
    groups: Groups,
    pub(crate) learners: Vec<Learner>,
    /// Earlier versions of the model, oldest first. They serve as opponents in self-play.
    pub(crate) pool: Vec<Arc<Model>>,
    /// The model that has done best in the evaluations, as the bytes of a model's file.
    pub(crate) best: Vec<u8>,
    pub(crate) rounds: u64,
    pub(crate) seconds: f64,
    /// The result of each evaluation so far.
    pub(crate) curve: Vec<Point>,
}

/// The part of a checkpoint that is not a tensor.
#[derive(Serialize, Deserialize)]
struct CheckpointLabel {
    format: u64,
    rounds: u64,
    seconds: f64,
    curve: Vec<Point>,
    /// For each head, its number of gradient updates and of decisions learned from.
    counts: Vec<(u64, u64)>,
    /// How many earlier versions of the model the file holds.
    pool: usize,
    /// The checksum of the optimiser's moments and of the weights. The models in the file carry their own checksums.
    sha256: Vec<u8>,
}

impl TrainingState {
    pub(crate) fn new<G: SimGame>(plan: &TrainPlan) -> Self {
        let format = plan.recipe.format();
        let mut rng = Rng::new(plan.seed());
        let groups = Groups::named::<G>(&plan.origin.groups);
        let learners = (0..groups.heads()).map(|head| match &plan.init {
            Some(init) => Learner::of(groups.adapt(head, &init.networks()[head], &init.groups::<G>())),
            None => Learner::new(groups.inputs(head), plan.recipe.width, &mut rng),
        });
        let learners = learners.collect();
        Self {
            format,
            groups,
            learners,
            pool: Vec::new(),
            best: Vec::new(),
            rounds: 0,
            seconds: 0.0,
            curve: Vec::new(),
        }
    }

    pub(crate) fn steps(&self) -> u64 {
        self.learners.iter().map(|learner| learner.steps).sum()
    }

    /// The current model. Its counts of steps include those of the model that the run started from, if any.
    pub(crate) fn model<G: SimGame>(&self, plan: &TrainPlan) -> Model {
        let earlier = plan.init.iter().flat_map(|init| init.steps()).chain(std::iter::repeat(0));
        let heads = self.learners.iter().zip(earlier);
        let networks = heads.map(|(learner, earlier)| (learner.network.clone(), learner.steps.saturating_add(earlier)));
        let mut origin = plan.origin.clone();
        origin.groups = self.groups.names();
        Model::new::<G>(self.format, &origin, networks.collect())
    }

    pub(crate) fn to_bytes<G: SimGame>(&self, plan: &TrainPlan) -> Result<Vec<u8>, AnyError> {
        let moments = self.learners.iter().flat_map(|learner| learner.moments.iter().flatten());
        let moments: Vec<u8> = moments.flat_map(|number| number.to_le_bytes()).collect();
        // A model's file rounds its weights to integers, which loses the small updates that training adds up. So the
        // unrounded weights are saved too.
        let unrounded = self.learners.iter().filter(|_| self.format != Format::Floats);
        let weights = unrounded.flat_map(|learner| &learner.network.weights);
        let weights: Vec<u8> = weights.flat_map(|number| number.to_le_bytes()).collect();
        let label = CheckpointLabel {
            format: self.format as u64,
            rounds: self.rounds,
            seconds: self.seconds,
            curve: self.curve.clone(),
            counts: self.learners.iter().map(|learner| (learner.updates, learner.steps)).collect(),
            pool: self.pool.len(),
            sha256: Sha256::digest([&moments[..], &weights].concat()).to_vec(),
        };
        let mut files =
            vec![("model".to_owned(), self.model::<G>(plan).to_bytes()), ("best".to_owned(), self.best.clone())];
        files.extend(self.pool.iter().enumerate().map(|(place, model)| (format!("pool.{place}"), model.to_bytes())));
        let mut tensors = vec![("moments", TensorView::new(Dtype::F32, vec![moments.len() / 4], &moments)?)];
        if !weights.is_empty() {
            tensors.push(("weights", TensorView::new(Dtype::F32, vec![weights.len() / 4], &weights)?));
        }
        for (name, bytes) in &files {
            tensors.push((name, TensorView::new(Dtype::U8, vec![bytes.len()], bytes)?));
        }
        Ok(safetensors::serialize(tensors, Some(HashMap::from([(KEY.to_owned(), serde_json::to_string(&label)?)])))?)
    }

    pub(crate) fn from_bytes<G: SimGame>(bytes: &[u8]) -> Result<Self, AnyError> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let label = header.metadata().as_ref().and_then(|entries| entries.get(KEY)).ok_or("it is not a checkpoint")?;
        let label: serde_json::Value = serde_json::from_str(label)?;
        check_format(label["format"].as_u64().unwrap_or(0), Format::NEWEST as u64)?;
        let CheckpointLabel { rounds, seconds, curve, counts, pool, sha256, .. } = serde_json::from_value(label)?;
        let file = SafeTensors::deserialize(bytes)?;
        let model = |name: &str| -> Result<Model, AnyError> {
            let model = Model::from_bytes(file.tensor(name)?.data())?;
            model.check_shape::<G>()?;
            Ok(model)
        };

        let current = model("model")?;
        let format = current.format();
        let moments = file.tensor("moments")?.data();
        let weights = if format == Format::Floats { &[] } else { file.tensor("weights")?.data() };
        let length: usize = current.networks().iter().map(|network| 4 * network.weights.len()).sum();
        let whole = moments.len() == 2 * length && (format == Format::Floats || weights.len() == length);
        let sound = whole && counts.len() == current.networks().len() && !curve.is_empty();
        if !sound || Sha256::digest([moments, weights].concat())[..] != sha256 {
            Err("its content does not match its checksum")?;
        }
        let [mut moments, mut weights] =
            [moments, weights].map(|bytes| bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
        let learners = current.networks().iter().zip(counts).map(|(network, (updates, steps))| {
            let length = network.weights.len();
            let moments = [(); 2].map(|()| moments.by_ref().take(length).collect());
            let network = match format {
                Format::Floats => network.clone(),
                _ => Network { weights: weights.by_ref().take(length).collect(), ..*network },
            };
            Learner { network, moments, updates, steps }
        });
        let pool = (0..pool).map(|place| model(&format!("pool.{place}")).map(Arc::new)).collect::<Result<_, _>>()?;
        let best = model("best")?.to_bytes();
        Ok(Self {
            format,
            groups: current.groups::<G>(),
            learners: learners.collect(),
            pool,
            best,
            rounds,
            seconds,
            curve,
        })
    }
}
