//! Lets one agent, or one writer of features, serve games under many different rules.
//!
//! An agent is built for one game's rules. An environment whose rules change with every episode therefore needs a copy
//! of the agent for each rule set that is in play.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use salad_engine::tricks::Memo;
use salad_engine::{Game, Move};

use crate::learned::Featurize;
use crate::{Agent, AgentError, Episodes, Sight, Turn};

/// Makes one thread's copy of an agent.
pub type Builder<G> = Arc<dyn Fn(&G) -> Box<dyn Agent<G>> + Send + Sync>;

/// A value for each rule set that has been met and still exists. The key is the address of the game's
/// [identity](Featurize::identity), and the weak pointer keeps that address from being reused.
pub(crate) struct PerRules<T>(BTreeMap<usize, (Weak<Memo>, T)>);

impl<T> PerRules<T> {
    pub(crate) fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// The value for this game's rules, which `build` makes if there is none yet.
    pub(crate) fn get<G: Featurize>(&mut self, game: &G, build: impl FnOnce() -> T) -> &mut T {
        let identity = game.identity();
        let key = identity.map_or(0, |identity| Arc::as_ptr(identity).addr());
        if !self.0.contains_key(&key) {
            self.0.retain(|_, (identity, _)| identity.strong_count() > 0);
        }
        &mut self.0.entry(key).or_insert_with(|| (identity.map(Arc::downgrade).unwrap_or_default(), build())).1
    }
}

/// An agent that plays under whichever rules each turn has, through a copy of another agent for each rule set.
pub struct AnyRules<G: Game> {
    build: Builder<G>,
    copies: PerRules<Box<dyn Agent<G>>>,
    sight: Sight,
    decides_in_step: bool,
}

impl<G: Featurize> AnyRules<G> {
    /// `game` is any game that the agent can play.
    pub fn new(game: &G, build: Builder<G>) -> Self {
        let agent = build(game);
        Self { sight: agent.sight(), decides_in_step: agent.decides_in_step(), build, copies: PerRules::new() }
    }

    fn copy_for(&mut self, game: &G) -> &mut dyn Agent<G> {
        self.copies.get(game, || (self.build)(game)).as_mut()
    }
}

impl<G: Featurize> Agent<G> for AnyRules<G> {
    fn decide(&mut self, turns: &[Turn<'_, G>], moves: &mut [Move]) -> Result<(), AgentError> {
        for (index, (turn, step)) in turns.chunks(1).zip(moves.chunks_mut(1)).enumerate() {
            self.copy_for(turn[0].view().game()).decide(turn, step).map_err(|error| error.among(&[index]))?;
        }
        Ok(())
    }

    fn sight(&self) -> Sight {
        self.sight
    }

    fn play_episodes(&mut self, episodes: Episodes<'_, '_, G>) {
        self.copy_for(episodes.game).play_episodes(episodes);
    }

    fn decides_in_step(&self) -> bool {
        self.decides_in_step
    }
}
