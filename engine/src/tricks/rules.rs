//! The rule keys of `tricks`, as users write them. The doc comment of each key in [`Rules`] is also its help text.
//!
//! To add a key, declare it here. The compiler then asks for its place in `compiled.rs`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Card, GroupName, Penalty, Rank, Suit};
use crate::rule_set::list;
use crate::rule_set::optional::{self, Form, Optional};
use crate::{Error, MAX_PLAYERS};

rule_keys! {
    /// House rules. The default is the LaMoore family's game.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Rules / AllKeys for super::Tricks {
        /// How many cards each seat passes on before a hand.
        pub slough: usize,
        /// Where the slough goes, in a cycle by hand: "left", "right", "across" or "none".
        #[serde(deserialize_with = "list::deserialize")]
        pub slough_to: Vec<Direction>,
        /// Whether the solitaire hand has a slough too.
        pub slough_in_solitaire: bool,
        /// Whether a seat must play the suit led when it can.
        pub must_follow_suit: bool,
        /// Whether the last trick also costs the points of an ordinary trick, in a hand that counts both.
        pub last_trick_adds: bool,
        /// With two decks, which of two identical cards takes the trick: "first" or "last".
        pub twin_wins: TwinWins,
        /// A card that its holder must lead to the first trick, such as "2C", or "none".
        #[serde(with = "optional")]
        pub opening_lead: Option<Card>,
        /// Whether a card that costs points may be played to the first trick only when no other is legal.
        pub safe_first_trick: bool,
        /// A suit that may not be led until it is broken, unless the leader holds nothing else, or "none".
        #[serde(with = "optional")]
        pub unbroken: Option<Suit>,
        /// What breaks that suit: a card of the "suit", or any "penalty" card as well.
        pub broken_by: BrokenBy,
        /// A hand's points when one seat takes all that costs any, as in { shooter = 0, others = 26 }, or "none".
        #[serde(with = "optional")]
        pub moon: Option<Moon>,
        /// The rank that starts a solitaire row.
        #[serde(with = "rank_letter")]
        pub layout_start: Rank,
        /// The hands repeat until a total reaches this after a hand, for at most 200 hands. With "none", each is played once.
        #[serde(with = "optional")]
        pub end_at: Option<i32>,
        /// The hands in order, and what each counts. The one named solitaire is scored by `places`.
        pub hands: Vec<HandRules>,
        /// Named sets of suits, ranks and cards, for use as penalties, as in { red = ["hearts", "diamonds"] }.
        pub groups: BTreeMap<GroupName, Vec<Penalty>>,
        /// What each penalty costs: trick, first_trick, second_last_trick, last_trick, a suit, a rank, a group, or a card such as KS. Points may be negative.
        pub points: BTreeMap<Penalty, i32>,
        /// One deck or two, by number of players. Any number that is not listed uses one.
        pub deck_count: BTreeMap<Players, usize>,
        /// The cards left out, for each number of players that is allowed.
        pub removed: BTreeMap<Players, Vec<Card>>,
        /// The points of solitaire by order of going out, for each number of players.
        pub places: BTreeMap<Players, Vec<i32>>,
    }
}

rule_keys! {
    /// One hand of the game. Each key after `counts` replaces the game's own, if it is given.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields, expecting = r#"a hand, such as { name = "no_hearts", counts = ["hearts"] }"#)]
    pub struct HandRules / AllHandKeys {
        /// Its name in results. The hand named `solitaire` is played on a layout and scored by place.
        pub name: String,
        /// The penalties that apply.
        #[serde(default)]
        pub counts: Vec<Penalty>,
        /// Its entries replace those of [`Rules::points`].
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub points: BTreeMap<Penalty, i32>,
        /// See [`Rules::slough`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub slough: Option<usize>,
        /// See [`Rules::opening_lead`].
        #[serde(default, skip_serializing_if = "Option::is_none", with = "optional::in_hand")]
        pub opening_lead: Option<Option<Card>>,
        /// See [`Rules::safe_first_trick`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub safe_first_trick: Option<bool>,
        /// See [`Rules::unbroken`].
        #[serde(default, skip_serializing_if = "Option::is_none", with = "optional::in_hand")]
        pub unbroken: Option<Option<Suit>>,
        /// See [`Rules::broken_by`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub broken_by: Option<BrokenBy>,
        /// See [`Rules::moon`].
        #[serde(default, skip_serializing_if = "Option::is_none", with = "optional::in_hand")]
        pub moon: Option<Option<Moon>>,
    }
}

