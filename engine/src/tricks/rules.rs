//! The rule keys of `tricks`, as users write them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Card, Cards, Rank, Suit};
use crate::{Error, MAX_PLAYERS, words};

rule_keys! {
    /// House rules. The default is the LaMoore family's game.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Rules / AllKeys for super::Tricks {
        /// How many cards each seat passes to its left before a hand.
        pub slough: usize,
        /// Whether the solitaire hand has a slough too.
        pub slough_in_solitaire: bool,
        /// Whether a seat must play the suit led when it can.
        pub must_follow_suit: bool,
        /// Whether the last trick also costs the points of an ordinary trick, in a hand that counts both.
        pub last_trick_adds: bool,
        /// With two decks, which of two identical cards takes the trick: "first" or "last".
        pub twin_wins: TwinWins,
        /// The hands in order, and what each counts. The one named solitaire is scored by `places`.
        pub hands: Vec<HandRules>,
        /// What each penalty costs: trick, last_trick, a suit, a rank, or a card such as KS. Points may be negative.
        pub points: BTreeMap<Penalty, i32>,
        /// The cards left out, for each number of players that is allowed. Eight use two decks.
        pub removed: BTreeMap<Players, Vec<Card>>,
        /// The points of solitaire by order of going out, for each number of players.
        pub places: BTreeMap<Players, Vec<i32>>,
    }
}

rule_keys! {
    /// One hand of the game.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields, expecting = r#"a hand, such as { name = "no_hearts", counts = ["hearts"] }"#)]
    pub struct HandRules / AllHandKeys {
        /// Its name in results. The hand named `solitaire` is played on a layout and scored by place.
        pub name: String,
        /// The penalties that apply.
        #[serde(default)]
        pub counts: Vec<Penalty>,
    }
}

impl HandRules {
    /// A hand that counts these penalties.
    pub fn new(name: &str, counts: &[Penalty]) -> Self {
        Self { name: name.to_owned(), counts: counts.to_vec() }
    }
}

/// The name of the hand that is played on a layout.
pub const SOLITAIRE: &str = "solitaire";

impl Default for Rules {
    fn default() -> Self {
        let all = [
            Penalty::Trick,
            Penalty::Suit(Suit::Hearts),
            Penalty::Rank(Rank::Queen),
            Penalty::Rank(Rank::King),
            Penalty::LastTrick,
        ];
        let names = ["no_tricks", "no_hearts", "no_queens", "no_kings", "last_trick"];
        let single = names.iter().zip(all).map(|(name, penalty)| HandRules::new(name, &[penalty]));
        let twos = |suits: &[Suit]| suits.iter().map(|&suit| Card::new(suit, Rank::Two)).collect::<Vec<_>>();
        let removed = [
            twos(&[]),
            twos(&[Suit::Clubs, Suit::Diamonds]),
            twos(Suit::ALL),
            twos(&[Suit::Clubs, Suit::Diamonds, Suit::Spades]),
            twos(&[]),
        ];
        let places = [
            vec![-100, -75, 0, 50],
            vec![-100, -75, 0, 50, 75],
            vec![-100, -75, -50, 50, 75, 100],
            vec![-100, -75, -50, 50, 75, 100, 100],
            vec![-100, -75, -50, 50, 75, 100, 100, 100],
        ];
        Self {
            slough: 3,
            slough_in_solitaire: true,
            must_follow_suit: true,
            last_trick_adds: true,
            twin_wins: TwinWins::Last,
            hands: single.chain([HandRules::new("all", &all), HandRules::new(SOLITAIRE, &[])]).collect(),
            points: all.into_iter().zip([5, 5, 25, 50, 75]).collect(),
            removed: (4..).map(Players).zip(removed).collect(),
            places: (4..).map(Players).zip(places).collect(),
        }
    }
}

impl Rules {
    /// The penalties that have points, but that no hand counts.
    #[doc(hidden)]
    pub fn uncounted(&self) -> impl Iterator<Item = Penalty> {
        self.points.keys().copied().filter(|penalty| !self.hands.iter().any(|hand| hand.counts.contains(penalty)))
    }
}

words! {
    /// Which of two identical cards takes the trick.
    #[non_exhaustive]
    TwinWins, "value" {
        /// The one played first.
        First = "first",
        /// The one played last.
        Last = "last",
    }
}

/// A number of players, as the key of a table in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Players(pub usize);

impl fmt::Display for Players {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Players {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        (2..=MAX_PLAYERS)
            .find(|count| count.to_string() == text)
            .map(Self)
            .ok_or_else(|| Error::value(format!("{text:?} is not a number of players from 2 to {MAX_PLAYERS}")))
    }
}

stored_as_text!(Players);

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
}

impl Penalty {
    /// The cards that carry it.
    pub(super) fn cards(self) -> Cards {
        match self {
            Self::Suit(suit) => Cards::of_suit(suit),
            Self::Rank(rank) => Cards::of_rank(rank),
            Self::Card(card) => card.into(),
            Self::Trick | Self::LastTrick => Cards::NONE,
        }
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
        }
    }
}

impl FromStr for Penalty {
    type Err = Error;

    /// Each penalty has one spelling, so that no table can give it two values.
    fn from_str(text: &str) -> Result<Self, Error> {
        if let Ok(card) = text.parse::<Card>() {
            crate::error::require!(
                Value,
                card.to_string() == text,
                "unknown penalty {text:?}; did you mean \"{card}\"?"
            );
            return Ok(Self::Card(card));
        }
        let suits = Suit::ALL.iter().map(|&suit| Self::Suit(suit));
        let named =
            [Self::Trick, Self::LastTrick].into_iter().chain(suits).chain(Rank::ALL.iter().copied().map(Self::Rank));
        named.clone().find(|penalty| penalty.to_string() == text).ok_or_else(|| {
            let names: Vec<String> = named.map(|penalty| penalty.to_string()).collect();
            Error::value(words::unknown("penalty", text, &names) + ", or a card such as KS")
        })
    }
}

stored_as_text!(Penalty);
