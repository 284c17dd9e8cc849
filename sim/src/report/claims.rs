//! Sentences that say what intervals show, and no more. The intervals that they are given must hold together.

use itertools::Itertools;

use super::chart::Mark;
use crate::stats::interval::student;
use crate::stats::numbers::shown;

/// How many names a sentence lists.
const NAMED: usize = 4;

/// Widens intervals that each hold alone, on so many degrees of freedom, until `claims` of them hold together.
pub(super) fn together(marks: &[Mark], freedom: u64, claims: usize) -> Vec<Mark> {
    marks.iter().map(|mark| widened(mark, freedom, 1, claims)).collect()
}

/// From an interval that holds among so many claims, to one that holds among more.
pub(super) fn widened(mark: &Mark, freedom: u64, from: usize, to: usize) -> Mark {
    let factor = student(freedom.max(1), to) / student(freedom.max(1), from);
    Mark { ci: mark.ci.map(|ends| ends.map(|end| mark.value + factor * (end - mark.value))), ..mark.clone() }
}

/// A name with its value, since a clear effect may still be too small to matter.
fn sized(mark: &Mark, share: bool) -> String {
    format!("{} ({})", mark.name, shown(share, mark.value, mark.ci)[0])
}

/// Which marks lie clearly on either side of `par`. `above` and `below` lead the two lists in.
pub(super) fn against(marks: &[Mark], share: bool, par: f64, [above, below, neither]: [&str; 3]) -> String {
    let list = |lead: &str, side: f64| {
        let clear =
            marks.iter().filter(|mark| mark.ci.is_some_and(|ends| ends.iter().all(|end| side * (end - par) > 0.0)));
        let clear: Vec<&Mark> = clear.sorted_by(|a, b| (side * b.value).total_cmp(&(side * a.value))).collect();
        let more = if clear.len() > NAMED { format!("; and {} more", clear.len() - NAMED) } else { String::new() };
        let names = clear.iter().take(NAMED).map(|mark| sized(mark, share)).join("; ");
        (!clear.is_empty()).then(|| format!("{lead}: {names}{more}."))
    };
    let sentences = [list(above, 1.0), list(below, -1.0)].into_iter().flatten().join(" ");
    match marks.iter().any(|mark| mark.ci.is_some()) {
        _ if !sentences.is_empty() => sentences,
        true => format!("{neither} A smaller effect than the intervals allow is not ruled out."),
        false => NO_INTERVALS.to_owned(),
    }
}

pub(super) const NO_INTERVALS: &str =
    "There are no intervals to go by: the games are too few, or this figure is the same in every deal.";

/// Which mark is the greatest, or with `sign` -1 the least, and whether that is clear. `lead` says what that makes it.
pub(super) fn extreme(marks: &[Mark], share: bool, sign: f64, lead: &str) -> String {
    let Some(top) = marks.iter().max_by(|a, b| (sign * a.value).total_cmp(&(sign * b.value))) else {
        return String::new();
    };
    let Some(own) = top.ci else { return NO_INTERVALS.to_owned() };
    let clear_of = |other: &Mark| {
        other.ci.is_some_and(|ends| own.iter().cartesian_product(ends).all(|(own, end)| sign * (own - end) > 0.0))
    };
    let name = sized(top, share);
    match marks.iter().filter(|other| !std::ptr::eq(*other, top) && !clear_of(other)).collect_vec()[..] {
        [] if marks.len() == 1 => format!("Only one came up: {name}."),
        [] => format!("{lead}: {name}, clear of every other."),
        [rival] => format!("{lead}: {name}, but not clear of {}.", rival.name),
        ref rivals => format!("{lead}: {name}, but not clear of {} others here.", rivals.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_intervals_show_is_claimed() {
        let marks = [("a", 3.0), ("b", 0.5), ("c", -2.0)]
            .map(|(name, value)| Mark::new(name, value, Some([value - 1.0, value + 1.0])));
        assert_eq!(against(&marks, false, 0.0, ["Up", "Down", "None."]), "Up: a (3.00). Down: c (-2.00).");
        assert!(against(&marks[1..2], false, 0.0, ["Up", "Down", "None."]).starts_with("None."));
        assert_eq!(extreme(&marks, false, 1.0, "First"), "First: a (3.00), clear of every other.");
        let wider = together(&marks, 1000, 10);
        assert_eq!(extreme(&wider, false, -1.0, "Last"), "Last: c (-2.00), but not clear of b.");
        assert_eq!(against(&[Mark::new("a", 9.0, None)], false, 0.0, ["Up", "Down", "None."]), NO_INTERVALS);
    }
}
