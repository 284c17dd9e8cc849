//! `--shard I/N` splits a run into N parts and plays one. Each *shard* is an unbroken range of the run's deals, so
//! merging the shards is joining their files end to end.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use salad_base::{Error, Result, require};

const MAX_SHARDS: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which part this is, counted from 1.
    pub part: u64,
    pub parts: u64,
}

impl Shard {
    pub fn new(part: u64, parts: u64) -> Result<Self> {
        require!((1..=MAX_SHARDS).contains(&parts), "a run has 1 to {MAX_SHARDS} shards, not {parts}");
        require!(
            (1..=parts).contains(&part),
            "shards count from 1/{parts} to {parts}/{parts}, so there is no {part}/{parts}"
        );
        Ok(Self { part, parts })
    }

    /// The shard's own deals, if the whole run has this many.
    pub fn of(self, deals: u64) -> Range<u64> {
        let end = |part: u64| (u128::from(deals) * u128::from(part) / u128::from(self.parts)) as u64;
        end(self.part - 1)..end(self.part)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(part, parts)| Some((part.trim().parse().ok()?, parts.trim().parse().ok()?)));
        let (part, parts) =
            numbers.ok_or_else(|| Error::bad_input(format!("{text:?} is not a shard; write I/N, as in 2/8")))?;
        Self::new(part, parts)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}

impl serde::Serialize for Shard {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
