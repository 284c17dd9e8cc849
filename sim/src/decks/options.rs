//! The ways out, where a table is ambiguous. They are flags and config keys alike.

use clap::{Args, ValueEnum};
use salad_engine::internal::unknown;
use serde::Deserialize;

use super::FIELDS;
use crate::Error;
use crate::error::{Result, require};

const DECK: &str = "Reading a deck";

/// By field: the header or the number of the column that the user chose for it.
pub(super) type Chosen = [Option<String>; 5];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

#[derive(Clone, Debug, Default, PartialEq, Args, Deserialize)]
#[serde(default)]
pub(crate) struct DeckOptions {
    /// Which column is the name or a nutrient, by header or number, as in calorie="Energie (kcal)"; may be repeated
    #[arg(long, value_name = "FIELD=HEADER", help_heading = DECK)]
    pub(crate) column: Vec<String>,

    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", help_heading = DECK)]
    pub(crate) sheet: Option<String>,

    /// Take this many of the table's foods at random, by --seed
    #[arg(long, value_name = "N", help_heading = DECK)]
    pub(crate) sample: Option<usize>,

    /// The decimal mark, where the numbers do not show it
    #[arg(long, help_heading = DECK, hide_possible_values = true, value_name = "point|comma")]
    pub(crate) decimal: Option<Decimal>,

    /// The encoding of a text file that is not UTF-8, as in windows-1250
    #[arg(long, value_name = "NAME", help_heading = DECK)]
    pub(crate) encoding: Option<String>,
}

impl DeckOptions {
    /// These options, and the others where these are silent.
    pub(crate) fn over(self, others: Self) -> Self {
        Self {
            column: [others.column, self.column].concat(),
            sheet: self.sheet.or(others.sheet),
            sample: self.sample.or(others.sample),
            decimal: self.decimal.or(others.decimal),
            encoding: self.encoding.or(others.encoding),
        }
    }

    pub(super) fn columns(&self) -> Result<Chosen> {
        let mut chosen = Chosen::default();
        for choice in &self.column {
            let (field, header) = choice.split_once('=').unwrap_or((choice, ""));
            let place = FIELDS.iter().position(|known| known.eq_ignore_ascii_case(field.trim()));
            let place = place.ok_or_else(|| Error::bad_input(unknown("field", field, &FIELDS)).within("--column"))?;
            require!(!header.trim().is_empty(), "--column {choice} names no column; write {field}=HEADER");
            chosen[place] = Some(header.trim().to_owned());
        }
        Ok(chosen)
    }
}
