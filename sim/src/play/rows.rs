//! The rows of `games.csv`. Their text fields are quoted once a run, which leaves only numbers for each game.

use std::sync::LazyLock;

use itertools::Itertools;
use salad_agents::Table;
use salad_engine::Seat;

use crate::figures::outcome::Outcome;
use crate::games::Played;
use crate::setup::cell::Cell;
use crate::text::csv_fields;

const COLUMNS: [&str; 8] = ["game", "deal", "cell", "seat", "agent", "score", "rank", "win"];

/// One seat's share of a win or a loss, by how many seats split it.
const SHARES: [&str; 9] =
    ["0", "1", "0.5", "0.3333333333333333", "0.25", "0.2", "0.16666666666666666", "0.14285714285714285", "0.125"];

const SMALL: i32 = 1000;

/// Each number from `-SMALL` up to `SMALL` after a comma, with its length in the last byte.
static SMALL_FIELDS: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
    let field = |number: i32| {
        let text = format!(",{number}");
        std::array::from_fn(|index| {
            if index == 7 { text.len() as u8 } else { text.as_bytes().get(index).copied().unwrap_or(0) }
        })
    };
    (-SMALL..SMALL).map(field).collect()
});

/// Every hand that any cell plays has a column, which is empty in the other cells.
pub(crate) fn hand_columns<G: Played>(cells: &[Cell<G>]) -> Vec<String> {
    cells.iter().flat_map(|cell| cell.game.hand_names()).unique().collect()
}

pub(crate) fn header<G: Played>(cells: &[Cell<G>]) -> Vec<u8> {
    let hands = hand_columns(cells).into_iter().map(|name| format!("hand_{name}"));
    let mut line = csv_fields(COLUMNS.map(str::to_owned).into_iter().chain(cells[0].game.columns()).chain(hands));
    line.push(b'\n');
    line
}

/// A row being written. Each field brings the comma before it.
pub(crate) struct Row<'a> {
    out: &'a mut Vec<u8>,
    small: &'a [[u8; 8]],
}

impl Row<'_> {
    #[inline]
    pub(crate) fn number(&mut self, number: i32) {
        // Scores are small and of unpredictable length: a fixed-size copy from a table needs no branch on that.
        match self.small.get(number.wrapping_add(SMALL) as usize) {
            Some(field) => {
                let end = self.out.len() + usize::from(field[7]);
                self.out.extend_from_slice(field);
                self.out.truncate(end);
            }
            None => self.text(itoa::Buffer::new().format(number).as_bytes()),
        }
    }

    #[inline]
    pub(crate) fn share(&mut self, among: usize) {
        if among < 2 { self.number(among as i32) } else { self.text(SHARES[among].as_bytes()) }
    }

    /// A field that is already quoted, if it needs to be.
    #[inline]
    pub(crate) fn text(&mut self, field: &[u8]) {
        self.out.push(b',');
        self.out.extend_from_slice(field);
    }
}

/// Writes the rows of one cell.
pub(crate) struct Rows {
    cell: usize,
    /// By entrant: its label and its knowledge, as fields.
    entrants: Vec<[Vec<u8>; 2]>,
    /// By column: the place of its hand in this cell.
    hands: Vec<Option<usize>>,
    start: Vec<u8>,
}

impl Rows {
    pub(crate) fn new<G: Played>(number: usize, cell: &Cell<G>, hand_columns: &[String]) -> Self {
        let own = cell.game.hand_names();
        let hands = hand_columns.iter().map(|name| own.iter().position(|own| own == name)).collect();
        let entrants = cell.entrants.iter().zip(&cell.knowledge);
        let entrants =
            entrants.map(|(entrant, knowledge)| [csv_fields([&entrant.label]), csv_fields([knowledge.to_string()])]);
        Self { cell: number, entrants: entrants.collect(), hands, start: Vec::new() }
    }

    #[inline]
    pub(crate) fn write<G: Played>(
        &mut self,
        out: &mut Vec<u8>,
        game: &G,
        [number, deal]: [u64; 2],
        table: &Table<G>,
        outcome: &Outcome,
    ) {
        let small = &SMALL_FIELDS[..];
        self.start.clear();
        self.start.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        let mut start = Row { out: &mut self.start, small };
        start.text(itoa::Buffer::new().format(deal).as_bytes());
        start.number(self.cell as i32);

        for seat in Seat::all(game.players()) {
            let [label, knowledge] = &self.entrants[table.agent(seat)];
            out.extend_from_slice(&self.start);
            let mut row = Row { out, small };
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
            out.push(b'\n');
        }
    }
}
