//! How to define a balance figure, which is one number about a game, such as the share of games that end in a tie.
//!
//! As games finish, they add to a row of named integer counters, such as `ties` and `games`. A figure is any function
//! of that row. It may have several items, such as one for each seat. Its interval comes from the jackknife, which
//! computes the figure again with each group of deals left out in turn.
//!
//! Checkpoints store the counters' names, so a figure may be added anywhere in a list. If you change what a counter
//! counts, give it a new name.

pub mod catalogue;
pub mod layout;
pub mod lead;
pub mod overview;
pub mod ratings;
pub mod table;
pub mod talk;

use std::collections::HashMap;
use std::fmt::Display;

use salad_agents::{Agent, AgentError, Table};
use salad_engine::{Deal, Game};
use salad_stats::jackknife::Readings;
use salad_stats::outcome::Outcome;
use salad_stats::summary::{Interval, Tournament};
use salad_stats::tally::Tally;

use self::talk::Claim;

/// A game's own balance figures.
pub trait BalanceFigures: Game {
    /// What the figures need of a finished game.
    type Finished: 'static;

    const FIGURES: &'static [Counted<Self, Self::Finished>];
    const ITEM_FIGURES: &'static [Itemised<Self>];

    /// Builds the [`Self::Finished`] of a game that has ended, and passes it to `count`.
    fn with_finished(&self, table: &Table<Self>, count: impl FnOnce(&Self::Finished));

    /// Whether some figures need a table's [points by deal](Table::points_by_deal), and not only its last state. Those
    /// figures come from a sample of the games.
    fn needs_points_by_deal(&self) -> bool {
        false
    }

    /// In a game for one player, the wrong move that ended the game, if there was one.
    fn wrong_move(&self, _: &Self::State) -> Option<WrongMove> {
        None
    }

    /// Whether these rules have table talk, in which a seat makes a claim about which food is best.
    fn has_talk(&self) -> bool {
        false
    }

    /// Adds each claim of a finished game to `claims`, with what it caused. `table` has recorded the moves from `start`.
    fn find_claims(
        &self,
        _start: Self::State,
        _table: &Table<Self>,
        _agents: &mut [Box<dyn Agent<Self>>],
        _claims: &mut Vec<Claim>,
    ) -> Result<(), AgentError> {
        Ok(())
    }

    /// The group of each item, where the rules treat several items alike. A report shows such a group as one.
    fn pools(&self) -> HashMap<String, ItemGroup> {
        HashMap::new()
    }
}

/// A figure that is read from counters. `S` describes the game or the table, and `F` is what gets counted, such as one
/// finished game.
pub struct Counted<S, F: ?Sized> {
    pub about: About,
    /// The names of the figure's own counters. It may read the counters of other figures too.
    pub counters: fn(&S) -> Vec<String>,
    /// Adds to the figure's own counters, which it gets in that order. It is not called if there are none.
    pub count: fn(&S, &F, &mut [i128]),
    /// Computes the figure, or each of its items, from a row of counters.
    pub read: fn(&S, &Counts<'_>, &mut Readings),
}

/// A figure with an item for each card or food. These are too many for the jackknife, so each has its own [`Tally`].
pub struct Itemised<G: Game> {
    pub about: About,
    /// Adds a deal to the tallies, which start as an empty list.
    pub count: fn(&G, &Rotations<'_, G>, &mut Vec<Tally>),
    /// Computes the items from the tallies. The last argument has the names of the deck's foods, sorted.
    pub read: fn(&G, &[Tally], &[String]) -> Vec<Item>,
}

/// A card's or a food's name, its value and its interval.
pub type Item = (String, f64, Option<Interval>);

/// The games of one deal, and how they came out. A deal is played once for each rotation of the agents among the seats.
pub struct Rotations<'a, G: Game> {
    pub number: u64,
    pub deal: Deal,
    pub tables: &'a [Table<G>],
    pub outcomes: &'a [Outcome],
    /// The claims of those games, if this deal is one in which talk is measured.
    pub claims: &'a [Claim],
}

impl<'a, G: Game> Rotations<'a, G> {
    pub fn games(&self) -> impl Iterator<Item = (&'a Table<G>, &'a Outcome)> + Clone + use<'a, G> {
        self.tables.iter().zip(self.outcomes)
    }
}

/// One row of counters. A counter that the run lacks reads as NaN, and every figure that reads it is then left out.
pub struct Counts<'a> {
    pub places: &'a HashMap<&'a str, usize>,
    pub row: &'a [f64],
}

