//! A report as one HTML file, with no script and nothing to fetch. maud and plotters escape every name.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{Chart, Mark, Plot, WIDTHS, colour};
use crate::base::text::printable;
use crate::base::{Error, Result};
use crate::stats::numbers::shown;

/// A chart of more rows than this keeps those at either extreme.
const MOST_ROWS: usize = 30;

pub(super) struct Page {
    pub(super) title: String,
    pub(super) about: String,
    pub(super) sections: Vec<Section>,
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
            Plot::Dots(marks) => {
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
        Self::new(title, Chart { plot: Plot::Dots(marks), axis: axis.to_owned(), share, par }, sentence)
    }

    fn markup(&self) -> Result<Markup> {
        let cannot_draw = |error: Error| error.within(format!("cannot draw the chart {:?}", self.title));
        let rows = html! {
            div.scroll { table {
                @for (index, row) in self.table.iter().enumerate() {
                    tr { @for cell in row { @if index == 0 { th { (printable(cell)) } } @else { td { (printable(cell)) } } } }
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
                        @if let Plot::Lines { series, .. } = &chart.plot {
                            p.key { @for (index, (name, _)) in series.iter().enumerate() {
                                @let colour = colour(index);
                                span { i style=(format!("background:rgb({},{},{})", colour.0, colour.1, colour.2)) {} (printable(name)) } " "
                            } }
                        }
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

impl Page {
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
                    p.about { (printable(&self.about)) }
                    @for section in self.sections.iter().filter(|section| section.table.len() > 1) { (section.markup()?) }
                } }
            }
        };
        Ok(page.into_string())
    }
}
