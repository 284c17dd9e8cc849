//! Plays a hand in vector registers one move at a time, so that an environment's games can join and leave between
//! moves.
//!
//! Each game has one **lane** of a vector `V`. A **position** is a seat counted from the leader, and the **caller** is
//! the learner, which has one seat in each game.

use fearless_simd::prelude::*;
use salad_engine::tricks::{Phase, Pile, State};
use salad_engine::{Game, Seat};

use super::hand::HandLanes;
use crate::games::tricks::heuristic::trick::{Trick, led_and_under};
use crate::games::tricks::heuristic::{CardChoice, solitaire};
use crate::games::tricks::suits::{Suits, at_most_one};
use crate::lanes::Lanes;

impl<V: Lanes> HandLanes<'_, V> {
    /// Loads a game into one lane. It must have come exactly as far in the hand as the games in the other lanes.
    #[inline(always)]
    pub(super) fn load_lane(&mut self, lane: usize, phase: Phase, state: &State) {
        let Self { game, hand, players, twins, .. } = *self;
        let view = game.view(state, game.turn(state).unwrap_or_default());
        let leader = Seat::new(view.seat().after(Seat::new(self.mover), players));
        self.leader[lane] = leader.index() as i16;
        // Four players with one deck are usual, so they get a copy of the code in which the loop over seats is
        // unrolled.
        match (players, twins) {
            (4, false) => self.load_cards(lane, state, view.unplayed(), leader, 4, false),
            _ => self.load_cards(lane, state, view.unplayed(), leader, players, twins),
        }
        if phase == Phase::Solitaire {
            self.layout.set_lane(lane, view.played(), twins);
        }
        if let Some(play) = view.winning() {
            let Trick { led, under, under_trump, .. } = &mut self.trick;
            [led[lane], under[lane], under_trump[lane]] = led_and_under(view).unwrap_or_default();
            self.trick.pot[lane] = view.pot() as i16;
            self.taker[lane] = play.seat.after(leader, players) as i16;
        }
        if hand.moon().is_some() {
            self.load_takers(lane, view);
        }
    }

    #[inline(always)]
    fn load_cards(&mut self, lane: usize, state: &State, unplayed: Pile, leader: Seat, players: usize, twins: bool) {
        for (position, held) in self.held[..players].iter_mut().enumerate() {
            held.set_lane(lane, state.held(leader.clockwise(position, players)), twins);
        }
        self.unplayed.set_lane(lane, unplayed, twins);
    }

    /// The heuristic's move in every lane.
    #[inline(always)]
    pub(super) fn make_move(&mut self, phase: Phase) -> CardChoice<V> {
        match (phase, self.plan) {
            (Phase::Slough, _) => {
                let choice = self.slough_card(self.mover, None);
                self.mover += usize::from(self.decisions == (self.mover + 1) * self.hand.slough());
                choice
            }
            (Phase::Solitaire, Some(plan)) => {
                let choice = solitaire::lay(plan, &self.seen(0), &self.legal_to_lay(0));
                self.lay(0, choice);
                self.pass_until_playable();
                choice
            }
            _ => self.move_in_trick(),
        }
    }

    #[inline(always)]
    fn move_in_trick(&mut self) -> CardChoice<V> {
        let choice = self.play_card::<false>(self.mover, self.cards, self.opening_lead());
        self.mover += 1;
        if self.mover == self.players {
            self.end_trick::<false>(self.cards);
            self.mover = 0;
            self.cards -= 1;
        }
        choice
    }

    /// A bit for each lane in which the caller, whose seat is `own`, must decide next. `begun` has a bit for each
    /// game in which the caller has already moved, and in those it is not asked for a forced move.
    #[inline(always)]
    pub(super) fn for_caller(&self, phase: Phase, own: V, begun: u64) -> u64 {
        let seat = self.leader + self.mover as i16;
        let is_own = seat.simd_eq(own) | seat.simd_eq(own + self.players as i16);
        is_own.to_bitmask() & !(at_most_one(self.legal(phase)).to_bitmask() & begun)
    }

    /// The cards that are open to the position to move, once the phase has had a move.
    #[inline(always)]
    fn legal(&self, phase: Phase) -> Suits<V> {
        match phase {
            Phase::Slough => self.held[self.mover].once,
            Phase::Solitaire => self.legal_to_lay(0),
            _ => self.legal_in_trick(self.mover, self.seen_in_trick::<false>(self.mover, self.cards).open),
        }
    }
}
