//! What `salad strategy` watches for in an agent's moves.

use std::borrow::Cow;
use std::collections::BTreeMap;

use salad_engine::{Game, Move, Moves};
use salad_stats::outcome::WHOLE_WIN;

use super::choices::Choices;
use super::narration::mover;

/// The topic that counts the decisions of each kind.
pub const CHOICE: &str = "choice";

pub trait Habits: Choices {
    /// Notes what the seat to move does, and what it could have done.
    fn habits(&self, state: &Self::State, notes: &mut Notes);
}

/// One question about an agent's play.
pub struct Topic {
    /// In files.
    pub name: &'static str,
    pub title: &'static str,
    /// What stands between "it" and an item.
    pub verb: &'static str,
    /// Whether its items are so many that only the commonest are shown.
    pub is_ranked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Its place among the topics of the game's facts, or none for [`CHOICE`].
    pub topic: Option<usize>,
    pub hand: Option<usize>,
    pub item: Cow<'static, str>,
}

/// The habits of one deal.
#[derive(Default)]
pub struct Notes {
    /// For each, the occasions. Then in shares of [`WHOLE_WIN`], how often it was done, and would be by chance.
    pub counts: BTreeMap<Key, (u64, [i64; 2])>,
    /// The move that is being made, among these.
    pub step: Move,
    legal: Moves,
    /// What the next notes are about.
    topic: Option<usize>,
    hand: Option<usize>,
}

impl Notes {
    pub fn take<G: Habits>(&mut self, game: &G, state: &G::State, step: Move) {
        self.step = step;
        self.legal = <G as Game>::legal(game, state);
        self.topic = None;
        self.hand = None;
        if self.legal.len() > 1 {
            self.note(G::CHOICES[G::choice(mover(game, state))].name, true, 1.0);
        }
        game.habits(state, self);
    }

    pub fn about(&mut self, topic: usize, hand: Option<usize>) {
        self.topic = Some(topic);
        self.hand = hand;
    }

    pub fn note(&mut self, item: impl Into<Cow<'static, str>>, done: bool, by_chance: f64) {
        let key = Key { topic: self.topic, hand: self.hand, item: item.into() };
        let (occasions, sums) = self.counts.entry(key).or_default();
        *occasions += 1;
        sums[0] += i64::from(done) * WHOLE_WIN;
        sums[1] += (by_chance * WHOLE_WIN as f64).round() as i64;
    }

    /// Notes whether the move is of some sort, if a legal move is and another is not.
    pub(crate) fn sort(&mut self, item: impl Into<Cow<'static, str>>, is_such: impl Fn(Move) -> bool) {
        let such = self.legal.iter().filter(|&step| is_such(step)).count();
        if 0 < such && such < self.legal.len() {
            self.note(item, is_such(self.step), such as f64 / self.legal.len() as f64);
        }
    }

    /// The same for the moves that have the most of something.
    pub fn most(&mut self, item: &'static str, amount: impl Fn(Move) -> f32) {
        let most = self.legal.iter().map(&amount).fold(f32::MIN, f32::max);
        self.sort(item, |step| amount(step) == most);
    }

    /// The same for each legal move, by its name.
    pub fn each(&mut self, name: impl Fn(Move) -> Option<String>) {
        for own in self.legal.iter() {
            name(own).into_iter().for_each(|name| self.sort(name, |step| step == own));
        }
    }
}
