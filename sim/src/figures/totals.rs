//! Running totals. They are integers, so they add up to the same result in any order.

use salad_agents::Table;
use salad_engine::{MAX_PLAYERS, Seat};
use serde::{Deserialize, Serialize};

use super::outcome::{Outcome, shares};
use crate::games::Played;
use crate::setup::cell::Cell;

/// The figures that every tally has, by place. An agent's tally has one more for each hand.
pub(super) const SCORE: usize = 0;
pub(super) const WIN: usize = 1;
pub(super) const LOSS: usize = 2;
pub(super) const FIRST_HAND: usize = 3;

/// The totals of one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub(crate) deals: u64,
    pub(crate) games: u64,
    pub(super) decisions: u64,
    pub(super) agents: Vec<Tally>,
    pub(super) seats: Vec<Tally>,
    /// In `solo`, by agent: how many games had each score.
    pub(super) scores: Vec<Vec<u64>>,
}

/// An agent's or a seat's results, with the deal as the unit: each adds `n` games, and a sum `y` for each figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub(super) deals: u64,
    pub(super) n: u64,
    pub(super) nn: u64,
    pub(super) sums: Vec<Sums>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sums {
    pub(super) y: i128,
    pub(super) yy: i128,
    pub(super) ny: i128,
}

impl Tally {
    pub(super) fn new(figures: usize) -> Self {
        Self { sums: vec![Sums::default(); figures], ..Self::default() }
    }

    #[inline]
    pub(super) fn add_deal(&mut self, n: u64, sums: &[i64]) {
        (self.deals, self.n, self.nn) = (self.deals + 1, self.n + n, self.nn + n * n);
        for (total, &y) in self.sums.iter_mut().zip(sums) {
            total.y += i128::from(y);
            total.yy += i128::from(y) * i128::from(y);
            total.ny += i128::from(y * n as i64);
        }
    }

    fn absorb(&mut self, other: &Self) {
        (self.deals, self.n, self.nn) = (self.deals + other.deals, self.n + other.n, self.nn + other.nn);
        for (total, other) in self.sums.iter_mut().zip(&other.sums) {
            *total = Sums { y: total.y + other.y, yy: total.yy + other.yy, ny: total.ny + other.ny };
        }
    }
}

impl Totals {
    pub(crate) fn new<G: Played>(cell: &Cell<G>) -> Self {
        let agents = cell.entrants.len();
        Self {
            deals: 0,
            games: 0,
            decisions: 0,
            agents: vec![Tally::new(FIRST_HAND + cell.game.hand_names().len()); agents],
            seats: vec![Tally::new(FIRST_HAND); cell.game.players()],
            scores: vec![Vec::new(); if cell.game.nutrient().is_some() { agents } else { 0 }],
        }
    }

    /// Adds the games of one deal.
    #[inline]
    pub(crate) fn add_deal<G: Played>(&mut self, game: &G, tables: &[Table<G>], outcomes: &[Outcome]) {
        self.deals += 1;
        self.games += tables.len() as u64;
        let seats = Seat::all(game.players());
        let figures = |outcome: &Outcome, seat: Seat| {
            [outcome.score(seat).into(), shares(outcome.first_among(seat)), shares(outcome.last_among(seat))]
        };

        let mut by_seat = [[0; FIRST_HAND]; MAX_PLAYERS];
        let mut present = 0_u32;
        for (table, outcome) in tables.iter().zip(outcomes) {
            self.decisions += u64::from(game.decisions(&table.state));
            for seat in seats.clone() {
                add(&mut by_seat[seat.index()], figures(outcome, seat));
                present |= 1 << table.agent(seat);
            }
            if let Some(scores) = self.scores.get_mut(table.agent(Seat::new(0))) {
                let score = outcome.score(Seat::new(0)) as usize;
                scores.resize(scores.len().max(score + 1), 0);
                scores[score] += 1;
            }
        }
        for (tally, sums) in self.seats.iter_mut().zip(&by_seat) {
            tally.add_deal(tables.len() as u64, sums);
        }

        for (agent, tally) in self.agents.iter_mut().enumerate().filter(|(agent, _)| present >> agent & 1 == 1) {
            let (mut n, mut sums) = (0, [0; FIRST_HAND + salad_engine::tricks::MAX_HANDS]);
            let (totals, hands) = sums[..tally.sums.len()].split_at_mut(FIRST_HAND);
            for (table, outcome) in tables.iter().zip(outcomes) {
                for seat in seats.clone().filter(|&seat| table.agent(seat) == agent) {
                    n += 1;
                    add(totals, figures(outcome, seat));
                    add(hands, (0..).map(|hand| G::hand_points(&table.state, hand, seat).into()));
                }
            }
            tally.add_deal(n, &sums);
        }
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.deals += other.deals;
        self.games += other.games;
        self.decisions += other.decisions;
        for (tally, other) in self.agents.iter_mut().chain(&mut self.seats).zip(other.agents.iter().chain(&other.seats))
        {
            tally.absorb(other);
        }
        for (scores, other) in self.scores.iter_mut().zip(&other.scores) {
            scores.resize(scores.len().max(other.len()), 0);
            scores.iter_mut().zip(other).for_each(|(count, other)| *count += other);
        }
    }
}

#[inline]
fn add(sums: &mut [i64], values: impl IntoIterator<Item = i64>) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