impl Counts<'_> {
    pub fn get(&self, name: &str) -> f64 {
        self.places.get(name).map_or(f64::NAN, |&place| self.row[place])
    }

    /// One item's counter, such as `seat_wins.2`. [`each`] makes such names.
    pub fn of(&self, name: &str, item: impl Display) -> f64 {
        self.get(&format!("{name}.{item}"))
    }
}

/// The name of a figure's only counter.
pub fn one(name: &str) -> Vec<String> {
    vec![name.to_owned()]
}

/// The names of some counters for each item: `["a", "b"]` and `0..2` give `a.0`, `b.0`, `a.1` and `b.1`.
pub fn each<T: Display>(names: &[&str], items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().flat_map(|item| names.iter().map(move |name| format!("{name}.{item}"))).collect()
}

/// The `counters` of a figure that `applies`. A figure that does not apply has none, and so is left out.
pub(crate) fn only_if(applies: bool, counters: Vec<String>) -> Vec<String> {
    if applies { counters } else { Vec::new() }
}

/// How a figure is named and shown.
#[derive(Clone, Copy)]
pub struct About {
    /// The figure's name in `summary.json` and `figures.csv`.
    pub name: &'static str,
    pub title: &'static str,
    /// Whether it is shown as a percentage.
    pub share: bool,
    /// The place of the figure's chart in a sweep's report, or `None` if it has no chart there.
    pub in_sweeps: Option<u8>,
    /// A sentence under that chart, which says whether more or less of the figure is good.
    pub direction: &'static str,
    /// Turns an item's name in files into words for a reader, such as "2" into "seat 2".
    pub item_name: fn(&str) -> String,
    /// How a tournament's report charts the figure, if it has items.
    pub chart: Option<ItemChart>,
    /// Whether only the tournaments of `salad check` count the figure.
    pub only_in_checks: bool,
}

#[derive(Clone, Copy)]
pub struct ItemChart {
    /// What the values measure. `None` for the game's score.
    pub axis: Option<&'static str>,
    pub layout: ItemLayout,
    pub sentence: Sentence,
}

#[derive(Clone, Copy)]
pub enum ItemLayout {
    /// A row for each item, in their own order.
    Rows,
    /// A row for each item, with the highest value first.
    Ranked,
    /// Several line charts. `along` names the horizontal axis, `ticks` name its positions, and `unit` is what the values
    /// count.
    Panels {
        along: &'static str,
        ticks: &'static [&'static str],
        unit: &'static str,
        locate: fn(&str) -> Option<Spot<'_>>,
    },
}

/// Where an item goes among [`ItemLayout::Panels`]. For a card, the panel is the hand, the line is its suit, and the
/// tick is its rank.
pub struct Spot<'a> {
    pub panel: &'a str,
    pub line: &'static str,
    pub tick: usize,
    pub name: &'a str,
}

/// A group of items that the rules treat alike: its name, such as "aces outside hearts", and the line that it is drawn on.
pub struct ItemGroup {
    pub name: String,
    pub line: String,
}

/// What a report says of a figure's items.
#[derive(Clone, Copy)]
pub enum Sentence {
    /// Says which seats are clearly favoured, and which are at a disadvantage.
    Seats,
    /// Lists the items that lie clearly on either side of `par`, the value that would mean no effect. The `words`
    /// introduce the items above, introduce the items below, and say that there are neither.
    Against { par: fn(&Tournament) -> f64, words: [&'static str; 3] },
    /// Names the greatest item after the words `lead`, and then adds the sentence `gloss`, which may be empty.
    Greatest { lead: &'static str, gloss: &'static str },
}

impl About {
    pub const fn mean(name: &'static str, title: &'static str) -> Self {
        let direction = "Neither direction is better in itself: that depends on the game that you want.";
        let item_name = str::to_owned;
        Self { name, title, share: false, in_sweeps: None, direction, item_name, chart: None, only_in_checks: false }
    }

    pub const fn share(name: &'static str, title: &'static str) -> Self {
        Self { share: true, ..Self::mean(name, title) }
    }

    pub const fn in_sweeps(self, place: u8) -> Self {
        Self { in_sweeps: Some(place), ..self }
    }

    pub const fn direction(self, direction: &'static str) -> Self {
        Self { direction, ..self }
    }

    pub const fn items(self, item_name: fn(&str) -> String) -> Self {
        Self { item_name, ..self }
    }

    pub const fn chart(self, axis: Option<&'static str>, layout: ItemLayout, sentence: Sentence) -> Self {
        Self { chart: Some(ItemChart { axis, layout, sentence }), ..self }
    }
}

/// A food put where it does not fit in the row. Each food is given as its index among the deck's sorted names.
pub struct WrongMove {
    pub food: usize,
    /// That food and the neighbour that it was on the wrong side of, the higher first. None if the two are equal.
    pub pair: Option<[usize; 2]>,
}
