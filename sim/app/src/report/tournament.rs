//! The documents of a tournament and of a comparison between two agents.

use itertools::Itertools;
use salad_base::text::{counted, grouped};
use salad_play::games::Facts;
use salad_stats::evidence::Evidence;
use salad_stats::numbers::{estimate, number, rate, shown};
use salad_stats::summary::{AgentResult, Comparison, Interval, Metric, Pair, Standing, Tournament, Verdict};

use super::caveats::{AgentName, footnotes};
use super::claims::{against, extreme};
use super::phrases::{HOW_TO_READ, axis_name, score_axis, with_interval};
use super::rules::Pools;
use super::{balance, declarer, findings, titles};
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

/// A document with the title, the size of the run and the footnotes. `kind` is "tournament" or "comparison".
fn begin(facts: &Facts, results: &Tournament, kind: &str, how_to_read: &str) -> Document {
    let Tournament { game, players, seed, .. } = results;
    let seats = if *players > 1 { format!(", {players} players") } else { String::new() };
    let [games, deals] = [counted(results.games, "game"), counted(results.deals, "deal")];
    let size = format!("{games} of {game} on {deals}, seed {seed}. {}", facts.score.meaning);
    Document {
        title: format!("{} {kind}{seats}", facts.title),
        method: [size].into_iter().chain(handicaps(&results.agents)).chain([how_to_read.into()]).collect(),
        footnotes: footnotes(results.agents.iter().map(AgentName::of)),
        ..Document::default()
    }
}

/// A sentence on who has a handicap, if anyone does.
fn handicaps(agents: &[AgentResult]) -> Option<String> {
    if let Ok(points) = agents.iter().map(|agent| agent.handicap).all_equal_value() {
        let advice = "The last agent listed fills the seats that are left, so list another after it.";
        return Some(format!("Every seat has a handicap of {} points, which favours nobody. {advice}", points?));
    }
    let starts =
        agents.iter().filter_map(|agent| Some(format!("{} starts with {} points", agent.agent, agent.handicap?)));
    Some(format!("Totals, wins and losses include the handicaps: {}.", starts.format(", and ")))
}

pub(super) fn document(facts: &Facts, results: &Tournament, pools: &Pools) -> Document {
    let results = &ranked(results, facts.metric);
    // With more agents than seats, two agents meet in only some of the deals.
    let deals = results.head_to_head.iter().map(|pair| pair.deals).min().unwrap_or(results.deals);
    let solo_players =
        || results.agents.iter().filter_map(|agent| Some((AgentName::of(agent).in_words(), agent.spread.as_ref()?)));
    let (findings, sections) = Evidence::weigh(deals, |evidence| {
        let agents = results.agents.iter().map(|agent| (AgentName::of(agent).with_signs(), &agent.standing));
        let mut sections = vec![standings(facts, results, "agent", agents.collect())];
        for (name, spread) in solo_players() {
            sections.extend([titles::titles(&name, spread), titles::scores(&name, spread)]);
        }
        sections.extend([ratings(evidence, results), mean_scores(evidence, facts, results)]);
        sections.extend((results.agents.len() > 1 && results.players > 1).then(|| wins(evidence, results)));
        sections.push(head_to_head(evidence, results));
        sections.extend((results.agents.len() > 2 && !results.head_to_head.is_empty()).then(|| every_pair(results)));
        let seats = results.seats.iter().map(|seat| (seat.seat.to_string(), &seat.standing));
        sections.extend((results.players > 1).then(|| standings(facts, results, "seat", seats.collect())));
        sections.extend(points_by_hand(&results.agents));
        sections.extend(declarer::section(&[(String::new(), &results.balance)]));
        sections.extend(solo_players().flat_map(|(name, spread)| titles::mistakes(evidence, &name, spread)));
        sections.extend(balance::sections(evidence, facts, results, pools));
        (findings::of_tournament(evidence, facts, results), sections)
    });
    Document { findings, sections, ..begin(facts, results, "tournament", HOW_TO_READ) }
}

/// The same results with the best agent first. Agents go by their ratings, or without ratings by `metric`.
fn ranked(results: &Tournament, metric: Metric) -> Tournament {
    let merit = |own: &AgentResult| {
        let rating = results.ratings.iter().find(|rated| rated.agent == own.agent).map(|rated| rated.rating);
        let figure = match metric {
            Metric::Points => own.standing.mean.map(|points| -points),
            Metric::Wins => own.standing.win_rate,
            Metric::Score => own.standing.mean,
        };
        rating.or(figure).unwrap_or(f64::MIN)
    };
    let mut ranked = results.clone();
    ranked.agents.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    ranked
}

