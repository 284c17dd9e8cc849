//! The rule sets of a batch in which every episode has new rules.
//!
//! The rule sets are numbered, and a game moves on to the next number with each episode. An opponent may need
//! milliseconds to study a rule set, which is as long as hundreds of episodes take. So the games of a batch start at
//! consecutive numbers and follow each other, and a rule set is kept until the last of them has played it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use salad_base::{Result, require};
use salad_engine::{Encoded, Rng};

use crate::games::SimGame;

/// Training draws rules only from the sampler's seeds that are at least this large. The lower seeds are kept for judging
/// agents under rules that they never met.
pub const LEAST_TRAINING_SEED: u64 = 1 << 32;

/// The games of a batch start at this many different rule sets. In a larger batch, several games start at each.
const STARTS: u64 = 256;

/// A rule set is kept while some game is at most this many episodes short of it.
const LOOK_AHEAD: u64 = 64;

/// The rule sets that no game needs are dropped whenever so many new ones have been drawn.
const TIDY_EVERY: usize = 16;

/// Draws rule sets by number, and keeps those that are in use.
pub struct RandomRules<G> {
    /// The number of seats that every rule set must have, if the user chose one.
    players: Option<usize>,
    /// Only a [`SimGame`] can be drawn, but a batch can be of any game. So the function is stored here.
    sampled: fn(u64) -> Option<G>,
    /// The lock is taken once for each episode.
    drawn: Mutex<BTreeMap<u64, Arc<G>>>,
    /// How many rule sets were left by the last tidying.
    kept: usize,
}

impl<G: SimGame> RandomRules<G> {
    /// Rule sets for so many `players`, or for any number.
    pub fn new(players: Option<usize>) -> Result<Self> {
        let sizes = Self::table_sizes();
        require!(!sizes.is_empty(), "{} has no random rules", G::NAME);
        if let Some(players) = players {
            require!(sizes.contains(&players), "random rules are for one of {sizes:?} players, not for {players}");
        }
        Ok(Self { players, sampled: G::sampled, drawn: Mutex::default(), kept: 0 })
    }

    /// The sizes of table that the sampler draws. A hundred draws reach every size.
    pub fn table_sizes() -> BTreeSet<usize> {
        (LEAST_TRAINING_SEED..).take(100).filter_map(G::sampled).map(|game| game.players()).collect()
    }
}

impl<G: Encoded> RandomRules<G> {
    /// The number of the rule set that game number `game` of a batch plays in this deal of its seed. A batch's games
    /// usually have consecutive seeds.
    pub(super) fn number(game: usize, seed: u64, deal: u64) -> u64 {
        seed.wrapping_sub(game as u64 / STARTS * STARTS).wrapping_add(deal)
    }

    /// The rule set with this number, in the newest encoding.
    pub fn get(&self, number: u64) -> Arc<G> {
        let draw = || {
            let mut rng = Rng::new(number);
            let mut games = std::iter::repeat_with(|| (self.sampled)(rng.next_u64() | LEAST_TRAINING_SEED)).flatten();
            let fits = |game: &G| self.players.is_none_or(|players| players == game.players());
            let mut game = games.find(fits).expect("the draws never end");
            game.set_encoding(G::NEWEST_ENCODING);
            Arc::new(game)
        };
        self.drawn.lock().unwrap_or_else(PoisonError::into_inner).entry(number).or_insert_with(draw).clone()
    }

    /// Now and then drops the rule sets that no game is about to play. `playing` has the number of each game's rule set.
    pub(super) fn tidy(&mut self, playing: impl Iterator<Item = u64>) {
        let drawn = self.drawn.get_mut().unwrap_or_else(PoisonError::into_inner);
        if drawn.len() >= self.kept + TIDY_EVERY {
            let playing: BTreeSet<u64> = playing.collect();
            drawn.retain(|&number, _| playing.range(number.saturating_sub(LOOK_AHEAD)..=number).next().is_some());
            self.kept = drawn.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use salad_engine::internal::Tensors;
    use salad_engine::tricks::Tricks;

    use super::*;

    #[test]
    fn the_widest_game_has_room_for_every_rule_set() {
        let (rules, widest) = (RandomRules::<Tricks>::new(None).unwrap(), Tricks::widest());
        let outer = widest.bounds(3);
        for game in (0..400).map(|number| rules.get(number)) {
            assert!(game.most_legal() <= widest.most_legal());
            for ([low, high], [least, most]) in game.bounds(3).into_iter().zip(&outer) {
                assert!(*least <= low && high <= *most, "{low} to {high} is not within {least} to {most}");
            }
        }
    }

    #[test]
    fn only_the_rule_sets_that_games_will_play_are_kept() {
        let mut rules = RandomRules::<Tricks>::new(Some(5)).unwrap();
        let drawn: Vec<_> = (0..100).map(|number| Arc::downgrade(&rules.get(number))).collect();
        rules.tidy([10, 90].into_iter());
        let kept: Vec<u64> = (0..100).filter(|&number| drawn[number as usize].strong_count() > 0).collect();
        assert_eq!(kept, (10..=10 + LOOK_AHEAD).chain(90..100).collect::<Vec<_>>());
    }
}
