//! The page of a solo run.

use itertools::Itertools;
use salad_engine::food::Knowledge;
use salad_engine::solo::Achievement;

use super::chart::{Chart, Mark, Plot};
use super::claims::{extreme, together};
use super::findings;
use super::page::{Page, Section};
use super::tournament::INTERVALS;
use crate::base::text::counted;
use crate::profiles::is_people;
use crate::stats::interval::count_interval;
use crate::stats::numbers::{estimate, rate};
use crate::stats::summary::{Share, Solo, SoloResult, Spread, WrongPair};

fn marks(shares: &[Share]) -> Vec<Mark> {
    shares.iter().map(|share| Mark::new(&share.name, share.rate, share.rate_ci)).collect()
}

/// Each title's mark, in its own colour.
fn title_marks(spread: &Spread) -> Vec<Mark> {
    marks(&spread.titles).into_iter().enumerate().map(|(series, mark)| Mark { series, ..mark }).collect()
}

fn title_names(spread: &Spread) -> Vec<String> {
    spread.titles.iter().map(|title| title.name.clone()).collect()
}

/// One setting's scores and titles.
pub(super) fn distribution(of: &str, spread: &Spread) -> [Section; 2] {
    let all: u64 = spread.scores.values().sum();
    // Titles rise with the score, so their counts say where each begins.
    let title_of = |below: u64| {
        let reached = spread
            .titles
            .iter()
            .scan(0, |games, title| Some(std::mem::replace(games, *games + title.games) + title.games));
        reached.take_while(|&games| games <= below).count()
    };
    let columns = spread.scores.iter().scan(0, |below, (&score, &games)| {
        let mark = Mark::new(score, games as f64 / all as f64, count_interval(games, all, 1));
        let series = title_of(std::mem::replace(below, *below + games));
        Some((f64::from(score), Mark { series, ..mark }))
    });
    let columns = columns.collect_vec();
    let commonest = columns.iter().map(|(_, mark)| mark).max_by(|a, b| a.value.total_cmp(&b.value));
    let scores = commonest.zip(columns.last()).map(|(commonest, (_, highest))| {
        let share = &rate(Some(commonest.value), None)[0];
        format!("The commonest score is {}, in {share} of the games. The highest is {}.", commonest.name, highest.name)
    });
    let best = spread.titles.iter().rfind(|title| title.games > 0).map(|title| {
        let share = rate(Some(title.rate), title.rate_ci).join(" ");
        format!("The highest title earned is {}, in {}, which is {share}.", title.name, counted(title.games, "game"))
    });
    let chart = |plot| Chart { plot, axis: "share of games".to_owned(), share: true, par: None };
    let histogram = Plot::Columns { marks: columns, along: "score", key: title_names(spread) };
    let bars = Plot::Bars { marks: title_marks(spread), key: Vec::new() };
    [
        Section::new(format!("Scores: {of}"), chart(histogram), scores.unwrap_or_default()),
        Section::new(format!("Titles: {of}"), chart(bars), best.unwrap_or_default()),
    ]
}

/// The foods and the pairs that ended its games.
pub(super) fn mistakes(of: &str, spread: &Spread) -> [Section; 2] {
    [last_foods(of, spread), wrong_pairs(of, spread)]
}

fn wrong_pairs(of: &str, spread: &Spread) -> Section {
    let pairs = marks(&spread.wrong_pairs.iter().map(WrongPair::share).collect_vec());
    let sentence =
        extreme(&pairs, true, 1.0, "The commonest mistake") + " The first food of each pair really has more.";
    Section::dots(format!("Pairs put the wrong way round: {of}"), "share of games", true, None, pairs, sentence)
}

fn last_foods(of: &str, spread: &Spread) -> Section {
    let foods = marks(&spread.last_foods);
    let sentence =
        extreme(&foods, true, 1.0, "The food that ends most games") + " The chart has at most the ten that end most.";
    Section::dots(format!("Foods that end the game: {of}"), "share of games", true, None, foods, sentence)
}

