//! The page of a solo run.

use itertools::Itertools;
use salad_base::text::counted;
use salad_engine::food::Knowledge;
use salad_engine::solo::Achievement;
use salad_stats::evidence::Evidence;
use salad_stats::interval::count_interval;
use salad_stats::numbers::{estimate, rate};
use salad_stats::summary::{Share, Solo, SoloResult, Spread, WrongPair};
use salad_tables::profiles::is_people;

use super::chart::{Chart, Mark, Plot};
use super::claims::{differ, extreme};
use super::findings;
use super::page::{Page, Section};
use super::tournament::INTERVALS;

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
        format!(
            "The commonest score in these games is {}, in {share} of them. The highest is {}.",
            commonest.name, highest.name
        )
    });
    let best = spread.titles.iter().rfind(|title| title.games > 0).map(|title| {
        let share = rate(Some(title.rate), title.rate_ci).join(" ");
        format!("The highest title earned is {}, in {}, which is {share}.", title.name, counted(title.games, "game"))
    });
    let chart = |plot| Chart { plot, axis: "share of games".to_owned(), share: true, par: None };
    let histogram = Plot::Columns { marks: columns, along: "score", key: title_names(spread) };
    let with_scores = |mark: Mark| {
        let scores = Some(spread.scores_of_title(mark.series)).filter(|scores| !scores.is_empty());
        Mark { name: scores.into_iter().chain([mark.name]).join(": "), ..mark }
    };
    let bars = Plot::Bars { marks: title_marks(spread).into_iter().map(with_scores).collect(), key: Vec::new() };
    [
        Section {
            table: spread.chart(),
            ..Section::new(format!("Titles: {of}"), chart(bars), best.unwrap_or_default())
        },
        Section::new(format!("Scores: {of}"), chart(histogram), scores.unwrap_or_default()),
    ]
}

/// The foods and the pairs that ended its games.
pub(super) fn mistakes(evidence: &Evidence, of: &str, spread: &Spread) -> [Section; 2] {
    let section = |title: String, marks: Vec<Mark>, lead: &str, gloss: &str| {
        // These intervals already hold together with those of every food or pair that is not shown.
        let question = evidence.ask_joint(&title, marks.len(), marks.len());
        let sentence = format!("{} {gloss}", extreme(question, &marks, true, 1.0, lead));
        Section::dots(title, "share of games", true, None, marks, sentence)
    };
    [
        section(
            format!("Foods that end the game: {of}"),
            marks(&spread.last_foods),
            "The commonest last food",
            "The chart has at most the ten foods that end most games.",
        ),
        section(
            format!("Pairs put the wrong way round: {of}"),
            marks(&spread.wrong_pairs.iter().map(WrongPair::share).collect_vec()),
            "The commonest mistake",
            "The first food of each pair really has more.",
        ),
    ]
}

pub(super) fn page(results: &Solo) -> Page {
    let each = results.cells.first().map_or(0, |cell| cell.games);
    let (findings, sections) = Evidence::weigh(each, |evidence| findings_and_sections(evidence, results));
    let about =
        format!("{} in each setting, on the same deals, seed {}. {INTERVALS}", counted(each, "game"), results.seed);
    Page { title: "Salad Master solo".to_owned(), findings, about, sections, ..Page::default() }
}

