//! Each game's kinds of decision, and the options that make any agent take one kind at random or by a simple rule.
//!
//! For example, `heuristic:lead=low` always leads its lowest card, and otherwise plays as `heuristic` does.

use std::sync::Arc;

use arrayvec::ArrayVec;
use salad_agents::internal::Seating;
use salad_agents::{Agent, AgentError, BATCH, Sight, Turn};
use salad_base::{Error, Result};
use salad_engine::internal::unknown;
use salad_engine::{Game, Move, Rng, View};

use crate::spec::{Builder, OptionHelp, Spec};

/// Every kind of decision takes these two values besides its rules. `chosen` leaves the decision to the agent.
const CHOSEN: &str = "chosen";
pub const RANDOM: &str = "random";

pub trait Choices: Game {
    const CHOICES: &'static [Choice<Self>];

    /// The index in [`Self::CHOICES`] of the decision that the seat must take now.
    fn choice(view: View<'_, Self>) -> usize;
}

/// A kind of decision.
pub struct Choice<G: Game> {
    /// The name of the agent's option, such as `lead`.
    pub name: &'static str,
    /// The decision in words, such as "what to lead".
    pub title: &'static str,
    pub rules: &'static [SimpleRule<G>],
}

pub struct SimpleRule<G: Game> {
    pub name: &'static str,
    /// The rule in words, as advice to a player: "your lowest card".
    pub words: &'static str,
    /// The first legal move with the highest merit is made.
    pub(crate) merit: Merit<G>,
}

type Merit<G> = fn(View<'_, G>, Move) -> f32;

/// How one kind of decision is taken.
#[derive(Clone)]
enum Way<G: Game> {
    Chosen,
    Random,
    Rule(Merit<G>),
}

/// The help for the options that [`simplified`] reads.
pub fn options<G: Choices>() -> Vec<OptionHelp> {
    let kinds = G::CHOICES.iter().map(|choice| {
        let rules: Vec<&str> = choice.rules.iter().map(|rule| rule.name).collect();
        OptionHelp::new(choice.name, CHOSEN, format!("{}, {}: {RANDOM}, {}", G::NAME, choice.title, rules.join(", ")))
    });
    [OptionHelp::new("mistakes", 0, "its chance of a random move")].into_iter().chain(kinds).collect()
}

/// Takes `mistakes` and the option for each kind of decision from `spec`, and wraps the agent so that it obeys them.
pub fn simplified<G: Choices>(spec: &mut Spec<'_>, build: Builder<G>) -> Result<Builder<G>> {
    let mistakes = spec.number("mistakes", 0.0..=1.0)?.unwrap_or(0.0);
    let ways =
        G::CHOICES.iter().map(|choice| Ok(spec.take(choice.name, |word| choice.way(word))?.unwrap_or(Way::Chosen)));
    let ways: Vec<Way<G>> = ways.collect::<Result<_>>()?;
    if mistakes == 0.0 && ways.iter().all(|way| matches!(way, Way::Chosen)) {
        return Ok(build);
    }
    Ok(Arc::new(move |game| Box::new(Simplified { agent: build(game), ways: ways.clone(), mistakes })))
}

impl<G: Game> Choice<G> {
    fn way(&self, word: &str) -> Result<Way<G>> {
        match (word, self.rules.iter().find(|rule| rule.name == word)) {
            (CHOSEN, _) => Ok(Way::Chosen),
            (RANDOM, _) => Ok(Way::Random),
            (_, Some(rule)) => Ok(Way::Rule(rule.merit)),
            (_, None) => {
                let words = [CHOSEN, RANDOM].into_iter().chain(self.rules.iter().map(|rule| rule.name));
                Err(Error::bad_input(unknown("rule", word, &words.collect::<Vec<_>>())))
            }
        }
    }
}

/// An agent with some of its decisions taken for it.
struct Simplified<G: Game> {
    agent: Box<dyn Agent<G>>,
    /// How each kind of decision is taken, in the order of [`Choices::CHOICES`].
    ways: Vec<Way<G>>,
    /// The chance that any move is made at random.
    mistakes: f64,
}

impl<G: Choices> Simplified<G> {
    /// The move that a mistake or a rule imposes, or `None` if the agent decides.
    fn imposed(&self, turn: &Turn<'_, G>) -> Option<Move> {
        // `turn.rng()` gives the same numbers at every call. A separate generator keeps the chance of a mistake
        // independent of the numbers that the agent will draw.
        let mut rng = Rng::new(turn.rng().next_u64());
        if rng.unit() < self.mistakes {
            return turn.legal().choose(&mut rng);
        }
        let view = turn.view();
        match self.ways[G::choice(view)] {
            Way::Chosen => None,
            Way::Random => turn.legal().choose(&mut turn.rng()),
            // The order is reversed because `min_by` keeps the first of equal moves, and `max_by` the last.
            Way::Rule(merit) => turn.legal().iter().min_by(|&a, &b| merit(view, b).total_cmp(&merit(view, a))),
        }
    }
}

impl<G: Choices> Agent<G> for Simplified<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for first in (0..turns.len()).step_by(BATCH) {
            let mut left = ArrayVec::<usize, BATCH>::new();
            for (place, turn) in turns.iter().enumerate().skip(first).take(BATCH) {
                match self.imposed(turn) {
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

    fn move_values(&mut self, turn: &Turn<'_, G>) -> Result<Option<Vec<(Move, f32)>>, AgentError> {
        if self.imposed(turn).is_some() { Ok(None) } else { self.agent.move_values(turn) }
    }

    fn sight(&self) -> Sight {
        self.agent.sight()
    }

    fn sit(&mut self, seating: Seating) {
        self.agent.sit(seating);
    }
}
