//! Results as tables and bars for a terminal.

mod experiment;
pub(super) mod fit;
mod solo;
mod sweep;
mod tournament;

use itertools::Itertools;
use salad_base::Result;
use salad_base::text::tabulated;
use salad_engine::food::Knowledge;
use salad_play::games::facts;
use salad_play::games::figures::overview;
use salad_stats::summary::caveat::Marked;
use salad_stats::summary::{Summary, Tournament};
use salad_tables::profiles::{ABOUT_PEOPLE, is_people};

pub(super) use self::experiment::{strategy, tuning};

pub fn summary(summary: &Summary, setting: &str) -> Result<String> {
    let mut sections = match summary {
        Summary::Tournament(results) => tournament::tournament(facts(&results.game)?, results),
        Summary::Solo(results) => solo::solo(results),
        Summary::Comparison(results) => tournament::comparison(facts(&results.results.game)?, results),
        Summary::Sweep(results) => sweep::sweep(results)?,
    };
    if knowledge(summary).into_iter().any(is_people) {
        sections.push(ABOUT_PEOPLE.replace(". ", ".\n"));
    }
    Ok(joined(sections, setting))
}

/// The line about the `setting` ends the first section.
fn joined(mut sections: Vec<String>, setting: &str) -> String {
    sections.iter_mut().take(1).for_each(|first| *first += &format!("\n{setting}"));
    sections.iter().filter(|section| !section.is_empty()).join("\n\n") + "\n"
}

/// An overview, and what its columns mean.
fn with_legend(rows: Vec<Vec<String>>) -> String {
    let legend = overview::legend(&rows);
    format!("{}\n{legend}", table(rows)).trim_end().to_owned()
}

/// Rows of cells, the first of them the header.
fn table(rows: Vec<Vec<String>>) -> String {
    let mut rows = rows.into_iter();
    tabulated(&rows.next().unwrap_or_default(), rows)
}

/// That of every agent in every setting.
fn knowledge(summary: &Summary) -> Vec<Knowledge> {
    let of = |results: &Tournament| results.agents.iter().filter_map(|agent| agent.knowledge).collect_vec();
    match summary {
        Summary::Tournament(results) => of(results),
        Summary::Solo(results) => results.cells.iter().map(|cell| cell.knowledge).collect(),
        Summary::Comparison(comparison) => of(&comparison.results),
        Summary::Sweep(sweep) => sweep.cells.iter().flat_map(|cell| of(&cell.results)).collect(),
    }
}

fn footnotes<'a>(agents: impl Iterator<Item = Marked<'a>>) -> String {
    agents
        .flat_map(|agent| agent.caveats)
        .unique()
        .map(|caveat| format!("{} {}", caveat.sign, caveat.footnote))
        .join("\n")
}
