//! The arrays that an outside bot can ask for in its requests.

use salad_agents::internal::{Tensor, TensorWriter};
use salad_engine::{Move, View};
use serde_json::json;

use crate::base::{Error, Result, require};
use crate::games::SimGame;
use crate::spec::Spec;

/// What a bot's options ask for.
#[derive(Clone, Copy)]
pub(crate) struct Observed {
    tensor: Tensor,
    pub(crate) encoding: u32,
}

impl Observed {
    /// Takes the options `observe` and `encoding`, either of which asks for arrays.
    pub(crate) fn take(spec: &mut Spec<'_>) -> Result<Option<Self>> {
        let tensor = spec.take("observe", |name| {
            let tensor: Tensor = name.parse().map_err(Error::bad_input)?;
            require!(tensor.is_visible(), "{name} holds what a seat may not see");
            Ok(tensor)
        })?;
        let encoding = spec.number("encoding", 1..=2)?;
        let asked = tensor.is_some() || encoding.is_some();
        Ok(asked.then(|| Self { tensor: tensor.unwrap_or(Tensor::Observation), encoding: encoding.unwrap_or(2) }))
    }
}

pub(super) struct Observer<G: SimGame> {
    name: &'static str,
    writer: TensorWriter<G>,
}

impl<G: SimGame> Observer<G> {
    pub(super) fn new(game: &G, Observed { tensor, encoding }: Observed) -> Self {
        Self { name: tensor.name(), writer: TensorWriter::new(game, tensor, encoding) }
    }

    /// The further fields of a request, each after a comma. `legal` is in the order of the request's own.
    pub(super) fn fields(&mut self, view: View<'_, G>, legal: impl Iterator<Item = Move>) -> String {
        let mut numbers = vec![0.0; self.writer.size()];
        self.writer.write_visible(view, &mut numbers);
        // Through a `Value` they would be written as doubles, with twice the digits.
        let array = match self.writer.shape() {
            [_, width] => serde_json::to_string(&numbers.chunks(*width).collect::<Vec<_>>()),
            _ => serde_json::to_string(&numbers),
        };
        let actions: Vec<usize> = legal.map(|step| G::action(view, step)).collect();
        let mask: Vec<u8> = (0..self.writer.actions()).map(|action| actions.contains(&action).into()).collect();
        format!(
            r#","{}":{},"action_mask":{},"actions":{}"#,
            self.name,
            array.unwrap_or_default(),
            json!(mask),
            json!(actions)
        )
    }
}