impl HandRules {
    /// A hand that counts these penalties.
    pub fn new(name: &str, counts: &[Penalty]) -> Self {
        Self {
            name: name.to_owned(),
            counts: counts.to_vec(),
            points: BTreeMap::new(),
            slough: None,
            opening_lead: None,
            safe_first_trick: None,
            unbroken: None,
            broken_by: None,
            moon: None,
        }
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
            slough_to: vec![Direction::Left],
            slough_in_solitaire: true,
            must_follow_suit: true,
            last_trick_adds: true,
            twin_wins: TwinWins::Last,
            opening_lead: None,
            safe_first_trick: false,
            unbroken: None,
            broken_by: BrokenBy::Penalty,
            moon: None,
            layout_start: Rank::Eight,
            end_at: None,
            groups: BTreeMap::new(),
            deck_count: [(Players(MAX_PLAYERS), 2)].into(),
            hands: single.chain([HandRules::new("all", &all), HandRules::new(SOLITAIRE, &[])]).collect(),
            points: all.into_iter().zip([5, 5, 25, 50, 75]).collect(),
            removed: (4..).map(Players).zip(removed).collect(),
            places: (4..).map(Players).zip(places).collect(),
        }
    }
}

impl Rules {
    /// What a penalty costs in a hand: the hand's own value, or else the game's.
    #[doc(hidden)]
    pub fn points_in(&self, hand: &HandRules, penalty: Penalty) -> Option<i32> {
        hand.points.get(&penalty).or(self.points.get(&penalty)).copied()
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

words! {
    /// Where a seat's slough goes.
    #[non_exhaustive]
    Direction, "direction" {
        /// To the next seat clockwise.
        Left = "left",
        /// To the seat before.
        Right = "right",
        /// To the opposite seat, at an even table.
        Across = "across",
        /// Nowhere: the hand has no slough.
        None = "none",
    }
}

impl list::Item for Direction {
    const EXPECTED: &'static str = r#"a direction, or a list such as ["left", "right", "across", "none"]"#;
}

words! {
    /// What breaks the suit that may not be led at first.
    #[non_exhaustive]
    BrokenBy, "value" {
        /// A card of that suit, or any card that costs points.
        Penalty = "penalty",
        /// A card of that suit alone.
        Suit = "suit",
    }
}

/// The points of a hand in which one seat takes everything that costs any. Negative points still count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Moon {
    /// For that seat.
    pub shooter: i32,
    /// For each other seat.
    pub others: i32,
}

impl Moon {
    /// A moon with these points.
    pub const fn new(shooter: i32, others: i32) -> Self {
        Self { shooter, others }
    }
}

impl Optional for Moon {
    const FORM: Form = Form::Table;
    const EXPECTED: &'static str = "a table such as { shooter = 0, others = 26 }";
}

impl Optional for Card {
    const FORM: Form = Form::Text;
    const EXPECTED: &'static str = "a card such as \"2C\"";
}

impl Optional for Suit {
    const FORM: Form = Form::Text;
    const EXPECTED: &'static str = "a suit such as \"hearts\"";
}

/// Stores a rank as the letter on a card, such as "7" or "J". It also reads `7` without quotes, `10` and `sevens`.
mod rank_letter {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Card, Rank, Suit};

    pub(super) fn serialize<S: Serializer>(rank: &Rank, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&Card::new(Suit::Clubs, *rank).to_string()[..1])
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rank, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a rank, such as 7 or \"J\"")]
        enum Written {
            Number(i64),
            Text(String),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Number(number) => number.to_string(),
            Written::Text(text) => text,
        };
        let rank = format!("{text}C").parse().map(Card::rank).or_else(|_| text.parse());
        rank.map_err(|_| D::Error::custom(format!("{text:?} is not a rank; write 2 to 10, J, Q, K or A")))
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
