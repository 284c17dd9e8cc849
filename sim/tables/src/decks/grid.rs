//! A file as rows of text, and how a text file becomes one.

use std::collections::HashSet;

use csv::StringRecord;
use salad_base::text::grouped;
use salad_base::{Error, Result, require};

use super::header_row::{BestRow, HEADER_ROWS};
use super::options::DeckOptions;
use super::{DeckReading, number};

pub(super) const MAX_ROWS: usize = 500_000;
pub(super) const MAX_COLUMNS: usize = 1000;
const MAX_CELLS: usize = 20_000_000;
const MAX_TEXT: usize = 128 << 20;

const SEPARATORS: [(u8, &str); 4] = [(b',', "commas"), (b';', "semicolons"), (b'\t', "tabs"), (b'|', "bars")];

/// The kind of table to look for in a file.
pub(super) struct Shape<'a> {
    /// The row of a grid that is most like its header.
    pub(super) best_row: &'a dyn Fn(&Grid) -> Option<BestRow>,
    /// The columns that it needs.
    pub(super) columns: usize,
    /// A line with so many numbers is one of its rows.
    pub(super) values: usize,
    /// Whether the user chose any column.
    pub(super) is_chosen: bool,
}

/// The rows that are not empty, each with its number in the file.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub(super) rows: Vec<(u64, StringRecord)>,
    /// For each row, how many cells it had, the empty ones at its end too.
    pub(super) widths: Vec<usize>,
    /// Whether a point is the decimal mark, when nothing else tells.
    pub(super) favours_points: bool,
    /// The numbers of the rows that a workbook hides or filters out.
    pub(super) hidden: HashSet<u64>,
    cells: usize,
    text: usize,
}

impl Grid {
    /// Adds a row, without its trailing empty cells and with each run of white space as one space.
    pub(super) fn push<S: AsRef<str>>(&mut self, number: u64, cells: impl IntoIterator<Item = S>) -> Result<()> {
        let mut row = StringRecord::new();
        let mut filled = 0;
        let mut width = 0;
        for (index, cell) in cells.into_iter().enumerate() {
            let mut words = cell
                .as_ref()
                .split(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
                .filter(|word| !word.is_empty());
            let cell = itertools::Itertools::join(&mut words, " ");
            width = index + 1;
            if !cell.is_empty() {
                check_column(number, index)?;
                (filled..index).for_each(|_| row.push_field(""));
                row.push_field(&cell);
                filled = index + 1;
            }
        }
        if filled > 0 {
            self.cells += filled;
            self.text += row.as_slice().len();
            require!(
                self.rows.len() < MAX_ROWS,
                "the table has over {} rows, which is the limit",
                grouped(MAX_ROWS as u64)
            );
            require!(
                self.cells <= MAX_CELLS && self.text <= MAX_TEXT,
                "the table has over {} cells or {} MB of text, which are the limits",
                grouped(MAX_CELLS as u64),
                MAX_TEXT >> 20
            );
            self.widths.push(width);
            self.rows.push((number, row));
        }
        Ok(())
    }
}

pub(super) fn check_column(row: u64, column: usize) -> Result<()> {
    require!(
        column < MAX_COLUMNS,
        "row {row} has over {} columns, which is the limit; remove some that the deck does not need",
        grouped(MAX_COLUMNS as u64)
    );
    Ok(())
}

/// The separator is the one under which the first rows have the best header.
pub(super) fn from_text(
    bytes: &[u8],
    options: &DeckOptions,
    shape: &Shape<'_>,
    reading: &mut DeckReading,
) -> Result<Grid> {
    let text = match options.text_encoding()? {
        Some(encoding) => encoding.decode(bytes).0.into_owned(),
        None => auto_encoder::auto_encode_bytes(bytes),
    };
    require!(!text.contains('\0'), "it is not a text file or an XLSX workbook; save it as CSV in UTF-8");
    if str::from_utf8(bytes).is_err() {
        require!(
            !text.contains('\u{fffd}'),
            "some of its bytes are no text; give its --encoding, or save it as CSV in UTF-8"
        );
        let is_guessed = options.encoding.is_none() && encoding_rs::Encoding::for_bom(bytes).is_none();
        let note = "it is not UTF-8, so its encoding is guessed; if names look wrong, give --encoding";
        reading.notes.extend(is_guessed.then(|| note.to_owned()));
    }
    // Some old programs end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n");
    let mut over_limit = None;
    let mut merit = |separator: u8| {
        let grid = split(&text, separator, shape, HEADER_ROWS).map_err(|error| over_limit = Some(error)).ok()?;
        let best = (shape.best_row)(&grid)?;
        // One word of a nutrient turns up under any separator.
        Some((if best.fields > 1 { best.fields } else { 0 }, grid.rows[best.place].1.len()))
    };
    let merits = SEPARATORS.map(|(separator, _)| merit(separator));
    let best = (0..SEPARATORS.len()).rev().max_by_key(|&place| merits[place]).unwrap_or(0);
    // The right separator may be the one under which the table is too wide.
    if let Some(error) = over_limit.filter(|_| merits[best].is_none_or(|(_, width)| width < shape.columns)) {
        return Err(error);
    }
    let (separator, name) = SEPARATORS[best];
    reading.form = format!("text with {name}");
    Ok(Grid { favours_points: separator == b',', ..split(&text, separator, shape, usize::MAX)? })
}

/// The first `rows` rows. A row's number is that of its first line.
fn split(text: &str, separator: u8, shape: &Shape<'_>, rows: usize) -> Result<Grid> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut grid = Grid::default();
    let mut record = StringRecord::new();
    while grid.rows.len() < rows && reader.read_record(&mut record).map_err(Error::invalid)? {
        // The reader's position is from before any empty lines.
        let (line, byte) = record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let line = line + text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count() as u64;
        let values = |line: &str| {
            line.split(char::from(separator)).filter(|cell| number::read(cell.trim()).number().is_some()).count()
        };
        let swallowed = |cell: &str| cell.lines().skip(1).any(|line| values(line) >= shape.values);
        require!(
            rows < usize::MAX || !record.iter().any(swallowed),
            "row {line} opens a quote that it does not close; close or remove it"
        );
        // A space after a separator hides a quote from the reader.
        let unquoted = record
            .iter()
            .map(|cell| cell.strip_prefix(" \"").and_then(|cell| cell.trim_end().strip_suffix('"')).unwrap_or(cell));
        grid.push(line, unquoted)?;
    }
    Ok(grid)
}
