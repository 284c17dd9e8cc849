//! The document of `salad solo`, which plays the solo game in several settings.
//!
//! A setting, or cell, is one agent with one level of knowledge about food and one nutrient to order the row by.

use itertools::Itertools;
use salad_base::text::counted;
use salad_engine::food::Knowledge;
use salad_engine::solo::Achievement;
use salad_play::games::Facts;
use salad_stats::evidence::Evidence;
use salad_stats::numbers::{estimate, rate};
use salad_stats::summary::{Solo, SoloResult};
use salad_tables::profiles::is_people;

use super::caveats::{AgentName, footnotes};
use super::claims::{differ, extreme};
use super::phrases::{HOW_TO_READ, with_interval};
use super::titles;
use crate::document::{Chart, DataTable, Document, Entry, Mark, Plot, Section, row};

/// Names a cell by the part of its setting that a chart varies.
type CellName = fn(&SoloResult) -> String;

const KNOWLEDGE: CellName = |cell| cell.knowledge.to_string();
const NUTRIENT: CellName = |cell| cell.nutrient.to_string();

pub(super) fn document(facts: &Facts, results: &Solo) -> Document {
    // First comes the real game, in which the player chooses the nutrient, and within it the knowledge of real people.
    let cells = results.cells.iter().sorted_by_key(|cell| (cell.nutrient, !is_people(cell.knowledge))).collect_vec();
    let Some(&first) = cells.first() else { return Document::default() };
    let (same, others): (Vec<_>, Vec<_>) = cells.iter().copied().partition(|cell| cell.nutrient == first.nutrient);
    let name = AgentName::of_solo(first).with_signs();
    let who = if name == "naive" { "A newcomer (naive)" } else { &name };
    let (knowledge, nutrient, mean) = (first.knowledge, first.nutrient, with_interval(mean_score(first)));
    let mut sections = vec![
        titles::titles(&setting_name(first), &first.spread)
            .say(format!("{who} averages a score of {mean}, with knowledge {knowledge} and nutrient {nutrient}.")),
        titles_reached(
            "How often each player reaches a title, or a higher one",
            if same.len() > 1 { &same } else { &[] },
        ),
        titles_reached("How often each player reaches a title when the nutrient is fixed", &others),
    ];
    let players = by_player(results);
    let (findings, charts): (Vec<_>, Vec<_>) =
        Evidence::weigh(first.games, |evidence| players.iter().map(|cells| of_player(evidence, cells, first)).unzip());
    sections.extend(charts.into_iter().flatten());
    let size = format!("{} in each setting, on the same deals, seed {}.", counted(first.games, "game"), results.seed);
    Document {
        title: "Salad Master solo".to_owned(),
        method: vec![format!("{size} {}", facts.score.meaning), HOW_TO_READ.to_owned()],
        findings: findings.concat(),
        sections,
        footnotes: footnotes(results.cells.iter().map(AgentName::of_solo)),
        ..Document::default()
    }
}

fn mean_score(cell: &SoloResult) -> [String; 2] {
    estimate(cell.mean, cell.mean_ci, 2)
}

/// As in "naive with knowledge keen, by fiber".
fn setting_name(cell: &SoloResult) -> String {
    let by = cell.nutrient.fixed().map(|nutrient| format!(", by {nutrient}")).unwrap_or_default();
    format!("{} with knowledge {}{by}", AgentName::of_solo(cell).in_words(), cell.knowledge)
}

/// A row for each cell: its mean score, and how often it reaches each title above the lowest.
fn titles_reached(title: &str, cells: &[&SoloResult]) -> Section {
    let short_names =
        Achievement::ALL[1..].iter().filter_map(|own| own.name().split(' ').find(|&word| word != "Salad"));
    let header = ["agent", "knowledge", "nutrient", "mean"].into_iter().chain(short_names);
    let rows = cells.iter().map(|cell| {
        let first = [Entry::words(cell.knowledge), Entry::words(cell.nutrient), Entry::Estimate(mean_score(cell))];
        let reached = titles::reached(&cell.spread).into_iter().skip(1);
        let reached = reached.map(|title| Entry::number(format!("{:.2}%", 100.0 * title.rate)));
        row(AgentName::of_solo(cell).with_signs(), first.into_iter().chain(reached))
    });
    Section::new(title).table(DataTable::new(header, rows))
}

/// The cells of each player, with the knowledge `people` first. `heuristic` and `heuristic:knowledge=keen` count as
/// one player, since they differ only in their knowledge.
fn by_player(results: &Solo) -> Vec<Vec<&SoloResult>> {
    let player = |cell: &SoloResult| cell.agent.split(&format!(":knowledge={}", cell.knowledge)).collect::<String>();
    let order = results.cells.iter().map(|cell| cell.knowledge).sorted_by_key(|&own| !is_people(own)).collect_vec();
    let cells = results.cells.iter().sorted_by_key(|cell| order.iter().position(|&own| own == cell.knowledge));
    let cells = cells.unique_by(|cell| (player(cell), KNOWLEDGE(cell), NUTRIENT(cell))).collect_vec();
    let players = results.cells.iter().map(player).unique();
    players.map(|name| cells.iter().copied().filter(|cell| player(cell) == name).collect()).collect()
}

