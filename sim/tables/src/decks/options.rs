//! The options with which a user settles what is ambiguous in a table.
//!
//! A field is one of the five things that a deck needs, numbered by its place in `FIELDS`: 0 is the food's name, and 1
//! to 4 are the nutrients, with the energy first.

use encoding_rs::Encoding;
use salad_base::text::toml_text;
use salad_base::toml::from_value;
use salad_base::{Error, Result, require};
use salad_engine::internal::unknown;
use serde::Deserialize;
use toml::Value;

use super::FIELDS;
use super::number::Unit;

/// For each field, the header or the number of the column that the user chose, if any.
pub(super) type ChosenColumns = [Option<String>; 5];

/// For each field, the unit of its numbers, if that is known.
pub(super) type FieldUnits = [Option<Unit>; 5];

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// How to read a table of foods. The default finds everything out from the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeckOptions {
    /// The chosen columns, each written as `FIELD=HEADER`.
    pub(super) column: Vec<String>,
    /// The chosen units, each written as `FIELD=UNIT`.
    unit: Vec<String>,
    pub(super) sheet: Option<String>,
    pub(super) decimal: Option<Decimal>,
    pub(super) encoding: Option<String>,
    pub(super) any_values: bool,
    /// For each nutrient, whether the table may lack it. A food gets 0 for such a nutrient where it has no value.
    pub(super) optional: [bool; 4],
}

impl DeckOptions {
    /// Chooses the column for a `field`, which is `name` or a nutrient. `header` may also be a column's number, from 1.
    pub fn column(mut self, field: &str, header: &str) -> Self {
        self.column.push(format!("{field}={header}"));
        self
    }

    /// The unit of a nutrient's numbers, whatever its header says: `kcal` or `kJ`, or `g`, `mg`, `µg` or `%`.
    /// A cell that names a unit keeps its own.
    pub fn unit(mut self, field: &str, unit: &str) -> Self {
        self.unit.push(format!("{field}={unit}"));
        self
    }

    /// Chooses the sheet of a workbook.
    pub fn sheet(self, name: &str) -> Self {
        Self { sheet: Some(name.to_owned()), ..self }
    }

    /// Sets the decimal mark, for a table whose numbers do not show it.
    pub fn decimal(self, mark: Decimal) -> Self {
        Self { decimal: Some(mark), ..self }
    }

    /// Sets the character set of a text file that is not UTF-8, such as `windows-1250`.
    pub fn encoding(self, name: &str) -> Self {
        Self { encoding: Some(name.to_owned()), ..self }
    }

    /// Plays the table even if the energy of most foods cannot come from their nutrients, as with invented foods.
    pub fn any_values(self) -> Self {
        Self { any_values: true, ..self }
    }
}

/// For this project's own crates.
#[doc(hidden)]
impl DeckOptions {
    /// The options of the flags `--column` and `--unit`.
    pub fn choosing(column: Vec<String>, unit: Vec<String>) -> Self {
        Self { column, unit, ..Self::default() }
    }

    /// Lets the table lack each nutrient that is `optional`.
    pub fn may_lack(&mut self, optional: [bool; 4]) {
        self.optional = optional;
    }

    /// Sets one option from its key in a config file.
    pub fn set_key(&mut self, key: &str, value: Value) -> Result<()> {
        match key {
            "column" => self.column = by_field(value)?,
            "unit" => self.unit = by_field(value)?,
            "sheet" => self.sheet = Some(from_value(value)?),
            "decimal" => self.decimal = Some(from_value(value)?),
            "encoding" => self.encoding = Some(from_value(value)?),
            "any_values" => self.any_values = from_value(value)?,
            _ => return Err(Error::bad_input(format!("{key} is not an option for reading a deck"))),
        }
        Ok(())
    }

    /// Combines two sets of options. Where both settle the same thing, these win over the `others`.
    pub fn over(self, others: Self) -> Self {
        Self {
            column: [others.column, self.column].concat(),
            unit: [others.unit, self.unit].concat(),
            sheet: self.sheet.or(others.sheet),
            decimal: self.decimal.or(others.decimal),
            encoding: self.encoding.or(others.encoding),
            any_values: self.any_values || others.any_values,
            optional: self.optional,
        }
    }

    pub(super) fn text_encoding(&self) -> Result<Option<&'static Encoding>> {
        let known = |label: &String| {
            Encoding::for_label(label.as_bytes())
                .ok_or_else(|| Error::bad_input(format!("{label:?} is not a known encoding")))
        };
        self.encoding.as_ref().map(known).transpose()
    }

    /// Whether a table must have a field, by its place in `FIELDS`.
    pub(super) fn needs(&self, field: usize) -> bool {
        field == 0 || !self.optional[field - 1]
    }

    pub(super) fn columns(&self) -> Result<ChosenColumns> {
        let mut chosen = ChosenColumns::default();
        for choice in &self.column {
            let (field, header) = choice.split_once('=').unwrap_or((choice, ""));
            let place = FIELDS.iter().position(|known| known.eq_ignore_ascii_case(field.trim()));
            let place = place.ok_or_else(|| Error::bad_input(unknown("field", field, &FIELDS)).within("--column"))?;
            require!(!header.trim().is_empty(), "--column {choice} names no column; write {field}=HEADER");
            chosen[place] = Some(header.trim().to_owned());
        }
        Ok(chosen)
    }

    pub(super) fn units(&self) -> Result<FieldUnits> {
        let mut units = FieldUnits::default();
        let nutrients = &FIELDS[1..];
        for choice in &self.unit {
            let (field, unit) = choice.split_once('=').unwrap_or((choice, ""));
            let place = nutrients.iter().position(|known| known.eq_ignore_ascii_case(field.trim()));
            let place =
                place.ok_or_else(|| Error::bad_input(unknown("nutrient", field, nutrients)).within("--unit"))? + 1;
            units[place] = Unit::named(&unit.trim().to_lowercase()).filter(|unit| unit.suits(place));
            let choices = if place == 1 { "kcal or kJ" } else { "g, mg, µg or %" };
            require!(units[place].is_some(), "--unit {choice}: after {field}= comes {choices}");
        }
        Ok(units)
    }
}

/// Reads a config's `column` or `unit`: a table with a key for each field, or one or more texts `FIELD=TEXT`.
fn by_field(value: Value) -> Result<Vec<String>> {
    match value {
        Value::Table(table) => Ok(table.iter().map(|(field, text)| format!("{field}={}", toml_text(text))).collect()),
        Value::Array(_) => from_value(value),
        _ => Ok(vec![from_value(value)?]),
    }
}
