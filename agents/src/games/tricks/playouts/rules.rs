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
        // The heuristic's plan has this one, and it makes only legal moves.
        must_follow_suit: _,
        // These two are settled by the deck.
        removed: _,
        twin_wins: _,
    } = game.rules().all_keys();
    game.deck().twins().is_empty() && hands.iter().all(can_play_hand)
}

fn can_play_hand(hand: &HandRules) -> bool {
    let AllHandKeys { name: _, counts } = hand.all_keys();
    counts.iter().all(|penalty| {
        matches!(penalty, Penalty::Trick | Penalty::Suit(_) | Penalty::Rank(_) | Penalty::Card(_) | Penalty::LastTrick)
    })
}
