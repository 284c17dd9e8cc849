//! Writes a deck as CSV, for the copy that a run keeps in its folder, and reads the names of such a copy back.

use std::borrow::Cow;

use salad_base::text::{self, is_unprintable};
use salad_engine::food::{Deck, FoodCard, Nutrient};

use super::FIELDS;

/// The header of a column whose names have escapes such as `\u{1b}`. Under any other header, a backslash is literal.
const ESCAPED_NAME: &str = "name (escaped)";

/// The deck as a file that [`parse`](super::parse) gives back exactly.
pub fn to_csv(deck: &Deck) -> Vec<u8> {
    foods_to_csv(deck.foods())
}

/// As [`to_csv`], for any number of foods, even more than a deck can hold.
pub fn foods_to_csv(foods: &[FoodCard]) -> Vec<u8> {
    if foods.iter().any(|food| food.name.chars().any(is_unprintable)) {
        table(foods, ESCAPED_NAME, escaped)
    } else {
        table(foods, FIELDS[0], str::to_owned)
    }
}

/// The bytes of a deck that go into a run's fingerprint, the hash that shows whether a resumed run has changed. Stored
/// checkpoints depend on every byte, so names are not escaped.
pub fn fingerprint_bytes(deck: &Deck) -> Vec<u8> {
    table(deck.foods(), FIELDS[0], str::to_owned)
}

fn table(foods: &[FoodCard], name_header: &str, written: fn(&str) -> String) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([name_header].iter().chain(&FIELDS[1..])).expect("a vector takes any write");
    for food in foods {
        let name = text::without_formula(&written(&food.name));
        let values = Nutrient::ALL.iter().map(|&nutrient| text::without_formula(&food.value(nutrient).to_string()));
        writer.write_record([name].into_iter().chain(values)).expect("a vector takes any write");
    }
    writer.into_inner().expect("a vector takes any write")
}

fn needs_escape(letter: char) -> bool {
    letter == '\\' || is_unprintable(letter)
}

fn escaped(name: &str) -> String {
    let written = |letter: char| if needs_escape(letter) { letter.escape_unicode().to_string() } else { letter.into() };
    name.chars().map(written).collect()
}

/// The food's name that a cell stands for, in a column with this `header`.
pub(super) fn name<'a>(cell: &'a str, header: &str) -> Cow<'a, str> {
    let cell = text::from_cell(cell);
    if header == ESCAPED_NAME { unescaped(cell).into() } else { cell.into() }
}

fn unescaped(cell: &str) -> String {
    let mut parts = cell.split("\\u{");
    let mut name = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let escape = part.split_once('}').and_then(|(digits, rest)| {
            let letter = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
            needs_escape(letter).then(|| format!("{letter}{rest}"))
        });
        name += &escape.unwrap_or_else(|| format!("\\u{{{part}"));
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::decks::{DeckOptions, parse};

    fn deck(names: [&str; 6]) -> Deck {
        Deck::new(names.iter().map(|name| FoodCard::new(name, [1.0, 2.5, 0.0, 4.0]).unwrap()).collect()).unwrap()
    }

    #[test]
    fn names_come_back_exactly_and_no_control_character_is_written() {
        for first in ["Kale", "a\x1b", "\0\t\u{85}", "=\x07"] {
            let deck = deck([first, "a\\u{1b}", "\\u{5c}", "\\", "'=x", "a, \"b\""]);
            let file = String::from_utf8(to_csv(&deck)).unwrap();
            assert!(!file.contains(|letter: char| letter.is_control() && letter != '\n'), "{file}");
            assert_eq!(parse(file.as_bytes(), &DeckOptions::default()).unwrap().foods(), deck.foods());
        }
    }

    #[test]
    fn the_fingerprint_has_names_as_they_are() {
        let bytes = fingerprint_bytes(&deck(["=a\x1b,", "b", "c", "d", "e", "f"]));
        assert!(bytes.starts_with(b"name,calorie,protein,carbohydrate,fiber\n\"'=a\x1b,\",1,2.5,0,4\nb,1,"));
    }
}
