//! The numbers in the `tricks` heuristic. This file says what each means, and `weights.csv` has their values, which
//! `cargo run --release --example tune` finds by self-play.
//!
//! An entry reads `name ~ step`, where `step` is the size of a change for the tuner to try. The vector code reads some
//! weights directly, as integers. A further `in 16` has such a weight counted in 16ths, and otherwise it is rounded.
//!
//! The comments of a group of weights read on as one sentence. Cards "elsewhere" or "out" are held by other seats, and
//! to slough is to pass cards on before play. To shoot the moon is to take everything that costs points, and a "loser"
//! is a card that would lose a trick. A "penalty card" has other points than most cards of its suit, and a "guard" is a
//! lower card of the same suit. A "contest" is a hand with points to be won, with trumps, or without the duty to follow.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use salad_engine::Game;
use salad_engine::tricks::{Hand, Tricks};

use crate::lanes::{Constant, constant};

/// A row for each weight. The header names the columns of the weights for tricks. The weights for solitaire have two
/// columns, for the usual and the reversed game, and the weights for a moon have one.
const TABLE: &str = include_str!("weights.csv");
const COLUMNS: usize = 26;

/// A moon is small if at most this many cards and tricks cost points.
const SMALL_MOON: usize = 8;

/// The weights for tricks from this one on are read only in a contest.
const FIRST_FOR_CONTESTS: &str = "risk_bare";

/// A hand's points may be spread evenly over its tricks or over whole suits, lie on a few cards, or lie on a particular
/// trick. In a contest, each of these shapes has a column of weights, and a hand blends the three by its share of each.
pub(super) const SHAPES: usize = 3;

/// All the weights of the `tricks` heuristic. They are displayed as the text of `weights.csv`.
#[derive(Clone, Debug)]
pub struct Weights {
    tricks: Vec<TrickWeights>,
    laying: [LayingWeights; 2],
    pub(super) moon: MoonWeights,
}

/// The kinds of hand that have weights of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandKind {
    /// A hand in which seats follow suit, and only avoid points.
    Avoiding,
    /// The same, with a moon.
    WithMoon,
    /// The same, where only a few cards and tricks cost points.
    SmallMoon,
    /// A contest for points that can be won, without trumps.
    Prizes,
    /// A contest with trumps.
    Trumps,
    /// A contest in which a seat need not follow suit.
    Free,
    /// The same, with trumps.
    FreeTrumps,
    /// The hand in which the seats lay their cards in rows.
    Solitaire,
    /// The same, where going out first costs more points than going out last.
    SolitaireReversed,
}

impl HandKind {
    /// The kind of a hand whose trumps or starting rank are settled.
    pub fn of(game: &Tricks, hand: &Hand) -> Self {
        let of_cards = game.deck().iter().map(|card| hand.card_points(card));
        let mut points = of_cards.chain((0..game.hand_size()).map(|trick| hand.points_of_trick(trick)));
        let is_cheaper = |trick: usize| hand.points_of_trick(trick) < hand.trick_points();
        if hand.is_solitaire() {
            let is_reversed = hand.place_points(0) > hand.place_points(game.players() - 1);
            if is_reversed { Self::SolitaireReversed } else { Self::Solitaire }
        } else if !hand.compiled().must_follow {
            if hand.trumps().is_some() { Self::FreeTrumps } else { Self::Free }
        } else if hand.trumps().is_some() {
            Self::Trumps
        } else if points.any(|points| points < 0) || (0..game.hand_size()).any(is_cheaper) {
            Self::Prizes
        } else if hand.moon().is_some() {
            if super::moon_plan::stakes(game, hand) <= SMALL_MOON { Self::SmallMoon } else { Self::WithMoon }
        } else {
            Self::Avoiding
        }
    }

