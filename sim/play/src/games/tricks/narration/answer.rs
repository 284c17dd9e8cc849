//! Reads the cards that a person types as a move, and explains why one cannot be played.

use salad_engine::tricks::{Card, Phase, State, Tricks};
use salad_engine::{Move, View};

use super::cards::SIGNS;
use super::{mover, to_slough};
use crate::games::narration::{Voice, counted, menu};

const NO_CARD: &str = "That is not a card. Type a rank and a suit, as in qh or 10d.";

/// Each word is a card or its number in the list of legal moves. All the cards of a slough, which are passed on before
/// play, may come on one line, and are then accepted or refused together.
pub(super) fn cards(game: &Tricks, state: &State, typed: &str, voice: Voice) -> Result<Vec<Move>, String> {
    let view = mover(game, state);
    let mut moves = Vec::new();
    for word in typed.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
        let step = menu::by_number(game, state, word)
            .unwrap_or_else(|| card(word).map(Move::from).ok_or_else(|| NO_CARD.to_owned()))?;
        let Some(card) = Card::of(step) else { continue };
        let shown = voice.card(card);
        let held = view.held().copies(card);
        if held <= moves.iter().filter(|&&other| other == step).count() {
            return Err(format!("You hold {}{shown}.", ["no ", "only one ", "only two of "][held]));
        }
        if !view.legal().contains(step) {
            return Err(why_not(view, card, voice));
        }
        moves.push(step);
    }
    let most = if view.phase() == Phase::Slough { to_slough(view) } else { 1 };
    if (1..=most).contains(&moves.len()) { Ok(moves) } else { Err(format!("Choose {}.", counted(most, "card"))) }
}

/// Why a card that the seat holds cannot be played.
fn why_not(view: View<'_, Tricks>, card: Card, voice: Voice) -> String {
    let hand = view.this_hand();
    let shown = voice.card(card);
    let led = view.trick().first().map(|play| play.card.suit());
    let to_follow = led.filter(|&led| {
        hand.compiled().must_follow && led != card.suit() && view.held().iter().any(|held| held.suit() == led)
    });
    match to_follow {
        _ if hand.is_solitaire() => format!("{shown} does not fit the layout yet."),
        Some(led) => format!("You must follow suit, with one of your {led}."),
        _ if led.is_none() && !view.is_broken() && hand.unbroken() == Some(card.suit()) => {
            format!("You cannot lead {} until they are broken.", card.suit())
        }
        _ if view.plays().len() < view.players() && hand.costly().contains(card) => {
            format!("{shown} costs points, so it cannot be played to the first trick.")
        }
        _ => format!("The house rules do not allow {shown} now."),
    }
}

/// Reads a card such as `qh`, `10d` or `Q♥`.
pub fn card(word: &str) -> Option<Card> {
    let letters = SIGNS
        .iter()
        .zip(["C", "D", "H", "S"])
        .fold(word.to_owned(), |word, (&sign, letter)| word.replace(sign, letter));
    letters.parse().ok()
}