/// The findings and the charts for one player's cells. The document has already shown the titles of the cell `shown`.
fn of_player(evidence: &Evidence, cells: &[&SoloResult], shown: &SoloResult) -> (Vec<String>, Vec<Section>) {
    let player = AgentName::of_solo(cells[0]).in_words();
    // One cell is shown in full. It has the first nutrient, and real people's knowledge or else the middle level.
    let mut same_nutrient = cells.iter().copied().min_set_by_key(|cell| cell.nutrient);
    let middle = same_nutrient[(same_nutrient.len() - 1) / 2];
    let main = same_nutrient.iter().copied().find(|cell| cell.knowledge.is_profile()).unwrap_or(middle);
    let same_knowledge = cells.iter().copied().filter(|cell| cell.knowledge == main.knowledge).collect_vec();
    let varies_both = same_nutrient.len() > 1 && same_knowledge.len() > 1;

    let setting = setting_name(main);
    let mut findings = Vec::from_iter(titles::finding(&setting, &main.spread));
    let mut sections = Vec::new();
    if !std::ptr::eq(main, shown) {
        // The terminal has this cell's titles in `titles_reached` already, so this table is for the page only.
        let section = titles::titles(&setting, &main.spread);
        sections.push(Section { details: section.table, table: None, ..section });
    }
    sections.push(titles::scores(&setting, &main.spread));
    if same_nutrient.len() > 1 {
        let of = format!("{player}, nutrient {}", main.nutrient);
        findings.extend(dependence(evidence, "knowledge", &player, &same_nutrient, KNOWLEDGE));
        sections.push(stacked_titles(format!("Titles by knowledge: {of}"), &same_nutrient, KNOWLEDGE));
        // Perfect knowledge plays the whole deck, which would squeeze the other scores into a corner of the chart.
        if same_nutrient.len() > 2 {
            same_nutrient.retain(|cell| cell.knowledge != Knowledge::PERFECT);
        }
        sections.push(mean_scores(evidence, format!("Mean score by knowledge: {of}"), &same_nutrient, KNOWLEDGE));
    }
    if same_knowledge.len() > 1 {
        let of = format!("{player} with knowledge {}", main.knowledge);
        findings.extend(dependence(evidence, "nutrient", &of, &same_knowledge, NUTRIENT));
        sections.push(stacked_titles(format!("Titles by nutrient: {of}"), &same_knowledge, NUTRIENT));
        sections.push(mean_scores(evidence, format!("Mean score by nutrient: {of}"), &same_knowledge, NUTRIENT));
    }
    sections.extend(titles::mistakes(evidence, &setting, &main.spread));
    sections.extend(varies_both.then(|| every_setting(&player, cells)));
    (findings, sections)
}

fn means(cells: &[&SoloResult], name: CellName) -> Vec<Mark> {
    cells.iter().filter_map(|cell| Some(Mark::new(name(cell), cell.mean?, cell.mean_ci))).collect()
}

/// Says whether the mean score of `player` depends on `what`, which is the knowledge or the nutrient, and by how much.
fn dependence(evidence: &Evidence, what: &str, player: &str, cells: &[&SoloResult], name: CellName) -> Option<String> {
    let means = means(cells, name);
    let (low, high) = means.iter().minmax_by(|a, b| a.value.total_cmp(&b.value)).into_option()?;
    if !differ(evidence.ask(&format!("{what} of {player}"), means.len()), low, high) {
        return Some(format!("No {what} is clearly better than another for {player}."));
    }
    let [low, high] = [low, high].map(|mark| format!("{:.1} ({})", mark.value, mark.name));
    Some(format!("The {what} clearly matters: the mean score of {player} runs from {low} to {high}."))
}

fn mean_scores(evidence: &Evidence, title: String, cells: &[&SoloResult], name: CellName) -> Section {
    let means = means(cells, name);
    let sentence = extreme(evidence.ask(&title, means.len()), &means, false, 1.0, "The highest mean score");
    Section::new(title).chart(Chart::new(Plot::Dots(means), "length of the row", false)).say(sentence)
}

/// One bar for each cell, divided among the titles.
fn stacked_titles(title: String, cells: &[&SoloResult], name: CellName) -> Section {
    let rows = cells.iter().map(|cell| (name(cell), titles::title_marks(&cell.spread))).collect();
    let plot = Plot::Stacks { rows, key: titles::title_names(&cells[0].spread) };
    let masters = cells.iter().filter_map(|cell| {
        let master = titles::reached(&cell.spread).into_iter().nth(Achievement::Master as usize)?;
        Some(format!("{} {}", name(cell), rate(Some(master.rate), master.rate_ci)[0]))
    });
    let sentence = format!("The games that reach Salad Master or better: {}.", masters.format("; "));
    Section::new(title).chart(Chart::new(plot, titles::AXIS, true)).say(sentence)
}

/// A table of mean scores, with a row for each level of knowledge and a column for each nutrient.
fn every_setting(player: &str, cells: &[&SoloResult]) -> Section {
    let rows = cells.chunk_by(|a, b| a.knowledge == b.knowledge).collect_vec();
    let header = ["knowledge".to_owned()].into_iter().chain(rows[0].iter().map(|cell| NUTRIENT(cell)));
    let rows =
        rows.iter().map(|cells| row(cells[0].knowledge, cells.iter().map(|cell| Entry::Estimate(mean_score(cell)))));
    Section::new(format!("Mean score in every setting: {player}"))
        .details(DataTable::new(header, rows))
        .say("figures.csv also has the titles and the last foods of each setting.")
}
