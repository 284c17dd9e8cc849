//! Features for the solitaire hand that rest on where the hidden cards are likely to be: which seats a card would let
//! play, and which seats would be held up if it were kept.

use fearless_simd::{f32x8, prelude::*};
use salad_engine::tricks::{Card, Rank, Suit, Tricks};
use salad_engine::{MAX_PLAYERS, View};

use super::evidence::{over, under};
use super::{Beliefs, BySeat, not, others, place, standings, sum};
use crate::learned::features::flag;

pub(crate) const OWN: usize = 11;
pub(crate) const INPUTS: usize = standings::INPUTS + OWN;

pub(crate) struct SolitaireBeliefs<'a, S: Simd> {
    view: View<'a, Tricks>,
    beliefs: Beliefs<S>,
    /// How near each seat is to going out: 1 with one card left, less with more, and 0 once it is out.
    nearness: BySeat<S>,
    /// 1 for a seat that would go out first if nobody passed.
    ahead: BySeat<S>,
    /// The chance that a seat which is still in has nothing to play.
    stuck: BySeat<S>,
}

impl<'a, S: Simd> SolitaireBeliefs<'a, S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, view: View<'a, Tricks>) -> Self {
        let beliefs = Beliefs::new(simd, view);
        let [mut racing, mut nearness, mut ahead] = [[0.0; MAX_PLAYERS]; 3];
        for seat in others(view).filter(|&seat| view.count(seat) > 0) {
            let place = place(view, seat);
            racing[place] = 1.0;
            nearness[place] = 2.0 / (view.count(seat) + 1) as f32;
            ahead[place] = flag(view.count(seat) < view.count(view.seat()));
        }
        let stuck = f32x8::load_array(simd, racing) * beliefs.lacks_all(view.playable().bits());
        let nearness = f32x8::load_array(simd, nearness);
        let ahead = f32x8::load_array(simd, ahead);
        Self { view, beliefs, nearness, ahead, stuck }
    }

    #[inline(always)]
    pub(crate) fn of_card(&self, suit: usize, rank: usize) -> [f32; OWN] {
        let card = Card::new(Suit::ALL[suit], Rank::ALL[rank]);
        let start = self.view.this_hand().layout_start();
        let up = if card.rank() >= start { over(card) } else { 0 };
        let down = if card.rank() <= start { under(card) } else { 0 };
        let bit = 1_u64 << card.index();
        let next = self.beliefs.holds_of((up | down) & (bit << 1 | bit >> 1));
        let beyond = self.beliefs.holds_of(up | down);
        let held_up = not(self.beliefs.lacks_all(up | down));
        [
            self.stuck[0],
            sum(self.stuck) / 2.0,
            sum(self.stuck * self.ahead),
            next[0],
            sum(next * self.nearness),
            sum(next * self.stuck),
            sum(next * self.ahead),
            sum(beyond * self.nearness) / 2.0,
            sum(held_up) / 2.0,
            sum(held_up * self.nearness),
            sum(held_up * self.ahead),
        ]
    }
}
