//! Reads the fields that a browser sends in a form or a query string.

use std::str::FromStr;

use salad_base::{Error, Result};
use salad_engine::Move;
use serde::Deserialize;

/// The fields of a form or a query, in order.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct FormFields(pub(super) Vec<(String, String)>);

impl FormFields {
    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.trim())
    }

    /// The first field of this name, trimmed, unless it is missing or empty.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.get(name).map(|text| whole(name, text)).transpose()
    }

    pub(super) fn moves(&self, name: &str) -> Result<Vec<Move>> {
        self.all(name).flat_map(str::split_whitespace).map(|text| whole(name, text).map(Move::new)).collect()
    }
}

fn whole<T: FromStr>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|_| Error::bad_input(format!("{name} must be a whole number from 0, not {text:?}")))
}
