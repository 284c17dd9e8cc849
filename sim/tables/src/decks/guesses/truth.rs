//! The deck that people's guesses are about. It finds foods by name, and its true values help to tell what a column of
//! numbers holds.

use std::collections::HashMap;

use itertools::Itertools;
use salad_base::text::from_cell;
use salad_base::{Error, Result};
use salad_engine::food::{Deck, Nutrient};

/// A food's index in the deck, and a number that a table gives for that food.
pub(super) type FoodValue = (usize, f64);

/// A deck's foods, indexed by three forms of their names.
pub(super) struct KnownFoods<'a> {
    deck: &'a Deck,
    exact: HashMap<&'a str, usize>,
    /// The names without letter case, accents or final punctuation. A name that two foods would share is left out.
    plain: HashMap<String, usize>,
    /// Each food's name as the function [`spaced`] writes it, such as " sweet potato ". The longest come first, so that
    /// a search finds that name before " potato ".
    spaced: Vec<(String, usize)>,
}

fn plain(name: &str) -> String {
    deunicode::deunicode(name).trim_end_matches(['.', ':', '?', '*']).to_lowercase()
}

/// The plain words of a text, with a space before and after each, so that a search matches only whole words.
fn spaced(text: &str) -> String {
    format!(
        " {} ",
        plain(text).split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).join(" ")
    )
}

impl<'a> KnownFoods<'a> {
    pub(super) fn new(deck: &'a Deck) -> Self {
        let names = deck.foods().iter().map(|food| food.name.as_str()).zip(0..);
        let unique = |key: fn(&str) -> String| {
            let alike = names.clone().map(|(name, place)| (key(name), place)).into_group_map().into_iter();
            alike.filter_map(|(name, places)| Some((name, places.into_iter().exactly_one().ok()?)))
        };
        let spaced = unique(spaced).filter(|(name, _)| !name.trim().is_empty());
        Self {
            deck,
            plain: unique(plain).collect(),
            spaced: spaced.sorted_by_key(|(name, place)| (std::cmp::Reverse(name.len()), *place)).collect(),
            exact: names.collect(),
        }
    }

    pub(super) fn name(&self, food: usize) -> &'a str {
        &self.deck.foods()[food].name
    }

    /// The index of the food that a cell names.
    pub(super) fn find(&self, cell: &str) -> Option<usize> {
        let name = from_cell(cell);
        self.exact.get(name).or_else(|| self.plain.get(&plain(name))).copied()
    }

    /// The food that a survey's question is about, and the rest of the question.
    pub(super) fn asked_in(&self, question: &str) -> Option<(usize, String)> {
        self.find(question).map(|food| (food, String::new())).or_else(|| {
            let words = spaced(question);
            let (name, food) = self.spaced.iter().find(|(name, _)| words.contains(name))?;
            Some((*food, words.replacen(name, " ", 1)))
        })
    }

    /// Whether nine in ten of the `answers` are the deck's own values of one nutrient, give or take their rounding.
    pub(super) fn are_true(&self, answers: &[FoodValue]) -> bool {
        Nutrient::ALL.iter().any(|&nutrient| {
            let is_true = |&&(food, value): &&FoodValue| {
                let truth = self.deck.foods()[food].value(nutrient);
                truth > 0.0 && (value - truth).abs() <= 0.02 * truth
            };
            let telling = answers.iter().filter(|&&(_, value)| value > 0.0).collect_vec();
            telling.len() >= 3 && telling.iter().copied().filter(is_true).count() * 10 >= telling.len() * 9
        })
    }

    /// How far the `answers` are from a nutrient's true values: the median of |ln(answer / true value)|. So 0.7 means
    /// that a typical answer is off by a factor of two.
    pub(super) fn miss(&self, answers: &[FoodValue], nutrient: Nutrient) -> f64 {
        let miss = |&(food, value): &FoodValue| {
            libm::log((value.max(0.0) + 0.5) / (self.deck.foods()[food].value(nutrient) + 0.5)).abs()
        };
        answers.iter().map(miss).sorted_by(f64::total_cmp).nth(answers.len() / 2).unwrap_or(f64::INFINITY)
    }

    /// Works out which nutrient was guessed when no header says so. It must be the nutrient whose true values are by
    /// far the nearest to the `answers`.
    pub(super) fn nutrient_of(&self, answers: &[FoodValue], notes: &mut Vec<String>) -> Result<Nutrient> {
        let in_deck = |&nutrient: &Nutrient| self.deck.foods().iter().any(|food| food.value(nutrient) > 0.0);
        let misses = Nutrient::ALL.iter().copied().filter(in_deck).map(|own| (own, self.miss(answers, own)));
        match misses.sorted_by(|a, b| a.1.total_cmp(&b.1)).collect_vec()[..] {
            [(nutrient, miss), ref others @ ..] if miss < 1.5 && others.iter().all(|other| other.1 > miss + 0.7) => {
                notes.push(format!(
                    "no header names a nutrient, and the guesses are taken for the {nutrient}, whose values are the \
                     nearest; --nutrient chooses another"
                ));
                Ok(nutrient)
            }
            _ => Err(Error::bad_input(
                "no header names the nutrient that was guessed; give --nutrient calorie, protein, carbohydrate or fiber",
            )),
        }
    }
}
