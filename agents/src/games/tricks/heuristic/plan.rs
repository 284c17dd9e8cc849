//! Turns one hand's rules and the heuristic's weights into the 16-bit integers and tables that the vector code works
//! with.
//!
//! Points are scaled to **units**, so that hands with any points give numbers of the same size. The **slough** is the
//! cards passed on before play. A card's **risk** is the chance that it takes a later trick if it is kept. A **penalty
//! card** is one whose points differ from those of most cards in its suit. `weights.rs` explains the fields that share
//! the names of its weights.

use std::ops::Range;

use libm::{expf, logf, powf};
use salad_engine::tricks::{Card, Cards, Hand, MustTrump, Rank, Suit, Tricks};
use salad_engine::{Game, MAX_PLAYERS};

use super::moon_plan::MoonPlan;
use super::weights::{HandKind, LayingWeights, SHAPES, TrickWeights, Weights};
use crate::lanes::{Constant, Curve, constant, curve, whole};

/// The dearest card or trick of a hand is worth this many units, whatever its points, so that no sum overflows. In a
/// contest for only a few cards, a card may be worth up to three times as many, which keeps small amounts from rounding
/// to 0.
const UNITS: f32 = 36.0;

/// The integer that stands for a chance of 1.
pub(super) const SURE: f32 = 32.0;

/// The integer that stands for a factor of 1.
const WHOLE: f32 = 16.0;

/// The points of one suit's cards, in units.
#[derive(Clone, Debug)]
pub(super) struct SuitPoints {
    /// What most of the suit's cards cost.
    pub(super) base: Constant,
    /// The ranks that cost something else, the dearest of them, and their mean cost over `base`.
    pub(super) penalties: Constant,
    pub(super) dearest: Constant,
    pub(super) extra: Constant,
}

/// An amount at stake: a fixed part, plus multiples of the points that other seats hold in whole suits and in single
/// cards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stake {
    pub(super) fixed: Constant,
    pub(super) suits: Constant,
    pub(super) cards: Constant,
}

/// What matters with a given number of tricks left, or in the slough.
#[derive(Clone, Debug)]
pub(super) struct HandStage {
    /// 64 divided by the tricks left.
    pub(super) share: Constant,
    pub(super) later: Stake,
    /// This stake is kept at 32 times the scale of the others, since it is small and is counted once for each card.
    pub(super) high: Stake,
    pub(super) void: Stake,
    pub(super) now: Stake,
    pub(super) later_own: Constant,
    pub(super) own_points: Constant,
    /// The terms of the risk's log-odds, in 16ths.
    pub(super) risk_lower: Curve,
    pub(super) risk_guard: Curve,
}

/// Everything that the policy needs for one hand.
#[derive(Clone, Debug)]
pub(crate) struct HandPlan {
    /// To turn points into units, shift them right by `coarseness`, multiply by `units_a_point`, and divide by 64.
    pub(crate) coarseness: u32,
    pub(super) units_a_point: Constant,
    pub(super) opponents: usize,
    pub(super) must_follow: bool,
    /// The number of the suit of trumps, if there is one.
    pub(super) trumps: Option<usize>,
    /// Whether the hand needs the slower choices of `contest.rs`, because it does not only ask seats to avoid points.
    pub(crate) is_contest: bool,
    /// For each suit, the points of its cards, by their [keys](crate::lanes::Lanes::rank_key).
    pub(super) by_rank: [Curve; 4],
    /// What costs points, and what wins points. `counted` leaves out a side on which nothing is at stake.
    pub(super) sides: [Side; 2],
    pub(super) counted: Range<usize>,
    pub(super) solitaire: LayingWeights<Constant>,
    /// The bit of the rank that starts a solitaire row.
    pub(super) start: i16,
    pub(super) moon: Option<MoonPlan>,
    /// These turn a sum of terms into a chance: of taking a later trick, and of taking this one.
    pub(super) risk: Curve,
    pub(super) take: Curve,
}

