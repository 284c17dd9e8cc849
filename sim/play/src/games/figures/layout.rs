//! Lays the counters of all figures end to end in one row, and counts and reads the figures through that row.
//!
//! There are three lists of figures: those that every game has, the game's own, and those of table talk.

use std::ops::Range;

use salad_stats::jackknife::Readings;

use super::table::{self, TableSetup};
use super::{BalanceFigures, Counted, Counts, Rotations, talk};

pub struct CounterLayout {
    seating: TableSetup,
    names: Vec<String>,
    /// For each figure that has counters: its index in its list, and the range of its counters in the row.
    table: Vec<(usize, Range<usize>)>,
    game: Vec<(usize, Range<usize>)>,
    talk: Vec<(usize, Range<usize>)>,
}

impl CounterLayout {
    pub fn new<G: BalanceFigures>(game: &G, seating: TableSetup) -> Self {
        let mut names = Vec::new();
        let table = place(table::FIGURES, &seating, seating.in_check, &mut names);
        let game = place(G::FIGURES, game, seating.in_check, &mut names);
        let talk = place(talk::FIGURES, &seating, seating.in_check, &mut names);
        Self { seating, names, table, game, talk }
    }

    pub fn measures_talk(&self) -> bool {
        self.seating.measures_talk
    }

    /// The name of each counter in the row.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    #[inline]
    pub fn count<G: BalanceFigures>(&self, game: &G, deal: &Rotations<'_, G>, row: &mut [i128]) {
        for (figure, counters) in &self.table {
            (table::FIGURES[*figure].count)(&self.seating, deal.outcomes, &mut row[counters.clone()]);
        }
        for (figure, counters) in &self.talk {
            (talk::FIGURES[*figure].count)(&self.seating, deal.claims, &mut row[counters.clone()]);
        }
        for played in deal.tables {
            game.with_finished(played, |finished| {
                for (figure, counters) in &self.game {
                    (G::FIGURES[*figure].count)(game, finished, &mut row[counters.clone()]);
                }
            });
        }
    }

    pub fn read<G: BalanceFigures>(&self, game: &G, counts: &Counts<'_>, readings: &mut Readings) {
        read(table::FIGURES, &self.seating, counts, readings);
        read(G::FIGURES, game, counts, readings);
        if self.measures_talk() {
            read(talk::FIGURES, &self.seating, counts, readings);
        }
    }
}

/// Adds the counters of `figures` to the end of `names`, and returns where each figure's counters lie.
fn place<S, F: ?Sized>(
    figures: &[Counted<S, F>],
    setting: &S,
    in_check: bool,
    names: &mut Vec<String>,
) -> Vec<(usize, Range<usize>)> {
    let places = figures.iter().map(|figure| {
        let start = names.len();
        if in_check || !figure.about.only_in_checks {
            names.extend((figure.counters)(setting));
        }
        start..names.len()
    });
    places.enumerate().filter(|(_, counters)| !counters.is_empty()).collect()
}

fn read<S, F: ?Sized>(figures: &[Counted<S, F>], setting: &S, counts: &Counts<'_>, readings: &mut Readings) {
    for figure in figures {
        readings.figure = figure.about.name;
        (figure.read)(setting, counts, readings);
    }
}
