//! The network's forward and backward passes in libtorch.
//!
//! The forward pass computes what `Network::run` does: a score for each row of features, and a value for each decision.
//! The backward pass is written out, and a test holds it to libtorch's own. The matrices are so small that automatic
//! differentiation would spend more time on its records and its temporary tensors than on arithmetic.

use salad::agents::internal::{FeatureBatch, Network};
use tch::{Kind, Tensor};

/// The tensors of `Network::shapes`, as views of one flat tensor of weights or of their gradients.
pub(crate) struct Parts(pub(crate) [Tensor; 10]);

impl Parts {
    pub(crate) fn of(flat: &Tensor, network: &Network) -> Self {
        let mut start = 0;
        Self(Network::shapes(network.inputs, network.width).map(|(_, shape)| {
            let shape: Vec<i64> = shape.iter().map(|&size| size as i64).collect();
            let length = shape.iter().product();
            start += length;
            flat.narrow(0, start - length, length).view(&shape[..])
        }))
    }
}

/// A forward pass over some decisions, with all that its backward pass needs.
pub(crate) struct Pass {
    /// For each row, the number of its decision.
    owners: Tensor,
    /// For each decision, the number of its first row, and 1 over its number of rows.
    starts: Tensor,
    shares: Tensor,
    shared: Tensor,
    own: Tensor,
    /// The units of each row after the layers `enter`, `deepen` and `compare`.
    entered: Tensor,
    deepened: Tensor,
    compared: Tensor,
    /// For each decision, the mean of its rows, and the units of the layer `pool` after ReLU.
    means: Tensor,
    pooled: Tensor,
    pub(crate) scores: Tensor,
    pub(crate) values: Tensor,
}

impl Pass {
    pub(crate) fn new(weights: &Parts, inputs: &FeatureBatch) -> Self {
        let [enter, enter_bias, deepen, deepen_bias, pool, pool_bias, compare, score, value, value_bias] = &weights.0;
        let device = enter.device();
        let decisions = (0..inputs.ends.len()).map(|decision| inputs.rows(decision));
        let owners = decisions.clone().zip(0_i64..).flat_map(|(rows, decision)| rows.map(move |_| decision));
        let owners = Tensor::from_slice(&owners.collect::<Vec<_>>()).to(device);
        let starts =
            Tensor::from_slice(&decisions.clone().map(|rows| rows.start as i64).collect::<Vec<_>>()).to(device);
        let shares: Vec<f32> = decisions.map(|rows| 1.0 / rows.len() as f32).collect();
        let shares = Tensor::from_slice(&shares).to(device).unsqueeze(1);
        let [shared_width, own_width] = inputs.widths().map(|width| width as i64);
        let shared = Tensor::from_slice(&inputs.shared).to(device).view([inputs.ends.len() as i64, shared_width]);
        let own = Tensor::from_slice(&inputs.features).to(device).view([inputs.actions.len() as i64, own_width]);

        let common = enter_bias.addmm(&shared, &enter.narrow(1, 0, shared_width).tr());
        let entered =
            common.index_select(0, &owners).addmm_(&own, &enter.narrow(1, shared_width, own_width).tr()).relu_();
        let deepened = deepen_bias.addmm(&entered, &deepen.tr()).relu_();
        let means = sums(&deepened, &starts) * &shares;
        let whole = pool_bias.addmm(&means, &pool.tr());
        let compared = whole.index_select(0, &owners).addmm_(&deepened, &compare.tr()).relu_();
        let pooled = whole.relu();
        let scores = compared.mv(&score.view(-1));
        let values = value_bias.addmv(&pooled, &value.view(-1));
        Self { owners, starts, shares, shared, own, entered, deepened, compared, means, pooled, scores, values }
    }

    /// Adds to `gradient` the slope of the loss in each weight, given its slope in each score and in each value.
    pub(crate) fn backward(self, weights: &Parts, of_scores: &[f32], of_values: &[f32], gradient: &mut Parts) {
        let [_, _, deepen, _, pool, _, compare, score, value, _] = &weights.0;
        let [
            to_enter,
            to_enter_bias,
            to_deepen,
            to_deepen_bias,
            to_pool,
            to_pool_bias,
            to_compare,
            to_score,
            to_value,
            to_value_bias,
        ] = &mut gradient.0;
        let [of_scores, of_values] =
            [of_scores, of_values].map(|slopes| Tensor::from_slice(slopes).to(deepen.device()).unsqueeze(1));
        let total = |slopes: &Tensor| slopes.sum_dim_intlist(0, false, Kind::Float);

        let _ = to_score.addmm_(&of_scores.tr(), &self.compared);
        let _ = to_value.addmm_(&of_values.tr(), &self.pooled);
        *to_value_bias += total(&of_values);
        let of_compared = through_relu(of_scores * score, &self.compared);
        let _ = to_compare.addmm_(&of_compared.tr(), &self.deepened);
        let of_whole = through_relu(of_values * value, &self.pooled) + sums(&of_compared, &self.starts);
        let _ = to_pool.addmm_(&of_whole.tr(), &self.means);
        *to_pool_bias += total(&of_whole);

        let of_deepened =
            (of_whole.mm(pool) * &self.shares).index_select(0, &self.owners).addmm_(&of_compared, compare);
        let of_deepened = through_relu(of_deepened, &self.deepened);
        let _ = to_deepen.addmm_(&of_deepened.tr(), &self.entered);
        *to_deepen_bias += total(&of_deepened);

        // The slopes of `compared` are no longer needed, and their memory is still in the cache.
        let of_entered = through_relu(of_deepened.mm_out(&of_compared, deepen), &self.entered);
        let of_common = sums(&of_entered, &self.starts);
        let [shared_width, own_width] = [&self.shared, &self.own].map(|features| features.size()[1]);
        let _ = to_enter.narrow(1, 0, shared_width).addmm_(&of_common.tr(), &self.shared);
        let _ = to_enter.narrow(1, shared_width, own_width).addmm_(&of_entered.tr(), &self.own);
        *to_enter_bias += total(&of_common);
    }
}

