//! The page of a sweep: what each cell changes, beside the first.

use itertools::Itertools;

use super::chart::Mark;
use super::claims::{against, extreme, together, widened};
use super::findings;
use super::page::{Page, Section};
use super::tournament::INTERVALS;
use crate::base::text::counted;
use crate::games::Facts;
use crate::games::figures::{catalogue, overview, table};
use crate::stats::jackknife::GROUPS;
use crate::stats::numbers::setting;
use crate::stats::summary::{Figure, Sweep, SweepResult};

pub(super) fn page(facts: &Facts, sweep: &Sweep) -> Page {
    let (sweep, long_values) = &sweep.with_short_values();
    let Some(first) = sweep.cells.first() else {
        return Page { title: "An empty sweep".to_owned(), ..Page::default() };
    };
    let deals = first.results.deals;
    let freedom = deals.min(GROUPS).saturating_sub(1);
    let alone = sweep.cells.iter().all(|cell| cell.results.agents.len() == 1);
    let name = |cell: &SweepResult, item: String| {
        if item.is_empty() { setting(&cell.set) } else { format!("{}: {item}", setting(&cell.set)) }
    };

    let means = sweep.cells.iter().flat_map(|cell| {
        cell.results.agents.iter().filter_map(move |agent| {
            let who =
                if alone && agent.marked().caveats.is_empty() { String::new() } else { agent.marked().in_words() };
            Some(Mark::new(name(cell, who), agent.standing.mean?, agent.standing.mean_ci))
        })
    });
    let means = means.collect_vec();
    let score = facts.score.name;
    let sentence = match alone && facts.score.fixed_total {
        true => "One agent holds every seat, so its mean is the table's, and says little of its play.".to_owned(),
        false => extreme(&together(&means, deals.saturating_sub(1), means.len()), false, 1.0, "The highest mean"),
    };
    let settings = sweep.cells.iter().map(|cell| (setting(&cell.set), &cell.results.balance[..])).collect_vec();
    let long_values = ["long values"].into_iter().chain(long_values.iter().map(String::as_str));
    let mut sections = vec![
        Section::overview("Each cell at a glance", overview::table("cell", &settings)),
        Section::table("The values that go by a number", long_values.map(|line| vec![line.to_owned()]).collect(), ""),
        Section::dots(format!("Mean {score} in each cell"), score, false, None, means, sentence),
    ];

    let seats = sweep.cells.iter().flat_map(|cell| {
        let seats = cell.results.balance.iter().filter(|figure| figure.figure == "seat_wins");
        seats.map(move |figure| {
            (cell.results.players, Mark::new(name(cell, figure.item_name()), figure.value, figure.ci))
        })
    });
    // Each cell's seats hold together already, and must now hold with the other cells'.
    let seats =
        seats.map(|(players, mark)| widened(&mark, freedom, players, players * sweep.cells.len())).collect_vec();
    let sentence = against(
        &seats,
        true,
        0.0,
        ["Clearly favoured", "Clearly at a disadvantage", "No seat is clearly favoured in any cell."],
    );
    sections.push(Section::dots(table::SEAT_WINS.about.title, "share of all games", true, Some(0.0), seats, sentence));

    for about in catalogue::ALL.iter().filter(|about| about.in_sweeps.is_some()).sorted_by_key(|about| about.in_sweeps)
    {
        let figure = about.name;
        let changes = sweep.cells.iter().flat_map(|cell| {
            let item = |change: &Figure| if alone && figure == "mean" { String::new() } else { change.item_name() };
            let changes = cell.differences.iter().filter(|change| change.figure == figure);
            changes.map(move |change| Mark::new(name(cell, item(change)), change.value, change.ci))
        });
        let changes = changes.collect_vec();
        if changes.iter().any(|change| change.ci.is_some()) {
            let words = ["Clearly higher", "Clearly lower", "No cell clearly differs from the first."];
            let sentence = against(&together(&changes, freedom, changes.len()), about.share, 0.0, words);
            let axis = format!("change from {}", setting(&first.set));
            sections.push(Section::dots(
                format!("What changes: {}", about.title.to_lowercase()),
                &axis,
                about.share,
                Some(0.0),
                changes,
                sentence,
            ));
        }
    }
    let about = format!(
        "{} and {}, all on the same {}, seed {}. Every number is in figures.csv. {INTERVALS}",
        counted(sweep.cells.len(), "cell"),
        counted(sweep.games, "game"),
        counted(deals, "deal"),
        sweep.seed
    );
    Page {
        title: format!("{} sweep over {}", facts.title, first.set.keys().join(", ")),
        findings: findings::of_sweep(sweep),
        about,
        sections,
        ..Page::default()
    }
}
