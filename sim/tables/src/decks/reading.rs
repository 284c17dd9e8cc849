//! The result of reading a table: its foods, and a report of how the table was understood.

use itertools::Itertools;
use salad_base::{Error, Result, Subject, require, text};
use salad_engine::Rng;
use salad_engine::food::{Deck, FoodCard, MAX_FOODS};
use serde::Serialize;

use super::{FEWEST_FOODS, headers, quoted};

/// How many rows a notice names.
const IN_BRIEF: usize = 3;
const LISTED: &str = " that `salad deck` lists";

/// A table of foods as it was read. [`DeckOptions::read`](super::DeckOptions::read) makes one.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DeckReading {
    pub(super) foods: Vec<FoodCard>,
    #[doc(hidden)]
    #[serde(flatten)]
    pub report: ReadingReport,
}

/// How a table was understood.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ReadingReport {
    /// The kind of file, such as "text with commas".
    pub form: String,
    pub columns: Vec<ColumnReport>,
    pub left_out: Vec<LeftOut>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub renamed: Vec<Renamed>,
    /// What was converted or guessed.
    pub notes: Vec<String>,
}

/// What became of one column of the table.
#[derive(Clone, Debug, Serialize)]
pub struct ColumnReport {
    /// The column's number, from 1.
    pub column: usize,
    pub header: String,
    /// The field that the column was taken for, such as "name" or "protein", if any.
    pub became: Option<&'static str>,
    /// Why the column was not taken, if its header looks like a field's.
    pub passed_over: Option<String>,
}

/// A row that did not become a food, with its row number in the file.
#[derive(Clone, Debug, Serialize)]
pub struct LeftOut {
    pub row: u64,
    pub name: String,
    pub reason: String,
}

impl LeftOut {
    pub(super) fn new(row: u64, name: &str, reason: String) -> Self {
        Self { row, name: name.chars().take(80).collect(), reason }
    }
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "row {} {:?} ({})", self.row, self.name, self.reason)
    }
}

/// A food that shared its name with another.
#[derive(Clone, Debug, Serialize)]
pub struct Renamed {
    pub row: u64,
    pub name: String,
    pub became: String,
}

/// The amount of food that a deck's values are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Serving {
    /// 100 g.
    Hundred,
    Portion,
    Unstated,
}

/// The words complete a sentence that begins "Values are".
impl std::fmt::Display for Serving {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Hundred => "per 100 g",
            Self::Portion => "per serving",
            Self::Unstated => "per the deck's own serving size, which its header does not give",
        })
    }
}

impl DeckReading {
    /// Every usable row, in the file's order.
    pub fn foods(&self) -> &[FoodCard] {
        &self.foods
    }

    /// What was left out, renamed, converted or guessed.
    pub fn notices(&self) -> Vec<String> {
        let renamed = self.report.renamed.iter().map(|food| format!("row {} to {}", food.row, quoted(&food.became)));
        let rows = [self.report.left_out_in_brief(), in_brief("renamed, since they share a name", renamed, LISTED)];
        rows.into_iter().flatten().chain(self.report.notes.iter().cloned()).collect()
    }

    /// The foods as a deck.
    ///
    /// # Errors
    ///
    /// [`Subject::Deck`], if there are more foods than a game can hold. [`sample`](Self::sample) them first.
    pub fn deck(&self) -> Result<Deck, Error> {
        let foods = text::grouped(self.foods.len() as u64);
        if self.foods.len() > MAX_FOODS {
            let fault = format!(
                "the table has {foods} foods, and the limit is {MAX_FOODS}; play some of them with --sample 60"
            );
            return Err(Error::bad_input(fault).about(Subject::Deck));
        }
        Ok(Deck::new(self.foods.clone())?)
    }

    /// Keeps `size` foods at random. The choice depends on the seed and the names, and not on the order of the rows.
    ///
    /// # Errors
    ///
    /// If the table has fewer than `size` foods, or a deck cannot have that many.
    pub fn sample(&mut self, size: usize, seed: u64) -> Result<(), Error> {
        require!((FEWEST_FOODS..=MAX_FOODS).contains(&size), "--sample must be from {FEWEST_FOODS} to {MAX_FOODS}");
        require!(size <= self.foods.len(), "--sample {size} is more than the table's {} foods", self.foods.len());
        let mut places = (0..self.foods.len()).sorted_by_key(|&place| &self.foods[place].name).collect_vec();
        Rng::new(seed).shuffle(&mut places);
        let all = text::grouped(places.len() as u64);
        self.report.notes.push(format!("{size} of its {all} foods are drawn with seed {seed}"));
        self.foods = places[..size].iter().sorted().map(|&place| self.foods[place].clone()).collect();
        Ok(())
    }
}

impl ReadingReport {
    /// The amount of food that the values are for, as far as the nutrients' headers say.
    pub fn serving(&self) -> Serving {
        let values = self.columns.iter().filter(|column| column.became.is_some_and(|field| field != "name"));
        let mut labels = values.map(|column| column.header.as_str());
        if labels.clone().any(headers::is_per_serving) {
            Serving::Portion
        } else if labels.any(|label| label.to_lowercase().replace([' ', '_'], "").contains("100g")) {
            Serving::Hundred
        } else {
            Serving::Unstated
        }
    }

    pub(super) fn left_out_in_brief(&self) -> Option<String> {
        in_brief("left out", self.left_out.iter().map(LeftOut::to_string), LISTED)
    }
}

/// Lists the first few `rows` after `what`, as in "left out: A, B, C, and 5 more". The words in `rest` end such a line,
/// and say where to see the other rows. Returns `None` if there are no rows.
pub(super) fn in_brief(what: &str, rows: impl ExactSizeIterator<Item = String>, rest: &str) -> Option<String> {
    let count = rows.len();
    let more = match count.saturating_sub(IN_BRIEF) {
        0 => String::new(),
        more => format!(", and {more} more{rest}"),
    };
    (count > 0).then(|| format!("{what}: {}{more}", rows.take(IN_BRIEF).format(", ")))
}
