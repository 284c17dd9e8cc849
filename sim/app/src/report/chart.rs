//! The kinds of chart, as SVG from plotters. Each is drawn at a desktop's width and at a phone's.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use salad_base::text::printable;
use salad_base::{Error, Result};
use salad_play::games::Facts;
use salad_play::games::figures::catalogue::Described;
use salad_stats::summary::{Figure, Interval};

pub(super) const WIDTHS: [u32; 2] = [760, 350];

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
const INK: RGBColor = RGBColor(40, 40, 40);
const GRID: RGBColor = RGBColor(228, 228, 228);

/// About the width of a letter of a label, in pixels.
const LETTER: u32 = 7;

/// The height of a line of a label, and the height of a row's bar with the space around it, in pixels.
const LINE: u32 = 14;
const BAR: u32 = 22;

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// An estimate, named for the row or the place that it has in a chart.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub(super) name: String,
    pub(super) value: f64,
    pub(super) ci: Option<Interval>,
    /// A value to compare it with, which is drawn as a stroke.
    pub(super) beside: Option<f64>,
    /// Its place in the chart's key.
    pub(super) series: usize,
}

impl Mark {
    pub(super) fn new(name: impl ToString, value: f64, ci: Option<Interval>) -> Self {
        Self { name: name.to_string(), value, ci, beside: None, series: 0 }
    }

    /// The mark of a figure's item, such as a seat.
    pub(super) fn of(figure: &Figure) -> Self {
        Self::new(figure.item_name(), figure.value, figure.ci)
    }

    fn ends(&self) -> Interval {
        self.ci.unwrap_or([self.value; 2])
    }
}

/// A value and its interval, where there is a value.
pub(super) type Estimate = Option<(f64, Option<Interval>)>;

/// A named line: each mark with its place along the bottom.
pub(super) type Series = (String, Vec<(f64, Mark)>);

pub(super) enum Plot {
    /// A row for each mark.
    Dots(Vec<Mark>),
    /// The same, as bars from 0. The `key` names their colours.
    Bars { marks: Vec<Mark>, key: Vec<String> },
    /// A row for each list of shares, which the `key` names.
    Stacks { rows: Vec<(String, Vec<Mark>)>, key: Vec<String> },
    /// A histogram: a column for each mark, at its place along the bottom.
    Columns { marks: Vec<(f64, Mark)>, along: &'static str, key: Vec<String> },
    /// `ticks` name the places 0, 1 and so on. Without them, places are numbers.
    Lines { series: Vec<Series>, along: &'static str, ticks: Vec<String> },
}

pub(super) struct Chart {
    pub(super) plot: Plot,
    /// What the values measure.
    pub(super) axis: String,
    pub(super) share: bool,
    /// The value that would mean no effect.
    pub(super) par: Option<f64>,
}

/// What a game's score counts, as the name of an axis.
pub(super) fn score_axis(facts: &Facts) -> String {
    facts.score.name.to_owned() + if facts.lowest_wins() { " (fewer is better)" } else { "" }
}

pub(super) fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

impl Chart {
    /// The name of each colour.
    pub(super) fn key(&self) -> Vec<&String> {
        match &self.plot {
            Plot::Dots(_) => Vec::new(),
            Plot::Bars { key, .. } | Plot::Stacks { key, .. } | Plot::Columns { key, .. } => key.iter().collect(),
            Plot::Lines { series, .. } => series.iter().map(|(name, _)| name).collect(),
        }
    }

    /// The names of its rows, if it has rows.
    fn rows(&self) -> Vec<&str> {
        match &self.plot {
            Plot::Dots(marks) | Plot::Bars { marks, .. } => marks.iter().map(|mark| mark.name.as_str()).collect(),
            Plot::Stacks { rows, .. } => rows.iter().map(|(name, _)| name.as_str()).collect(),
            Plot::Columns { .. } | Plot::Lines { .. } => Vec::new(),
        }
    }

    /// The room for names on the left. Long ones get none, and go above their rows, where they have the whole width.
    fn left(&self, width: u32) -> u32 {
        let longest = self.rows().iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32 * LETTER + 8;
        if longest <= width * 2 / 5 { longest } else { 0 }
    }

    /// The height of each row, with room for the longest name when names go above their rows.
    fn row_height(&self, width: u32) -> u32 {
        let lines = self.rows().iter().map(|name| wrapped(name, width).len() as u32).max();
        BAR + LINE * lines.filter(|_| self.left(width) == 0).unwrap_or(0)
    }

    /// The height of the axis's name below the rows.
    fn axis_height(&self, width: u32) -> u32 {
        LINE * wrapped(&self.axis, width).len() as u32 + 4
    }

    pub(super) fn height(&self, width: u32) -> u32 {
        match self.rows().len() as u32 {
            0 => 270,
            rows => 34 + rows * self.row_height(width) + self.axis_height(width),
        }
    }

    pub(super) fn svg(&self, width: u32) -> Result<String> {
        let mut svg = String::new();
        let page = SVGBackend::with_string(&mut svg, (width, self.height(width))).into_drawing_area();
        let drawn = match &self.plot {
            Plot::Lines { series, along, ticks } => self.lines(&page, series, along, ticks),
            Plot::Columns { marks, along, .. } => self.columns(&page, marks, along),
            _ => self.in_rows(&page),
        };
        drop(page);
        drawn.map(|()| svg).map_err(Error::failed)
    }

    fn range<'a>(&self, marks: impl Iterator<Item = &'a Mark>) -> Range<f64> {
        padded(marks.flat_map(|mark| mark.ends().into_iter().chain(mark.beside)).chain(self.par))
    }

    fn tick(&self, value: f64) -> String {
        if self.share { short(100.0 * value) + "%" } else { short(value) }
    }

    /// The same for bars, which start at 0.
    fn range_from_zero<'a>(&self, marks: impl Iterator<Item = &'a Mark> + Clone) -> Range<f64> {
        let range = self.range(marks.clone());
        let has_negative = marks.flat_map(Mark::ends).any(|end| end < 0.0);
        if has_negative { range.start..range.end.max(0.0) } else { 0.0..range.end }
    }

