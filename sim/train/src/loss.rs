//! The network's forward pass in libtorch, and the loss that training minimises.
//!
//! A decision has one row of features for each candidate move. The network gives each row a score, and a softmax of the
//! scores is the policy. It also gives each decision a value, the critic's estimate of the rewards to come.

use salad::agents::internal::{FeatureBatch, Network};
use salad::internal::Method;
use tch::{Device, Kind, Tensor};

use crate::samples::{ChosenMove, Samples};

/// PPO's clip: the loss gives no credit for changing a move's probability by more than this share.
const CLIP: f64 = 0.2;

/// The weight of the critic's squared error.
const CRITIC: f64 = 2.0;

/// The logit of an illegal move or of padding, which gives it a probability of 0.
const NEVER: f64 = -1e9;

/// Computes what `Network::run` does, but with gradients: a score for each row, and a value for each decision.
pub(crate) fn forward(weights: &Tensor, inputs: usize, width: usize, batch: &FeatureBatch) -> (Tensor, Tensor) {
    let device = weights.device();
    let shapes = Network::shapes(inputs, width).map(|(_, shape)| shape);
    let parts = weights.split_with_sizes(shapes.each_ref().map(|shape| shape.iter().product::<usize>() as i64), 0);
    let [enter, enter_bias, deepen, deepen_bias, pool, pool_bias, compare, score, value, value_bias] =
        std::array::from_fn(|part| {
            parts[part].reshape(shapes[part].iter().map(|&size| size as i64).collect::<Vec<_>>())
        });

    let sizes = (0..batch.ends.len()).map(|decision| batch.rows(decision).len());
    let owners =
        tensor(device, sizes.clone().zip(0_i64..).flat_map(|(rows, decision)| std::iter::repeat_n(decision, rows)));
    let shares = tensor(device, sizes.map(|rows| 1.0 / rows as f32)).unsqueeze(1);
    let features = Tensor::from_slice(&batch.features).to(device).view([-1, inputs as i64]);

    let rows = features.linear(&enter, Some(enter_bias)).relu_().linear(&deepen, Some(deepen_bias)).relu_();
    let sums =
        Tensor::zeros([batch.ends.len() as i64, width as i64], (Kind::Float, device)).index_add(0, &owners, &rows);
    let wholes = (sums * shares).linear(&pool, Some(pool_bias));
    let scores = wholes.index_select(0, &owners).addmm(&rows, &compare.tr()).relu_().mv(&score.view(-1));
    (scores, wholes.relu().linear(&value, Some(value_bias)).view(-1))
}

