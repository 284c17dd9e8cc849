//! How well a seat can guess the nutrients of a food from its name.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use serde::de::{self, Visitor};

use super::Profile;
use crate::Error;
use crate::error::require;
use crate::rule_set::words;

/// The largest sigma, which is the standard deviation of the error in a guess. A guess with more noise is no better
/// than none.
const MAX_SIGMA: f64 = 100.0;

const PEOPLE: &str = "people";

/// The longest name of a profile's file, in bytes.
const MAX_NAME: usize = 100;

/// How a seat guesses: with plain noise, or as one of the people of a [`Profile`].
///
/// With plain noise, each guess is `ln(value + floor) + sigma * e`, where `e` is a standard normal number and `floor`
/// is the nutrient's [`Scale::floor`](super::Scale::floor). Such knowledge is written as a level (`blind`, `novice`,
/// `casual`, `keen`, `expert`, `perfect`) or as the sigma itself. A profile is written `people`, or as the name of its
/// file.
#[derive(Clone, Copy, Debug)]
pub struct Knowledge {
    sigma: f64,
    name: KnowledgeKind,
}

/// How the knowledge is written.
#[derive(Clone, Copy, Debug, PartialEq)]
enum KnowledgeKind {
    Sigma,
    Level(&'static str),
    People,
    File(ArrayString<MAX_NAME>),
}

/// Profiles are compared by name alone, because stored results keep only the name.
impl PartialEq for Knowledge {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && (self.is_profile() || self.sigma == other.sigma)
    }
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
        Self { sigma, name: KnowledgeKind::Level(name) }
    }

    pub(super) fn of_people(sigma: f64) -> Self {
        Self { sigma, name: KnowledgeKind::People }
    }

    pub(super) fn of_file(name: &str, sigma: f64) -> Result<Self, Error> {
        require!(Value, Self::names_a_file(name), "a profile's name ends in .toml, and {name:?} does not");
        require!(
            Value,
            !name.contains(|letter: char| letter.is_control() || "/\\,\"".contains(letter)),
            "a profile's name cannot have a slash, a comma, a quote or a control character, as {name:?} has"
        );
        let too_long = |_| Error::value(format!("the profile's name {name:?} is over the limit of {MAX_NAME} bytes"));
        Ok(Self { sigma, name: KnowledgeKind::File(ArrayString::from(name).map_err(too_long)?) })
    }

    /// Whether the text stands for a profile's file.
    #[doc(hidden)]
    pub fn names_a_file(text: &str) -> bool {
        text.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("toml"))
    }

    /// Whether this stands for a [`Profile`], and not for plain noise.
    #[inline(always)]
    pub fn is_profile(&self) -> bool {
        matches!(self.name, KnowledgeKind::People | KnowledgeKind::File(_))
    }

    /// Guesses with this much noise, from 0 to 100.
    pub fn new(sigma: f64) -> Result<Self, Error> {
        require!(
            Value,
            (0.0..=MAX_SIGMA).contains(&sigma),
            "a knowledge sigma must be from 0 to {MAX_SIGMA}, not {sigma:?}"
        );
        Ok(Self { sigma: sigma + 0.0, name: KnowledgeKind::Sigma })
    }

    /// The standard deviation of the error in a guess, or `None` for a seat that has no guesses.
    ///
    /// For a profile, this is the typical person's sigma. Stored results keep only the name of a profile's file, so
    /// knowledge that was read back from them gives `None` too.
    #[inline]
    pub fn sigma(self) -> Option<f64> {
        self.sigma.is_finite().then_some(self.sigma)
    }
}

/// `people`: the guesses of real people.
impl Default for Knowledge {
    fn default() -> Self {
        Profile::people().knowledge()
    }
}

impl fmt::Display for Knowledge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            KnowledgeKind::Sigma => self.sigma.fmt(f),
            KnowledgeKind::Level(name) => f.pad(name),
            KnowledgeKind::People => f.pad(PEOPLE),
            KnowledgeKind::File(name) => f.pad(name),
        }
    }
}

impl FromStr for Knowledge {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Ok(sigma) = text.parse() {
            return Self::new(sigma);
        }
        let named = || Self::LEVELS.iter().copied().chain([Profile::people().knowledge()]);
        named().find(|named| named.to_string() == text).ok_or_else(|| {
            let names: Vec<String> = named().map(|named| named.to_string()).collect();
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
        let known = if Knowledge::names_a_file(text) { Knowledge::of_file(text, f64::INFINITY) } else { text.parse() };
        known.map_err(E::custom)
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
