//! Reads an agent as users write it: a name with any options, as in `mc` or `mc:worlds=64,goal=win`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::{FromStr, ParseBoolError};

pub use salad_agents::internal::Builder;
use salad_base::{Error, Result, require};
use salad_engine::internal::unknown;

/// An option's line in `salad agents`.
#[derive(Clone, Debug)]
pub struct OptionHelp {
    pub name: &'static str,
    pub default: String,
    pub meaning: String,
}

impl OptionHelp {
    pub fn new(name: &'static str, default: impl ToString, meaning: impl ToString) -> Self {
        Self { name, default: default.to_string(), meaning: meaning.to_string() }
    }
}

/// The option that comes last and takes the rest of the text, commas and all.
const COMMAND: &str = "cmd";

/// An agent's name and options. The code that builds the agent takes each option that it knows, and
/// [`finish`](Self::finish) refuses any that are left.
#[derive(Debug)]
pub struct Spec<'a> {
    pub name: &'a str,
    options: Vec<(&'a str, &'a str)>,
    /// The keys that have been asked for, which an error offers in place of an unknown one.
    asked: Vec<&'static str>,
}

impl<'a> Spec<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let (name, mut rest) = text.split_once(':').unwrap_or((text, ""));
        let mut options: Vec<(&str, &str)> = Vec::new();
        while !rest.trim().is_empty() {
            let (option, after) = rest.split_once(',').unwrap_or((rest, ""));
            let (key, value) = option
                .split_once('=')
                .ok_or_else(|| Error::bad_input(format!("the option {option:?} has no value; write key=value")))?;
            let (value, after) = if key.trim() == COMMAND { (&rest[key.len() + 1..], "") } else { (value, after) };
            let key = key.trim();
            let value = value.trim();
            require!(!value.is_empty(), "the option {key:?} has no value");
            require!(options.iter().all(|(other, _)| *other != key), "the option {key:?} is given twice");
            options.push((key, value));
            rest = after;
        }
        Ok(Self { name: name.trim(), options, asked: Vec::new() })
    }

    /// Removes an option, if the user gave it, and reads its value with `parse`.
    pub fn take<T>(&mut self, key: &'static str, parse: impl FnOnce(&'a str) -> Result<T>) -> Result<Option<T>> {
        self.asked.push(key);
        let found = self.options.iter().position(|(other, _)| *other == key).map(|index| self.options.remove(index).1);
        found.map(parse).transpose().map_err(|error| error.within(key))
    }

    pub fn number<T: FromStr + PartialOrd + Display>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        self.take(key, |text| {
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                Error::bad_input(format!("{text:?} is not a number from {} to {}", range.start(), range.end()))
            })
        })
    }

    /// Takes an option that is `true` or `false`. One that is left out is false.
    pub fn flag(&mut self, key: &'static str) -> Result<bool> {
        let refuse = |word: &str, cause| Error::bad_input(format!("{word:?} is neither true nor false")).because(cause);
        Ok(self.take(key, |word| word.parse().map_err(|cause: ParseBoolError| refuse(word, cause)))?.unwrap_or(false))
    }

    /// The value of an option, without taking it.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.options.iter().find(|(other, _)| *other == key).map(|(_, value)| *value)
    }

    /// Gives an option this value, unless the text has given it one.
    pub fn fill_in(&mut self, key: &'static str, value: &'static str) {
        if self.get(key).is_none() {
            self.options.push((key, value));
        }
    }

    /// Refuses any option that nobody asked for.
    pub fn finish(self) -> Result<()> {
        match self.options.first() {
            Some((key, _)) => Err(Error::bad_input(unknown("option", key, &self.asked))),
            None => Ok(()),
        }
    }
}

/// An agent's text with one option added or changed. For example, `mc`, `worlds` and `64` give `mc:worlds=64`.
pub fn with_option(text: &str, key: &str, value: &str) -> Result<String> {
    let key = key.trim();
    let value = value.trim();
    require!(key != COMMAND && !format!("{key}{value}").contains([',', '=']), "{key} cannot be {value:?}");
    let Spec { name, mut options, .. } = Spec::parse(text)?;
    match options.iter_mut().find(|(other, _)| *other == key) {
        Some(option) => option.1 = value,
        None => options.insert(0, (key, value)),
    }
    Ok(format!("{name}:{}", options.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",")))
}
