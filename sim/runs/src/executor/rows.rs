//! The rows of `games.csv`. Their text fields are quoted once a run, which leaves only numbers for each game.
//!
//! A row is one seat of one game. A *cell* is one setting of the run, and an *entrant* is one distinct agent in it.

use itertools::Itertools;
use salad_agents::Table;
use salad_base::text::csv_fields;
use salad_engine::Seat;
use salad_play::games::{CsvRow, SimGame};
use salad_stats::outcome::Outcome;

use crate::plan::cell::Cell;

const COLUMNS: [&str; 8] = ["game", "deal", "cell", "seat", "agent", "score", "rank", "win"];

/// The columns that only some runs have. They come last, in this order.
struct OptionalColumns {
    /// Every hand that any cell plays has a column, which is empty in the other cells.
    hands: Vec<String>,
    /// Whether a column counts each game's hands.
    counts_hands: bool,
    /// Whether a column has each seat's handicap, which its score includes.
    has_handicaps: bool,
}

impl OptionalColumns {
    fn of<G: SimGame>(cells: &[Cell<G>]) -> Self {
        Self {
            hands: cells.iter().flat_map(|cell| cell.game.hand_names()).unique().collect(),
            counts_hands: cells.iter().any(|cell| cell.game.repeats_hands()),
            has_handicaps: cells.iter().any(|cell| cell.has_handicaps),
        }
    }
}

pub fn header<G: SimGame>(cells: &[Cell<G>]) -> Vec<u8> {
    let OptionalColumns { hands, counts_hands, has_handicaps } = OptionalColumns::of(cells);
    let others = [counts_hands.then_some("hands"), has_handicaps.then_some("handicap")].into_iter().flatten();
    let optional = hands.into_iter().map(|name| format!("hand_{name}")).chain(others.map(str::to_owned));
    let mut line = csv_fields(COLUMNS.map(str::to_owned).into_iter().chain(cells[0].game.columns()).chain(optional));
    line.push(b'\n');
    line
}

/// Writes the rows of one cell.
pub struct Rows {
    /// The number in the column `cell`.
    pub(crate) cell: usize,
    /// Each entrant's label and its knowledge of food, as CSV fields.
    entrants: Vec<[Vec<u8>; 2]>,
    /// For each hand's column, the index of that hand in this cell's game, if the game has it.
    hands: Vec<Option<usize>>,
    counts_hands: bool,
    has_handicaps: bool,
    /// The fields that begin every row of the current game.
    start: Vec<u8>,
}

impl Rows {
    /// A writer for each of a run's cells.
    pub fn of<G: SimGame>(cells: &[Cell<G>]) -> Vec<Self> {
        let OptionalColumns { hands, counts_hands, has_handicaps } = OptionalColumns::of(cells);
        let writers = cells.iter().enumerate().map(|(number, cell)| {
            let own = cell.game.hand_names();
            let hands = hands.iter().map(|name| own.iter().position(|own| own == name)).collect();
            let entrants = cell.entrants.iter().zip(&cell.knowledge);
            let entrants = entrants
                .map(|(entrant, knowledge)| [csv_fields([&entrant.label]), csv_fields([knowledge.to_string()])]);
            Self { cell: number, entrants: entrants.collect(), hands, counts_hands, has_handicaps, start: Vec::new() }
        });
        writers.collect()
    }

    #[inline]
    pub fn write<G: SimGame>(
        &mut self,
        out: &mut Vec<u8>,
        game: &G,
        [number, deal]: [u64; 2],
        table: &Table<G>,
        outcome: &Outcome,
    ) {
        self.start.clear();
        self.start.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        let mut start = CsvRow::new(&mut self.start);
        start.text(itoa::Buffer::new().format(deal).as_bytes());
        start.number(self.cell as i32);

        for seat in Seat::all(game.players()) {
            let [label, knowledge] = &self.entrants[table.agent(seat)];
            out.extend_from_slice(&self.start);
            let mut row = CsvRow::new(out);
            row.number(seat.index() as i32);
            row.text(label);
            row.number(outcome.score(seat));
            row.number(outcome.rank(seat).into());
            row.share(outcome.first_among(seat));
            game.fill_row(&mut row, &table.state, outcome, seat, knowledge);
            for hand in &self.hands {
                match *hand {
                    Some(hand) => row.number(G::hand_points(&table.state, hand, seat)),
                    None => row.text(b""),
                }
            }
            if self.counts_hands {
                row.number(G::hands_played(&table.state) as i32);
            }
            if self.has_handicaps {
                row.number(G::handicap(&table.state, seat));
            }
            out.push(b'\n');
        }
    }
}
