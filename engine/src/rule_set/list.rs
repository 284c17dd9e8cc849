//! Rule keys that are lists, where one item may stand for a list of one, as in `slough_to = "right"`.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeOwned, IntoDeserializer, SeqAccess, Unexpected, Visitor};
use serde::{Deserializer, Serialize, Serializer};

/// An item of a rule key that is a list.
pub(crate) trait Item: DeserializeOwned {
    /// What an error message says that the key should have been.
    const EXPECTED: &'static str;
    /// Whether "none" is an empty list, and not an item.
    const NONE_IS_EMPTY: bool = false;
    /// Whether an item is a number, and so is never written as a word.
    const IS_NUMBER: bool = false;
}

impl Item for usize {
    const EXPECTED: &'static str = "a whole number, or a list of them by seat";
    const NONE_IS_EMPTY: bool = true;
    const IS_NUMBER: bool = true;
}

/// Writes a list, or just its item if it has exactly one.
pub(crate) fn serialize<T: Serialize, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    match items {
        [item] => item.serialize(serializer),
        _ => items.serialize(serializer),
    }
}

pub(crate) fn deserialize<'de, T: Item, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_any(OneOrMore(PhantomData))
}

/// For a list that one hand of `tricks` can override. `None` means that the hand leaves the key out.
pub(crate) fn in_hand<'de, T: Item, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<T>>, D::Error> {
    deserialize(deserializer).map(Some)
}

struct OneOrMore<T>(PhantomData<T>);

impl<'de, T: Item> Visitor<'de> for OneOrMore<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        match T::IS_NUMBER {
            _ if T::NONE_IS_EMPTY && text.eq_ignore_ascii_case("none") => Ok(Vec::new()),
            true => Err(E::invalid_value(Unexpected::Str(text), &self)),
            false => T::deserialize(text.into_deserializer()).map(|item| vec![item]),
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Vec<T>, E> {
        let item: Result<T, E> = T::deserialize(number.into_deserializer());
        item.map(|item| vec![item]).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Vec<T>, E> {
        self.visit_i64(number.try_into().unwrap_or(i64::MAX))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items))
    }
}