fn findings_and_sections(evidence: &Evidence, results: &Solo) -> (Vec<String>, Vec<Section>) {
    // An agent that is listed again with other knowledge is still the same player, and shares its sections.
    let player = |cell: &SoloResult| cell.agent.replace(&format!(":knowledge={}", cell.knowledge), "");
    let levels =
        results.cells.iter().map(|cell| cell.knowledge).sorted_by_key(|&level| !is_people(level)).collect_vec();
    let cells = results.cells.iter().sorted_by_key(|cell| levels.iter().position(|&level| level == cell.knowledge));
    let cells = cells.unique_by(|cell| (player(cell), cell.knowledge.to_string(), cell.nutrient.name())).collect_vec();
    let players = results.cells.iter().map(player).unique();
    let by_agent = players.map(|name| cells.iter().copied().filter(|cell| player(cell) == name).collect_vec());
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
            findings.extend(range(evidence, "knowledge", &name, &same_nutrient, |cell| cell.knowledge.to_string()));
            sections.push(titles(
                format!("Titles by knowledge: {name}, nutrient {}", foremost.nutrient),
                &same_nutrient,
                |cell| cell.knowledge.to_string(),
            ));
            sections.push(by_knowledge(evidence, &name, &cells));
        }
        let same_knowledge = cells.iter().copied().filter(|cell| cell.knowledge == foremost.knowledge).collect_vec();
        if same_knowledge.len() > 1 {
            let of = format!("{name} with knowledge {}", foremost.knowledge);
            findings.extend(range(evidence, "nutrient", &of, &same_knowledge, |cell| cell.nutrient.to_string()));
            sections
                .push(titles(format!("Titles by nutrient: {of}"), &same_knowledge, |cell| cell.nutrient.to_string()));
            sections.push(mean_dots(evidence, format!("Mean score by nutrient: {of}"), &same_knowledge, |cell| {
                cell.nutrient.to_string()
            }));
        }
        sections.extend(mistakes(evidence, &of, &foremost.spread));
        if same_nutrient.len() > 1 && same_knowledge.len() > 1 {
            sections.push(every_setting(&name, &cells));
        }
    }
    (findings, sections)
}

/// The setting that is shown in full: real people's if there are any, or else the middle level's, in the first nutrient.
fn foremost<'a>(cells: &[&'a SoloResult]) -> &'a SoloResult {
    let cells = cells.iter().copied().min_set_by_key(|cell| cell.nutrient);
    cells.iter().copied().find(|cell| cell.knowledge.is_profile()).unwrap_or(cells[(cells.len() - 1) / 2])
}

fn means(cells: &[&SoloResult], name: fn(&SoloResult) -> String) -> Vec<Mark> {
    cells.iter().filter_map(|cell| Some(Mark::new(name(cell), cell.mean?, cell.mean_ci))).collect()
}

/// Whether the mean score depends on a setting, and how far it runs.
fn range(
    evidence: &Evidence,
    what: &str,
    of: &str,
    cells: &[&SoloResult],
    name: fn(&SoloResult) -> String,
) -> Option<String> {
    let means = means(cells, name);
    let (low, high) = means.iter().minmax_by(|a, b| a.value.total_cmp(&b.value)).into_option()?;
    if !differ(evidence.ask(&format!("{what} of {of}"), means.len()), low, high) {
        return Some(format!("No {what} is clearly better than another for {of}."));
    }
    let [low, high] = [low, high].map(|mark| format!("{:.1} ({})", mark.value, mark.name));
    Some(format!("The {what} clearly matters: the mean score of {of} runs from {low} to {high}."))
}

fn setting(agent: &str, cell: &SoloResult) -> String {
    let by = cell.nutrient.fixed().map(|nutrient| format!(", by {nutrient}")).unwrap_or_default();
    format!("{agent} with knowledge {}{by}", cell.knowledge)
}

fn mean_dots(evidence: &Evidence, title: String, cells: &[&SoloResult], name: fn(&SoloResult) -> String) -> Section {
    let means = means(cells, name);
    let sentence = extreme(evidence.ask(&title, means.len()), &means, false, 1.0, "The longest rows");
    Section::dots(title, "length of the row", false, None, means, sentence)
}

/// Profiles beside levels, in the first nutrient.
fn by_knowledge(evidence: &Evidence, agent: &str, cells: &[&SoloResult]) -> Section {
    let mut cells = cells.iter().copied().min_set_by_key(|cell| cell.nutrient);
    // Perfect knowledge plays the whole deck, which would flatten the rest.
    if cells.len() > 2 {
        cells.retain(|cell| cell.knowledge != Knowledge::PERFECT);
    }
    let title = format!("Mean score by knowledge: {agent}, nutrient {}", cells[0].nutrient);
    mean_dots(evidence, title, &cells, |cell| cell.knowledge.to_string())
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
