//! The rule keys of `tricks`, as users write them. The doc comment of each key in [`Rules`] is also its help text.
//!
//! To add a key, declare it here. The compiler then asks for its place in `compiled.rs`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Card, Cards, GroupName, Penalty, Rank, Suit};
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
        /// The suit whose highest card takes a trick, "choose" to let the declarer (the first seat of a deal) name it, or "none".
        #[serde(with = "optional")]
        pub trumps: Option<Declared<Suit>>,
        /// When a seat must play a trump: "no" never, "void" when it cannot follow suit, or "over" when it can beat every trump in the trick.
        pub must_trump: MustTrump,
        /// Suits, ranks, cards or groups, in order. A seat that cannot follow suit, and need not trump, must play from the first entry that it holds.
        #[serde(deserialize_with = "list::deserialize")]
        pub must_discard: Vec<Penalty>,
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
        /// What breaks that suit: a card of the "suit", any "penalty" card as well, or nothing ("never").
        pub broken_by: BrokenBy,
        /// A hand's points when one seat takes all that costs any, as in { shooter = 0, others = 26 }, or "none".
        #[serde(with = "optional")]
        pub moon: Option<Moon>,
        /// The rank that starts a solitaire row, or "choose" to let the declarer name it.
        pub layout_start: Declared<Rank>,
        /// Whether the hands are played as "listed", or each declarer may "choose" one after seeing its cards.
        pub order: Order,
        /// How many deals in a row one seat declares, before the turn passes left.
        pub declarer_keeps: usize,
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
    /// One hand of the game. Each key from `points` on replaces the game's own, if it is given.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields, expecting = r#"a hand, such as { name = "no_hearts", counts = ["hearts"] }"#)]
    pub struct HandRules / AllHandKeys {
        /// Its name in results. The hand named `solitaire` is played on a layout and scored by place.
        pub name: String,
        /// The penalties that apply.
        #[serde(default)]
        pub counts: Vec<Penalty>,
        /// Under [`Order::Choose`], how often the hand is played in a game, by whoever picks it. The default is once.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub times: Option<usize>,
        /// In place of `times`: how often every seat must pick the hand.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub times_each: Option<usize>,
        /// Its entries replace those of [`Rules::points`].
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub points: BTreeMap<Penalty, i32>,
        /// See [`Rules::slough`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub slough: Option<usize>,
        /// See [`Rules::trumps`].
        #[serde(default, skip_serializing_if = "Option::is_none", with = "optional::in_hand")]
        pub trumps: Option<Option<Declared<Suit>>>,
        /// See [`Rules::must_trump`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub must_trump: Option<MustTrump>,
        /// See [`Rules::must_discard`].
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "list::in_hand")]
        pub must_discard: Option<Vec<Penalty>>,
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
        /// See [`Rules::layout_start`].
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub layout_start: Option<Declared<Rank>>,
    }
}

impl HandRules {
    /// A hand that counts these penalties.
    pub fn new(name: &str, counts: &[Penalty]) -> Self {
        Self { name: name.to_owned(), counts: counts.to_vec(), ..Self::default() }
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
            trumps: None,
            must_trump: MustTrump::No,
            must_discard: Vec::new(),
            last_trick_adds: true,
            twin_wins: TwinWins::Last,
            opening_lead: None,
            safe_first_trick: false,
            unbroken: None,
            broken_by: BrokenBy::Penalty,
            moon: None,
            layout_start: Rank::Eight.into(),
            order: Order::Listed,
            declarer_keeps: 1,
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

    /// The cards that a suit, a rank, a card or a group stands for. A penalty on tricks stands for none.
    pub(super) fn cards_of(&self, penalty: Penalty) -> Cards {
        let Penalty::Group(name) = penalty else { return penalty.cards().unwrap_or_default() };
        self.groups[&name].iter().filter_map(|member| member.cards()).fold(Cards::NONE, |all, cards| all | cards)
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
        /// Nothing: the suit is led only by a seat that holds no other.
        Never = "never",
    }
}

words! {
    /// When a seat must play a trump.
    #[non_exhaustive]
    MustTrump, "value" {
        /// Never.
        No = "no",
        /// When it cannot follow suit.
        Void = "void",
        /// When it follows to a lead of trumps or cannot follow suit, and has a trump that beats every trump in the trick.
        Over = "over",
    }
}

words! {
    /// What settles the order of the hands.
    #[non_exhaustive]
    Order, "order" {
        /// The hands are played as the rules list them.
        Listed = "listed",
        /// The declarer of each deal picks a hand, after seeing its cards.
        Choose = "choose",
    }
}

impl list::Item for Penalty {
    const EXPECTED: &'static str = r#"a suit, a rank, a card or a group, or a list such as ["KH", "hearts"]"#;
    const NONE_IS_EMPTY: bool = true;
}

/// A suit or a rank that the rules either fix, or leave to the declarer, which is the first seat of a deal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared<T> {
    /// The same in every deal.
    Fixed(T),
    /// The declarer names one, after seeing its cards.
    Choose,
}

/// The word for [`Declared::Choose`].
const CHOOSE: &str = "choose";

impl<T> From<T> for Declared<T> {
    fn from(value: T) -> Self {
        Self::Fixed(value)
    }
}

impl fmt::Display for Declared<Suit> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if let Self::Fixed(suit) = self { suit.name() } else { CHOOSE })
    }
}

impl FromStr for Declared<Suit> {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        let all = || Suit::ALL.iter().map(|&suit| suit.into()).chain([Self::Choose]);
        all().find(|known: &Self| known.to_string() == word).ok_or_else(|| {
            let words: Vec<String> = all().map(|known: Self| known.to_string()).chain(["none".to_owned()]).collect();
            Error::value(crate::rule_set::words::unknown("suit", word, &words))
        })
    }
}

stored_as_text!(Declared<Suit>);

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

impl Optional for Declared<Suit> {
    const FORM: Form = Form::Text;
    const EXPECTED: &'static str = "a suit such as \"hearts\", or \"choose\"";
}

/// A rank is stored as the letter on a card, such as "7" or "J".
impl Serialize for Declared<Rank> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Fixed(rank) => serializer.collect_str(&rank.letter()),
            Self::Choose => serializer.serialize_str(CHOOSE),
        }
    }
}

/// A rank may also be written as `7` without quotes, as `10`, or as `sevens`.
impl<'de> Deserialize<'de> for Declared<Rank> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a rank, such as 7 or \"J\", or \"choose\"")]
        enum Written {
            Number(i64),
            Text(String),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Text(text) if text == CHOOSE => return Ok(Self::Choose),
            Written::Text(text) => text,
            Written::Number(number) => number.to_string(),
        };
        let rank = format!("{text}C").parse().map(Card::rank).or_else(|_| text.parse());
        let refusal = |_| de::Error::custom(format!("{text:?} is not a rank; write 2 to 10, J, Q, K or A, or choose"));
        rank.map(Self::Fixed).map_err(refusal)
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
