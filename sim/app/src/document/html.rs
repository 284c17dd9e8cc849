//! Renders a document as one HTML file, with no script and nothing to fetch.
//!
//! maud and plotters escape all text for HTML. `printable` escapes the control characters, which they leave alone.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use salad_base::text::printable;
use salad_base::{Error, Result};

use super::svg::{WIDTHS, css_colour};
use super::{DataTable, Document, Entry, Section};

/// An entry with more bytes than this gets a wide column.
const LONG_ENTRY: usize = 40;

impl Document {
    pub(crate) fn html(&self) -> Result<String> {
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
                    p.about { (printable(&self.method.join(" "))) " In a chart, the line through a value is its interval." }
                    @for footnote in &self.footnotes { p.about { (printable(footnote)) } }
                    @for section in self.shown_sections() { (section.markup()?) }
                    @if !self.rules.is_empty() { section { h2 { "The rules in force" } (rules_markup(&self.rules)) } }
                } }
            }
        };
        Ok(page.into_string())
    }
}

impl Section {
    /// A chart is drawn twice, for a desktop and for a phone, and the style sheet hides one of the two.
    fn markup(&self) -> Result<Markup> {
        let title = printable(&self.title);
        let cannot_draw = |error: Error| error.within(format!("cannot draw the chart {:?}", self.title));
        Ok(html! {
            section {
                h2 { (title) }
                @if let Some(chart) = &self.chart {
                    figure {
                        @for (class, width) in ["wide", "narrow"].into_iter().zip(WIDTHS) {
                            div class=(class) role="img" aria-label=(title) { (PreEscaped(chart.svg(width).map_err(cannot_draw)?)) }
                        }
                        p.key { @for (index, name) in chart.key().iter().enumerate() {
                            span { i style=(format!("background:{}", css_colour(index))) {} (printable(name)) } " "
                        } }
                        figcaption { (printable(&self.sentences.iter().chain(&chart.caption).join(" "))) }
                    }
                    details {
                        summary { "The numbers" }
                        @for table in self.table.iter().chain(&self.details) { (table.markup()) }
                    }
                } @else {
                    @for table in self.table.iter().chain(&self.details) { (table.markup()) }
                    p { (printable(&self.sentences.join(" "))) }
                }
            }
        })
    }
}

impl DataTable {
    fn markup(&self) -> Markup {
        html! {
            div.scroll tabindex="0" { table {
                tr { @for name in &self.header { th { (printable(name)) } } }
                @for row in &self.rows { tr { @for entry in row { (entry.markup()) } } }
            } }
        }
    }
}

impl Entry {
    /// Words may wrap anywhere, but a number only before its interval, so that a table fits a phone where it can.
    fn markup(&self) -> Markup {
        match self {
            Self::Words(words) => html! { td.long[words.len() > LONG_ENTRY] { (printable(words)) } },
            Self::Estimate([number, interval]) => html! {
                td { span { (printable(number)) } @if !interval.is_empty() { " " span { (interval) } } }
            },
            Self::Bar(_) => html! { td {} },
        }
    }
}

/// The rules of a game as paragraphs and lists. An empty line ends a paragraph, and an indented line is an item of a
/// list. Within an item, the last gap of two spaces or more separates a name from its meaning.
pub(crate) fn rules_markup(lines: &[String]) -> Markup {
    let same_kind = |a: &String, b: &String| a.starts_with(' ') == b.starts_with(' ');
    let item = |line: &str| match line.trim().rsplit_once("  ") {
        Some((name, meaning)) => format!("{}: {meaning}", name.split_whitespace().join(" ")),
        None => line.trim().to_owned(),
    };
    html! {
        @for lines in lines.split(String::is_empty).flat_map(|lines| lines.chunk_by(same_kind)) {
            @if lines[0].starts_with(' ') {
                ul { @for line in lines { li { (printable(&item(line))) } } }
            } @else {
                p { (printable(&lines.join(" "))) }
            }
        }
    }
}
