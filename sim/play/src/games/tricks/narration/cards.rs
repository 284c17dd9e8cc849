//! Cards as they are written for a person.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use salad_engine::tricks::{Card, Pile, Suit};

use crate::games::narration::Voice;

/// The suits' signs, in the order of [`Suit::ALL`].
pub const SIGNS: [char; 4] = ['♣', '♦', '♥', '♠'];

/// Spades keep the terminal's own colour, which shows on any background.
const COLOURS: [Option<AnsiColor>; 4] = [Some(AnsiColor::Green), Some(AnsiColor::Blue), Some(AnsiColor::Red), None];

impl Voice {
    pub(super) fn card(self, card: Card) -> String {
        let letters = card.to_string();
        let suit = card.suit() as usize;
        let text = if self.signs { format!("{}{}", letters[..1].replace('T', "10"), SIGNS[suit]) } else { letters };
        self.paint(Style::new().bold().fg_color(COLOURS[suit].map(Into::into)), text)
    }

    pub(super) fn cards(self, cards: impl Iterator<Item = Card>) -> String {
        cards.map(|card| self.card(card)).join(" ")
    }

    /// Sorted, with a space between suits.
    pub(super) fn pile(self, pile: Pile) -> String {
        let suits = Suit::ALL.iter().map(|&suit| self.cards(pile.iter().filter(|card| card.suit() == suit)));
        if pile.is_empty() { "nothing".to_owned() } else { suits.filter(|cards| !cards.is_empty()).join("   ") }
    }
}
