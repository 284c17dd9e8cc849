//! The numbers in the `tricks` heuristic. `cargo run --release --example tune` finds them by self-play.
//!
//! An entry reads `name: values ~ step`, where `step` is the size of a change for the tuner to try. The comments of a
//! group of weights read on as one sentence. Cards "elsewhere" or "out" are held by other seats, and to slough is to
//! pass cards on before play. To shoot the moon is to take everything that costs points, and a "loser" is a card that
//! would lose a trick. A "penalty card" has other points than most cards of its suit, and a "guard" is a lower card of
//! the same suit. A "contest" is a hand with points to be won, with trumps, or without the duty to follow suit.

use salad_engine::tricks::{Hand, Tricks};

/// All the weights of the `tricks` heuristic.
#[derive(Clone, Debug)]
pub struct Weights {
    /// One set for each column of the table of [`TrickWeights`].
    pub(super) tricks: [TrickWeights; 8],
    pub(super) solitaire: LayingWeights,
    pub(super) moon: MoonWeights,
}

/// The kinds of hand that have weights of their own. A contest has two columns of [`TrickWeights`]: the first weighs what
/// costs points, and the second what wins points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandKind {
    /// A hand in which seats follow suit, and only avoid points.
    Avoiding,
    /// The same, with a moon.
    WithMoon,
    /// A contest for points that can be won, without trumps.
    Prizes,
    /// A contest with trumps.
    Trumps,
    /// A contest in which a seat need not follow suit.
    Free,
    /// The hand in which the seats lay their cards in rows.
    Solitaire,
}

impl HandKind {
    /// The kind of a hand whose trumps or starting rank are settled.
    pub fn of(game: &Tricks, hand: &Hand) -> Self {
        let of_cards = game.deck().iter().map(|card| hand.card_points(card));
        let mut points = of_cards.chain((0..game.hand_size()).map(|trick| hand.points_of_trick(trick)));
        let is_cheaper = |trick: usize| hand.points_of_trick(trick) < hand.trick_points();
        if hand.is_solitaire() {
            Self::Solitaire
        } else if !hand.compiled().must_follow {
            Self::Free
        } else if hand.trumps().is_some() {
            Self::Trumps
        } else if points.any(|points| points < 0) || (0..game.hand_size()).any(is_cheaper) {
            Self::Prizes
        } else if hand.moon().is_some() {
            Self::WithMoon
        } else {
            Self::Avoiding
        }
    }

    /// The kind's columns in the table of [`TrickWeights`].
    pub(super) fn columns(self) -> std::ops::Range<usize> {
        match self {
            Self::Avoiding | Self::Solitaire => 0..1,
            Self::WithMoon => 1..2,
            Self::Prizes => 2..4,
            Self::Trumps => 4..6,
            Self::Free => 6..8,
        }
    }
}

/// One weight, as the tuner sees it.
pub struct Tunable<'a> {
    /// The weight's name in this file.
    pub name: &'static str,
    /// The column of its value.
    pub column: usize,
    /// The size of a change to try.
    pub step: f32,
    /// Its value.
    pub value: &'a mut f32,
}

impl Weights {
    /// The weights that `heuristic` plays with.
    pub fn tuned() -> Self {
        Self {
            tricks: std::array::from_fn(TrickWeights::column),
            solitaire: LayingWeights::column(0),
            moon: MoonWeights::column(0),
        }
    }

    /// The weights that are tuned on hands of one kind.
    pub fn of_kind(&mut self, kind: HandKind) -> Vec<Tunable<'_>> {
        if kind == HandKind::Solitaire {
            return self.solitaire.each(0);
        }
        let columns = self.tricks.iter_mut().enumerate().filter(|(column, _)| kind.columns().contains(column));
        let moon = self.moon.each(0).into_iter().filter(|_| kind == HandKind::WithMoon);
        columns.flat_map(|(column, weights)| weights.each(column)).chain(moon).collect()
    }
}

