//! What a search needs to know about `master`.
//!
//! A search tries each move in many worlds: whole states that agree with all that the searching seat knows.

use std::hash::{Hash, Hasher};

use arrayvec::ArrayVec;
use salad_engine::master::{self, Master};
use salad_engine::{Game, MAX_PLAYERS, Move, Seat, View};

use super::playouts::{LANES, Players, play_out};
use crate::Table;
use crate::search::{Goal, Playouts, Searchable};
use crate::table::play_trials;

impl Searchable for Master {
    const USUAL_WORLDS: u32 = 256;
    const USUAL_ITERATIONS: u32 = 768;

    type Utility = Goal;
    type Scratch = ();

    fn utility(&self, goal: Goal) -> Goal {
        goal
    }

    fn value(root: View<'_, Self>, goal: &Goal, end: &master::State) -> f32 {
        value(root, *goal, &std::array::from_fn(|seat| root.game().score(end, Seat::new(seat))))
    }

    /// Hashes what tells one node of the search tree from another. A seat's guesses about foods differ in every world,
    /// so hashing them would make every node unique. They are left out, and affect the tree only through the move that
    /// the heuristic suggests.
    fn observe(view: View<'_, Self>, digest: &mut impl Hasher) {
        (view.phase(), view.offered(), view.round().map(master::Round::objective)).hash(digest);
        for seat in Seat::all(view.players()) {
            view.score(seat).hash(digest);
            view.slots(seat).for_each(|food| food.is_some().hash(digest));
        }
    }

    fn finish_quickly(
        playouts: &mut Playouts<Self>,
        root: View<'_, Self>,
        worlds: &[master::State],
        openings: &[Option<Move>],
        values: &mut [f32],
    ) -> bool {
        let Playouts { policy, utility: goal, .. } = playouts;
        let Some(cpu) = policy.lanes else { return false };
        let game = root.game();
        let players = Players::all(policy.as_player());
        worlds.chunks(LANES).enumerate().all(|(chunk, lanes)| {
            let states: ArrayVec<_, LANES> = lanes.iter().collect();
            play_out(cpu, game, &players, None, &states, openings, &mut |opening, endings| {
                let values = &mut values[opening * worlds.len() + chunk * LANES..];
                for (lane, (slot, world)) in values.iter_mut().zip(lanes).enumerate() {
                    if endings.over >> lane & 1 == 1 {
                        *slot = value(root, *goal, &endings.scores(lane));
                        continue;
                    }
                    // This world needs its discards reshuffled. The vector code cannot do that, so the ordinary engine
                    // finishes the game.
                    let mut table = [Table::new(world.clone(), &[])];
                    endings.replay(game, lane, &mut table[0].state);
                    play_trials(game, &mut table, policy);
                    *slot = Self::value(root, goal, &table[0].state);
                }
            })
        })
    }
}

/// The value of a finished game to the searching seat: its share of the win. Unless the goal is the win alone, each
/// objective card that the seat has won adds a little, since that tells moves apart with fewer games.
fn value(root: View<'_, Master>, goal: Goal, scores: &[i32; MAX_PLAYERS]) -> f32 {
    let own = scores[root.seat().index()];
    let scores = &scores[..root.players()];
    let is_first = scores.iter().all(|&score| score <= own);
    let win = f32::from(is_first) / scores.iter().filter(|&&score| score == own).count() as f32;
    win + if goal == Goal::Win { 0.0 } else { own as f32 / root.game().rules().win_at as f32 }
}
