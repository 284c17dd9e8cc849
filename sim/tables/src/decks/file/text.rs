//! Reads a CSV or TSV file into a grid of cells, working out its character set and its separator.

use csv::StringRecord;
use salad_base::{Error, Result, require};

use super::SoughtTable;
use crate::decks::columns::header_row::HEADER_ROWS;
use crate::decks::grid::Grid;
use crate::decks::{DeckOptions, ReadingReport, number};

const SEPARATORS: [(u8, &str); 4] = [(b',', "commas"), (b';', "semicolons"), (b'\t', "tabs"), (b'|', "bars")];

/// Decodes a text file and splits it into cells. Each separator is tried on the first rows, and the separator that
/// gives the best header is used.
pub(super) fn read(
    bytes: &[u8],
    options: &DeckOptions,
    sought: &SoughtTable<'_>,
    report: &mut ReadingReport,
) -> Result<Grid> {
    let text = match options.text_encoding()? {
        Some(encoding) => encoding.decode(bytes).0.into_owned(),
        None => auto_encoder::auto_encode_bytes(bytes),
    };
    require!(!text.contains('\0'), "it is not a text file or an XLSX workbook; save it as CSV in UTF-8");
    if str::from_utf8(bytes).is_err() {
        require!(
            !text.contains('\u{fffd}'),
            "some of its bytes cannot be read as text; give its --encoding, or save it as CSV in UTF-8"
        );
        let is_guessed = options.encoding.is_none() && encoding_rs::Encoding::for_bom(bytes).is_none();
        let note = "it is not UTF-8, so its encoding is guessed; if names look wrong, give --encoding";
        report.notes.extend(is_guessed.then(|| note.to_owned()));
    }
    // Some old programs end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n");
    let mut over_limit = None;
    let mut merit = |separator: u8| {
        let grid = split(&text, separator, sought, HEADER_ROWS).map_err(|error| over_limit = Some(error)).ok()?;
        let best = (sought.best_row)(&grid)?;
        // With a wrong separator, the whole header is one cell, which still mentions a nutrient. So a row that names
        // only one column earns nothing.
        Some((if best.fields > 1 { best.fields } else { 0 }, grid.rows[best.place].1.len()))
    };
    let merits = SEPARATORS.map(|(separator, _)| merit(separator));
    let best = (0..SEPARATORS.len()).rev().max_by_key(|&place| merits[place]).unwrap_or(0);
    // One separator broke a limit on the table's size, and no other gives enough columns. The first was probably the
    // right separator, so its error is reported.
    if let Some(error) = over_limit.filter(|_| merits[best].is_none_or(|(_, width)| width < sought.columns)) {
        return Err(error);
    }
    let (separator, name) = SEPARATORS[best];
    report.form = format!("text with {name}");
    let mut grid = split(&text, separator, sought, usize::MAX)?;
    grid.favours_points = separator == b',';
    Ok(grid)
}

/// Splits the first `rows` rows into cells. A quoted cell may span lines, and its row takes the first line's number.
fn split(text: &str, separator: u8, sought: &SoughtTable<'_>, rows: usize) -> Result<Grid> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut grid = Grid::default();
    let mut record = StringRecord::new();
    while grid.rows.len() < rows && reader.read_record(&mut record).map_err(Error::invalid)? {
        // The reader gives the position where the last row ended, so any empty lines since then are added.
        let (line, byte) = record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let line = line + text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count() as u64;
        let values = |line: &str| {
            line.split(char::from(separator)).filter(|cell| number::read(cell.trim()).number().is_some()).count()
        };
        // A quote that is never closed swallows the rows after it into one cell.
        let swallowed = |cell: &str| cell.lines().skip(1).any(|line| values(line) >= sought.values);
        require!(
            rows < usize::MAX || !record.iter().any(swallowed),
            "row {line} opens a quote that it does not close; close or remove it"
        );
        // The CSV reader does not see a quote that follows a space, as in `1, "Kale"`, so such quotes are removed here.
        let unquoted = record
            .iter()
            .map(|cell| cell.strip_prefix(" \"").and_then(|cell| cell.trim_end().strip_suffix('"')).unwrap_or(cell));
        grid.push(line, unquoted)?;
    }
    Ok(grid)
}
