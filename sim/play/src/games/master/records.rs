//! Writes a game of `master` to `games.csv` and to the JSON log, and reads its moves back from the log.

use salad_engine::food::{Food, Names};
use salad_engine::master::{Master, Phase, Round, SILENT, State};
use salad_engine::{Game, Move, Seat};
use salad_stats::outcome::Outcome;
use serde_json::{Value, json};

use crate::games::{CsvRow, GameToLog, Records};

impl Records for Master {
    fn bytes_a_seat(&self) -> [usize; 2] {
        [16, 450]
    }

    fn columns(&self) -> Vec<String> {
        vec!["rounds".to_owned()]
    }

    #[inline]
    fn fill_row(&self, row: &mut CsvRow<'_>, state: &State, _: &Outcome, seat: Seat, _: &[u8]) {
        row.number(self.view(state, seat).rounds().len() as i32);
    }

    fn log(&self, record: GameToLog<'_, Self>) -> Value {
        let first = self.view(&record.start, Seat::new(0));
        let names = record.end.names();
        let dealt = Seat::all(self.players())
            .map(|seat| first.slots(seat).flatten().map(|food| names.of(food)).collect::<Vec<_>>());
        let rounds =
            self.view(record.end, Seat::new(0)).rounds().map(|round| round_json(self, round, names, self.players()));
        json!({"dealt": dealt.collect::<Vec<_>>(), "rounds": rounds.collect::<Value>()})
    }

    fn logged_move(&self, state: &State, line: &Value) -> Option<Move> {
        let seat = self.turn(state)?;
        let rounds = &line["rounds"];
        let view = self.view(state, seat);
        let begun = view.rounds().len();
        let own = |list: &str| {
            let entries = rounds[begun.checked_sub(1)?][list].as_array()?;
            entries.iter().find(|entry| entry[0] == seat.index()).map(|entry| entry[1].as_str())
        };
        match view.phase() {
            // If two face-up objectives are alike, the chosen one is the one whose removal leaves the others in the
            // order that the next round shows.
            Phase::Objective => self.moves_named(state, rounds[begun]["objective"].as_str()?).min_by_key(|step| {
                let left = view.offered().iter().enumerate().filter(|(slot, _)| *slot != step.index());
                left.enumerate().any(|(slot, (_, left))| rounds[begun + 1]["offered"][slot] != left.to_string())
            }),
            Phase::Claim => own("claims")?.map_or(Some(SILENT), |food| self.moves_named(state, food).next()),
            Phase::Play => self.moves_named(state, own("plays")??).next(),
            _ => {
                let food = own("draws")??;
                view.tops().into_iter().position(|top| state.names().of(top) == food).map(Move::new)
            }
        }
    }
}

/// A round as the log has it. Only the first `spoken` seats have had their turn to make a claim.
pub(super) fn round_json(game: &Master, round: Round<'_>, names: Names, spoken: usize) -> Value {
    let in_order = round.start().round(game.players());
    let entry = |seat: Seat, food: Option<Food<'_>>| json!([seat.index(), food.map(|food| names.of(food))]);
    let plays = in_order.clone().filter_map(|seat| Some(entry(seat, Some(round.play(seat)?))));
    let draws = round.next_start().round(game.players()).filter_map(|seat| Some(entry(seat, Some(round.draw(seat)?))));
    let mut fields = json!({"offered": round.offered().collect::<Vec<_>>(), "objective": round.objective()});
    if game.rules().talk {
        fields["claims"] = in_order.take(spoken).map(|seat| entry(seat, round.claim(seat))).collect();
    }
    fields["plays"] = plays.collect();
    fields["winner"] = round.winner().map(Seat::index).into();
    fields["draws"] = draws.collect();
    fields
}
