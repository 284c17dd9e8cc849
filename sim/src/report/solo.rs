//! The page of a solo run.

use itertools::Itertools;
use salad_engine::food::Knowledge;
use salad_engine::solo::Achievement;

use super::chart::{Chart, Mark, Plot, Series};
use super::claims::{extreme, together};
use super::page::{Page, Section};
use super::tournament::INTERVALS;
use crate::base::text::counted;
use crate::profiles::is_people;
use crate::stats::numbers::rate;
use crate::stats::summary::{Share, Solo, SoloResult, Spread, WrongPair};

fn marks(shares: &[Share]) -> Vec<Mark> {
    shares.iter().map(|share| Mark::new(&share.name, share.rate, share.rate_ci)).collect()
}

/// One setting's titles, and the foods and pairs that ended its games.
pub(super) fn spread(of: &str, spread: &Spread) -> [Section; 3] {
    let best = spread.titles.iter().rfind(|title| title.games > 0).map(|title| {
        let share = rate(Some(title.rate), title.rate_ci).join(" ");
        format!("The highest title earned is {}, in {}, which is {share}.", title.name, counted(title.games, "game"))
    });
    [
        Section::dots(
            format!("Titles: {of}"),
            "share of games",
            true,
            None,
            marks(&spread.titles),
            best.unwrap_or_default(),
        ),
        last_foods(of, spread),
        wrong_pairs(of, spread),
    ]
}

fn wrong_pairs(of: &str, spread: &Spread) -> Section {
    let pairs = marks(&spread.wrong_pairs.iter().map(WrongPair::share).collect_vec());
    let sentence = extreme(&pairs, 1.0, "The commonest mistake") + " The first food of each pair really has more.";
    Section::dots(format!("Pairs put the wrong way round: {of}"), "share of games", true, None, pairs, sentence)
}

fn last_foods(of: &str, spread: &Spread) -> Section {
    let foods = marks(&spread.last_foods);
    let sentence =
        extreme(&foods, 1.0, "The food that ends most games") + " The chart has at most the ten that end most.";
    Section::dots(format!("Foods that end the game: {of}"), "share of games", true, None, foods, sentence)
}

pub(super) fn page(results: &Solo) -> Page {
    let each = results.cells.first().map_or(0, |cell| cell.games);
    let mut sections = Vec::new();
    let cells = results.cells.iter().sorted_by_key(|cell| !is_people(cell.knowledge)).collect_vec();
    for agent in results.cells.iter().map(|cell| &cell.agent).unique() {
        let cells = cells.iter().copied().filter(|cell| cell.agent == *agent).collect_vec();
        let name = cells[0].marked().in_words();
        // Profiles have no place on the line from blind to perfect.
        let (profiles, levels): (Vec<&SoloResult>, Vec<_>) = cells.iter().partition(|cell| cell.knowledge.is_profile());
        let is_alone = cells.iter().map(|cell| cell.knowledge).all_equal();
        for cells in profiles.chunk_by(|a, b| a.knowledge == b.knowledge) {
            sections.extend(one_knowledge(&name, cells, is_alone));
        }
        if !profiles.is_empty() && !is_alone {
            sections.push(by_knowledge(&name, &cells));
        }
        match levels.iter().map(|cell| cell.knowledge).all_equal_value() {
            Ok(_) => sections.extend(one_knowledge(&name, &levels, is_alone)),
            Err(_) => sections.extend(by_level(&name, &levels)),
        }
    }
    let about =
        format!("{} in each setting, on the same deals, seed {}. {INTERVALS}", counted(each, "game"), results.seed);
    Page { title: "Salad Master solo".to_owned(), about, sections }
}

fn setting(agent: &str, cell: &SoloResult) -> String {
    format!("{agent}, {}, {}", cell.knowledge, cell.nutrient)
}

fn mean_dots(title: String, cells: &[&SoloResult], name: fn(&SoloResult) -> String) -> Section {
    let means = cells.iter().filter_map(|cell| Some(Mark::new(name(cell), cell.mean?, cell.mean_ci))).collect_vec();
    let sentence = extreme(&together(&means, cells[0].games.saturating_sub(1), means.len()), 1.0, "The longest rows");
    Section::dots(title, "length of the row", false, None, means, sentence)
}

/// The cells of one knowledge. Unless it `is_alone` on the page, only its first nutrient is shown in full.
fn one_knowledge(agent: &str, cells: &[&SoloResult], is_alone: bool) -> Vec<Section> {
    let in_full = cells.iter().sorted_by_key(|cell| cell.nutrient).take(if is_alone { cells.len() } else { 1 });
    let mut sections = in_full.flat_map(|cell| spread(&setting(agent, cell), &cell.spread)).collect_vec();
    if cells.len() > 1 {
        let title = format!("Mean score: {agent}, {}", cells[0].knowledge);
        sections.insert(if is_alone { 0 } else { 1 }, mean_dots(title, cells, |cell| cell.nutrient.to_string()));
    }
    sections
}

