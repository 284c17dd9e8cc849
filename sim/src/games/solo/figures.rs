//! The balance figures of `solo`.

use salad_engine::solo::{Solo, State};
use salad_engine::{Game, Seat};

use crate::games::figures::{BalanceFigures, Counted, Itemised};
use crate::stats::outcome::Outcome;

impl BalanceFigures for Solo {
    type Finished = State;

    const FIGURES: &'static [Counted<Self, State>] = &[];
    const ITEM_FIGURES: &'static [Itemised<Self>] = &[];

    fn with_finished(&self, state: &State, _: &Outcome, count: impl FnOnce(&State)) {
        count(state);
    }

    #[inline]
    fn last_food(&self, state: &State) -> Option<usize> {
        // The row holds the starting food and every right move, so a move beyond those was wrong.
        let view = self.view(state, Seat::new(0));
        view.moves().nth(view.row().len() - 1).map(|(food, _)| state.names().place(food))
    }
}
