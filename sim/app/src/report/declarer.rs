//! What results say about the dealer's choice: the rule `order = "choose"`, under which the *declarer*, the first seat
//! of a deal, picks which hand that deal is.

use itertools::Itertools;
use salad_play::games::figures::catalogue::Described;
use salad_stats::evidence::Evidence;
use salad_stats::numbers::{number, setting};
use salad_stats::summary::{Figure, SweepResult, Tournament};

use super::claims::{differ, top};
use super::findings::{items, seats};
use super::overview::{entry, skill_as_share};
use super::phrases::brief;
use crate::document::{DataTable, Entry, Section};

const HAND_CHOSEN: &str = "hand_chosen";
pub(super) const DECLARER_POINTS: &str = "declarer_points";

fn has_picks(figures: &[Figure]) -> bool {
    figures.iter().any(|figure| figure.figure == HAND_CHOSEN)
}

/// A row for each hand of each named setting, if the declarers pick the hands in any of them.
pub(super) fn section(settings: &[(String, &[Figure])]) -> Option<Section> {
    settings.iter().any(|(_, figures)| has_picks(figures)).then_some(())?;
    let is_sweep = settings.iter().any(|(name, _)| !name.is_empty());
    let rows = settings.iter().flat_map(|(name, figures)| {
        figures.iter().filter(|own| own.figure == DECLARER_POINTS).map(move |points| {
            let chosen = figures.iter().find(|own| own.figure == HAND_CHOSEN && own.item == points.item);
            let chosen = chosen.map_or(Entry::number("-"), |own| Entry::Estimate(own.shown()));
            let entries = [Entry::Words(points.item_name()), chosen, Entry::Estimate(points.shown())];
            is_sweep.then(|| Entry::words(name)).into_iter().chain(entries).collect()
        })
    });
    let header = is_sweep.then_some("setting").into_iter().chain(["hand", "picked", "declarer's points"]);
    let section = Section::new("The hands and their declarers")
        .table(DataTable::new(header, rows))
        .say("The declarer is the first seat of a deal. \"Picked\" is how often it takes a hand that is one of several open to it.")
        .say("Its points are against the table's mean in that hand, so below 0 is an advantage.");
    Some(section)
}

/// Which hands the declarers pick, and in which hand they gain most. `None` if they pick none.
pub(super) fn finding(evidence: &Evidence, results: &Tournament) -> Option<String> {
    let [chosen, points] = [HAND_CHOSEN, DECLARER_POINTS].map(|name| items(results, name));
    let question = evidence.ask_joint(HAND_CHOSEN, chosen.len(), chosen.len());
    let [(most, _), (least, _)] = [top(question, &chosen, 1.0)?, top(question, &chosen, -1.0)?];
    let [often, seldom] = [most, least].map(|hand| brief(true, hand.value));
    let picks = match differ(question, most, least) {
        true => format!(
            "The declarer picks {} most readily, {often} of the times that it is open, and {} least, {seldom}.",
            most.name, least.name
        ),
        false => "No hand is clearly picked more readily than another.".to_owned(),
    };
    let question = evidence.ask_joint(DECLARER_POINTS, points.len(), points.len());
    let best = top(question, &points, -1.0).filter(|(hand, _)| question.side(hand.value, hand.ci, 0.0) < 0.0);
    let gain = best.map(|(hand, _)| {
        let points = brief(false, -hand.value);
        format!("The declarer gains most in {}, with {points} fewer points than average.", hand.name)
    });
    Some([picks].into_iter().chain(gain).join(" "))
}

/// What the dealer's choice does to fairness, luck and the hands, if a sweep has settings both with and without it. The
/// first setting is compared with the first that differs from it in that way.
pub(super) fn findings_of_sweep(evidence: &Evidence, cells: &[SweepResult]) -> Vec<String> {
    let picks = |cell: &SweepResult| has_picks(&cell.results.balance);
    let Some(other) = cells.iter().find(|cell| picks(cell) != picks(&cells[0])) else { return Vec::new() };
    let both = [&cells[0], other];
    let with = |cell: &SweepResult, sentence: String| {
        let (first, rest) = sentence.split_at(1);
        format!("With {}, {}{rest}", setting(&cell.set), first.to_lowercase())
    };
    let fairness =
        |cell: &SweepResult| Some(with(cell, seats(evidence, &format!("seats in {}", cell.cell), &cell.results)?));
    let hands = |cell: &SweepResult| Some(with(cell, finding(evidence, &cell.results)?));
    let findings = [
        ("Fairness", both.into_iter().filter_map(fairness).join(" ")),
        ("Luck", luck(evidence, both).unwrap_or_default()),
        ("The hands", both.into_iter().filter_map(hands).join(" ")),
    ];
    findings.into_iter().filter(|(_, text)| !text.is_empty()).map(|(topic, text)| format!("{topic}. {text}")).collect()
}

/// Whether luck counts for more or less in the second of two settings, going by the figure `skill`.
fn luck(evidence: &Evidence, [first, second]: [&SweepResult; 2]) -> Option<String> {
    let change = entry(&second.differences, &["skill"])?;
    let [then, now] = [entry(&first.results.balance, &["skill"])?, entry(&second.results.balance, &["skill"])?];
    let [first, second] = [first, second].map(|cell| setting(&cell.set));
    let verdict = match evidence.ask("luck", 1).side(change.value, change.ci, 0.0) {
        0.0 => "There is no clear change in how much luck counts".to_owned(),
        side => format!("Luck clearly counts for {} with {second}", if side > 0.0 { "less" } else { "more" }),
    };
    let [then, now] =
        [then, now].map(|skill| format!("{} (skill {})", skill_as_share(skill), number(Some(skill.value), 0)));
    Some(format!(
        "{verdict}: the share of games in which a good player finishes ahead of a random one is {then} with {first}, and \
         {now} with {second}."
    ))
}
