//! Sentences about a chart's estimates. A sentence says "clearly" only of what its [`Question`] has tested.

use itertools::Itertools;
use salad_stats::evidence::Question;
use salad_stats::numbers::shown;

use super::chart::Mark;

/// How many names a sentence lists.
const NAMED: usize = 4;

pub(super) const NO_INTERVALS: &str =
    "There are no intervals to go by: the games are too few, or this figure is the same in every deal.";

/// A name with its value, since a clear effect may still be too small to matter.
fn sized(mark: &Mark, share: bool) -> String {
    format!("{} ({})", mark.name, shown(share, mark.value, mark.ci)[0])
}

/// Which marks lie clearly on either side of `par`. `above` and `below` lead the two lists in.
pub(super) fn against(
    question: Question,
    marks: &[Mark],
    share: bool,
    par: f64,
    [above, below, neither]: [&str; 3],
) -> String {
    let list = |lead: &str, side: f64| {
        let clear = marks.iter().filter(|mark| question.side(mark.value, mark.ci, par) == side);
        let clear: Vec<&Mark> = clear.sorted_by(|a, b| (side * b.value).total_cmp(&(side * a.value))).collect();
        let more = if clear.len() > NAMED { format!("; and {} more", clear.len() - NAMED) } else { String::new() };
        let names = clear.iter().take(NAMED).map(|mark| sized(mark, share)).join("; ");
        (!clear.is_empty()).then(|| format!("{lead}: {names}{more}."))
    };
    let sentences = [list(above, 1.0), list(below, -1.0)].into_iter().flatten().join(" ");
    match marks.iter().any(|mark| mark.ci.is_some()) {
        _ if !sentences.is_empty() => sentences,
        true => format!("{neither} More games could still show a small effect."),
        false => NO_INTERVALS.to_owned(),
    }
}

/// Whether two estimates clearly differ, which is when no value is plausible for both.
pub(super) fn differ(question: Question, one: &Mark, other: &Mark) -> bool {
    let [one, other] = [one, other].map(|mark| question.plausible(mark.value, mark.ci));
    one.zip(other).is_some_and(|(one, other)| one[0] > other[1] || other[0] > one[1])
}

/// The greatest mark, or with `sign` -1 the least, and the marks that luck could have put in its place.
pub(super) fn top(question: Question, marks: &[Mark], sign: f64) -> Option<(&Mark, Vec<&Mark>)> {
    let top = marks.iter().max_by(|a, b| (sign * a.value).total_cmp(&(sign * b.value)))?;
    Some((top, marks.iter().filter(|other| !std::ptr::eq(*other, top) && !differ(question, top, other)).collect()))
}

/// Names the [`top`] mark, and says whether its place is clear. `lead` says what that place makes it.
pub(super) fn extreme(question: Question, marks: &[Mark], share: bool, sign: f64, lead: &str) -> String {
    let Some((top, rivals)) = top(question, marks, sign) else { return String::new() };
    let name = sized(top, share);
    let rivals = match rivals[..] {
        _ if top.ci.is_none() => return NO_INTERVALS.to_owned(),
        [] if marks.len() == 1 => return format!("Only one came up: {name}."),
        [] => return format!("{lead}: {name}, which is clearly apart from every other."),
        [rival] => rival.name.clone(),
        _ => format!("{} others", rivals.len()),
    };
    format!("{lead} in these games: {name}. Luck could explain the gap to {rivals}.")
}

#[cfg(test)]
mod tests {
    use salad_stats::evidence::Evidence;

    use super::*;

    #[test]
    fn only_what_the_intervals_show_is_claimed() {
        let marks = [("a", 3.0), ("b", 0.5), ("c", -2.0)]
            .map(|(name, value)| Mark::new(name, value, Some([value - 1.0, value + 1.0])));
        let [one, ten] = [1, 10].map(|tests| Evidence::new(1000, 1).ask("marks", tests));
        let words = ["Up", "Down", "None."];
        assert_eq!(against(one, &marks, false, 0.0, words), "Up: a (3.00). Down: c (-2.00).");
        assert!(against(one, &marks[1..2], false, 0.0, words).starts_with("None."));
        assert_eq!(against(one, &[Mark::new("a", 9.0, None)], false, 0.0, words), NO_INTERVALS);
        let [first, last] = [extreme(one, &marks, false, 1.0, "First"), extreme(ten, &marks, false, -1.0, "Last")];
        assert_eq!(first, "First: a (3.00), which is clearly apart from every other.");
        assert_eq!(last, "Last in these games: c (-2.00). Luck could explain the gap to b.");
    }
}
