//! Which rules the lanes can play.

use salad_engine::tricks::{AllHandKeys, AllKeys, HandRules, Penalty, Tricks};

/// It names every key, so that a new one does not compile until it is played here or sent to the plain engine.
pub(super) fn can_play(game: &Tricks) -> bool {
    let AllKeys {
        hands,
        // These reach the lanes through each `Hand`.
        slough: _,
        slough_in_solitaire: _,
        last_trick_adds: _,
        points: _,
        places: _,
        slough_to: _,
        opening_lead: _,
        safe_first_trick: _,
        unbroken: _,
        broken_by: _,
        moon: _,
        groups: _,
        // The lanes play one hand, and the state deals the next.
        end_at: _,
        // The lanes read these themselves.
        must_follow_suit: _,
        layout_start: _,
        twin_wins: _,
        // These are settled by the deck.
        deck_count: _,
        removed: _,
    } = game.rules().all_keys();
    hands.iter().all(can_play_hand)
}

fn can_play_hand(hand: &HandRules) -> bool {
    let AllHandKeys {
        counts,
        name: _,
        points: _,
        slough: _,
        opening_lead: _,
        safe_first_trick: _,
        unbroken: _,
        broken_by: _,
        moon: _,
    } = hand.all_keys();
    counts.iter().all(|penalty| {
        matches!(
            penalty,
            Penalty::Trick
                | Penalty::Suit(_)
                | Penalty::Rank(_)
                | Penalty::Card(_)
                | Penalty::Group(_)
                | Penalty::FirstTrick
                | Penalty::SecondLastTrick
                | Penalty::LastTrick
        )
    })
}
