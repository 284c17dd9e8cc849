//! Reads the cards that a person types as a move, and explains why one cannot be played.

use salad_engine::tricks::{Card, Cards, MustTrump, Phase, State, Tricks};
use salad_engine::{Move, View};

use super::cards::SIGNS;
use super::rules::discards;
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
pub fn why_not(view: View<'_, Tricks>, card: Card, voice: Voice) -> String {
    let hand = view.this_hand();
    let shown = voice.card(card);
    match duty(view, voice).filter(|(due, _)| !due.contains(card)) {
        _ if hand.is_solitaire() => {
            format!("{shown} does not fit the layout yet. A card must start a row, or be next to an end of one.")
        }
        Some((_, why)) => why,
        _ if view.plays().is_empty() && hand.opening_lead().is_some() => {
            format!("The first trick must be led with {}.", voice.cards(hand.opening_lead().into_iter()))
        }
        _ if view.led().is_none() && !view.is_broken() && hand.unbroken() == Some(card.suit()) => {
            let until = match hand.breakers().is_empty() {
                true => "while you hold another suit",
                false if voice.is_newcomer => "until they are broken, as when one is played to another suit's trick",
                false => "until they are broken",
            };
            format!("You cannot lead {} {until}.", card.suit())
        }
        _ if view.plays().len() < view.players() && hand.costly().contains(card) => {
            format!("{shown} costs points, so it cannot be played to the first trick.")
        }
        _ => format!("The house rules do not allow {shown} now."),
    }
}

/// The cards from which a seat that follows to a trick must play, and a sentence that says so. The first of the engine's
/// duties that the seat can fulfil is the one that binds it.
fn duty(view: View<'_, Tricks>, voice: Voice) -> Option<(Cards, String)> {
    let hand = view.this_hand();
    let (led, winning) = view.led().zip(view.winning())?;
    let beat = format!("beat {} with a higher trump", voice.card(winning.card));
    let must_beat = hand.must_trump() == MustTrump::Over && hand.trumps() == Some(winning.card.suit());
    let void = |duty: &str| format!("You cannot follow suit, so you must {duty}.");
    // There is a sentence for each duty, in the engine's order.
    let sentences = [
        format!("Trumps were led, so you must {beat}."),
        format!("You must follow suit, with one of your {led}."),
        void(if must_beat { &beat } else { "play a trump" }),
    ];
    let discards = discards(view.game(), hand).into_iter().map(|cards| void(&format!("discard {cards}")));
    let duties = hand.compiled().duties(Cards::of_suit(led), winning.card);
    duties.zip(sentences.into_iter().chain(discards)).find(|(due, _)| !(*due & view.held().cards()).is_empty())
}

/// Says why the seat of `view` must trump or discard certain cards, if it is to move and that rules out a card which
/// following suit alone would allow.
pub(super) fn further_duty(view: View<'_, Tricks>, voice: Voice) -> Option<String> {
    let held = view.held().cards();
    let led = Cards::of_suit(view.led().filter(|_| view.turn() == Some(view.seat()))?);
    let otherwise = if (held & led).is_empty() { held } else { held & led };
    duty(view, voice).filter(|(due, _)| !(otherwise & !*due).is_empty()).map(|(_, why)| why)
}

/// Reads a card such as `qh`, `10d` or `Q♥`.
pub fn card(word: &str) -> Option<Card> {
    let letters = SIGNS
        .iter()
        .zip(["C", "D", "H", "S"])
        .fold(word.to_owned(), |word, (&sign, letter)| word.replace(sign, letter));
    letters.parse().ok()
}
