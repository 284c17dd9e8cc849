//! Converts TOML values to Rust types, with errors that a user can understand. For example, an error says "expected a
//! whole number, 0 or more" where serde would say "expected u32", and a misspelt key gets a suggestion.

use std::fmt::Display;

use salad_engine::internal::unknown;
use serde::Serialize;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use toml::{Table, Value};

use super::{Error, Result};

/// Serialises a struct as a TOML table. It panics on a value that TOML cannot hold, so check the options first.
pub fn to_table(options: &impl Serialize) -> Table {
    Table::try_from(options).expect("checked options are a TOML table")
}

pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    T::deserialize(Input(value)).map_err(Error::invalid)
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Complaint(String);

impl de::Error for Complaint {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self(unknown("key", field, known))
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self(unknown("value", word, known))
    }
}

/// A TOML value, as a serde deserializer that words its own errors.
struct Input(Value);

impl Input {
    fn refuse(&self, expected: &str) -> Complaint {
        let found = match &self.0 {
            Value::String(text) => Unexpected::Str(text),
            Value::Integer(number) => Unexpected::Signed(*number),
            Value::Float(number) => Unexpected::Float(*number),
            Value::Boolean(truth) => Unexpected::Bool(*truth),
            Value::Datetime(_) => Unexpected::Other("a date"),
            Value::Array(_) => Unexpected::Other("a list"),
            Value::Table(_) => Unexpected::Other("a table"),
        };
        match found {
            Unexpected::Signed(_) => Complaint::invalid_value(found, &expected),
            _ => Complaint::invalid_type(found, &expected),
        }
    }
}

impl IntoDeserializer<'_, Complaint> for Input {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries<'de>(table: Table) -> MapDeserializer<'de, impl Iterator<Item = (String, Input)>, Complaint> {
    MapDeserializer::new(table.into_iter().map(|(key, value)| (key, Input(value))))
}

/// Defines a `deserialize_*` method for each line: the test that a value must pass, and how an error describes it.
macro_rules! expect {
    ($($method:ident: $fits:expr, $expected:literal;)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
            let fits: fn(&Value) -> bool = $fits;
            if fits(&self.0) { self.deserialize_any(visitor) } else { Err(self.refuse($expected)) }
        }
    )+};
}

fn is_whole<T: TryFrom<i64>>(value: &Value) -> bool {
    value.as_integer().is_some_and(|number| T::try_from(number).is_ok())
}

impl<'de> Deserializer<'de> for Input {
    type Error = Complaint;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        match self.0 {
            Value::String(text) => visitor.visit_string(text),
            Value::Integer(number) => visitor.visit_i64(number),
            Value::Float(number) => visitor.visit_f64(number),
            Value::Boolean(truth) => visitor.visit_bool(truth),
            Value::Datetime(date) => visitor.visit_string(date.to_string()),
            Value::Array(items) => SeqDeserializer::new(items.into_iter().map(Input)).deserialize_any(visitor),
            Value::Table(table) => entries(table).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Complaint> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Complaint> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Complaint> {
        match self.0 {
            Value::String(word) => visitor.visit_enum(word.into_deserializer()),
            Value::Table(table) => visitor.visit_enum(MapAccessDeserializer::new(entries(table))),
            _ => Err(self.refuse(&format!("one of {}", words.join(", ")))),
        }
    }

    expect! {
        deserialize_bool: Value::is_bool, "true or false";
        deserialize_u32: is_whole::<u32>, "a whole number, 0 or more";
        deserialize_u64: is_whole::<u64>, "a whole number, 0 or more";
        deserialize_i32: is_whole::<i32>, "a whole number of points";
        deserialize_f64: |value| value.is_float() || value.is_integer(), "a number";
        deserialize_seq: Value::is_array, "a list, such as [\"a\", \"b\"] or [1, 2]";
        deserialize_map: Value::is_table, "a table, such as { key = 1 }";
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 f32 char str string bytes byte_buf unit unit_struct tuple tuple_struct struct identifier
        ignored_any
    }
}
