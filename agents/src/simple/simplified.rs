//! An agent that makes mistakes, or that takes some kinds of decision at random or by a simple rule.
//!
//! For example, `heuristic:lead=low` always leads its lowest card, and otherwise plays as `heuristic` does.

use arrayvec::ArrayVec;
use salad_engine::{Game, Move, Rng, View};

use super::style::Style;
use crate::agent::Seating;
use crate::games::tricks::playouts::card_rules::CardRule;
use crate::{Agent, AgentError, BATCH, Sight, Turn};

/// A rule that gives each legal move a number. The first move with the highest number is made.
pub type Merit<G> = fn(View<'_, G>, Move) -> f32;

/// How one kind of decision is taken.
#[derive(Clone)]
pub enum Way<G: Game> {
    /// The agent decides.
    Chosen,
    /// The move is the one that the agent `random` would make.
    Random,
    /// The move with the highest merit is made.
    Merit(Merit<G>),
    /// A rule picks a card. Only `tricks` has such rules, and they can be played in vectors.
    Card(CardRule),
}

/// The ways in which an agent departs from its own choice of move.
#[derive(Clone)]
pub struct Departures<G: Game> {
    /// The chance that any move is made at random.
    pub mistakes: f64,
    /// How each kind of decision is taken. In `tricks` the kinds are in the order of `Decision`, and in the food games in
    /// the order of the game's phases.
    pub ways: Vec<Way<G>>,
    /// The index in `ways` of the decision that a seat must take now.
    pub kind: fn(View<'_, G>) -> usize,
}

/// The number from 0 to 1 that settles whether a decision is a mistake, and the generator that then picks the move.
///
/// Both come from a separate generator, which the decision's `stream` only seeds. That keeps the chance of a mistake
/// independent of the numbers that the agent will draw from the stream.
#[inline]
pub(crate) fn mistake_draws(mut stream: Rng) -> (f64, Rng) {
    let mut rng = Rng::new(stream.next_u64());
    (rng.unit(), rng)
}

impl<G: Game> Departures<G> {
    /// If the decision with this `stream` is a mistake, the generator that picks its move.
    #[inline]
    pub(crate) fn mistake(&self, stream: Rng) -> Option<Rng> {
        let (luck, rng) = (self.mistakes > 0.0).then(|| mistake_draws(stream))?;
        (luck < self.mistakes).then_some(rng)
    }

    /// Whether some kind of decision goes by a [`Merit`], which needs a view of the game.
    pub(crate) fn has_merits(&self) -> bool {
        self.ways.iter().any(|way| matches!(way, Way::Merit(_)))
    }

    /// The move that a mistake or a rule imposes, or `None` if the agent decides.
    pub(crate) fn imposed(&self, turn: &Turn<'_, G>) -> Option<Move> {
        if let Some(mut rng) = self.mistake(turn.rng()) {
            return turn.legal().choose(&mut rng);
        }
        let view = turn.view();
        match self.ways.get((self.kind)(view))? {
            Way::Chosen => None,
            Way::Random => turn.legal().choose(&mut turn.rng()),
            Way::Merit(merit) => {
                let merits = turn.legal().iter().map(|step| (step, merit(view, step)));
                // The order is reversed because `min_by` keeps the first of equal moves, and `max_by` the last.
                Some(merits.min_by(|(_, a), (_, b)| b.total_cmp(a))?.0)
            }
            Way::Card(rule) => Some(rule.choose(turn.of_tricks()?.view())),
        }
    }
}

/// An agent with some of its decisions taken for it.
pub struct Simplified<G: Game> {
    /// The agent that takes the other decisions.
    pub agent: Box<dyn Agent<G>>,
    /// Which decisions are taken for the agent, and how.
    pub departures: Departures<G>,
}

impl<G: Game> Agent<G> for Simplified<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for first in (0..turns.len()).step_by(BATCH) {
            let mut left = ArrayVec::<usize, BATCH>::new();
            for (place, turn) in turns.iter().enumerate().skip(first).take(BATCH) {
                match self.departures.imposed(turn) {
                    Some(step) => moves[place] = step,
                    None => left.push(place),
                }
            }
            if left.is_empty() {
                continue;
            }
            let own: ArrayVec<_, BATCH> = left.iter().map(|&place| turns[place]).collect();
            let mut chosen = [Move::default(); BATCH];
            let decided = self.agent.decide(&own, &mut chosen[..own.len()]);
            decided.map_err(|error| error.among(&left))?;
            left.iter().zip(chosen).for_each(|(&place, step)| moves[place] = step);
        }
        Ok(())
    }

    fn style(&mut self) -> Option<Style<'_, G>> {
        let own = self.agent.style().filter(|style| style.departures.is_none())?;
        Some(Style { departures: Some(&self.departures), ..own })
    }

    fn move_values(&mut self, turn: &Turn<'_, G>) -> Result<Option<Vec<(Move, f32)>>, AgentError> {
        if self.departures.imposed(turn).is_some() { Ok(None) } else { self.agent.move_values(turn) }
    }

    fn sight(&self) -> Sight {
        self.agent.sight()
    }

    fn wants_full_batches(&self) -> bool {
        self.agent.wants_full_batches()
    }

    fn sit(&mut self, seating: Seating) {
        self.agent.sit(seating);
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// The agent with departures that are drawn at random, for a game with up to four kinds of decision.
    pub(crate) fn departing<G: Game>(
        agent: Box<dyn Agent<G>>,
        rng: &mut Rng,
        kind: fn(View<'_, G>) -> usize,
        merit: Merit<G>,
    ) -> Box<dyn Agent<G>> {
        let ways = (0..4).map(|_| [Way::Chosen, Way::Chosen, Way::Random, Way::Merit(merit)][rng.below(4)].clone());
        let departures = Departures { ways: ways.collect(), mistakes: [0.0, 0.1, 0.3][rng.below(3)], kind };
        Box::new(Simplified { agent, departures })
    }
}
