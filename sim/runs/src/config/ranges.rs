//! Ranges in the values of `--vary`: `3..8`, `0..100:5`, or several in one value, as in `[2,3..6,7..12]`.

use itertools::Itertools;
use salad_base::{Error, Result, require};

const LARGEST: i64 = 1_000_000_000;

/// A value with a gap for each range in it. `[2,3..6]` is the text `[2,`, a range, and the text `]`.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// What stands before each range, and after the last.
    texts: Vec<String>,
    ranges: Vec<NumberRange>,
}

#[derive(Clone, Copy, Debug)]
struct NumberRange {
    low: i64,
    step: i64,
    count: usize,
}

impl Pattern {
    /// A value that has no ranges, whatever it looks like.
    pub fn plain(value: &str) -> Self {
        Self { texts: vec![value.to_owned()], ranges: Vec::new() }
    }

    pub fn new(value: &str) -> Result<Self> {
        let mut pattern = Self::plain("");
        let mut quoted = false;
        for (is_word, letters) in &value.chars().chunk_by(|letter| !"[]{},=\" ".contains(*letter)) {
            let piece: String = letters.collect();
            quoted ^= piece.matches('"').count() % 2 == 1;
            let is_numeric = piece.chars().all(|letter| letter.is_ascii_digit() || "+-.:_".contains(letter));
            if is_word && !quoted && is_numeric && piece.contains("..") {
                pattern.ranges.push(NumberRange::new(&piece)?);
                pattern.texts.push(String::new());
            } else if let Some(text) = pattern.texts.last_mut() {
                *text += &piece;
            }
        }
        Ok(pattern)
    }

    /// How many numbers each range has.
    pub fn counts(&self) -> impl Iterator<Item = usize> + Clone {
        self.ranges.iter().map(|range| range.count)
    }

    /// How many values the pattern stands for, or `usize::MAX` if that is more.
    pub fn size(&self) -> usize {
        self.counts().fold(1, usize::saturating_mul)
    }

    /// Every way to choose a place in each range. A place counts from 0, so place 1 of `3..8` is 4.
    pub fn places(&self) -> impl Iterator<Item = Vec<usize>> {
        self.counts().map(|count| 0..count).multi_cartesian_product()
    }

    /// The value with the number at each of these places.
    pub fn at(&self, places: &[usize]) -> String {
        let numbers = self.ranges.iter().zip(places).map(|(range, &place)| range.low + range.step * place as i64);
        self.texts.iter().cloned().interleave(numbers.map(|number| number.to_string())).collect()
    }
}

impl NumberRange {
    fn new(text: &str) -> Result<Self> {
        let (ends, step) = text.split_once(':').unwrap_or((text, "1"));
        let (low, high) = ends.split_once("..").unwrap_or_default();
        let whole = |number: &str| number.replace('_', "").parse().ok().filter(|n| (-LARGEST..=LARGEST).contains(n));
        let [Some(low), Some(high), Some(step)] = [low, high, step].map(whole) else {
            return Err(Error::bad_input(format!(
                "{text} is not a range of whole numbers up to a billion, such as 3..8, or 0..100:5 in steps of 5"
            )));
        };
        require!(low <= high, "the range {text} runs backwards; write {high}..{low}");
        require!(step > 0, "the step of the range {text} must be 1 or more");
        Ok(Self { low, step, count: ((high - low) / step + 1) as usize })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Vec<String> {
        let pattern = Pattern::new(text).unwrap();
        pattern.places().map(|places| pattern.at(&places)).collect()
    }

    #[test]
    fn ranges_have_both_ends_and_may_stand_in_a_list() {
        assert_eq!(values("-1..1"), ["-1", "0", "1"]);
        assert_eq!(values("[1..2, 0..12:10]"), ["[1, 0]", "[1, 10]", "[2, 0]", "[2, 10]"]);
        for text in ["left", "../m1..2", r#"{name="1..2", slough=3}"#] {
            assert_eq!(values(text), [text]);
        }
        for text in ["3..", "8..3", "0.1..0.5", "1..5:0", "1..99999999999"] {
            assert!(Pattern::new(text).is_err(), "{text}");
        }
    }
}
