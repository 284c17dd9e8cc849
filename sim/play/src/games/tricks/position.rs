//! Reads a position of `tricks` from the TOML in which a person writes down what one seat knows of a hand.

use salad_base::toml::from_value;
use salad_base::{Error, Result};
use salad_engine::Rng;
use salad_engine::food::Knowledge;
use salad_engine::internal::KnownTricks;
use salad_engine::tricks::{Card, State, Tricks};
use serde::Deserialize;
use toml::Value;

use super::narration::{answer, declaring};
use crate::games::Positions;
use crate::games::narration::menu::folded;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PositionKeys {
    hand: Option<String>,
    picked: Option<Value>,
    trumps: Option<Value>,
    layout_start: Option<Value>,
    hand_number: Option<usize>,
    first: Option<usize>,
    seat: usize,
    scores: Option<Vec<i32>>,
    dealt: Value,
    sloughed: Option<Value>,
    received: Option<Value>,
    plays: Option<Value>,
}

impl Positions for Tricks {
    fn load(&self, keys: Value, _: Knowledge, rng: &mut Rng) -> Result<(Self, State)> {
        let keys: PositionKeys = from_value(keys)?;
        let play =
            |word: &String| if word.eq_ignore_ascii_case("pass") { Ok(None) } else { card("plays", word).map(Some) };
        let known = KnownTricks {
            hand: keys.hand,
            picked: hand_names(self, keys.picked)?,
            trumps: declared("trumps", keys.trumps, declaring::suit, "a suit, such as hearts")?,
            layout_start: declared("layout_start", keys.layout_start, declaring::rank, "a rank, such as 7 or J")?,
            hand_number: keys.hand_number,
            first: keys.first,
            seat: keys.seat,
            scores: keys.scores.unwrap_or_default(),
            dealt: cards("dealt", Some(keys.dealt))?,
            sloughed: cards("sloughed", keys.sloughed)?,
            received: cards("received", keys.received)?,
            plays: words("plays", keys.plays)?.iter().map(play).collect::<Result<_>>()?,
        };
        Ok(known.state(self, rng)?)
    }
}

/// The names in `picked`, which is a list or a text. In a text, commas must part the names if any name has a space.
fn hand_names(game: &Tricks, given: Option<Value>) -> Result<Vec<String>> {
    let Some(Value::String(text)) = given else {
        return given.map_or(Ok(Vec::new()), |list| from_value(list).map_err(|error| error.within("picked")));
    };
    let is_name = |part: &str| game.hands().iter().any(|hand| folded(hand.name()) == folded(part));
    let parts = text.split([',', ';', '\n']).map(str::trim).filter(|part| !part.is_empty());
    let names = parts.flat_map(|part| if is_name(part) { vec![part] } else { part.split_whitespace().collect() });
    Ok(names.map(str::to_owned).collect())
}

/// The suit or the rank that a key names, as `read` finds it. The word `none` is the same as leaving the key out.
fn declared<T>(key: &str, given: Option<Value>, read: fn(&str) -> Option<T>, expected: &str) -> Result<Option<T>> {
    let word = given.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    let refuse = |word: &str| Error::bad_input(format!("{key}: {word:?} is not {expected}"));
    word.filter(|word| !word.eq_ignore_ascii_case("none"))
        .map(|word| read(&word).ok_or_else(|| refuse(&word)))
        .transpose()
}

/// The words of a text, or of a list of texts.
fn words(key: &str, given: Option<Value>) -> Result<Vec<String>> {
    let texts: Vec<String> = match given {
        None => Vec::new(),
        Some(Value::String(text)) => vec![text],
        Some(list) => from_value(list).map_err(|error| error.within(key))?,
    };
    Ok(texts.join(" ").replace([',', ';'], " ").split_whitespace().map(str::to_owned).collect())
}

fn cards(key: &str, given: Option<Value>) -> Result<Vec<Card>> {
    words(key, given)?.iter().map(|word| card(key, word)).collect()
}

fn card(key: &str, word: &str) -> Result<Card> {
    let refuse =
        || Error::bad_input(format!("{key}: {word:?} is not a card; write a rank and a suit, as in QH or 10d"));
    answer::card(word).ok_or_else(refuse)
}
