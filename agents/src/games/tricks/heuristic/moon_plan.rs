//! Turns a hand's moon and the heuristic's weights into the 16-bit integers and tables that the vector code works with.
//!
//! To shoot the moon is to take everything that costs points. A **loser** is a card that would lose a trick, and the
//! **slough** is the cards passed on before play.

use libm::{expf, logf};
use salad_engine::Game;
use salad_engine::tricks::{Hand, Tricks};

use super::plan::HandPlan;
use super::weights::{HandKind, MoonWeights};
use crate::lanes::{Constant, Curve, curve, whole};

/// Cards and tricks are counted in quarters.
pub(super) const QUARTERS: i16 = 4;

/// The weight of one loser in a suit that costs nothing.
const LOSER: f32 = 32.0;

/// A card is dear if it costs at least this many times as much as the cheapest card that costs points.
const DEAR: i32 = 4;

/// How many cards and tricks cost points in a hand. A card counts once, even if there are two decks.
pub(super) fn stakes(game: &Tricks, hand: &Hand) -> usize {
    hand.costly().len() + (0..game.hand_size()).filter(|&trick| hand.points_of_trick(trick) > 0).count()
}

#[derive(Clone, Debug)]
pub(super) struct MoonPlan {
    /// Playing high cards is no way to capture a few particular cards, or to outlast trumps. In such a hand, a seat that
    /// shoots or stops a moon plays by this plan, in which whatever costs points is a prize.
    pub(super) as_contest: Option<Box<HandPlan>>,
    pub(super) suits: [MoonSuit; 4],
    /// Entry 0 is for the slough, and each other entry for that many tricks left.
    stages: Vec<MoonStage>,
    /// How many cards and tricks cost points, and how much more a dear card counts, both in quarters.
    pub(super) everything: i16,
    pub(super) dear_extra: i16,
    /// A count times this, divided by 256, is that count's share of `everything` in 16ths.
    pub(super) share: i16,
    /// Looked up by the share that has been taken: what stopping a rival is worth, and a quarter of the weight of the
    /// extra losers that a shooter accepts.
    pub(super) alarm: Curve,
    pub(super) commitment: Curve,
    /// Looked up by how many cards of a suit the other seats hold: how many leads it takes to draw them out.
    pub(super) rounds: Curve,
    /// The cards that a seat keeps in the slough.
    pub(super) kept: i16,
    /// The weight `shoot_each_sloughed` on the scale of losers, and `few_followers` for all the other seats together.
    pub(super) each_sloughed: i16,
    pub(super) few_followers: i16,
    pub(super) weights: MoonWeights<Constant>,
}

#[derive(Clone, Debug)]
pub(super) struct MoonSuit {
    /// The suit's ranks that cost points, and the dear ones among them.
    pub(super) costly: i16,
    pub(super) dear: i16,
    /// Whether a moon is worth stopping and most of the suit costs points, so that taking a trick in it stops one.
    pub(super) has_stoppers: bool,
    /// The weight of a quarter of a loser.
    pub(super) loser: i16,
}

#[derive(Clone, Debug)]
pub(super) struct MoonStage {
    /// Whether this trick costs points whatever its cards, and how many do from this one on.
    pub(super) trick_costs: bool,
    pub(super) tricks_to_come: i16,
    /// A seat shoots with fewer losers than this.
    pub(super) allowance: i16,
}

impl MoonPlan {
    /// Returns `None` for a hand without a moon. Points times `unit` are on the scale that the heuristic's scores use.
    pub(super) fn new(game: &Tricks, hand: &Hand, w: &MoonWeights, unit: f32) -> Option<Self> {
        let moon = hand.moon()?;
        let tricks = game.hand_size();
        let opponents = (game.players() - 1) as f32;
        let lead = (moon.others - moon.shooter) as f32;
        // A moon also spares its shooter an ordinary share of the points.
        let prize = lead / hand.cost() as f32 + 0.25;
        let keenness = if prize > 0.05 { w.shoot_prize * logf(prize.min(8.0) / 1.25) } else { -500.0 };

        let is_small = HandKind::of(game, hand) == HandKind::SmallMoon;
        let keenness = keenness + if is_small { w.shoot_few / stakes(game, hand).pow(2) as f32 } else { 0.0 };

        let costs = |trick: usize| hand.points_of_trick(trick) > 0;
        let tricks_cost = (0..tricks).filter(|&trick| costs(trick)).count() as f32 / tricks as f32;
        let stage = |left: usize| {
            let now = tricks - if left == 0 { tricks } else { left };
            let own = if left == 0 { w.shoot_slough } else { w.shoot + w.shoot_late * now as f32 / tricks as f32 };
            MoonStage {
                trick_costs: costs(now),
                tricks_to_come: QUARTERS * (now..tricks).filter(|&trick| costs(trick)).count() as i16,
                allowance: whole(LOSER * (own + keenness + w.shoot_tricks * tricks_cost)),
            }
        };
        let cheapest = hand.costly().iter().map(|card| hand.card_points(card)).min().unwrap_or(0);
        let dear = hand.costly().iter().filter(|&card| hand.card_points(card) >= DEAR * cheapest);
        let dear: u64 = dear.map(|card| 1 << card.index()).sum();
        let suits = std::array::from_fn(|suit| {
            let costly = (hand.costly().bits() >> (16 * suit)) as i16;
            let loser = 1.0 + w.loser_costly * costly.count_ones() as f32 / 13.0;
            MoonSuit {
                has_stoppers: lead > 0.0 && costly.count_ones() > 6,
                costly,
                dear: (dear >> (16 * suit)) as i16,
                loser: whole(LOSER / 4.0 * loser).max(1),
            }
        });
        let dear_extra = whole(f32::from(QUARTERS) * w.dear_counts.clamp(0.0, 8.0));
        let everything =
            stage(0).tricks_to_come + QUARTERS * hand.costly().len() as i16 + dear_extra * dear.count_ones() as i16;
        // One of four queens is a quarter of the hand, and no sign of a moon.
        let chance = |share: f32| {
            1.0 / (1.0 + expf(-(w.alarm + w.alarm_share * share + w.alarm_few * 16.0 / f32::from(everything))))
        };
        Some(Self {
            as_contest: None,
            suits,
            stages: (0..=tricks).map(stage).collect(),
            everything,
            dear_extra,
            share: 16 * 256 / everything.max(1),
            // With nothing left to take, the moon is all but made.
            alarm: curve(|gone| (unit * lead * if gone < 15.0 { chance(gone / 16.0) } else { 1.0 } - 1.0).max(0.0)),
            commitment: curve(|gone| LOSER / 4.0 * w.shoot_gone * gone / 16.0),
            rounds: curve(|cards| {
                f32::from(QUARTERS) * cards.min(w.rounds + cards * (w.rounds_each + 1.0 / opponents)).max(0.0)
            }),
            kept: (tricks
                - game.every_hand().iter().filter(|other| other.name() == hand.name()).map(Hand::slough).max()?)
                as i16,
            each_sloughed: whole(LOSER * w.shoot_each_sloughed),
            few_followers: whole(w.few_followers * opponents),
            weights: w.in_parts(),
        })
    }

    /// A `tricks_left` of 0 stands for the slough.
    #[inline(always)]
    pub(super) fn stage(&self, tricks_left: usize) -> &MoonStage {
        &self.stages[tricks_left.min(self.stages.len() - 1)]
    }
}
