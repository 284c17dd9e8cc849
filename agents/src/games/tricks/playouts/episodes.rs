//! The heuristic as the opponent in a reinforcement-learning environment, played in the lanes of vector registers.
//!
//! An **episode** is one of the environment's games, and the **caller** is the learner, which has one seat in each. A
//! game's **point** is how many decisions it has had. Games drift apart, but all lanes must be at the same point. So
//! the lanes go through a phase of a hand point by point. A game joins them when they reach its point, and leaves when
//! the caller must decide. The moves made meanwhile are then replayed in its state.

use std::ops::Range;

use fearless_simd::prelude::*;
use salad_engine::tricks::{Phase, State, Tricks};
use salad_engine::{Game, Seat};

use super::hand::HandLanes;
use super::record::{Joined, MoveLog};
use super::{HandPlayers, WaitingGames};
use crate::agent::Opposed;
use crate::games::tricks::heuristic::Policy;
use crate::lanes::{Lanes, dispatch_fast_lanes};

impl Policy {
    /// Plays each game on until it is over, the caller must decide, a declaration is due, or its hand does not fit the
    /// lanes.
    pub(crate) fn play_to_callers(&mut self, game: &Tricks, episodes: &mut [Opposed<'_, State>]) {
        dispatch_fast_lanes!(self.cpu, simd => play_in(simd, self, game, episodes));
    }
}

#[inline(always)]
fn play_in<S: Simd>(simd: S, policy: &mut Policy, game: &Tricks, episodes: &mut [Opposed<'_, State>]) {
    let Policy { plans, scorings, queue, .. } = policy;
    for (index, episode) in episodes.iter_mut().enumerate() {
        queue.offer(game, index, episode);
    }
    let mut record = MoveLog::new();
    while let Some((point, first)) = queue.earliest() {
        let view = game.view(episodes[first].state, Seat::new(0));
        let hand = view.this_hand();
        let Some(scoring) = &scorings[hand.contract()] else {
            queue.pop(point, episodes);
            continue;
        };
        let who = HandPlayers { hand, scoring, plan: Some(&plans[hand.contract()]), seats: &[] };
        let mut lanes = HandLanes::<S::i16s>::new(simd, game, who);
        lanes.go_to(episodes[first].state);
        let each = lanes.hand.slough() + if view.phase() == Phase::Slough { 0 } else { game.hand_size() };
        let moves = game.players() * each - lanes.decisions;
        play_phase(&mut lanes, view.phase(), point..point + moves, queue, episodes, &mut record);
        record.catch_up(simd.level(), game, moves, queue, episodes);
    }
}

/// Goes through the `points` that are left of a phase, until the lanes are empty.
/// Games that find no free lane stay in the queue, for another pass.
#[inline(always)]
fn play_phase<V: Lanes>(
    lanes: &mut HandLanes<'_, V>,
    phase: Phase,
    points: Range<usize>,
    queue: &mut WaitingGames,
    episodes: &[Opposed<'_, State>],
    record: &mut MoveLog,
) {
    // The caller's seat in each lane.
    let mut own = lanes.leader;
    // A bit for each lane that has a game, and a bit for each lane in whose game the caller has already moved.
    let mut occupied: u64 = 0;
    let mut begun: u64 = 0;
    for (made, point) in points.clone().enumerate() {
        while occupied != (1 << V::LEN) - 1
            && let Some(index) = queue.pop(point, episodes)
        {
            queue.prefetch(point, episodes);
            let lane = occupied.trailing_ones() as usize % V::LEN;
            let episode = &episodes[index];
            lanes.load_lane(lane, phase, episode.state);
            own[lane] = episode.own.index() as i16;
            begun = begun & !(1 << lane) | u64::from(episode.begun) << lane;
            occupied |= 1 << lane;
            record.joined.push(Joined { game: index as u16, lane: lane as u8, before: made as u8 });
        }
        if occupied == 0 {
            return;
        }
        queue.prefetch(point + 1, episodes);
        lanes.make_move(phase).index().store_slice(&mut record.cards[made][..V::LEN]);
        let leaving = if point + 1 == points.end { occupied } else { lanes.for_caller(phase, own, begun) };
        record.left[made] = leaving as u32;
        occupied &= !leaving;
    }
}
