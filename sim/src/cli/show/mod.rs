//! Results as tables and bars for a terminal.

mod solo;
mod sweep;
mod tournament;

use itertools::Itertools;

use crate::base::Result;
use crate::games::facts;
use crate::stats::summary::{Privilege, Summary};

pub(crate) fn summary(summary: &Summary) -> Result<String> {
    let sections = match summary {
        Summary::Tournament(results) => tournament::tournament(facts(&results.game)?, results),
        Summary::Solo(results) => solo::solo(results),
        Summary::Comparison(results) => tournament::comparison(facts(&results.results.game)?, results),
        Summary::Sweep(results) => sweep::sweep(results)?,
    };
    Ok(sections.iter().filter(|section| !section.is_empty()).join("\n\n") + "\n")
}

fn marked(label: &str, sees: Option<Privilege>) -> String {
    sees.map_or_else(|| label.to_owned(), |sees| format!("{label} {}", footnote(sees).0))
}

fn footnote(sees: Privilege) -> (&'static str, &'static str) {
    match sees {
        Privilege::Names => ("†", "sees the names of foods, and could look their values up"),
        Privilege::Everything => ("*", "cheats: it sees every hidden card and value"),
    }
}

fn footnotes(privileges: impl Iterator<Item = Option<Privilege>>) -> String {
    privileges.flatten().map(footnote).unique().map(|(mark, meaning)| format!("{mark} {meaning}")).join("\n")
}
