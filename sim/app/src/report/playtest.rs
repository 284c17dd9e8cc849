//! The page of a playtest.

use itertools::Itertools;
use salad_base::text::counted;
use salad_play::games::Facts;
use salad_runs::run::playtest::results::Results;

use super::chart::{Chart, Mark, Plot, score_axis};
use super::page::{Page, Section};

pub(super) fn page(facts: &Facts, results: &Results) -> Page {
    let Results { people, stand_in, .. } = results;
    let axis = score_axis(facts);
    let means = people.iter().flat_map(|own| {
        let same_cards =
            Mark { series: 1, ..Mark::new(format!("{stand_in} for {}", own.person), own.stand_in_mean, None) };
        [Mark::new(&own.person, own.mean, None), same_cards]
    });
    let means = Plot::Bars { marks: means.collect(), key: vec!["people".to_owned(), "the stand-in".to_owned()] };
    let differences = people.iter().map(|own| Mark::new(&own.person, own.difference, own.difference_ci)).collect();

    let header = ["game".to_owned()].into_iter().chain(results.seats.iter().cloned()).collect_vec();
    let rows = results.scores.iter().enumerate().map(|(deal, [own, stand_ins])| {
        let cells = own.iter().zip(stand_ins).map(|(own, stand_ins)| format!("{own} ({stand_ins})"));
        [(2 * deal).to_string()].into_iter().chain(cells).collect()
    });
    let sections = vec![
        Section::new(
            format!("Mean {} on the same cards", facts.score.name),
            Chart { plot: means, axis: axis.clone(), share: false, par: None },
            format!("After each game, {stand_in} took every person's seat and played the same deal."),
        ),
        Section::dots(
            "Is it more than luck?",
            &axis,
            false,
            Some(0.0),
            differences,
            format!(
                "Each person's mean less that of {stand_in}. A bar that crosses the line could be luck, and so could a bar that only just misses it."
            ),
        ),
        Section::table(
            "Every game",
            [header].into_iter().chain(rows).collect(),
            "Brackets have the stand-in's game, which is the next number. salad replay shows either.",
        ),
    ];
    Page {
        title: format!("{} playtest", facts.title),
        findings: results.findings(facts),
        about: format!(
            "{}, seed {}. Bars and brackets are 95% intervals.",
            counted(results.deals, "game"),
            results.seed
        ),
        sections,
        ..Page::default()
    }
}
