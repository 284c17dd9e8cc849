//! A report as one HTML file, with no script and nothing to fetch. maud and plotters escape every name.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use salad_base::text::printable;
use salad_base::{Error, Result};
use salad_play::games::figures::overview;
use salad_stats::numbers::shown;

use super::chart::{Chart, Mark, Plot, WIDTHS, colour};

/// A chart of more rows than this keeps those at either extreme.
const MOST_ROWS: usize = 32;

#[derive(Default)]
pub(super) struct Page {
    pub(super) title: String,
    /// The author's own paragraphs.
    pub(super) notes: Vec<String>,
    /// Who played, what they knew, the deck and the changed rules.
    pub(super) setting: String,
    /// What the user was told when the run began.
    pub(super) notices: Vec<String>,
    /// The few things that matter, with their sizes.
    pub(super) findings: Vec<String>,
    /// What was played.
    pub(super) about: String,
    pub(super) sections: Vec<Section>,
    /// How to play.
    pub(super) rules: Vec<String>,
}

pub(super) struct Section {
    pub(super) title: String,
    pub(super) chart: Option<Chart>,
    /// What the chart shows, in plain words.
    pub(super) sentence: String,
    /// Rows of cells, the first of them the header.
    pub(super) table: Vec<Vec<String>>,
}

impl Section {
    /// A chart, with its numbers in a table below it.
    pub(super) fn new(title: impl ToString, mut chart: Chart, mut sentence: String) -> Self {
        let row = |names: &[&str], mark: &Mark| {
            let name = names.iter().copied().chain([mark.name.as_str()]).join(", ");
            vec![name, shown(chart.share, mark.value, mark.ci).join(" ")]
        };
        let mut table = vec![vec![String::new(), chart.axis.clone()]];
        match &mut chart.plot {
            Plot::Lines { series, .. } => {
                table
                    .extend(series.iter().flat_map(|(name, points)| points.iter().map(|(_, mark)| row(&[name], mark))));
            }
            Plot::Stacks { rows, .. } => {
                table.extend(rows.iter().flat_map(|(name, marks)| marks.iter().map(|mark| row(&[name], mark))));
            }
            Plot::Columns { marks, .. } => table.extend(marks.iter().map(|(_, mark)| row(&[], mark))),
            Plot::Dots(marks) | Plot::Bars { marks, .. } => {
                table.extend(marks.iter().map(|mark| row(&[], mark)));
                if marks.len() > MOST_ROWS {
                    marks.sort_by(|a, b| b.value.total_cmp(&a.value));
                    marks.drain(MOST_ROWS / 2..marks.len() - MOST_ROWS / 2);
                    sentence += &format!(" The chart has the {0} highest and the {0} lowest.", MOST_ROWS / 2);
                }
            }
        }
        Self { title: title.to_string(), chart: Some(chart), sentence, table }
    }

    pub(super) fn dots(
        title: impl ToString,
        axis: &str,
        share: bool,
        par: Option<f64>,
        marks: Vec<Mark>,
        sentence: String,
    ) -> Self {
        // One point with no line to compare it with makes no chart, so its table stands alone.
        let is_worth_drawing = marks.len() > 1 || par.is_some();
        let section = Self::new(title, Chart { plot: Plot::Dots(marks), axis: axis.to_owned(), share, par }, sentence);
        Self { chart: section.chart.filter(|_| is_worth_drawing), ..section }
    }

    /// A table with no chart.
    pub(super) fn table(title: impl ToString, table: Vec<Vec<String>>, sentence: impl ToString) -> Self {
        Self { title: title.to_string(), chart: None, sentence: sentence.to_string(), table }
    }

    pub(super) fn overview(title: &str, table: Vec<Vec<String>>) -> Self {
        let legend = overview::legend(&table);
        Self::table(title, table, legend)
    }