macro_rules! weights {
    (
        $(#[doc = $title:literal])+ $group:ident;
        $($(#[doc = $about:literal])+ $name:ident: $($value:literal),+ ~ $step:literal,)+
    ) => {
        $(#[doc = $title])+
        #[derive(Clone, Debug)]
        pub(super) struct $group {
            $($(#[doc = $about])+ pub(super) $name: f32,)+
        }

        impl $group {
            fn column(column: usize) -> Self {
                Self { $($name: [$($value),+][column],)+ }
            }

            fn each(&mut self, column: usize) -> Vec<Tunable<'_>> {
                vec![$(Tunable { name: stringify!($name), column, step: $step, value: &mut self.$name },)+]
            }
        }
    };
}

weights! {
    /// The weights for playing to tricks. [`HandKind::columns`] says which column is for which kind of hand.
    TrickWeights;

    /// Risk, the log-odds that a kept card takes a trick: with nothing else known,
    risk: -1.268, -0.773, -1.268, 0.800, -1.268, 0.800, -1.268, 0.800 ~ 0.3,
    /// for each lower card elsewhere,
    risk_lower: 1.326, 1.198, 1.326, 0.000, 1.326, 0.000, 1.326, 0.000 ~ 0.1,
    /// and how fast more of those stop mattering;
    risk_lower_fade: 0.303, 0.402, 0.303, 0.200, 0.303, 0.200, 0.303, 0.200 ~ 0.04,
    /// for each higher card elsewhere,
    risk_higher: -0.525, -0.568, -0.525, -1.300, -0.525, -1.300, -0.525, -1.300 ~ 0.12,
    /// and how fast more of those stop mattering;
    risk_higher_fade: 0.066, 0.344, 0.066, 0.100, 0.066, 0.100, 0.066, 0.100 ~ 0.05,
    /// for each lower card of its own that guards it,
    risk_guard: -0.785, -0.420, -0.785, 0.300, -0.785, 0.300, -0.785, 0.300 ~ 0.12,
    /// and how fast more of those stop mattering.
    risk_guard_fade: 0.000, -0.098, 0.000, 0.200, 0.000, 0.200, 0.000, 0.200 ~ 0.05,

    /// What that later trick costs, as multiples of: the points of a trick,
    later_trick: 0.863, 0.005, 0.863, 1.000, 0.863, 1.000, 0.863, 1.000 ~ 0.2,
    /// the last trick's points,
    later_last: 0.195, -0.002, 0.195, 0.300, 0.195, 0.300, 0.195, 0.300 ~ 0.06,
    /// those points again, divided by the tricks left,
    later_last_soon: 1.842, 1.449, 1.842, 1.500, 1.842, 1.500, 1.842, 1.500 ~ 0.2,
    /// the points of whole suits still out, for each trick left,
    later_suits: 1.312, 1.596, 1.312, 0.500, 1.312, 0.500, 1.312, 0.500 ~ 0.2,
    /// the points of single penalty cards still out, for each trick left,
    later_cards: 0.376, 0.295, 0.376, 0.200, 0.376, 0.200, 0.376, 0.200 ~ 0.2,
    /// the card's own points,
    later_own: 0.518, 0.704, 0.518, 1.000, 0.518, 1.000, 0.518, 1.000 ~ 0.2,
    /// the penalty cards that can be dropped under it,
    later_under: 0.286, 0.131, 0.286, 0.400, 0.286, 0.400, 0.286, 0.400 ~ 0.15,
    /// and the points of its suit.
    later_suit: -1.061, 1.342, -1.061, 1.000, -1.061, 1.000, -1.061, 1.000 ~ 0.3,

    /// The worth of being rid of a card, for each lower card elsewhere less each higher, as a multiple of a trick's
    /// points.
    high_trick: 0.053, 0.078, 0.053, 0.020, 0.053, 0.020, 0.053, 0.020 ~ 0.015,
    /// The same, as a multiple of the last trick's points.
    high_last: 0.023, 0.028, 0.023, 0.020, 0.023, 0.020, 0.023, 0.020 ~ 0.008,
    /// The same, as a multiple of the points of whole suits still out.
    high_suits: 0.066, 0.110, 0.066, 0.020, 0.066, 0.020, 0.066, 0.020 ~ 0.015,
    /// The same, as a multiple of the points of single penalty cards still out.
    high_cards: 0.057, 0.062, 0.057, 0.020, 0.057, 0.020, 0.057, 0.020 ~ 0.015,
    /// How much a higher card counts beside a lower one.
    high_balance: 0.505, 0.582, 0.505, 0.505, 0.505, 0.505, 0.505, 0.505 ~ 0.25,
    /// The worth of emptying a suit, as a multiple of a trick's points.
    void_trick: 0.856, 0.964, 0.856, 0.000, 0.856, 0.000, 0.856, 0.000 ~ 0.12,
    /// The same, as a multiple of the last trick's points.
    void_last: 0.037, -0.103, 0.037, 0.000, 0.037, 0.000, 0.037, 0.000 ~ 0.04,
    /// The same, as a multiple of the points of whole suits still out.
    void_suits: 0.615, 2.052, 0.615, 0.000, 0.615, 0.000, 0.615, 0.000 ~ 0.15,
    /// The same, as a multiple of the points of single penalty cards still out.
    void_cards: 0.832, 1.170, 0.832, 0.000, 0.832, 0.000, 0.832, 0.000 ~ 0.15,
    /// How fast that fades with each further card held in the suit.
    void_fade: 0.760, 0.568, 0.760, 0.760, 0.760, 0.760, 0.760, 0.760 ~ 0.12,
    /// The worth of being rid of a card's points, whatever its risk.
    own_points: 0.199, 0.107, 0.199, 0.100, 0.199, 0.100, 0.199, 0.100 ~ 0.06,
    /// The cost of spending a guard of a penalty card.
    guard_spent: 0.329, 0.258, 0.329, 0.100, 0.329, 0.100, 0.329, 0.100 ~ 0.1,

    /// The chance of taking this trick: its shift on a log-log scale,
    take: -0.291, -0.380, -0.291, 0.000, -0.291, 0.000, -0.291, 0.000 ~ 0.2,
    /// and the chance that a seat lets a card win although nothing lower is out.
    take_floor: 0.031, 0.037, 0.031, 0.031, 0.031, 0.031, 0.031, 0.031 ~ 0.02,
    /// What this trick will come to: for penalty cards that can be dropped under the card,
    now_under: 1.927, 1.906, 1.927, 0.500, 1.927, 0.500, 1.927, 0.500 ~ 0.15,
    /// for the points of its suit,
    now_suit: 0.503, 1.176, 0.503, 0.800, 0.503, 0.800, 0.503, 0.800 ~ 0.15,
    /// and for discards by seats that cannot follow.
    now_discards: 1.096, 0.903, 1.096, 0.100, 1.096, 0.100, 1.096, 0.100 ~ 0.2,
    /// The cost of having to lead next, as a multiple of a trick's points.
    lead_trick: 0.320, 0.128, 0.320, 0.100, 0.320, 0.100, 0.320, 0.100 ~ 0.15,
    /// The same, as a multiple of the last trick's points divided by the square of the tricks left after this one.
    lead_last: 0.447, 0.010, 0.447, 0.000, 0.447, 0.000, 0.447, 0.000 ~ 0.15,
    /// The same, as a multiple of the points of whole suits still out.
    lead_suits: 0.205, 0.003, 0.205, 0.000, 0.205, 0.000, 0.205, 0.000 ~ 0.12,
    /// The same, as a multiple of the points of single penalty cards still out.
    lead_cards: 0.069, 0.339, 0.069, 0.000, 0.069, 0.000, 0.069, 0.000 ~ 0.12,
    /// The worth of leading a suit in which others hold penalty cards.
    lead_flush: 0.362, 0.366, 0.362, 0.000, 0.362, 0.000, 0.362, 0.000 ~ 0.04,

    /// In the slough, the change to `risk`.
    slough_risk: 1.098, 0.282, 1.098, 0.000, 1.098, 0.000, 1.098, 0.000 ~ 0.4,
    /// The factor on `risk_guard`.
    slough_guard: 0.771, 2.655, 0.771, 1.000, 0.771, 1.000, 0.771, 1.000 ~ 0.25,
    /// The factor on the worth of emptying a suit.
    slough_void: 0.784, 1.314, 0.784, 1.000, 0.784, 1.000, 0.784, 1.000 ~ 0.3,
    /// The factor on the worth of being rid of high cards.
    slough_high: 1.591, 2.561, 1.591, 1.000, 1.591, 1.000, 1.591, 1.000 ~ 0.3,
    /// The factor on `later_own`.
    slough_own: 1.070, 3.278, 1.070, 1.000, 1.070, 1.000, 1.070, 1.000 ~ 0.3,

    /// The weights from here on are read only in a contest. The change to `risk`: for each guard that the card lacks to
    /// outlast the higher cards,
    risk_bare: 0.000, 0.000, 0.000, -0.500, 0.000, -0.500, 0.000, -0.500 ~ 0.15,
    /// for each higher card of its own in the suit,
    risk_above: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.08,
    /// for each card by which the seat holds more of the suit than another seat is likely to,
    risk_long: 0.000, 0.000, 0.000, 0.200, 0.000, 0.200, 0.000, 0.200 ~ 0.08,
    /// for a trump,
    risk_trump: 0.000, 0.000, 0.000, 0.000, 0.500, 0.800, 0.500, 0.800 ~ 0.3,
    /// and for a card that could be trumped, by how few others can follow to it.
    risk_trumped: 0.000, 0.000, 0.000, 0.000, -1.000, -1.500, -1.000, -1.500 ~ 0.4,
    /// How far the later seats take this trick when they can, rather than duck: from 0 to 1.
    take_keen: 0.000, 0.000, 0.000, 1.000, 0.000, 1.000, 0.000, 1.000 ~ 0.12,
    /// The chance that a later seat which cannot follow plays a trump, where it may choose,
    ruff: 0.000, 0.000, 0.000, 0.000, 0.300, 0.900, 0.300, 0.900 ~ 0.15,
    /// and where the rules force it to.
    ruff_forced: 0.000, 0.000, 0.000, 0.000, 1.000, 1.000, 1.000, 1.000 ~ 0.15,
    /// The worth of playing a card, as multiples of a later trick's cost: for a trump,
    spend_trump: 0.000, 0.000, 0.000, 0.000, 0.200, 0.300, 0.200, 0.300 ~ 0.1,
    /// for shortening another suit while the seat has trumps,
    spend_to_ruff: 0.000, 0.000, 0.000, 0.000, -0.200, -0.200, -0.200, -0.200 ~ 0.1,
    /// for each card held in its suit,
    spend_length: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.02,
    /// and for spending a guard of the suit's best card.
    spend_guard: 0.000, 0.000, 0.000, 0.200, 0.000, 0.200, 0.000, 0.200 ~ 0.1,
    /// The worth of spending a guard of a card that could catch a penalty card, as a multiple of those points.
    spend_cover: 0.000, 0.000, 0.000, 0.100, 0.000, 0.100, 0.000, 0.100 ~ 0.06,
    /// The worth of leading a suit, as multiples of a later trick's cost: for each card held in it,
    lead_length: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.03,
    /// for each card of it elsewhere,
    lead_out: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.02,
    /// where one or two cards elsewhere beat the seat's best,
    lead_second_best: 0.000, 0.000, 0.000, 0.100, 0.000, 0.100, 0.000, 0.100 ~ 0.08,
    /// where none does and the card is not that best one,
    lead_under_best: 0.000, 0.000, 0.000, 0.100, 0.000, 0.100, 0.000, 0.100 ~ 0.08,
    /// for trumps,
    lead_trumps: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.12,
    /// and for each trump by which the seat holds more than another seat is likely to.
    lead_long_trumps: 0.000, 0.000, 0.000, 0.000, 0.000, -0.050, 0.000, -0.050 ~ 0.05,
    /// The same, as a multiple of the points of the seat's own penalty cards in the suit,
    lead_own: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.06,
    /// of the penalty cards elsewhere that its best card could catch,
    lead_cover: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.06,
    /// and of the points of the suit's ordinary cards.
    lead_suit: 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000, 0.000 ~ 0.2,
}

weights! {
    /// The weights for the solitaire hand.
    LayingWeights;

    /// Solitaire, laying a card: for having any card further along its row,
    lay_any: 27.999 ~ 6.0,
    /// for each such card,
    lay_own: 20.196 ~ 3.0,
    /// for each card of others that the furthest one waits for,
    lay_wait: 7.759 ~ 4.0,
    /// for the square of that count,
    lay_wait_squared: 3.153 ~ 1.0,
    /// for each card of others that lies beyond all of its own,
    lay_frees: -15.610 ~ 2.0,
    /// when the next card of the row is another seat's,
    lay_next_theirs: -7.646 ~ 5.0,
    /// when it is its own,
    lay_next_own: -9.129 ~ 5.0,
    /// and for a card that starts a row, usually an 8.
    lay_eight: -5.100 ~ 6.0,
    /// Solitaire, sloughing a card: for each rank from the start of its row,
    shed_far: 24.038 ~ 3.0,
    /// for each card of others that it waits for,
    shed_wait: 21.714 ~ 3.0,
    /// for each of those that no other card of the hand waits for,
    shed_alone: -5.997 ~ 3.0,
    /// and for each card of others that waits for it.
    shed_blocks: -9.329 ~ 3.0,
}

weights! {
    /// The weights for shooting the moon and for stopping it.
    MoonWeights;

    /// Shooting the moon, in losing tricks: how many a seat accepts at the first trick,
    shoot: 2.930 ~ 0.3,
    /// how many more by the last,
    shoot_late: -3.356 ~ 0.4,
    /// in the slough,
    shoot_slough: 3.340 ~ 0.4,
    /// for each card that it has yet to slough,
    shoot_each_sloughed: 1.169 ~ 0.15,
    /// once it has taken everything,
    shoot_gone: 0.818 ~ 0.5,
    /// for a larger prize, on a log scale,
    shoot_prize: 1.617 ~ 0.25,
    /// and where every trick costs.
    shoot_tricks: -2.620 ~ 0.4,
    /// How much more a loser counts in a suit that costs.
    loser_costly: 0.329 ~ 0.4,
    /// The rounds that draw a suit: beside an even split,
    rounds: -0.423 ~ 0.3,
    /// and for each card elsewhere.
    rounds_each: 0.085 ~ 0.05,
    /// How many more cards a dear one counts for.
    dear_counts: 4.493 ~ 0.8,
    /// A shooter's slough: for each card held in the suit.
    shoot_slough_length: -17.294 ~ 4.0,
    /// A shooter's lead of a winner: for each card held in the suit,
    shoot_lead_length: 2.887 ~ 3.0,
    /// and if it costs points.
    shoot_lead_costly: -21.285 ~ 10.0,
    /// Its lead of a loser,
    shoot_lead_loser: -59.439 ~ 14.0,
    /// and for each card of the suit elsewhere.
    shoot_lead_followers: 18.260 ~ 2.0,
    /// With fewer cards of a suit than this for each other seat, one may throw points in.
    few_followers: 1.806 ~ 0.4,
    /// Stopping a moon: the log-odds that a rival's will work. This and the next are not tuned, because self-play
    /// leaves the stopping to the other seats.
    alarm: -5.000 ~ 0.0,
    /// How they grow once it has taken everything,
    alarm_share: 9.000 ~ 0.0,
    /// and where few things cost points.
    alarm_few: -1.772 ~ 0.4,
    /// The further price of leading to stop it,
    stop_lead: 23.528 ~ 4.0,
    /// and of keeping high cards.
    stop_keep: 10.306 ~ 4.0,
}
