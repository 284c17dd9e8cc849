//! Text on its way to a terminal or a spreadsheet.

use comfy_table::{CellAlignment, Table, presets};

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// "1 point", "2,000 points".
pub fn counted(count: impl TryInto<i64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(i64::MAX);
    let sign = if count < 0 { "-" } else { "" };
    format!("{sign}{} {noun}{}", grouped(count.unsigned_abs()), if count.abs() == 1 { "" } else { "s" })
}

/// Whether a terminal would obey the character, or would reorder or break the text around it.
pub fn is_unprintable(letter: char) -> bool {
    (letter.is_control() && letter != '\n') || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with its control characters, except line breaks, written as escapes that a terminal will not obey.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unprintable(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}

/// Indented JSON, which is safe to print in a terminal.
pub fn json(value: &impl serde::Serialize) -> String {
    escaped(&serde_json::to_string_pretty(value).expect("results have a JSON form"))
}

/// JSON on one line, which is safe to print in a terminal.
pub fn json_line(value: &serde_json::Value) -> String {
    escaped(&value.to_string())
}

/// Escapes the control characters that serde leaves as they are, and adds a line end.
fn escaped(json: &str) -> String {
    let mut shown = String::new();
    for letter in json.chars() {
        if is_unprintable(letter) { shown += &format!("\\u{:04x}", u32::from(letter)) } else { shown.push(letter) }
    }
    shown + "\n"
}

/// Lays out a table. The first column, and any whose heading is known to stand over words, line up on the left. The
/// other columns hold numbers, and line up on the right.
pub fn tabulated<S: AsRef<str>>(header: &[S], rows: impl Iterator<Item = Vec<String>>) -> String {
    const WORDS: [&str; 8] = ["", "header", "became", "name", "why", "option", "default", "meaning"];
    let is_words = |(index, name): (usize, &S)| index == 0 || WORDS.contains(&name.as_ref());
    aligned(header, rows, &header.iter().enumerate().map(is_words).collect::<Vec<_>>())
}

/// Lays out a table, in which each column lines up on the left if it `is_words`, and else on the right. A column with
/// no heading sits closer to the column before it, as an interval does to its value.
pub fn aligned<S: AsRef<str>>(header: &[S], rows: impl Iterator<Item = Vec<String>>, is_words: &[bool]) -> String {
    let mut table = Table::new();
    let header = header.iter().map(AsRef::as_ref);
    table.load_style(presets::NOTHING).set_header(header.clone()).add_rows(rows);
    for (index, ((column, name), &is_words)) in table.column_iter_mut().zip(header).zip(is_words).enumerate() {
        column.set_cell_alignment(if is_words { CellAlignment::Left } else { CellAlignment::Right });
        column.set_padding((if index == 0 { 0 } else { 1 + u16::from(!name.is_empty()) }, 0));
    }
    table.trim_fmt()
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}

/// A JSON value as a user would type it, so a string has no quotes.
pub fn plain(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A TOML value as a user would type it, so a string has no quotes.
pub fn toml_text(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Joins words into a command line, with the quotes that this system's shell needs to split it into the same words.
pub fn shell_line<S: AsRef<str>>(words: &[S]) -> String {
    words.iter().map(|word| shell_word(word.as_ref(), cfg!(windows))).collect::<Vec<_>>().join(" ")
}

fn shell_word(word: &str, on_windows: bool) -> String {
    let signs = if on_windows { "=,:./_-\\" } else { "=,:./_-" };
    if !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || signs.contains(letter)) {
        word.to_owned()
    } else if !on_windows {
        shlex::try_quote(word).map_or(word.to_owned(), Into::into)
    } else if word.contains(['$', '`', '"', '“', '”', '„']) || word.ends_with('\\') {
        // PowerShell gives these signs a meaning between double quotes. Between single quotes, only a quote has one,
        // and it is written twice.
        let doubled = |letter: char| String::from(letter).repeat(1 + usize::from("'‘’‚‛".contains(letter)));
        format!("'{}'", word.chars().map(doubled).collect::<String>())
    } else {
        // Both PowerShell and the Command Prompt understand double quotes.
        format!("\"{word}\"")
    }
}

/// Whether a spreadsheet would run the text as a formula, once any leading apostrophes are removed.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Puts an apostrophe before a name such as `=1+1`, so that a spreadsheet keeps it as text. [`from_cell`] undoes this.
pub fn without_formula(name: &str) -> String {
    if is_formula(name) { format!("'{name}") } else { name.to_owned() }
}

/// Like [`without_formula`], but also escapes control characters. [`from_cell`] does not undo those escapes.
pub fn to_cell(name: &str) -> String {
    without_formula(&printable(name))
}

/// A name as it was before it went into a CSV file.
pub fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|_| is_formula(cell)).unwrap_or(cell)
}

/// Names as CSV fields, quoted where they need it, with no line end.
pub fn csv_fields<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(names.into_iter().map(|name| to_cell(name.as_ref()))).expect("a vector takes any write");
    let mut line = writer.into_inner().expect("a vector takes any write");
    line.pop();
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_survive_a_spreadsheet_and_come_back() {
        for name in ["Kale", "=1+1", "'=1+1", "'tis", "-", "@home", ""] {
            assert!(!to_cell(name).starts_with(['=', '-', '@']));
            assert_eq!(from_cell(&to_cell(name)), name);
        }
        assert_eq!(to_cell("=a\x1b[2J"), "'=a\\u{1b}[2J");
        assert_eq!(csv_fields(["mc:worlds=8,goal=win", "=x"]), b"\"mc:worlds=8,goal=win\",'=x");
        assert_eq!(printable("a\u{202e}b"), "a\\u{202e}b");
        assert_eq!(json_line(&"\u{202e}".into()), "\"\\u202e\"\n");
        assert_eq!(printable("a\x1b[2Jb\n"), "a\\u{1b}[2Jb\n");
    }

    #[test]
    fn words_are_quoted_for_the_shells_of_windows() {
        let words = [r"results\runs\a", r"C:\My runs\a & b", "it's $(calc)"];
        let quoted = [r"results\runs\a", r#""C:\My runs\a & b""#, "'it''s $(calc)'"];
        assert_eq!(words.map(|word| shell_word(word, true)), quoted);
    }
}
