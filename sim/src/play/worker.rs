//! One thread's part: play a stretch of deals, and turn them into text and totals.

use std::ops::Range;

use salad_agents::{Agent, BATCH, Table};
use salad_engine::{Deal, Seat};
use serde_json::{Value, json};

use super::rows::{Rows, hand_columns};
use crate::Error;
use crate::error::Result;
use crate::figures::outcome::Outcome;
use crate::figures::totals::{Rotations, Totals};
use crate::games::{Played, Record};
use crate::setup::cell::Cell;

/// Which text a run writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    pub(crate) csv: bool,
    pub(crate) log: bool,
}

/// The results of a stretch of deals.
#[derive(Debug, Default)]
pub(crate) struct Stretch {
    pub(crate) deals: Range<u64>,
    pub(crate) csv: Vec<u8>,
    pub(crate) log: Vec<u8>,
    /// By cell.
    pub(crate) totals: Vec<Totals>,
}

/// Plays stretches of deals. The game is chosen once, when the worker is made.
pub(crate) trait Work {
    /// Fills `stretch` with the results of its deals.
    fn play(&mut self, stretch: &mut Stretch) -> Result<()>;
}

pub(crate) struct Worker<'a, G: Played> {
    seed: u64,
    wanted: Wanted,
    desks: Vec<Desk<'a, G>>,
    tables: Vec<Table<G>>,
    outcomes: Vec<Outcome>,
    /// By deal of the stretch: the number of its next game.
    numbers: Vec<u64>,
}

/// A worker's own agents and text for one cell.
struct Desk<'a, G: Played> {
    cell: &'a Cell<G>,
    agents: Vec<Box<dyn Agent<G>>>,
    rows: Rows,
    csv: Pages,
    log: Pages,
}

/// Text with a page for each deal. Cells are played one at a time, but written deal by deal.
#[derive(Default)]
struct Pages {
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Pages {
    fn page(&self, deal: usize) -> &[u8] {
        &self.text[deal.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[deal]]
    }
}

impl<'a, G: Played> Worker<'a, G> {
    pub(crate) fn new(cells: &'a [Cell<G>], seed: u64, wanted: Wanted) -> Self {
        let hands = hand_columns(cells);
        let desks = cells.iter().enumerate().map(|(number, cell)| Desk {
            cell,
            agents: cell.agents(),
            rows: Rows::new(number, cell, &hands),
            csv: Pages::default(),
            log: Pages::default(),
        });
        Self { seed, wanted, desks: desks.collect(), tables: Vec::new(), outcomes: Vec::new(), numbers: Vec::new() }
    }

    /// Plays as many of `deals` as fill a batch, in one cell. `first` is the stretch's first deal. Returns the next.
    fn play_batch(&mut self, cell: usize, deals: Range<u64>, first: u64, totals: &mut Totals) -> Result<u64> {
        let desk = &mut self.desks[cell];
        let Cell { game, schedule, .. } = desk.cell;
        self.tables.clear();
        let mut end = deals.start;
        while end < deals.end && self.tables.len() + schedule.rotations(end) <= BATCH {
            let deal = Deal::new(self.seed, end);
            let order = schedule.order(end, deal);
            for rotation in 0..schedule.rotations(end) {
                let seats = schedule.seats(&order, rotation);
                self.tables.push(Table::new(desk.cell.start(deal, &seats), &seats));
            }
            end += 1;
        }
        if self.wanted.log {
            self.tables.iter_mut().for_each(Table::record);
        }

        salad_agents::play(game, &mut self.tables, &mut desk.agents).map_err(|fault| {
            let games = |deal: u64| (0..schedule.rotations(deal) as u64).map(move |rotation| (deal, rotation));
            let (deal, rotation) = (deals.start..end).flat_map(games).nth(fault.table).unwrap_or((deals.start, 0));
            let number = self.numbers[(deal - first) as usize] + rotation;
            desk.cell.failure(fault.agent, number, fault.message)
        })?;

        let mut tables = &self.tables[..];
        for deal in deals.start..end {
            let played = tables.split_off(..schedule.rotations(deal)).unwrap_or_default();
            self.outcomes.clear();
            self.outcomes.extend(played.iter().map(|table| Outcome::new(game, &table.state)));
            let rotations =
                Rotations { number: deal, deal: Deal::new(self.seed, deal), tables: played, outcomes: &self.outcomes };
            totals.add_deal(desk.cell, &rotations);
            let number = &mut self.numbers[(deal - first) as usize];
            for (table, outcome) in played.iter().zip(&self.outcomes) {
                if self.wanted.csv {
                    desk.rows.write(&mut desk.csv.text, game, [*number, deal], table, outcome);
                }
                if self.wanted.log {
                    let line = log_line(desk.cell, Deal::new(self.seed, deal), *number, table);
                    serde_json::to_writer(&mut desk.log.text, &line).map_err(Error::failure)?;
                    desk.log.text.push(b'\n');
                }
                *number += 1;
            }
            desk.csv.ends.push(desk.csv.text.len());
            desk.log.ends.push(desk.log.text.len());
        }
        Ok(end)
    }
}

impl<G: Played> Work for Worker<'_, G> {
    fn play(&mut self, stretch: &mut Stretch) -> Result<()> {
        let deals = stretch.deals.clone();
        self.numbers.clear();
        self.numbers.extend(
            deals.clone().map(|deal| self.desks.iter().map(|desk| desk.cell.schedule.games_in(deal)).sum::<u64>()),
        );
        stretch.totals.clear();
        for cell in 0..self.desks.len() {
            let desk = &mut self.desks[cell];
            for pages in [&mut desk.csv, &mut desk.log] {
                pages.text.clear();
                pages.ends.clear();
            }
            let mut totals = Totals::new(desk.cell);
            let mut next = deals.start;
            while next < deals.end {
                next = self.play_batch(cell, next..deals.end, deals.start, &mut totals)?;
            }
            stretch.totals.push(totals);
        }

        stretch.csv.clear();
        stretch.log.clear();
        if let [desk] = &mut self.desks[..] {
            std::mem::swap(&mut stretch.csv, &mut desk.csv.text);
            std::mem::swap(&mut stretch.log, &mut desk.log.text);
            return Ok(());
        }
        for (deal, desk) in itertools::iproduct!(0..self.numbers.len(), &self.desks) {
            stretch.csv.extend_from_slice(desk.csv.page(deal));
            stretch.log.extend_from_slice(desk.log.page(deal));
        }
        Ok(())
    }
}

pub(crate) fn log_line<G: Played>(cell: &Cell<G>, deal: Deal, number: u64, table: &Table<G>) -> Value {
    let seats = Seat::all(cell.game.players());
    let agents = seats.clone().map(|seat| table.agent(seat));
    let mut line = json!({
        "game": number,
        "agents": agents.clone().map(|agent| cell.entrants[agent].label.as_str()).collect::<Vec<_>>(),
        "scores": seats.map(|seat| cell.game.score(&table.state, seat)).collect::<Vec<_>>(),
    });
    let knowledge = cell.knowledge[table.agent(Seat::new(0))];
    let start = cell.start(deal, &agents.map(|agent| agent as u8).collect::<Vec<_>>());
    let record = Record { start, moves: table.moves(), end: &table.state, knowledge };
    if let (Value::Object(line), Value::Object(fields)) = (&mut line, cell.game.log(record)) {
        line.extend(fields);
    }
    line
}