/// For each decision, the sum of its rows. `starts` has the number of each decision's first row.
fn sums(rows: &Tensor, starts: &Tensor) -> Tensor {
    let every_row = Tensor::arange(rows.size()[0], (Kind::Int64, rows.device()));
    Tensor::embedding_bag(rows, &every_row, starts, false, 0, false, None::<Tensor>, false).0
}

/// Sets to 0 the slope of each unit that ReLU turned off.
fn through_relu(slopes: Tensor, units: &Tensor) -> Tensor {
    units.threshold_backward_grad_input(&slopes, &slopes, 0.0)
}

/// The numbers of a tensor, on the CPU.
pub(crate) fn numbers(tensor: &Tensor) -> Vec<f32> {
    let mut numbers = vec![0.0; tensor.numel()];
    tensor.copy_data(&mut numbers, tensor.numel());
    numbers
}

#[cfg(test)]
mod tests {
    use salad::agents::Model;
    use salad::agents::internal::{BatchEvaluator, Format};
    use salad::engine::food::Deck;
    use salad::engine::{Deal, Rng, master, solo, tricks};
    use salad::internal::SimGame;

    use super::*;

    fn assert_same_gradient_as_libtorch(network: &Network, inputs: &FeatureBatch) {
        let weights = Tensor::from_slice(&network.weights).set_requires_grad(true);
        let pass = Pass::new(&Parts::of(&weights, network), inputs);
        let [of_scores, of_values] = [&pass.scores, &pass.values].map(|outputs| outputs.detach().sin());
        (pass.scores.dot(&of_scores) + pass.values.dot(&of_values)).backward();

        let plain = Parts::of(&weights.detach(), network);
        let gradient = weights.detach().zeros_like();
        let [of_scores, of_values] = [&of_scores, &of_values].map(numbers);
        Pass::new(&plain, inputs).backward(&plain, &of_scores, &of_values, &mut Parts::of(&gradient, network));
        for (own, theirs) in Parts::of(&gradient, network).0.iter().zip(&Parts::of(&weights.grad(), network).0) {
            let [error, size] = [&(own - theirs), theirs].map(|slopes| slopes.norm().double_value(&[]));
            assert!(error <= 1e-3 * size, "{error} of {size}");
        }
    }

    /// Compares both forward passes on an embedded model. Noise is added to its weights, so that the critic's weights
    /// are tested even in a model that never trained them.
    fn assert_agrees<G: SimGame>(game: &G, embedded: &Model) {
        let mut rng = Rng::new(1);
        let mut networks = embedded.networks().to_vec();
        networks
            .iter_mut()
            .flat_map(|network| &mut network.weights)
            .for_each(|weight| *weight += 0.02 * rng.unit() as f32 - 0.01);
        let trained = networks.iter().map(|network| (network.clone(), 1)).collect();
        let model = Model::new::<G>(embedded.format(), embedded.origin(), trained);
        let (allowed, on_average) = if model.format() == Format::Floats { (1e-4, 1e-4) } else { (0.3, 0.02) };
        let mut errors = Vec::new();
        let mut evaluator = BatchEvaluator::new(game, &model);
        let mut state = game.start(Deal::new(1, 0), &[]);
        while let Some(seat) = game.turn(&state) {
            evaluator.read(game.view(&state, seat));
            let step = game.legal(&state).choose(&mut rng).unwrap();
            game.play(&mut state, step).unwrap();
        }
        let mut heads = std::collections::BTreeMap::new();
        for evaluation in evaluator.evaluate(&model) {
            let (scores, values): &(Vec<f32>, Vec<f32>) = heads.entry(evaluation.head).or_insert_with(|| {
                let network = &networks[evaluation.head];
                assert_same_gradient_as_libtorch(network, evaluation.batch);
                let pass = Pass::new(&Parts::of(&Tensor::from_slice(&network.weights), network), evaluation.batch);
                (numbers(&pass.scores), numbers(&pass.values))
            });
            let pairs = scores[evaluation.batch.rows(evaluation.decision)].iter().zip(evaluation.scores);
            for (theirs, ours) in pairs.chain([(&values[evaluation.decision], &evaluation.value)]) {
                let error = (theirs - ours).abs() / (1.0 + theirs.abs());
                assert!(error < allowed, "{} {theirs} {ours}", G::NAME);
                errors.push(error);
            }
        }
        assert!(errors.iter().sum::<f32>() < on_average * errors.len() as f32, "{}", G::NAME);
        assert_eq!(heads.len(), (0..networks.len()).filter(|&head| game.needs(head)).count());
    }

    fn assert_all_agree<G: SimGame>(game: &G) {
        G::EMBEDDED.retired.iter().for_each(|bytes| assert_agrees(game, &Model::from_bytes(bytes).unwrap()));
        assert_agrees(game, &Model::small::<G>().unwrap());
        assert_agrees(game, &Model::large::<G>().unwrap());
    }

    #[test]
    fn learned_and_the_backward_pass_compute_what_libtorch_does() {
        let mut talk = master::Rules::default();
        talk.talk = true;
        assert_all_agree(&tricks::Tricks::new(&tricks::Rules::default(), 4).unwrap());
        assert_all_agree(&master::Master::new(&talk, 3, &Deck::default()).unwrap());
        assert_all_agree(&solo::Solo::new(&solo::Rules::default(), &Deck::default()).unwrap());
    }
}
