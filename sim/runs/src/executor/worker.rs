//! One thread's part of a run: the thread plays a chunk of consecutive deals, and turns the games into totals and text
//! (rows of `games.csv` and lines of the move log).
//!
//! A *cell* is one setting of the run, and a *unit* is one deal in one cell. A deal is played once for each *rotation*
//! of the agents round the table. A `Table` is one game in progress, and agents decide for a batch of tables at once.

use std::ops::Range;

use arrayvec::ArrayVec;
use salad_agents::internal::Seating;
use salad_agents::{Agent, BATCH, Fault, Table};
use salad_base::{Error, Result};
use salad_engine::{Deal, Seat};
use salad_play::games::figures::Rotations;
use salad_play::games::figures::talk::Claim;
use salad_play::games::{GameToLog, SimGame};
use salad_stats::outcome::Outcome;
use serde_json::{Value, json};

use super::rows::Rows;
use crate::aggregate::totals::Totals;
use crate::migrate;
use crate::plan::cell::{Cell, Detail};
use crate::store::writer::{Chunk, Wanted};

/// Plays chunks of deals. The trait hides which card game is played, since that is fixed when the worker is made.
pub(crate) trait Work {
    /// Fills `chunk` with the results of its units.
    fn play(&mut self, chunk: &mut Chunk) -> Result<()>;

    /// The fewest deals that a chunk should have, however long they take.
    fn least_deals(&self) -> u64;
}

pub(crate) struct Worker<'a, G: SimGame> {
    seed: u64,
    wanted: Wanted,
    cells: Vec<CellWork<'a, G>>,
    tables: Vec<Table<G>>,
    /// The cell that `tables` were last played in.
    tables_of: usize,
    outcomes: Vec<Outcome>,
    claims: Vec<Claim>,
    /// For each deal of the chunk, the number of its next game.
    numbers: Vec<u64>,
}

/// A worker's own agents and text for one cell.
struct CellWork<'a, G: SimGame> {
    cell: &'a Cell<G>,
    agents: Vec<Box<dyn Agent<G>>>,
    rows: Rows,
    csv: DealText,
    log: DealText,
}

impl<G: SimGame> CellWork<'_, G> {
    /// Plays the tables one at a time. Before each game, every agent is told the cell, the rotation and its own seats,
    /// so that an agent that runs an outside program can give each seat its own process.
    fn play_one_by_one(
        &mut self,
        cell: usize,
        tables: &mut [Table<G>],
        rotations: impl Iterator<Item = usize>,
    ) -> Result<(), Fault> {
        let game = &self.cell.game;
        for (place, (table, rotation)) in tables.iter_mut().zip(rotations).enumerate() {
            for (number, agent) in self.agents.iter_mut().enumerate() {
                let own = Seat::all(game.players()).filter(|&seat| table.agent(seat) == number);
                agent.sit(Seating { cell, rotation, seats: own.map(|seat| 1 << seat.index()).sum() });
            }
            salad_agents::play(game, std::slice::from_mut(table), &mut self.agents).map_err(|mut fault| {
                fault.table = place;
                fault
            })?;
        }
        Ok(())
    }
}

/// One cell's CSV or log text, with the offset at which each deal's part ends. Cells are played one at a time, but
/// their text is written out deal by deal.
#[derive(Default)]
struct DealText {
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl DealText {
    fn of_deal(&self, deal: usize) -> &[u8] {
        &self.text[deal.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[deal]]
    }
}

impl<'a, G: SimGame> Worker<'a, G> {
    pub fn new(cells: &'a [Cell<G>], seed: u64, wanted: Wanted) -> Self {
        let cells = cells.iter().zip(Rows::of(cells)).map(|(cell, rows)| CellWork {
            cell,
            agents: cell.agents(),
            rows,
            csv: DealText::default(),
            log: DealText::default(),
        });
        Self {
            seed,
            wanted,
            cells: cells.collect(),
            tables: Vec::new(),
            tables_of: 0,
            outcomes: Vec::new(),
            claims: Vec::new(),
            numbers: Vec::new(),
        }
    }

