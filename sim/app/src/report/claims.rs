//! Sentences that say which estimates are more than luck.
//!
//! A sentence says "clearly" only of what a [`Question`] has tested. The tests in `tests.rs` find a document's claims
//! by that word, and take a sentence that starts with "No" as a denial.

use itertools::Itertools;
use salad_play::games::Facts;
use salad_play::games::narration::capital;
use salad_stats::evidence::Question;
use salad_stats::numbers::shown;

use super::phrases::brief;
use crate::document::Mark;

/// The most names that a sentence lists.
const NAMED: usize = 4;

const NO_INTERVALS: &str =
    "There are no intervals to go by: the games are too few, or this figure is the same in every deal.";

/// A mark's name with its value, since a clear effect may still be too small to matter.
fn sized(mark: &Mark, is_share: bool) -> String {
    format!("{} ({})", mark.name, shown(is_share, mark.value, mark.ci)[0])
}

/// Says which marks are clearly above `baseline`, and then which are clearly below it.
///
/// For each side that has any, `describe` gets whether it is the side above, the marks furthest from the baseline, and
/// the number of marks left unnamed. If neither side has any, the sentence is `neither`.
fn each_side(
    question: Question,
    marks: &[Mark],
    baseline: f64,
    neither: &str,
    describe: impl Fn(bool, &[&Mark], usize) -> String,
) -> String {
    let sentence = |side: f64| {
        let clear = marks.iter().filter(|mark| question.side(mark.value, mark.ci, baseline) == side);
        let clear = clear.sorted_by(|a, b| (side * b.value).total_cmp(&(side * a.value))).collect_vec();
        let (named, unnamed) = clear.split_at(clear.len().min(NAMED));
        (!clear.is_empty()).then(|| describe(side > 0.0, named, unnamed.len()))
    };
    let sentences = [sentence(1.0), sentence(-1.0)].into_iter().flatten().join(" ");
    match marks.iter().any(|mark| mark.ci.is_some()) {
        _ if !sentences.is_empty() => sentences,
        true => format!("{neither} More games could still show a small effect."),
        false => NO_INTERVALS.to_owned(),
    }
}

/// Lists the marks that lie clearly on either side of `baseline`. The words `above` and `below` introduce the two lists.
pub(super) fn against(
    question: Question,
    marks: &[Mark],
    is_share: bool,
    baseline: f64,
    [above, below, neither]: [&str; 3],
) -> String {
    each_side(question, marks, baseline, neither, |is_above, named, unnamed| {
        let names = named.iter().map(|mark| sized(mark, is_share));
        let names = names.chain((unnamed > 0).then(|| format!("and {unnamed} more"))).join("; ");
        format!("{}: {names}.", if is_above { above } else { below })
    })
}

/// A sentence for each seat that is clearly favoured or at a disadvantage. A mark's value is the seat's share of the
/// wins if `is_share`, or else its score, less the average of all seats.
pub(super) fn of_seats(question: Question, marks: &[Mark], is_share: bool, facts: &Facts) -> String {
    each_side(question, marks, 0.0, "No seat is clearly favoured.", |is_above, named, unnamed| {
        let more = if is_above { "more" } else { "fewer" };
        let is_favoured = is_above == (is_share || !facts.lowest_wins());
        let standing = if is_favoured { "favoured" } else { "at a disadvantage" };
        let sentences = named.iter().map(|seat| {
            let effect = match is_share {
                true => format!("wins {} {more} games in 100", brief(false, 100.0 * seat.value.abs())),
                false => format!("takes {} {more} {}", brief(false, seat.value.abs()), facts.score.name),
            };
            format!("{} is clearly {standing}: it {effect} than average.", capital(&seat.name))
        });
        sentences.chain((unnamed > 0).then(|| format!("The same goes for {unnamed} more, by less."))).join(" ")
    })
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

/// Names the [`top`] mark after the words `lead`, such as "The highest rating", and says whether its place is clear.
pub(super) fn extreme(question: Question, marks: &[Mark], is_share: bool, sign: f64, lead: &str) -> String {
    let Some((top, rivals)) = top(question, marks, sign) else { return String::new() };
    let name = sized(top, is_share);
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

    #[test]
    fn more_points_are_a_disadvantage_and_more_objectives_or_wins_are_not() {
        let question = Evidence::new(1000, 1).ask("seats", 1);
        let sentence = |game, value: f64, is_share| {
            let seat = Mark::new("seat 6", value, Some([0.9 * value, 1.1 * value]));
            of_seats(question, &[seat], is_share, salad_play::games::facts(game).unwrap())
        };
        let expected = "Seat 6 is clearly at a disadvantage: it takes 6.90 more points than average.";
        assert_eq!(sentence("tricks", 6.9, false), expected);
        assert!(sentence("tricks", 0.02, true).contains("favoured: it wins 2.00 more games in 100"));
        assert!(sentence("master", 0.5, false).contains("favoured: it takes 0.50 more objectives"));
    }
}
