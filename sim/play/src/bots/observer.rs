//! The arrays of numbers, such as an observation, that an outside bot can have added to each JSON request.

use salad_agents::internal::{Tensor, TensorWriter};
use salad_base::{Error, Result, require};
use salad_engine::{Move, View};
use serde_json::json;

use crate::games::SimGame;
use crate::spec::Spec;

/// Takes the option `observe`, which names the array that a bot asks for.
pub(super) fn take_array(spec: &mut Spec<'_>) -> Result<Option<Tensor>> {
    spec.take("observe", |name| {
        let tensor: Tensor = name.parse().map_err(Error::bad_input)?;
        require!(tensor.is_visible(), "{name} holds what a seat may not see");
        Ok(tensor)
    })
}

pub(super) struct Observer<G: SimGame> {
    name: &'static str,
    writer: TensorWriter<G>,
}

impl<G: SimGame> Observer<G> {
    pub(super) fn new(game: &G, tensor: Tensor) -> Self {
        Self { name: tensor.name(), writer: TensorWriter::new(game, tensor) }
    }

    /// The extra fields of a request as JSON text, each after a comma. `legal` must be in the order of the request's
    /// own list of legal moves.
    pub(super) fn fields(&mut self, view: View<'_, G>, legal: impl Iterator<Item = Move>) -> String {
        let mut numbers = vec![0.0; self.writer.size()];
        self.writer.write_visible(view, &mut numbers);
        // Through a `Value`, the numbers would be written as doubles, with twice the digits.
        let array = match self.writer.shape() {
            [_, width] => serde_json::to_string(&numbers.chunks(*width).collect::<Vec<_>>()),
            _ => serde_json::to_string(&numbers),
        };
        let actions: Vec<usize> = legal.map(|step| G::action(view, step)).collect();
        let all = 0..G::actions_in(view.game().full_encoding());
        let mask: Vec<u8> = all.map(|action| u8::from(actions.contains(&action))).collect();
        format!(
            r#","{}":{},"action_mask":{},"actions":{}"#,
            self.name,
            array.unwrap_or_default(),
            json!(mask),
            json!(actions)
        )
    }
}
