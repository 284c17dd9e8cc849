//! `slough=random`: an agent of `tricks` that gives up its choice of cards to pass, to show what that is worth.

use std::sync::Arc;

use salad_agents::internal::Seating;
use salad_agents::{Agent, AgentError, Sight, Turn};
use salad_engine::Move;
use salad_engine::tricks::{Phase, Tricks};

use crate::base::{Result, require};
use crate::spec::{Builder, Spec};

struct RandomSlough(Box<dyn Agent<Tricks>>);

pub(crate) fn slough(spec: &mut Spec<'_>, build: Builder<Tricks>) -> Result<Builder<Tricks>> {
    let at_random = spec.take("slough", |word| {
        require!(["chosen", "random"].contains(&word), "{word:?} is neither chosen nor random");
        Ok(word == "random")
    })?;
    Ok(if at_random == Some(true) { Arc::new(move |game| Box::new(RandomSlough(build(game)))) } else { build })
}

impl Agent<Tricks> for RandomSlough {
    fn decide(&mut self, turns: &[Turn<'_, Tricks>], moves: &mut [Move]) -> Result<(), AgentError> {
        let sloughs = |turn: &Turn<'_, Tricks>| turn.view().phase() == Phase::Slough;
        if !turns.iter().all(sloughs) {
            self.0.decide(turns, moves)?;
        }
        for (turn, step) in turns.iter().zip(moves).filter(|(turn, _)| sloughs(turn)) {
            *step = turn.legal().choose(&mut turn.rng()).unwrap_or_default();
        }
        Ok(())
    }

    fn move_values(&mut self, turn: &Turn<'_, Tricks>) -> Result<Option<Vec<(Move, f32)>>, AgentError> {
        if turn.view().phase() == Phase::Slough { Ok(None) } else { self.0.move_values(turn) }
    }

    fn sight(&self) -> Sight {
        self.0.sight()
    }

    fn sit(&mut self, seating: Seating) {
        self.0.sit(seating);
    }
}
