//! The things that can cost points in `tricks`, and the names that the rules give them, such as `hearts` or `KS`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Card, Cards, Rank, Suit};
use crate::Error;
use crate::error::require;
use crate::rule_set::words;

/// Something that costs points to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Penalty {
    /// Each trick.
    Trick,
    /// Each card of a suit.
    Suit(Suit),
    /// Each card of a rank.
    Rank(Rank),
    /// One card.
    Card(Card),
    /// The hand's last trick.
    LastTrick,
    /// The hand's first trick.
    FirstTrick,
    /// The trick before the last.
    SecondLastTrick,
    /// Each card of one of the rules' [`groups`](super::Rules::groups).
    Group(GroupName),
}

impl Penalty {
    /// The cards of a suit, a rank or a card.
    pub(super) fn cards(self) -> Option<Cards> {
        match self {
            Self::Suit(suit) => Some(Cards::of_suit(suit)),
            Self::Rank(rank) => Some(Cards::of_rank(rank)),
            Self::Card(card) => Some(card.into()),
            Self::Trick | Self::LastTrick | Self::FirstTrick | Self::SecondLastTrick | Self::Group(_) => None,
        }
    }

    fn named() -> impl Iterator<Item = Self> {
        let tricks = [Self::Trick, Self::FirstTrick, Self::SecondLastTrick, Self::LastTrick];
        let suits = Suit::ALL.iter().map(|&suit| Self::Suit(suit));
        tricks.into_iter().chain(suits).chain(Rank::ALL.iter().map(|&rank| Self::Rank(rank)))
    }

    /// The error for a word that names no penalty. It offers the known names, these groups included.
    pub(super) fn unknown(text: &str, groups: impl Iterator<Item = GroupName>) -> String {
        let names: Vec<String> = Self::named().chain(groups.map(Self::Group)).map(|named| named.to_string()).collect();
        words::unknown("penalty", text, &names) + ", or a card such as KS"
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trick => f.write_str("trick"),
            Self::Suit(suit) => suit.fmt(f),
            Self::Rank(rank) => rank.fmt(f),
            Self::Card(card) => card.fmt(f),
            Self::LastTrick => f.write_str("last_trick"),
            Self::FirstTrick => f.write_str("first_trick"),
            Self::SecondLastTrick => f.write_str("second_last_trick"),
            Self::Group(name) => name.fmt(f),
        }
    }
}

impl FromStr for Penalty {
    type Err = Error;

    /// Reads any penalty but a group. Each has one spelling, so that no table can give it two values.
    fn from_str(text: &str) -> Result<Self, Error> {
        if let Ok(card) = text.parse::<Card>() {
            require!(Value, card.to_string() == text, "unknown penalty {text:?}; did you mean \"{card}\"?");
            return Ok(Self::Card(card));
        }
        let found = Self::named().find(|penalty| penalty.to_string() == text);
        found.ok_or_else(|| Error::value(Self::unknown(text, std::iter::empty())))
    }
}

impl Serialize for Penalty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Any other name is taken for a group. [`Tricks::new`](super::Tricks::new) checks that the rules have it.
impl<'de> Deserialize<'de> for Penalty {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().or_else(|error| text.parse().map(Self::Group).map_err(|_| serde::de::Error::custom(error)))
    }
}

const LONGEST_NAME: usize = 24;

/// The name of a group of cards: 1 to 24 ASCII characters that name no other penalty.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GroupName([u8; LONGEST_NAME]);

impl fmt::Display for GroupName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(String::from_utf8_lossy(&self.0).trim_end_matches('\0'))
    }
}

impl fmt::Debug for GroupName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for GroupName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        require!(
            Value,
            (1..=LONGEST_NAME).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b' '..=b'~')),
            "a group's name has 1 to {LONGEST_NAME} ASCII characters, so {text:?} cannot be one"
        );
        let taken = text.parse::<Card>().is_ok() || Penalty::named().any(|penalty| penalty.to_string() == text);
        require!(Value, !taken, "{text:?} is a penalty already, so it cannot name a group");
        Ok(Self(std::array::from_fn(|index| text.as_bytes().get(index).copied().unwrap_or(0))))
    }
}

stored_as_text!(GroupName);
