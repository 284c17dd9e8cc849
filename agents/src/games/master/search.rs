//! What a search needs to know about `master`.

use std::hash::{Hash, Hasher};

use salad_engine::master::{self, Master};
use salad_engine::{Encoded, Game, Seat, View};

use crate::search::{Goal, Searchable};

impl Searchable for Master {
    const USUAL_WORLDS: u32 = 256;
    const USUAL_ITERATIONS: u32 = 768;

    type Utility = Goal;
    type Scratch = ();

    fn utility(&self, goal: Goal) -> Goal {
        goal
    }

    /// The share of the win, and a little for each objective: that tells more of a move than the win alone does.
    fn value(root: View<'_, Self>, goal: &Goal, end: &master::State) -> f32 {
        let end = root.game().view(end, root.seat());
        let objectives = if *goal == Goal::Win { 0 } else { end.score(root.seat()) };
        Self::earned(end) + objectives as f32 / root.game().rules().win_at as f32
    }

    /// Guesses never repeat, so they stay out of the key. They reach it through the heuristic's advice.
    fn observe(view: View<'_, Self>, digest: &mut impl Hasher) {
        (view.phase(), view.offered(), view.round().map(master::Round::objective)).hash(digest);
        for seat in Seat::all(view.players()) {
            view.score(seat).hash(digest);
            view.slots(seat).for_each(|food| food.is_some().hash(digest));
        }
    }
}
