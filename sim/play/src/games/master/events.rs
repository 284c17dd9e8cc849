//! What can happen to a seat in the next rounds of `master`. Advice explains a move by how often each event follows it.

use salad_engine::master::{Master, Phase, State};
use salad_engine::{Game, Move};

use crate::games::Events;
use crate::games::narration::mover;

impl Events for Master {
    fn events(&self, world: &State, moves: &[Move], happened: &mut dyn FnMut(String, f32)) {
        let root = mover(self, world);
        let seat = root.seat();
        let mut end = world.clone();
        moves.iter().for_each(|&step| self.play_unchecked(&mut end, step));
        let decided = root.finished_rounds().len();
        let names = match root.phase() {
            Phase::Draw => ["the next objective", "the objective after next"],
            _ => ["this objective", "the next objective"],
        };
        for (name, round) in names.into_iter().zip(self.view(&end, seat).rounds().skip(decided)) {
            if round.winner() == Some(seat) {
                happened(format!("takes {name}"), -1.0);
            }
        }
        if self.score(&end, seat) == root.score(seat) {
            happened("takes no more objectives".to_owned(), 0.5);
        }
    }
}