/// The points of one sign, and how the policy weighs them.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub(super) suits: [SuitPoints; 4],
    /// The size of the largest points of any card.
    pub(super) dearest: Constant,
    pub(super) has_penalty_cards: bool,
    /// Entry 0 is for the slough, and each other entry for that many tricks left.
    stages: Vec<HandStage>,
    pub(super) risk_higher: Curve,
    pub(super) void: Curve,
    /// How much so many higher cards take from a card's height, where each lower one adds 4.
    pub(super) higher: Curve,
    /// The chance of taking this trick depends on the sum of two terms: one for the lower cards that other seats
    /// hold, and one for the higher cards, which also depends on how many seats are still to play.
    pub(super) take_lower: Curve,
    pub(super) take_higher: [Curve; MAX_PLAYERS],
    /// For each number of seats still to play: how many are likely to discard, given how many cards of the suit are
    /// out.
    pub(super) discards: [Curve; MAX_PLAYERS],
    /// For each number of seats still to play: the weight `now_under` in 16ths.
    pub(super) now_under: [Constant; MAX_PLAYERS],
    pub(super) weights: TrickWeights<Constant>,

    // Only a contest needs the rest.
    /// Given how many cards are out: the chance that a seat holds any, and how many quarters of a card it is likely to.
    pub(super) holds_any: Curve,
    pub(super) share_of_one: Curve,
    /// Given how many cards of a suit the seat holds, roughly the chance that it runs out of them in time to ruff.
    pub(super) runs_out: Curve,
    /// For each number of seats still to play: the chance that one cannot follow and would play a trump, given how many
    /// cards of the suit led are out.
    pub(super) ruffs: [Curve; MAX_PLAYERS],
    /// This term of the log-odds is in 16ths, and is looked up by how many cards of the suit are out.
    pub(super) risk_trumped: Curve,
    /// For each number of seats still to play: the share of the suit's penalty cards that must be dropped, in 16ths, given
    /// how many cards of the suit are out.
    pub(super) now_forced: [Curve; MAX_PLAYERS],
    /// For each number of seats still to play: the weight of this name, in 32nds.
    pub(super) now_exposed: [Constant; MAX_PLAYERS],
}

impl HandPlan {
    /// The plan for a hand whose trumps or starting rank are settled.
    pub(super) fn new(game: &Tricks, hand: &Hand, weights: &Weights) -> Self {
        let kind = HandKind::of(game, hand);
        let (plan, unit) = Self::without_moon(game, hand, weights, kind, &|points| points);
        // The play for a moon counts on seats having to follow suit.
        let mut moon = MoonPlan::new(game, hand, &weights.moon, unit).filter(|_| plan.must_follow);
        if let Some(moon) = moon.as_mut().filter(|_| matches!(kind, HandKind::SmallMoon | HandKind::Trumps)) {
            let kind = if plan.trumps.is_some() { HandKind::Trumps } else { HandKind::Prizes };
            moon.as_contest = Some(Box::new(Self::without_moon(game, hand, weights, kind, &|points| -points.abs()).0));
        }
        Self { moon, ..plan }
    }

