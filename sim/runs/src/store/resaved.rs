//! Reads a file that another program, such as a spreadsheet, has saved again, and gives it back as salad wrote it.
//!
//! Only changes to line ends, a byte order mark, quotes, empty rows and rounded shares are undone. A *share* is a
//! seat's part of a win or a loss, such as a third when three seats tie.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};

use csv::ByteRecord;
use salad_play::games::SHARES;

use super::lines::{as_written, read_line};

/// The columns that hold a share. No other number in `games.csv` has digits to lose.
const SHARE_COLUMNS: [&[u8]; 2] = [b"win", b"loss"];

/// A spreadsheet may keep no more digits than it shows.
pub(super) const ROUNDING: f64 = 1e-6;

/// Joins the lines that a function makes, until it returns false.
struct LineJoiner<F> {
    line: Cursor<Vec<u8>>,
    next: F,
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<bool>> Read for LineJoiner<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.line.position() == self.line.get_ref().len() as u64 {
            self.line.set_position(0);
            self.line.get_mut().clear();
            if !(self.next)(self.line.get_mut())? {
                break;
            }
        }
        self.line.read(out)
    }
}

pub(super) fn log(file: File) -> impl Read {
    let mut file = BufReader::new(file);
    let next = move |line: &mut Vec<u8>| read_line(&mut file, line).inspect(|_| as_written(line));
    LineJoiner { line: Cursor::default(), next }
}

pub(super) fn games(file: File) -> impl Read {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(file);
    let mut row = ByteRecord::new();
    let mut is_share = None::<Vec<bool>>;
    let next = move |line: &mut Vec<u8>| {
        let read = reader.read_byte_record(&mut row)?;
        if read && !row.as_slice().is_empty() {
            let is_share =
                is_share.get_or_insert_with(|| row.iter().map(|name| SHARE_COLUMNS.contains(&name)).collect());
            for (column, field) in row.iter().enumerate() {
                write_field(line, if is_share.get(column) == Some(&true) { share(field) } else { field });
                line.push(if column + 1 == row.len() { b'\n' } else { b',' });
            }
        }
        Ok(read)
    };
    LineJoiner { line: Cursor::default(), next }
}

fn share(field: &[u8]) -> &[u8] {
    let Some(value) = str::from_utf8(field).ok().and_then(|text| text.parse::<f64>().ok()) else { return field };
    let near = |share: &&&str| share.parse().is_ok_and(|share: f64| (share - value).abs() <= ROUNDING);
    SHARES.iter().find(near).map_or(field, |share| share.as_bytes())
}

fn write_field(line: &mut Vec<u8>, field: &[u8]) {
    if !field.iter().any(|byte| b",\"\r\n".contains(byte)) {
        return line.extend_from_slice(field);
    }
    line.push(b'"');
    line.extend(field.iter().flat_map(|&byte| std::iter::repeat_n(byte, if byte == b'"' { 2 } else { 1 })));
    line.push(b'"');
}
