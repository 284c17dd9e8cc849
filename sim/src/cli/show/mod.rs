//! Results as tables and bars for a terminal.

mod solo;
mod sweep;
mod tournament;

use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;

use crate::Summary;
use crate::summary::Privilege;

pub(crate) fn summary(summary: &Summary) -> String {
    let sections = match summary {
        Summary::Tournament(results) => tournament::tournament(results),
        Summary::Solo(results) => solo::solo(results),
        Summary::Comparison(results) => tournament::comparison(results),
        Summary::Sweep(results) => sweep::sweep(results),
    };
    sections.iter().filter(|section| !section.is_empty()).join("\n\n") + "\n"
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

/// Names and intervals line up on the left, and numbers on the right.
pub(super) fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, (column, name)) in table.column_iter_mut().zip(header).enumerate() {
        let is_text = index == 0
            || ["", "agent", "header", "became", "name", "why", "knowledge", "nutrient", "titles"].contains(name);
        column.set_cell_alignment(if is_text { CellAlignment::Left } else { CellAlignment::Right });
        column.set_padding((if index == 0 { 0 } else { 1 + u16::from(!name.is_empty()) }, 0));
    }
    table.trim_fmt()
}
