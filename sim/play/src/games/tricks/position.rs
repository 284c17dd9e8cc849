//! Reads a position of `tricks` from the TOML in which a person writes down what one seat knows of a hand.

use salad_base::toml::from_value;
use salad_base::{Error, Result};
use salad_engine::Rng;
use salad_engine::food::Knowledge;
use salad_engine::internal::KnownTricks;
use salad_engine::tricks::{Card, State, Tricks};
use serde::Deserialize;
use toml::Value;

use super::narration::answer;
use crate::games::Positions;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PositionKeys {
    hand: Option<String>,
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
        let PositionKeys { hand, hand_number, first, seat, scores, dealt, sloughed, received, plays } =
            from_value(keys)?;
        let play =
            |word: &String| if word.eq_ignore_ascii_case("pass") { Ok(None) } else { card("plays", word).map(Some) };
        let known = KnownTricks {
            hand,
            picked: Vec::new(),
            trumps: None,
            layout_start: None,
            hand_number,
            first,
            seat,
            scores: scores.unwrap_or_default(),
            dealt: cards("dealt", Some(dealt))?,
            sloughed: cards("sloughed", sloughed)?,
            received: cards("received", received)?,
            plays: words("plays", plays)?.iter().map(play).collect::<Result<_>>()?,
        };
        Ok(known.state(self, rng)?)
    }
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
