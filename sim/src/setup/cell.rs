//! One setting of a run: a game, and who plays it.

use std::fmt::Display;

use arrayvec::ArrayVec;
use itertools::Itertools;
use salad_agents::{Agent, Sight};
use salad_engine::food::{Deck, Knowledge};
use salad_engine::solo::NutrientRule;
use salad_engine::{Deal, MAX_PLAYERS};

use super::config::{Command, Figures};
use super::entrant::{Entrant, roster};
use super::grid::Variant;
use super::schedule::Schedule;
use super::shelf::Shelf;
use crate::Error;
use crate::error::Result;
use crate::figures::balance::Detail;
use crate::games::{Played, Setting};

pub(crate) struct Cell<G: Played> {
    /// The value that each varied key has here.
    pub(crate) set: Vec<(String, toml::Value)>,
    pub(crate) game: G,
    pub(crate) entrants: Vec<Entrant<G>>,
    /// The entrant at each place in the list of agents.
    pub(crate) listed: Vec<u8>,
    /// By entrant.
    pub(crate) knowledge: Vec<Knowledge>,
    pub(crate) sights: Vec<Sight>,
    pub(crate) schedule: Schedule,
    pub(crate) detail: Detail,
    pub(crate) deck: Option<Deck>,
    /// The names in the deck, sorted.
    pub(crate) foods: Vec<String>,
}

impl<G: Played> Cell<G> {
    pub(super) fn new(variant: &Variant, seed: u64, shelf: &mut Shelf<G>, notices: &mut Vec<String>) -> Result<Self> {
        let Variant { set, config } = variant;
        let (entrants, list) = roster::<G>(config, shelf)?;
        let rules = config.rules.of::<G>()?;
        let deck = G::HAS_FOOD.then(|| shelf.deck(config)).transpose()?;
        let players = config.players.unwrap_or(G::USUAL_PLAYERS);
        let nutrient = config.nutrients.first().copied().unwrap_or(NutrientRule::Choose);
        let setting = Setting { players, hands: &config.hands, deck: deck.as_ref(), nutrient };
        let game = G::set_up(&rules, &setting).map_err(|error| config.rules.blame(error))?;

        notices.extend(G::notices(&rules));
        for Entrant { label, model, knowledge, .. } in &entrants {
            if !G::HAS_FOOD && knowledge.is_some() {
                notices.push(format!("knowledge changes nothing in {}", G::NAME));
            }
            let Some(model) = model else { continue };
            model.check(&game).map_err(|error| Error::bad_input(error).within(format!("agent {label:?}")))?;
            if !model.origin().rules.iter().any(|trained| same_rules(trained, &game.rules_json())) {
                notices.push(format!("{label} was trained under other rules, and may play these less well"));
            }
        }
        let level = config.knowledge.first().copied().unwrap_or_default();
        Ok(Self {
            set: set.clone(),
            knowledge: entrants.iter().map(|entrant| entrant.knowledge.unwrap_or(level)).collect(),
            sights: entrants.iter().map(|entrant| (entrant.build)(&game).sight()).collect(),
            schedule: match config.command {
                Command::Compare => Schedule::mirrored(players),
                _ => Schedule::new(&list, players, seed)?,
            },
            detail: match (config.command, config.figures.unwrap_or_default()) {
                (Command::Tournament | Command::Sweep, Figures::All) => Detail::All,
                (Command::Tournament, Figures::Sampled) => Detail::Sampled,
                // A sweep's differences come from the counters, and its many cells would each need every card.
                (Command::Sweep, _) => Detail::Table,
                _ => Detail::Standings,
            },
            foods: deck.iter().flat_map(Deck::foods).map(|food| food.name.clone()).sorted().collect(),
            deck,
            listed: list,
            entrants,
            game,
        })
    }

    /// One thread's copy of each entrant.
    pub(crate) fn agents(&self) -> Vec<Box<dyn Agent<G>>> {
        self.entrants.iter().map(|entrant| (entrant.build)(&self.game)).collect()
    }

    /// The start of a game with these entrants in its seats.
    #[inline]
    pub(crate) fn start(&self, deal: Deal, seats: &[u8]) -> G::State {
        let knowledge = seats.iter().map(|&entrant| self.knowledge[usize::from(entrant)]);
        self.game.start(deal, &knowledge.collect::<ArrayVec<Knowledge, MAX_PLAYERS>>())
    }

    pub(crate) fn failure(&self, entrant: usize, game: u64, cause: impl Display) -> Error {
        Error::failure(format!("agent {:?} failed in {} game {game}: {cause}", self.entrants[entrant].label, G::NAME))
    }
}

/// A fixed nutrient is only the game after that choice.
fn same_rules(trained: &serde_json::Value, now: &serde_json::Value) -> bool {
    trained.as_object().into_iter().flatten().all(|(key, value)| key == "nutrient" || now[key] == *value)
}