/// The games, mean score, wins and losses of each agent or each seat. `whose` is "agent" or "seat".
fn standings(facts: &Facts, results: &Tournament, whose: &str, rows: Vec<(String, &Standing)>) -> Section {
    let has_wins = results.players > 1;
    let has_losses = has_wins && facts.lowest_wins();
    let header = [whose, "games", facts.score.name].into_iter();
    let header = header.chain(has_wins.then_some("wins")).chain(has_losses.then_some("losses"));
    let rows = rows.iter().map(|(name, own)| {
        let mut figures = vec![estimate(own.mean, own.mean_ci, facts.score.digits)];
        figures.extend(has_wins.then(|| rate(own.win_rate, own.win_rate_ci)));
        let losses = own.losses.as_ref().map(|losses| rate(losses.loss_rate, losses.loss_rate_ci));
        figures.extend(has_losses.then(|| losses.unwrap_or_default()));
        row(name, [Entry::number(grouped(own.games))].into_iter().chain(figures.into_iter().map(Entry::Estimate)))
    });
    Section::new(format!("Results by {whose}")).table(DataTable::new(header, rows))
}

fn points_by_hand(agents: &[AgentResult]) -> Option<Section> {
    let first = agents.first().filter(|first| !first.hands.is_empty())?;
    let has_handicaps = agents.iter().any(|agent| agent.handicap.is_some());
    let header = ["agent"].into_iter().chain(first.hands.iter().map(|hand| hand.hand.as_str()));
    let rows = agents.iter().map(|agent| {
        let hands = agent.hands.iter().map(|hand| Entry::number(number(hand.mean, 1)));
        let handicap = has_handicaps.then(|| Entry::number(agent.handicap.unwrap_or(0)));
        row(AgentName::of(agent).with_signs(), hands.chain(handicap))
    });
    let table = DataTable::new(header.chain(has_handicaps.then_some("handicap")), rows);
    Some(Section::new("Mean points in each hand").table(table))
}

fn ratings(evidence: &Evidence, results: &Tournament) -> Section {
    let marks = results.ratings.iter().map(|own| Mark::new(&own.agent, own.rating, own.ci)).collect_vec();
    let sentence = extreme(evidence.ask("rating", marks.len()), &marks, false, 1.0, "The highest rating");
    let rows = marks.iter().map(|mark| row(&mark.name, [Entry::Estimate(estimate(Some(mark.value), mark.ci, 0))]));
    let table = DataTable::new(["agent", "Elo rating"], rows);
    let section = Section::new("Ratings").chart(Chart::new(Plot::Dots(marks), "Elo rating", false).baseline(0.0));
    Section { details: None, ..section }
        .table(table)
        .say(sentence)
        .say("An agent that is rated 400 above another finishes ahead of it ten times as often as behind.")
}

/// A mark for each agent that has a value for `figure`.
fn agent_marks(results: &Tournament, figure: fn(&Standing) -> (Option<f64>, Option<Interval>)) -> Vec<Mark> {
    let mark = |agent: &AgentResult| {
        let (value, ci) = figure(&agent.standing);
        Some(Mark::new(AgentName::of(agent).in_words(), value?, ci))
    };
    results.agents.iter().filter_map(mark).collect()
}

fn mean_scores(evidence: &Evidence, facts: &Facts, results: &Tournament) -> Section {
    let means = agent_marks(results, |own| (own.mean, own.mean_ci));
    let (sign, best) = if facts.lowest_wins() { (-1.0, "The fewest points") } else { (1.0, "The highest score") };
    let sentence = match &means[..] {
        [only] => format!("{} holds every seat, so this is the game's own mean with that player.", only.name),
        _ => extreme(evidence.ask("mean", results.agents.len()), &means, false, sign, best),
    };
    let chart = Chart::new(Plot::Dots(means), format!("mean {}", score_axis(facts)), false);
    Section::new(format!("Mean {} by agent", facts.score.name)).chart(chart).say(sentence)
}

fn wins(evidence: &Evidence, results: &Tournament) -> Section {
    let wins = agent_marks(results, |own| (own.win_rate, own.win_rate_ci));
    let even_share = 1.0 / results.players as f64;
    let words = [
        "Clearly winning more than an even share of the games",
        "Clearly winning less",
        "No agent clearly wins more than an even share of the games.",
    ];
    let sentence = against(evidence.ask("win_rate", results.agents.len()), &wins, true, even_share, words);
    let chart = Chart::new(Plot::Dots(wins), "share of its games", true).baseline(even_share);
    Section::new("Wins by agent").chart(chart).say(sentence)
}

