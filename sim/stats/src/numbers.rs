//! Figures as people read them.

use salad_base::text::{counted, plain};

use crate::summary::{AgentResult, Comparison, Interval, Metric, Pair, Share, Sweep, Tournament, Verdict, WrongPair};

pub fn number(value: Option<f64>, digits: usize) -> String {
    let Some(value) = value else { return "-".to_owned() };
    let text = format!("{value:.digits$}");
    // What rounds to nothing has no sign.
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
    // From a few deals, the low end can be too small beside the high one to be worth its digits.
    interval.map(|[low, high]| [if (0.0..high / 1000.0).contains(&low) { 0.0 } else { 100.0 * low }, 100.0 * high])
}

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

impl Pair {
    /// How often one of the two finished ahead of the other.
    pub fn ahead(&self, agent: &str) -> (f64, Option<Interval>) {
        if agent == self.agent {
            return (self.ahead_rate, self.ahead_rate_ci);
        }
        (1.0 - self.ahead_rate, self.ahead_rate_ci.map(|[low, high]| [1.0 - high, 1.0 - low]))
    }
}

impl WrongPair {
    /// Named for the mistake, as in "Kale below Pear".
    pub fn share(&self) -> Share {
        let name = format!("{} below {}", self.higher, self.lower);
        Share { name, games: self.games, rate: self.rate, rate_ci: self.rate_ci }
    }
}

impl Tournament {
    /// The same results with the best agent first: by rating, or without one, by this metric.
    pub fn ranked(&self, metric: Metric) -> Self {
        let merit = |own: &AgentResult| {
            let rating = self.ratings.iter().find(|rated| rated.agent == own.agent).map(|rated| rated.rating);
            let figure = match metric {
                Metric::Points => own.standing.mean.map(|points| -points),
                Metric::Wins => own.standing.win_rate,
                Metric::Score => own.standing.mean,
            };
            rating.or(figure).unwrap_or(f64::MIN)
        };
        let mut ranked = self.clone();
        ranked.agents.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        ranked
    }

    /// A header, and for each agent, how often it finished ahead of each other.
    pub fn pairs_table(&self) -> Vec<Vec<String>> {
        let labels = self.agents.iter().map(|agent| &agent.agent);
        let cell = |row: &String, column: &String| {
            let sides = |pair: &&Pair| [[row, column], [column, row]].contains(&[&pair.agent, &pair.other]);
            let found = self.head_to_head.iter().find(sides).map(|pair| pair.ahead(row));
            found.map_or_else(|| "-".to_owned(), |(value, ci)| rate(Some(value), ci).join(" "))
        };
        let rows = labels
            .clone()
            .map(|row| [row.clone()].into_iter().chain(labels.clone().map(|column| cell(row, column))).collect());
        [["finishes ahead of".to_owned()].into_iter().chain(labels.clone().cloned()).collect()]
            .into_iter()
            .chain(rows)
            .collect()
    }
}

impl Comparison {
    /// `score` is what the game's score counts.
    pub fn metric_name(&self, score: &'static str) -> &'static str {
        if self.metric == Metric::Wins { "wins" } else { score }
    }

    pub fn finding(&self, score: &'static str) -> String {
        let games = counted(self.results.games, "game");
        let wins = self.metric == Metric::Wins;
        let margin = if wins { format!("{}%", (1e8 * self.margin).round() / 1e6) } else { self.margin.to_string() };
        match (&self.stronger, self.verdict) {
            (Some(stronger), _) => format!("{stronger} is stronger, after {games}."),
            (_, Verdict::Equivalent) => {
                format!("They differ by less than {margin} in {}, after {games}.", self.metric_name(score))
            }
            _ => format!("Undecided after {games}: neither is clearly stronger, and they may differ by over {margin}."),
        }
    }
}

/// A sweep's cell by its varied values, as in `players=5, slough=0`.
pub fn setting(set: &serde_json::Map<String, serde_json::Value>) -> String {
    // A variant's name stands for itself.
    let entry =
        |(key, value): (&String, _)| if key == "variant" { plain(value) } else { format!("{key}={}", plain(value)) };
    set.iter().map(entry).collect::<Vec<_>>().join(", ")
}

/// A varied value that is longer than this goes by a number.
const LONGEST_VALUE: usize = 28;

impl Sweep {
    /// The same sweep with short names for its long values, and a line that spells out each of those.
    pub fn with_short_values(&self) -> (Self, Vec<String>) {
        let mut sweep = self.clone();
        let mut long = Vec::<(String, String)>::new();
        for (key, value) in sweep.cells.iter_mut().flat_map(|cell| &mut cell.set) {
            let entry = (key.clone(), plain(value));
            if entry.1.chars().count() > LONGEST_VALUE {
                let place = long.iter().position(|other| *other == entry).unwrap_or(long.len());
                long.extend((place == long.len()).then_some(entry));
                *value = format!("#{}", place + 1).into();
            }
        }
        (sweep, long.iter().zip(1..).map(|((key, value), number)| format!("{key} #{number} is {value}")).collect())
    }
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
