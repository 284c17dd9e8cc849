//! One table of what a designer asks first of any rules: fairness, length, draws, comebacks, lead changes, moons and skill.

use itertools::Itertools;
use salad_stats::numbers::estimate;
use salad_stats::summary::Figure;

use super::catalogue::Described;

pub const SEATS: &str = "seat_wins";

/// Each column's heading, and the figures that may fill it, of which the first that a setting has is taken.
const COLUMNS: [(&str, &[&str]); 7] = [
    ("best seat", &[SEATS]),
    ("length", &["rounds", "hands", "decisions"]),
    ("draws", &["ties"]),
    ("comebacks", &["comebacks"]),
    ("lead changes", &["lead_changes"]),
    ("moons", &["moons"]),
    ("skill", &["skill"]),
];

const GLOSSES: [(&str, &str); 6] = [
    (
        "best seat",
        "The best seat is the seat that won most. Its wins are given over an even share, so nearer to 0 is fairer.",
    ),
    ("draws", "A draw is a game with a shared win, so fewer is better."),
    ("comebacks", "A comeback is a win from last place at halfway. More comebacks give a trailing player more hope."),
    ("lead changes", "More lead changes mean a closer race."),
    ("moons", "Moons are the share of hands in which a player shoots the moon."),
    (
        "skill",
        "Skill is the Elo points between random play and the best agent tried. More means that luck counts for less.",
    ),
];

/// What the columns of a [`table`] mean, a line each.
pub fn legend(table: &[Vec<String>]) -> String {
    GLOSSES.iter().filter(|(heading, _)| table[0].iter().any(|own| own == heading)).map(|(_, gloss)| gloss).join("\n")
}

pub fn shows(figure: &Figure) -> bool {
    COLUMNS.iter().any(|(_, names)| names.contains(&figure.figure.as_str()))
}

/// The figure that fills a column. Of several items, that is the highest.
pub fn entry<'a>(figures: &'a [Figure], names: &[&str]) -> Option<&'a Figure> {
    let highest =
        |name: &&str| figures.iter().filter(|own| own.figure == *name).max_by(|a, b| a.value.total_cmp(&b.value));
    names.iter().find_map(highest)
}

/// A figure with its interval and its unit.
pub fn cell(figure: &Figure) -> String {
    let [value, ci] =
        if figure.figure == "skill" { estimate(Some(figure.value), figure.ci, 0) } else { figure.shown() };
    let value = match figure.figure.as_str() {
        SEATS => format!("{} +{value}", figure.item_name()),
        "rounds" | "hands" => format!("{value} {}", figure.figure),
        "decisions" => format!("{value} moves"),
        _ => value,
    };
    format!("{value} {ci}").trim_end().to_owned()
}

/// A header, and a row for each setting. Columns that none of them has are left out.
pub fn table(heading: &str, settings: &[(String, &[Figure])]) -> Vec<Vec<String>> {
    let is_used = |(_, names): &(&str, &[&str])| settings.iter().any(|(_, figures)| entry(figures, names).is_some());
    let columns = COLUMNS.into_iter().filter(is_used).collect_vec();
    let header = [heading].into_iter().chain(columns.iter().map(|(heading, _)| *heading)).map(str::to_owned);
    let rows = settings.iter().map(|(name, figures)| {
        let cells = columns.iter().map(|(_, names)| entry(figures, names).map_or("-".to_owned(), cell));
        [name.clone()].into_iter().chain(cells).collect()
    });
    [header.collect()].into_iter().chain(rows).collect()
}
