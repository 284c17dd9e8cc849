//! The figures of the overview: the one table in which a sweep or a tuning compares its rule sets.

use salad_stats::summary::Figure;

/// In the order of the table's columns.
pub const FIGURES: [&str; 9] =
    ["seat_wins", "rounds", "hands", "decisions", "ties", "comebacks", "lead_changes", "moons", "skill"];

pub fn shows(figure: &Figure) -> bool {
    FIGURES.contains(&figure.figure.as_str())
}
