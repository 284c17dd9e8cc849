//! `tricks` in `games.csv` and the log.

use salad_engine::tricks::{Card, State, Tricks};
use salad_engine::{Game, Move, Seat};
use serde_json::{Value, json};

use crate::games::{Record, Records, Row};
use crate::stats::outcome::Outcome;

impl Records for Tricks {
    fn hand_names(&self) -> Vec<String> {
        self.hands().iter().map(|hand| hand.name().to_owned()).collect()
    }

    #[inline]
    fn hand_count(&self) -> usize {
        self.hands().len()
    }

    #[inline]
    fn hand_points(state: &State, hand: usize, seat: Seat) -> i32 {
        state.hand_points(hand, seat)
    }

    fn bytes_a_seat(&self) -> [usize; 2] {
        [18 + 3 * self.hands().len(), self.hands().len() * (30 + 14 * self.hand_size() + 9 * self.rules().slough)]
    }

    fn columns(&self) -> Vec<String> {
        vec!["loss".to_owned()]
    }

    #[inline]
    fn fill_row(&self, row: &mut Row<'_>, _: &State, outcome: &Outcome, seat: Seat, _: &[u8]) {
        row.share(outcome.last_among(seat));
    }

    fn log(&self, record: Record<'_, Self>) -> Value {
        let mut state = record.start;
        let mut steps = record.moves.iter();
        let seats = Seat::all(self.players());
        let hands = self.hands().iter().enumerate().map(|(index, hand)| {
            let dealt: Vec<Vec<Card>> = seats.clone().map(|seat| state.held(seat).iter().collect()).collect();
            let mut moves = Vec::new();
            for &step in steps.by_ref().take(self.players() * (hand.slough() + self.hand_size())) {
                moves.push((self.turn(&state).map(Seat::index), Card::of(step)));
                self.play_unchecked(&mut state, step);
            }
            let points: Vec<i32> = seats.clone().map(|seat| state.hand_points(index, seat)).collect();
            json!({"name": hand.name(), "dealt": dealt, "moves": moves, "points": points})
        });
        json!({"hands": hands.collect::<Value>()})
    }

    fn logged_move(&self, state: &State, line: &Value) -> Option<Move> {
        let view = self.view(state, self.turn(state)?);
        let made = view.plays().len() + Seat::all(self.players()).map(|seat| state.sloughed(seat).len()).sum::<usize>();
        self.moves_named(state, line["hands"][view.hand_index()]["moves"][made][1].as_str()?).next()
    }
}
