//! Numbers and stock phrases for the sentences of a document.

use salad_play::games::Facts;
use salad_stats::numbers::shown;

pub(super) const HOW_TO_READ: &str = "Brackets hold 95% intervals over deals. \"Clearly\" means that luck is ruled out, \
    even allowing for all the tests made here.";

/// A number and its interval as one text, such as `97.1% [95.6, 98.2]`.
pub(super) fn with_interval([number, interval]: [String; 2]) -> String {
    if interval.is_empty() { number } else { format!("{number} {interval}") }
}

/// A value with no interval, as a percentage if it `is_share`.
pub(super) fn brief(is_share: bool, value: f64) -> String {
    let [number, _] = shown(is_share, value, None);
    number
}

/// The name of a chart's axis, with a warning where the lowest value is the best.
pub(super) fn axis_name(name: &str, lowest_is_best: bool) -> String {
    if lowest_is_best { format!("{name} (fewer is better)") } else { name.to_owned() }
}

/// The name of an axis that shows the game's score, such as "objectives".
pub(super) fn score_axis(facts: &Facts) -> String {
    axis_name(facts.score.name, facts.lowest_wins())
}