    /// The plan for a hand in which any points are `worth` what that function says. Also returns the units in a point.
    fn without_moon(
        game: &Tricks,
        hand: &Hand,
        weights: &Weights,
        kind: HandKind,
        worth: &dyn Fn(i32) -> i32,
    ) -> (Self, f32) {
        let deck = game.deck().cards();
        let dearest = deck.iter().map(|card| hand.card_points(card).abs()).max().unwrap_or(0) as f32;
        let extras = (0..game.hand_size()).map(|number| (hand.points_of_trick(number) - hand.trick_points()) as f32);
        let a_suit_of = deck.iter().map(|card| hand.card_points(card).abs() as f32).sum::<f32>() / 13.0;
        let of_cards = if kind.is_contest() { a_suit_of.clamp(dearest / 3.0, dearest) } else { dearest };
        let largest = of_cards.max(hand.trick_points().abs() as f32).max(0.25);
        let unit = UNITS / extras.fold(largest, |most, extra| most.max(extra.abs() / 4.0));
        let coarseness = (dearest as u32 / 128 + 1).next_power_of_two().ilog2();
        let opponents = game.players() - 1;
        let side = |wins: bool| {
            let units = |points: i32| if (worth(points) < 0) == wins { worth(points) as f32 * unit } else { 0.0 };
            Side::new(game, hand, &weights.for_tricks(kind, wins, shapes(game, hand, &units)), &units)
        };
        let of_tricks = (0..game.hand_size()).map(|number| hand.points_of_trick(number) - hand.trick_points());
        let all_points = deck.iter().map(|card| hand.card_points(card)).chain(of_tricks).chain([hand.trick_points()]);
        let has_prizes = all_points.clone().any(|points| worth(points) < 0);
        let only_prizes = has_prizes && all_points.clone().all(|points| worth(points) <= 0);
        let of_rank = |suit: Suit, rank: f32| Rank::ALL.get(rank as usize).map(|&rank| Card::new(suit, rank));
        let by_rank = |suit: Suit| {
            curve(|rank| of_rank(suit, rank).map_or(0.0, |card| worth(hand.card_points(card)) as f32 * unit))
        };
        let plan = Self {
            coarseness,
            units_a_point: constant(64.0 * unit * (worth(1) << coarseness) as f32),
            opponents,
            must_follow: hand.compiled().must_follow,
            trumps: hand.trumps().map(|suit| suit as usize),
            is_contest: kind.is_contest(),
            by_rank: std::array::from_fn(|suit| by_rank(Suit::ALL[suit]).by_rank_key()),
            sides: [side(false), side(true)],
            counted: usize::from(only_prizes)..1 + usize::from(has_prizes),
            solitaire: weights.for_laying(kind).in_parts(),
            start: 1 << hand.layout_start() as u32,
            moon: None,
            risk: curve(|step| SURE / (1.0 + expf((7.5 - step) / 2.0))),
            take: curve(|step| SURE * expf(-expf((step - 10.5) / 2.5))),
        };
        (plan, unit)
    }
}

/// The shares of a side's points that are spread evenly, that lie on a few cards, and that lie on particular tricks.
fn shapes(game: &Tricks, hand: &Hand, units: &dyn Fn(i32) -> f32) -> [f32; SHAPES] {
    let tricks = game.hand_size();
    let extras = (0..tricks).map(|number| units(hand.points_of_trick(number) - hand.trick_points()));
    let mut sums = [units(hand.trick_points()) * tricks as f32, 0.0, extras.sum()];
    for &suit in Suit::ALL {
        let points = SuitPoints::new(hand, game.deck().cards(), suit, units);
        let cards = game.deck().iter().filter(|card| card.suit() == suit);
        for own in cards.map(|card| units(hand.card_points(card))) {
            sums[0] += f32::from(points.base.get());
            sums[1] += own - f32::from(points.base.get());
        }
    }
    let total = sums.iter().map(|sum| sum.abs()).sum::<f32>().max(1.0);
    sums.map(|sum| sum.abs() / total)
}

