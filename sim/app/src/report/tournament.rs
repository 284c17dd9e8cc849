//! The pages of a tournament and of a comparison.

use itertools::Itertools;
use salad_base::text::counted;
use salad_play::games::Facts;
use salad_stats::evidence::Evidence;
use salad_stats::numbers::shown;
use salad_stats::summary::{AgentResult, Comparison, Metric, Tournament};

use super::chart::{Estimate, Mark, score_axis};
use super::claims::{against, extreme};
use super::page::{Page, Section};
use super::rules::Pools;
use super::{balance, findings, solo};

pub(super) const INTERVALS: &str = "Bars and brackets are 95% intervals, with the deal as the unit. A sentence says \
    \"clearly\" only after a stricter test, which allows for everything that this page tests.";

fn heading(facts: &Facts, results: &Tournament, kind: &str) -> (String, String) {
    let Tournament { players, games, deals, seed, .. } = results;
    let seats = if *players > 1 { format!(", {players} players") } else { String::new() };
    (
        format!("{} {kind}{seats}", facts.title),
        format!("{} on {}, seed {seed}.", counted(*games, "game"), counted(*deals, "deal")),
    )
}

pub(super) fn page(facts: &Facts, results: &Tournament, pools: &Pools) -> Page {
    let results = &results.ranked(facts.metric);
    let (title, size) = heading(facts, results, "tournament");
    let about = format!("{size} {INTERVALS}");
    // With more agents than seats, two agents meet in only some of the deals.
    let deals = results.head_to_head.iter().map(|pair| pair.deals).min().unwrap_or(results.deals);
    let spreads =
        || results.agents.iter().filter_map(|agent| Some((agent.marked().in_words(), agent.spread.as_ref()?)));
    let (findings, sections) = Evidence::weigh(deals, |evidence| {
        let mut sections = spreads().flat_map(|(name, spread)| solo::distribution(&name, spread)).collect_vec();
        sections.extend(ratings(evidence, results));
        sections.extend(standings(evidence, facts, results));
        sections.extend(head_to_head(evidence, results));
        sections.extend(spreads().flat_map(|(name, spread)| solo::mistakes(evidence, &name, spread)));
        sections.extend(balance::sections(evidence, facts, results, pools));
        (findings::of_tournament(evidence, facts, results), sections)
    });
    Page { title, findings, about, sections, ..Page::default() }
}

fn ratings(evidence: &Evidence, results: &Tournament) -> Option<Section> {
    let marks = results.ratings.iter().map(|own| Mark::new(&own.agent, own.rating, own.ci)).collect_vec();
    let sentence = extreme(evidence.ask("rating", marks.len()), &marks, false, 1.0, "The highest rating")
        + " A lead of 400 means finishing ahead ten times as often as behind.";
    (!marks.is_empty()).then(|| Section::dots("Ratings", "Elo rating", false, Some(0.0), marks, sentence))
}

fn standings(evidence: &Evidence, facts: &Facts, results: &Tournament) -> Vec<Section> {
    let agents = &results.agents;
    let score = facts.score.name;
    let marks = |figure: fn(&AgentResult) -> Estimate| -> Vec<Mark> {
        let mark = |agent| figure(agent).map(|(value, ci)| Mark::new(agent.marked().in_words(), value, ci));
        agents.iter().filter_map(mark).collect()
    };
    let means = marks(|agent| Some((agent.standing.mean?, agent.standing.mean_ci)));
    let (sign, best) = if facts.lowest_wins() { (-1.0, "The fewest points") } else { (1.0, "The highest score") };
    let sentence = match &means[..] {
        [only] => format!("{} holds every seat, so this is the game's own mean with that player.", only.name),
        _ => extreme(evidence.ask("mean", agents.len()), &means, false, sign, best),
    };
    let axis = format!("mean {}", score_axis(facts));
    let mut sections = vec![Section::dots(format!("Mean {score} by agent"), &axis, false, None, means, sentence)];
    if agents.len() > 1 && results.players > 1 {
        let wins = marks(|agent| Some((agent.standing.win_rate?, agent.standing.win_rate_ci)));
        let par = 1.0 / results.players as f64;
        let sentence = against(
            evidence.ask("win_rate", agents.len()),
            &wins,
            true,
            par,
            [
                "Clearly above an even share",
                "Clearly below an even share",
                "No agent clearly wins more than an even share.",
            ],
        );
        sections.push(Section::dots("Wins by agent", "share of its games", true, Some(par), wins, sentence));
    }
    sections
}

fn head_to_head(evidence: &Evidence, results: &Tournament) -> Vec<Section> {
    let pairs = &results.head_to_head;
    let marks = pairs.iter().map(|pair| {
        // Each pair is told from the side that led.
        let (first, second) =
            if pair.ahead_rate >= 0.5 { (&pair.agent, &pair.other) } else { (&pair.other, &pair.agent) };
        let (value, ci) = pair.ahead(first);
        Mark::new(format!("{first} over {second}"), value, ci)
    });
    let marks: Vec<Mark> = marks.sorted_by(|a, b| b.value.total_cmp(&a.value)).collect();
    let sentence = against(
        evidence.ask("ahead_rate", pairs.len()),
        &marks,
        true,
        0.5,
        ["Clearly ahead more often than behind", "", "No agent is clearly ahead of another."],
    );
    let mut sections =
        vec![Section::dots("Head to head", "how often it finishes ahead", true, Some(0.5), marks, sentence)];
    if results.agents.len() > 2 && !pairs.is_empty() {
        let sentence =
            "How often the agent of the row finishes ahead of the agent of the column. Equal scores count half.";
        sections.push(Section::table("Every pair", results.pairs_table(), sentence));
    }
    sections
}

pub(super) fn comparison(facts: &Facts, comparison: &Comparison) -> Page {
    let (title, size) = heading(facts, &comparison.results, "comparison");
    let name = comparison.results.agents.iter().map(|agent| agent.marked().in_words()).join(" less ");
    let marks =
        comparison.difference.map(|value| Mark::new(name, value, comparison.difference_ci)).into_iter().collect();
    let axis = comparison.metric_name(facts.score.name).to_owned()
        + if comparison.metric == Metric::Points { " (fewer is better)" } else { "" };
    let section = Section::dots(
        "The difference",
        &axis,
        comparison.metric == Metric::Wins,
        Some(0.0),
        marks,
        comparison.finding(facts.score.name),
    );
    let about = format!(
        "{size} The bar is a 95% confidence sequence, which allows for stopping as soon as the answer is clear."
    );
    let size = comparison.difference.map(|value| {
        let difference = shown(comparison.metric == Metric::Wins, value, comparison.difference_ci).join(" ");
        format!("The first less the second, in {axis}, is {}.", difference.trim_end())
    });
    let findings = [comparison.finding(facts.score.name)].into_iter().chain(size).collect();
    Page { title, findings, about, sections: vec![section], ..Page::default() }
}
