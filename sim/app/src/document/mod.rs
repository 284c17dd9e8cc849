//! A document of results: findings, and then sections with tables and charts.
//!
//! The `report` module builds one document for each kind of result. [`Document::text`] renders it for a terminal, and
//! [`Document::html`] as a web page. The page shows everything. The terminal cannot draw, so it leaves out the charts,
//! the details that go with them, and any section that has nothing else.
//!
//! Every string here is plain text, and may hold names that a user chose. Each renderer escapes what it must.

mod chart;
mod html;
mod svg;
mod text;

use salad_stats::numbers::shown;
use salad_stats::summary::Interval;

pub(crate) use self::chart::{Chart, Mark, Plot, Series};
pub(crate) use self::html::rules_markup;

#[derive(Default)]
pub(crate) struct Document {
    pub(crate) title: String,
    /// The user's own paragraphs, from `salad report --notes`. Only the page shows them.
    pub(crate) notes: Vec<String>,
    /// One line that names the players, their knowledge of food, the deck and the changed rules.
    pub(crate) setting: String,
    /// Warnings about the run. Only the page shows them, since the terminal has printed them while the run played.
    pub(crate) notices: Vec<String>,
    /// Sentences on how much was played, and on how to read the numbers.
    pub(crate) method: Vec<String>,
    /// The few results that matter most, each with the size of its effect.
    pub(crate) findings: Vec<String>,
    pub(crate) sections: Vec<Section>,
    pub(crate) footnotes: Vec<String>,
    /// The rules of the game in words, line by line. Only the page shows them.
    pub(crate) rules: Vec<String>,
}

impl Document {
    /// The sections that have something to show. A section whose table has no rows is left out.
    pub(crate) fn shown_sections(&self) -> impl Iterator<Item = &Section> {
        let has_rows =
            |section: &&Section| section.table.iter().chain(&section.details).all(|own| !own.rows.is_empty());
        self.sections.iter().filter(has_rows)
    }
}

#[derive(Default)]
pub(crate) struct Section {
    pub(crate) title: String,
    /// What the section shows, in plain words.
    pub(crate) sentences: Vec<String>,
    /// A table for both the terminal and the page.
    pub(crate) table: Option<DataTable>,
    /// A table for the page only. Under a chart, it holds the chart's numbers.
    pub(crate) details: Option<DataTable>,
    pub(crate) chart: Option<Chart>,
}

impl Section {
    pub(crate) fn new(title: impl ToString) -> Self {
        Self { title: title.to_string(), ..Self::default() }
    }

    pub(crate) fn table(self, table: DataTable) -> Self {
        Self { table: Some(table), ..self }
    }

    pub(crate) fn details(self, details: DataTable) -> Self {
        Self { details: Some(details), ..self }
    }

    /// Adds a chart, and its numbers as the details. A chart that is not worth drawing leaves only its numbers.
    pub(crate) fn chart(self, chart: Chart) -> Self {
        Self { details: Some(chart.numbers()), chart: chart.for_drawing(), ..self }
    }

    /// Adds a sentence, unless it is empty.
    pub(crate) fn say(mut self, sentence: impl ToString) -> Self {
        self.sentences.extend(Some(sentence.to_string()).filter(|sentence| !sentence.is_empty()));
        self
    }
}

#[derive(Clone)]
pub(crate) struct DataTable {
    pub(crate) header: Vec<String>,
    pub(crate) rows: Vec<Vec<Entry>>,
}

impl DataTable {
    pub(crate) fn new(header: impl IntoIterator<Item: ToString>, rows: impl IntoIterator<Item = Vec<Entry>>) -> Self {
        Self { header: header.into_iter().map(|name| name.to_string()).collect(), rows: rows.into_iter().collect() }
    }
}

/// A row of a table: the name in its first column, and then the other entries.
pub(crate) fn row(name: impl ToString, entries: impl IntoIterator<Item = Entry>) -> Vec<Entry> {
    [Entry::words(name)].into_iter().chain(entries).collect()
}

/// What stands in one column of one row.
#[derive(Clone)]
pub(crate) enum Entry {
    Words(String),
    /// A number and its interval, such as `97.1%` and `[95.6, 98.2]`. The interval may be empty.
    Estimate([String; 2]),
    /// A share from 0 to 1, which the terminal draws as a bar. The page leaves it out, since it has a real chart.
    Bar(f64),
}

impl Entry {
    pub(crate) fn words(words: impl ToString) -> Self {
        Self::Words(words.to_string())
    }

    /// A number that has no interval.
    pub(crate) fn number(number: impl ToString) -> Self {
        Self::Estimate([number.to_string(), String::new()])
    }

    /// A value with its interval, as a percentage if it `is_share`.
    pub(crate) fn value(is_share: bool, value: f64, ci: Option<Interval>) -> Self {
        Self::Estimate(shown(is_share, value, ci))
    }
}
