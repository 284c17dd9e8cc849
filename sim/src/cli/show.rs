//! Results as tables and bars for a terminal.

use crate::Summary;
use crate::summary::{AgentResult, Figures, Interval, Privilege, Solo, SoloResult, Spread, Tournament};
use crate::text::grouped;
use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;
use salad_engine::solo::{Achievement, NutrientRule};

/// The width of a bar that stands for every game.
const BAR: f64 = 40.0;

/// One shade for each title, from the lowest.
const SHADES: [char; 6] = ['·', '░', '▒', '▓', '▚', '█'];

pub(crate) fn summary(summary: &Summary) -> String {
    let sections = match summary {
        Summary::Tournament(results) => tournament(results),
        Summary::Solo(results) => solo(results),
    };
    sections.iter().filter(|section| !section.is_empty()).join("\n\n") + "\n"
}

fn tournament(results: &Tournament) -> Vec<String> {
    let Tournament { game, players, seed, .. } = results;
    let (score, goal, digits) = match game.as_str() {
        "tricks" => ("points", "The lowest total wins and the highest loses.", 1),
        "master" => ("objectives", "The most objectives win.", 3),
        _ => ("score", "The score is the length of the row.", 2),
    };
    let size = format!("{} games on {} deals", grouped(results.games), grouped(results.deals));
    let seats = if *players == 1 { String::new() } else { format!(", {players} players") };
    let mut sections = vec![format!("{game}{seats}: {size}, seed {seed}\n{goal} Brackets hold 95% intervals.")];

    let standings = |first: &str, rows: Vec<(String, &Figures)>| {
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
        table(&header[..width], rows)
    };
    sections.push(standings(
        "agent",
        results.agents.iter().map(|agent| (marked(&agent.agent, agent.sees), &agent.figures)).collect(),
    ));
    if *players > 1 {
        sections
            .push(standings("seat", results.seats.iter().map(|seat| (seat.seat.to_string(), &seat.figures)).collect()));
    }
    sections.push(by_hand(&results.agents));
    sections.extend(
        results.agents.iter().filter_map(|agent| Some(format!("{}\n{}", agent.agent, titles(agent.spread.as_ref()?)))),
    );
    sections.push(footnotes(results.agents.iter().map(|agent| agent.sees)));
    sections
}

fn by_hand(agents: &[AgentResult]) -> String {
    let Some(first) = agents.first().filter(|first| !first.hands.is_empty()) else { return String::new() };
    let header: Vec<&str> =
        ["points by hand"].into_iter().chain(first.hands.iter().map(|hand| hand.hand.as_str())).collect();
    let rows = agents.iter().map(|agent| {
        let means = agent.hands.iter().map(|hand| number(hand.mean, 1));
        [marked(&agent.agent, agent.sees)].into_iter().chain(means).collect()
    });
    table(&header, rows)
}

fn solo(results: &Solo) -> Vec<String> {
    let each = grouped(results.cells.first().map_or(0, |cell| cell.games));
    let mut sections = vec![format!(
        "solo: {each} games in each setting, on the same deals, seed {}\nThe score is the length of the row. Brackets hold 95% intervals.",
        results.seed
    )];
    let heading = |cell: &SoloResult| {
        let [mean, interval] = estimate(cell.mean, cell.mean_ci, 2);
        let name = marked(&cell.agent, cell.sees);
        format!("{name}, knowledge {}, nutrient {}: mean {mean} {interval}", cell.knowledge, cell.nutrient)
            .trim_end()
            .to_owned()
    };
    // The real game gets a bar for each title. Fixed nutrients get one line each, unless they are all there is.
    let first = results.cells.iter().map(|cell| cell.nutrient).min().unwrap_or(NutrientRule::Choose);
    let in_full = results.cells.iter().filter(|cell| cell.nutrient == first);
    sections.extend(in_full.map(|cell| format!("{}\n{}", heading(cell), titles(&cell.spread))));

    if results.cells.iter().any(|cell| cell.nutrient != first) {
        let rows = results.cells.iter().map(|cell| {
            let [mean, interval] = estimate(cell.mean, cell.mean_ci, 2);
            vec![
                marked(&cell.agent, cell.sees),
                cell.knowledge.to_string(),
                cell.nutrient.to_string(),
                mean,
                interval,
                stacked(&cell.spread),
            ]
        });
        sections.push(table(&["agent", "knowledge", "nutrient", "mean", "", "titles"], rows));
        let key: Vec<String> =
            SHADES.iter().zip(Achievement::ALL).map(|(shade, title)| format!("{shade} {title}")).collect();
        sections.push(key.chunks(3).map(|line| line.join("   ")).join("\n"));
    }
    sections.push(footnotes(results.cells.iter().map(|cell| cell.sees)));
    sections
}

