//! Applies a spreadsheet's number format to a cell, to get the scale and the unit that the user sees. For example,
//! 0.021 with the format `0.0%` becomes `2.1%`. Unlike a spreadsheet, this keeps the digits that a format rounds away.

use crate::decks::number::{self, CellValue};

/// The most characters that Excel allows in a number format.
const MAX_LETTERS: usize = 255;

pub(super) struct ShownCell {
    /// The cell as a CSV file would have it.
    pub(super) text: String,
    /// Any text that the format adds to the number and that is not a known unit. It is left out of `text`.
    pub(super) unknown_unit: Option<String>,
}

/// One part of a format. Semicolons separate the parts, and each part is for a different range of values.
#[derive(Default)]
struct FormatSection {
    /// The values that the section is for, such as `<0.05`.
    condition: Option<String>,
    /// The literal text before the digits. `after` has the text after them.
    before: String,
    has_digits: bool,
    after: String,
    percent_signs: i32,
    /// Each comma after the last digit divides by a thousand.
    last_commas: i32,
}

impl FormatSection {
    fn add_text(&mut self, letters: impl IntoIterator<Item = char>) {
        if self.has_digits { &mut self.after } else { &mut self.before }.extend(letters);
    }

    fn applies_to(&self, value: f64) -> bool {
        let Some(condition) = &self.condition else { return true };
        let limit = condition.trim_start_matches(['<', '>', '=']);
        let signs = &condition[..condition.len() - limit.len()];
        match limit.trim().parse::<f64>() {
            Ok(limit) if value < limit => signs.contains('<'),
            Ok(limit) if value > limit => signs.contains('>'),
            _ => signs.contains('='),
        }
    }

    /// Whether the section shows text such as `n/a` in place of the value. Accounting formats show 0 as a dash, and
    /// that does not count as missing.
    fn shows_missing(&self, value: f64) -> bool {
        let text = self.before.trim();
        let is_dash_for_zero = value == 0.0 && !text.contains(char::is_alphabetic);
        !self.has_digits && !text.is_empty() && number::read(text) == CellValue::Missing && !is_dash_for_zero
    }

    fn scaled(&self, value: f64) -> f64 {
        let power = 2 * self.percent_signs - 3 * self.last_commas;
        if power == 0 {
            return value;
        }
        // Scaling the decimal text, and not the float, turns 0.021 into 2.1 and not into 2.1000000000000005.
        let digits = format!("{value:.14e}");
        let moved = digits
            .split_once('e')
            .and_then(|(digits, exponent)| format!("{digits}e{}", exponent.parse::<i32>().ok()? + power).parse().ok());
        moved.unwrap_or(value)
    }
}

fn sections(format: &str) -> Vec<FormatSection> {
    let format: String = format.chars().take(MAX_LETTERS).collect();
    let format = format.replace("General", "0").replace("GENERAL", "0");
    let mut letters = format.chars().peekable();
    let mut sections = Vec::new();
    let mut section = FormatSection::default();
    while let Some(letter) = letters.next() {
        match letter {
            ';' => sections.push(std::mem::take(&mut section)),
            '"' => section.add_text(letters.by_ref().take_while(|&letter| letter != '"')),
            '\\' => section.add_text(letters.next()),
            // These two only add padding, which is set by the next character.
            '_' | '*' => drop(letters.next()),
            '[' => {
                let inside: String = letters.by_ref().take_while(|&letter| letter != ']').collect();
                if inside.starts_with(['<', '>', '=']) {
                    section.condition = Some(inside);
                } else if let Some(currency) = inside.strip_prefix('$') {
                    section.add_text(currency.chars().take_while(|&letter| letter != '-'));
                }
            }
            '0' | '#' | '?' | '@' => {
                section.has_digits = true;
                section.last_commas = 0;
                // Text between two digits, such as the space in `# ##0`, only groups the digits, and is dropped.
                section.after.retain(|letter| letter == '%');
            }
            'E' | 'e' if letters.next_if(|sign| matches!(sign, '+' | '-')).is_some() => {}
            ',' => section.last_commas += i32::from(section.has_digits && section.after.is_empty()),
            '.' => {}
            _ => {
                section.percent_signs += i32::from(letter == '%');
                section.add_text([letter]);
            }
        }
    }
    sections.push(section);
    sections
}

