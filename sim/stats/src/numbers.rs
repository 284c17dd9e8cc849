//! Formats numbers for people. A value and its interval come as two texts, such as `97.1%` and `[95.6, 98.2]`.

use salad_base::text::plain;

use crate::summary::Interval;

/// A value with this many decimals, or `-` if there is none.
pub fn number(value: Option<f64>, digits: usize) -> String {
    let Some(value) = value else { return "-".to_owned() };
    let text = format!("{value:.digits$}");
    // A value that rounds to zero is shown without a minus sign.
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}

/// The decimals, from `fewest` up, that an interval needs for its ends to look different from each other and from zero.
fn digits_for(interval: Option<Interval>, fewest: usize) -> usize {
    let Some([low, high]) = interval.filter(|[low, high]| low != high) else { return fewest };
    let clear = |digits: &usize| {
        let shown = |end: f64| end == 0.0 || end.abs() * 10_f64.powi(*digits as i32) >= 0.5;
        number(Some(low), *digits) != number(Some(high), *digits)
            && (low < 0.0 && high > 0.0 || shown(low) && shown(high))
    };
    (fewest..fewest + 6).find(clear).unwrap_or(fewest + 6)
}

fn with_digits(value: Option<f64>, interval: Option<Interval>, digits: usize) -> [String; 2] {
    let ends = interval.map(|[low, high]| format!("[{}, {}]", number(Some(low), digits), number(Some(high), digits)));
    [number(value, digits), ends.unwrap_or_default()]
}

/// A figure and its interval, with more digits where the ends would otherwise look the same.
pub fn estimate(value: Option<f64>, interval: Option<Interval>, digits: usize) -> [String; 2] {
    with_digits(value, interval, digits_for(interval, digits))
}

fn in_percent(interval: Option<Interval>) -> Option<Interval> {
    // After a few deals, an interval may run from 0.00001% to 99%. So low an end is shown as 0, to spare the digits.
    interval.map(|[low, high]| [if (0.0..high / 1000.0).contains(&low) { 0.0 } else { 100.0 * low }, 100.0 * high])
}

/// A share from 0 to 1 and its interval, as percentages.
pub fn rate(value: Option<f64>, interval: Option<Interval>) -> [String; 2] {
    let [percent, interval] = estimate(value.map(|rate| 100.0 * rate), in_percent(interval), 1);
    [if value.is_some() { percent + "%" } else { percent }, interval]
}

/// Figures that stand one above another, all with the digits that the most precise of them needs.
pub fn column(share: bool, rows: impl Iterator<Item = (f64, Option<Interval>)>) -> Vec<[String; 2]> {
    let rows: Vec<_> =
        rows.map(|(value, ci)| if share { (100.0 * value, in_percent(ci)) } else { (value, ci) }).collect();
    let digits = rows.iter().map(|&(_, ci)| digits_for(ci, 1)).max().unwrap_or(1);
    let cells = rows.into_iter().map(|(value, ci)| with_digits(Some(value), ci, digits));
    cells.map(|[value, ci]| [value + if share { "%" } else { "" }, ci]).collect()
}

/// A share as a percentage, and anything else to about three digits.
pub fn shown(share: bool, value: f64, interval: Option<Interval>) -> [String; 2] {
    let size = interval.into_iter().flatten().fold(value.abs(), |size, end| size.max(end.abs()));
    if share { rate(Some(value), interval) } else { estimate(Some(value), interval, if size < 10.0 { 2 } else { 1 }) }
}

/// Names one setting of a sweep by its varied values, as in `players=5, slough=0`.
pub fn setting(set: &serde_json::Map<String, serde_json::Value>) -> String {
    // A variant is a named set of values, so its name alone is enough.
    let entry =
        |(key, value): (&String, _)| if key == "variant" { plain(value) } else { format!("{key}={}", plain(value)) };
    set.iter().map(entry).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn zero_has_no_sign() {
        assert_eq!(super::estimate(Some(-0.001), Some([-0.002, 0.5]), 2), ["0.00", "[0.00, 0.50]"]);
        assert_eq!(super::number(Some(-0.01), 2), "-0.01");
    }

    #[test]
    fn a_column_has_the_same_digits_in_every_row() {
        let rows = [(0.0, Some([0.0, 0.0])), (0.02, Some([0.01, 0.04])), (11.6, None)];
        let expected = [["0.00", "[0.00, 0.00]"], ["0.02", "[0.01, 0.04]"], ["11.60", ""]];
        assert_eq!(super::column(false, rows.into_iter()), expected);
    }

    #[test]
    fn a_wide_interval_needs_no_more_digits() {
        assert_eq!(super::rate(Some(0.25), Some([5e-8, 0.9963])), ["25.0%", "[0.0, 99.6]"]);
        assert_eq!(super::rate(Some(1e-4), Some([1e-5, 3e-4])), ["0.010%", "[0.001, 0.030]"]);
    }
}