/// Each title's count, and its share of the games.
fn shares(spread: &Spread) -> impl Iterator<Item = (Achievement, u64, f64)> {
    let games = spread.achievements.values().sum::<u64>().max(1) as f64;
    Achievement::ALL.iter().map(move |title| {
        let count = spread.achievements.get(title).copied().unwrap_or(0);
        (*title, count, count as f64 / games)
    })
}

/// A bar for each title.
fn titles(spread: &Spread) -> String {
    let lines = shares(spread).map(|(title, count, share)| {
        // Any title that was earned at all shows a sliver.
        let eighths = (8.0 * BAR * share).round().max(count.min(1) as f64) as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let percent = if count > 0 && share < 5e-5 { "<0.01".to_owned() } else { format!("{:.2}", 100.0 * share) };
        format!("  {title:<28} {:>11} {percent:>6}%  {bar}", grouped(count)).trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// All the titles in one bar.
fn stacked(spread: &Spread) -> String {
    let (mut bar, mut so_far) = (Vec::new(), 0.0);
    for ((_, _, share), shade) in shares(spread).zip(SHADES) {
        so_far += share;
        bar.resize((BAR * so_far).round() as usize, shade);
    }
    bar.into_iter().collect()
}

fn marked(label: &str, sees: Option<Privilege>) -> String {
    sees.map_or_else(|| label.to_owned(), |sees| format!("{label} {}", footnote(sees).0))
}

fn footnote(sees: Privilege) -> (&'static str, &'static str) {
    match sees {
        Privilege::Names => ("†", "sees the names of foods, and could look their values up"),
        _ => ("*", "cheats: it sees every hidden card and value"),
    }
}

fn footnotes(privileges: impl Iterator<Item = Option<Privilege>>) -> String {
    privileges.flatten().map(footnote).unique().map(|(mark, meaning)| format!("{mark} {meaning}")).join("\n")
}

fn number(value: Option<f64>, digits: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.digits$}"))
}

/// A figure and its interval, with more digits where the ends would otherwise look the same.
fn estimate(value: Option<f64>, interval: Option<Interval>, digits: usize) -> [String; 2] {
    let Some([low, high]) = interval else { return [number(value, digits), String::new()] };
    let differ = |digits: &usize| number(Some(low), *digits) != number(Some(high), *digits);
    let digits = (digits..digits + 4).find(differ).unwrap_or(digits + 4);
    [number(value, digits), format!("[{low:.digits$}, {high:.digits$}]")]
}

fn rate(value: Option<f64>, interval: Option<Interval>) -> [String; 2] {
    let [percent, interval] =
        estimate(value.map(|rate| 100.0 * rate), interval.map(|ends| ends.map(|end| 100.0 * end)), 1);
    [if value.is_some() { percent + "%" } else { percent }, interval]
}

/// Names and intervals line up on the left, and numbers on the right.
fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, (column, name)) in table.column_iter_mut().zip(header).enumerate() {
        let is_text = index == 0 || ["", "knowledge", "nutrient", "titles"].contains(name);
        column.set_cell_alignment(if is_text { CellAlignment::Left } else { CellAlignment::Right });
        column.set_padding((if index == 0 { 0 } else { 1 + u16::from(!name.is_empty()) }, 0));
    }
    table.trim_fmt()
}
