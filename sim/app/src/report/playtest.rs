//! The document of a playtest, in which people play.
//!
//! After each of their games, an agent called the stand-in takes their seats and plays the same deal. Comparing a
//! person with the stand-in removes the luck of the cards.

use salad_base::text::counted;
use salad_play::games::Facts;
use salad_runs::run::playtest::results::{PersonResult, Results};
use salad_stats::evidence::Evidence;
use salad_stats::numbers::shown;

use super::phrases::{brief, score_axis, with_interval};
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

pub(super) fn document(facts: &Facts, results: &Results) -> Document {
    let Results { people, stand_in, seed, .. } = results;
    let means = people.iter().flat_map(|own| {
        let same_cards = Mark::new(format!("{stand_in} for {}", own.person), own.stand_in_mean, None);
        [Mark::new(&own.person, own.mean, None), Mark { series: 1, ..same_cards }]
    });
    let means = Plot::Bars { marks: means.collect(), key: vec!["people".to_owned(), "the stand-in".to_owned()] };
    let differences = people.iter().map(|own| Mark::new(&own.person, own.difference, own.difference_ci));

    let header = ["game"].into_iter().chain(results.seats.iter().map(String::as_str));
    let rows = results.scores.iter().enumerate().map(|(deal, [own, stand_ins])| {
        row(2 * deal, own.iter().zip(stand_ins).map(|(own, stand_ins)| Entry::number(format!("{own} ({stand_ins})"))))
    });
    let sections = vec![
        Section::new(format!("Mean {} on the same cards", facts.score.name))
            .chart(Chart::new(means, score_axis(facts), false))
            .say(format!("After each game, {stand_in} took every person's seat and played the same deal.")),
        Section::new("Is it more than luck?")
            .chart(Chart::new(Plot::Dots(differences.collect()), score_axis(facts), false).baseline(0.0))
            .say(format!("Each dot is a person's mean minus the mean of {stand_in}."))
            .say("An interval that crosses 0 could be luck, and so could one that only just misses 0."),
        Section::new("Every game").table(DataTable::new(header, rows)).say(
            "Parentheses hold the score in the stand-in's game, which has the next number. salad replay shows either.",
        ),
    ];
    Document {
        title: format!("{} playtest", facts.title),
        findings: people.iter().map(|person| finding(facts, results, person)).collect(),
        method: vec![format!("{}, seed {seed}. Brackets hold 95% intervals.", counted(results.deals, "game"))],
        sections,
        ..Document::default()
    }
}

/// How one person did beside the stand-in, and whether that is more than luck.
fn finding(facts: &Facts, results: &Results, own: &PersonResult) -> String {
    let question = Evidence::new(results.compared.max(results.deals) as u64, 1).ask("people", results.people.len());
    let verdict = match own.difference_ci {
        None => "The games are too few to tell that from luck",
        ci if question.side(own.difference, ci, 0.0) == 0.0 => "Luck could explain that",
        Some(_) if (own.difference > 0.0) != facts.lowest_wins() => "That is clearly better, and more than luck",
        Some(_) => "That is clearly worse, and more than luck",
    };
    let [mean, stand_ins] = [own.mean, own.stand_in_mean].map(|mean| brief(false, mean));
    let (person, stand_in, games) = (&own.person, &results.stand_in, counted(results.deals, "game"));
    let difference = with_interval(shown(false, own.difference, own.difference_ci));
    let handicap = own.handicap.map(|points| format!(" Both totals include a handicap of {points} points."));
    let handicap = handicap.unwrap_or_default();
    format!(
        "{person} averages {mean} over {games}, and {stand_in} averages {stand_ins} on the same cards: a difference of \
         {difference}. {verdict}.{handicap}"
    )
}
