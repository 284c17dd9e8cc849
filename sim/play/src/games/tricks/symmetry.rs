//! The suits that the rules of a hand treat alike, so that a report can speak of "aces outside hearts" together.

use itertools::Itertools;
use salad_engine::tricks::{Card, Hand, Rank, Suit, Tricks};

use super::narration::card_name;

/// This suit, and each other that the hand treats in the same way.
pub(super) fn alike(game: &Tricks, hand: &Hand, suit: Suit) -> Vec<Suit> {
    let same_card = |own: Card, other: Card| {
        game.deck().copies(own) == game.deck().copies(other) && hand.compiled().treats_alike(own, other)
    };
    let same = |&other: &Suit| {
        other == suit || Rank::ALL.iter().all(|&rank| same_card(Card::new(suit, rank), Card::new(other, rank)))
    };
    Suit::ALL.iter().copied().filter(same).collect()
}

/// Names suits that are [`alike`]: "any suit", "other suits", "hearts" or "clubs and diamonds".
pub(super) fn name_of(suits: &[Suit]) -> String {
    match suits {
        [_, _, _, _] => "any suit".to_owned(),
        [_, _, _] => "other suits".to_owned(),
        suits => suits.iter().join(" and "),
    }
}

/// Names a card together with those of its rank in the `suits` that are [`alike`] with its own: "aces", "aces outside
/// hearts", "the ace of hearts" or "aces of clubs and diamonds".
pub(super) fn name_among(card: Card, suits: &[Suit]) -> String {
    let rank = card.rank();
    match Suit::ALL.iter().filter(|suit| !suits.contains(suit)).collect_vec()[..] {
        [] => rank.to_string(),
        [odd] => format!("{rank} outside {odd}"),
        [_, _] => format!("{rank} of {}", suits.iter().join(" and ")),
        _ => card_name(card),
    }
}
