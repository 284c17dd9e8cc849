//! `figures.csv`: a summary with one figure a row.

use salad_base::text::{plain, to_cell};
use salad_stats::summary::{Figure, Interval, Share, Spread, Summary, Tournament};
use serde_json::{Map, Value};

const COLUMNS: [&str; 8] =
    ["figure", "item", "value", "low", "high", "difference", "difference_low", "difference_high"];

/// One setting's figures, and in a sweep, their differences from the first setting's.
struct Block<'a> {
    cell: usize,
    set: Map<String, Value>,
    figures: Vec<Figure>,
    differences: &'a [Figure],
}

pub fn to_csv(summary: &Summary) -> Vec<u8> {
    match summary {
        Summary::Tournament(results) => list_to_csv(figures(results)),
        Summary::Comparison(results) => {
            list_to_csv(figure("difference", None, results.difference, results.difference_ci))
        }
        Summary::Sweep(sweep) => write_blocks(sweep.cells.iter().map(|cell| Block {
            cell: cell.cell,
            set: cell.set.clone(),
            figures: figures(&cell.results),
            differences: &cell.differences,
        })),
        Summary::Solo(solo) => write_blocks(solo.cells.iter().map(|cell| {
            let set = [("knowledge", cell.knowledge.to_string()), ("nutrient", cell.nutrient.to_string())];
            let set = set.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
            let mean = figure("mean", Some(&cell.agent), cell.mean, cell.mean_ci);
            let figures = mean.into_iter().chain(spread(&cell.agent, &cell.spread)).collect();
            Block { cell: cell.cell, set, figures, differences: &[] }
        })),
    }
}

/// The file for one list of figures.
pub fn list_to_csv(figures: impl IntoIterator<Item = Figure>) -> Vec<u8> {
    lists_to_csv(std::iter::once((Map::new(), figures.into_iter().collect())))
}

/// The file for lists of figures that come from no summary. Each list has its values of the same keys, which become
/// columns.
pub fn lists_to_csv(lists: impl Iterator<Item = (Map<String, Value>, Vec<Figure>)>) -> Vec<u8> {
    write_blocks(lists.enumerate().map(|(cell, (set, figures))| Block { cell, set, figures, differences: &[] }))
}

fn write_blocks<'a>(blocks: impl Iterator<Item = Block<'a>>) -> Vec<u8> {
    let blocks: Vec<Block<'_>> = blocks.collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |row: Vec<String>| writer.write_record(row).expect("a vector takes any write");
    let keys = blocks.iter().take(1).flat_map(|block| block.set.keys().map(|key| to_cell(key)));
    write(["cell".to_owned()].into_iter().chain(keys).chain(COLUMNS.map(str::to_owned)).collect());
    for block in blocks {
        let set = block.set.values().map(|value| if value.is_number() { plain(value) } else { to_cell(&plain(value)) });
        for own in &block.figures {
            let difference =
                block.differences.iter().find(|other| other.figure == own.figure && other.item == own.item);
            let numbers = [Some(own), difference].into_iter().flat_map(|figure| {
                let ends = [0, 1].map(|end| Some(figure?.ci?[end]));
                [figure.map(|figure| figure.value), ends[0], ends[1]]
                    .map(|number| number.map_or(String::new(), |number| number.to_string()))
            });
            let names = [own.figure.clone(), to_cell(own.item.as_deref().unwrap_or_default())];
            write([block.cell.to_string()].into_iter().chain(set.clone()).chain(names).chain(numbers).collect());
        }
    }
    writer.into_inner().expect("a vector takes any write")
}

/// Whether salad seems to have written the file, for a run that has no hash of it. This checks the header, and the
/// width and the end of each row.
pub(super) fn looks_written(text: &[u8]) -> bool {
    let mut reader = csv::Reader::from_reader(text);
    let ends_right = |header: &csv::StringRecord| header.iter().rev().zip(COLUMNS.iter().rev()).all(|(a, b)| a == *b);
    let header_is_right = text.starts_with(b"cell,") && reader.headers().is_ok_and(ends_right);
    header_is_right && !text.contains(&b'\r') && reader.records().all(|row| row.is_ok())
}

/// A figure, if it has a value.
pub(crate) fn figure(name: &str, item: Option<&str>, value: Option<f64>, ci: Option<Interval>) -> Option<Figure> {
    Some(Figure { figure: name.to_owned(), item: item.map(str::to_owned), value: value?, ci })
}

/// All the figures of one setting as one list: each agent's results, each pair's, and those of the game itself.
pub fn figures(results: &Tournament) -> Vec<Figure> {
    let mut list = Vec::new();
    for agent in &results.agents {
        let label = Some(agent.agent.as_str());
        let own = &agent.standing;
        list.extend(figure("mean", label, own.mean, own.mean_ci));
        list.extend(figure("win_rate", label, own.win_rate, own.win_rate_ci));
        list.extend(own.losses.as_ref().and_then(|own| figure("loss_rate", label, own.loss_rate, own.loss_rate_ci)));
        list.extend(agent.spread.iter().flat_map(|counts| spread(&agent.agent, counts)));
    }
    for pair in &results.head_to_head {
        let item = format!("{} against {}", pair.agent, pair.other);
        list.extend(figure("ahead_rate", Some(&item), Some(pair.ahead_rate), pair.ahead_rate_ci));
        list.extend(figure("lead", Some(&item), Some(pair.difference), pair.difference_ci));
    }
    list.extend(results.balance.iter().cloned());
    list.extend(results.ratings.iter().filter_map(|own| figure("rating", Some(&own.agent), Some(own.rating), own.ci)));
    list
}

fn spread(agent: &str, spread: &Spread) -> Vec<Figure> {
    let row = |name: &str, share: &Share| {
        figure(name, Some(&format!("{agent}: {}", share.name)), Some(share.rate), share.rate_ci)
    };
    let titles = spread.titles.iter().filter_map(|share| row("title", share));
    let foods = spread.last_foods.iter().filter_map(|share| row("last_food", share));
    titles.chain(foods).chain(spread.wrong_pairs.iter().filter_map(|pair| row("wrong_pair", &pair.share()))).collect()
}
