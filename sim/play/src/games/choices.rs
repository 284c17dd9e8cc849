//! Each game's kinds of decision, and the options that make any agent take one kind at random or by a simple rule.
//!
//! For example, `heuristic:lead=low` always leads its lowest card, and otherwise plays as `heuristic` does.

use std::sync::Arc;

use salad_agents::internal::{Departures, Merit, Simplified, Way};
use salad_base::{Error, Result};
use salad_engine::internal::unknown;
use salad_engine::{Game, View};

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
    pub(crate) way: Way<G>,
}

impl<G: Game> SimpleRule<G> {
    /// A rule that gives each legal move a `merit`, and makes the first of the moves with the highest.
    pub(crate) const fn new(name: &'static str, words: &'static str, merit: Merit<G>) -> Self {
        Self { name, words, way: Way::Merit(merit) }
    }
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
    let departures = Departures { mistakes, ways, kind: G::choice };
    Ok(Arc::new(move |game| Box::new(Simplified { agent: build(game), departures: departures.clone() })))
}

impl<G: Game> Choice<G> {
    fn way(&self, word: &str) -> Result<Way<G>> {
        match (word, self.rules.iter().find(|rule| rule.name == word)) {
            (CHOSEN, _) => Ok(Way::Chosen),
            (RANDOM, _) => Ok(Way::Random),
            (_, Some(rule)) => Ok(rule.way.clone()),
            (_, None) => {
                let words = [CHOSEN, RANDOM].into_iter().chain(self.rules.iter().map(|rule| rule.name));
                Err(Error::bad_input(unknown("rule", word, &words.collect::<Vec<_>>())))
            }
        }
    }
}