/// Returns the loss, and four means to report: the policy's loss, the critic's loss, the entropy, and the KL divergence
/// from the policy that played. `bonus` is the weight of the entropy.
pub(crate) fn loss(
    method: Method,
    (scores, values): (Tensor, Tensor),
    batch: &Samples,
    bonus: f64,
) -> (Tensor, Tensor) {
    let device = scores.device();
    let decisions = 0..batch.choices.len();
    // `table` rearranges one number for each row into a padded matrix with a line for each decision.
    let widest = decisions.clone().map(|decision| batch.inputs.rows(decision).len()).max().unwrap_or(1);
    let cells = decisions
        .clone()
        .flat_map(|decision| (0..batch.inputs.rows(decision).len()).map(move |row| decision * widest + row));
    let cells = tensor(device, cells.map(|cell| cell as i64));
    let table = |rows: &Tensor, blank: f64| {
        let blanks = Tensor::full([(decisions.len() * widest) as i64], blank, (Kind::Float, device));
        blanks.index_copy(0, &cells, rows).view([-1, widest as i64])
    };
    let illegal = tensor(device, batch.inputs.actions.iter().map(Option::is_none));
    let log_chances = table(&scores.masked_fill(&illegal, NEVER), NEVER).log_softmax(1, Kind::Float);
    let chances = log_chances.exp();
    let entropy = -(&chances * &log_chances).sum(Kind::Float) / decisions.len() as f64;

    let column = |field: fn(&ChosenMove) -> f32| tensor(device, batch.choices.iter().map(field));
    let chosen = tensor(device, batch.choices.iter().map(|choice| choice.row as i64)).unsqueeze(1);
    let log_ratio = log_chances.gather(1, &chosen, false).view(-1) - column(|choice| choice.log_chance);
    let ratio = log_ratio.exp();
    let (gain, of_policy, of_critic) = match method {
        // A search has estimated each move's worth by playouts, which are simulated endings of the game. The policy's
        // expected worth is linear in those estimates, so their noise averages out however few the playouts are.
        Method::Search => {
            let gain = (chances * table(&Tensor::from_slice(&batch.worths).to(device), 0.0)).sum(Kind::Float)
                / decisions.len() as f64;
            (gain.shallow_clone(), gain.detach(), gain.zeros_like())
        }
        Method::Ppo => {
            let advantage = column(|choice| choice.advantage);
            let gains = (&ratio * &advantage).minimum(&(ratio.clamp(1.0 - CLIP, 1.0 + CLIP) * advantage));
            let errors = (values - column(|choice| choice.outcome)).square();
            let [of_policy, of_critic] = [&gains, &errors].map(|numbers| numbers.detach().mean(Kind::Float));
            ((gains - errors * CRITIC).mean(Kind::Float), of_policy, of_critic)
        }
    };
    // This estimate of the KL divergence needs only the moves that were made. It is unbiased, and never negative.
    let kl = (ratio.detach() - log_ratio.detach() - 1.0).mean(Kind::Float);
    let watched = Tensor::stack(&[-of_policy, of_critic, entropy.detach(), kl], 0);
    (-(gain + &entropy * bonus), watched)
}

fn tensor<T: tch::kind::Element>(device: Device, numbers: impl Iterator<Item = T>) -> Tensor {
    Tensor::from_slice(&numbers.collect::<Vec<_>>()).to(device)
}

#[cfg(test)]
mod tests {
    use salad::agents::Model;
    use salad::agents::internal::{BatchEvaluator, Format};
    use salad::engine::food::Deck;
    use salad::engine::{Deal, Rng, master, solo, tricks};
    use salad::internal::SimGame;

    use super::*;

    /// Compares both forward passes on an embedded model. Noise is added to its weights, so that the critic's count
    /// too.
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
                let Network { inputs, width, weights } = &networks[evaluation.head];
                let (scores, values) = forward(&Tensor::from_slice(weights), *inputs, *width, evaluation.batch);
                (scores.try_into().unwrap(), values.try_into().unwrap())
            });
            let pairs = scores[evaluation.batch.rows(evaluation.decision)].iter().zip(evaluation.scores);
            for (theirs, ours) in pairs.chain([(&values[evaluation.decision], &evaluation.value)]) {
                let error = (theirs - ours).abs() / (1.0 + theirs.abs());
                assert!(error < allowed, "{} {theirs} {ours}", G::NAME);
                errors.push(error);
            }
        }
        assert!(errors.iter().sum::<f32>() < on_average * errors.len() as f32, "{}", G::NAME);
        assert_eq!(heads.len(), G::HEADS.len());
    }

    fn assert_all_agree<G: SimGame>(game: &G) {
        assert_agrees(game, &Model::from_bytes(G::EMBEDDED.retired).unwrap());
        assert_agrees(game, &Model::small::<G>().unwrap());
        assert_agrees(game, &Model::large::<G>().unwrap());
    }

    #[test]
    fn learned_computes_what_libtorch_does() {
        let mut talk = master::Rules::default();
        talk.talk = true;
        assert_all_agree(&tricks::Tricks::new(&tricks::Rules::default(), 4).unwrap());
        assert_all_agree(&master::Master::new(&talk, 3, &Deck::default()).unwrap());
        assert_all_agree(&solo::Solo::new(&solo::Rules::default(), &Deck::default()).unwrap());
    }
}