/// Profiles beside levels, in the first nutrient.
fn by_knowledge(agent: &str, cells: &[&SoloResult]) -> Section {
    let mut cells = cells.iter().copied().min_set_by_key(|cell| cell.nutrient);
    // Perfect knowledge plays the whole deck, which would flatten the rest.
    if cells.len() > 2 {
        cells.retain(|cell| cell.knowledge != Knowledge::PERFECT);
    }
    let title = format!("Mean score by knowledge: {agent}, nutrient {}", cells[0].nutrient);
    mean_dots(title, &cells, |cell| cell.knowledge.to_string())
}

/// The cells of several levels, or of none.
fn by_level(agent: &str, cells: &[&SoloResult]) -> Vec<Section> {
    let nutrients = cells.iter().copied().into_group_map_by(|cell| cell.nutrient).into_values();
    let nutrients = nutrients.sorted_by_key(|cells| cells[0].nutrient).collect_vec();
    let Some(first) = nutrients.first() else { return Vec::new() };
    let levels = first.iter().map(|cell| cell.knowledge.to_string()).collect_vec();
    let mut sections = vec![means(agent, &nutrients, &levels)];
    sections.extend(nutrients.iter().map(|cells| titles(agent, cells, &levels)));
    // The level in the middle, since the best players seldom fail and the worst fail on anything.
    let middle = nutrients.iter().filter_map(|cells| cells.get((levels.len() - 1) / 2));
    sections.extend(middle.map(|cell| last_foods(&setting(agent, cell), &cell.spread)));
    sections
}

fn line(name: impl ToString, cells: &[&SoloResult], figure: impl Fn(&SoloResult) -> Option<Mark>) -> Series {
    (
        name.to_string(),
        cells.iter().enumerate().filter_map(|(place, cell)| Some((place as f64, figure(cell)?))).collect(),
    )
}

fn means(agent: &str, nutrients: &[Vec<&SoloResult>], levels: &[String]) -> Section {
    // Perfect knowledge plays the whole deck, which would flatten the other levels.
    let levels = levels.strip_suffix(&["perfect".to_owned()]).filter(|rest| rest.len() > 1).unwrap_or(levels);
    let mean = |cell: &SoloResult| Some(Mark::new(cell.knowledge, cell.mean?, cell.mean_ci));
    let series =
        nutrients.iter().map(|cells| line(cells[0].nutrient, &cells[..cells.len().min(levels.len())], mean)).collect();
    let fixed = nutrients.iter().filter(|cells| cells[0].nutrient.fixed().is_some()).collect_vec();
    let easiest = levels.iter().enumerate().filter(|_| fixed.len() > 1).filter_map(|(level, name)| {
        let cells = fixed.iter().filter_map(|cells| cells.get(level));
        let marks =
            cells.filter_map(|cell| Some(Mark::new(cell.nutrient, cell.mean?, Some(cell.mean_ci?)))).collect_vec();
        let joint = together(&marks, fixed[0][0].games.saturating_sub(1), fixed.len() * levels.len());
        (marks.len() > 1).then(|| extreme(&joint, 1.0, &format!("Easiest at {name}")))
    });
    let sentence = Some(easiest.collect_vec().join(" ")).filter(|sentence| !sentence.is_empty());
    let plot = Plot::Lines { series, along: "knowledge", ticks: levels.to_vec() };
    let chart = Chart { plot, axis: "length of the row".to_owned(), share: false, par: None };
    Section::new(
        format!("Mean score: {agent}"),
        chart,
        sentence.unwrap_or_else(|| "The mean length of the row at each level of knowledge.".to_owned()),
    )
}

fn titles(agent: &str, cells: &[&SoloResult], levels: &[String]) -> Section {
    let share = |cell: &SoloResult, title: usize| {
        cell.spread.titles.get(title).map(|share| Mark::new(cell.knowledge, share.rate, share.rate_ci))
    };
    let series =
        Achievement::ALL.iter().enumerate().map(|(title, name)| line(name, cells, |cell| share(cell, title))).collect();
    let master = Achievement::Master as usize;
    let rates = cells
        .iter()
        .filter_map(|cell| share(cell, master))
        .map(|mark| format!("{} {}", mark.name, rate(Some(mark.value), mark.ci).join(" ")));
    let sentence = format!("Games that end with exactly the title Salad Master: {}.", rates.collect_vec().join("; "));
    let chart = Chart {
        plot: Plot::Lines { series, along: "knowledge", ticks: levels.to_vec() },
        axis: "share of games".to_owned(),
        share: true,
        par: None,
    };
    Section::new(format!("Titles: {agent}, nutrient {}", cells[0].nutrient), chart, sentence)
}
