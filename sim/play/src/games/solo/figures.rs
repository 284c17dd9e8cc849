//! What `solo` adds to a report. The game has no balance figures, but it names the wrong move that ended each game.

use salad_agents::Table;
use salad_engine::solo::{Solo, State};
use salad_engine::{Game, Seat};

use crate::games::figures::{BalanceFigures, Counted, Itemised, WrongMove};

impl BalanceFigures for Solo {
    type Finished = State;

    const FIGURES: &'static [Counted<Self, State>] = &[];
    const ITEM_FIGURES: &'static [Itemised<Self>] = &[];

    fn with_finished(&self, table: &Table<Self>, count: impl FnOnce(&State)) {
        count(&table.state);
    }

    #[inline]
    fn wrong_move(&self, state: &State) -> Option<WrongMove> {
        // The row holds the starting food and every right move, so a move beyond those was wrong.
        let view = self.view(state, Seat::new(0));
        let (food, gap) = view.moves().nth(view.row().len() - 1)?;
        let nutrient = view.nutrient()?;
        let names = state.names();
        let left = gap.checked_sub(1).and_then(|place| view.row().nth(place));
        let too_high = left.filter(|left| left.place(nutrient) > food.place(nutrient));
        let too_low = || view.row().nth(gap).filter(|right| right.place(nutrient) < food.place(nutrient));
        let pair = too_high.map(|left| [left, food]).or_else(|| too_low().map(|right| [food, right]));
        Some(WrongMove { food: names.place(food), pair: pair.map(|pair| pair.map(|food| names.place(food))) })
    }
}
