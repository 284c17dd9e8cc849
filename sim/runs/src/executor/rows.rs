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

/// Every hand that any cell plays has a column, which is empty in the other cells.
pub(crate) fn hand_columns<G: SimGame>(cells: &[Cell<G>]) -> Vec<String> {
    cells.iter().flat_map(|cell| cell.game.hand_names()).unique().collect()
}

/// Whether there is a column that counts each game's hands.
pub(crate) fn counts_hands<G: SimGame>(cells: &[Cell<G>]) -> bool {
    cells.iter().any(|cell| cell.game.repeats_hands())
}

pub fn header<G: SimGame>(cells: &[Cell<G>]) -> Vec<u8> {
    let hands = hand_columns(cells).into_iter().map(|name| format!("hand_{name}"));
    let hands = hands.chain(counts_hands(cells).then(|| "hands".to_owned()));
    let mut line = csv_fields(COLUMNS.map(str::to_owned).into_iter().chain(cells[0].game.columns()).chain(hands));
    line.push(b'\n');
    line
}

/// Writes the rows of one cell.
pub struct Rows {
    cell: usize,
    /// Each entrant's label and its knowledge of food, as CSV fields.
    entrants: Vec<[Vec<u8>; 2]>,
    /// For each hand's column, the index of that hand in this cell's game, if the game has it.
    hands: Vec<Option<usize>>,
    counts_hands: bool,
    /// The fields that begin every row of the current game.
    start: Vec<u8>,
}

impl Rows {
    pub fn new<G: SimGame>(number: usize, cell: &Cell<G>, hand_columns: &[String], counts_hands: bool) -> Self {
        let own = cell.game.hand_names();
        let hands = hand_columns.iter().map(|name| own.iter().position(|own| own == name)).collect();
        let entrants = cell.entrants.iter().zip(&cell.knowledge);
        let entrants =
            entrants.map(|(entrant, knowledge)| [csv_fields([&entrant.label]), csv_fields([knowledge.to_string()])]);
        Self { cell: number, entrants: entrants.collect(), hands, counts_hands, start: Vec::new() }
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
            out.push(b'\n');
        }
    }
}
