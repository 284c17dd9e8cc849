//! Gathers the counters of the *balance figures* as the games are played. Those figures describe the game itself, such
//! as each seat's advantage or the share of tied games.
//!
//! The deals fall into groups, each with a row of counters. A figure's interval comes from leaving out one group at a
//! time (the jackknife). Every *cell*, or setting of the run, puts the same deals in a group, so the differences
//! between cells are paired.

use std::collections::{BTreeSet, HashMap};

use salad_play::games::SimGame;
use salad_play::games::figures::{Counts, Rotations};
use salad_stats::jackknife::{GROUPS, Jackknife};
use salad_stats::summary::Figure;
use salad_stats::tally::Tally;
use serde::{Deserialize, Serialize};

use super::totals::absorb;
use crate::plan::cell::{Cell, Detail};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Balance {
    /// The name of each counter in a row. [`align`](Self::align) sets these names, and those below.
    counters: Vec<String>,
    /// The name of each figure that has a list of tallies, with one tally for each card or food.
    itemised: Vec<String>,
    /// The counters and figures that missed some of the run's deals, because the version that played those lacked them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    incomplete: BTreeSet<String>,
    groups: Vec<Vec<i128>>,
    tallies: Vec<Vec<Tally>>,
    /// A checkpoint of format 1 has no names, and all of its tallies in this one list.
    #[serde(rename = "items", skip_serializing)]
    format_1_tallies: Vec<Tally>,
}

impl Balance {
    #[inline]
    pub(super) fn add_deal<G: SimGame>(&mut self, cell: &Cell<G>, deal: &Rotations<'_, G>) {
        if matches!(cell.detail, Detail::Sampled | Detail::All) && cell.samples(deal.number) {
            self.tallies.resize(G::ITEM_FIGURES.len(), Vec::new());
            for (figure, tallies) in G::ITEM_FIGURES.iter().zip(&mut self.tallies) {
                (figure.count)(&cell.game, deal, tallies);
            }
        }
        self.groups.resize(GROUPS as usize, Vec::new());
        let row = &mut self.groups[(deal.number % GROUPS) as usize];
        row.resize(cell.counters.names().len(), 0);
        cell.counters.count(&cell.game, deal, row);
    }

    /// Adds the `other` counts to these. Both must have the layout of the same cell.
    pub(super) fn absorb(&mut self, other: &Self) {
        absorb(&mut self.groups, &other.groups, |row, other| absorb(row, other, |sum, other| *sum += other));
        absorb(&mut self.tallies, &other.tallies, |tallies, other| absorb(tallies, other, Tally::absorb));
        self.incomplete.extend(other.incomplete.iter().cloned());
    }

    /// Names the counters and tallies, so that they can be stored. Stored ones are first moved to where this version
    /// has them, by their names.
    pub(crate) fn align<G: SimGame>(&mut self, cell: &Cell<G>) {
        if self.counters.is_empty() {
            self.counters = crate::migrate::format_1_counters(&cell.game, cell.entrants.len());
            self.itemised = crate::migrate::format_1_items(G::NAME).iter().map(ToString::to_string).collect();
            let all = std::mem::take(&mut self.format_1_tallies);
            let lists = if all.is_empty() { 0 } else { self.itemised.len() };
            self.tallies = (0..lists).map(|list| all.iter().skip(list).step_by(lists).cloned().collect()).collect();
        }
        let counters = cell.counters.names().to_vec();
        let itemised: Vec<String> = G::ITEM_FIGURES.iter().map(|figure| figure.about.name.to_owned()).collect();
        for row in &mut self.groups {
            rearrange(row, &self.counters, &counters, &mut self.incomplete);
        }
        rearrange(&mut self.tallies, &self.itemised, &itemised, &mut self.incomplete);
        self.counters = counters;
        self.itemised = itemised;
    }

    pub(super) fn is_complete(&self) -> bool {
        self.incomplete.is_empty()
    }

    /// Every figure that comes from the counters, worked out with all the groups and then without each in turn.
    pub(super) fn jackknife<G: SimGame>(&self, cell: &Cell<G>) -> Jackknife {
        let names = cell.counters.names().iter().map(String::as_str).zip(0..);
        let places: HashMap<&str, usize> = names.filter(|(name, _)| !self.incomplete.contains(*name)).collect();
        Jackknife::new(&self.groups, |row, readings| {
            cell.counters.read(&cell.game, &Counts { places: &places, row }, readings);
        })
    }

    /// The figures of the cards or the foods.
    pub(super) fn items<G: SimGame>(&self, cell: &Cell<G>) -> Vec<Figure> {
        let figures = G::ITEM_FIGURES.iter().zip(&self.tallies);
        let whole = figures.filter(|(figure, _)| !self.incomplete.contains(figure.about.name));
        let items = whole.flat_map(|(figure, tallies)| {
            let items = (figure.read)(&cell.game, tallies, &cell.foods).into_iter();
            items.map(|(item, value, ci)| Figure { figure: figure.about.name.to_owned(), item: Some(item), value, ci })
        });
        items.collect()
    }
}

/// Takes values that were stored under the names `then` into the order of `now`, and notes the names that are
/// `missing`. An empty list has counted no deal yet, so it lacks nothing.
fn rearrange<T: Clone + Default>(values: &mut Vec<T>, then: &[String], now: &[String], missing: &mut BTreeSet<String>) {
    if values.is_empty() || then == now {
        return;
    }
    let found = now.iter().map(|name| {
        let stored = then.iter().position(|other| other == name).and_then(|place| values.get(place));
        stored.cloned().unwrap_or_else(|| {
            missing.insert(name.clone());
            T::default()
        })
    });
    *values = found.collect();
}
