//! How to play `tricks`, under any house rules.

use itertools::Itertools;
use salad_engine::Game;
use salad_engine::tricks::{Hand, Penalty, Players, Rank, Tricks, TwinWins};

use crate::games::narration::{Lines, counted};

pub(super) fn how_to_play(game: &Tricks) -> Lines {
    let rules = game.rules();
    let hands = game.hands();
    let two_decks = !game.deck().twins().is_empty();
    let removed = rules.removed.get(&Players(game.players())).filter(|removed| !removed.is_empty());
    let mut lines = vec![
        format!(
            "Salad is a game of penalty points, here over {}. The lowest total wins and the highest loses.",
            counted(hands.len(), "hand")
        ),
        format!(
            "Each hand deals {} to each of {} seats, from {}{}.",
            counted(game.hand_size(), "card"),
            game.players(),
            if two_decks { "two decks" } else { "one deck" },
            removed.map_or_else(String::new, |removed| format!(" without {}", removed.iter().join(", "))),
        ),
    ];
    if let Some(slough) = hands.iter().map(Hand::slough).find(|&slough| slough > 0) {
        let except = if hands.iter().any(|hand| hand.slough() == 0) { ", except in solitaire" } else { "" };
        lines.push(format!(
            "Each seat then sloughs {} to its left, before it sees what it gets{except}.",
            counted(slough, "card")
        ));
    }
    if !hands.iter().all(Hand::is_solitaire) {
        let follow = if rules.must_follow_suit { "follow suit if they can" } else { "need not follow suit" };
        lines.push(format!("In a trick, one seat leads any card and the others {follow}."));
        lines.push(
            "The highest card of the suit led takes it and leads next. Aces are high; there are no trumps.".into(),
        );
        let twin = if rules.twin_wins == TwinWins::Last { "later" } else { "earlier" };
        lines.extend(two_decks.then(|| format!("Of two identical cards, the {twin} is higher.")));
    }
    if hands.iter().any(Hand::is_solitaire) {
        lines.push(
            "In solitaire, an 8 starts a row of its suit, which grows a rank at a time in both directions.".into(),
        );
        lines.push("A seat must lay a card if it can, and passes if it cannot.".into());
    }
    lines.push(String::new());
    let width = hands.iter().map(|hand| hand.name().chars().count()).max().unwrap_or(0);
    lines.extend(hands.iter().map(|hand| format!("  {:<width$}  {}", hand.name(), stakes(game, hand))));
    lines
}

/// What a hand counts.
pub(super) fn stakes(game: &Tricks, hand: &Hand) -> String {
    if hand.is_solitaire() {
        return format!(
            "{} by order of going out",
            (0..game.players()).map(|place| hand.place_points(place)).join(", ")
        );
    }
    let rules = game.rules();
    let counts = rules.hands.iter().filter(|given| given.name == hand.name()).flat_map(|given| &given.counts);
    let mut stakes = counts.filter_map(|penalty| {
        let points = rules.points.get(penalty)?;
        Some(match penalty {
            Penalty::Trick => format!("tricks {points} each"),
            Penalty::LastTrick if hand.trick_points() == 0 => format!("the last trick {points}"),
            Penalty::LastTrick if rules.last_trick_adds => format!("the last trick {points} more"),
            Penalty::LastTrick => format!("the last trick {points} in place of {}", hand.trick_points()),
            Penalty::Card(card) => format!("the {} of {} {points}", singular(card.rank()), card.suit()),
            _ => format!("{penalty} {points} each"),
        })
    });
    Some(stakes.join(", ")).filter(|stakes| !stakes.is_empty()).unwrap_or_else(|| "nothing counts".to_owned())
}

fn singular(rank: Rank) -> &'static str {
    if rank == Rank::Six { "six" } else { rank.name().trim_end_matches('s') }
}