    /// The kind's columns of [`TrickWeights`]. A contest has one for each shape of what costs points, and then one for each
    /// shape of what wins points.
    fn columns(self) -> Range<usize> {
        match self {
            Self::Avoiding | Self::Solitaire | Self::SolitaireReversed => 0..1,
            Self::WithMoon | Self::SmallMoon => 1..2,
            Self::Prizes => 2..8,
            Self::Trumps => 8..14,
            Self::Free => 14..20,
            Self::FreeTrumps => 20..COLUMNS,
        }
    }

    pub(super) fn is_contest(self) -> bool {
        matches!(self, Self::Prizes | Self::Trumps | Self::Free | Self::FreeTrumps)
    }
}

impl Weights {
    /// The weights that `heuristic` plays with.
    pub fn tuned() -> &'static Self {
        static TUNED: LazyLock<Weights> = LazyLock::new(|| {
            let rows = TABLE.lines().filter_map(|row| row.split_once(','));
            let rows: FxHashMap<&str, Vec<&str>> = rows.map(|(name, row)| (name, row.split(',').collect())).collect();
            let value = |name: &str, column: usize| {
                rows.get(name).and_then(|row| row.get(column)?.parse().ok()).expect("weights.csv has every weight")
            };
            Weights {
                tricks: (0..COLUMNS).map(|column| TrickWeights::new(|name| value(name, column))).collect(),
                laying: std::array::from_fn(|column| LayingWeights::new(|name| value(name, column))),
                moon: MoonWeights::new(|name| value(name, 0)),
            }
        });
        &TUNED
    }

    /// The weights for one kind of hand, for its points that cost or for those that it `wins`. `shares` says how much of
    /// those points has each shape.
    pub(super) fn for_tricks(&self, kind: HandKind, wins: bool, shares: [f32; SHAPES]) -> TrickWeights {
        let columns = &self.tricks[kind.columns()];
        let columns = if wins && kind.is_contest() { &columns[SHAPES..] } else { columns };
        // The first column is moved towards each later one, by that column's share.
        let mut blend = columns[0].clone();
        for (column, share) in columns.iter().zip(shares).skip(1) {
            for (((value, _), own), first) in
                blend.with_steps().into_iter().zip(column.values()).zip(columns[0].values())
            {
                *value += share * (own - first);
            }
        }
        blend
    }

    pub(super) fn for_laying(&self, kind: HandKind) -> &LayingWeights {
        &self.laying[usize::from(kind == HandKind::SolitaireReversed)]
    }

    /// The weights that are tuned on hands of one kind, in groups. Each weight comes with the size of a change to try.
    pub fn of_kind(&mut self, kind: HandKind) -> Vec<Vec<(&mut f32, f32)>> {
        if matches!(kind, HandKind::Solitaire | HandKind::SolitaireReversed) {
            return vec![self.laying[usize::from(kind == HandKind::SolitaireReversed)].with_steps()];
        }
        let mut groups: Vec<_> = self.tricks[kind.columns()].iter_mut().map(TrickWeights::with_steps).collect();
        if !kind.is_contest() {
            let read = TrickWeights::NAMES.iter().take_while(|&&name| name != FIRST_FOR_CONTESTS).count();
            groups.iter_mut().for_each(|group| group.truncate(read));
        }
        groups.extend((kind == HandKind::WithMoon).then(|| self.moon.with_steps()));
        groups
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", TABLE.lines().next().unwrap_or_default())?;
        for (names, columns) in [
            (TrickWeights::NAMES, self.tricks.iter().map(TrickWeights::values).collect()),
            (LayingWeights::NAMES, self.laying.iter().map(LayingWeights::values).collect()),
            (MoonWeights::NAMES, vec![self.moon.values()]),
        ] {
            for (row, name) in names.iter().enumerate() {
                let values: Vec<String> = columns.iter().map(|column| format!("{:.3}", column[row])).collect();
                writeln!(f, "{name},{}", values.join(","))?;
            }
        }
        Ok(())
    }
}

