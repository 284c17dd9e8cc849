//! What `salad strategy` watches for in an agent's moves.
//!
//! A habit is how often the agent makes some sort of move, such as leading a low card, when it has the choice. Each is
//! counted beside how often random moves would have been of that sort.

use std::borrow::Cow;
use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use salad_engine::{Game, Move, Moves};
use salad_stats::outcome::WHOLE_WIN;

use super::choices::Choices;
use super::narration::mover;

/// The name of the extra topic that counts how many decisions of each kind the agent took.
pub const CHOICE: &str = "choice";

/// The item of [`CHOICE`] whose rate is the share of all moves that were the only legal one.
pub const FORCED: &str = "forced";

pub trait Habits: Choices {
    /// Notes what the seat to move does, and what it could have done.
    fn habits(&self, state: &Self::State, notes: &mut Notes);
}

/// One question about an agent's play, such as what it leads. Its items are the possible answers.
pub struct Topic {
    /// The topic's name in `summary.json` and `figures.csv`.
    pub name: &'static str,
    pub title: &'static str,
    /// The verb of a sentence about an item: "leads" in "It leads its shortest suit".
    pub verb: &'static str,
    /// Whether its items are so many that only the commonest are shown.
    pub is_ranked: bool,
}

/// Names one habit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HabitKey {
    /// The topic's index in the game's `Facts::topics`, or `None` for [`CHOICE`].
    pub topic: Option<usize>,
    pub hand: Option<usize>,
    pub item: Cow<'static, str>,
}

/// How many times the agent had the choice, and then how many times it made such a move and how many times random moves
/// would have. The last two are multiplied by [`WHOLE_WIN`], so that fractions sum as integers.
type HabitCounts = (u64, [i64; 2]);

type CountedItem = (Cow<'static, str>, HabitCounts);

/// The habits of one deal.
#[derive(Default)]
pub struct Notes {
    /// The items of each topic and hand. They are few, so a list finds one sooner than a map that compares their names.
    counts: BTreeMap<[Option<usize>; 2], Vec<CountedItem>>,
    /// The move that is being made. It is one of the `legal` moves.
    pub step: Move,
    legal: Moves,
    /// What the next notes are about.
    topic: Option<usize>,
    hand: Option<usize>,
}

impl Notes {
    /// Notes every habit that the move `step` shows in this state.
    pub fn take<G: Habits>(&mut self, game: &G, state: &G::State, step: Move) {
        self.step = step;
        self.legal = <G as Game>::legal(game, state);
        self.topic = None;
        self.hand = None;
        self.note(FORCED, self.legal.len() == 1, 0.0);
        if self.legal.len() > 1 {
            self.note(G::CHOICES[G::choice(mover(game, state))].name, true, 1.0);
        }
        game.habits(state, self);
    }

    /// Each habit that has been noted, with its counts.
    pub fn into_counts(self) -> impl Iterator<Item = (HabitKey, HabitCounts)> {
        self.counts.into_iter().flat_map(|([topic, hand], items)| {
            items.into_iter().map(move |(item, counts)| (HabitKey { topic, hand, item }, counts))
        })
    }

    /// Sets the topic and the hand of the notes that follow.
    pub fn about(&mut self, topic: usize, hand: Option<usize>) {
        self.topic = Some(topic);
        self.hand = hand;
    }

    /// Counts one occasion for `item`: whether the agent did it, and the chance that a random move would have.
    pub fn note(&mut self, item: impl Into<Cow<'static, str>>, done: bool, by_chance: f64) {
        let item = item.into();
        let items = self.counts.entry([self.topic, self.hand]).or_default();
        let place = items.iter().position(|(known, _)| *known == item).unwrap_or_else(|| {
            items.push((item, HabitCounts::default()));
            items.len() - 1
        });
        let (occasions, sums) = &mut items[place].1;
        *occasions += 1;
        sums[0] += i64::from(done) * WHOLE_WIN;
        sums[1] += (by_chance * WHOLE_WIN as f64).round() as i64;
    }

    /// Notes whether the move is of some sort. It counts only if some legal moves are of that sort and some are not.
    pub(crate) fn sort(&mut self, item: impl Into<Cow<'static, str>>, is_such: impl Fn(Move) -> bool) {
        self.among(item, self.legal.iter().filter(|&step| is_such(step)).collect());
    }

    /// Does what [`sort`](Self::sort) does, given the legal moves that are of the sort.
    fn among(&mut self, item: impl Into<Cow<'static, str>>, such: Moves) {
        if !such.is_empty() && such != self.legal {
            self.note(item, such.contains(self.step), such.len() as f64 / self.legal.len() as f64);
        }
    }

    /// Notes whether the move has the greatest `amount` of all the legal moves, such as the highest rank.
    pub fn most(&mut self, item: &'static str, amount: impl Fn(Move) -> f32) {
        let amounts: ArrayVec<_, 128> = self.legal.iter().map(|step| (step, amount(step))).collect();
        let most = amounts.iter().fold(f32::MIN, |most, &(_, amount)| most.max(amount));
        self.among(item, amounts.iter().filter(|&&(_, amount)| amount == most).map(|&(step, _)| step).collect());
    }

    /// Notes, for each legal move that has a `name`, whether it was the one made.
    pub fn each(&mut self, name: impl Fn(Move) -> Option<String>) {
        for own in self.legal.iter() {
            name(own).into_iter().for_each(|name| self.among(name, [own].into_iter().collect()));
        }
    }
}
