//! Solo results: the rulebook's chart of titles for the first player, and then the other players beside it.

use itertools::Itertools;
use salad_base::text::{counted, tabulated};
use salad_engine::solo::Achievement;
use salad_stats::numbers::estimate;
use salad_stats::summary::{Share, Solo, SoloResult, Spread, WrongPair};
use salad_tables::profiles::is_people;

use super::{footnotes, table};

/// The width of a bar that stands for every game.
const BAR: f64 = 20.0;

pub(super) fn solo(results: &Solo) -> Vec<String> {
    // Real people come first, and the real game, in which the player chooses the nutrient.
    let cells = results.cells.iter().sorted_by_key(|cell| (cell.nutrient, !is_people(cell.knowledge))).collect_vec();
    let Some(first) = cells.first() else { return Vec::new() };
    let each = counted(first.games, "game");
    let name = first.marked().with_signs();
    let who = if name == "naive" { "A newcomer (naive)" } else { &name };
    let mean = estimate(first.mean, first.mean_ci, 2).join(" ");
    let (same, others): (Vec<_>, Vec<_>) = cells.iter().copied().partition(|cell| cell.nutrient == first.nutrient);
    vec![
        format!(
            "solo: {each} in each setting, on the same deals, seed {}\nThe score is the length of the row. Brackets hold 95% intervals.",
            results.seed
        ),
        format!(
            "{who}, knowledge {}, nutrient {}: mean {}\n{}",
            first.knowledge,
            first.nutrient,
            mean.trim_end(),
            titles(&first.spread)
        ),
        comparison("How often each player reaches a title, or a higher one", if same.len() > 1 { &same } else { &[] }),
        comparison("How often each player reaches a title when the nutrient is fixed", &others),
        footnotes(results.cells.iter().map(|cell| cell.marked())),
    ]
}

/// A row for each of the `cells`: its mean, and how often it reaches each title above the lowest.
fn comparison(heading: &str, cells: &[&SoloResult]) -> String {
    if cells.is_empty() {
        return String::new();
    }
    let titles = Achievement::ALL[1..].iter().filter_map(|title| title.name().split(' ').find(|&word| word != "Salad"));
    let header = ["agent", "knowledge", "nutrient", "mean", ""].into_iter().chain(titles).collect_vec();
    let rows = cells.iter().map(|cell| {
        let who = [cell.marked().with_signs(), cell.knowledge.to_string(), cell.nutrient.to_string()];
        let reached = cell.spread.reached().into_iter().skip(1).map(|own| format!("{:.2}%", 100.0 * own.rate));
        who.into_iter().chain(estimate(cell.mean, cell.mean_ci, 2)).chain(reached).collect()
    });
    format!("{heading}\n{}", tabulated(&header, rows))
}

/// The chart of titles, and the foods and pairs that ended most games.
pub(super) fn titles(spread: &Spread) -> String {
    let bars = spread.titles.iter().map(|title| {
        // Any title that was earned at all shows a sliver.
        let eighths = (8.0 * BAR * title.rate).round().max(title.games.min(1) as f64) as usize;
        "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
    });
    let rows = spread.chart().into_iter().zip([String::new()].into_iter().chain(bars));
    let chart = table(rows.map(|(row, bar)| [row, vec![bar]].concat()).collect());
    let foods = commonest("Ended most games here", spread.last_foods.iter().cloned());
    let pairs = commonest("Most often wrongly put", spread.wrong_pairs.iter().map(WrongPair::share));
    [chart].into_iter().chain(foods).chain(pairs).join("\n")
}

fn commonest(lead: &str, shares: impl Iterator<Item = Share>) -> Option<String> {
    let entry = |Share { name, rate, .. }| format!("{name} ({:.*}%)", if rate < 0.01 { 2 } else { 1 }, 100.0 * rate);
    let list = shares.take(3).map(entry).join(", ");
    (!list.is_empty()).then(|| format!("{lead}: {list}"))
}