    fn in_rows(&self, page: &DrawingArea<SVGBackend<'_>, Shift>) -> Drawn {
        let names = self.rows();
        let rows = names.len() as f64;
        let width = page.dim_in_pixel().0;
        let left = self.left(width);
        let across = match &self.plot {
            Plot::Dots(marks) => self.range(marks.iter()),
            Plot::Bars { marks, .. } => self.range_from_zero(marks.iter()),
            _ => 0.0..1.0,
        };
        let mut chart = ChartBuilder::on(page)
            .margin_top(6)
            .margin_left(left.max(16))
            .margin_right(20)
            .margin_bottom(self.axis_height(width))
            .x_label_area_size(28)
            .build_cartesian_2d(across.clone(), 0.0..rows)?;
        let tick = |value: &f64| self.tick(*value);
        let labels = (width - left) as usize / 60 + 1;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().max_light_lines(0).bold_line_style(GRID).axis_style(GRID).label_style(font());
        mesh.x_labels(labels).x_label_formatter(&tick).draw()?;
        // Writes a label whose last line is at the given height.
        let write = |text: &str, side: HPos, x: u32, y: i32| {
            wrapped(text, width).iter().rev().zip(0..).try_for_each(|(line, above)| {
                page.draw_text(line, &font().pos(Pos::new(side, VPos::Center)), (x as i32, y - above * LINE as i32))
            })
        };
        write(&self.axis, HPos::Center, width / 2, page.dim_in_pixel().1 as i32 - 10)?;
        chart.draw_series(self.par.map(|par| PathElement::new([(par, 0.0), (par, rows)], INK)))?;
        let bar_share = f64::from(BAR) / f64::from(self.row_height(width));
        let (middle, half) = (1.0 - bar_share / 2.0, 0.33 * bar_share);
        for (row, name) in names.iter().enumerate() {
            let y = rows - row as f64 - middle;
            let bar = |from: f64, mark: &Mark| {
                Rectangle::new([(from, y - half), (from + mark.value, y + half)], colour(mark.series).filled())
            };
            match &self.plot {
                Plot::Dots(marks) => {
                    let Mark { value, series, .. } = marks[row];
                    let [low, high] = marks[row].ends();
                    let style = colour(series).filled().stroke_width(2);
                    chart.draw_series([ErrorBar::new_horizontal(y, low, value, high, style, 7)])?;
                }
                Plot::Bars { marks, .. } => {
                    let mark = &marks[row];
                    chart.draw_series([bar(0.0, mark)])?;
                    chart.draw_series(
                        mark.ci.map(|[low, high]| PathElement::new([(low, y), (high, y)], INK.stroke_width(2))),
                    )?;
                    let stroke =
                        |x: f64| PathElement::new([(x, y - 1.2 * half), (x, y + 1.2 * half)], INK.stroke_width(2));
                    chart.draw_series(mark.beside.map(stroke))?;
                }
                Plot::Stacks { rows, .. } => {
                    let parts = rows[row]
                        .1
                        .iter()
                        .scan(0.0, |from, mark| Some(bar(std::mem::replace(from, *from + mark.value), mark)));
                    chart.draw_series(parts)?;
                }
                _ => {}
            }
            let (_, level) = chart.backend_coord(&(across.start, y));
            if left > 0 { write(name, HPos::Right, left - 8, level) } else { write(name, HPos::Left, 16, level - 16) }?;
        }
        Ok(())
    }

