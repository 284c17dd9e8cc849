//! One table of what a designer asks first of any rules: fairness, length, draws, comebacks, lead changes and skill.

use itertools::Itertools;

use crate::stats::summary::Figure;

pub(crate) const SEATS: &str = "seat_wins";

/// Each column's heading, and the figures that may fill it, of which the first that a setting has is taken.
pub(crate) const COLUMNS: [(&str, &[&str]); 6] = [
    ("best seat", &[SEATS]),
    ("length", &["rounds", "hands", "decisions"]),
    ("draws", &["ties"]),
    ("comebacks", &["comebacks"]),
    ("lead changes", &["lead_changes"]),
    ("skill", &["skill"]),
];

const GLOSSES: [(&str, &str); 3] = [
    ("best seat", "The best seat's wins are those over an even share."),
    ("comebacks", "A comeback is a win from last place at halfway."),
    ("skill", "Skill is the Elo points from random play to the top of the ladder."),
];

/// What the columns of a [`table`] mean, a line each.
pub(crate) fn legend(table: &[Vec<String>]) -> String {
    GLOSSES.iter().filter(|(heading, _)| table[0].iter().any(|own| own == heading)).map(|(_, gloss)| gloss).join("\n")
}

pub(crate) fn shows(figure: &Figure) -> bool {
    COLUMNS.iter().any(|(_, names)| names.contains(&figure.figure.as_str()))
}

/// The figure that fills a column. Of several items, that is the highest.
pub(crate) fn entry<'a>(figures: &'a [Figure], names: &[&str]) -> Option<&'a Figure> {
    let highest =
        |name: &&str| figures.iter().filter(|own| own.figure == *name).max_by(|a, b| a.value.total_cmp(&b.value));
    names.iter().find_map(highest)
}

/// A figure with its unit, and the larger side of its interval.
pub(crate) fn cell(figure: &Figure) -> String {
    let size = if figure.is_share() { 100.0 } else { 1.0 };
    let digits = match figure.value.abs() * size {
        large if large >= 100.0 || figure.figure == "skill" => 0,
        _ if figure.is_share() => 1,
        _ => 2,
    };
    let value = format!("{:.digits$}", size * figure.value);
    let reach = figure.ci.map(|[low, high]| size * (high - figure.value).max(figure.value - low));
    let reach = reach.map(|reach| format!(" ±{reach:.digits$}")).unwrap_or_default();
    match figure.figure.as_str() {
        SEATS => format!("{} +{value}%{reach}", figure.item_name()),
        "rounds" | "hands" => format!("{value}{reach} {}", figure.figure),
        "decisions" => format!("{value}{reach} moves"),
        _ if figure.is_share() => format!("{value}%{reach}"),
        _ => format!("{value}{reach}"),
    }
}

/// A header, and a row for each setting. Columns that none of them has are left out.
pub(crate) fn table(heading: &str, settings: &[(String, &[Figure])]) -> Vec<Vec<String>> {
    let is_used = |(_, names): &(&str, &[&str])| settings.iter().any(|(_, figures)| entry(figures, names).is_some());
    let columns = COLUMNS.into_iter().filter(is_used).collect_vec();
    let header = [heading].into_iter().chain(columns.iter().map(|(heading, _)| *heading)).map(str::to_owned);
    let rows = settings.iter().map(|(name, figures)| {
        let cells = columns.iter().map(|(_, names)| entry(figures, names).map_or("-".to_owned(), cell));
        [name.clone()].into_iter().chain(cells).collect()
    });
    [header.collect()].into_iter().chain(rows).collect()
}
