//! How well a seat knows its food.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Visitor};

use crate::error::require;
use crate::{Error, words};

/// Beyond this a guess says nothing that `blind` does not.
const MAX_SIGMA: f64 = 100.0;

/// The noise in a seat's guesses: each is `ln(value + floor) + sigma * e`, with `e` standard normal.
///
/// Written as a level (`blind`, `novice`, `casual`, `keen`, `expert`, `perfect`) or as a sigma.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knowledge {
    sigma: f64,
    name: Option<&'static str>,
}

impl Knowledge {
    /// No guesses at all.
    pub const BLIND: Self = Self::level("blind", f64::INFINITY);

    /// Guesses that are always right.
    pub const PERFECT: Self = Self::level("perfect", 0.0);

    /// The named levels, from `blind` to `perfect`.
    pub const LEVELS: &[Self] = &[
        Self::BLIND,
        Self::level("novice", 1.0),
        Self::level("casual", 0.5),
        Self::level("keen", 0.25),
        Self::level("expert", 0.1),
        Self::PERFECT,
    ];

    const fn level(name: &'static str, sigma: f64) -> Self {
        Self { sigma, name: Some(name) }
    }

    /// Guesses with this much noise, from 0 to 100.
    pub fn new(sigma: f64) -> Result<Self, Error> {
        require!(
            Value,
            (0.0..=MAX_SIGMA).contains(&sigma),
            "a knowledge sigma must be from 0 to {MAX_SIGMA}, not {sigma:?}"
        );
        Ok(Self { sigma: sigma + 0.0, name: None })
    }

    /// The noise in a guess, or `None` for a seat that has no guesses.
    pub fn sigma(self) -> Option<f64> {
        self.sigma.is_finite().then_some(self.sigma)
    }
}

/// `casual`.
impl Default for Knowledge {
    fn default() -> Self {
        Self::LEVELS[2]
    }
}

impl fmt::Display for Knowledge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => f.pad(name),
            None => self.sigma.fmt(f),
        }
    }
}

impl FromStr for Knowledge {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Ok(sigma) = text.parse() {
            return Self::new(sigma);
        }
        Self::LEVELS.iter().copied().find(|level| level.name == Some(text)).ok_or_else(|| {
            let names: Vec<&str> = Self::LEVELS.iter().filter_map(|level| level.name).collect();
            Error::value(words::unknown("knowledge", text, &names) + ", or a sigma such as 0.3")
        })
    }
}

impl serde::Serialize for Knowledge {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Knowledge {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LevelOrSigma)
    }
}

struct LevelOrSigma;

impl Visitor<'_> for LevelOrSigma {
    type Value = Knowledge;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a level such as \"keen\", or a sigma")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Knowledge, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, sigma: f64) -> Result<Knowledge, E> {
        Knowledge::new(sigma).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, sigma: i64) -> Result<Knowledge, E> {
        self.visit_f64(sigma as f64)
    }

    fn visit_u64<E: de::Error>(self, sigma: u64) -> Result<Knowledge, E> {
        self.visit_f64(sigma as f64)
    }
}
