//! The running totals of a run. They are integers, so they add up to the same result in any order.
//!
//! A deal is played once for each *rotation* of the agents round the table, and is counted with all of those games.

use salad_engine::{MAX_PLAYERS, Seat};
use salad_play::games::figures::Rotations;
use salad_play::games::{MAX_HANDS, SimGame};
use salad_stats::duel::Duel;
use salad_stats::outcome::{Outcome, WHOLE_WIN, shares};
use salad_stats::tally::{FIRST_HAND, SCORE, Tally};
use serde::{Deserialize, Serialize};

use super::balance::Balance;
use super::habits::HabitTallies;
use super::pair_counts::PairCounts;
use crate::plan::cell::{Cell, Detail};

/// The totals of one cell, which is one setting of the run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Totals {
    pub deals: u64,
    pub games: u64,
    pub(super) decisions: u64,
    pub(super) agents: Vec<Tally>,
    pub(super) seats: Vec<Tally>,
    /// In `solo`, for each agent: how many games had each score.
    pub(super) scores: Vec<Vec<u64>>,
    /// In `solo`, for each agent: how many games ended because each food was misplaced.
    pub(super) last_foods: Vec<Vec<u64>>,
    /// In `solo`, for each agent: the pairs of foods that it put the wrong way round. `None` if the release that began
    /// the run did not count them.
    #[serde(default)]
    pub(super) wrong_pairs: Option<Vec<PairCounts>>,
    /// For each [`pair`] of agents: the earlier agent's lead in score over the later, and how often it finished ahead.
    pub(super) pairs: Vec<Tally>,
    /// In a comparison: the first agent's score and wins, less the second's.
    pub(super) duel: Tally,
    pub(crate) balance: Balance,
    /// Only `salad strategy` gathers habits, and its tournaments have no checkpoint.
    #[serde(skip)]
    pub(super) habits: HabitTallies,
}

/// The place of two agents among all pairs.
pub(super) fn pair(earlier: usize, later: usize) -> usize {
    later * (later - 1) / 2 + earlier
}

impl Totals {
    pub fn new<G: SimGame>(cell: &Cell<G>) -> Self {
        let agents = cell.entrants.len();
        let counts = vec![Vec::new(); if cell.game.nutrient().is_some() { agents } else { 0 }];
        Self {
            deals: 0,
            games: 0,
            decisions: 0,
            agents: vec![Tally::default(); agents],
            seats: vec![Tally::default(); cell.game.players()],
            scores: counts.clone(),
            wrong_pairs: Some(vec![PairCounts::default(); counts.len()]),
            last_foods: counts,
            pairs: Vec::new(),
            duel: Tally::default(),
            balance: Balance::default(),
            habits: HabitTallies::default(),
        }
    }

    pub(crate) fn seats_filled(&self) -> u64 {
        self.seats.iter().map(|seat| seat.n).sum()
    }

    pub(crate) fn sum_of_scores(&self) -> i128 {
        self.seats.iter().filter_map(|seat| seat.sums.get(SCORE)).map(|sums| sums.y).sum()
    }

    /// Whether every counter has counted every deal.
    pub fn is_complete(&self) -> bool {
        self.balance.is_complete() && (self.wrong_pairs.is_some() || self.scores.is_empty())
    }

    /// Whether a comparison that has come this far stops here.
    pub(crate) fn settles(&self, duel: Duel) -> bool {
        duel.is_settled(&self.duel, &self.seats[0])
    }

