//! An agent from a function that decides one turn at a time.

use std::error::Error;

use salad_engine::{Game, Move};

use crate::{Agent, AgentError, Sight, Turn};

/// Makes an [`Agent`] of a function from one [`Turn`] to a move. The function is not called when only one move is
/// legal.
///
/// ```
/// use salad_agents::{PerTurn, Table, Turn, play};
/// use salad_engine::{Deal, Game, tricks::{Rules, Tricks}};
///
/// let lowest = PerTurn::new(|turn: Turn<'_, Tricks>| Ok(turn.legal().iter().next().ok_or("no move")?));
/// let game = Tricks::new(&Rules::default(), 4)?;
/// let mut tables = [Table::new(game.start(Deal::new(7, 0), &[]), &[])];
/// play(&game, &mut tables, &mut [lowest])?;
/// assert_eq!(game.turn(&tables[0].state), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct PerTurn<F> {
    choose: F,
    sight: Sight,
}

impl<F> PerTurn<F> {
    /// An agent that sees its seat's view. An error from `choose` ends the run, and is the source of the run's error.
    pub fn new<G: Game>(choose: F) -> Self
    where
        F: FnMut(Turn<'_, G>) -> Result<Move, Box<dyn Error + Send + Sync>> + Send,
    {
        Self { choose, sight: Sight::View }
    }

    /// Shows the agent more than its seat's view. Results mark such an agent.
    pub fn with_sight(self, sight: Sight) -> Self {
        Self { sight, ..self }
    }
}

impl<G: Game, F> Agent<G> for PerTurn<F>
where
    F: FnMut(Turn<'_, G>) -> Result<Move, Box<dyn Error + Send + Sync>> + Send,
{
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (index, (&turn, step)) in turns.iter().zip(moves).enumerate() {
            *step = match turn.legal().forced() {
                Some(forced) => forced,
                None => (self.choose)(turn).map_err(|source| AgentError::caused_by(index, source))?,
            };
        }
        Ok(())
    }

    fn sight(&self) -> Sight {
        self.sight
    }
}