fn head_to_head(evidence: &Evidence, results: &Tournament) -> Section {
    let marks = results.head_to_head.iter().map(|pair| {
        // The agent that was ahead more often is named first.
        let (first, second) =
            if pair.ahead_rate >= 0.5 { (&pair.agent, &pair.other) } else { (&pair.other, &pair.agent) };
        let (value, ci) = pair.ahead(first);
        Mark::new(format!("{first} over {second}"), value, ci)
    });
    let marks = marks.sorted_by(|a, b| b.value.total_cmp(&a.value)).collect_vec();
    let words = ["Clearly ahead more often than behind", "", "No agent is clearly ahead of another."];
    let sentence = against(evidence.ask("ahead_rate", marks.len()), &marks, true, 0.5, words);
    let chart = Chart::new(Plot::Dots(marks), "how often it finishes ahead", true).baseline(0.5);
    Section::new("Head to head").chart(chart).say(sentence)
}

fn every_pair(results: &Tournament) -> Section {
    let labels = results.agents.iter().map(|agent| agent.agent.as_str());
    let ahead = |own: &str, other: &str| {
        let is_theirs = |pair: &&Pair| [[own, other], [other, own]].contains(&[&pair.agent, &pair.other]);
        let found = results.head_to_head.iter().find(is_theirs).map(|pair| pair.ahead(own));
        found.map_or(Entry::number("-"), |(value, ci)| Entry::value(true, value, ci))
    };
    let rows = labels.clone().map(|own| row(own, labels.clone().map(|other| ahead(own, other))));
    Section::new("Every pair").table(DataTable::new(["finishes ahead of"].into_iter().chain(labels.clone()), rows)).say(
        "This is how often the agent of the row finishes ahead of the agent of the column. Equal scores count half.",
    )
}

pub(super) fn comparison(facts: &Facts, comparison: &Comparison) -> Document {
    let Comparison { results, difference, difference_ci, metric, .. } = comparison;
    let by_wins = *metric == Metric::Wins;
    let measure = if by_wins { "wins" } else { facts.score.name };
    let games = counted(results.games, "game");
    let margin =
        if by_wins { format!("{}%", (1e8 * comparison.margin).round() / 1e6) } else { comparison.margin.to_string() };
    let verdict = match (&comparison.stronger, comparison.verdict) {
        (Some(stronger), _) if !results.agents.iter().map(|agent| agent.handicap).all_equal() => {
            format!("{stronger} comes out ahead with the handicaps, after {games}.")
        }
        (Some(stronger), _) => format!("{stronger} is stronger, after {games}."),
        (_, Verdict::Equivalent) => format!("The two agents differ by less than {margin} in {measure}, after {games}."),
        _ => format!("Undecided after {games}: neither is clearly stronger, and they may differ by over {margin}."),
    };

    let name = results.agents.iter().map(|agent| AgentName::of(agent).in_words()).join(" minus ");
    let axis = axis_name(measure, *metric == Metric::Points);
    let size = difference
        .map(|value| format!("In {axis}, {name} is {}.", with_interval(shown(by_wins, value, *difference_ci))));
    let entry = |value: Option<f64>, ci| [value.map_or(Entry::number("-"), |value| Entry::value(by_wins, value, ci))];
    let agents = results.agents.iter().map(|agent| {
        let value = if by_wins { agent.standing.win_rate } else { agent.standing.mean };
        row(AgentName::of(agent).with_signs(), entry(value, None))
    });
    let table =
        DataTable::new(["agent", measure], agents.chain([row("difference", entry(*difference, *difference_ci))]));
    let marks = Vec::from_iter(difference.map(|value| Mark::new(name, value, *difference_ci)));
    let chart = Chart::new(Plot::Dots(marks), axis, by_wins).baseline(0.0).caption(&verdict);
    let section = Section { details: None, ..Section::new("The difference").chart(chart) }.table(table);
    let how_to_read = "Each deal is played twice, with the agents' seats swapped. The brackets hold a 95% interval that \
        allows for stopping as soon as the answer is known (a confidence sequence).";
    let findings = [verdict].into_iter().chain(size).collect();
    Document { findings, sections: vec![section], ..begin(facts, results, "comparison", how_to_read) }
}