    #[inline]
    pub fn add_deal<G: SimGame>(&mut self, cell: &Cell<G>, deal: &Rotations<'_, G>) {
        let game = &cell.game;
        let games = deal.tables.len() as u64;
        self.deals += 1;
        self.games += games;
        let seats = Seat::all(game.players());
        let figures = |outcome: &Outcome, seat: Seat| {
            [outcome.score(seat).into(), shares(outcome.first_among(seat)), shares(outcome.last_among(seat))]
        };

        let mut by_seat = [[0; FIRST_HAND]; MAX_PLAYERS];
        let mut present = 0_u32;
        for (table, outcome) in deal.games() {
            self.decisions += u64::from(outcome.decisions());
            for seat in seats.clone() {
                add(&mut by_seat[seat.index()], figures(outcome, seat));
                present |= 1 << table.agent(seat);
            }
            let agent = table.agent(Seat::new(0));
            if let Some(scores) = self.scores.get_mut(agent) {
                count(scores, outcome.score(Seat::new(0)) as usize);
                if let Some(wrong) = game.wrong_move(&table.state) {
                    count(&mut self.last_foods[agent], wrong.food);
                    if let Some(([higher, lower], pairs)) = wrong.pair.zip(self.wrong_pairs.as_mut()) {
                        pairs[agent].add((higher * cell.foods.len() + lower) as u16);
                    }
                }
            }
        }
        for (tally, sums) in self.seats.iter_mut().zip(&by_seat) {
            tally.add_deal(games, sums);
        }

        if cell.detail >= Detail::Table {
            self.balance.add_deal(cell, deal);
        }
        if cell.detail == Detail::Habits {
            self.habits.add_deal(cell, deal);
        }
        // In a comparison, the first agent's score and wins, less the second's.
        let mut lead = [0; 2];
        for (agent, tally) in self.agents.iter_mut().enumerate().filter(|(agent, _)| present >> agent & 1 == 1) {
            let mut n = 0;
            let mut sums = [0; FIRST_HAND + MAX_HANDS];
            let sums = &mut sums[..FIRST_HAND + game.hand_count()];
            let (totals, hands) = sums.split_at_mut(FIRST_HAND);
            for (table, outcome) in deal.games() {
                for seat in seats.clone().filter(|&seat| table.agent(seat) == agent) {
                    n += 1;
                    add(totals, figures(outcome, seat));
                    add(hands, (0..).map(|hand| G::hand_points(&table.state, hand, seat).into()));
                }
            }
            tally.add_deal(n, sums);

            add(&mut lead, sums.iter().map(|&sum| if agent == 0 { sum } else { -sum }));
        }
        if cell.schedule.is_mirrored() {
            self.duel.add_deal_without_extremes(game.players() as u64, &lead);
        }
        if cell.detail >= Detail::Table && games > 1 {
            self.add_pairs(game, deal, present);
        }
    }

    /// Compares each seat of one agent with each seat of another in the same game, or in `solo`, on the same deal.
    /// `present` has a bit for each agent that played the deal.
    fn add_pairs<G: SimGame>(&mut self, game: &G, deal: &Rotations<'_, G>, present: u32) {
        let players = game.players();
        let agents = self.agents.len();
        self.pairs.resize(pair(0, agents), Tally::default());
        let present = (0..agents).filter(|agent| present >> agent & 1 == 1);
        let together = if players == 1 { deal.tables.len() } else { 1 };
        for (earlier, later) in present.clone().flat_map(|later| {
            present.clone().take_while(move |&earlier| earlier < later).map(move |earlier| (earlier, later))
        }) {
            let mut n = 0;
            let mut sums = [0; 2];
            for (tables, outcomes) in deal.tables.chunks(together).zip(deal.outcomes.chunks(together)) {
                let scores = |agent: usize| {
                    tables.iter().zip(outcomes).flat_map(move |(table, outcome)| {
                        Seat::all(players)
                            .filter(move |&seat| table.agent(seat) == agent)
                            .map(|seat| i64::from(outcome.score(seat)))
                    })
                };
                scores(earlier).for_each(|own| {
                    scores(later).for_each(|other| {
                        let ahead = if G::LOWEST_WINS { other - own } else { own - other }.signum();
                        n += 1;
                        add(&mut sums, [own - other, (ahead + 1) * WHOLE_WIN / 2]);
                    });
                });
            }
            self.pairs[pair(earlier, later)].add_deal(n, &sums);
        }
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.deals += other.deals;
        self.games += other.games;
        self.decisions += other.decisions;
        absorb(&mut self.agents, &other.agents, Tally::absorb);
        absorb(&mut self.seats, &other.seats, Tally::absorb);
        absorb(&mut self.pairs, &other.pairs, Tally::absorb);
        self.duel.absorb(&other.duel);
        for (counts, other) in [(&mut self.scores, &other.scores), (&mut self.last_foods, &other.last_foods)] {
            absorb(counts, other, |counts, other| absorb(counts, other, |count, other| *count += other));
        }
        match self.wrong_pairs.as_mut().zip(other.wrong_pairs.as_ref()) {
            Some((pairs, other)) => absorb(pairs, other, PairCounts::absorb),
            None => self.wrong_pairs = None,
        }
        self.balance.absorb(&other.balance);
        self.habits.absorb(&other.habits);
    }
}

/// Adds each item of `other` to the same item of `own`. Lists grow on first use, so either may be the shorter.
pub(super) fn absorb<T: Default>(own: &mut Vec<T>, other: &[T], add: impl Fn(&mut T, &T)) {
    own.resize_with(own.len().max(other.len()), T::default);
    own.iter_mut().zip(other).for_each(|(own, other)| add(own, other));
}

#[inline]
pub(super) fn count(counts: &mut Vec<u64>, index: usize) {
    if index >= counts.len() {
        counts.resize(index + 1, 0);
    }
    counts[index] += 1;
}

#[inline]
fn add(sums: &mut [i64], values: impl IntoIterator<Item = i64>) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
