//! Who sits where in each deal. It never depends on how many games are asked for.
//!
//! A *table* is one choice of agents to fill the seats. With more agents than seats, the deals go through a *cycle* of
//! every possible table. Each deal is played once for each *rotation* of its agents round the table, so that every
//! agent holds every seat's cards.

use std::ops::Range;

use arrayvec::ArrayVec;
use itertools::Itertools;
use salad_base::text::grouped;
use salad_base::{Result, require};
use salad_engine::{Deal, MAX_PLAYERS, Rng};

/// The most tables that a list of agents may allow.
pub(super) const MAX_TABLES: u64 = 200_000;

/// Agents by number, in their order round a table. In `solo`, all of them, to play the deal in turn.
pub(crate) type Order = ArrayVec<u8, 32>;

#[derive(Clone, Debug)]
pub struct Schedule {
    players: usize,
    list: Vec<u8>,
    /// The cycle of tables, each a mask of places in the list.
    tables: Vec<u32>,
    /// How many games the cycle has before each table. The last entry is the count of the whole cycle.
    before: Vec<u64>,
    /// Whether this is a comparison, in which two agents swap seats and do not rotate.
    mirrored: bool,
}

impl Schedule {
    /// `list` holds the agents' numbers as the user listed them.
    pub fn new(list: &[u8], players: usize, seed: u64) -> Result<Self> {
        let mut list: Vec<u8> = if players == 1 { list.iter().copied().unique().collect() } else { list.to_vec() };
        list.resize(list.len().max(players), list.last().copied().unwrap_or(0));
        let size = if players == 1 { list.len() } else { players };
        let count = (0..size as u64).fold(1, |count, chosen| count * (list.len() as u64 - chosen) / (chosen + 1));
        require!(
            count <= MAX_TABLES,
            "{} agents make {} different tables of {players}, and the limit is {}",
            list.len(),
            grouped(count),
            grouped(MAX_TABLES)
        );
        let mut tables: Vec<u32> =
            (0..list.len()).combinations(size).map(|places| places.iter().map(|place| 1 << place).sum()).collect();
        // The tables are shuffled, so that a run shorter than the cycle does not favour the agents listed first.
        Rng::new(seed).shuffle(&mut tables);

        let mut schedule = Self { players, list, tables, before: vec![0], mirrored: false };
        for table in 0..schedule.tables.len() {
            let games = if schedule.members(table).iter().all_equal() { 1 } else { size as u64 };
            schedule.before.push(schedule.before[table] + games);
        }
        Ok(schedule)
    }

    /// Two agents each take half the seats, and then the other half.
    pub(crate) fn mirrored(players: usize) -> Self {
        let list: Vec<u8> = (0..players).map(|seat| u8::from(2 * seat >= players)).collect();
        Self { players, list, tables: vec![(1 << players) - 1], before: vec![0, 2], mirrored: true }
    }

    #[inline]
    pub(crate) fn is_mirrored(&self) -> bool {
        self.mirrored
    }

    /// Whether the same agents, and more than one, meet in every deal.
    pub(crate) fn is_one_mixed_table(&self) -> bool {
        self.cycle() == 1 && self.rotations(0) > 1
    }

    #[inline]
    fn members(&self, table: usize) -> Order {
        let places = self.list.iter().enumerate().filter(|(place, _)| self.tables[table] >> place & 1 == 1);
        places.map(|(_, &agent)| agent).collect()
    }

    /// How many deals it takes for every table to have met once.
    pub(crate) fn cycle(&self) -> u64 {
        self.tables.len() as u64
    }

    /// How many games deal number `deal` is played in.
    #[inline]
    pub fn rotations(&self, deal: u64) -> usize {
        let table = (deal % self.cycle()) as usize;
        (self.before[table + 1] - self.before[table]) as usize
    }

    /// The deal and the rotation of each game of these deals, in order.
    pub fn games(&self, deals: Range<u64>) -> impl Iterator<Item = (u64, usize)> {
        deals.flat_map(|deal| (0..self.rotations(deal)).map(move |rotation| (deal, rotation)))
    }

    /// The most seats that an agent holds in all the games of one deal.
    pub(crate) fn most_seats(&self, agent: u8) -> usize {
        let at_a_table = self.list.iter().filter(|&&listed| listed == agent).count().min(self.players);
        if self.mirrored || self.before.last() == Some(&self.cycle()) {
            self.players
        } else {
            at_a_table * self.players
        }
    }

    /// How many games the first `deals` deals make.
    pub fn games_in(&self, deals: u64) -> u64 {
        deals / self.cycle() * self.before[self.tables.len()] + self.before[(deals % self.cycle()) as usize]
    }

    /// The fewest deals that make at least `games` games.
    pub(crate) fn deals_for(&self, games: u64) -> u64 {
        let a_cycle = self.before[self.tables.len()];
        games / a_cycle * self.cycle() + self.before.partition_point(|&before| before < games % a_cycle) as u64
    }

    /// The agents of deal `number`. Their order changes between deals, since it matters who passes cards to whom.
    #[inline]
    pub fn order(&self, number: u64, deal: Deal) -> Order {
        let mut order = self.members((number % self.cycle()) as usize);
        if self.players > 1 && self.rotations(number) > 1 {
            deal.seating().shuffle(&mut order);
        }
        order
    }

    /// The agent in each seat. Each rotation moves every agent one seat to the right, or swaps the two.
    #[inline]
    pub fn seats(&self, order: &Order, rotation: usize) -> ArrayVec<u8, MAX_PLAYERS> {
        if self.mirrored {
            return order.iter().map(|agent| agent ^ rotation as u8).collect();
        }
        order[rotation..].iter().chain(order).take(self.players).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_of_games_and_deals_agree() {
        for (list, players) in
            [(&[0, 1][..], 4), (&[0], 5), (&[0, 0, 0, 1, 2], 3), (&[0, 1, 1, 2], 1), (&[0, 1, 2, 3, 4, 5], 4)]
        {
            let schedule = Schedule::new(list, players, 3).unwrap();
            let mut games = 0;
            for deal in 0..50 {
                assert_eq!(schedule.games_in(deal), games);
                for _ in 0..schedule.rotations(deal) {
                    games += 1;
                    assert_eq!(schedule.deals_for(games), deal + 1);
                }
            }
        }
    }

    #[test]
    fn a_cycle_seats_every_table_once_and_every_order_turns_up() {
        let schedule = Schedule::new(&[0, 1, 2, 3, 4, 5], 4, 3).unwrap();
        let order = |number| schedule.order(number, Deal::new(3, number));
        assert_eq!((0..15).map(|number| order(number).into_iter().sorted().collect_vec()).unique().count(), 15);
        assert_eq!((0..9000).map(order).unique().count(), 15 * 24);
    }
}
