//! The arrays of numbers, such as an observation, that an outside bot can have added to each JSON request.

use salad_agents::internal::{Tensor, TensorWriter};
use salad_base::{Error, Result, require};
use salad_engine::{Move, View};
use serde_json::json;

use crate::games::SimGame;
use crate::spec::Spec;

/// The array that a bot has asked for, and what writes that array.
pub(super) type Observer<G> = (Tensor, TensorWriter<G>);

/// Takes the option `observe`, which names the array that a bot asks for.
pub(super) fn take_array(spec: &mut Spec<'_>) -> Result<Option<Tensor>> {
    spec.take("observe", |name| {
        let tensor: Tensor = name.parse().map_err(Error::bad_input)?;
        require!(tensor.is_visible(), "{name} holds what a seat may not see");
        Ok(tensor)
    })
}

/// The extra fields of a request as JSON text, each after a comma. `legal` must be in the order of the request's own
/// list of legal moves.
pub(super) fn fields<G: SimGame>(observer: &mut Observer<G>, view: View<'_, G>, legal: &[Move]) -> String {
    let (tensor, writer) = observer;
    let mut numbers = vec![0.0; writer.size()];
    writer.write_visible(view, &mut numbers);
    // Through a `Value`, the numbers would be written as doubles, with twice the digits.
    let array = match writer.shape() {
        [_, width] => serde_json::to_string(&numbers.chunks(*width).collect::<Vec<_>>()),
        _ => serde_json::to_string(&numbers),
    };
    let actions: Vec<usize> = legal.iter().map(|&step| G::action(view, step)).collect();
    let all = 0..G::actions_in(view.game().full_encoding());
    let mask: Vec<u8> = all.map(|action| u8::from(actions.contains(&action))).collect();
    let (name, array) = (tensor.name(), array.unwrap_or_default());
    format!(r#","{name}":{array},"action_mask":{},"actions":{}"#, json!(mask), json!(actions))
}