impl Side {
    /// `units` turns points into units, and gives 0 for points of the other sign.
    fn new(game: &Tricks, hand: &Hand, w: &TrickWeights, units: &dyn Fn(i32) -> f32) -> Self {
        let deck = game.deck().cards();
        let tricks = game.hand_size();
        let trick = units(hand.trick_points());
        let extras: Vec<f32> =
            (0..tricks).map(|number| units(hand.points_of_trick(number) - hand.trick_points())).collect();
        let suits = std::array::from_fn(|suit| SuitPoints::new(hand, deck, Suit::ALL[suit], units));
        let opponents = (game.players() - 1) as f32;
        // With two decks, a card that is seen elsewhere usually has its twin there too.
        let copies = if game.deck().twins().is_empty() { 1.0 } else { 1.6 };
        // The chance that one given opponent holds none of so many cards, and that it need not follow to their suit.
        let chances: [f32; 16] =
            std::array::from_fn(|cards| powf(1.0 - 1.0 / opponents.max(1.05), copies * cards as f32));
        let none = |cards: f32| chances[cards as usize];
        let free = |cards: f32| if hand.compiled().must_follow { none(cards) } else { 1.0 };
        let keen = w.take_keen.clamp(0.0, 1.0);
        let ruff = if hand.must_trump() == MustTrump::No { w.ruff } else { w.ruff_forced };
        Self {
            dearest: constant(deck.iter().map(|card| units(hand.card_points(card)).abs()).fold(0.0, f32::max)),
            has_penalty_cards: suits.iter().any(|suit: &SuitPoints| suit.penalties.get() != 0),
            suits,
            stages: (0..=tricks).map(|left| HandStage::new(w, trick, &extras, left, opponents)).collect(),
            risk_higher: curve(|higher| 16.0 * w.risk_higher * fading(higher, w.risk_higher_fade)),
            void: curve(|held| SURE * expf(-w.void_fade.max(0.0) * (held - 1.0).max(0.0))),
            higher: curve(|higher| 4.0 * w.high_balance * higher),
            // A seat that ducks when it can must have a lower card beside its higher one, or it overtakes. A keen seat
            // always overtakes. On a log-log scale that is a term for each count. The scale has 2.5 steps to 1, and is
            // kept in 8ths of a step.
            take_lower: curve(|lower| {
                let can_duck = (1.0 - none(lower)).clamp(w.take_floor.clamp(1e-4, 0.9), 0.995);
                20.0 * (w.take + w.take_seats * (opponents - 3.0) + (1.0 - keen) * logf(-logf(can_duck)))
            }),
            take_higher: std::array::from_fn(|behind| {
                let each_card = -logf((1.0 - behind as f32 / opponents).max(0.03)) * copies;
                curve(|higher| {
                    let if_ducking = logf(behind as f32 * (1.0 - none(higher)) + 1e-9);
                    let if_keen = if keen > 0.0 { logf(each_card * higher + 1e-9) } else { 0.0 };
                    20.0 * ((1.0 - keen) * if_ducking + keen * if_keen)
                })
            }),
            discards: std::array::from_fn(|behind| curve(|cards| WHOLE * w.now_discards * behind as f32 * free(cards))),
            now_under: std::array::from_fn(|behind| constant(WHOLE * w.now_under * behind as f32 / opponents)),
            weights: w.in_parts(),
            holds_any: curve(|cards| SURE * (1.0 - none(cards))),
            runs_out: curve(|held| SURE / (1 << held as u32) as f32),
            share_of_one: curve(|cards| 4.0 * copies * cards / opponents),
            ruffs: std::array::from_fn(|behind| {
                curve(|cards| SURE * any_of(behind, (ruff * free(cards)).clamp(0.0, 1.0)))
            }),
            risk_trumped: curve(|cards| 16.0 * w.risk_trumped * any_of(game.players() - 1, free(cards / 2.0))),
            now_forced: std::array::from_fn(|behind| {
                curve(|cards| WHOLE * w.now_forced * behind as f32 / opponents * none((cards - 1.0).max(0.0)))
            }),
            now_exposed: std::array::from_fn(|behind| constant(32.0 * (w.now_exposed * behind as f32 / opponents))),
        }
    }

    /// A `tricks_left` of 0 stands for the slough.
    #[inline(always)]
    pub(super) fn stage(&self, tricks_left: usize) -> &HandStage {
        &self.stages[tricks_left.min(self.stages.len() - 1)]
    }
}

impl SuitPoints {
    fn new(hand: &Hand, deck: Cards, suit: Suit, units: &dyn Fn(i32) -> f32) -> Self {
        let in_deck = |&rank| Some(Card::new(suit, rank)).filter(|&card| deck.contains(card));
        let given = Rank::ALL.iter().map(|rank| in_deck(rank).map(|card| whole(units(hand.card_points(card)))));
        let mut sorted: Vec<i16> = given.clone().flatten().collect();
        sorted.sort_unstable();
        let [base, top] = [sorted.get(sorted.len() / 2), sorted.last()].map(|units| units.copied().unwrap_or(0));
        // A card that is not in the deck is nothing special, whatever its points.
        let units: Vec<i16> = given.map(|units| units.unwrap_or(base)).collect();
        let ranks = |wanted: &dyn Fn(i16) -> bool| {
            (0..13).filter(|&rank| wanted(units[rank])).map(|rank| 1 << rank).sum::<i16>()
        };
        let penalties = ranks(&|units| units != base);
        let extra = units.iter().map(|units| units - base).sum::<i16>() / penalties.count_ones().max(1) as i16;
        Self {
            base: Constant::new(base),
            penalties: Constant::new(penalties),
            dearest: Constant::new(penalties & ranks(&|units| units == top)),
            extra: Constant::new(extra),
        }
    }
}

