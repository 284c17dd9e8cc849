//! The group of features `house_rules`, which tells a learned model about optional rules. Version 1 of the engine's
//! observations (a player's view as a row of numbers) cannot express these rules.
//!
//! The group covers where the slough (the cards passed on before play) goes, who can still shoot the moon (take
//! everything that costs points), tricks that cost extra, and limits on leading. Trained models depend on these exact
//! numbers.

use salad_engine::tricks::{Card, Rank, Suit, Tricks};
use salad_engine::{Seat, View};

use crate::learned::features::flag;

pub(super) const DIRECTION: usize = 2;
const SHARED: usize = DIRECTION + 12;
const OF_CARD: usize = 3;
pub(super) const INPUTS: usize = SHARED + OF_CARD;

/// Whether the slough goes left, and whether it goes right.
pub(super) fn direction(view: View<'_, Tricks>) -> [f32; DIRECTION] {
    let receiver = view.this_hand().slough_to(view.seat());
    [view.seat().left(view.players()), view.seat().right(view.players())].map(|seat| flag(seat == receiver))
}

pub(super) struct HouseRules<'a> {
    view: View<'a, Tricks>,
    pub(super) shared: [f32; SHARED],
}

impl<'a> HouseRules<'a> {
    /// `scale` is the feature value that stands for 100 points, so 25 points become `0.25 * scale`. The caller passes
    /// the scale of the row's other features, so that all of them measure points alike.
    pub(super) fn new(view: View<'a, Tricks>, scale: f32) -> Self {
        let hand = view.this_hand();
        let tricks = view.game().hand_size();
        let now = view.plays().len() / view.players();
        let extra = |trick: usize| 0.01 * scale * (hand.points_of_trick(trick) - hand.trick_points()) as f32;
        let own = view.can_shoot(view.seat());
        let rival = Seat::all(view.players()).find(|&seat| !own && view.can_shoot(seat));
        let gone = (view.played().cards() & hand.costly()).len() as f32 / hand.costly().len().max(1) as f32;
        let taken = view.points().iter().sum::<i32>() as f32 / hand.cost().max(1) as f32;
        let lead = hand.moon().map_or(0.0, |moon| (moon.others - moon.shooter) as f32 / hand.cost() as f32);
        let live = flag(own || rival.is_some());
        let [left, right] = direction(view);
        let shared = [
            left,
            right,
            flag(own),
            flag(own && view.takers() != 0),
            flag(rival.is_some()),
            flag(rival.is_some() && rival == view.winning().map(|play| play.seat)),
            flag(rival.is_some_and(|rival| view.trick().iter().all(|play| play.seat != rival))),
            live * gone,
            live * taken.clamp(-1.0, 1.0),
            live * lead.clamp(-2.0, 2.0),
            extra(now).clamp(-4.0, 4.0),
            (now + 1..tricks - 1).map(extra).sum::<f32>().clamp(-4.0, 4.0),
            flag(now == 0 && hand.safe_first_trick()),
            flag(!view.is_broken()),
        ];
        Self { view, shared }
    }

    pub(super) fn of_card(&self, suit: usize, rank: usize) -> [f32; OF_CARD] {
        let card = Card::new(Suit::ALL[suit], Rank::ALL[rank]);
        let hand = self.view.this_hand();
        let unbroken = !self.view.is_broken();
        [
            hand.opening_lead() == Some(card),
            unbroken && hand.unbroken() == Some(card.suit()),
            unbroken && hand.breakers().contains(card),
        ]
        .map(flag)
    }
}