pub(super) fn page(results: &Solo) -> Page {
    let each = results.cells.first().map_or(0, |cell| cell.games);
    let cells = results.cells.iter().sorted_by_key(|cell| !is_people(cell.knowledge)).collect_vec();
    let agents = results.cells.iter().map(|cell| &cell.agent).unique();
    let by_agent = agents.map(|agent| cells.iter().copied().filter(|cell| cell.agent == *agent).collect_vec());
    let mut sections = Vec::new();
    let mut findings = Vec::new();
    for cells in by_agent {
        let name = cells[0].marked().in_words();
        let foremost = foremost(&cells);
        let of = setting(&name, foremost);
        findings.push(findings::of_spread(&of, &foremost.spread));
        sections.extend(distribution(&of, &foremost.spread));

        let same_nutrient = cells.iter().copied().filter(|cell| cell.nutrient == foremost.nutrient).collect_vec();
        if same_nutrient.len() > 1 {
            findings.extend(range("knowledge", &name, &same_nutrient, |cell| cell.knowledge.to_string()));
            sections.push(titles(
                format!("Titles by knowledge: {name}, nutrient {}", foremost.nutrient),
                &same_nutrient,
                |cell| cell.knowledge.to_string(),
            ));
            sections.push(by_knowledge(&name, &cells));
        }
        let same_knowledge = cells.iter().copied().filter(|cell| cell.knowledge == foremost.knowledge).collect_vec();
        if same_knowledge.len() > 1 {
            let of = format!("{name} with knowledge {}", foremost.knowledge);
            findings.extend(range("nutrient", &of, &same_knowledge, |cell| cell.nutrient.to_string()));
            sections
                .push(titles(format!("Titles by nutrient: {of}"), &same_knowledge, |cell| cell.nutrient.to_string()));
            sections.push(mean_dots(format!("Mean score by nutrient: {of}"), &same_knowledge, |cell| {
                cell.nutrient.to_string()
            }));
        }
        sections.extend(mistakes(&of, &foremost.spread));
        if same_nutrient.len() > 1 && same_knowledge.len() > 1 {
            sections.push(every_setting(&name, &cells));
        }
    }
    let about =
        format!("{} in each setting, on the same deals, seed {}. {INTERVALS}", counted(each, "game"), results.seed);
    Page { title: "Salad Master solo".to_owned(), findings, about, sections, ..Page::default() }
}

/// The setting that is shown in full: real people's if there are any, or else the middle level's, in the first nutrient.
fn foremost<'a>(cells: &[&'a SoloResult]) -> &'a SoloResult {
    let cells = cells.iter().copied().min_set_by_key(|cell| cell.nutrient);
    cells.iter().copied().find(|cell| cell.knowledge.is_profile()).unwrap_or(cells[(cells.len() - 1) / 2])
}

/// How far the mean score runs over some settings.
fn range(what: &str, of: &str, cells: &[&SoloResult], name: fn(&SoloResult) -> String) -> Option<String> {
    let means = cells.iter().filter_map(|cell| Some((cell.mean?, name(cell))));
    let ((low, worst), (high, best)) = means.minmax_by(|a, b| a.0.total_cmp(&b.0)).into_option()?;
    Some(format!("By {what}, the mean score of {of} runs from {low:.1} ({worst}) to {high:.1} ({best})."))
}

fn setting(agent: &str, cell: &SoloResult) -> String {
    let by = cell.nutrient.fixed().map(|nutrient| format!(", by {nutrient}")).unwrap_or_default();
    format!("{agent} with knowledge {}{by}", cell.knowledge)
}

fn mean_dots(title: String, cells: &[&SoloResult], name: fn(&SoloResult) -> String) -> Section {
    let means = cells.iter().filter_map(|cell| Some(Mark::new(name(cell), cell.mean?, cell.mean_ci))).collect_vec();
    let sentence =
        extreme(&together(&means, cells[0].games.saturating_sub(1), means.len()), false, 1.0, "The longest rows");
    Section::dots(title, "length of the row", false, None, means, sentence)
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

/// A bar of all the titles for each setting.
fn titles(title: String, cells: &[&SoloResult], name: fn(&SoloResult) -> String) -> Section {
    let rows = cells.iter().map(|cell| (name(cell), title_marks(&cell.spread))).collect();
    let shares = cells.iter().map(|cell| {
        let higher = cell.spread.titles.iter().skip(Achievement::Master as usize);
        let games = higher.map(|title| title.games).sum();
        format!(
            "{} {}",
            name(cell),
            rate(Some(games as f64 / cell.games.max(1) as f64), count_interval(games, cell.games, 1))[0]
        )
    });
    let plot = Plot::Stacks { rows, key: title_names(&cells[0].spread) };
    let chart = Chart { plot, axis: "share of games".to_owned(), share: true, par: None };
    Section::new(title, chart, format!("Salad Master or better: {}.", shares.format("; ")))
}

fn every_setting(agent: &str, cells: &[&SoloResult]) -> Section {
    let rows = cells.chunk_by(|a, b| a.knowledge == b.knowledge).collect_vec();
    let header = ["knowledge".to_owned()].into_iter().chain(rows[0].iter().map(|cell| cell.nutrient.to_string()));
    let rows = rows.iter().map(|cells| {
        let means = cells.iter().map(|cell| estimate(cell.mean, cell.mean_ci, 2).join(" "));
        [cells[0].knowledge.to_string()].into_iter().chain(means).collect()
    });
    let table = [header.collect()].into_iter().chain(rows).collect();
    Section::table(
        format!("Mean score in every setting: {agent}"),
        table,
        "figures.csv has each one's titles and foods too.",
    )
}
