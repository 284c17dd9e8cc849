//! The voice of a narration: who is listening, and so how seats and cards are written.

use anstyle::Style;
use itertools::Itertools;
use salad_engine::Seat;

#[derive(Clone, Copy, Debug, Default)]
pub struct Voice {
    /// The seat that is "you", and is told only what it may know. With none, the listener sees every hand.
    pub person: Option<Seat>,
    /// Whether cards are `10♥`, or `TH` as in the files.
    pub signs: bool,
    pub colour: bool,
    /// Whether the listener may never have met the game, and so needs everyday words for its terms.
    pub is_newcomer: bool,
}

impl Voice {
    /// Whether the listener may see what this seat sees.
    pub fn sees(self, seat: Seat) -> bool {
        self.person.is_none_or(|person| person == seat)
    }

    /// The word for handing cards on before a hand.
    pub(crate) fn slough(self) -> &'static str {
        if self.is_newcomer { "pass" } else { "slough" }
    }

    pub fn seat(self, seat: Seat) -> String {
        if self.person == Some(seat) { "you".to_owned() } else { format!("seat {seat}") }
    }

    /// The start of a sentence: "You pass", "Seat 1 passes".
    pub fn does(self, seat: Seat, verb: &str) -> String {
        self.all_do(&[seat], verb)
    }

    pub(crate) fn all_do(self, seats: &[Seat], verb: &str) -> String {
        let ending = match seats {
            [seat] if self.person != Some(*seat) && verb.ends_with(['s', 'o']) => "es",
            [seat] if self.person != Some(*seat) => "s",
            _ => "",
        };
        let names = seats.iter().map(|&seat| self.seat(seat)).join(", ");
        let names = names.rsplit_once(", ").map_or_else(|| names.clone(), |(most, last)| format!("{most} and {last}"));
        capital(&format!("{names} {verb}{ending}"))
    }

    /// Lists one value for each seat, as in "5 (you), 0 (seat 1)".
    pub fn by_seat<T: std::fmt::Display>(self, players: usize, of: impl Fn(Seat) -> T) -> String {
        Seat::all(players).map(|seat| format!("{} ({})", self.bold(of(seat)), self.seat(seat))).join(", ")
    }

    pub fn bold(self, text: impl std::fmt::Display) -> String {
        self.paint(Style::new().bold(), text)
    }

    pub(crate) fn paint(self, style: Style, text: impl std::fmt::Display) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}

/// The text with its first letter in upper case.
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The name of a hand as it reads in a sentence: `no_kings` is "No Kings".
pub fn title(name: &str) -> String {
    if name == "all" { "All Penalties".to_owned() } else { name.split('_').map(capital).join(" ") }
}
