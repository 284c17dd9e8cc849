//! Draws a chart as SVG, with plotters.

use std::ops::Range;

use maud::{PreEscaped, html};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use salad_base::text::printable;
use salad_base::{Error, Result};
use salad_stats::summary::Interval;

use super::{Chart, Mark, Plot, Series};

/// The width of a chart on a desktop and on a phone. All lengths in this file are in pixels.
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

/// About the width of one letter of a label.
const LETTER_WIDTH: u32 = 7;

/// The height of one line of a label.
const LINE_HEIGHT: u32 = 14;

/// The height of a row's bar, with the space around it.
const BAR_HEIGHT: u32 = 22;

type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Axes<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

impl Mark {
    /// The ends of the mark's interval. Without an interval, both are its value.
    fn ends(&self) -> Interval {
        self.ci.unwrap_or([self.value; 2])
    }
}

fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

pub(super) fn css_colour(series: usize) -> String {
    let RGBColor(red, green, blue) = colour(series);
    format!("rgb({red},{green},{blue})")
}

impl Chart {
    /// The chart as an SVG file that stands alone, with a title above it and its key below.
    pub(crate) fn svg_file(&self, title: &str) -> Result<String> {
        let width = WIDTHS[0];
        let key = self.key();
        let below = 30 + self.height(width) as usize;
        let height = below + 20 * key.len().div_ceil(3) + 8;
        let file = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) font-family="sans-serif" font-size="12" {
                rect width="100%" height="100%" fill="white" {}
                text x="16" y="22" font-size="15" font-weight="bold" { (printable(title)) }
                g transform="translate(0 30)" { (PreEscaped(self.svg(width)?)) }
                @for (index, name) in key.iter().enumerate() {
                    g transform=(format!("translate({} {})", 22 + index % 3 * 245, below + 14 + index / 3 * 20)) {
                        circle cy="-4" r="5" fill=(css_colour(index)) {}
                        text x="10" { (printable(name)) }
                    }
                }
            }
        };
        Ok(file.into_string())
    }

    /// Empty for a histogram or a line chart, which has no rows.
    fn row_names(&self) -> Vec<&str> {
        match &self.plot {
            Plot::Dots(marks) | Plot::Bars { marks, .. } => marks.iter().map(|mark| mark.name.as_str()).collect(),
            Plot::Stacks { rows, .. } => rows.iter().map(|(name, _)| name.as_str()).collect(),
            Plot::Columns { .. } | Plot::Lines { .. } => Vec::new(),
        }
    }

    /// The room for the rows' names on the left. It is 0 if a name is long, and each name then goes above its row.
    fn left_margin(&self, width: u32) -> u32 {
        let longest =
            self.row_names().iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32 * LETTER_WIDTH + 8;
        if longest <= width * 2 / 5 { longest } else { 0 }
    }

    /// The height of each row, with room for the longest name when names go above their rows.
    fn row_height(&self, width: u32) -> u32 {
        let lines = self.row_names().iter().map(|name| wrapped(name, width).len() as u32).max();
        BAR_HEIGHT + LINE_HEIGHT * lines.filter(|_| self.left_margin(width) == 0).unwrap_or(0)
    }

    /// The height of the axis's name below the rows.
    fn axis_height(&self, width: u32) -> u32 {
        LINE_HEIGHT * wrapped(&self.axis, width).len() as u32 + 4
    }

    fn height(&self, width: u32) -> u32 {
        match self.row_names().len() as u32 {
            0 => 270,
            rows => 34 + rows * self.row_height(width) + self.axis_height(width),
        }
    }

    pub(super) fn svg(&self, width: u32) -> Result<String> {
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, (width, self.height(width))).into_drawing_area();
        let drawn = match &self.plot {
            Plot::Lines { series, along, ticks } => self.lines(&canvas, series, along, ticks),
            Plot::Columns { marks, along, .. } => self.columns(&canvas, marks, along),
            _ => self.in_rows(&canvas),
        };
        drop(canvas);
        drawn.map(|()| svg).map_err(Error::failed)
    }

    /// The range of the value axis, which takes in every mark, its interval and the baseline.
    fn range<'a>(&self, marks: impl Iterator<Item = &'a Mark>) -> Range<f64> {
        padded(marks.flat_map(|mark| mark.ends().into_iter().chain(mark.beside)).chain(self.baseline))
    }

    fn tick(&self, value: f64) -> String {
        if self.is_share { short(100.0 * value) + "%" } else { short(value) }
    }

    /// The range of the value axis for bars, which start at 0.
    fn range_from_zero<'a>(&self, marks: impl Iterator<Item = &'a Mark> + Clone) -> Range<f64> {
        let range = self.range(marks.clone());
        let has_negative = marks.flat_map(Mark::ends).any(|end| end < 0.0);
        if has_negative { range.start..range.end.max(0.0) } else { 0.0..range.end }
    }

    fn in_rows(&self, canvas: &Canvas<'_>) -> Drawn {
        let names = self.row_names();
        let rows = names.len() as f64;
        let width = canvas.dim_in_pixel().0;
        let left = self.left_margin(width);
        let across = match &self.plot {
            Plot::Dots(marks) => self.range(marks.iter()),
            Plot::Bars { marks, .. } => self.range_from_zero(marks.iter()),
            _ => 0.0..1.0,
        };
        let mut chart = ChartBuilder::on(canvas)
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
            let style = font().pos(Pos::new(side, VPos::Center));
            let mut lines = wrapped(text, width).into_iter().rev().zip(0..);
            lines.try_for_each(|(line, above)| {
                canvas.draw_text(&line, &style, (x as i32, y - above * LINE_HEIGHT as i32))
            })
        };
        write(&self.axis, HPos::Center, width / 2, canvas.dim_in_pixel().1 as i32 - 10)?;
        chart.draw_series(self.baseline.map(|value| PathElement::new([(value, 0.0), (value, rows)], INK)))?;
        let bar_share = f64::from(BAR_HEIGHT) / f64::from(self.row_height(width));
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
                    let line = |from, to| PathElement::new([from, to], INK.stroke_width(2));
                    chart.draw_series(mark.ci.map(|[low, high]| line((low, y), (high, y))))?;
                    chart.draw_series(mark.beside.map(|x| line((x, y - 1.2 * half), (x, y + 1.2 * half))))?;
                }
                Plot::Stacks { rows, .. } => {
                    let mut from = 0.0;
                    for mark in &rows[row].1 {
                        chart.draw_series([bar(from, mark)])?;
                        from += mark.value;
                    }
                }
                _ => {}
            }
            let (_, row_middle) = chart.backend_coord(&(across.start, y));
            match left {
                0 => write(name, HPos::Left, 16, row_middle - 16)?,
                _ => write(name, HPos::Right, left - 8, row_middle)?,
            }
        }
        Ok(())
    }

    /// Draws the axes of a histogram or a line chart. The horizontal axis is named `along`, and has up to `ticks` ticks,
    /// which `tick_name` labels.
    fn axes<'a, 'b>(
        &self,
        canvas: &'a Canvas<'b>,
        [across, up]: [Range<f64>; 2],
        along: &str,
        ticks: usize,
        tick_name: &dyn Fn(&f64) -> String,
    ) -> Drawn<Axes<'a, 'b>> {
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(10)
            .margin_left(6)
            .margin_right(10)
            .x_label_area_size(44)
            .y_label_area_size(62)
            .build_cartesian_2d(across, up)?;
        let tick = |value: &f64| self.tick(*value);
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().max_light_lines(0).bold_line_style(GRID).axis_style(GRID).label_style(font());
        mesh.x_labels(ticks).x_label_formatter(tick_name).x_desc(along);
        mesh.y_labels(7).y_label_formatter(&tick).y_desc(printable(&self.axis)).draw()?;
        Ok(chart)
    }

    fn columns(&self, canvas: &Canvas<'_>, marks: &[(f64, Mark)], along: &str) -> Drawn {
        let [first, last] = [marks.first(), marks.last()].map(|mark| mark.map_or(0.0, |(place, _)| *place));
        let ranges = [first - 0.6..last + 0.6, self.range_from_zero(marks.iter().map(|(_, mark)| mark))];
        let tick_name = |x: &f64| if x.fract() == 0.0 { short(*x) } else { String::new() };
        let mut chart = self.axes(canvas, ranges, along, canvas.dim_in_pixel().0 as usize / 32, &tick_name)?;
        let column = |(x, mark): &(f64, Mark)| {
            Rectangle::new([(x - 0.42, 0.0), (x + 0.42, mark.value)], colour(mark.series).filled())
        };
        chart.draw_series(marks.iter().map(column))?;
        let whisker = |(x, mark): &(f64, Mark)| PathElement::new(mark.ends().map(|end| (*x, end)), INK);
        chart.draw_series(marks.iter().map(whisker)).map(drop)
    }

    fn lines(&self, canvas: &Canvas<'_>, series: &[Series], along: &str, ticks: &[String]) -> Drawn {
        let points = series.iter().flat_map(|(_, points)| points);
        let across =
            if ticks.is_empty() { padded(points.clone().map(|(x, _)| *x)) } else { -0.5..ticks.len() as f64 - 0.5 };
        let tick_name = |x: &f64| match ticks.get(x.round() as usize) {
            Some(tick) if (x - x.round()).abs() < 1e-6 => tick.clone(),
            _ if ticks.is_empty() => short(*x),
            _ => String::new(),
        };
        let ranges = [across.clone(), self.range(points.map(|(_, mark)| mark))];
        let most_ticks = if ticks.is_empty() { 7 } else { ticks.len().min(13) + 1 };
        let mut chart = self.axes(canvas, ranges, along, most_ticks, &tick_name)?;
        chart.draw_series(
            self.baseline.map(|value| PathElement::new([(across.start, value), (across.end, value)], INK)),
        )?;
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

/// A range a little wider than the values, which is never empty or too narrow to put ticks on.
fn padded(values: impl Iterator<Item = f64>) -> Range<f64> {
    let values = values.filter(|value| value.is_finite()).map(|value| value.clamp(-1e18, 1e18));
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
    let pad = if high - low > 1e-9 * (1.0 + high.abs()) { 0.06 * (high - low) } else { 0.05 * (1.0 + high.abs()) };
    low - pad..high + pad
}

/// A number for a tick, such as `20k` for 20,000.
fn short(value: f64) -> String {
    let (value, suffix) = match value.abs() {
        1e6.. => (value / 1e6, "M"),
        1e4.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    format!("{}{suffix}", (value * 1e8).round() / 1e8 + 0.0)
}

/// Breaks a label into lines that fit a chart of this width.
fn wrapped(text: &str, width: u32) -> Vec<String> {
    textwrap::wrap(&printable(text), ((width - 24) / LETTER_WIDTH) as usize).into_iter().map(Into::into).collect()
}
