//! Draws new weights for the hidden units that have stopped learning.
//!
//! A ReLU unit that is off for every input gets no gradient, so it stays off. A long run would lose most of its units
//! that way.

use std::ops::Range;

use salad::agents::internal::Network;
use salad::engine::Rng;

use crate::decks::normal;

/// A unit is dead if the mean squared gradient of its bias is under this share of the average in its layer.
const DEAD: f32 = 1e-4;

/// The names of one hidden layer's tensors.
struct HiddenLayer {
    bias: &'static str,
    /// The weights into the layer, with a row for each of its units.
    incoming: &'static [&'static str],
    /// The weights out of the layer, with a column for each of its units.
    outgoing: &'static [&'static str],
}

const LAYERS: [HiddenLayer; 3] = [
    HiddenLayer { bias: "enter.bias", incoming: &["enter.weight"], outgoing: &["deepen.weight"] },
    HiddenLayer { bias: "deepen.bias", incoming: &["deepen.weight"], outgoing: &["pool.weight", "compare.weight"] },
    HiddenLayer {
        bias: "pool.bias",
        incoming: &["pool.weight", "compare.weight"],
        outgoing: &["score.weight", "value.weight"],
    },
];

/// Gives each dead unit random incoming weights and zero outgoing weights, so the network plays on as it did. `mean`
/// and `square` are the optimiser's two moments, which are reset for those weights too.
pub(crate) fn reset(network: &mut Network, [mean, square]: &mut [Vec<f32>; 2], rng: &mut Rng) {
    let Network { inputs, width, ref mut weights } = *network;
    let place = |name| place_of(name, inputs, width);
    let usual = |square: &[f32], name| square[place(name)].iter().sum::<f32>() / place(name).len() as f32;
    // One layer's outgoing weights are the next layer's incoming weights. Going from the last layer to the first means
    // that the random weights of a later layer never overwrite the zeros of an earlier one.
    for HiddenLayer { bias, incoming, outgoing } in LAYERS.iter().rev() {
        let least = DEAD * usual(square, bias);
        let dead: Vec<usize> = (0..width).filter(|unit| square[place(bias).start + unit] < least).collect();
        let mut set = |name, cells: &dyn Fn(usize) -> Vec<usize>, size: f64| {
            // A dead weight's second moment is near 0, which would make its first updates huge. It gets the average.
            let moment = usual(square, name);
            for cell in dead.iter().flat_map(|&unit| cells(unit)).map(|cell| place(name).start + cell) {
                weights[cell] = (size * normal(rng)) as f32;
                mean[cell] = 0.0;
                square[cell] = moment;
            }
        };
        set(bias, &|unit| vec![unit], 0.0);
        for name in *incoming {
            let columns = place(name).len() / width;
            set(name, &|unit| (unit * columns..).take(columns).collect(), (2.0 / columns as f64).sqrt());
        }
        for name in *outgoing {
            set(name, &|unit| (unit..place(name).len()).step_by(width).collect(), 0.0);
        }
    }
}

/// The range that a named tensor takes up in the flat list of weights.
fn place_of(tensor: &str, inputs: usize, width: usize) -> Range<usize> {
    let mut place = 0..0;
    for (name, shape) in Network::shapes(inputs, width) {
        place = place.end..place.end + shape.iter().product::<usize>();
        if name == tensor {
            break;
        }
    }
    place
}

#[cfg(test)]
mod tests {
    use salad::agents::internal::FeatureBatch;
    use tch::Tensor;

    use super::*;
    use crate::network::{Parts, Pass};

    const INPUTS: usize = 5;
    const WIDTH: usize = 8;

    /// Runs the network on random inputs. Returns its outputs, and the square of each weight's gradient.
    fn run(network: &Network) -> (Vec<f32>, Vec<f32>) {
        let mut rng = Rng::new(2);
        let features = (0..200 * INPUTS).map(|_| normal(&mut rng) as f32).collect();
        let ends = (2..=200).step_by(2).collect();
        let inputs = FeatureBatch { shared: Vec::new(), features, actions: vec![None; 200], ends };
        let weights = Tensor::from_slice(&network.weights).set_requires_grad(true);
        let Pass { scores, values, .. } = Pass::new(&Parts::of(&weights, network), &inputs);
        let outputs = Tensor::cat(&[scores, values], 0);
        outputs.sum(tch::Kind::Float).backward();
        (outputs.detach().try_into().unwrap(), weights.grad().square().try_into().unwrap())
    }

    #[test]
    fn a_dead_unit_learns_again_and_the_network_plays_as_before() {
        for HiddenLayer { bias, outgoing, .. } in LAYERS {
            let mut rng = Rng::new(1);
            let size = place_of("value.bias", INPUTS, WIDTH).end;
            let weights = (0..size).map(|_| 0.3 * normal(&mut rng) as f32).collect();
            let mut network = Network { inputs: INPUTS, width: WIDTH, weights };
            let own = place_of(bias, INPUTS, WIDTH).start + 3;
            network.weights[own] = -100.0;
            let learns = |squares: &[f32]| {
                squares[place_of(outgoing[0], INPUTS, WIDTH)].iter().skip(3).step_by(WIDTH).any(|&square| square > 0.0)
            };
            let (before, squares) = run(&network);
            assert!(!learns(&squares), "{bias}");

            let mut moments = [vec![1.0; size], vec![1.0; size]];
            moments[1][own] = 0.0;
            reset(&mut network, &mut moments, &mut rng);
            let (after, squares) = run(&network);
            assert!(learns(&squares), "{bias}");
            assert_eq!(before, after, "{bias}");
            assert!(moments[1][own] > 0.5, "{bias}");
        }
    }
}
