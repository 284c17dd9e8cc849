//! Rule keys that can be turned off. TOML has no null, so a word stands for "off", as in `end_at = "none"`.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeOwned, IntoDeserializer, MapAccess, Unexpected, Visitor};
use serde::{Deserializer, Serialize, Serializer};

/// How a key's value is written in a config when the key is on.
#[derive(PartialEq)]
pub(crate) enum Form {
    Text,
    Number,
    Table,
}

/// The value of a key that is on.
pub(crate) trait Optional: Serialize + DeserializeOwned {
    const FORM: Form;
    /// What an error message says that the key should have been.
    const EXPECTED: &'static str;
    /// The word that turns the key off.
    const OFF: &'static str = "none";
}

impl Optional for i32 {
    const FORM: Form = Form::Number;
    const EXPECTED: &'static str = "a whole number of points";
}

impl Optional for usize {
    const FORM: Form = Form::Number;
    const EXPECTED: &'static str = "a whole number";
    const OFF: &'static str = "all";
}

pub(crate) fn serialize<T: Optional, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => value.serialize(serializer),
        None => serializer.serialize_str(T::OFF),
    }
}

pub(crate) fn deserialize<'de, T: Optional, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    deserializer.deserialize_any(OnOrOff(PhantomData))
}

struct OnOrOff<T>(PhantomData<T>);

impl<'de, T: Optional> Visitor<'de> for OnOrOff<T> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, or {:?}", T::EXPECTED, T::OFF)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Option<T>, E> {
        match T::FORM {
            _ if text.eq_ignore_ascii_case(T::OFF) => Ok(None),
            Form::Text => T::deserialize(text.into_deserializer()).map(Some),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }

    fn visit_bool<E: de::Error>(self, on: bool) -> Result<Option<T>, E> {
        if on { Err(E::invalid_value(Unexpected::Bool(on), &self)) } else { Ok(None) }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Option<T>, E> {
        let value: Result<T, E> = T::deserialize(number.into_deserializer());
        value.map(Some).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Option<T>, E> {
        self.visit_i64(number.try_into().unwrap_or(i64::MAX))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Option<T>, A::Error> {
        match T::FORM {
            Form::Table => T::deserialize(MapAccessDeserializer::new(table)).map(Some),
            _ => Err(de::Error::invalid_type(Unexpected::Other("a table"), &self)),
        }
    }
}

/// For a key that one hand of `tricks` can override. `None` means that the hand leaves the key out and takes the game's
/// value, and `Some(None)` means that the hand turns the key off.
pub(crate) mod in_hand {
    use super::{Deserializer, Optional, Serializer};

    pub(crate) fn serialize<T: Optional, S: Serializer>(
        value: &Option<Option<T>>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        super::serialize(value.as_ref().unwrap_or(&None), serializer)
    }

    pub(crate) fn deserialize<'de, T: Optional, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Option<T>>, D::Error> {
        super::deserialize(deserializer).map(Some)
    }
}
