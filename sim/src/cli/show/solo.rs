//! Solo results, with a bar for each title.

use itertools::Itertools;
use salad_engine::solo::{Achievement, NutrientRule};

use super::footnotes;
use crate::base::text::{counted, grouped, tabulated};
use crate::profiles::is_people;
use crate::stats::numbers::{estimate, rate};
use crate::stats::summary::{Share, Solo, SoloResult, Spread, WrongPair};

/// The width of a bar that stands for every game.
const BAR: f64 = 30.0;

/// One shade for each title, from the lowest.
const SHADES: [char; 6] = ['·', '░', '▒', '▓', '▚', '█'];

pub(super) fn solo(results: &Solo) -> Vec<String> {
    let each = counted(results.cells.first().map_or(0, |cell| cell.games), "game");
    let mut sections = vec![format!(
        "solo: {each} in each setting, on the same deals, seed {}\nThe score is the length of the row. Brackets hold 95% intervals.",
        results.seed
    )];
    let heading = |cell: &SoloResult| {
        let [mean, interval] = estimate(cell.mean, cell.mean_ci, 2);
        let name = cell.marked().with_signs();
        format!("{name}, knowledge {}, nutrient {}: mean {mean} {interval}", cell.knowledge, cell.nutrient)
            .trim_end()
            .to_owned()
    };
    // The real game gets a bar for each title. Fixed nutrients get one line each, unless they are all there is.
    let cells = results.cells.iter().sorted_by_key(|cell| !is_people(cell.knowledge));
    let first = results.cells.iter().map(|cell| cell.nutrient).min().unwrap_or(NutrientRule::Choose);
    let in_full = cells.clone().filter(|cell| cell.nutrient == first);
    sections.extend(in_full.map(|cell| format!("{}\n{}", heading(cell), titles(&cell.spread))));

    if results.cells.iter().any(|cell| cell.nutrient != first) {
        let rows = cells.map(|cell| {
            let [mean, interval] = estimate(cell.mean, cell.mean_ci, 2);
            vec![
                cell.marked().with_signs(),
                cell.knowledge.to_string(),
                cell.nutrient.to_string(),
                mean,
                interval,
                stacked(&cell.spread),
            ]
        });
        sections.push(tabulated(&["agent", "knowledge", "nutrient", "mean", "", "titles"], rows));
        let key: Vec<String> =
            SHADES.iter().zip(Achievement::ALL).map(|(shade, title)| format!("{shade} {title}")).collect();
        sections.push(key.chunks(3).map(|line| line.join("   ")).join("\n"));
    }
    sections.push(footnotes(results.cells.iter().map(|cell| cell.marked())));
    sections
}

/// A bar for each title, and the foods and pairs that ended most games.
pub(super) fn titles(spread: &Spread) -> String {
    let lines = spread.titles.iter().map(|Share { name, games, rate: share, rate_ci }| {
        // Any title that was earned at all shows a sliver.
        let eighths = (8.0 * BAR * share).round().max((*games).min(1) as f64) as usize;
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let [percent, interval] = rate(Some(*share), *rate_ci);
        format!("  {name:<28} {:>11} {percent:>8} {interval:<17} {bar}", grouped(*games)).trim_end().to_owned()
    });
    let foods = commonest("Ended most games here", spread.last_foods.iter().cloned());
    let pairs = commonest("Most often wrongly put", spread.wrong_pairs.iter().map(WrongPair::share));
    lines.chain(foods).chain(pairs).join("\n")
}

fn commonest(lead: &str, shares: impl Iterator<Item = Share>) -> Option<String> {
    let entry = |Share { name, rate, .. }| format!("{name} ({:.*}%)", if rate < 0.01 { 2 } else { 1 }, 100.0 * rate);
    let list = shares.take(3).map(entry).join(", ");
    (!list.is_empty()).then(|| format!("  {lead}: {list}"))
}

/// All the titles in one bar.
fn stacked(spread: &Spread) -> String {
    let mut bar = Vec::new();
    let mut so_far = 0.0;
    for (title, shade) in spread.titles.iter().zip(SHADES) {
        so_far += title.rate;
        bar.resize((BAR * so_far).round() as usize, shade);
    }
    bar.into_iter().collect()
}