impl HandStage {
    /// `extras` are what each trick costs beyond an ordinary one. A `left` of 0 tricks stands for the slough.
    fn new(w: &TrickWeights, trick: f32, extras: &[f32], left: usize, opponents: f32) -> Self {
        let sloughing = left == 0;
        let to_come = &extras[if sloughing { 0 } else { extras.len() - left }..];
        let (&last, before_last) = to_come.split_last().unwrap_or((&0.0, &[]));
        let this_one = before_last.first().filter(|_| !sloughing).unwrap_or(&0.0);
        // Any other trick that costs more is weighed like the last, by how soon it comes.
        let others = before_last.iter().enumerate().skip(usize::from(!sloughing));
        let others =
            |weight: &dyn Fn(f32) -> f32| others.clone().map(|(wait, extra)| extra * weight(wait as f32)).sum::<f32>();
        let left = to_come.len() as f32;
        let in_slough = |factor: f32| if sloughing { factor } else { 1.0 };
        let stake = |scale: f32, fixed: f32, suits: f32, cards: f32| Stake {
            fixed: constant(scale * fixed),
            suits: constant(scale * WHOLE * suits),
            cards: constant(scale * WHOLE * cards),
        };
        let after = (left - 1.0).max(1.0);
        let risk =
            w.risk + w.risk_seats * (opponents - 3.0) + if sloughing { w.slough_risk } else { w.risk_late / left };
        Self {
            share: constant(64.0 / left),
            later: stake(
                1.0,
                w.later_trick * trick
                    + (w.later_last + w.later_last_soon / left) * last
                    + others(&|wait| w.later_last + w.later_last_soon / (wait + 1.0)),
                w.later_suits,
                w.later_cards,
            ),
            high: stake(
                32.0 * in_slough(w.slough_high),
                w.high_trick * trick + w.high_last * last + others(&|_| w.high_last),
                w.high_suits,
                w.high_cards,
            ),
            void: stake(
                in_slough(w.slough_void),
                w.void_trick * trick + w.void_last * last + others(&|_| w.void_last),
                w.void_suits,
                w.void_cards,
            ),
            now: stake(
                1.0,
                (1.0 + w.lead_trick) * trick
                    + w.lead_last * last / (after * after)
                    + w.lead_last_far * (last + others(&|_| 1.0))
                    + this_one
                    + others(&|wait| w.lead_last / (wait * wait).max(1.0)),
                w.lead_suits,
                w.lead_cards,
            ),
            own_points: constant(SURE * (w.own_points + if sloughing { w.slough_points } else { 0.0 })),
            later_own: constant(WHOLE * w.later_own * in_slough(w.slough_own)),
            risk_lower: curve(|lower| 16.0 * (risk + w.risk_lower * fading(lower, w.risk_lower_fade))),
            risk_guard: curve(|guards| {
                16.0 * w.risk_guard * in_slough(w.slough_guard) * fading(guards, w.risk_guard_fade)
            }),
        }
    }
}

/// The chance that something happens for any of so many `seats`, if it has this `chance` for each.
fn any_of(seats: usize, chance: f32) -> f32 {
    1.0 - std::iter::repeat_n(1.0 - chance, seats).product::<f32>()
}

/// A count in which each further card counts for less.
fn fading(count: f32, fade: f32) -> f32 {
    count / (1.0 + fade.max(0.0) * (count - 1.0).max(0.0))
}