    fn columns(&self, page: &DrawingArea<SVGBackend<'_>, Shift>, marks: &[(f64, Mark)], along: &str) -> Drawn {
        let [first, last] = [marks.first(), marks.last()].map(|mark| mark.map_or(0.0, |(place, _)| *place));
        let mut chart = ChartBuilder::on(page)
            .margin_top(10)
            .margin_left(6)
            .margin_right(10)
            .x_label_area_size(44)
            .y_label_area_size(62)
            .build_cartesian_2d(first - 0.6..last + 0.6, self.range_from_zero(marks.iter().map(|(_, mark)| mark)))?;
        let place = |x: &f64| if x.fract() == 0.0 { short(*x) } else { String::new() };
        let tick = |value: &f64| self.tick(*value);
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRID).axis_style(GRID).label_style(font());
        mesh.x_labels(page.dim_in_pixel().0 as usize / 32).x_label_formatter(&place).x_desc(along);
        mesh.y_labels(7).y_label_formatter(&tick).y_desc(printable(&self.axis)).draw()?;
        let column = |(x, mark): &(f64, Mark)| {
            Rectangle::new([(x - 0.42, 0.0), (x + 0.42, mark.value)], colour(mark.series).filled())
        };
        chart.draw_series(marks.iter().map(column))?;
        let whisker = |(x, mark): &(f64, Mark)| PathElement::new(mark.ends().map(|end| (*x, end)), INK);
        chart.draw_series(marks.iter().map(whisker)).map(drop)
    }

    fn lines(
        &self,
        page: &DrawingArea<SVGBackend<'_>, Shift>,
        series: &[Series],
        along: &str,
        ticks: &[String],
    ) -> Drawn {
        let points = series.iter().flat_map(|(_, points)| points);
        let across =
            if ticks.is_empty() { padded(points.clone().map(|(x, _)| *x)) } else { -0.5..ticks.len() as f64 - 0.5 };
        let mut chart = ChartBuilder::on(page)
            .margin_top(10)
            .margin_left(6)
            .margin_right(10)
            .x_label_area_size(44)
            .y_label_area_size(62)
            .build_cartesian_2d(across.clone(), self.range(points.map(|(_, mark)| mark)))?;
        let place = |x: &f64| match ticks.get(x.round() as usize) {
            Some(tick) if (x - x.round()).abs() < 1e-6 => tick.clone(),
            _ if ticks.is_empty() => short(*x),
            _ => String::new(),
        };
        let tick = |value: &f64| self.tick(*value);
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRID).axis_style(GRID).label_style(font());
        mesh.x_labels(if ticks.is_empty() { 7 } else { ticks.len().min(13) + 1 })
            .x_label_formatter(&place)
            .x_desc(along);
        mesh.y_labels(7).y_label_formatter(&tick).y_desc(printable(&self.axis)).draw()?;
        chart.draw_series(self.par.map(|par| PathElement::new([(across.start, par), (across.end, par)], INK)))?;
        for (index, (_, points)) in series.iter().enumerate() {
            let style = colour(index).filled().stroke_width(1);
            chart
                .draw_series(LineSeries::new(points.iter().map(|(x, mark)| (*x, mark.value)), style.stroke_width(2)))?;
            let bar = |(x, mark): &(f64, Mark)| {
                ErrorBar::new_vertical(*x, mark.ends()[0], mark.value, mark.ends()[1], style, 5)
            };
            chart.draw_series(points.iter().map(bar))?;
        }
        Ok(())
    }
}

fn font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK)
}

/// A range round the values, which is never empty or too narrow to put ticks on.
fn padded(values: impl Iterator<Item = f64>) -> Range<f64> {
    let values = values.filter(|value| value.is_finite()).map(|value| value.clamp(-1e18, 1e18));
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
    let pad = if high - low > 1e-9 * (1.0 + high.abs()) { 0.06 * (high - low) } else { 0.05 * (1.0 + high.abs()) };
    low - pad..high + pad
}

fn short(value: f64) -> String {
    let (value, suffix) = match value.abs() {
        1e6.. => (value / 1e6, "M"),
        1e4.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    format!("{}{suffix}", (value * 1e8).round() / 1e8 + 0.0)
}

/// A label as the lines that it takes in a chart of this width.
fn wrapped(text: &str, width: u32) -> Vec<String> {
    textwrap::wrap(&printable(text), ((width - 24) / LETTER) as usize).into_iter().map(Into::into).collect()
}