    /// Its chart as a file of its own, with its title and its key.
    pub(super) fn svg(&self) -> Result<Option<String>> {
        let Some(chart) = &self.chart else { return Ok(None) };
        let width = WIDTHS[0];
        let key = chart.key();
        let below = 30 + chart.height(width) as usize;
        let height = below + 20 * key.len().div_ceil(3) + 8;
        let file = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) font-family="sans-serif" font-size="12" {
                rect width="100%" height="100%" fill="white" {}
                text x="16" y="22" font-size="15" font-weight="bold" { (printable(&self.title)) }
                g transform="translate(0 30)" { (PreEscaped(chart.svg(width)?)) }
                @for (index, name) in key.iter().enumerate() {
                    g transform=(format!("translate({} {})", 22 + index % 3 * 245, below + 14 + index / 3 * 20)) {
                        circle cy="-4" r="5" fill=(css_colour(index)) {}
                        text x="10" { (printable(name)) }
                    }
                }
            }
        };
        Ok(Some(file.into_string()))
    }

    fn markup(&self) -> Result<Markup> {
        let cannot_draw = |error: Error| error.within(format!("cannot draw the chart {:?}", self.title));
        let rows = html! {
            div.scroll tabindex="0" { table {
                @for (index, row) in self.table.iter().enumerate() {
                    tr { @for (place, cell) in row.iter().enumerate() { @if index == 0 { th { (printable(cell)) } } @else { (table_cell(cell, place == 0)) } } }
                }
            } }
        };
        Ok(html! {
            section {
                h2 { (printable(&self.title)) }
                @if let Some(chart) = &self.chart {
                    figure {
                        @for (class, width) in ["wide", "narrow"].into_iter().zip(WIDTHS) {
                            div class=(class) role="img" aria-label=(printable(&self.title)) { (PreEscaped(chart.svg(width).map_err(cannot_draw)?)) }
                        }
                        p.key { @for (index, name) in chart.key().iter().enumerate() {
                            span { i style=(format!("background:{}", css_colour(index))) {} (printable(name)) } " "
                        } }
                        figcaption { (printable(&self.sentence)) }
                    }
                    details { summary { "The numbers" } (rows) }
                } @else {
                    (rows)
                    p { (printable(&self.sentence)) }
                }
            }
        })
    }
}

/// Words wrap anywhere, but a figure only before its interval, so that a table fits where it can.
fn table_cell(cell: &str, is_first: bool) -> Markup {
    let text = printable(cell);
    let (figure, interval) = text.split_at(text.find(" [").unwrap_or(text.len()));
    html! {
        @if is_first || text.len() > 40 {
            td.long[text.len() > 40] { (text) }
        } @else {
            td { span { (figure) } @if !interval.is_empty() { " " span { (interval.trim_start()) } } }
        }
    }
}

fn css_colour(series: usize) -> String {
    let colour = colour(series);
    format!("rgb({},{},{})", colour.0, colour.1, colour.2)
}

impl Page {
    /// Those that have anything to show.
    pub(super) fn shown_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.table.len() > 1)
    }

    pub(super) fn html(&self) -> Result<String> {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (printable(&self.title)) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { main {
                    h1 { (printable(&self.title)) }
                    @for note in &self.notes { p.note { (printable(note)) } }
                    p.setting { (printable(&self.setting)) }
                    @for notice in &self.notices { p.notice { strong { "Notice: " } (printable(notice)) } }
                    ul.findings { @for finding in &self.findings { li { (printable(finding)) } } }
                    p.about { (printable(&self.about)) }
                    @for section in self.shown_sections() { (section.markup()?) }
                    @if !self.rules.is_empty() { section { h2 { "The rules in force" } (rules_markup(&self.rules)) } }
                } }
            }
        };
        Ok(page.into_string())
    }
}

/// How to play, as paragraphs and lists. A line that starts with a space is part of a list.
pub(crate) fn rules_markup(lines: &[String]) -> Markup {
    let same_kind = |a: &String, b: &String| a.starts_with(' ') == b.starts_with(' ');
    html! {
        @for lines in lines.split(String::is_empty).flat_map(|lines| lines.chunk_by(same_kind)) {
            @if lines[0].starts_with(' ') {
                ul { @for line in lines { li { (printable(&line.split("  ").map(str::trim).filter(|part| !part.is_empty()).join(": "))) } } }
            } @else {
                p { (printable(&lines.join(" "))) }
            }
        }
    }
}
