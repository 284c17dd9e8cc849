//! Asks an agent about one turn. Sessions, data sets and Python's `Agent` all ask through these functions.

use salad_agents::{Agent, Turn};
use salad_base::{Error, Result};
use salad_engine::Move;

use crate::games::SimGame;

/// The error for a question about the seat to move, once there is none.
pub fn game_over() -> Error {
    Error::bad_input("the game is over, so no seat is to move")
}

/// The agent's move. It is an error if the move is not legal.
pub fn decide<G: SimGame>(agent: &mut dyn Agent<G>, turn: &Turn<'_, G>) -> Result<Move> {
    let mut step = [Move::default()];
    agent.decide(&[*turn], &mut step).map_err(Error::failed)?;
    Some(step[0]).filter(|&step| turn.legal().contains(step)).ok_or_else(|| Error::failure("it made an illegal move"))
}

/// Each legal action in order, with the value that the agent gives it. An action is a move's number as a learner
/// sees it.
///
/// Some agents put no numbers on moves. For such an agent, the move that `chosen` returns gets 1, and the rest get 0.
pub fn action_values<G: SimGame>(
    agent: &mut dyn Agent<G>,
    turn: &Turn<'_, G>,
    chosen: impl FnOnce(&mut dyn Agent<G>) -> Result<Move>,
) -> Result<Vec<(usize, f32)>> {
    let values = match agent.move_values(turn).map_err(Error::failed)? {
        Some(values) => values,
        None => {
            let chosen = chosen(agent)?;
            turn.legal().iter().map(|step| (step, f32::from(step == chosen))).collect()
        }
    };
    let mut values: Vec<_> = values.into_iter().map(|(step, value)| (G::action(turn.view(), step), value)).collect();
    values.sort_by_key(|(action, _)| *action);
    Ok(values)
}
