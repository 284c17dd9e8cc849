//! The numbers in the `tricks` heuristic. `cargo run --release --example tune` finds them by self-play.
//!
//! An entry reads `name: usual, with_moon ~ step`. The second value is for a hand whose rules let a seat shoot the moon
//! by taking everything that costs points. `step` is the size of a change for the tuner to try. The comments of a group
//! of weights read on as one sentence. Cards "elsewhere" or "out" are held by other seats, to slough is to pass cards
//! on before play, and a "loser" is a card that would lose a trick.

macro_rules! weights {
    ($($(#[doc = $about:literal])+ $name:ident: $value:literal, $with_moon:literal ~ $step:literal,)+) => {
        /// The weights of the `tricks` heuristic.
        #[derive(Clone, Debug)]
        pub struct Weights {
            $($(#[doc = $about])+ pub(super) $name: f32,)+
        }

        impl Weights {
            /// The weights that `heuristic` plays with.
            pub const TUNED: Self = Self { $($name: $value,)+ };

            /// The weights that `heuristic` plays with in a hand with a moon.
            pub const WITH_MOON: Self = Self { $($name: $with_moon,)+ };

            /// Each weight's name, the size of a change that the tuner should try, and its value.
            pub fn each(&mut self) -> Vec<(&'static str, f32, &mut f32)> {
                vec![$((stringify!($name), $step, &mut self.$name),)+]
            }
        }
    };
}

weights! {
    /// Risk, the log-odds that a kept card takes a trick: with nothing else known,
    risk: -1.268, -0.773 ~ 0.3,
    /// for each lower card elsewhere,
    risk_lower: 1.326, 1.198 ~ 0.1,
    /// and how fast more of those stop mattering;
    risk_lower_fade: 0.303, 0.402 ~ 0.04,
    /// for each higher card elsewhere,
    risk_higher: -0.525, -0.568 ~ 0.12,
    /// and how fast more of those stop mattering;
    risk_higher_fade: 0.066, 0.344 ~ 0.05,
    /// for each lower card of its own that guards it,
    risk_guard: -0.785, -0.420 ~ 0.12,
    /// and how fast more of those stop mattering.
    risk_guard_fade: 0.000, -0.098 ~ 0.05,

    /// What that later trick costs, as multiples of: the points of a trick,
    later_trick: 0.863, 0.005 ~ 0.2,
    /// the last trick's points,
    later_last: 0.195, -0.002 ~ 0.06,
    /// those points again, divided by the tricks left,
    later_last_soon: 1.842, 1.449 ~ 0.2,
    /// the points of whole suits still out, for each trick left,
    later_suits: 1.312, 1.596 ~ 0.2,
    /// the points of single penalty cards still out, for each trick left,
    later_cards: 0.376, 0.295 ~ 0.2,
    /// the card's own points,
    later_own: 0.518, 0.704 ~ 0.2,
    /// the penalty cards that can be dropped under it,
    later_under: 0.286, 0.131 ~ 0.15,
    /// and the points of its suit.
    later_suit: -1.061, 1.342 ~ 0.3,

    /// The worth of being rid of a card, for each lower card elsewhere less each higher, as a multiple of a trick's
    /// points.
    high_trick: 0.053, 0.078 ~ 0.015,
    /// The same, as a multiple of the last trick's points.
    high_last: 0.023, 0.028 ~ 0.008,
    /// The same, as a multiple of the points of whole suits still out.
    high_suits: 0.066, 0.110 ~ 0.015,
    /// The same, as a multiple of the points of single penalty cards still out.
    high_cards: 0.057, 0.062 ~ 0.015,
    /// How much a higher card counts beside a lower one.
    high_balance: 0.505, 0.582 ~ 0.25,
    /// The worth of emptying a suit, as a multiple of a trick's points.
    void_trick: 0.856, 0.964 ~ 0.12,
    /// The same, as a multiple of the last trick's points.
    void_last: 0.037, -0.103 ~ 0.04,
    /// The same, as a multiple of the points of whole suits still out.
    void_suits: 0.615, 2.052 ~ 0.15,
    /// The same, as a multiple of the points of single penalty cards still out.
    void_cards: 0.832, 1.170 ~ 0.15,
    /// How fast that fades with each further card held in the suit.
    void_fade: 0.760, 0.568 ~ 0.12,
    /// The worth of being rid of a card's points, whatever its risk.
    own_points: 0.199, 0.107 ~ 0.06,
    /// The cost of spending a guard of a penalty card.
    guard_spent: 0.329, 0.258 ~ 0.1,

    /// The chance of taking this trick: its shift on a log-log scale,
    take: -0.291, -0.380 ~ 0.2,
    /// and the chance that a seat lets a card win although nothing lower is out.
    take_floor: 0.031, 0.037 ~ 0.02,
    /// What this trick will come to: for penalty cards that can be dropped under the card,
    now_under: 1.927, 1.906 ~ 0.15,
    /// for the points of its suit,
    now_suit: 0.503, 1.176 ~ 0.15,
    /// and for discards by seats that cannot follow.
    now_discards: 1.096, 0.903 ~ 0.2,
    /// The cost of having to lead next, as a multiple of a trick's points.
    lead_trick: 0.320, 0.128 ~ 0.15,
    /// The same, as a multiple of the last trick's points divided by the square of the tricks left after this one.
    lead_last: 0.447, 0.010 ~ 0.15,
    /// The same, as a multiple of the points of whole suits still out.
    lead_suits: 0.205, 0.003 ~ 0.12,
    /// The same, as a multiple of the points of single penalty cards still out.
    lead_cards: 0.069, 0.339 ~ 0.12,
    /// The worth of leading a suit in which others hold penalty cards.
    lead_flush: 0.362, 0.366 ~ 0.04,

    /// In the slough, the change to `risk`.
    slough_risk: 1.098, 0.282 ~ 0.4,
    /// The factor on `risk_guard`.
    slough_guard: 0.771, 2.655 ~ 0.25,
    /// The factor on the worth of emptying a suit.
    slough_void: 0.784, 1.314 ~ 0.3,
    /// The factor on the worth of being rid of high cards.
    slough_high: 1.591, 2.561 ~ 0.3,
    /// The factor on `later_own`.
    slough_own: 1.070, 3.278 ~ 0.3,

    /// Solitaire, laying a card: for having any card further along its row,
    lay_any: 27.999, 27.999 ~ 6.0,
    /// for each such card,
    lay_own: 20.196, 20.196 ~ 3.0,
    /// for each card of others that the furthest one waits for,
    lay_wait: 7.759, 7.759 ~ 4.0,
    /// for the square of that count,
    lay_wait_squared: 3.153, 3.153 ~ 1.0,
    /// for each card of others that lies beyond all of its own,
    lay_frees: -15.610, -15.610 ~ 2.0,
    /// when the next card of the row is another seat's,
    lay_next_theirs: -7.646, -7.646 ~ 5.0,
    /// when it is its own,
    lay_next_own: -9.129, -9.129 ~ 5.0,
    /// and for a card that starts a row, usually an 8.
    lay_eight: -5.100, -5.100 ~ 6.0,
    /// Solitaire, sloughing a card: for each rank from the start of its row,
    shed_far: 24.038, 24.038 ~ 3.0,
    /// for each card of others that it waits for,
    shed_wait: 21.714, 21.714 ~ 3.0,
    /// for each of those that no other card of the hand waits for,
    shed_alone: -5.997, -5.997 ~ 3.0,
    /// and for each card of others that waits for it.
    shed_blocks: -9.329, -9.329 ~ 3.0,

    /// Shooting the moon, in losing tricks: how many a seat accepts at the first trick,
    shoot: 2.930, 2.930 ~ 0.3,
    /// how many more by the last,
    shoot_late: -3.356, -3.356 ~ 0.4,
    /// in the slough,
    shoot_slough: 3.340, 3.340 ~ 0.4,
    /// for each card that it has yet to slough,
    shoot_each_sloughed: 1.169, 1.169 ~ 0.15,
    /// once it has taken everything,
    shoot_gone: 0.818, 0.818 ~ 0.5,
    /// for a larger prize, on a log scale,
    shoot_prize: 1.617, 1.617 ~ 0.25,
    /// and where every trick costs.
    shoot_tricks: -2.620, -2.620 ~ 0.4,
    /// How much more a loser counts in a suit that costs.
    loser_costly: 0.329, 0.329 ~ 0.4,
    /// The rounds that draw a suit: beside an even split,
    rounds: -0.423, -0.423 ~ 0.3,
    /// and for each card elsewhere.
    rounds_each: 0.085, 0.085 ~ 0.05,
    /// How many more cards a dear one counts for.
    dear_counts: 4.493, 4.493 ~ 0.8,
    /// A shooter's slough: for each card held in the suit.
    shoot_slough_length: -17.294, -17.294 ~ 4.0,
    /// A shooter's lead of a winner: for each card held in the suit,
    shoot_lead_length: 2.887, 2.887 ~ 3.0,
    /// and if it costs points.
    shoot_lead_costly: -21.285, -21.285 ~ 10.0,
    /// Its lead of a loser,
    shoot_lead_loser: -59.439, -59.439 ~ 14.0,
    /// and for each card of the suit elsewhere.
    shoot_lead_followers: 18.260, 18.260 ~ 2.0,
    /// With fewer cards of a suit than this for each other seat, one may throw points in.
    few_followers: 1.806, 1.806 ~ 0.4,
    /// Stopping a moon: the log-odds that a rival's will work. This and the next are not tuned, because self-play
    /// leaves the stopping to the other seats.
    alarm: -5.000, -5.000 ~ 0.0,
    /// How they grow once it has taken everything,
    alarm_share: 9.000, 9.000 ~ 0.0,
    /// and where few things cost points.
    alarm_few: -1.772, -1.772 ~ 0.4,
    /// The further price of leading to stop it,
    stop_lead: 23.528, 23.528 ~ 4.0,
    /// and of keeping high cards.
    stop_keep: 10.306, 10.306 ~ 4.0,
}