fn digits(value: f64) -> String {
    // The point in `1.234` could later be taken for a thousands mark, so the text becomes `1.2340`.
    let text = value.to_string();
    if text.rfind('.').is_some_and(|point| point + 4 == text.len()) { text + "0" } else { text }
}

/// The number as this format shows it.
pub(super) fn show(value: f64, format: &str) -> ShownCell {
    let bare = |value: f64| ShownCell { text: digits(value), unknown_unit: None };
    if format.is_empty() || format == "General" {
        return bare(value);
    }
    let sections = sections(format);
    let Some(section) = sections.iter().find(|section| section.applies_to(value)) else { return bare(value) };
    // With no conditions, the second section is for negative numbers and the third for zero. Those two count only
    // where they show that the value is missing.
    let by_sign = if value < 0.0 { 1 } else { 2 * usize::from(value == 0.0) };
    let shown = sections.get(by_sign).filter(|_| sections[0].condition.is_none()).unwrap_or(section);
    if shown.shows_missing(value) {
        return ShownCell { text: shown.before.trim().to_owned(), unknown_unit: None };
    }
    let value = section.scaled(value);
    let number = if section.has_digits { digits(value) } else { String::new() };
    let [before, after] = [&section.before, &section.after].map(|text| text.trim());
    // A unit may stand in front, as in `%5`.
    let texts = [format!("{before}{number}{after}"), format!("{number}{before}{after}")];
    match texts.into_iter().find(|text| number::read(text).is_value()) {
        Some(text) => ShownCell { text, unknown_unit: None },
        None => {
            ShownCell { unknown_unit: Some(format!("{before}{after}")).filter(|text| !text.is_empty()), ..bare(value) }
        }
    }
}

/// Whether a format shows a known unit with its numbers.
pub(super) fn has_unit(format: &str) -> bool {
    number::read(&show(1.0, format).text).number().is_some_and(|number| number.unit.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_give_scale_and_unit() {
        for (value, format, expected) in [
            (0.021, "0.0%", "2.1%"),
            (0.040_999_999_999_999_99, "0%", "4.1%"),
            (2.1, "0.0\"%\"", "2.1%"),
            (2.1, "0.0\\%", "2.1%"),
            (172.0, "#,##0\\ \"kJ\"", "172kJ"),
            (172.0, "General\" kJ\"", "172kJ"),
            (2500.0, "0.0,\" g\"", "2.5g"),
            (4.28, "0.0", "4.28"),
            (1.234, "0.00E+00", "1.2340"),
            (1.5, "# ?/?", "1.5"),
            (0.9, "\\(0.0\\)", "(0.9)"),
            (0.0, "_(* #,##0_);_(* \\(#,##0\\);_(* \"-\"_);_(@_)", "0"),
            (0.01, "[<0.05]\"Tr\";[Red]0.0\" g\"", "Tr"),
            (0.5, "[<0.05]\"Tr\";[Red]0.0\" g\"", "0.5g"),
            (3.0, ";;;", "3"),
            (0.0, "0.0;-0.0;\"n/a\"", "n/a"),
            (2.5, "0.0;-0.0;\"n/a\"", "2.5"),
            (-1.0, "0.0;\"-\";0", "-"),
            (999.0, "[=999]\"N/A\";0.0", "N/A"),
            (0.0, "[=0]\"n.d.\";General", "n.d."),
            (7.0, "\"n/a\"", "n/a"),
        ] {
            let shown = show(value, format);
            assert_eq!((shown.text.as_str(), shown.unknown_unit), (expected, None), "{format}");
        }
        assert_eq!(show(3.0, "0\" oz\"").unknown_unit.as_deref(), Some("oz"));
        assert!(has_unit("0.0 g") && !has_unit("yyyy-mm-dd") && !has_unit("mm:ss.0"));
    }
}
