//! Writes a game of `solo` to `games.csv` and to the JSON log, and reads its moves back from the log.

use salad_engine::food::Nutrient;
use salad_engine::solo::{Phase, Solo, State};
use salad_engine::{Game, Move, Seat};
use salad_stats::outcome::Outcome;
use serde_json::{Value, json};

use crate::games::{CsvRow, GameToLog, Records};

impl Records for Solo {
    fn bytes_a_seat(&self) -> [usize; 2] {
        [48, 220]
    }

    fn columns(&self) -> Vec<String> {
        ["knowledge", "nutrient", "achievement", "chosen"].map(str::to_owned).into()
    }

    #[inline]
    fn fill_row(&self, row: &mut CsvRow<'_>, state: &State, outcome: &Outcome, seat: Seat, knowledge: &[u8]) {
        row.text(knowledge);
        row.text(self.rules().nutrient.name().as_bytes());
        row.text(self.achievement(outcome.score(seat)).name().as_bytes());
        row.text(self.view(state, seat).nutrient().map_or("", Nutrient::name).as_bytes());
    }

    fn log(&self, record: GameToLog<'_, Self>) -> Value {
        let view = self.view(record.end, Seat::new(0));
        let names = record.end.names();
        let moves: Vec<_> = view.moves().map(|(food, gap)| (names.of(food), gap)).collect();
        json!({"knowledge": record.knowledge, "nutrient": view.nutrient(), "start": names.of(view.starting_food()), "moves": moves})
    }

    fn logged_move(&self, state: &State, line: &Value) -> Option<Move> {
        let view = self.view(state, Seat::new(0));
        let made = &line["moves"][view.moves().count()];
        match view.phase() {
            Phase::Nutrient => self.moves_named(state, line["nutrient"].as_str()?).next(),
            Phase::Food => self.moves_named(state, made[0].as_str()?).next(),
            _ => Some(Move::new(made[1].as_u64()?.try_into().ok()?)),
        }
    }
}
