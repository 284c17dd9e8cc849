//! The rule keys of `master`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::food::Nutrient;
use crate::rule_set::{list, optional, words};

rule_keys! {
    /// House rules.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Rules / AllKeys for super::Master {
        /// How many objectives win the game.
        pub win_at: usize,
        /// Which of equal values ranks higher: "earliest", "latest" or "nobody".
        pub tie: Tie,
        /// Whether each seat may name a food for its left neighbour.
        pub talk: bool,
        /// The objective cards. Two players leave out the "second" ones.
        pub objectives: Vec<Objective>,
        /// How many foods a seat holds, from 1 to 5, or a list by seat.
        #[serde(with = "list")]
        pub hand_size: Vec<usize>,
        /// How many objectives lie face up, from 1 to 6.
        pub offered: usize,
        /// How many of the objectives, drawn with the deal, are in the game, or "all".
        #[serde(with = "optional")]
        pub objectives_used: Option<usize>,
        /// Who starts the next round: the seat to the "left", the round's "winner", or the "trailing" seat.
        pub next_start: NextStart,
        /// Whether no seat sees which food another played until all have played.
        pub simultaneous: bool,
        /// The objectives that each seat starts with, as a list by seat. An empty list gives none.
        #[serde(deserialize_with = "list::deserialize")]
        pub head_start: Vec<usize>,
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            win_at: 3,
            tie: Tie::Earliest,
            talk: false,
            objectives: Objective::all().collect(),
            hand_size: vec![super::HAND],
            offered: super::OFFERED,
            objectives_used: None,
            next_start: NextStart::Left,
            simultaneous: false,
            head_start: Vec::new(),
        }
    }
}

words! {
    /// Who starts the next round.
    #[non_exhaustive]
    NextStart, "value" {
        /// The seat to the left of the one that started the last round.
        Left = "left",
        /// The seat that took the objective. With no winner, it is the next seat to the left.
        Winner = "winner",
        /// The seat with the fewest objectives. A tie goes to the first such seat to the left of the one that started
        /// the last round.
        Trailing = "trailing",
    }
}

words! {
    /// How equal values rank.
    #[non_exhaustive]
    Tie, "tie rule" {
        /// The food played earlier ranks higher.
        Earliest = "earliest",
        /// The food played later ranks higher.
        Latest = "latest",
        /// If several foods have the winning value, nobody takes the objective.
        Nobody = "nobody",
    }
}

words! {
    /// Which value an objective asks for.
    #[non_exhaustive]
    Aim, "aim" {
        /// The highest.
        Most = "most",
        /// The lowest.
        Least = "least",
        /// The second highest.
        Second = "second",
    }
}

/// An objective card, written `most fiber`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Objective {
    /// Which value wins.
    pub aim: Aim,
    /// Of which nutrient.
    pub nutrient: Nutrient,
}

impl Objective {
    /// How many different objectives there are.
    pub const COUNT: usize = Aim::ALL.len() * Nutrient::ALL.len();

    /// The objective's position in [`all`](Self::all).
    #[inline(always)]
    pub fn index(self) -> usize {
        Nutrient::ALL.len() * self.aim as usize + self.nutrient as usize
    }

    /// The twelve objectives.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Aim::ALL.iter().flat_map(|&aim| Nutrient::ALL.iter().map(move |&nutrient| Self { aim, nutrient }))
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.aim, self.nutrient)
    }
}

impl fmt::Debug for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Objective {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::all().find(|objective| objective.to_string() == text).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(|objective| objective.to_string()).collect();
            Error::value(words::unknown("objective", text, &names))
        })
    }
}

stored_as_text!(Objective);
