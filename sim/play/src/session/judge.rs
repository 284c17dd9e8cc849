//! The judge: the search whose opinion of moves is given in hints and reviews.
//!
//! The search plays each move out in many *worlds*. A world is a guess at the hidden cards that fits all that the seat
//! to move has seen.

use std::fmt;
use std::sync::Arc;

use salad_agents::internal::check_interrupt;
use salad_agents::{Agent, Goal, Heuristic, Learned, Model, Search};
use salad_base::{Error, Result, Subject};

use crate::games::SimGame;

/// Who plays on in the sampled worlds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum JudgePolicy {
    /// The rules of thumb
    Heuristic,
    /// An embedded network
    Learned,
}

#[derive(Clone)]
pub struct Judge {
    /// The large model, whose move the search starts from, and the small one, which plays the worlds out. With no
    /// models, the heuristic does both.
    models: Option<[Arc<Model>; 2]>,
    /// The worlds that are searched for a single decision. The usual number takes about a second.
    worlds: u32,
    /// The worlds that are searched for each decision, when a whole game is judged.
    worlds_in_game: u32,
    is_usual: bool,
}

impl Judge {
    /// The strongest judge that fits the game's rules, unless the user has chosen a `policy` or a number of `worlds`.
    pub fn new<G: SimGame>(game: &G, policy: Option<JudgePolicy>, worlds: Option<u32>) -> Result<Self> {
        let judge = match policy {
            Some(JudgePolicy::Learned) => Self::learned(game)?,
            None if G::FACTS.prefers_learned => Self::learned(game).unwrap_or(Self::HEURISTIC),
            _ => Self::HEURISTIC,
        };
        let is_usual = policy.is_none() && worlds.is_none();
        Ok(Self { is_usual, ..worlds.map(|worlds| judge.with_worlds(worlds)).unwrap_or(judge) })
    }

    /// Whether the user has chosen nothing about this judge.
    pub fn is_usual(&self) -> bool {
        self.is_usual
    }

    /// The name of the agent that plays the simulated endings.
    pub(super) fn policy(&self) -> &'static str {
        if self.models.is_some() { "learned" } else { "heuristic" }
    }

    const HEURISTIC: Self = Self { models: None, worlds: 32_768, worlds_in_game: 1024, is_usual: true };

    fn learned<G: SimGame>(game: &G) -> Result<Self> {
        let refuse = |cause| Error::invalid(cause).about(Subject::Model).within("--policy learned");
        let models = [Model::large::<G>().map_err(refuse)?, Model::small::<G>().map_err(refuse)?];
        let fits = models.iter().try_for_each(|model| model.check(game));
        fits.map_err(|cause| refuse(cause).and(". Use --policy heuristic, which follows any rules"))?;
        Ok(Self { models: Some(models.map(Arc::new)), worlds: 1024, worlds_in_game: 128, is_usual: true })
    }

    /// The same judge with fewer worlds, so that it can judge every decision of a game.
    pub fn of_game(&self) -> Self {
        self.with_worlds(self.worlds_in_game)
    }

    pub(super) fn with_worlds(&self, worlds: u32) -> Self {
        Self { worlds, worlds_in_game: worlds, ..self.clone() }
    }

    /// Runs a `search` with few worlds, with more, and then with all of this judge's. If it is interrupted on the way,
    /// the last answer stands. Returns the answer, and the judge that gave it.
    pub fn best_in_time<T>(&self, mut search: impl FnMut(&Self) -> Result<T>) -> Result<(T, Self)> {
        let mut with = |share: u32| {
            let judge = self.with_worlds(self.worlds().div_ceil(share));
            search(&judge).map(|answer| (answer, judge))
        };
        let mut best = with(64)?;
        for share in [8, 1] {
            match with(share) {
                Err(_) if check_interrupt().is_err() => break,
                answer => best = answer?,
            }
        }
        Ok(best)
    }

    pub fn worlds(&self) -> u32 {
        self.worlds
    }

    /// How many worlds are played out with their moves recorded, to find the reason for a value.
    pub(super) fn worlds_to_watch(&self) -> u32 {
        self.worlds().min(if self.models.is_some() { 384 } else { 2048 })
    }

    /// The agent that plays the worlds out.
    pub fn player<G: SimGame>(&self, game: &G) -> Box<dyn Agent<G>> {
        match &self.models {
            Some([_, small]) => Box::new(Learned::unchecked(game, small.clone())),
            None => Box::new(Heuristic::new(game)),
        }
    }

    pub(super) fn search<G: SimGame>(&self, game: &G) -> Search<G> {
        let goal = if G::LOWEST_WINS { Goal::Points } else { Goal::Win };
        let search = Search::flat(game, self.worlds()).goal(game, goal);
        self.models.iter().fold(search, |search, [large, small]| search.with_models(game, large.clone(), small.clone()))
    }
}

/// Writes the judge as a user would name the same agent.
impl fmt::Display for Judge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.models.is_some() { "mc:policy=learned" } else { "mc" })
    }
}
