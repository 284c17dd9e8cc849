//! One table that compares rule sets on what a designer asks first: fairness, length, ties, comebacks and skill.

use itertools::Itertools;
use salad_play::games::figures::catalogue::Described;
use salad_stats::numbers::estimate;
use salad_stats::summary::Figure;

use super::phrases::with_interval;
use crate::document::{DataTable, Entry, Section, row};

pub(super) const SEAT_WINS: &str = "seat_wins";

struct Column {
    heading: &'static str,
    /// The figures that can fill the column. A row takes the first of them that its game has.
    figures: &'static [&'static str],
    meaning: &'static str,
}

const COLUMNS: [Column; 7] = [
    Column {
        heading: "best seat",
        figures: &[SEAT_WINS],
        meaning: "The best seat won most often. +2% means 2 more wins in 100 games than average, so nearer to 0 is fairer.",
    },
    Column { heading: "length", figures: &["rounds", "hands", "decisions"], meaning: "" },
    Column { heading: "ties", figures: &["ties"], meaning: "A tie is a game with a shared win, so fewer is better." },
    Column {
        heading: "comebacks",
        figures: &["comebacks"],
        meaning: "A comeback is a win from last place at halfway. More comebacks give a trailing player more hope.",
    },
    Column {
        heading: "lead changes",
        figures: &["lead_changes"],
        meaning: "More lead changes mean a more eventful race.",
    },
    Column {
        heading: "moons",
        figures: &["moons"],
        meaning: "Moons are the share of hands in which a player shoots the moon, by taking every penalty.",
    },
    Column {
        heading: "skill",
        figures: &["skill"],
        meaning: "Skill is in Elo points: at 400, the best agent tried finishes ahead of a random one in 91% of games. \
            More means that luck counts for less.",
    },
];

/// The first of the figures `names` that is among `figures`. Of a figure with several items, this is the highest item.
pub(super) fn entry<'a>(figures: &'a [Figure], names: &[&str]) -> Option<&'a Figure> {
    let highest =
        |name: &&str| figures.iter().filter(|own| own.figure == *name).max_by(|a, b| a.value.total_cmp(&b.value));
    names.iter().find_map(highest)
}

/// How often the best agent tried finishes ahead of a random one, given the figure `skill`. A lead of 400 Elo points is
/// odds of ten to one.
pub(super) fn skill_as_share(skill: &Figure) -> String {
    let percent = 100.0 / (1.0 + 10_f64.powf(-skill.value / 400.0));
    if percent > 99.0 { "over 99%".to_owned() } else { format!("about {percent:.0}%") }
}

/// What the figure `skill` means at the table.
pub(super) fn skill_in_words(skill: &Figure) -> String {
    let share = skill_as_share(skill);
    let skill = with_interval(with_unit(skill));
    format!("Skill {skill}: the best agent tried finishes ahead of a random one in {share} of games.")
}

fn with_unit(figure: &Figure) -> [String; 2] {
    let [value, ci] = figure.shown();
    match figure.figure.as_str() {
        "skill" => estimate(Some(figure.value), figure.ci, 0),
        SEAT_WINS => [format!("{} +{value}", figure.item_name()), ci],
        "rounds" | "hands" => [format!("{value} {}", figure.figure), ci],
        "decisions" => [format!("{value} moves"), ci],
        _ => [value, ci],
    }
}

/// The table has a row for each named list of figures, and `heading` says what the names are. A column that no row can
/// fill is left out.
pub(super) fn section(title: &str, heading: &str, rows: &[(String, &[Figure])]) -> Section {
    let is_used = |column: &&Column| rows.iter().any(|(_, figures)| entry(figures, column.figures).is_some());
    let columns = COLUMNS.iter().filter(is_used).collect_vec();
    let header = [heading].into_iter().chain(columns.iter().map(|column| column.heading));
    let rows = rows.iter().map(|(name, figures)| {
        let entries = columns.iter().map(|column| entry(figures, column.figures).map(with_unit));
        row(name, entries.map(|entry| entry.map_or(Entry::number("-"), Entry::Estimate)))
    });
    let section = Section::new(title).table(DataTable::new(header, rows));
    columns.iter().fold(section, |section, column| section.say(column.meaning))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tuning_keeps_the_figures_of_every_column() {
        let needed = COLUMNS.iter().flat_map(|column| column.figures);
        itertools::assert_equal(needed, &salad_play::games::figures::overview::FIGURES);
    }

    #[test]
    fn skill_is_told_as_a_share_of_games() {
        let skill = Figure { figure: "skill".to_owned(), item: None, value: 454.0, ci: None };
        let expected = "Skill 454: the best agent tried finishes ahead of a random one in about 93% of games.";
        assert_eq!(skill_in_words(&skill), expected);
    }
}
