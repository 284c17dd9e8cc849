//! How many points are at stake in a hand, and how the whole game stands beside that.

use salad_engine::tricks::{Hand, Phase, Tricks};
use salad_engine::{Game, Seat, View};

use crate::learned::features::flag;

/// How many features tell how the game stands.
pub(super) const STANDINGS: usize = 6;

/// The size in points of what is at stake in the seat's hand, or in a typical hand while the declarer (the first seat
/// of a deal) has a choice to make. It is at least 1.
pub(crate) fn stake(view: View<'_, Tricks>) -> f32 {
    if view.phase().is_declaring() { typical_stake(view.game()) } else { stake_of(view.this_hand(), view.players()) }
}

/// All that a hand of tricks costs and wins, or the lead that a moon gives its shooter if that is more. In solitaire,
/// it is the gap between the best place and the worst.
#[inline(always)]
pub(super) fn stake_of(hand: &Hand, players: usize) -> f32 {
    let stake = match &hand.compiled().places {
        Some(places) => {
            let places = || places[..players].iter().copied();
            places().max().unwrap_or(0) as f32 - places().min().unwrap_or(0) as f32
        }
        None => (2.0 * hand.cost() as f32 - hand.usual_total() as f32).max(moon_lead(hand).abs()),
    };
    stake.max(1.0)
}

/// How many fewer points than each other seat a seat gets for shooting the moon, which is taking all that costs points.
#[inline(always)]
pub(super) fn moon_lead(hand: &Hand) -> f32 {
    hand.moon().map_or(0.0, |moon| moon.others as f32 - moon.shooter as f32)
}

/// The mean stake of a game's deals.
fn typical_stake(game: &Tricks) -> f32 {
    let (mut stakes, mut deals) = (0.0, 0.0);
    for (place, hand) in game.hands().iter().enumerate() {
        let times = game.quotas().get(place).map_or(1, |quota| quota.deals(game.players())) as f32;
        stakes += times * stake_of(hand, game.players());
        deals += times;
    }
    stakes / deals
}

/// The stake of each of a game's hands, and their mean over its deals.
pub(super) struct Stakes {
    of_hands: Vec<f32>,
    typical: f32,
}

impl Stakes {
    pub(super) fn new(game: &Tricks) -> Self {
        let of_hands = game.hands().iter().map(|hand| stake_of(hand, game.players())).collect();
        Self { of_hands, typical: typical_stake(game) }
    }

    /// The features that matter to a seat that plays to win or not to lose: its gaps to the lowest and the highest
    /// total, its rank, and how much the later deals have at stake. The totals include any handicaps.
    #[inline]
    pub(super) fn standings(&self, view: View<'_, Tricks>) -> [f32; STANDINGS] {
        let game = view.game();
        let own = view.score(view.seat());
        let (mut lowest, mut highest, mut ahead) = (own, own, 0);
        for score in Seat::all(view.players()).map(|seat| view.score(seat)) {
            (lowest, highest, ahead) = (lowest.min(score), highest.max(score), ahead + i32::from(score < own));
        }
        let is_picking = view.phase() == Phase::ChooseHand;
        let now = if is_picking { self.typical } else { self.of_hands[view.hand_index()] };
        let later = match game.end_at() {
            // The highest total grows by about twice a seat's fair share of each hand.
            Some(end) => (end as f32 - highest as f32) * view.players() as f32 / 2.0 - now,
            None if game.quotas().is_empty() => self.of_hands[view.hand_index() + 1..].iter().sum(),
            None => {
                let picked: f32 = view.picks().iter().map(|&place| self.of_hands[usize::from(place)]).sum();
                self.typical * (game.most_hands() - usize::from(is_picking)) as f32 - picked
            }
        };
        let later = if later > 0.0 { later } else { 0.0 };
        let share = 1.0 / (now + later);
        [
            (2.0 * (own as f32 - lowest as f32) * share).min(2.0),
            (2.0 * (highest as f32 - own as f32) * share).min(2.0),
            ahead as f32 / (view.players() - 1) as f32,
            later * share,
            flag(game.end_at().is_some()),
            (0.5 * now / self.typical).min(2.0),
        ]
    }
}
