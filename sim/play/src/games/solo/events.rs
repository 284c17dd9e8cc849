//! What can happen in the rest of a game of `solo`. Advice explains a move by how often each event follows it.

use salad_engine::solo::{Solo, State};
use salad_engine::{Game, Move};

use crate::games::Events;
use crate::games::narration::mover;

impl Events for Solo {
    fn events(&self, world: &State, moves: &[Move], happened: &mut dyn FnMut(String, f32)) {
        let root = mover(self, world);
        let seat = root.seat();
        let mut end = world.clone();
        moves.iter().for_each(|&step| self.play_unchecked(&mut end, step));
        let now = root.score(seat);
        let score = self.score(&end, seat);
        if score > now {
            let food = if root.nutrient().is_some() { "this food" } else { "its first food" };
            happened(format!("puts {food} right"), -2.0);
        }
        for &from in self.rules().titles.iter().filter(|&&from| now + 1 < from && from <= score) {
            happened(format!("reaches {}", self.achievement(from)), -1.0);
        }
    }
}
