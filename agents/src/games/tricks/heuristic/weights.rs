//! The numbers in the rules of thumb. `cargo run --release --example tune` finds them by self-play.

macro_rules! weights {
    ($($(#[doc = $about:literal])+ $name:ident: $value:literal ~ $step:literal,)+) => {
        /// The weights of the `tricks` heuristic.
        #[derive(Clone, Debug)]
        pub struct Weights {
            $($(#[doc = $about])+ pub(super) $name: f32,)+
        }

        impl Weights {
            /// The weights that `heuristic` plays with.
            pub const TUNED: Self = Self { $($name: $value,)+ };

            /// Each weight's name, the size of a change that the tuner should try, and its value.
            pub fn each(&mut self) -> Vec<(&'static str, f32, &mut f32)> {
                vec![$((stringify!($name), $step, &mut self.$name),)+]
            }
        }
    };
}

weights! {
    /// Risk, the log-odds that a kept card takes a trick: with nothing else known,
    risk: -1.268 ~ 0.3,
    /// for each lower card elsewhere,
    risk_lower: 1.326 ~ 0.1,
    /// and how fast more of those stop mattering;
    risk_lower_fade: 0.303 ~ 0.04,
    /// for each higher card elsewhere,
    risk_higher: -0.525 ~ 0.12,
    /// and how fast more of those stop mattering;
    risk_higher_fade: 0.066 ~ 0.05,
    /// for each lower card of its own that guards it,
    risk_guard: -0.785 ~ 0.12,
    /// and how fast more of those stop mattering.
    risk_guard_fade: 0.000 ~ 0.05,

    /// What that later trick costs, as multiples of: the points of a trick,
    later_trick: 0.863 ~ 0.2,
    /// the last trick's points,
    later_last: 0.195 ~ 0.06,
    /// those points again, divided by the tricks left,
    later_last_soon: 1.842 ~ 0.2,
    /// the points of whole suits still out, for each trick left,
    later_suits: 1.312 ~ 0.2,
    /// the points of single penalty cards still out, for each trick left,
    later_cards: 0.376 ~ 0.2,
    /// the card's own points,
    later_own: 0.518 ~ 0.2,
    /// the penalty cards that can be dropped under it,
    later_under: 0.286 ~ 0.15,
    /// and the points of its suit.
    later_suit: -1.061 ~ 0.3,

    /// The worth of being rid of a card, for each lower card elsewhere less each higher, by the same four stakes.
    high_trick: 0.053 ~ 0.015,
    /// By the last trick.
    high_last: 0.023 ~ 0.008,
    /// By suits.
    high_suits: 0.066 ~ 0.015,
    /// By single cards.
    high_cards: 0.057 ~ 0.015,
    /// How much a higher card counts beside a lower one.
    high_balance: 0.505 ~ 0.25,
    /// The worth of emptying a suit: by tricks.
    void_trick: 0.856 ~ 0.12,
    /// By the last trick.
    void_last: 0.037 ~ 0.04,
    /// By suits.
    void_suits: 0.615 ~ 0.15,
    /// By single cards.
    void_cards: 0.832 ~ 0.15,
    /// How fast that fades with each further card held in the suit.
    void_fade: 0.760 ~ 0.12,
    /// The worth of being rid of a card's points, whatever its risk.
    own_points: 0.199 ~ 0.06,
    /// The cost of spending a guard of a penalty card.
    guard_spent: 0.329 ~ 0.1,

    /// The chance of taking this trick: its shift on a log-log scale,
    take: -0.291 ~ 0.2,
    /// and the chance that a seat lets a card win although nothing lower is out.
    take_floor: 0.031 ~ 0.02,
    /// What this trick will come to: for penalty cards that can be dropped under the card,
    now_under: 1.927 ~ 0.15,
    /// for the points of its suit,
    now_suit: 0.503 ~ 0.15,
    /// and for discards by seats that cannot follow.
    now_discards: 1.096 ~ 0.2,
    /// The cost of having to lead next: by tricks.
    lead_trick: 0.320 ~ 0.15,
    /// By the last trick, divided by the square of the tricks left after this one.
    lead_last: 0.447 ~ 0.15,
    /// By suits.
    lead_suits: 0.205 ~ 0.12,
    /// By single cards.
    lead_cards: 0.069 ~ 0.12,
    /// The worth of leading a suit in which others hold penalty cards.
    lead_flush: 0.362 ~ 0.04,

    /// In the slough, the change to `risk`.
    slough_risk: 1.098 ~ 0.4,
    /// The factor on `risk_guard`.
    slough_guard: 0.771 ~ 0.25,
    /// The factor on the worth of emptying a suit.
    slough_void: 0.784 ~ 0.3,
    /// The factor on the worth of being rid of high cards.
    slough_high: 1.591 ~ 0.3,
    /// The factor on `later_own`.
    slough_own: 1.070 ~ 0.3,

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
    /// and for an 8.
    lay_eight: -5.100 ~ 6.0,
    /// Solitaire, sloughing a card: for each rank from the 8,
    shed_far: 24.038 ~ 3.0,
    /// for each card of others that it waits for,
    shed_wait: 21.714 ~ 3.0,
    /// for each of those that no other card of the hand waits for,
    shed_alone: -5.997 ~ 3.0,
    /// and for each card of others that waits for it.
    shed_blocks: -9.329 ~ 3.0,
}
