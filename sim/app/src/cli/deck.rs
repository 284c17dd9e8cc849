//! `salad deck`: shows how a table of foods is read as a deck.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use salad_base::text::{grouped, json, printable, tabulated};
use salad_base::{Result, require};
use salad_engine::food::{Deck, FoodCard, MAX_FOODS, Nutrient};
use salad_tables::decks::{self, DeckReading, ReadingReport};
use serde::Serialize;

use super::flags::DeckFlags;

/// How many rows that were left out or renamed are listed. `--json` has them all.
const LISTED: usize = 50;

#[derive(Debug, Args)]
pub(super) struct DeckArgs {
    /// A CSV, TSV or XLSX file [default: the built-in deck]
    file: Option<PathBuf>,

    #[command(flatten)]
    options: DeckFlags,

    /// With --sample, the seed of the run whose foods to show
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Print every food, and all of the report, as JSON
    #[arg(long)]
    json: bool,
}

/// The values that one nutrient takes in the deck.
#[derive(Serialize)]
struct NutrientRange {
    nutrient: Nutrient,
    least: f64,
    median: f64,
    most: f64,
    zeros: usize,
    /// How many foods have the same value as another food.
    tied: usize,
    /// The chance that two foods drawn at random have the same value.
    tie_chance: f64,
}

impl NutrientRange {
    fn new(nutrient: Nutrient, foods: &[FoodCard]) -> Self {
        let values = foods.iter().map(|food| food.value(nutrient)).sorted_by(f64::total_cmp).collect_vec();
        let count = values.len();
        let runs = values.chunk_by(|a, b| a == b).map(<[f64]>::len).filter(|&run| run > 1);
        Self {
            nutrient,
            least: values[0],
            median: values[(count - 1) / 2].midpoint(values[count / 2]),
            most: values[count - 1],
            zeros: values.partition_point(|&value| value == 0.0),
            tied: runs.clone().sum(),
            tie_chance: runs.map(|run| run * (run - 1)).sum::<usize>() as f64 / (count * (count - 1)) as f64,
        }
    }
}

pub(super) fn describe(asked: DeckArgs) -> Result<String> {
    let sample = asked.options.sample;
    let options = asked.options.options();
    let mut reading = match &asked.file {
        Some(path) => options.read(path)?,
        None => decks::parse(&decks::to_csv(&Deck::default()), &options)?,
    };
    if asked.file.is_none() {
        reading.report.form = "the built-in deck".to_owned();
    }
    require!(asked.seed.is_none() || sample.is_some(), "--seed is for --sample");
    if let Some(size) = sample {
        reading.sample(size, asked.seed.map_or_else(salad_base::fresh_seed, Ok)?)?;
    }
    if reading.foods().len() > MAX_FOODS {
        reading.report.notes.extend(reading.deck().err().map(|refusal| refusal.to_string()));
    }
    let nutrients = Nutrient::ALL.iter().map(|&nutrient| NutrientRange::new(nutrient, reading.foods())).collect_vec();
    if !asked.json {
        return Ok(printable(&in_words(&reading, &nutrients)));
    }
    super::note(reading.notices());
    #[derive(Serialize)]
    struct All {
        #[serde(flatten)]
        reading: DeckReading,
        nutrients: Vec<NutrientRange>,
    }
    Ok(json(&All { reading, nutrients }))
}

fn in_words(reading: &DeckReading, nutrients: &[NutrientRange]) -> String {
    let foods = reading.foods();
    let ReadingReport { form, columns, left_out, renamed, notes } = &reading.report;
    let short = |value: f64| ((value * 1e4).round() / 1e4).to_string();
    let names = foods.iter().take(4).map(|food| &food.name).join("; ");
    let mut sections = vec![format!("{} foods, from {form}: {names}; ...", grouped(foods.len() as u64))];

    let (shown, unused): (Vec<_>, Vec<_>) =
        columns.iter().partition(|column| column.became.is_some() || column.passed_over.is_some());
    let rows = shown.iter().map(|column| {
        let nothing = || format!("nothing: {}", column.passed_over.as_deref().unwrap_or_default());
        vec![column.column.to_string(), column.header.clone(), column.became.map_or_else(nothing, str::to_owned)]
    });
    sections.push(tabulated(&["column", "header", "became"], rows));
    if !unused.is_empty() {
        let more = if unused.len() > 12 { format!(", and {} more", unused.len() - 12) } else { String::new() };
        let headers = unused.iter().take(12).map(|column| format!("{:?}", column.header)).join(", ");
        sections.push(format!("Not used: {headers}{more}"));
    }
    let rows = nutrients.iter().map(|range| {
        let counts = [range.zeros.to_string(), range.tied.to_string(), format!("{:.1}%", 100.0 * range.tie_chance)];
        let values = [range.least, range.median, range.most].map(short);
        [range.nutrient.to_string()].into_iter().chain(values).chain(counts).collect()
    });
    sections.push(tabulated(&["nutrient", "least", "median", "most", "zeros", "tied foods", "chance of a tie"], rows));
    let rows = left_out.iter().map(|out| vec![format!("row {}", out.row), out.name.clone(), out.reason.clone()]);
    sections.extend(listed(["left out", "name", "why"], rows));
    let rows = renamed.iter().map(|food| vec![format!("row {}", food.row), food.name.clone(), food.became.clone()]);
    sections.extend(listed(["renamed", "name", "became"], rows));
    sections.extend((!notes.is_empty()).then(|| notes.iter().map(|note| format!("Note: {note}")).join("\n")));
    sections.join("\n\n") + "\n"
}

/// A table of some rows of the file, and a note if there are too many to list. `header[0]` says what happened to them.
fn listed(header: [&str; 3], rows: impl ExactSizeIterator<Item = Vec<String>>) -> impl Iterator<Item = String> {
    let count = rows.len();
    let table = (count > 0).then(|| tabulated(&header, rows.take(LISTED)));
    let more = (count > LISTED).then(|| format!("--json lists all {count} rows that were {}.", header[0]));
    table.into_iter().chain(more)
}
