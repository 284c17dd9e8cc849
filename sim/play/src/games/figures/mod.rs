//! What it takes to define a balance figure: its counters, its reading, its title and its sentence.
//!
//! A figure is any function of a row of named integer counters. Checkpoints store the names, so a figure may be
//! added anywhere. A counter that would count something else needs a new name.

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

    /// Lends that to `count`.
    fn with_finished(&self, state: &Self::State, outcome: &Outcome, count: impl FnOnce(&Self::Finished));

    /// In a game for one, the move that ended it, if a wrong one did.
    fn wrong_move(&self, _: &Self::State) -> Option<WrongMove> {
        None
    }

    /// Whether the seats make claims under these rules.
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

    /// The items that the rules treat alike, which a report shows as one.
    fn pools(&self) -> HashMap<String, Pool> {
        HashMap::new()
    }
}

/// A figure that is read from counters. `S` is the setting, and `F` what is counted.
pub struct Counted<S, F: ?Sized> {
    pub about: About,
    /// The names of its own counters. It may read those of others too.
    pub counters: fn(&S) -> Vec<String>,
    /// Adds to them, in that order. It is not called if there are none.
    pub count: fn(&S, &F, &mut [i128]),
    pub read: fn(&S, &Counts<'_>, &mut Readings),
}

/// A figure of each card or food. They are too many for the jackknife, and have a tally each.
pub struct Itemised<G: Game> {
    pub about: About,
    /// Adds a deal to the tallies, which start as an empty list.
    pub count: fn(&G, &Rotations<'_, G>, &mut Vec<Tally>),
    /// Also gets the deck's names, sorted.
    pub read: fn(&G, &[Tally], &[String]) -> Vec<Item>,
}

/// A card's or a food's name, its value and its interval.
pub type Item = (String, f64, Option<Interval>);

/// The games of one deal, and how they came out.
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

/// One row of counters. One that the run lacks is NaN, which leaves out every figure that reads it.
pub struct Counts<'a> {
    pub places: &'a HashMap<&'a str, usize>,
    pub row: &'a [f64],
}

impl Counts<'_> {
    pub fn get(&self, name: &str) -> f64 {
        self.places.get(name).map_or(f64::NAN, |&place| self.row[place])
    }

    /// A counter that [`each`] named.
    pub fn of(&self, name: &str, item: impl Display) -> f64 {
        self.get(&format!("{name}.{item}"))
    }
}

/// The name of a figure's only counter.
pub fn one(name: &str) -> Vec<String> {
    vec![name.to_owned()]
}

/// The names of so many counters for each item, item by item.
pub fn each<T: Display>(names: &[&str], items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().flat_map(|item| names.iter().map(move |name| format!("{name}.{item}"))).collect()
}

/// How a figure is named and shown.
#[derive(Clone, Copy)]
pub struct About {
    /// In files.
    pub name: &'static str,
    pub title: &'static str,
    /// Whether it is shown as a percentage.
    pub share: bool,
    /// If a sweep's report charts how it changes, the place of that chart.
    pub in_sweeps: Option<u8>,
    /// A sentence under that chart, which says whether more or less of the figure is good.
    pub direction: &'static str,
    /// An item as a reader would call it.
    pub item_name: fn(&str) -> String,
    /// Its line in a tournament's table in the terminal, given its title and item, if it has one.
    pub headline: fn(&str, Option<&str>) -> Option<String>,
    /// For a figure that has items.
    pub chart: Option<ItemChart>,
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
    /// The same, from the highest.
    Ranked,
    /// Several charts of lines. `ticks` name the places along the bottom, and `unit` is what the values count.
    Panels {
        along: &'static str,
        ticks: &'static [&'static str],
        unit: &'static str,
        locate: fn(&str) -> Option<Spot<'_>>,
    },
}

/// Where an item goes among [`ItemLayout::Panels`].
pub struct Spot<'a> {
    pub panel: &'a str,
    pub line: &'static str,
    pub tick: usize,
    pub name: &'a str,
}

/// What an item is shown as, together with those like it.
pub struct Pool {
    pub name: String,
    pub line: String,
}

/// What a report says of a figure's items.
#[derive(Clone, Copy)]
pub enum Sentence {
    /// Which lie clearly on either side of par: the words for those above, those below, and for neither.
    Against { par: fn(&Tournament) -> f64, words: [&'static str; 3] },
    /// Which is the greatest: the words that lead it in, and any that follow.
    Greatest { lead: &'static str, gloss: &'static str },
}

impl About {
    pub const fn mean(name: &'static str, title: &'static str) -> Self {
        let headline = |title: &str, item: Option<&str>| item.is_none().then(|| title.to_owned());
        let direction = "Neither direction is better in itself: that depends on the game that you want.";
        Self { name, title, share: false, in_sweeps: None, direction, item_name: str::to_owned, headline, chart: None }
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

/// A food put where it does not fit. Foods go by their place among the deck's sorted names.
pub struct WrongMove {
    pub food: usize,
    /// That food and the neighbour that it was on the wrong side of, the higher first. None if the two are equal.
    pub pair: Option<[usize; 2]>,
}
