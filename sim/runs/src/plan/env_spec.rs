//! A config's settings as games for a learner, whether the trainer or a Python environment.

use salad_agents::Origin;
use salad_base::{Result, require};
use salad_engine::Game;
use salad_engine::food::{Deck, Knowledge};
use salad_play::environment::Environment;
use salad_play::games::SimGame;
use salad_play::spec::Builder;

use super::cell::Cell;
use super::plan;
use crate::config::Config;

/// The rules, the knowledge of food and the opponent that a learner plays under.
pub struct EnvSpec<G: Game> {
    /// The game.
    pub game: G,
    /// What the seats know about food.
    pub knowledge: Knowledge,
    /// Who fills the other seats, unless the learner does.
    pub opponent: Option<Builder<G>>,
    /// The points that the opponent's total starts with.
    pub opponent_handicap: Option<i32>,
    /// What the user should know about the rules, the deck and the opponent.
    pub notices: Vec<String>,
}

impl<G: SimGame> EnvSpec<G> {
    /// An environment of `games` games. `game` is this spec's own game, or the same game with other foods.
    pub fn environment(&self, game: G, games: usize) -> Result<Environment<G>> {
        let environment = Environment::new(game, games)?.knowledge(self.knowledge);
        let Some(build) = &self.opponent else { return Ok(environment) };
        let environment = environment.against(|game| build(game));
        match self.opponent_handicap {
            Some(points) => environment.handicaps(0, points),
            None => Ok(environment),
        }
    }

    /// The spec of a cell, which is one setting of a run. Its first agent is the opponent, unless the learner is
    /// `alone`.
    pub fn of(cell: Cell<G>, alone: bool) -> Result<Self> {
        require!(
            cell.entrants[0].knowledge.is_none(),
            "a learner and its opponent have the same knowledge, so set it for the game and not the opponent"
        );
        let opponent = (!alone).then(|| cell.entrants[0].build.clone());
        let opponent_handicap = cell.entrants[0].handicap.filter(|_| !alone);
        Ok(Self { knowledge: cell.knowledge[0], opponent, opponent_handicap, game: cell.game, notices: Vec::new() })
    }

    /// The record of how a model was trained, for one that another program (`command`) has trained on only this game.
    pub fn origin(&self, command: &str) -> Origin {
        let mut origin = Origin::default();
        origin.game = G::NAME.to_owned();
        origin.encoding = self.game.least_encoding();
        origin.players = vec![self.game.players()];
        origin.rules = vec![serde_json::json!(self.game.rules())];
        origin.command = command.to_owned();
        origin
    }

    /// The same game with other foods.
    pub fn with_deck(&self, deck: &Deck) -> Result<G> {
        self.game.with_deck(deck)
    }
}

impl Config {
    /// The config's first setting as Python sees it, with observations in encoding 2, or in encoding 3 if the rules need
    /// that. If the config lists any agents, the first is the opponent.
    #[doc(hidden)]
    pub fn env_spec<G: SimGame>(&self) -> Result<EnvSpec<G>> {
        // A sample of a large deck must be the same each time that the environment is made.
        let (outline, mut cells) = plan::<G>(&self.clone().seed(self.run.seed.unwrap_or(0)))?;
        let spec = EnvSpec::of(cells.swap_remove(0), self.lineup.agents.is_empty())?;
        let encoding = spec.game.full_encoding();
        Ok(EnvSpec { game: spec.game.with_encoding(encoding)?, notices: outline.options.notices.setting, ..spec })
    }
}