    /// Plays as many of `deals` as fill a batch, in one cell. `first` is the chunk's first deal. Returns the first
    /// deal that is left to play.
    fn play_batch(&mut self, cell: usize, deals: Range<u64>, first: u64, totals: &mut Totals) -> Result<u64> {
        let own = &mut self.cells[cell];
        let Cell { game, schedule, .. } = own.cell;
        // Tables are reused between batches, but a table's state fits only the rules of the cell that made it.
        if std::mem::replace(&mut self.tables_of, cell) != cell {
            self.tables.clear();
        }
        let mut count = 0;
        let mut end = deals.start;
        // How many games each deal has. The schedule takes a division to say, so it is asked only once.
        let mut games = ArrayVec::<usize, BATCH>::new();
        while end < deals.end
            && let rotations = schedule.rotations(end)
            && count + rotations <= BATCH
        {
            games.push(rotations);
            let deal = Deal::new(self.seed, end);
            let order = schedule.order(end, deal);
            for rotation in 0..rotations {
                let seats = schedule.seats(&order, rotation);
                match self.tables.get_mut(count) {
                    Some(table) => own.cell.restart(table.reseat(&seats), deal, &seats),
                    None => self.tables.push(Table::new(own.cell.start(deal, &seats), &seats)),
                }
                if own.cell.measures_talk(end) {
                    self.tables[count].record();
                }
                if own.cell.keeps_points(end) {
                    self.tables[count].keep_points_by_deal();
                }
                count += 1;
            }
            end += 1;
        }
        self.tables.truncate(count);
        if self.wanted.log || own.cell.detail == Detail::Habits {
            self.tables.iter_mut().for_each(Table::record);
        }

        let played = if own.cell.seats_processes() {
            own.play_one_by_one(cell, &mut self.tables, schedule.games(deals.start..end).map(|(_, rotation)| rotation))
        } else {
            salad_agents::play(game, &mut self.tables, &mut own.agents)
        };
        played.map_err(|fault| {
            let (deal, rotation) = schedule.games(deals.start..end).nth(fault.table).unwrap_or((deals.start, 0));
            let number = self.numbers[(deal - first) as usize] + rotation as u64;
            own.cell.failure(number, &self.tables[fault.table].state, fault)
        })?;

        let mut tables = &self.tables[..];
        for (deal, games) in (deals.start..).zip(games) {
            let played = tables.split_off(..games).unwrap_or_default();
            self.outcomes.clear();
            self.outcomes.extend(played.iter().map(|table| Outcome::at(game, table)));
            let dealt = Deal::new(self.seed, deal);
            self.claims.clear();
            for table in played.iter().filter(|_| own.cell.measures_talk(deal)) {
                let start = start_of(own.cell, dealt, table);
                game.find_claims(start, table, &mut own.agents, &mut self.claims).map_err(Error::failed)?;
            }
            let rotations =
                Rotations { number: deal, deal: dealt, tables: played, outcomes: &self.outcomes, claims: &self.claims };
            totals.add_deal(own.cell, &rotations);
            let number = &mut self.numbers[(deal - first) as usize];
            for (table, outcome) in played.iter().zip(&self.outcomes) {
                if self.wanted.csv {
                    own.rows.write(&mut own.csv.text, game, [*number, deal], table, outcome);
                }
                if self.wanted.log {
                    let mut line = log_line(own.cell, dealt, *number, table);
                    if !self.wanted.logs_declarations {
                        migrate::drop_declarations(&mut line);
                    }
                    serde_json::to_writer(&mut own.log.text, &line).map_err(Error::failed)?;
                    own.log.text.push(b'\n');
                }
                *number += 1;
            }
            own.csv.ends.push(own.csv.text.len());
            own.log.ends.push(own.log.text.len());
        }
        Ok(end)
    }
}

impl<G: SimGame> Work for Worker<'_, G> {
    fn least_deals(&self) -> u64 {
        let wanting = self.cells.iter().filter(|own| own.agents.iter().any(Agent::wants_full_batches));
        wanting.map(|own| BATCH / own.cell.schedule.rotations(0)).fold(1, usize::max) as u64
    }

    fn play(&mut self, chunk: &mut Chunk) -> Result<()> {
        let count = self.cells.len() as u64;
        let last = chunk.units.end - 1;
        let deals = chunk.units.start / count..last / count + 1;
        let cells = (chunk.units.start % count) as usize..(last % count) as usize + 1;
        let first_game = |deal: u64| {
            let before = |(place, own): (usize, &CellWork<'_, G>)| {
                own.cell.schedule.games_in(deal + u64::from(place < cells.start))
            };
            self.cells.iter().enumerate().map(before).sum::<u64>()
        };
        self.numbers.clear();
        self.numbers.extend(deals.clone().map(first_game));
        chunk.totals.clear();
        for cell in cells.clone() {
            let own = &mut self.cells[cell];
            for text in [&mut own.csv, &mut own.log] {
                text.text.clear();
                text.ends.clear();
            }
            let mut totals = Totals::new(own.cell);
            let mut next = deals.start;
            while next < deals.end {
                next = self.play_batch(cell, next..deals.end, deals.start, &mut totals)?;
            }
            chunk.totals.push(totals);
        }

        chunk.csv.clear();
        chunk.log.clear();
        if let [own] = &mut self.cells[cells.clone()] {
            std::mem::swap(&mut chunk.csv, &mut own.csv.text);
            std::mem::swap(&mut chunk.log, &mut own.log.text);
            return Ok(());
        }
        for (deal, own) in itertools::iproduct!(0..self.numbers.len(), &self.cells[cells]) {
            chunk.csv.extend_from_slice(own.csv.of_deal(deal));
            chunk.log.extend_from_slice(own.log.of_deal(deal));
        }
        Ok(())
    }
}

/// The game at a table, as it was dealt.
fn start_of<G: SimGame>(cell: &Cell<G>, deal: Deal, table: &Table<G>) -> G::State {
    let seats = Seat::all(cell.game.players());
    let mut start = cell.start(deal, &seats.clone().map(|seat| table.agent(seat) as u8).collect::<Vec<_>>());
    // A playtest's stand-in has the handicap of the person whose seat it takes, and not one of its own.
    seats.for_each(|seat| cell.game.give_handicap(&mut start, seat, G::handicap(&table.state, seat)));
    start
}

/// A finished game as a line of the move log.
pub(crate) fn log_line<G: SimGame>(cell: &Cell<G>, deal: Deal, number: u64, table: &Table<G>) -> Value {
    let seats = Seat::all(cell.game.players());
    let agents = seats.clone().map(|seat| table.agent(seat));
    let mut line = json!({
        "game": number,
        "agents": agents.map(|agent| cell.entrants[agent].label.as_str()).collect::<Vec<_>>(),
        "scores": seats.clone().map(|seat| cell.game.score(&table.state, seat)).collect::<Vec<_>>(),
    });
    if cell.has_handicaps {
        line["handicaps"] = seats.map(|seat| G::handicap(&table.state, seat)).collect();
    }
    let knowledge = cell.knowledge[table.agent(Seat::new(0))];
    let record = GameToLog { start: start_of(cell, deal, table), moves: table.moves(), end: &table.state, knowledge };
    if let (Value::Object(line), Value::Object(fields)) = (&mut line, cell.game.log(record)) {
        line.extend(fields);
    }
    line
}
