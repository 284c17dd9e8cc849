//! A config's settings as games for a learner, whether the trainer or a Python environment.

use salad_engine::food::{Deck, Knowledge};
use salad_engine::master::Master;
use salad_engine::solo::Solo;
use salad_engine::tricks::Tricks;
use salad_engine::{Encoded, Game};

use super::cell::Cell;
use super::config::Config;
use super::entrant::Builder;
use super::plan::plan;
use crate::environment::Environment;
use crate::error::{Result, require};
use crate::games::{Played, for_game};

/// One setting to learn in.
pub struct Lesson<G: Game> {
    /// The game.
    pub game: G,
    /// What the seats know about food.
    pub knowledge: Knowledge,
    /// Who fills the other seats, unless the learner does.
    pub opponent: Option<Builder<G>>,
    /// The same game with other foods.
    pub with_deck: fn(&G, &Deck) -> Result<G>,
}

impl<G: Encoded> Lesson<G> {
    /// So many of `game`, which is the lesson's own or the same with other foods.
    pub fn environment(&self, game: G, games: usize) -> Result<Environment<G>> {
        let environment = Environment::new(game, games)?.knowledge(self.knowledge);
        Ok(match &self.opponent {
            Some(build) => environment.against(|game| build(game)),
            None => environment,
        })
    }
}

/// The settings of a config, whichever game they are of. There is at least one.
#[allow(missing_docs)]
pub enum Lessons {
    Tricks(Vec<Lesson<Tricks>>),
    Master(Vec<Lesson<Master>>),
    Solo(Vec<Lesson<Solo>>),
}

impl Lessons {
    /// The cells' first agent is the opponent, unless the learner is `alone`.
    pub(crate) fn of<G: Played>(cells: Vec<Cell<G>>, alone: bool) -> Result<Self> {
        require!(
            cells.iter().all(|cell| cell.entrants[0].knowledge.is_none()),
            "a learner and its opponent have the same knowledge, so set it for the game and not the opponent"
        );
        let lessons = cells.into_iter().map(|cell| Lesson {
            knowledge: cell.knowledge[0],
            opponent: (!alone).then(|| cell.entrants[0].build.clone()),
            with_deck: G::with_deck,
            game: cell.game,
        });
        Ok(G::lessons(lessons.collect()))
    }
}

impl Config {
    /// Its settings, with its first agent as the opponent if it lists any.
    #[doc(hidden)]
    pub fn lessons(&self) -> Result<Lessons> {
        // A sample of a large deck must be the same each time that the environment is made.
        let config = self.clone().seed(self.seed.unwrap_or(0));
        for_game!(config, G => Lessons::of(plan::<G>(&config)?.1, config.agents.is_empty()))
    }
}
