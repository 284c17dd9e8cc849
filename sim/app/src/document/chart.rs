//! What a chart shows. `svg.rs` draws it.

use salad_stats::summary::Interval;

use super::{DataTable, Entry, row};

/// A chart with more rows than this draws only the highest and the lowest values.
const MOST_ROWS: usize = 32;

/// One value in a chart, with its 95% interval.
#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub(crate) name: String,
    pub(crate) value: f64,
    pub(crate) ci: Option<Interval>,
    /// A second value to compare this one with, such as a target. It is drawn as an upright stroke.
    pub(crate) beside: Option<f64>,
    /// The index of the mark's colour in the chart's key.
    pub(crate) series: usize,
}

impl Mark {
    pub(crate) fn new(name: impl ToString, value: f64, ci: Option<Interval>) -> Self {
        Self { name: name.to_string(), value, ci, beside: None, series: 0 }
    }
}

/// One line of a line chart: its name, and each mark with its position on the horizontal axis.
pub(crate) type Series = (String, Vec<(f64, Mark)>);

/// The kinds of chart. A `key` names the colours, and `along` names the horizontal axis.
pub(crate) enum Plot {
    /// A row for each mark, with a dot at its value.
    Dots(Vec<Mark>),
    /// A row for each mark, with a bar from 0 to its value.
    Bars { marks: Vec<Mark>, key: Vec<String> },
    /// A row for each named list of shares, with the shares laid end to end.
    Stacks { rows: Vec<(String, Vec<Mark>)>, key: Vec<String> },
    /// A histogram: a column for each mark, at its position on the horizontal axis.
    Columns { marks: Vec<(f64, Mark)>, along: &'static str, key: Vec<String> },
    /// `ticks` name the positions 0, 1 and so on. Without ticks, positions are shown as numbers.
    Lines { series: Vec<Series>, along: &'static str, ticks: Vec<String> },
}

pub(crate) struct Chart {
    pub(super) plot: Plot,
    /// What the values measure, such as "share of games".
    pub(super) axis: String,
    /// Whether the values are shown as percentages.
    pub(super) is_share: bool,
    /// The value that would mean no effect, such as an even share of the wins. It is drawn as a line.
    pub(super) baseline: Option<f64>,
    /// Sentences that make sense only under the drawing, such as "The upright strokes are the targets."
    pub(super) caption: Vec<String>,
}

impl Chart {
    pub(crate) fn new(plot: Plot, axis: impl ToString, is_share: bool) -> Self {
        Self { plot, axis: axis.to_string(), is_share, baseline: None, caption: Vec::new() }
    }

    pub(crate) fn baseline(self, baseline: impl Into<Option<f64>>) -> Self {
        Self { baseline: baseline.into(), ..self }
    }

    pub(crate) fn caption(mut self, sentence: impl ToString) -> Self {
        self.caption.push(sentence.to_string());
        self
    }

    /// The name of each colour.
    pub(super) fn key(&self) -> Vec<&String> {
        match &self.plot {
            Plot::Dots(_) => Vec::new(),
            Plot::Bars { key, .. } | Plot::Stacks { key, .. } | Plot::Columns { key, .. } => key.iter().collect(),
            Plot::Lines { series, .. } => series.iter().map(|(name, _)| name).collect(),
        }
    }

    /// A table with a row for each mark.
    pub(super) fn numbers(&self) -> DataTable {
        let entry = |mark: &Mark| [Entry::value(self.is_share, mark.value, mark.ci)];
        let alone = |mark: &Mark| row(&mark.name, entry(mark));
        let within = |group: &str, mark: &Mark| row(format!("{group}, {}", mark.name), entry(mark));
        let rows: Vec<_> = match &self.plot {
            Plot::Dots(marks) | Plot::Bars { marks, .. } => marks.iter().map(alone).collect(),
            Plot::Columns { marks, .. } => marks.iter().map(|(_, mark)| alone(mark)).collect(),
            Plot::Stacks { rows, .. } => {
                rows.iter().flat_map(|(name, marks)| marks.iter().map(|mark| within(name, mark))).collect()
            }
            Plot::Lines { series, .. } => {
                series.iter().flat_map(|(name, points)| points.iter().map(|(_, mark)| within(name, mark))).collect()
            }
        };
        DataTable::new(["", &self.axis], rows)
    }

    /// The chart cut down to [`MOST_ROWS`], or `None` for a single dot that has no baseline to be compared with.
    pub(super) fn for_drawing(mut self) -> Option<Self> {
        match &mut self.plot {
            Plot::Dots(marks) if marks.len() <= 1 && self.baseline.is_none() => None,
            Plot::Dots(marks) | Plot::Bars { marks, .. } if marks.len() > MOST_ROWS => {
                let kept = MOST_ROWS / 2;
                marks.sort_by(|a, b| b.value.total_cmp(&a.value));
                marks.drain(kept..marks.len() - kept);
                Some(self.caption(format!("The chart shows the {kept} highest and the {kept} lowest.")))
            }
            _ => Some(self),
        }
    }
}
