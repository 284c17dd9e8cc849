//! Renders a document for a terminal.

use itertools::Itertools;
use salad_base::text::{aligned, printable};

use super::{DataTable, Document, Entry, Section};

/// The length, in characters, of the bar for a share of 100%.
const FULL_BAR: f64 = 20.0;

impl Document {
    /// The document as paragraphs of text. Control characters are escaped, so a terminal will not obey them.
    pub(crate) fn text(&self) -> String {
        let opening = [&self.title, &self.setting].into_iter().chain(&self.method);
        let mut paragraphs = vec![
            opening.filter(|line| !line.is_empty()).join("\n"),
            self.findings.iter().map(|finding| format!("- {finding}")).join("\n"),
        ];
        paragraphs.extend(self.shown_sections().filter_map(Section::text));
        paragraphs.push(self.footnotes.join("\n"));
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        printable(&paragraphs.join("\n\n")) + "\n"
    }
}

impl Section {
    /// `None` for a section whose numbers are all for the page only.
    fn text(&self) -> Option<String> {
        if self.table.is_none() && self.details.is_some() {
            return None;
        }
        let table = self.table.as_ref().map(DataTable::text);
        Some([&self.title].into_iter().chain(&table).chain(&self.sentences).join("\n"))
    }
}

impl DataTable {
    fn text(&self) -> String {
        let (columns, is_left): (Vec<_>, Vec<_>) = (0..self.header.len()).map(|index| self.column(index)).unzip();
        let header = self.header.iter().map(|name| printable(name)).collect_vec();
        let rows = (0..self.rows.len()).map(|row| columns.iter().map(|column| printable(&column[row])).collect());
        aligned(&header, rows, &is_left)
    }

    /// The text of each entry in one column, and whether the column lines up on the left. Only a column of bare numbers
    /// lines up on the right. Numbers with intervals are padded, so that the intervals start one above another.
    fn column(&self, index: usize) -> (Vec<String>, bool) {
        let entries = self.rows.iter().map(|row| row.get(index));
        let estimates = entries.clone().filter_map(|entry| match entry? {
            Entry::Estimate(parts) => Some(parts),
            _ => None,
        });
        let width = estimates.clone().map(|[number, _]| number.chars().count()).max();
        let has_intervals = estimates.clone().any(|[_, interval]| !interval.is_empty());
        let texts = entries.map(|entry| match entry {
            Some(Entry::Estimate([number, interval])) if has_intervals => {
                format!("{number:>width$} {interval}", width = width.unwrap_or(0))
            }
            Some(Entry::Words(text) | Entry::Estimate([text, _])) => text.clone(),
            Some(Entry::Bar(share)) => bar(*share),
            None => String::new(),
        });
        (texts.collect(), has_intervals || width.is_none())
    }
}

/// A bar of block characters. Any share above 0 shows at least a sliver.
fn bar(share: f64) -> String {
    let eighths = ((8.0 * FULL_BAR * share.min(1.0)).round() as usize).max(usize::from(share > 0.0));
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

#[cfg(test)]
mod tests {
    use super::super::{Chart, Mark, Plot, row};
    use super::*;

    #[test]
    fn both_renderers_keep_a_users_text_as_text_and_only_the_page_has_charts() {
        let name = "<b>\x1b[2J [1, 2]";
        let rows = [row(name, [Entry::value(true, 0.5, Some([0.25, 0.75]))]), row("b", [Entry::number("7%")])];
        let chart = Chart::new(Plot::Dots(vec![Mark::new(name, 1.0, None)]), name, false).baseline(0.0);
        let sections = vec![
            Section::new(name).table(DataTable::new(["agent", "wins"], rows)).say(name),
            Section::new("Only drawn").chart(chart),
            Section::new("No rows").table(DataTable::new(["agent"], [])),
        ];
        let document = Document { title: name.to_owned(), findings: vec![name.to_owned()], sections, ..<_>::default() };
        let [text, page] = [document.text(), document.html().unwrap()];
        let table = format!("\n<b>\\u{{1b}}[2J [1, 2]  50.0% [25.0, 75.0]\n{:19}     7%\n", "b");
        assert!(text.contains(&table), "{text}");
        assert!(!text.contains("Only drawn") && page.contains("Only drawn") && !page.contains("<b>"));
        assert!([text, page].iter().all(|shown| !shown.contains('\x1b') && !shown.contains("No rows")));
    }
}