/// Defines a struct of named weights.
macro_rules! weights {
    (
        $(#[doc = $title:literal])+ $group:ident;
        $($(#[doc = $about:literal])+ $name:ident ~ $step:literal $(in $parts:literal)?,)+
    ) => {
        $(#[doc = $title])+
        #[derive(Clone, Debug)]
        pub(super) struct $group<T = f32> {
            $($(#[doc = $about])+ pub(super) $name: T,)+
        }

        impl $group {
            const NAMES: &[&str] = &[$(stringify!($name),)+];

            fn new(value: impl Fn(&str) -> f32) -> Self {
                Self { $($name: value(stringify!($name)),)+ }
            }

            fn values(&self) -> Vec<f32> {
                vec![$(self.$name,)+]
            }

            /// Each weight with its step.
            fn with_steps(&mut self) -> Vec<(&mut f32, f32)> {
                vec![$((&mut self.$name, $step),)+]
            }

            /// Each weight as a whole number of its parts, for the vector code.
            pub(super) fn in_parts(&self) -> $group<Constant> {
                $group { $($name: constant(self.$name $(* $parts as f32)?),)+ }
            }
        }
    };
}

weights! {
    /// The weights for playing to tricks.
    TrickWeights;

    /// Risk, the log-odds that a kept card takes a trick: with nothing else known,
    risk ~ 0.3,
    /// for each opponent beyond three,
    risk_seats ~ 0.1,
    /// divided by the tricks left,
    risk_late ~ 0.6,
    /// for each lower card elsewhere,
    risk_lower ~ 0.1,
    /// and how fast more of those stop mattering;
    risk_lower_fade ~ 0.04,
    /// for each higher card elsewhere,
    risk_higher ~ 0.12,
    /// and how fast more of those stop mattering;
    risk_higher_fade ~ 0.05,
    /// for each lower card of its own that guards it,
    risk_guard ~ 0.12,
    /// and how fast more of those stop mattering.
    risk_guard_fade ~ 0.05,

    /// What that later trick costs, as multiples of: the points of a trick,
    later_trick ~ 0.2,
    /// the last trick's points,
    later_last ~ 0.06,
    /// those points again, divided by the tricks left,
    later_last_soon ~ 0.2,
    /// the points of whole suits still out, for each trick left,
    later_suits ~ 0.2,
    /// the points of single penalty cards still out, for each trick left,
    later_cards ~ 0.2,
    /// the card's own points,
    later_own ~ 0.2,
    /// the penalty cards that can be dropped under it,
    later_under ~ 0.15 in 16,
    /// and the points of its suit.
    later_suit ~ 0.3 in 16,

    /// The worth of being rid of a card, for each lower card elsewhere less each higher, as a multiple of a trick's
    /// points.
    high_trick ~ 0.015,
    /// The same, as a multiple of the last trick's points.
    high_last ~ 0.008,
    /// The same, as a multiple of the points of whole suits still out.
    high_suits ~ 0.015,
    /// The same, as a multiple of the points of single penalty cards still out.
    high_cards ~ 0.015,
    /// How much a higher card counts beside a lower one.
    high_balance ~ 0.25,
    /// The worth of emptying a suit, as a multiple of a trick's points.
    void_trick ~ 0.12,
    /// The same, as a multiple of the last trick's points.
    void_last ~ 0.04,
    /// The same, as a multiple of the points of whole suits still out.
    void_suits ~ 0.15,
    /// The same, as a multiple of the points of single penalty cards still out.
    void_cards ~ 0.15,
    /// How fast that fades with each further card held in the suit.
    void_fade ~ 0.12,
    /// The worth of being rid of a card's points, whatever its risk.
    own_points ~ 0.06,
    /// The cost of spending a guard of a penalty card.
    guard_spent ~ 0.1 in 16,

    /// The chance of taking this trick: its shift on a log-log scale,
    take ~ 0.2,
    /// the further shift for each opponent beyond three,
    take_seats ~ 0.06,
    /// and the chance that a seat lets a card win although nothing lower is out.
    take_floor ~ 0.02,
    /// What this trick will come to: for penalty cards that can be dropped under the card,
    now_under ~ 0.15,
    /// for the points of its suit,
    now_suit ~ 0.15 in 16,
    /// and for discards by seats that cannot follow.
    now_discards ~ 0.2,
    /// The cost of having to lead next, as a multiple of a trick's points.
    lead_trick ~ 0.15,
    /// The same, as a multiple of the last trick's points divided by the square of the tricks left after this one.
    lead_last ~ 0.15,
    /// The same, as a multiple of the last trick's points, however far off that trick is.
    lead_last_far ~ 0.06,
    /// The same, as a multiple of the points of whole suits still out.
    lead_suits ~ 0.12,
    /// The same, as a multiple of the points of single penalty cards still out.
    lead_cards ~ 0.12,
    /// The worth of leading a suit in which others hold penalty cards.
    lead_flush ~ 0.04 in 32,

    /// In the slough, the change to `risk`.
    slough_risk ~ 0.4,
    /// The factor on `risk_guard`.
    slough_guard ~ 0.25,
    /// The factor on the worth of emptying a suit.
    slough_void ~ 0.3,
    /// The factor on the worth of being rid of high cards.
    slough_high ~ 0.3,
    /// The change to `own_points`.
    slough_points ~ 0.12,
    /// The factor on `later_own`.
    slough_own ~ 0.3,

    /// The weights from here on are read only in a contest. The change to `risk`: for each guard that the card lacks to
    /// outlast the higher cards,
    risk_bare ~ 0.15 in 16,
    /// for each higher card of its own in the suit,
    risk_above ~ 0.08 in 16,
    /// for each card by which the seat holds more of the suit than another seat is likely to,
    risk_long ~ 0.08 in 16,
    /// for a trump,
    risk_trump ~ 0.3 in 16,
    /// and for a card that could be trumped, by how few others can follow to it.
    risk_trumped ~ 0.4,
    /// How far the later seats take this trick when they can, rather than duck: from 0 to 1.
    take_keen ~ 0.12,
    /// What this trick will come to: for penalty cards that must be dropped, since their suit is short,
    now_forced ~ 0.2,
    /// and, for having to lead next, as a multiple of the points that the seat holds, for each trick left.
    lead_held ~ 0.12 in 16,
    /// What a later trick with a trump costs, as a multiple of the points out in the suits that the seat is short of.
    later_ruff ~ 0.08 in 32,
    /// The worth of leaving a higher penalty card free to take this trick, as a multiple of its points.
    now_exposed ~ 0.06,
    /// The chance that a later seat which cannot follow plays a trump, where it may choose,
    ruff ~ 0.15,
    /// and where the rules force it to.
    ruff_forced ~ 0.15,
    /// The worth of playing a card, as multiples of a later trick's cost: for a trump,
    spend_trump ~ 0.1 in 64,
    /// for shortening another suit while the seat has trumps,
    spend_to_ruff ~ 0.1 in 64,
    /// for each card held in its suit,
    spend_length ~ 0.02 in 64,
    /// and for spending a guard of the suit's best card.
    spend_guard ~ 0.1 in 64,
    /// The worth of spending a guard of a card that could catch a penalty card, as a multiple of those points.
    spend_cover ~ 0.06 in 32,
    /// The worth of leading a suit, as multiples of a later trick's cost: for each card held in it,
    lead_length ~ 0.03 in 64,
    /// for each card of it elsewhere,
    lead_out ~ 0.02 in 64,
    /// where one or two cards elsewhere beat the seat's best,
    lead_second_best ~ 0.08 in 64,
    /// where none does and the card is not that best one,
    lead_under_best ~ 0.08 in 64,
    /// for trumps,
    lead_trumps ~ 0.12 in 64,
    /// and for each trump by which the seat holds more than another seat is likely to.
    lead_long_trumps ~ 0.05 in 64,
    /// The same, as a multiple of the points of the seat's own penalty cards in the suit,
    lead_own ~ 0.06 in 32,
    /// of the penalty cards elsewhere that its best card could catch,
    lead_cover ~ 0.06 in 32,
    /// of the card's own points,
    lead_points ~ 0.08 in 32,
    /// of the points that the seat holds or could catch in other suits, when it leads a trump,
    lead_draw ~ 0.05 in 32,
    /// and of the points of the suit's ordinary cards.
    lead_suit ~ 0.2 in 32,
}

weights! {
    /// The weights for the solitaire hand.
    LayingWeights;

    /// Solitaire, laying a card: for having any card further along its row,
    lay_any ~ 6.0 in 4,
    /// for each such card,
    lay_own ~ 3.0 in 4,
    /// for each card of others that the furthest one waits for,
    lay_wait ~ 4.0 in 4,
    /// for the square of that count,
    lay_wait_squared ~ 1.0 in 4,
    /// for each card of others that lies beyond all of its own,
    lay_frees ~ 2.0 in 4,
    /// when the next card of the row is another seat's,
    lay_next_theirs ~ 5.0 in 4,
    /// when it is its own,
    lay_next_own ~ 5.0 in 4,
    /// and for a card that starts a row, usually an 8.
    lay_eight ~ 6.0 in 4,
    /// Solitaire, sloughing a card: for each rank from the start of its row,
    shed_far ~ 3.0 in 4,
    /// for each card of others that it waits for,
    shed_wait ~ 3.0 in 4,
    /// for each of those that no other card of the hand waits for,
    shed_alone ~ 3.0 in 4,
    /// and for each card of others that waits for it.
    shed_blocks ~ 3.0 in 4,
}

weights! {
    /// The weights for shooting the moon and for stopping it.
    MoonWeights;

    /// Shooting the moon, in losing tricks: how many a seat accepts at the first trick,
    shoot ~ 0.3,
    /// how many more by the last,
    shoot_late ~ 0.4,
    /// in the slough,
    shoot_slough ~ 0.4,
    /// for each card that it has yet to slough,
    shoot_each_sloughed ~ 0.15,
    /// once it has taken everything,
    shoot_gone ~ 0.5,
    /// for a larger prize, on a log scale,
    shoot_prize ~ 0.25,
    /// for a small moon, divided by the square of the number of cards and tricks that cost,
    shoot_few ~ 1.0,
    /// and where every trick costs.
    shoot_tricks ~ 0.4,
    /// How much more a loser counts in a suit that costs.
    loser_costly ~ 0.4,
    /// The rounds that draw a suit: beside an even split,
    rounds ~ 0.3,
    /// and for each card elsewhere.
    rounds_each ~ 0.05,
    /// How many more cards a dear one counts for.
    dear_counts ~ 0.8,
    /// A shooter's slough: for each card held in the suit.
    shoot_slough_length ~ 4.0,
    /// A shooter's lead of a winner: for each card held in the suit,
    shoot_lead_length ~ 3.0,
    /// and if it costs points.
    shoot_lead_costly ~ 10.0,
    /// Its lead of a loser,
    shoot_lead_loser ~ 14.0,
    /// and for each card of the suit elsewhere.
    shoot_lead_followers ~ 2.0,
    /// With fewer cards of a suit than this for each other seat, one may throw points in.
    few_followers ~ 0.4,
    /// Stopping a moon: the log-odds that a rival's will work. This and the next are not tuned, because self-play
    /// leaves the stopping to the other seats.
    alarm ~ 0.0,
    /// How they grow once it has taken everything,
    alarm_share ~ 0.0,
    /// and where few things cost points.
    alarm_few ~ 0.4,
    /// The further price of leading to stop it,
    stop_lead ~ 4.0,
    /// and of keeping high cards.
    stop_keep ~ 4.0,
}
