//! The balance figures of `solo`.

use salad_engine::solo::{Solo, State};
use salad_engine::{Game, Seat};

use super::Balanced;

impl Balanced for Solo {
    #[inline]
    fn last_food(&self, state: &State) -> Option<usize> {
        // The row holds the starting food and every right move, so a move beyond those was wrong.
        let view = self.view(state, Seat::new(0));
        view.moves().nth(view.row().len() - 1).map(|(food, _)| state.names().place(food))
    }
}
