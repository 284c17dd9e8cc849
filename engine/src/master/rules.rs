//! The rule keys of `master`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::food::Nutrient;
use crate::{Error, words};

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
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { win_at: 3, tie: Tie::Earliest, talk: false, objectives: Objective::all().collect() }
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
        /// A shared deciding value discards the objective.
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
