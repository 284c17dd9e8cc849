//! Figures about the game itself, gathered as the games stream.
//!
//! The deals fall into groups, each with a row of integer counters. A figure is any function of a row, and its
//! interval comes from leaving out one group at a time. Cells share their groups, so differences between them are
//! paired. Cards and foods are too many for that, and have a [`Tally`] each.

mod jackknife;
mod master;
mod solo;
mod table;
mod tricks;

use salad_engine::{Game, MAX_PLAYERS};
use serde::{Deserialize, Serialize};

pub(super) use self::jackknife::Jackknife;
pub(crate) use self::jackknife::{GROUPS, Readings};
use super::outcome::Outcome;
use super::summary::Figure;
use super::tally::Tally;
use super::totals::{FIRST_HAND, Rotations, SCORE, WIN, absorb};
use crate::games::Played;
use crate::setup::cell::Cell;

/// Cards and foods are counted in each of the first so many deals, and then in one of every so many.
const ALL_AT_FIRST: u64 = 4096;
const THEN_ONE_IN: u64 = 61;

/// How much a cell gathers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// Each agent's and each seat's results.
    Standings,
    /// The counters too, and the pairs of agents.
    Table,
    /// Cards and foods too, in a sample of the deals.
    Sampled,
    /// The same, in every deal.
    All,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Balance {
    groups: Vec<Vec<i128>>,
    items: Vec<Tally>,
}

/// A game's own balance figures.
pub(crate) trait Balanced: Game {
    /// How many counters it has.
    fn counters(&self) -> usize {
        0
    }

    fn count(&self, _: &Self::State, _: &Outcome, _counters: &mut [i128]) {}

    /// Its figures, from its counters over so many games.
    fn read(&self, _counters: &[f64], _games: f64, _: &mut Readings) {}

    /// Adds a deal to the tallies of its cards or foods.
    fn count_items(&self, _: &Rotations<'_, Self>, _: &mut Vec<Tally>)
    where
        Self: Played,
    {
    }

    /// Their figures. `foods` are the deck's names, sorted.
    fn read_items(&self, _: &[Tally], _foods: &[String]) -> Vec<Figure> {
        Vec::new()
    }

    /// In `solo`, the food that ended the game, by its place among those names.
    fn last_food(&self, _: &Self::State) -> Option<usize> {
        None
    }
}

/// The agents' counters in one group.
pub(super) struct Group<'a>(&'a mut [i128]);

impl Group<'_> {
    #[inline]
    pub(super) fn add_agent(&mut self, agent: usize, seats: u64, sums: &[i64]) {
        let counters = self.0[3 * agent..].iter_mut();
        counters.zip([seats as i64, sums[SCORE], sums[WIN]]).for_each(|(counter, sum)| *counter += i128::from(sum));
    }
}

/// A row holds the counters of the table, then of the game, then of the agents.
fn ends<G: Played>(cell: &Cell<G>) -> [usize; 3] {
    let table = table::counters(cell.game.players());
    let game = table + cell.game.counters();
    [table, game, game + 3 * cell.entrants.len()]
}

impl Balance {
    #[inline]
    pub(super) fn add_deal<G: Played>(
        &mut self,
        cell: &Cell<G>,
        deal: &Rotations<'_, G>,
        by_seat: &[[i64; FIRST_HAND]; MAX_PLAYERS],
    ) -> Group<'_> {
        let sampled = deal.number < ALL_AT_FIRST || deal.number.is_multiple_of(THEN_ONE_IN);
        if cell.detail == Detail::All || (cell.detail == Detail::Sampled && sampled) {
            cell.game.count_items(deal, &mut self.items);
        }
        let [table, game, agents] = ends(cell);
        self.groups.resize(GROUPS as usize, Vec::new());
        let row = &mut self.groups[(deal.number % GROUPS) as usize];
        row.resize(agents, 0);
        table::count(&cell.game, deal, by_seat, &mut row[..table]);
        for (played, outcome) in deal.games() {
            cell.game.count(&played.state, outcome, &mut row[table..game]);
        }
        Group(&mut row[game..])
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        absorb(&mut self.groups, &other.groups, |row, other| absorb(row, other, |sum, other| *sum += other));
        absorb(&mut self.items, &other.items, Tally::absorb);
    }

    /// Every figure of the counters, with all the groups and without each.
    pub(super) fn jackknife<G: Played>(&self, cell: &Cell<G>) -> Jackknife {
        let [table, game, _] = ends(cell);
        Jackknife::new(&self.groups, |row, readings| {
            table::read(cell, &row[..table], &row[game..], readings);
            cell.game.read(&row[table..game], row[table::GAMES], readings);
        })
    }

    pub(super) fn items<G: Played>(&self, cell: &Cell<G>) -> Vec<Figure> {
        cell.game.read_items(&self.items, &cell.foods)
    }
}
