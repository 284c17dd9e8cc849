//! The standings of a tournament, and the verdict of a comparison.

use itertools::Itertools;
use salad_base::text::{counted, grouped, tabulated};
use salad_play::games::figures::catalogue::Described;
use salad_play::games::{Facts, ScoreFacts};
use salad_stats::numbers::{estimate, number, rate, shown};
use salad_stats::summary::{AgentResult, Comparison, Metric, Standing, Tournament};

use super::solo::titles;
use super::{footnotes, table};

pub(super) fn tournament(facts: &Facts, results: &Tournament) -> Vec<String> {
    let results = &results.ranked(facts.metric);
    let Tournament { game, players, seed, .. } = results;
    let ScoreFacts { name: score, meaning: goal, digits, .. } = facts.score;
    let size = format!("{} on {}", counted(results.games, "game"), counted(results.deals, "deal"));
    let seats = if *players == 1 { String::new() } else { format!(", {players} players") };
    let mut sections = vec![format!("{game}{seats}: {size}, seed {seed}\n{goal} Brackets hold 95% intervals.")];

    let standings = |first: &str, rows: Vec<(String, &Standing)>| {
        let losses = rows.iter().any(|(_, figures)| figures.losses.is_some());
        let header = [first, "games", score, "", "wins", "", "losses", ""];
        let width = if *players == 1 { 4 } else { 6 + 2 * usize::from(losses) };
        let rows = rows.into_iter().map(|(name, figures)| {
            let mut row = vec![name, grouped(figures.games)];
            row.extend(estimate(figures.mean, figures.mean_ci, digits));
            row.extend(rate(figures.win_rate, figures.win_rate_ci));
            row.extend(figures.losses.iter().flat_map(|losses| rate(losses.loss_rate, losses.loss_rate_ci)));
            row[..width].to_vec()
        });
        tabulated(&header[..width], rows)
    };
    sections.push(standings(
        "agent",
        results.agents.iter().map(|agent| (agent.marked().with_signs(), &agent.standing)).collect(),
    ));
    if results.agents.len() > 2 && !results.head_to_head.is_empty() {
        sections.extend([ratings(results), table(results.pairs_table())]);
    }
    if *players > 1 {
        sections.push(standings(
            "seat",
            results.seats.iter().map(|seat| (seat.seat.to_string(), &seat.standing)).collect(),
        ));
    }
    sections.push(by_hand(&results.agents));
    sections.extend(
        results.agents.iter().filter_map(|agent| Some(format!("{}\n{}", agent.agent, titles(agent.spread.as_ref()?)))),
    );
    sections.push(balance(results));
    sections.push(footnotes(results.agents.iter().map(|agent| agent.marked())));
    sections
}

fn ratings(results: &Tournament) -> String {
    let rows = results
        .ratings
        .iter()
        .map(|own| [own.agent.clone()].into_iter().chain(estimate(Some(own.rating), own.ci, 0)).collect());
    if results.ratings.is_empty() { String::new() } else { tabulated(&["agent", "Elo rating", ""], rows) }
}

fn by_hand(agents: &[AgentResult]) -> String {
    let Some(first) = agents.first().filter(|first| !first.hands.is_empty()) else { return String::new() };
    let header: Vec<&str> =
        ["points by hand"].into_iter().chain(first.hands.iter().map(|hand| hand.hand.as_str())).collect();
    let rows = agents.iter().map(|agent| {
        let means = agent.hands.iter().map(|hand| number(hand.mean, 1));
        [agent.marked().with_signs()].into_iter().chain(means).collect()
    });
    tabulated(&header, rows)
}

fn balance(results: &Tournament) -> String {
    let brief = results.balance.iter().filter_map(|figure| {
        let name = (figure.about()?.headline)(figure.title(), figure.item.as_deref())?;
        Some([name].into_iter().chain(figure.shown()).collect())
    });
    Some(brief.collect_vec())
        .filter(|rows| !rows.is_empty())
        .map_or_else(String::new, |rows| tabulated(&["balance", "estimate", ""], rows.into_iter()))
}

pub(super) fn comparison(facts: &Facts, comparison: &Comparison) -> Vec<String> {
    let Comparison { results, difference, difference_ci, .. } = comparison;
    let wins = comparison.metric == Metric::Wins;
    let metric = comparison.metric_name(facts.score.name);
    let row = |name: String, value: Option<f64>, ci| {
        [name].into_iter().chain(value.map(|value| shown(wins, value, ci)).unwrap_or_default()).collect()
    };
    let agents = results.agents.iter().map(|agent| {
        row(agent.marked().with_signs(), if wins { agent.standing.win_rate } else { agent.standing.mean }, None)
    });
    vec![
        comparison.finding(facts.score.name),
        tabulated(&["agent", metric, ""], agents.chain([row("difference".to_owned(), *difference, *difference_ci)])),
        format!(
            "{}, each in a seating and its mirror, seed {}. The 95% interval allows for stopping early.",
            counted(results.deals, "deal"),
            results.seed
        ),
        footnotes(results.agents.iter().map(|agent| agent.marked())),
    ]
}
